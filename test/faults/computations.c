/* Too little memory for reductions, HPF's library and loops. */
#include "faults/sweep.h"
#include "hpfrt/kernel.h"
#include "parallel/deferring.h"

#include <omp.h>

static hpf_array *matrix(const char *distribution, hpf_type type)
{
    return sample(cube(2, distribution), type, NULL);
}

SCENARIO(reductions)
{
    double sum = 0;
    const hpf_array *array = matrix("(BLOCK, *)", HPF_DOUBLE);
    const hpf_reduction masked = {.result = &sum,
                                  .array = array,
                                  .op = HPF_SUM,
                                  .mask = matrix("(*, BLOCK)", HPF_BOOL),
                                  .reproducible = true};

    TWICE(hpf_reduce(1, &masked));
    record(&sum, sizeof sum);
}

SCENARIO(reductions_along_a_dimension)
{
    const hpf_reduction largest = {.array = matrix("(BLOCK, *)", HPF_DOUBLE), .op = HPF_MAX};
    hpf_array *dst = sample(cube(1, "(CYCLIC)"), HPF_DOUBLE, NULL);

    TWICE(hpf_reduce_dim(dst, NULL, &largest, 0));
}

SCENARIO(many_scalars)
{
    enum { SETS = 20, EACH = 50 };
    double values[SETS][EACH] = {{job.rank}, {1}};
    hpf_scalars sets[SETS];
    hpf_pending *pending = NULL;

    for (int s = 0; s < SETS; s++)
        sets[s] =
            (hpf_scalars){.data = values[s], .count = EACH, .type = HPF_DOUBLE, .op = HPF_SUM};
    COLLECTIVE(hpf_reduce_scalars(job.context, SETS, sets));
    UNHEARD(hpf_reduce_scalars_begin(job.context, SETS, sets, &pending));
    LOCAL(hpf_reduce_test(pending, &(bool){false}));
    COLLECTIVE(hpf_reduce_end(&pending));
    record(values, sizeof values);
}

SCENARIO(reductions_in_two_halves)
{
    double sum = 0;
    const hpf_reduction all = {&sum, matrix("(BLOCK, *)", HPF_DOUBLE), HPF_SUM, .section = NULL};
    hpf_pending *pending = NULL;

    UNHEARD(hpf_reduce_begin(1, &all, &pending));
    LOCAL(hpf_reduce_test(pending, &(bool){false}));
    COLLECTIVE(hpf_reduce_end(&pending));
    record(&sum, sizeof sum);
}

SCENARIO(copies)
{
    hpf_array *replicated = sample(cube(1, "(*)"), HPF_DOUBLE, NULL);

    TWICE(hpf_combine_copies(replicated, HPF_SUM));
}

SCENARIO(scans)
{
    hpf_array *a = matrix("(BLOCK, *)", HPF_DOUBLE);
    const hpf_scan_options segmented = {.segment = sample(hpf_array_map(a), HPF_BOOL, NULL)};

    COLLECTIVE(hpf_scan(a, NULL, a, NULL, 0, HPF_SUM, &segmented));
    COLLECTIVE(hpf_scan(a, NULL, a, NULL, HPF_NO_DIM, HPF_MAX, NULL));
}

SCENARIO(sorts)
{
    hpf_array *a = matrix("(BLOCK, *)", HPF_DOUBLE);
    hpf_array *line = sample(cube(1, "(BLOCK)"), HPF_INT32, NULL);

    COLLECTIVE(hpf_sort(a, NULL, a, NULL, 1, NULL));
    COLLECTIVE(hpf_sort(a, NULL, a, NULL, 0, NULL));
    COLLECTIVE(hpf_grade(line, NULL, line, NULL, 0, NULL));
}

SCENARIO(packs)
{
    const hpf_map *map = cube(1, "(BLOCK)");
    hpf_array *a = sample(map, HPF_DOUBLE, NULL), *packed = sample(map, HPF_DOUBLE, NULL);
    const hpf_array *mask = sample(map, HPF_BOOL, NULL);

    COLLECTIVE(hpf_pack(packed, NULL, a, NULL, mask, NULL, NULL));
    COLLECTIVE(hpf_unpack(a, NULL, packed, (hpf_range[]){{8, 1, -1}}, mask, NULL));
}

SCENARIO(reshapes)
{
    hpf_array *dst = matrix("(*, BLOCK)", HPF_DOUBLE);
    const hpf_array *line = sample(cube(1, "(BLOCK)"), HPF_DOUBLE, NULL);

    COLLECTIVE(hpf_reshape(dst, NULL, line, NULL, &(hpf_reshape_options){.pad = line}));
}

SCENARIO(products)
{
    hpf_array *a = matrix("(BLOCK, *)", HPF_INT32), *c = sample(hpf_array_map(a), HPF_INT32, NULL);

    COLLECTIVE(hpf_matmul(c, NULL, a, NULL, a, NULL));
}

static void smooth(const hpf_box *box)
{
    HPF_FIELDS(box, double, next, u);
    HPF_FOR(box, (i), { HPF_AT(next, i) = HPF_AT(u, i - 1) + HPF_AT(u, i + 1); });
}

/* A histogram, too large to be combined without memory. */
enum { BINS = 1024 };

static void tally(const hpf_box *box)
{
    HPF_FIELDS(box, double, u);
    for (hpf_index i = box->lo[0]; i <= box->hi[0]; i++) {
        int64_t counts[BINS] = {0};
        counts[(int)HPF_AT(u, i)]++;
        HPF_AT(u, i) += 1;
        hpf_partial_add(box, 0, counts, 1);
    }
}

static hpf_array *walled(const hpf_map *map)
{
    hpf_array *array = sample(map, HPF_DOUBLE, &(hpf_array_options){.shadow = {{3, 3}}});

    must(hpf_array_set_boundary(array, 0, HPF_BOTH_SIDES, &(hpf_boundary){.kind = HPF_EDGE}));
    return array;
}

static hpf_loop smoothing(hpf_array *next, hpf_array *u)
{
    return (hpf_loop){.kernel = smooth, .use = {HPF_WRITES(next), HPF_READS_AT(u, "star(1)")}};
}

SCENARIO(loops)
{
    const hpf_map *map = cube(1, "(BLOCK)");
    hpf_array *u = walled(map), *next = walled(map);
    const hpf_loop loop = smoothing(next, u);

    TWICE(hpf_loop_run(&loop));
    TWICE(hpf_boundary_fill(1, &next, NULL));
}

SCENARIO(loops_that_reduce)
{
    hpf_array *u = walled(cube(1, "(BLOCK)"));
    int64_t counts[BINS];
    const hpf_loop loop = {
        .kernel = tally,
        .use = {HPF_UPDATES(u)},
        .reduction = {{.data = counts, .count = BINS, .type = HPF_INT64, .op = HPF_SUM}}};
    const int threads = omp_get_max_threads();

    TWICE(hpf_loop_run(&loop));
    omp_set_num_threads(threads + 1);
    UNHEARD(hpf_loop_run(&loop));
    omp_set_num_threads(threads);
    record(counts, sizeof counts);
}

/* So many uses that the cache's key needs memory. */
SCENARIO(loops_with_long_keys)
{
    const hpf_map *map = cube(1, "(BLOCK)");
    hpf_array *u = walled(map);
    hpf_loop loop = smoothing(walled(map), u);

    for (int use = 2; use < HPF_MAX_USES; use++)
        loop.use[use] = (hpf_use)HPF_READS(u);
    must(hpf_loop_run(&loop));
    UNHEARD(hpf_loop_run(&loop));
}

static void run_sequence(const hpf_sequence_options *options)
{
    const hpf_map *map = cube(1, "(BLOCK)");
    hpf_array *u = walled(map), *v = walled(map);
    const hpf_loop step[] = {smoothing(v, u), smoothing(u, v)};
    hpf_sequence *sequence = NULL;

    MAKING(sequence, hpf_sequence_create(2, step, options, &sequence));
    IRREVERSIBLE(hpf_sequence_run(sequence, 3));
    COLLECTIVE(hpf_sequence_destroy(&sequence));
}

SCENARIO(tiled_sequences)
{
    run_sequence(&(hpf_sequence_options){.steps_per_pass = 1, .tile = {2}});
}

SCENARIO(untiled_sequences)
{
    run_sequence(&(hpf_sequence_options){.untiled = true});
}

SCENARIO(deferred_loops)
{
    reopen_with_queue("all");
    const hpf_map *map = cube(1, "(BLOCK)");
    hpf_array *u = walled(map), *v = walled(map);
    const hpf_loop step[] = {smoothing(v, u), smoothing(u, v)};

    for (int n = 0; n < 2; n++)
        COLLECTIVE(hpf_loop_defer(&step[n], 0, NULL));
    for (int n = 0; n < 4; n++)
        UNHEARD(hpf_loop_defer(&step[n % 2], 0, NULL));
    IRREVERSIBLE(hpf_queue_drain(job.context));
}

TEST_SUITE("computations", reductions, reductions_along_a_dimension, many_scalars,
           reductions_in_two_halves, copies, scans, sorts, packs, reshapes, products, loops,
           loops_that_reduce, loops_with_long_keys, tiled_sequences, untiled_sequences,
           deferred_loops)
