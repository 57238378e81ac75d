#include "src/irregular/library.h"

#include <stdlib.h>

typedef struct {
    accessor base;
    hpf_array *vector, *list;
    hpf_plan *gather, *scatter_add;
} library_access;

static void gather(void *state)
{
    hpf_plan_run(((library_access *)state)->gather);
}

static void scatter_add(void *state)
{
    hpf_plan_run(((library_access *)state)->scatter_add);
}

static void close_library(void *state)
{
    library_access *self = state;

    hpf_plan_destroy(&self->gather);
    hpf_plan_destroy(&self->scatter_add);
    if (self->list != self->vector)
        hpf_array_destroy(&self->list);
    hpf_array_destroy(&self->vector);
    free(self);
}

static hpf_schedule *through_halo(library_access *self, const pattern *p, const hpf_map *blocks)
{
    hpf_irregular_halo *halo = NULL;
    hpf_schedule *schedule = NULL;

    hpf_irregular_halo_create(blocks, p->count, p->index, NULL, &halo);
    hpf_array_create(blocks, HPF_DOUBLE, &(hpf_array_options){.irregular_halo = halo},
                     &self->vector);
    hpf_irregular_halo_destroy(&halo);
    hpf_schedule_irregular_halo(self->vector, &schedule);
    self->list = self->vector;
    self->base.list = (double *)hpf_array_view(self->vector).data + p->owned;
    return schedule;
}

static hpf_schedule *through_indices(library_access *self, const pattern *p, hpf_context *context,
                                     const hpf_map *blocks)
{
    hpf_schedule *schedule = NULL;
    hpf_array *index = NULL;
    hpf_map *listed = NULL;

    hpf_map_create(context, 1, &(hpf_bounds){1, p->count * p->ranks}, "(BLOCK)", &listed);
    hpf_array_wrap(listed, HPF_INT64, NULL, p->index, NULL, &index);
    hpf_array_create(listed, HPF_DOUBLE, NULL, &self->list);
    hpf_array_create(blocks, HPF_DOUBLE, NULL, &self->vector);
    hpf_schedule_gather(listed, blocks, &(hpf_indices){.index = {index}}, &schedule);
    hpf_array_destroy(&index);
    hpf_map_destroy(&listed);
    self->base.list = hpf_array_view(self->list).data;
    return schedule;
}

static hpf_plan *plan_of(hpf_context *context, hpf_schedule *schedule, hpf_array *dst,
                         const hpf_array *src, hpf_op op)
{
    hpf_plan *plan = NULL;

    hpf_plan_create(context, &plan);
    hpf_plan_add(plan, schedule, dst, src, op);
    hpf_plan_commit(plan);
    hpf_schedule_destroy(&schedule);
    return plan;
}

accessor *library_access_open(const pattern *p, hpf_context *context, const char *name)
{
    library_access *self = bench_alloc(sizeof *self);
    hpf_schedule *backward = NULL;
    hpf_map *blocks = NULL;

    self->base = (accessor){name, NULL, NULL, gather, scatter_add, close_library};
    hpf_map_create(context, 1, &(hpf_bounds){0, p->owned * p->ranks - 1}, "(BLOCK)", &blocks);
    hpf_schedule *forward =
        p->only_ghosts ? through_halo(self, p, blocks) : through_indices(self, p, context, blocks);
    hpf_schedule_reverse(forward, &backward);
    self->gather = plan_of(context, forward, self->list, self->vector, HPF_COPY);
    self->scatter_add = plan_of(context, backward, self->vector, self->list, HPF_SUM);
    self->base.vector = hpf_array_view(self->vector).data;
    hpf_map_destroy(&blocks);
    return &self->base;
}
