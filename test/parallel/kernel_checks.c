/* Kernels that are not what their loops declare are refused, and no others. */
#include "api/handles.h"
#include "hpfrt/kernel.h"
#include "parallel/job.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { N = 48 };
#define AT HPF_AT

/* A kernel with loops of its own, as a Fortran one has: no log sees its accesses. */
#define BY_HAND(box, ...)                                                                          \
    for (hpf_index j = (box)->lo[1]; j <= (box)->hi[1]; j++)                                       \
        for (hpf_index i = (box)->lo[0]; i <= (box)->hi[0]; i++) {                                 \
            __VA_ARGS__;                                                                           \
        }

/* name[0] uses the macros and name[1] does not. They have fields `a` and `b`, and offsets `p`. */
#define KERNELS(name, T, ...)                                                                      \
    static void name##_nest(const hpf_box *box)                                                    \
    {                                                                                              \
        __attribute__((unused)) const offsets p = *(const offsets *)box->argument;                 \
        HPF_FIELDS(box, T, a, b);                                                                  \
        (void)b;                                                                                   \
        HPF_FOR(box, (i, j), __VA_ARGS__);                                                         \
    }                                                                                              \
    static void name##_by_hand(const hpf_box *box)                                                 \
    {                                                                                              \
        __attribute__((unused)) const offsets p = *(const offsets *)box->argument;                 \
        HPF_FIELDS(box, T, a, b);                                                                  \
        (void)b;                                                                                   \
        BY_HAND(box, __VA_ARGS__)                                                                  \
    }                                                                                              \
    static const hpf_kernel name[2] = {name##_nest, name##_by_hand};

typedef struct {
    hpf_index i, j;
} offsets;

KERNELS(add, double, AT(a, i, j) = AT(b, i, j) + AT(b, i + p.i, j + p.j))
KERNELS(add_floats, float, AT(a, i, j) = AT(b, i, j) + AT(b, i + p.i, j + p.j))
KERNELS(add_integers, int64_t, AT(a, i, j) = AT(b, i, j) + AT(b, i + p.i, j + p.j))
KERNELS(compare, double, AT(a, i, j) = AT(b, i + p.i, j + p.j) > AT(b, i, j))
KERNELS(add_at_top, double, AT(a, i, j) = AT(b, i, j + (j == N && i == N / 2 - 5)))
KERNELS(carry, double, AT(a, i, j) += AT(a, i + p.i, j + p.j))
KERNELS(carry_integers, int64_t, AT(a, i, j) += AT(a, i + p.i, j + p.j))

#define STAR(u) (AT(u, i - 1, j) + AT(u, i + 1, j) + AT(u, i, j - 1) + AT(u, i, j + 1))
KERNELS(red_by_branch, double, if ((i + j) % 2) AT(a, i, j) += STAR(a))
KERNELS(red_by_product, double, AT(a, i, j) += (double)((i + j) % 2) * STAR(a))
KERNELS(makes_nans, double, AT(a, i, j) = sqrt((i * 7 + j * j) % 3 ? -AT(b, i, j) : AT(b, i, j)))
KERNELS(by_address, double, AT(a, i, j) = (&AT(b, 0, j))[i])

static hpf_array *array_of(const char *format, hpf_type type, const char *name, hpf_index shadow)
{
    const hpf_array_options options = {.name = name,
                                       .shadow = {{shadow, shadow}, {shadow, shadow}}};
    const hpf_buffer_options from_doubles = {.type = HPF_DOUBLE};
    static double values[N * N];
    hpf_map *map = NULL;
    hpf_array *array = NULL;

    for (int n = 0; n < N * N; n++)
        values[n] = 1 + n % 11;
    ASSERT_OK(hpf_map_create(job.context, 2, (hpf_bounds[]){{1, N}, {1, N}}, format, &map));
    ASSERT_OK(hpf_array_create(map, type, &options, &array));
    ASSERT_OK(hpf_split(array, NULL, values, HPF_EVERY_RANK, &from_doubles));
    if (shadow > 0)
        ASSERT_OK(hpf_array_set_boundary(array, HPF_EVERY_DIM, HPF_BOTH_SIDES,
                                         &(hpf_boundary){.kind = HPF_CONSTANT}));
    return array;
}

static double element(const hpf_array *array, hpf_index i, hpf_index j)
{
    double value = -1;

    ASSERT_OK(hpf_join(&value, HPF_EVERY_RANK, array, (hpf_range[]){{i, i, 1}, {j, j, 1}},
                       &(hpf_buffer_options){.type = HPF_DOUBLE}));
    return value;
}

static double start(hpf_index i, hpf_index j)
{
    return i < 1 || j < 1 || i > N || j > N ? 0 : (double)(1 + (i - 1 + N * (j - 1)) % 11);
}

static hpf_status stencil(hpf_kernel kernel, hpf_type type, const char *format,
                          const char *declared, offsets used)
{
    return hpf_loop_run(
        &(hpf_loop){.kernel = kernel,
                    .argument = &used,
                    .name = "step",
                    .use = {HPF_WRITES(array_of(format, type, "a", 1)),
                            HPF_READS_AT(array_of(format, type, "b", 1), declared)}});
}

static bool checks_thoroughly(void)
{
    return job.context->runtime.group.settings.check;
}

START_TEST(undeclared_offsets)
{
    static const offsets wrong[] = {{0, 1}, {0, -2}, {2, 0}, {-1, 1}};
    static const char *const format[] = {"(*, BLOCK)", "(BLOCK, *)"};

    for (int hand = 0; hand < 2; hand++)
        for (int n = 0; n < 2 * COUNT_OF(wrong); n++) {
            const offsets used = wrong[n / 2];
            const char *declared = n < 2 ? "(-1:1, 0)" : "star(1)";
            ASSERT_FAILS(stencil(add[hand], HPF_DOUBLE, format[n % 2], declared, used),
                         HPF_ERR_STATE, "undeclared cell of 'b'");
            if (n >= 4)
                continue;
            ASSERT_FAILS(stencil(add_floats[hand], HPF_FLOAT, format[n % 2], declared, used),
                         HPF_ERR_STATE, "in loop 'step'");
            if (!hand || (checks_thoroughly() && n < 2))
                ASSERT_FAILS(stencil(add_integers[hand], HPF_INT64, format[n % 2], declared, used),
                             HPF_ERR_STATE, "of 'b'");
        }
    ASSERT_FAILS(stencil(add[0], HPF_DOUBLE, format[0], "box(1)", (offsets){-2, 0}), HPF_ERR_STATE,
                 "at the offset (-2, 0)");
    ASSERT_FAILS(stencil(compare[1], HPF_DOUBLE, format[1], NULL, (offsets){0, 1}), HPF_ERR_STATE,
                 "'b'");
    for (int hand = 0; hand < 2; hand++)
        ASSERT_FAILS(stencil(add_at_top[hand], HPF_DOUBLE, format[0], NULL, (offsets){0, 0}),
                     HPF_ERR_STATE, "'b'");
}
END_TEST

START_TEST(neighbours_of_cyclic_elements)
{
    for (int hand = 0; hand < 2 && job.size > 1; hand++) {
        hpf_array *a = array_of("(*, CYCLIC)", HPF_DOUBLE, "a", 0);
        hpf_array *b = array_of("(*, CYCLIC)", HPF_DOUBLE, "b", 0);
        ASSERT_FAILS(hpf_loop_run(&(hpf_loop){.kernel = add[hand],
                                              .argument = &(offsets){0, 1},
                                              .use = {HPF_WRITES(a), HPF_READS(b)}}),
                     HPF_ERR_STATE, "undeclared cell of 'b'");
    }
}
END_TEST

START_TEST(uses_in_the_wrong_order)
{
    for (int n = 0; n < 4; n++) {
        const hpf_type type = n / 2 ? HPF_INT64 : HPF_DOUBLE;
        hpf_array *a = array_of("(*, BLOCK)", type, "a", 1),
                  *b = array_of("(*, BLOCK)", type, "b", 1);
        ASSERT_FAILS(hpf_loop_run(&(hpf_loop){.kernel = n / 2 ? add_integers[n % 2] : add[n % 2],
                                              .argument = &(offsets){0, 0},
                                              .use = {HPF_READS(b), HPF_WRITES(a)}}),
                     HPF_ERR_STATE, "stores to 'b', which it may only read");
    }
}
END_TEST

START_TEST(one_array_written_and_read_at_its_neighbours)
{
    hpf_array *a = array_of("(*, BLOCK)", HPF_DOUBLE, "a", 1);
    hpf_loop loop = {.kernel = add[0],
                     .argument = &(offsets){0, 1},
                     .use = {HPF_WRITES(a), HPF_READS_AT(a, "(0, 0:1)")}};
    hpf_sequence *sequence = NULL;

    ASSERT_FAILS(hpf_loop_run(&loop), HPF_ERR_ARG, "writes 'a' and also reads it");
    ASSERT_FAILS(hpf_sequence_create(1, &loop, NULL, &sequence), HPF_ERR_ARG, "second array");
    loop.section = (hpf_range[]){HPF_ALL, {1, N, 2}};
    ASSERT_OK(hpf_loop_run(&loop));
    ck_assert(element(a, 5, 23) == start(5, 23) + start(5, 24));
}
END_TEST

static hpf_status recur(hpf_kernel kernel, hpf_array *a, offsets used, bool whole)
{
    return hpf_loop_run(
        &(hpf_loop){.kernel = kernel,
                    .argument = &used,
                    .whole = {whole && used.i, whole && used.j},
                    .use = {HPF_UPDATES_AT(a, used.i ? "(-1:1, 0)" : "(0, -1:1)"), HPF_READS(a)}});
}

START_TEST(recurrences)
{
    const bool cut = job.size > 1;

    for (int hand = 0; hand < 2; hand++) {
        hpf_array *a = array_of("(*, BLOCK)", HPF_DOUBLE, "a", 1);
        ASSERT_OK(hpf_fill(a, NULL, &(double){1}));
        ASSERT_OK(recur(carry[hand], a, (offsets){-1, 0}, true));
        ck_assert(element(a, N, 7) == N && element(a, N, N) == N);
        for (hpf_index way = -1; way <= 1 && (cut || !hand); way += 2)
            ASSERT_FAILS(recur(carry[hand], array_of("(*, BLOCK)", HPF_DOUBLE, "a", 1),
                               (offsets){0, way}, false),
                         HPF_ERR_STATE, "another stores to, along the 2nd dimension");
        if (cut && (!hand || checks_thoroughly()))
            ASSERT_FAILS(recur(carry[hand], a, (offsets){0, -1}, true), HPF_ERR_STATE,
                         "whole only within each rank");
        if (!hand || checks_thoroughly())
            ASSERT_FAILS(recur(carry_integers[hand], array_of("(BLOCK, *)", HPF_INT64, "a", 1),
                               (offsets){-1, 0}, false),
                         HPF_ERR_STATE, "along the 1st dimension");
    }
    /* Reading ahead along a whole dimension finds old values, on any number of ranks. */
    for (int hand = 0; hand < 2; hand++) {
        hpf_array *a = array_of("(*, BLOCK)", HPF_DOUBLE, "a", 1);
        ASSERT_OK(recur(carry[hand], a, (offsets){0, 1}, true));
        ck_assert(element(a, 3, N / 2) == start(3, N / 2) + start(3, N / 2 + 1));
    }
}
END_TEST

START_TEST(correct_kernels_pass)
{
    const hpf_kernel reds[] = {red_by_branch[0], red_by_branch[1], red_by_product[0],
                               red_by_product[1]};
    static double found[N * N];

    for (int n = 0; n < COUNT_OF(reds); n++) {
        hpf_array *a = array_of("(BLOCK, BLOCK)", HPF_DOUBLE, "a", 1);
        bool right = true;
        ASSERT_OK(hpf_loop_run(&(hpf_loop){.kernel = reds[n],
                                           .argument = &(offsets){0, 0},
                                           .use = {HPF_UPDATES_AT(a, "star(1)"), HPF_READS(a)}}));
        ASSERT_OK(hpf_join(found, HPF_EVERY_RANK, a, NULL, NULL));
        for (hpf_index j = 1; j <= N; j++)
            for (hpf_index i = 1; i <= N; i++)
                right &= found[i - 1 + N * (j - 1)] ==
                         start(i, j) + (double)((i + j) % 2) * (start(i - 1, j) + start(i + 1, j) +
                                                                start(i, j - 1) + start(i, j + 1));
        ASSERT_ALL(right, "red sweep %d", n);
    }
    for (int hand = 0; hand < 2; hand++) {
        ASSERT_OK(stencil(makes_nans[hand], HPF_DOUBLE, "(*, BLOCK)", NULL, (offsets){0, 0}));
        ASSERT_OK(stencil(by_address[hand], HPF_DOUBLE, "(*, BLOCK)", NULL, (offsets){0, 0}));
    }
}
END_TEST

/* It counts its iterations, uses values as indices, and reads other components of its column. */
static void look_up(const hpf_box *box)
{
    atomic_int *visits = box->argument;
    HPF_FIELDS(box, double, a, b);

    HPF_FOR(box, (i, j), {
        AT(a, i, j) = AT(b, (hpf_index)AT(b, i, j), j);
        visits[i - 1 + N * (j - 1)]++;
    });
}

START_TEST(each_iteration_runs_once_on_true_values)
{
    hpf_array *a = array_of("(*, BLOCK)", HPF_DOUBLE, "a", 0);
    hpf_array *b = array_of("(*, BLOCK)", HPF_DOUBLE, "b", 0);
    atomic_int *visits = calloc(N * N, sizeof *visits);
    int64_t total = 0, most = 0;

    ASSERT_OK(hpf_loop_run(
        &(hpf_loop){.kernel = look_up, .argument = visits, .use = {HPF_WRITES(a), HPF_READS(b)}}));
    for (int n = 0; n < N * N; n++) {
        total += visits[n];
        most = visits[n] > most ? visits[n] : most;
    }
    free(visits);
    ASSERT_ALL(job_sum(total) == N * N && most <= 1, "%d visits", (int)total);
    for (hpf_index j = 1; j <= N; j += 4)
        ck_assert(element(a, 30, j) == start((hpf_index)start(30, j), j));
}
END_TEST

static void sum_slopes(const hpf_box *box)
{
    const offsets p = *(const offsets *)box->argument;
    HPF_FIELDS(box, double, b);

    HPF_FOR_REDUCE(box, (i, j), ((SUM, double, sum)),
                   sum += 1 / (0.3 + AT(b, i, j) + (double)(i * j) * AT(b, i + p.i, j + p.j)));
}

START_TEST(sums_keep_their_bits_and_are_checked)
{
    double first = 0, sum = 0;
    offsets used = {0, -1};
    hpf_loop loop = {.kernel = sum_slopes,
                     .argument = &used,
                     .use = {HPF_READS_AT(array_of("(*, BLOCK)", HPF_DOUBLE, "b", 1), "(0, -1:0)")},
                     .reduction = {{.data = &sum, .type = HPF_DOUBLE, .op = HPF_SUM}}};

    ASSERT_OK(hpf_loop_run(&loop));
    first = sum;
    ASSERT_OK(hpf_loop_run(&loop));
    ASSERT_ALL(sum == first && sum > 0, "%a and then %a", first, sum);
    loop.use[0].offsets = NULL;
    ASSERT_FAILS(hpf_loop_run(&loop), HPF_ERR_STATE, "undeclared cell of 'b'");
}
END_TEST

START_TEST(sequences_and_ordered_loops_are_checked)
{
    for (int hand = 0; hand < 2; hand++) {
        hpf_array *a = array_of("(*, BLOCK)", HPF_DOUBLE, "a", 1);
        hpf_array *b = array_of("(*, BLOCK)", HPF_DOUBLE, "b", 1);
        const hpf_loop step[] = {{add[hand],
                                  &(offsets){0, 1},
                                  {HPF_WRITES(a), HPF_READS_AT(b, "star(1)")},
                                  .name = "up"},
                                 {add[hand],
                                  &(offsets){0, -1},
                                  {HPF_WRITES(b), HPF_READS_AT(a, "(0, 0:1)")},
                                  .name = "down"}};
        hpf_sequence *sequence = NULL;
        ASSERT_OK(
            hpf_sequence_create(2, step, &(hpf_sequence_options){.steps_per_pass = 2}, &sequence));
        ASSERT_FAILS(hpf_sequence_run(sequence, 4), HPF_ERR_STATE, "in loop 'down'");
        hpf_sequence_destroy(&sequence);
        ASSERT_FAILS(
            hpf_loop_run(&(hpf_loop){.kernel = carry[hand],
                                     .argument = &(offsets){-1, 0},
                                     .order = {0, HPF_ASCENDING},
                                     .use = {HPF_UPDATES_AT(b, "(0, -1:0)"), HPF_READS(a)}}),
            HPF_ERR_STATE, "undeclared cell of 'b'");
    }
}
END_TEST

/* Below the first index: the element on the same line, or on another. */
static void wall_nest(const hpf_box *box)
{
    const offsets p = *(const offsets *)box->argument;
    HPF_FIELDS(box, double, b);
    HPF_FOR(box, (i, j), AT(b, i, j) = 100 + AT(b, 1, j + p.j));
}

static void wall_by_hand(const hpf_box *box)
{
    const offsets p = *(const offsets *)box->argument;
    HPF_FIELDS(box, double, b);
    BY_HAND(box, AT(b, i, j) = 100 + AT(b, 1, j + p.j))
}

START_TEST(boundary_kernels_keep_to_their_lines)
{
    for (int n = 0; n < 4; n++) {
        hpf_array *a = array_of("(*, BLOCK)", HPF_DOUBLE, "a", 1);
        hpf_array *b = array_of("(*, BLOCK)", HPF_DOUBLE, "b", 1);
        const hpf_boundary rule = {.kind = HPF_COMPUTED,
                                   .kernel = n % 2 ? wall_by_hand : wall_nest,
                                   .argument = &(offsets){0, n / 2},
                                   .depth = 1};
        const hpf_loop loop = {.kernel = add[0],
                               .argument = &(offsets){-1, 0},
                               .use = {HPF_WRITES(a), HPF_READS_AT(b, "(-1:0, 0)")}};
        ASSERT_OK(hpf_array_set_boundary(b, 0, HPF_LOWER_SIDE, &rule));
        if (n / 2) {
            ASSERT_FAILS(hpf_loop_run(&loop), HPF_ERR_STATE, "of 'b' reads off its own line");
            continue;
        }
        ASSERT_OK(hpf_loop_run(&loop));
        for (hpf_index j = 1; j <= N; j++)
            ck_assert(element(a, 1, j) == 100 + 2 * start(1, j));
    }
}
END_TEST

TEST_SUITE("kernel_checks", undeclared_offsets, neighbours_of_cyclic_elements,
           uses_in_the_wrong_order, one_array_written_and_read_at_its_neighbours, recurrences,
           correct_kernels_pass, each_iteration_runs_once_on_true_values,
           sums_keep_their_bits_and_are_checked, sequences_and_ordered_loops_are_checked,
           boundary_kernels_keep_to_their_lines)
