/* Too little memory for loops with subscripts, wraps, orders, colours and rules for components. */
#include "faults/sweep.h"
#include "hpfrt/kernel.h"

static hpf_array *shadowed(const hpf_map *map)
{
    return sample(map, HPF_DOUBLE, &(hpf_array_options){.shadow = {{1, 1}, {1, 1}}});
}

static void combine(const hpf_box *box)
{
    HPF_FIELDS(box, double, c, a, b);
    HPF_FOR(box, (i, j), { HPF_AT(c, i, j) = HPF_AT(a, j, i) + HPF_AT(b, i, j + 1); });
}

SCENARIO(copies_and_wraps)
{
    const hpf_map *map = cube(2, "(*, BLOCK)");
    const hpf_loop loop = {.kernel = combine,
                           .use = {HPF_WRITES(shadowed(map)), HPF_READS_AT(shadowed(map), "[j, i]"),
                                   HPF_READS_AT(shadowed(map), "wrap (0, 1)")}};

    TWICE(hpf_loop_run(&loop));
}

static void sum_up(const hpf_box *box)
{
    HPF_FIELDS(box, double, x, t);
    HPF_FOR(box, (i, j), { HPF_AT(t, i, j) = HPF_AT(t, i, j - 1) + HPF_AT(x, i, j); });
}

static void sum_down(const hpf_box *box)
{
    HPF_FIELDS(box, double, x, t);
    HPF_FOR(box, (i, j), { HPF_AT(x, i, j) = HPF_AT(x, i, j + 1) + HPF_AT(t, i, j); });
}

SCENARIO(pipelines)
{
    const hpf_map *map = cube(2, "(*, BLOCK)");
    hpf_array *x = shadowed(map);
    const hpf_loop loop = {
        .kernel = sum_up,
        .back = sum_down,
        .order = {0, HPF_ASCENDING},
        .use = {HPF_UPDATES_AT(x, "(0, 0:1)"), HPF_SCRATCH_AT(shadowed(map), "(0, -1:0)")}};
    const hpf_range first[] = {{1, 1, 1}, HPF_ALL};

    COLLECTIVE(hpf_array_set_boundary(x, 1, HPF_BOTH_SIDES,
                                      &(hpf_boundary){.kind = HPF_EDGE, .section = first}));
    TWICE(hpf_loop_run(&loop));
}

static void relax(const hpf_box *box)
{
    HPF_FIELDS(box, double, x);
    HPF_FOR(box, (i, j), { HPF_AT(x, i, j) += HPF_AT(x, i, j - 1); });
}

SCENARIO(colours)
{
    const hpf_loop loop = {.kernel = relax,
                           .colours = "mod(i + j, 2)",
                           .use = {HPF_UPDATES_AT(shadowed(cube(2, "(*, BLOCK)")), "(0, -1:0)")}};

    IRREVERSIBLE(hpf_loop_run(&loop));
}

TEST_SUITE("solvers", copies_and_wraps, pipelines, colours)
