/* Too little memory for exchanges, regular and irregular. */
#include "faults/sweep.h"

#include <stdlib.h>
#include <string.h>

static const hpf_array_options shadowed = {.shadow = {{2, 2}, {2, 2}}};
static const hpf_halo torus = {.width = shadowed.shadow, .periodic = {true, true}};

SCENARIO(reflects)
{
    hpf_array *array = sample(cube(2, "(*, BLOCK)"), HPF_DOUBLE, &shadowed);

    TWICE(hpf_reflect(1, &array, &torus));
    TWICE(hpf_reduce_shadow(1, &array, NULL, HPF_SUM));
}

SCENARIO(deposits_beyond_mirrors)
{
    hpf_array *array =
        sample(cube(1, "(BLOCK)"), HPF_DOUBLE, &(hpf_array_options){.shadow = {{1, 1}}});

    must(hpf_array_set_boundary(array, 0, HPF_BOTH_SIDES,
                                &(hpf_boundary){.kind = HPF_MIRROR_NODE, .negate = true}));
    must(hpf_fill_shadow(array, &(double){1}));
    TWICE(hpf_reduce_shadow(1, &array, NULL, HPF_SUM));
}

SCENARIO(fixed_values_in_a_remap)
{
    hpf_array *array =
        sample(cube(2, "(BLOCK, *)"), HPF_DOUBLE, &(hpf_array_options){.shadow = {{1, 1}}});
    const hpf_map *to = cube(2, "(*, CYCLIC)");

    must(hpf_fill_shadow(array, &(double){3}));
    COLLECTIVE(hpf_realign(array, to, NULL));
    record(hpf_array_view(array).base, sizeof(double));
}

/* So many offsets that the cache's key needs memory. */
SCENARIO(stencils)
{
    enum { OFFSETS = 60 };
    hpf_array *array = sample(cube(2, "(*, BLOCK)"), HPF_DOUBLE, &shadowed);
    hpf_index offsets[2 * OFFSETS];

    for (int i = 0; i < COUNT_OF(offsets); i++)
        offsets[i] = i % 3 - 1;
    const hpf_stencil stencil = {.count = OFFSETS, .offsets = offsets};
    UNHEARD(hpf_reflect_stencils(1, &array, &stencil));
    UNHEARD(hpf_reflect_stencils(1, &array, &stencil));
}

SCENARIO(plans)
{
    const hpf_map *map = cube(2, "(BLOCK, *)");
    hpf_array *a = sample(map, HPF_DOUBLE, &shadowed), *b = sample(map, HPF_INT32, &shadowed);
    hpf_schedule *reflect = NULL, *back = NULL;
    hpf_plan *plan = NULL;

    LOCAL_MAKING(reflect, hpf_schedule_reflect(map, &torus, &reflect));
    LOCAL_MAKING(back, hpf_schedule_reverse(reflect, &back));
    LOCAL_MAKING(plan, hpf_plan_create(job.context, &plan));
    LOCAL(hpf_plan_add(plan, reflect, a, a, HPF_COPY));
    LOCAL(hpf_plan_add(plan, back, b, b, HPF_MAX));
    COLLECTIVE(hpf_plan_begin(plan));
    COLLECTIVE(hpf_plan_end(plan));
    COLLECTIVE(hpf_plan_run(plan));
    COLLECTIVE(hpf_plan_destroy(&plan));
}

static hpf_array *wrap(const hpf_map *map, void *memory)
{
    hpf_array *array = NULL;

    must(hpf_array_wrap(map, HPF_DOUBLE, NULL, memory, NULL, &array));
    return array;
}

/* The two sides come to overlap, so the plan needs buffers that it did not have. */
SCENARIO(rebinding)
{
    static double memory[16];
    const hpf_map *map = cube(1, "(BLOCK)");
    hpf_array *dst = wrap(map, memory), *src = wrap(map, memory + 8);

    for (int i = 0; i < COUNT_OF(memory); i++)
        memory[i] = 100 * job.rank + i;
    must(hpf_cshift(dst, src, &(hpf_shift){.by = 1}));
    LOCAL(hpf_array_rebind(dst, memory + 8));
    UNHEARD(hpf_cshift(dst, src, &(hpf_shift){.by = 1}));
}

SCENARIO(rebinding_shared_memory)
{
    const hpf_map *map = cube(1, "(BLOCK)");
    hpf_array *src = sample(map, HPF_DOUBLE, NULL);
    hpf_array *dst = wrap(map, hpf_array_view(sample(map, HPF_DOUBLE, NULL)).base);
    void *other = hpf_array_view(sample(map, HPF_DOUBLE, NULL)).base;

    must(hpf_cshift(dst, src, &(hpf_shift){.by = 3}));
    COLLECTIVE(hpf_array_rebind(dst, other));
    COLLECTIVE(hpf_cshift(dst, src, &(hpf_shift){.by = 3}));
}

SCENARIO(assignments)
{
    hpf_array *a = sample(cube(2, "(BLOCK, *)"), HPF_DOUBLE, NULL);
    hpf_array *b = sample(cube(2, "(CYCLIC(3), *)"), HPF_INT32, NULL);

    TWICE(hpf_accumulate(a, (hpf_range[]){{8, 1, -1}, {1, 8, 1}}, b, NULL, HPF_SUM));
    TWICE(hpf_transpose(a, a, NULL));
}

SCENARIO(shifts)
{
    const hpf_shift by_line = {.by_line = (hpf_index[]){1, 1, 1, 1, 1, 1, -3, -3}};
    hpf_array *a = sample(cube(2, "(BLOCK, *)"), HPF_DOUBLE, NULL);

    TWICE(hpf_eoshift(a, a, &by_line, &(hpf_shift_boundary){.value = &(double){9}}));
}

SCENARIO(buffers)
{
    hpf_array *a = sample(cube(2, "(BLOCK, *)"), HPF_DOUBLE, NULL);
    double buffer[2][8 * 8] = {{0}};

    COLLECTIVE(hpf_join(buffer[0], HPF_EVERY_RANK, a, NULL, NULL));
    COLLECTIVE(hpf_join(buffer[1], HPF_EVERY_RANK, a, NULL, NULL));
    TWICE(hpf_split(a, NULL, buffer[1], 0, &(hpf_buffer_options){.op = HPF_SUM}));
    record(buffer, sizeof buffer);
}

SCENARIO(elements)
{
    hpf_array *dealt = sample(cube(2, "(CYCLIC(3), *)"), HPF_DOUBLE, NULL);
    hpf_array *owners = sample(cube(1, "(BLOCK)"), HPF_INT32, NULL);
    const hpf_view view = hpf_array_view(owners);
    hpf_map *table = NULL;
    double values[2] = {0}, column[8] = {0};

    for (hpf_index i = 0; i < view.count[0]; i++)
        ((int32_t *)view.data)[i] %= job.size;
    must(hpf_map_from_owners(owners, &table));
    hpf_array *listed = sample(table, HPF_DOUBLE, NULL);
    COLLECTIVE(hpf_put(dealt, (hpf_index[]){5, 2}, &(double){9}));
    TWICE(hpf_get(dealt, (hpf_index[]){5, 2}, &values[0]));
    COLLECTIVE(hpf_put(listed, &(hpf_index){7}, &(double){10}));
    TWICE(hpf_get(listed, &(hpf_index){7}, &values[1]));
    record(values, sizeof values);
    /* A column, unlike an element, is joined by a plan. */
    COLLECTIVE(hpf_join(column, HPF_EVERY_RANK, dealt, (hpf_range[]){{1, 8, 1}, {2, 2, 1}}, NULL));
    record(column, sizeof column);
}

SCENARIO(fills)
{
    hpf_array *a = sample(cube(2, "(CYCLIC(3), *)"), HPF_DOUBLE, NULL);

    UNHEARD(hpf_fill(a, (hpf_range[]){{1, 8, 2}, {2, 7, 1}}, &(double){9}));
}

SCENARIO(shadow_fills)
{
    hpf_array *a = sample(cube(2, "(*, BLOCK)"), HPF_DOUBLE, &shadowed);

    UNHEARD(hpf_fill_shadow(a, &(double){9}));
}

SCENARIO(gathers_and_scatters)
{
    const hpf_map *list = cube(1, "(BLOCK)");
    hpf_array *indexed = sample(cube(1, "(CYCLIC)"), HPF_DOUBLE, NULL);
    hpf_array *values = sample(list, HPF_DOUBLE, NULL);
    const hpf_indices indices = {.index = {sample(list, HPF_INT32, NULL)}};

    TWICE(hpf_gather(values, indexed, &indices));
    TWICE(hpf_scatter(indexed, values, &indices, HPF_SUM));
}

SCENARIO(indices_that_change)
{
    const hpf_map *map = cube(1, "(BLOCK)");
    hpf_array *indexed = sample(map, HPF_DOUBLE, NULL), *values = sample(map, HPF_DOUBLE, NULL);
    hpf_array *index = sample(map, HPF_INT32, NULL);
    const hpf_indices indices = {.index = {index}};

    must(hpf_gather(values, indexed, &indices));
    must(hpf_fill(index, &(hpf_range){1, 8, 2}, &(int32_t){2}));
    COLLECTIVE(hpf_scatter(indexed, values, &indices, HPF_SUM));
    COLLECTIVE(hpf_gather(values, indexed, &indices));
}

SCENARIO(gathers_with_a_mask_elsewhere)
{
    const hpf_map *list = cube(1, "(BLOCK)"), *other = cube(1, "(CYCLIC)");
    hpf_array *indexed = sample(other, HPF_DOUBLE, NULL), *values = sample(list, HPF_DOUBLE, NULL);
    const hpf_array *index = sample(list, HPF_INT32, NULL), *mask = sample(other, HPF_BOOL, NULL);

    COLLECTIVE(hpf_gather(values, indexed, &(hpf_indices){.index = {index}, .mask = mask}));
}

SCENARIO(irregular_schedules)
{
    const hpf_map *map = cube(1, "(BLOCK)");
    const hpf_indices indices = {.index = {sample(map, HPF_INT32, NULL)}};
    hpf_schedule *schedule = NULL;

    MAKING(schedule, hpf_schedule_gather(map, map, &indices, &schedule));
}

SCENARIO(irregular_halos)
{
    const hpf_map *map = cube(1, "(BLOCK)");
    hpf_index ends[] = {8, 1, 4, 5, 1};
    hpf_irregular_halo *halo = NULL;

    /* In place, so a failure must leave the list as it was. */
    MAKING(halo, hpf_irregular_halo_create(map, COUNT_OF(ends), ends, ends, &halo));
    record(ends, sizeof ends);
    hpf_array *array = sample(map, HPF_DOUBLE, &(hpf_array_options){.irregular_halo = halo});
    TWICE(hpf_reflect(1, &array, NULL));
}

SCENARIO(migration)
{
    const hpf_map *map = cube(1, "(BLOCK)");
    char words[] = "onethreeseven";
    const hpf_items items = {.count = 3, .data = words, .sizes = (size_t[]){3, 5, 5}};
    hpf_items arrived = {0};

    MAKING(arrived.data, hpf_migrate(map, &items, (hpf_index[]){1, 3, 7}, &arrived));
    record(arrived.sizes, (size_t)arrived.count * sizeof *arrived.sizes);
    LOCAL(hpf_items_free(&arrived));
}

/* Most items go to the last rank, whose memory must grow. */
SCENARIO(migration_in_place)
{
    const hpf_map *map = cube(1, "(BLOCK)");
    const char words[] = "oneseveneight";
    const size_t sizes[] = {3, 5, 5};
    hpf_items items = {.count = 3,
                       .data = memcpy(malloc(sizeof words), words, sizeof words),
                       .sizes = memcpy(malloc(sizeof sizes), sizes, sizeof sizes)};
    size_t bytes = 0;

    COLLECTIVE(hpf_migrate(map, &items, (hpf_index[]){1, 7, 8}, &items));
    for (hpf_index k = 0; k < items.count; k++)
        bytes += items.sizes[k];
    record(items.data, bytes);
    must(hpf_items_free(&items));
}

TEST_SUITE("movements", reflects, deposits_beyond_mirrors, fixed_values_in_a_remap,
           indices_that_change, stencils, plans, rebinding, rebinding_shared_memory, assignments,
           shifts, buffers, elements, fills, shadow_fills, gathers_and_scatters,
           gathers_with_a_mask_elsewhere, irregular_schedules, irregular_halos, migration,
           migration_in_place)
