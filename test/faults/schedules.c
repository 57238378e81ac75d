/* Too little memory for the schedules that a program asks for, and for their plans. */
#include "faults/sweep.h"

static const hpf_array_options shadowed = {.shadow = {{1, 1}, {1, 1}}};

/* What a schedule moves shows whether it is whole. */
static void apply(hpf_schedule **schedule, hpf_array *dst, hpf_array *src)
{
    hpf_plan *plan = NULL;

    must(hpf_plan_create(job.context, &plan));
    must(hpf_plan_add(plan, *schedule, dst, src, HPF_COPY));
    must(hpf_plan_run(plan));
    must(hpf_plan_destroy(&plan));
    LOCAL(hpf_schedule_destroy(schedule));
}

SCENARIO(regular_schedules)
{
    const hpf_map *map = cube(2, "(BLOCK, *)"), *line = cube(1, "(CYCLIC)");
    hpf_array *dst = sample(map, HPF_DOUBLE, &shadowed), *src = sample(map, HPF_DOUBLE, NULL);
    hpf_array *row = sample(line, HPF_DOUBLE, NULL);
    const hpf_shift shift = {.by = 3};
    const hpf_stencil stencil = {.count = 1, .offsets = (hpf_index[]){1, 0}};
    hpf_schedule *made = NULL;

    LOCAL_MAKING(made, hpf_schedule_transpose(map, map, (int[]){1, 0}, &made));
    apply(&made, dst, src);
    LOCAL_MAKING(made, hpf_schedule_cshift(map, map, &shift, &made));
    apply(&made, src, dst);
    LOCAL_MAKING(made, hpf_schedule_eoshift(map, map, &shift, &made));
    apply(&made, dst, src);
    LOCAL_MAKING(made, hpf_schedule_eoshift_boundary(map, line, &shift, &made));
    apply(&made, dst, row);
    LOCAL_MAKING(made, hpf_schedule_stencil(map, &stencil, &made));
    apply(&made, dst, dst);
    LOCAL_MAKING(made, hpf_schedule_spread(map, line, 1, &made));
    apply(&made, src, row);
}

SCENARIO(spreading)
{
    hpf_array *dst = sample(cube(2, "(BLOCK, *)"), HPF_DOUBLE, NULL);
    const hpf_array *src = sample(cube(1, "(CYCLIC)"), HPF_DOUBLE, NULL);

    TWICE(hpf_spread(dst, src, 0));
}

SCENARIO(scatter_schedules)
{
    const hpf_map *map = cube(1, "(BLOCK)");
    const hpf_indices indices = {.index = {sample(map, HPF_INT32, NULL)}};
    hpf_array *dst = sample(map, HPF_DOUBLE, NULL), *src = sample(map, HPF_DOUBLE, NULL);
    hpf_schedule *made = NULL;

    MAKING(made, hpf_schedule_scatter(map, map, &indices, &made));
    apply(&made, dst, src);
}

SCENARIO(irregular_halo_schedules)
{
    const hpf_map *map = cube(1, "(BLOCK)");
    hpf_index ends[] = {8, 1}, count = 0;
    const hpf_index *ghosts = NULL;
    hpf_irregular_halo *halo = NULL;
    hpf_schedule *made = NULL;

    MAKING(halo, hpf_irregular_halo_create(map, COUNT_OF(ends), ends, ends, &halo));
    LOCAL(hpf_irregular_halo_ghosts(halo, &count, &ghosts));
    record(ghosts, (size_t)count * sizeof *ghosts);
    hpf_array *array = sample(map, HPF_DOUBLE, &(hpf_array_options){.irregular_halo = halo});
    LOCAL_MAKING(made, hpf_schedule_irregular_halo(array, &made));
    apply(&made, array, array);
    LOCAL(hpf_irregular_halo_destroy(&halo));
}

SCENARIO(committed_plans)
{
    const hpf_map *map = cube(2, "(BLOCK, *)");
    hpf_array *array = sample(map, HPF_DOUBLE, &shadowed);
    hpf_schedule *reflect = NULL;
    hpf_plan *plan = NULL;
    bool done = false;

    must(hpf_schedule_reflect(map, &(hpf_halo){.width = shadowed.shadow}, &reflect));
    must(hpf_plan_create(job.context, &plan));
    must(hpf_plan_add(plan, reflect, array, array, HPF_COPY));
    LOCAL(hpf_plan_set_name(plan, "named"));
    COLLECTIVE(hpf_plan_commit(plan));
    must(hpf_plan_begin(plan));
    LOCAL(hpf_plan_test(plan, &done));
    must(hpf_plan_end(plan));
}

TEST_SUITE("schedules", regular_schedules, spreading, scatter_schedules, irregular_halo_schedules,
           committed_plans)
