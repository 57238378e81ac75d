/* Subscripts, orders, colours and rules for components that cannot be served. */
#include "parallel/numbered.h"

static void must_not_run(const hpf_box *box)
{
    hpf_box_abort(box, "a refused loop ran");
}

#define REFUSED(status, words, ...)                                                                \
    ASSERT_FAILS(hpf_loop_run(&(hpf_loop){.kernel = must_not_run, __VA_ARGS__}), status, words)

static hpf_map *square(const char *format)
{
    const hpf_bounds side = {1, 4 * job.size + 1};
    return map_on(job.size, 2, (hpf_bounds[]){side, side}, format);
}

static hpf_array *array_on(const hpf_map *map, const char *name, hpf_index width)
{
    const hpf_array_options options = {.name = name, .shadow = {{width, width}, {width, width}}};
    hpf_array *array = NULL;

    ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, &options, &array));
    return array;
}

START_TEST(bad_subscripts_name_their_column)
{
    static const struct {
        const char *text, *words;
        hpf_status status;
    } table[] = {{"(j, i)", "subscripts go in brackets", HPF_ERR_ARG},
                 {"[i]", "array's 2 dimensions", HPF_ERR_ARG},
                 {"[i, j, 1]", "array's 2 dimensions", HPF_ERR_ARG},
                 {"[i, k]", "column 5", HPF_ERR_ARG},
                 {"[i, j", "']'", HPF_ERR_ARG},
                 {"[i*j, j]", "(a*i + b) / c + d", HPF_ERR_ARG},
                 {"[2*(i/2), j]", "(a*i + b) / c + d", HPF_ERR_ARG},
                 {"[i/0, j]", "a divisor", HPF_ERR_ARG},
                 {"[i+1:i, j]", "ends before it begins", HPF_ERR_ARG},
                 {"[2048*1024*i, j]", "2^20", HPF_ERR_LIMIT},
                 {"[(((((((((((((((((i))))))))))))))))), j]", "16 deep", HPF_ERR_LIMIT},
                 {"[i+2, j]", "beyond its bounds", HPF_ERR_SHAPE},
                 {"wrap", "column 5", HPF_ERR_ARG}};
    hpf_array *a = array_on(square("(*, BLOCK)"), "a", 1);

    for (int row = 0; row < COUNT_OF(table); row++)
        REFUSED(table[row].status, table[row].words, .use = {HPF_READS_AT(a, table[row].text)});
}
END_TEST

START_TEST(stores_through_subscripts_that_race)
{
    hpf_map *map = square("(*, BLOCK)"), *line = NULL;
    hpf_array *a = array_on(map, "a", 1), *y = NULL;

    ASSERT_OK(hpf_map_align(map, 1, &(hpf_bounds){1, 4 * job.size + 1}, "(i) WITH (i, *)", &line));
    ASSERT_OK(hpf_array_create(line, HPF_DOUBLE, &(hpf_array_options){.name = "y"}, &y));
    REFUSED(HPF_ERR_SHAPE, "give its subscripts", .home = map, .use = {HPF_READS(y)});
    REFUSED(HPF_ERR_ARG, "different j store to one cell of 'y'; give the 2nd dimension an order",
            .home = map, .use = {HPF_UPDATES_AT(y, "[i]")});
    REFUSED(HPF_ERR_ARG, "different i store", .use = {HPF_WRITES_AT(a, "[i/2, j]")});
    REFUSED(HPF_ERR_UNSUPPORTED, "one index of their own", .use = {HPF_WRITES_AT(a, "[i, i]")});
    REFUSED(HPF_ERR_ARG, "only a read can wrap", .use = {HPF_WRITES_AT(a, "wrap (1, 0)")});
    REFUSED(HPF_ERR_ARG, "read from a copy", .use = {HPF_WRITES(a), HPF_READS_AT(a, "[j, i]")});
    REFUSED(HPF_ERR_ARG, "read from a copy", .use = {HPF_UPDATES(a), HPF_READS_AT(a, "[i, 1]")});
    if (job.size == 1)
        return;
    REFUSED(HPF_ERR_SHAPE, "hpf_reduce()", .home = map, .order = {0, 1},
            .use = {HPF_UPDATES_AT(y, "[i]")});
    REFUSED(HPF_ERR_SHAPE, "'a'", .use = {HPF_WRITES_AT(a, "[j, i]")});
}
END_TEST

START_TEST(bad_orders)
{
    hpf_map *map = square("(*, BLOCK)");
    hpf_array *a = array_on(map, "a", 1), *t = array_on(map, "t", 0), *view = NULL;

    REFUSED(HPF_ERR_ARG, "not 1, -1 or 0", .order = {2}, .use = {HPF_UPDATES(a)});
    REFUSED(HPF_ERR_ARG, "no order", .back = must_not_run, .use = {HPF_UPDATES(a)});
    REFUSED(HPF_ERR_ARG, "needs a loop with an order", .use = {HPF_SCRATCH_AT(t, "(0, 0)")});
    REFUSED(HPF_ERR_ARG, "give the 1st dimension an order too", .order = {0, 1},
            .use = {HPF_UPDATES_AT(a, "star(1)")});
    REFUSED(HPF_ERR_ARG, "cannot expand", .order = {1}, .expand = {{1, 1}},
            .use = {HPF_UPDATES(a)});
    REFUSED(HPF_ERR_UNSUPPORTED, "own cell of 'a'", .order = {1},
            .use = {HPF_WRITES_AT(a, "(1, 0)"), HPF_READS(a)});
    REFUSED(HPF_ERR_UNSUPPORTED, "one j at a time", .order = {0, 1}, .whole = {false, true},
            .use = {HPF_UPDATES_AT(a, "(0, 0), (1, -1)")});
    REFUSED(HPF_ERR_ARG, "other uses must be too", .order = {1},
            .use = {HPF_SCRATCH_AT(t, "(0, 0)"), HPF_READS(t)});
    REFUSED(HPF_ERR_ARG, "iteration's own cell", .order = {1},
            .use = {HPF_SCRATCH_AT(t, "(-1, 0)")});
    ASSERT_OK(hpf_array_section(a, NULL, NULL, &view));
    REFUSED(HPF_ERR_ARG, "share elements", .order = {1},
            .use = {HPF_WRITES(a), HPF_READS_AT(view, "(-1, 0)")});
    if (job.size > 1)
        REFUSED(HPF_ERR_UNSUPPORTED, "distribute it in blocks", .order = {1},
                .use = {HPF_UPDATES(array_on(square("(CYCLIC, *)"), "c", 0))});
}
END_TEST

START_TEST(bad_colours)
{
    hpf_array *a = array_on(square("(*, BLOCK)"), "a", 1);

    REFUSED(HPF_ERR_ARG, "mod(i+j, 2)", .colours = "red-black", .use = {HPF_UPDATES(a)});
    REFUSED(HPF_ERR_ARG, "at most 64", .colours = "mod(i, 65)", .use = {HPF_UPDATES(a)});
    REFUSED(HPF_ERR_ARG, "at most 1", .colours = "mod(i, 2) = 2", .use = {HPF_UPDATES(a)});
    REFUSED(HPF_ERR_ARG, "joins two iterations of one colour", .colours = "mod(i+j, 2)",
            .use = {HPF_UPDATES_AT(a, "box(1)")});
    REFUSED(HPF_ERR_ARG, "joins two", .colours = "mod(j, 2)",
            .use = {HPF_WRITES(a), HPF_READS_AT(a, "(1, 0)")});
    REFUSED(HPF_ERR_UNSUPPORTED, "both colours and an order", .colours = "mod(j, 2)", .order = {1},
            .use = {HPF_UPDATES(a)});
    ASSERT_OK(hpf_array_set_boundary(a, 0, HPF_BOTH_SIDES, &(hpf_boundary){.kind = HPF_PERIODIC}));
    REFUSED(HPF_ERR_SHAPE, "a multiple of 2", .colours = "mod(i+j, 2)",
            .use = {HPF_UPDATES_AT(a, "star(1)")});
}
END_TEST

START_TEST(bad_rules_for_components)
{
    hpf_array *a = array_on(square("(*, BLOCK)"), "a", 1);
    const hpf_range one[] = {{1, 1, 1}, HPF_ALL}, other[] = {HPF_ALL, {1, 1, 1}};

    ASSERT_FAILS(hpf_array_set_boundary(a, 0, HPF_BOTH_SIDES,
                                        &(hpf_boundary){.kind = HPF_EDGE, .section = one}),
                 HPF_ERR_ARG, "make its 1st range HPF_ALL");
    ASSERT_FAILS(hpf_array_set_boundary(a, 1, HPF_BOTH_SIDES,
                                        &(hpf_boundary){.kind = HPF_PERIODIC, .section = one}),
                 HPF_ERR_ARG, "in some components only");
    ASSERT_OK(hpf_array_set_boundary(a, 1, HPF_BOTH_SIDES,
                                     &(hpf_boundary){.kind = HPF_EDGE, .section = one}));
    ASSERT_FAILS(hpf_array_set_boundary(a, 0, HPF_BOTH_SIDES,
                                        &(hpf_boundary){.kind = HPF_EDGE, .section = other}),
                 HPF_ERR_ARG, "earlier rules took the 1st dimension");
}
END_TEST

TEST_SUITE("solver_refusals", bad_subscripts_name_their_column, stores_through_subscripts_that_race,
           bad_orders, bad_colours, bad_rules_for_components)
