/* Views and growing shadows, in cases with written-out answers. */
#include "hpfrt/kernel.h"
#include "parallel/ring.h"

static hpf_array *view_of(hpf_array *array, hpf_range range)
{
    hpf_array *view = NULL;

    ASSERT_OK(hpf_array_section(array, &range, &(hpf_section_options){.name = "part"}, &view));
    return view;
}

static hpf_array *like(const hpf_array *array)
{
    hpf_array *made = NULL;

    ASSERT_OK(hpf_array_create(hpf_array_map(array), HPF_DOUBLE, NULL, &made));
    return made;
}

static double element(const hpf_array *array, hpf_index index)
{
    double value = 0;

    ASSERT_OK(hpf_join(&value, HPF_EVERY_RANK, array, &(hpf_range){index, index, 1}, NULL));
    return value;
}

static int64_t bytes_of_step(hpf_array *to, hpf_array *from)
{
    const hpf_loop loop = ring_step(to, from);
    const int64_t before = job_stats().bytes_sent;

    ASSERT_OK(hpf_loop_run(&loop));
    return job_sum(job_stats().bytes_sent - before);
}

START_TEST(a_view_shares_its_parents_valid_shadows)
{
    hpf_array *u = ring_on(ring_map(), NULL), *v = like(u);
    hpf_array *inner = view_of(u, (hpf_range){1, RING - 2, 1}), *w = like(inner);
    const int64_t faces = (int64_t)sizeof(double) * 2 * (job.size - 1);
    const int64_t around = job.size > 1 ? 2 * (int64_t)sizeof(double) : 0;

    ring_number(u, 1);
    ASSERT_ALL(bytes_of_step(v, u) == faces + around && bytes_of_step(w, inner) == 0,
               "parent first");
    ASSERT_ALL(element(w, 1) == 0 + 2 * 2, "past the view's bound lies the parent's element");
    ring_number(inner, 2);
    ASSERT_ALL(bytes_of_step(w, inner) == faces && bytes_of_step(v, u) == around, "view first");
    ASSERT_ALL(element(v, 0) == RING - 1 + 2 * 2, "a store to the view is one to the parent");
    ring_number(u, 3);
    ASSERT_OK(hpf_reflect(1, &inner, NULL));
    ASSERT_ALL(bytes_of_step(v, u) == around && ring_step_is_right(v, u), "a reflect of the view");
}
END_TEST

START_TEST(a_view_that_is_made_again_builds_nothing)
{
    const hpf_map *map = ring_map();
    hpf_array *u = ring_on(map, NULL), *v = like(u);
    int64_t built = 0;

    for (int round = 1; round <= 3; round++) {
        hpf_array *from = view_of(u, (hpf_range){1, 40, 1}),
                  *to = view_of(v, (hpf_range){1, 40, 1});
        const hpf_loop loop = ring_step(to, from);
        ring_number(u, round);
        built = job_stats().plans_built;
        ASSERT_OK(hpf_loop_run(&loop));
        built = job_stats().plans_built - built;
        ASSERT_ALL(element(v, 24) == round * (23 + 2 * 25), "round %d", round);
        ASSERT_OK(hpf_array_destroy(&from));
        ASSERT_OK(hpf_array_destroy(&to));
    }
    ASSERT_ALL(built == 0, "a plan was built again");
    ASSERT_OK(hpf_realign(u, map_on(1, 1, &(hpf_bounds){0, RING - 1}, "(BLOCK)"), NULL));
    ASSERT_ALL(element(view_of(u, (hpf_range){1, 40, 1}), 40) == 3 * 40, "after a remap");
}
END_TEST

START_TEST(a_view_follows_a_rebind)
{
    double memory[2][RING + 2] = {{0}};
    hpf_array *u = ring_on(ring_map(), memory[0]), *v = like(u);
    hpf_array *backwards = view_of(u, (hpf_range){RING - 1, 0, -1});

    ring_number(u, 1);
    ASSERT_OK(hpf_assign(v, NULL, backwards, NULL));
    ASSERT_OK(hpf_array_rebind(u, memory[1]));
    ring_number(u, 2);
    ASSERT_OK(hpf_assign(v, NULL, backwards, NULL));
    ASSERT_ALL(element(v, 0) == 2 * (RING - 1), "the view stayed behind");
    ASSERT_OK(hpf_assign(u, NULL, backwards, NULL));
    ASSERT_ALL(element(u, 0) == 2 * (RING - 1) && element(u, RING - 1) == 0, "reversal in place");
    ASSERT_OK(hpf_array_destroy(&backwards));
    ASSERT_OK(hpf_array_destroy(&u));
}
END_TEST

static void idle(const hpf_box *box)
{
    (void)box;
}

START_TEST(what_a_view_cannot_do)
{
    const hpf_map *map = ring_map();
    hpf_array *u = ring_on(map, NULL), *part = view_of(u, (hpf_range){5, 40, 1}), *made = NULL;
    const hpf_section_options drop = {.drop = {true}};
    hpf_context *task = NULL;

    ASSERT_FAILS(hpf_array_section(u, &(hpf_range){1, RING, 1}, NULL, &made), HPF_ERR_ARG, "48");
    ASSERT_FAILS(hpf_array_section(u, NULL, &drop, &made), HPF_ERR_SHAPE, "not one");
    ASSERT_FAILS(hpf_array_section(u, &(hpf_range){1, 1, 1}, &drop, &made), HPF_ERR_SHAPE, "every");
    ASSERT_FAILS(hpf_array_destroy(&u), HPF_ERR_STATE, "'part' is a view of it");
    ASSERT_FAILS(hpf_realign(u, map, NULL), HPF_ERR_STATE, "'part' is a view of it");
    ASSERT_FAILS(hpf_realign(part, hpf_array_map(part), NULL), HPF_ERR_STATE, "is a view");
    ASSERT_FAILS(hpf_array_rebind(part, &made), HPF_ERR_STATE, "is a view");
    ASSERT_FAILS(hpf_array_grow_shadow(part, NULL), HPF_ERR_STATE, "is a view");
    ASSERT_FAILS(hpf_array_set_boundary(part, 0, HPF_BOTH_SIDES, &(hpf_boundary){0}), HPF_ERR_STATE,
                 "is a view");
    ASSERT_FAILS(hpf_boundary_fill(1, &part, NULL), HPF_ERR_STATE, "is a view");
    ASSERT_FAILS(hpf_fill_shadow(part, &(double){1}), HPF_ERR_STATE, "beyond its bounds");
    ASSERT_FAILS(hpf_reflect(1, &part, &(hpf_halo){.periodic = {true}}), HPF_ERR_STATE,
                 "beyond its bounds");
    ASSERT_FAILS(hpf_reduce_shadow(1, &part, NULL, HPF_SUM), HPF_ERR_STATE, "beyond its bounds");
    ASSERT_FAILS(
        hpf_loop_run(&(hpf_loop){
            .kernel = idle, .use = {HPF_WRITES(part)}, .expand = {{1, 1}}, .unbound = {true}}),
        HPF_ERR_SHAPE, "make a wider view");
    ASSERT_OK(hpf_task_create(map, &task));
    ASSERT_FAILS(hpf_task_borrow(task, part, &made), HPF_ERR_STATE, "is a view");

    hpf_array *empty = view_of(u, (hpf_range){99, 0, 1});
    ASSERT_OK(hpf_fill(empty, NULL, &(double){1}));
    ASSERT_OK(hpf_reflect(1, &empty, NULL));
    ASSERT_ALL(hpf_array_layout(empty).count[0] == 0, "an empty view has elements");
}
END_TEST

static hpf_array *from_one(hpf_array *array, hpf_range range)
{
    hpf_array *view = NULL;

    ASSERT_OK(
        hpf_array_section(array, &range, &(hpf_section_options){.lower = &(hpf_index){1}}, &view));
    return view;
}

static hpf_status run_idle(hpf_array *to, hpf_array *from, const char *offsets)
{
    return hpf_loop_run(
        &(hpf_loop){.kernel = idle, .use = {HPF_WRITES(to), HPF_READS_AT(from, offsets)}});
}

START_TEST(a_loop_cannot_hide_a_dependence_in_views)
{
    hpf_array *u = ring_on(ring_map(), NULL);
    hpf_array *later = from_one(u, (hpf_range){2, 41, 1}),
              *same = from_one(u, (hpf_range){2, 41, 1});
    hpf_array *even = from_one(u, (hpf_range){2, 40, 2}), *odd = from_one(u, (hpf_range){3, 41, 2});

    ASSERT_OK(hpf_array_grow_shadow(u, NULL));
    ASSERT_FAILS(run_idle(later, from_one(u, (hpf_range){1, 40, 1}), NULL), HPF_ERR_ARG,
                 "share elements");
    ASSERT_FAILS(run_idle(later, same, "star(1)"), HPF_ERR_ARG, "share elements");
    ASSERT_FAILS(run_idle(later, u, NULL), HPF_ERR_ARG, "share elements");
    ASSERT_OK(run_idle(later, same, NULL));
    ASSERT_OK(run_idle(later, u, "(1)"));
    ASSERT_OK(run_idle(even, odd, "(-1:0)"));
}
END_TEST

static void take_third(const hpf_box *box)
{
    HPF_FIELDS(box, double, to, from);
    HPF_FOR(box, (i), { HPF_AT(to, i) = HPF_AT(from, i + 3); });
}

START_TEST(a_shadow_grows_under_plans_and_sequences)
{
    const hpf_map *map = ring_map();
    hpf_array *u = ring_on(map, NULL), *v = like(u), *w = like(u);
    const hpf_loop near = ring_step(w, u);
    const hpf_loop far = {.kernel = take_third, .use = {HPF_WRITES(v), HPF_READS_AT(u, "(3)")}};
    hpf_schedule *schedule = NULL;
    hpf_sequence *sequence = NULL;
    hpf_plan *plan = NULL;

    ring_number(u, 1);
    ASSERT_FAILS(hpf_loop_run(&far), HPF_ERR_SHAPE, "needs a shadow");
    ASSERT_OK(hpf_sequence_create(1, &near, NULL, &sequence));
    ASSERT_OK(hpf_sequence_run(sequence, 2));
    ASSERT_OK(hpf_schedule_assign(map, NULL, map, NULL, &schedule));
    ASSERT_OK(hpf_plan_create(job.context, &plan));
    ASSERT_OK(hpf_plan_add(plan, schedule, w, u, HPF_COPY));
    ASSERT_OK(hpf_array_grow_shadow(u, NULL));
    ASSERT_OK(hpf_plan_begin(plan));
    ASSERT_FAILS(hpf_loop_run(&far), HPF_ERR_STATE, "in flight");
    ASSERT_OK(hpf_plan_end(plan));
    ASSERT_ALL(job.rank > 0 || hpf_array_view(u).data, "no address");
    ASSERT_FAILS(hpf_loop_run(&far), HPF_ERR_STATE, "hpf_array_grow_shadow");
    ASSERT_OK(hpf_array_grow_shadow(u, NULL));
    ASSERT_OK(hpf_loop_run(&far));
    const hpf_width shadow = hpf_array_options_of(u).shadow[0];
    ASSERT_ALL(element(v, RING - 1) == 2 && shadow.lo == 1 && shadow.hi == 3, "after growing");

    ring_number(u, 2);
    ASSERT_OK(hpf_plan_run(plan));
    ASSERT_ALL(element(w, 7) == 14, "the plan read the old storage");
    ASSERT_OK(hpf_sequence_run(sequence, 2));
    ASSERT_ALL(element(w, 0) == 2 * (RING - 1) + 2 * 2, "the sequence read the old storage");
}
END_TEST

START_TEST(growing_keeps_the_cells_beyond_the_bounds)
{
    hpf_array *u = NULL;
    double memory[RING + 2];

    ASSERT_OK(
        hpf_array_create(ring_map(), HPF_DOUBLE, &(hpf_array_options){.shadow = {{1, 1}}}, &u));
    hpf_array *v = like(u), *wrapped = ring_on(ring_map(), memory);
    const hpf_loop loop = ring_step(v, u);
    ASSERT_OK(hpf_fill_shadow(u, &(double){7}));
    ASSERT_OK(hpf_array_grow_shadow(u, &(hpf_width){2, 0}));
    ASSERT_OK(hpf_loop_run(&loop));
    ASSERT_ALL(element(v, 0) == 7 && element(v, RING - 1) == 14 &&
                   hpf_array_options_of(u).shadow[0].lo == 2,
               "a fixed value was lost");
    ASSERT_FAILS(hpf_array_grow_shadow(u, &(hpf_width){-2, 0}), HPF_ERR_ARG, "-2");
    ASSERT_FAILS(hpf_array_grow_shadow(wrapped, NULL), HPF_ERR_STATE, "does not own");
    ASSERT_OK(hpf_array_destroy(&wrapped));
}
END_TEST

TEST_SUITE("view_cases", a_view_shares_its_parents_valid_shadows,
           a_view_that_is_made_again_builds_nothing, a_view_follows_a_rebind, what_a_view_cannot_do,
           a_loop_cannot_hide_a_dependence_in_views, a_shadow_grows_under_plans_and_sequences,
           growing_keeps_the_cells_beyond_the_bounds)
