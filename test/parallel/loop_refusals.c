/* Bad loops, rules and sequences, and what HPFRT_CHECK=1 catches. */
#include "api/handles.h"
#include "hpfrt/kernel.h"
#include "parallel/numbered.h"

static void must_not_run(const hpf_box *box)
{
    hpf_box_abort(box, "a refused loop ran");
}

static void do_nothing(const hpf_box *box)
{
    (void)box;
}

static hpf_map *line(const char *format)
{
    return map_on(job.size, 1, (hpf_bounds[]){{1, 4 * job.size}}, format);
}

static hpf_array *array_on(const hpf_map *map, hpf_type type, const char *name, hpf_index width)
{
    hpf_array *array = NULL;

    ASSERT_OK(hpf_array_create(
        map, type, &(hpf_array_options){.name = name, .shadow = {{width, width}}}, &array));
    return array;
}

#define REFUSED(status, words, ...)                                                                \
    ASSERT_FAILS(hpf_loop_run(&(hpf_loop){.kernel = must_not_run, __VA_ARGS__}), status, words)

START_TEST(bad_offsets_name_their_column)
{
    static const char *const table[][2] = {{"", "column 1"},       {"(1", "column 3"},
                                           {"(0, 1)", "1, not 2"}, {"(1:0)", "column 4"},
                                           {"(x)", "column 2"},    {"star(-1)", "column 6"},
                                           {"(0), ", "column 6"},  {"* (0)", "'star' or 'box'"},
                                           {"box 1", "column 5"},  {"(2000000)", "1048576"}};
    hpf_array *a = array_on(line("(BLOCK)"), HPF_DOUBLE, "a", 1);

    for (int row = 0; row < COUNT_OF(table); row++)
        REFUSED(HPF_ERR_ARG, table[row][1], .use = {HPF_READS_AT(a, table[row][0])});
    ASSERT_OK(hpf_loop_run(&(hpf_loop){.kernel = do_nothing,
                                       .use = {HPF_READS_AT(a, " STAR( 1 ),(+1)\t( -1 : 0 )\n")}}));
}
END_TEST

START_TEST(bad_loops)
{
    hpf_map *map = line("(BLOCK)"), *cyclic = line("(CYCLIC)");
    hpf_array *a = array_on(map, HPF_DOUBLE, "a", 1), *c = array_on(cyclic, HPF_DOUBLE, "c", 0);
    double sum = 0;

    ASSERT_FAILS(hpf_loop_run(&(hpf_loop){.home = map}), HPF_ERR_ARG, "kernel is NULL");
    REFUSED(HPF_ERR_SHAPE, "in loop 'far': ", .name = "far", .use = {HPF_READS_AT(a, "(2)")});
    REFUSED(HPF_ERR_SHAPE, "needs a shadow of 2:2 there; it has 1:1", .expand = {{1, 1}},
            .unbound = {true}, .use = {HPF_READS_AT(a, "star(1)")});
    REFUSED(HPF_ERR_SHAPE, "'c'", .use = {HPF_READS_AT(c, "(1)")});
    REFUSED(HPF_ERR_ARG, "cannot expand", .home = cyclic, .expand = {{1, 0}});
    REFUSED(HPF_ERR_ARG, "step 2", .home = map, .section = &(hpf_range){1, 4, 2},
            .expand = {{0, 1}});
    REFUSED(HPF_ERR_LIMIT, "2^60", .home = map, .expand = {{INT64_MIN, 0}});
    REFUSED(HPF_ERR_ARG, "the home", .home = map, .section = &(hpf_range){0, 4, 1});
    REFUSED(HPF_ERR_ARG, "use 1 has no array", .use = {HPF_READS(a), [2] = HPF_READS(a)});
    REFUSED(HPF_ERR_ARG, "kind of access", .use = {{.array = a, .access = (hpf_access)7}});
    REFUSED(HPF_ERR_ARG, "reserved", .home = map, .reserved = {1});
    REFUSED(HPF_ERR_SHAPE, "dimensions", .use = {HPF_READS(a)},
            .home = map_on(1, 2, (hpf_bounds[]){{1, 2}, {1, 2}}, "(BLOCK, *)"));
    REFUSED(HPF_ERR_ARG, "HPF_COPY", .home = map,
            .reduction = {{.data = &sum, .type = HPF_DOUBLE}});
    REFUSED(HPF_ERR_ARG, "repeats iterations", .home = map, .expand = {{1, 1}},
            .reduction = {{.data = &sum, .type = HPF_DOUBLE, .op = HPF_SUM}});
    if (job.size == 1)
        return;
    REFUSED(HPF_ERR_SHAPE, "only other ranks would store", .use = {HPF_WRITES_AT(a, "(1)")});
    REFUSED(HPF_ERR_SHAPE, "not distributed as the home", .use = {HPF_WRITES(a), HPF_READS(c)});
    REFUSED(HPF_ERR_MISMATCH, "loops", .use = {HPF_READS_AT(a, job.rank ? "(1)" : "(-1)")});
}
END_TEST

START_TEST(bad_rules)
{
    hpf_array *a = array_on(line("(BLOCK)"), HPF_BOOL, "a", 1);
    const struct {
        int dim;
        hpf_side side;
        hpf_boundary rule;
        const char *words;
    } table[] = {{1, HPF_BOTH_SIDES, {.kind = HPF_EDGE}, "none is number 1"},
                 {0, (hpf_side)3, {.kind = HPF_EDGE}, "not a side"},
                 {0, HPF_BOTH_SIDES, {.kind = (hpf_boundary_kind)99}, "not a kind"},
                 {0, HPF_LOWER_SIDE, {.kind = HPF_PERIODIC}, "one side only"},
                 {0, HPF_BOTH_SIDES, {.kind = HPF_EDGE, .negate = true}, "only a mirror"},
                 {0, HPF_BOTH_SIDES, {.kind = HPF_MIRROR_FACE, .negate = true}, "cannot negate"},
                 {0, HPF_BOTH_SIDES, {.kind = HPF_EDGE, .value = a}, "has a value"},
                 {0, HPF_BOTH_SIDES, {.kind = HPF_COMPUTED}, "must have a kernel"},
                 {0, HPF_BOTH_SIDES, {.kind = HPF_EDGE, .depth = 1}, "depth 1"}};

    for (int row = 0; row < COUNT_OF(table); row++)
        ASSERT_FAILS(hpf_array_set_boundary(a, table[row].dim, table[row].side, &table[row].rule),
                     HPF_ERR_ARG, table[row].words);
    ASSERT_FAILS(hpf_array_set_boundary(a, 0, HPF_BOTH_SIDES, NULL), HPF_ERR_ARG, "rule is NULL");
    ASSERT_FAILS(hpf_boundary_fill(1, &a, (hpf_width[]){{0, 2}}), HPF_ERR_ARG,
                 "width 2 in the 1st dimension of 'a' exceeds its shadow of 1");
    if (job.size == 1)
        return;
    ASSERT_OK(hpf_array_set_boundary(
        a, 0, HPF_LOWER_SIDE,
        &(hpf_boundary){.kind = HPF_COMPUTED, .kernel = must_not_run, .depth = 6}));
    ASSERT_FAILS(hpf_boundary_fill(1, &a, NULL), HPF_ERR_SHAPE, "reads 6 elements deep");
}
END_TEST

START_TEST(bad_sequences)
{
    hpf_array *a = array_on(line("(BLOCK)"), HPF_DOUBLE, "a", 1);
    const hpf_loop loops[] = {{.kernel = do_nothing, .use = {HPF_UPDATES(a)}},
                              {.kernel = must_not_run, .use = {HPF_READS_AT(a, "(3)")}}};
    hpf_sequence *sequence = NULL;

    ASSERT_FAILS(hpf_sequence_create(2, loops, NULL, &sequence), HPF_ERR_SHAPE, "shadow");
    ASSERT_FAILS(hpf_sequence_create(1, loops, NULL, job.rank ? &sequence : NULL), HPF_ERR_ARG,
                 "sequence is NULL");
    ASSERT_FAILS(
        hpf_sequence_create(1, loops, &(hpf_sequence_options){.steps_per_pass = 999}, &sequence),
        HPF_ERR_LIMIT, "999");
    ASSERT_FAILS(hpf_sequence_create(1, loops, &(hpf_sequence_options){.tile = {-1}}, &sequence),
                 HPF_ERR_ARG, "tile");
    ASSERT_ALL(!sequence, "a failure left a handle");
    ASSERT_OK(hpf_sequence_create(1, loops, NULL, &sequence));
    ASSERT_FAILS(hpf_sequence_run(sequence, -1), HPF_ERR_ARG, "negative");
    ASSERT_OK(hpf_sequence_run(sequence, 3));
    ASSERT_OK(hpf_array_destroy(&a));
    ASSERT_FAILS(hpf_sequence_run(sequence, 1), HPF_ERR_STATE, "destroyed");
}
END_TEST

static void copy_next(const hpf_box *box)
{
    HPF_FIELDS(box, double, to, from);
    HPF_FOR(box, (i), HPF_AT(to, i) = -HPF_AT(from, i + 1));
}

static void compare_next(const hpf_box *box)
{
    HPF_FIELDS(box, double, to, from);
    HPF_FOR(box, (i), HPF_AT(to, i) = HPF_AT(from, i + 1) >= 0 ? 5 : 6);
}

static void sum_next_integer(const hpf_box *box)
{
    HPF_FIELDS(box, int32_t, from);
    HPF_FOR_REDUCE(box, (i), ((SUM, int64_t, sum)), sum += HPF_AT(from, i + 1));
}

static void store_next(const hpf_box *box)
{
    HPF_FIELDS(box, double, to);
    HPF_FOR(box, (i), HPF_AT(to, i + 1) = 1);
}

#define CAUGHT(words, ...)                                                                         \
    ASSERT_FAILS(hpf_loop_run(&(hpf_loop){__VA_ARGS__}), HPF_ERR_STATE, words)

START_TEST(checking_catches_stale_and_undeclared_cells)
{
    hpf_map *map = line("(BLOCK)");
    hpf_array *to = array_on(map, HPF_DOUBLE, "to", 1), *u = array_on(map, HPF_DOUBLE, "u", 1);
    hpf_array *n = array_on(map, HPF_INT32, "n", 1);
    const hpf_loop sound = {.kernel = copy_next, .use = {HPF_WRITES(to), HPF_READS_AT(u, "(1)")}};
    const hpf_loop loose = {.kernel = copy_next, .use = {HPF_WRITES(to), HPF_READS_AT(u, "*")}};
    double *first = hpf_array_view(to).data;
    int64_t sum = 0;

    job.context->runtime.group.settings.check = true;
    ASSERT_OK(hpf_loop_run(&sound));
    *first = 7;
    CAUGHT("undeclared cell of 'u'", .kernel = copy_next,
           .use = {HPF_WRITES(to), HPF_READS_AT(u, "(-1:0)")});
    CAUGHT("cell of 'u'", .kernel = compare_next, .use = {HPF_WRITES(to), HPF_READS(u)});
    CAUGHT("cell of 'n'", .kernel = sum_next_integer, .use = {HPF_READS(n)},
           .reduction = {{.data = &sum, .type = HPF_INT64, .op = HPF_SUM}});
    CAUGHT("undeclared cell of 'to'", .kernel = store_next, .use = {HPF_WRITES(to)});
    CAUGHT("may only read", .kernel = store_next, .use = {HPF_READS_AT(to, "(1)")});
    ASSERT_ALL(first[0] == 7 && first[1] == 0, "a caught loop changed its target");
    if (job.size == 1)
        return;
    ASSERT_OK(hpf_array_promise_to_mark(u));
    ASSERT_OK(hpf_loop_run(&sound));
    *(double *)hpf_array_view(u).data = 3;
    ASSERT_FAILS(hpf_loop_run(&sound), HPF_ERR_STATE, "hpf_array_mark_written");
    ASSERT_OK(hpf_array_mark_written(u));
    ASSERT_FAILS(hpf_loop_run(&loose), HPF_ERR_STATE, "stale");
    ASSERT_OK(hpf_reflect(1, &u, NULL));
    ASSERT_OK(hpf_loop_run(&loose));
    ASSERT_OK(hpf_loop_run(&sound));
    ASSERT_ALL(first[3] == (job.rank + 1 < job.size ? -3 : 0), "found %g", first[3]);
}
END_TEST

TEST_SUITE("loop_refusals", bad_offsets_name_their_column, bad_loops, bad_rules, bad_sequences,
           checking_catches_stale_and_undeclared_cells)
