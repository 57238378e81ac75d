/* REDISTRIBUTE and REALIGN. */
#include "api/handles.h"
#include "comm/shm/pages.h"
#include "hpfrt/kernel.h"
#include "ops/move/remap_capped.h"
#include "parallel/spelled.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

static hpf_map *aligned(const hpf_map *target, hpf_bounds bounds, const char *alignment)
{
    hpf_map *map = NULL;

    ASSERT_OK(hpf_map_align(target, 1, &bounds, alignment, &map));
    return map;
}

static bool lies_on(const hpf_array *array, const hpf_map *map)
{
    return hpf_map_equal(hpf_array_map(array), map) && is_spelled(array, 1);
}

/* A is aligned with T and B with A. Redistributing T moves both; realigning A leaves B. */
START_TEST(what_is_aligned_follows_its_template)
{
    const hpf_bounds cells = {1, 20}, eight = {1, 8}, four = {1, 4};
    const hpf_map *t = map_on(job.size, 1, &cells, "(BLOCK)");
    const hpf_map *lookalike = map_on(job.size, 1, &cells, "(BLOCK)");
    const hpf_map *dealt = map_on(job.size, 1, &cells, "(CYCLIC(3))");
    const hpf_map *u = map_on(job.size, 1, &eight, "(CYCLIC)");
    hpf_array *direct = spelled_array(t, NULL), *apart = spelled_array(lookalike, NULL);
    hpf_array *a = spelled_array(aligned(t, eight, "(i) WITH (21-2*i)"), NULL);
    hpf_array *b = spelled_array(aligned(hpf_array_map(a), four, "(i) WITH (i+3)"), NULL);

    ASSERT_OK(hpf_redistribute(dealt, t, NULL));
    ASSERT_ALL(hpf_array_map(direct) == dealt && lies_on(direct, dealt), "the distributee");
    ASSERT_ALL(lies_on(a, aligned(dealt, eight, "(i) WITH (21-2*i)")), "A");
    ASSERT_ALL(lies_on(b, aligned(dealt, four, "(i) WITH (15-2*i)")), "B");
    ASSERT_ALL(lies_on(apart, t), "an array on an equal map moved");

    ASSERT_OK(hpf_realign(a, u, NULL));
    ASSERT_ALL(lies_on(b, aligned(dealt, four, "(i) WITH (15-2*i)")), "B after A has left");
    ASSERT_OK(hpf_redistribute(t, dealt, NULL));
    ASSERT_ALL(lies_on(a, u), "A followed its old template");
    ASSERT_ALL(lies_on(b, aligned(t, four, "(i) WITH (15-2*i)")), "B on the way back");
}
END_TEST

/* The least cap that the library says would do. */
static size_t least_cap(hpf_array *array, const hpf_map *map)
{
    ASSERT_FAILS(hpf_realign(array, map, &(hpf_remap_options){.memory_cap = 1}), HPF_ERR_LIMIT,
                 "it needs ");
    return strtoull(strstr(hpf_last_error(), "it needs ") + strlen("it needs "), NULL, 10);
}

START_TEST(random_maps_keep_the_values)
{
    static random_map before, after;
    generator random = {37};

    for (int n = model_cases(20); n > 0; n--) {
        const bool shadowed = n % 3 == 0;
        hpf_map *from = NULL, *to = NULL;
        random_map_draw(&random, job.size,
                        &(map_wishes){.most_extent = 30, .takes_shadow = shadowed}, &before);
        random_map_draw(&random, job.size,
                        &(map_wishes){before.ndims, before.bounds, .takes_shadow = shadowed},
                        &after);
        ASSERT_OK(random_map_create(job.context, &before, &from));
        ASSERT_OK(random_map_create(job.context, &after, &to));
        const hpf_width width = {shadowed, 2 * (hpf_index)shadowed};
        hpf_array *a =
            spelled_array(from, &(hpf_array_options){.shadow = {width, width, width},
                                                     .order = (hpf_order)draw(&random, 0, 1)});
        ASSERT_OK(
            hpf_realign(a, to, &(hpf_remap_options){.memory_cap = n % 4 ? least_cap(a, to) : 0}));
        ASSERT_ALL(lies_on(a, to), "from %s to %s", random_map_describe(&before),
                   random_map_describe(&after));
        hpf_array_destroy(&a);
    }
}
END_TEST

/* As the kernel counts them. */
static size_t resident_bytes(const hpf_array *array)
{
    static unsigned char in_core[4096];
    const size_t page = hpfi_whole_pages(1), pages = array->storage.bytes / page;
    size_t bytes = 0;

    if (pages > sizeof in_core ||
        (pages > 0 && mincore(array->storage.memory, array->storage.bytes, in_core) != 0))
        abort();
    for (size_t p = 0; p < pages; p++)
        bytes += in_core[p] & 1 ? page : 0;
    return bytes;
}

static void check_slabs(const hpf_bounds bounds[2], const char *from, const char *to, size_t cap)
{
    hpf_array *a = spelled_array(map_on(job.size, 2, bounds, from), NULL), *twin = NULL;
    hpfi_slabs slabs;
    size_t peak = 0;

    ASSERT_OK(hpfi_array_create_twin(a, map_on(job.size, 2, bounds, to)->map, true, &twin));
    ASSERT_OK(hpfi_slabs_choose(twin, a, cap, &slabs));
    const size_t larger =
        (size_t)hpfi_max((hpf_index)a->storage.bytes, (hpf_index)twin->storage.bytes);
    for (hpf_status status = HPF_SUCCESS; slabs.moved < slabs.count && status == HPF_SUCCESS;) {
        const size_t old = resident_bytes(a);
        status = hpfi_slabs_advance(&slabs);
        peak = (size_t)hpfi_max((hpf_index)peak, (hpf_index)(old + resident_bytes(twin)));
    }
    ASSERT_ALL(slabs.moved == slabs.count && peak <= larger + cap, "%s to %s: %zu bytes for %zu",
               from, to, peak, larger);
    ASSERT_OK(hpfi_slabs_undo(&slabs));
    ASSERT_ALL(is_spelled(a, 1), "%s did not come back from %s", from, to);
    hpfi_slabs_free(&slabs);
    hpfi_array_destroy(&twin);
    hpf_array_destroy(&a);
}

START_TEST(slabs_keep_within_the_cap_and_can_go_back)
{
    const hpf_index n = 32 * (hpf_index)job.size;

    /* A rank's part is 512 KiB. The second has too few columns to be cut between them. */
    check_slabs((hpf_bounds[]){{1, 2048}, {1, n}}, "(*, BLOCK)", "(BLOCK, *)", 400 << 10);
    check_slabs((hpf_bounds[]){{1, 1024 * n}, {1, 2}}, "(BLOCK, *)", "(CYCLIC(64), *)", 400 << 10);
}
END_TEST

START_TEST(ranks_may_be_empty_on_the_way)
{
    const hpf_bounds thin[] = {{1, 8}, {1, 8}, {1, 1}};
    const hpf_map *planes = map_on(job.size, 3, thin, "(BLOCK, BLOCK, *)");
    const hpf_map *pencils = map_on(job.size, 3, thin, "(*, BLOCK, BLOCK)");
    hpf_array *a = spelled_array(planes, &(hpf_array_options){.shadow = {{1, 1}, {1, 1}}});
    const hpf_width width[] = {{1, 1}, {1, 1}, {0, 0}};
    hpf_schedule *reflect = NULL;
    hpf_plan *plan = NULL;

    ASSERT_OK(hpf_schedule_reflect(planes, &(hpf_halo){.width = width}, &reflect));
    ASSERT_OK(hpf_plan_create(job.context, &plan));
    ASSERT_OK(hpf_plan_add(plan, reflect, a, a, HPF_COPY));
    ASSERT_OK(hpf_plan_begin(plan));
    ASSERT_FAILS(hpf_redistribute(pencils, planes, NULL), HPF_ERR_STATE, "in flight");
    ASSERT_OK(hpf_plan_end(plan));
    ASSERT_OK(hpf_reflect(1, &a, NULL));
    ASSERT_OK(hpf_redistribute(pencils, planes, NULL));
    ASSERT_FAILS(hpf_plan_run(plan), HPF_ERR_STATE, "remapped");
    ASSERT_OK(hpf_reflect(1, &a, NULL));
    const double *cell = hpf_array_at(a, (hpf_index[]){4, 5, 1});
    ASSERT_ALL(!cell || *cell == 4005001, "a reflect on the new map");
    ASSERT_OK(hpf_redistribute(planes, pencils, NULL));
    ASSERT_ALL(lies_on(a, planes), "there and back");
}
END_TEST

static void step_diagonally(const hpf_box *box)
{
    HPF_FIELDS(box, double, next, u);
    HPF_FOR(box, (i, j), { HPF_AT(next, i, j) = HPF_AT(u, i - 1, j - 1); });
}

START_TEST(loops_and_boundary_rules_follow)
{
    const hpf_bounds square[] = {{1, 8}, {1, 8}};
    const hpf_map *maps[] = {map_on(job.size, 2, square, "(*, BLOCK)"),
                             map_on(job.size, 2, square, "(BLOCK, *)")};
    hpf_array *u = spelled_array(maps[0], &(hpf_array_options){.shadow = {{1, 1}, {1, 1}}});
    hpf_array *next = spelled_array(maps[0], NULL);

    ASSERT_OK(hpf_array_set_boundary(u, HPF_EVERY_DIM, HPF_BOTH_SIDES,
                                     &(hpf_boundary){.kind = HPF_MIRROR_FACE}));
    for (int m = 0; m < 2; m++) {
        double sum = 0;
        ASSERT_OK(hpf_fill(next, NULL, &sum));
        ASSERT_OK(hpf_loop_run(&(hpf_loop){.use = {HPF_WRITES(next), HPF_READS_AT(u, "(-1, -1)")},
                                           .kernel = step_diagonally}));
        ASSERT_OK(hpf_reduce(1, &(hpf_reduction){.result = &sum, .array = next, .op = HPF_SUM}));
        /* Along each dimension the indices read are 1, 1, 2, ..., 7. */
        ASSERT_ALL(sum == 1001 * 8 * 29, "on map %d the sum is %g", m, sum);
        ASSERT_OK(hpf_redistribute(maps[1 - m], maps[m], NULL));
    }
}
END_TEST

/* MPICH has about 2040 communicators, so this fails if a round keeps one. */
START_TEST(rounds_of_remapping_use_nothing_up)
{
    const hpf_bounds square[] = {{1, 8}, {1, 8}};
    bool fine = true;

    for (int round = job.size == 1 ? 2100 : 20; round > 0 && fine; round--) {
        hpf_map *blocks = NULL, *cyclic = NULL;
        hpf_array *a = NULL;
        fine = !hpf_map_create(job.context, 2, square, "(BLOCK, BLOCK)", &blocks) &&
               !hpf_map_create(job.context, 2, square, "(CYCLIC(2), CYCLIC(2))", &cyclic) &&
               !hpf_array_create(cyclic, HPF_INT8, NULL, &a) &&
               !hpf_redistribute(blocks, cyclic, NULL);
        hpf_array_destroy(&a);
        hpf_map_destroy(&blocks);
        hpf_map_destroy(&cyclic);
    }
    ASSERT_ALL(fine && hpfi_list_is_empty(&job.context->maps) &&
                   job.context->runtime.cache.count <= 2,
               "%s", hpf_last_error());
}
END_TEST

START_TEST(one_obstacle_stops_all_arrays)
{
    const hpf_bounds cells = {1, 12};
    const hpf_map *blocks = map_on(job.size, 1, &cells, "(BLOCK)");
    const hpf_map *cyclic = map_on(job.size, 1, &cells, "(CYCLIC)");
    hpf_array *shadowed =
        spelled_array(blocks, &(hpf_array_options){.name = "rho", .shadow = {{1, 1}}});
    hpf_array *plain = spelled_array(blocks, NULL), *wrapped = NULL;
    double memory[12];

    ASSERT_FAILS(hpf_redistribute(cyclic, blocks, NULL), HPF_ERR_ARG, "'rho'");
    ASSERT_OK(hpf_array_destroy(&shadowed));
    ASSERT_OK(hpf_array_wrap(blocks, HPF_DOUBLE, NULL, memory, NULL, &wrapped));
    ASSERT_FAILS(hpf_redistribute(cyclic, blocks, NULL), HPF_ERR_STATE, "wrapped");
    ASSERT_FAILS(hpf_redistribute(cyclic, aligned(blocks, cells, "(i) WITH (i)"), NULL),
                 HPF_ERR_ARG, "the old map is aligned");
    ASSERT_FAILS(hpf_realign(plain, map_on(job.size, 1, &(hpf_bounds){0, 11}, "(BLOCK)"), NULL),
                 HPF_ERR_SHAPE, "0:11");
    ASSERT_FAILS(hpf_realign(plain, job.rank ? cyclic : NULL, NULL), HPF_ERR_ARG, "map is NULL");
    if (job.size > 1)
        ASSERT_FAILS(hpf_realign(plain, job.rank ? cyclic : blocks, NULL), HPF_ERR_MISMATCH,
                     "maps");
    ASSERT_ALL(hpf_array_map(plain) == blocks && lies_on(plain, blocks), "a refusal moved it");
}
END_TEST

TEST_SUITE("remap", what_is_aligned_follows_its_template, random_maps_keep_the_values,
           slabs_keep_within_the_cap_and_can_go_back, ranks_may_be_empty_on_the_way,
           loops_and_boundary_rules_follow, rounds_of_remapping_use_nothing_up,
           one_obstacle_stops_all_arrays)
