#include "src/remap/library.h"

hpf_map *remap_map(hpf_context *context, const matrix *part, hpf_index first)
{
    const hpf_bounds side = {first, first + part->size - 1};
    const bool one_each = part->block == (part->size + part->ranks - 1) / part->ranks;
    hpf_distribution distribution = {0};
    hpf_map *map = NULL;

    distribution.dim[part->dim] =
        (hpf_dim_format){.format = one_each ? HPF_BLOCK : HPF_CYCLIC, .block = part->block};
    hpf_map_create_struct(context, 2, (hpf_bounds[]){side, side}, &distribution, &map);
    return map;
}

hpf_schedule *remap_schedule(const movement *how, const hpf_map *to, const hpf_map *from)
{
    hpf_schedule *schedule = NULL;

    if (how->transposes)
        hpf_schedule_transpose(to, from, NULL, &schedule);
    else
        hpf_schedule_assign(to, NULL, from, NULL, &schedule);
    return schedule;
}

static hpf_array *array_for(hpf_context *context, matrix *part)
{
    hpf_map *map = remap_map(context, part, 1);
    hpf_array *array = NULL;

    if (part->data)
        hpf_array_wrap(map, HPF_DOUBLE, NULL, part->data, NULL, &array);
    else
        hpf_array_create(map, HPF_DOUBLE, NULL, &array);
    hpf_map_destroy(&map);
    const hpf_view view = hpf_array_view(array);
    part->data = view.data;
    part->lead = view.stride[1];
    return array;
}

static void run_call(void *state)
{
    const remapping *self = state;

    if (self->base.pair.how->transposes)
        hpf_transpose(self->to, self->from, NULL);
    else
        hpf_assign(self->to, NULL, self->from, NULL);
}

static void close_arrays(baseline *base)
{
    hpf_array_destroy(&((remapping *)base)->to);
    hpf_array_destroy(&((remapping *)base)->from);
}

bench_program remap_open(const char *name, hpf_context *context, const matrix_pair *pair)
{
    remapping *self = bench_alloc(sizeof *self);

    self->base = (baseline){*pair, close_arrays};
    self->to = array_for(context, &self->base.pair.to);
    self->from = array_for(context, &self->base.pair.from);
    return (bench_program){.name = name, .run = run_call, .state = self};
}
