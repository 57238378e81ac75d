/* Loops whose reductions have a location or the caller's operation, or meet NaNs. */
#include "hpfrt/kernel.h"
#include "parallel/numbered.h"

#include <math.h>

enum { ROWS = 70, COLUMNS = 45, CELLS = ROWS * COLUMNS };

static const hpf_bounds bounds[] = {{-3, ROWS - 4}, {0, COLUMNS - 1}};
static const char *const distributions[] = {"(BLOCK, *)", "(*, BLOCK)", "(BLOCK, BLOCK)",
                                            "(CYCLIC, *)", "(CYCLIC(4), CYCLIC)"};

typedef struct {
    double step;
    int64_t cells;
} limit;

/* The least step, and how many cells have it. The argument scales the count of a tie. */
static void keep_least(void *earlier, const void *later, void *argument)
{
    limit *a = earlier;
    const limit *b = later;

    if (b->step == a->step)
        a->cells += b->cells * *(const int *)argument;
    else if (b->step < a->step)
        *a = *b;
}

/* Negative values take no part. */
HPF_KERNEL(survey)
{
    HPF_FIELDS(box, double, u);
    HPF_FOR_REDUCE(box, (i, j), ((MAX, double, top), (MIN, double, bottom), (SUM, double, sum)), {
        const double t = HPF_AT(u, i, j);
        if (t >= 0) {
            top = t > top ? t : top;
            bottom = t < bottom ? t : bottom;
            sum += t;
        }
    });
}

HPF_KERNEL(least_step)
{
    int one = 1;
    HPF_FIELDS(box, double, u);
    HPF_FOR_REDUCE(box, (i, j), ((OPERATION, limit, least)), {
        const limit here = {HPF_AT(u, i, j), 1};
        keep_least(&least, &here, &one);
    });
}

static hpf_array *array_of(const char *distribution, const double values[])
{
    hpf_array *array = NULL;

    ASSERT_OK(
        hpf_array_create(map_on(job.size, 2, bounds, distribution), HPF_DOUBLE, NULL, &array));
    ASSERT_OK(hpf_split(array, NULL, values, HPF_EVERY_RANK, NULL));
    return array;
}

typedef struct {
    double top, bottom, sum;
    hpf_index top_at[2], bottom_at[2];
} findings;

static hpf_loop survey_of(hpf_array *u, const hpf_range section[], bool last, findings *to)
{
    const hpf_locate locate = last ? HPF_LOCATE_LAST : HPF_LOCATE_FIRST;

    return (hpf_loop){
        .kernel = survey,
        .use = {HPF_READS(u)},
        .section = section,
        .reduction = {
            {&to->top, .type = HPF_DOUBLE, HPF_MAX, .location = to->top_at, .locate = locate},
            {&to->bottom, .type = HPF_DOUBLE, HPF_MIN, .location = to->bottom_at, .locate = locate},
            {&to->sum, .type = HPF_DOUBLE, HPF_SUM}}};
}

static findings survey_serially(const double values[], const hpf_range section[], bool last)
{
    findings f = {-INFINITY, INFINITY, 0, {-4, -1}, {-4, -1}};

    for (hpf_index j = section[1].lo; j <= section[1].hi; j += section[1].step)
        for (hpf_index i = section[0].lo; i <= section[0].hi; i += section[0].step) {
            const double t = values[i - bounds[0].lo + j * ROWS];
            if (t < 0)
                continue;
            if (t > f.top || (last && t == f.top))
                f.top = t, f.top_at[0] = i, f.top_at[1] = j;
            if (t < f.bottom || (last && t == f.bottom))
                f.bottom = t, f.bottom_at[0] = i, f.bottom_at[1] = j;
            f.sum += t;
        }
    return f;
}

static bool agree(const findings *a, const findings *b)
{
    bool alike = a->top == b->top && a->bottom == b->bottom && a->sum == b->sum;

    for (int d = 0; d < 2; d++)
        alike &= a->top_at[d] == b->top_at[d] && a->bottom_at[d] == b->bottom_at[d];
    return alike;
}

START_TEST(locations_are_those_of_the_serial_loop)
{
    static double values[CELLS];
    generator random = {1507};

    for (int n = 0; n < (job.size > 3 ? 5 : 15); n++) {
        const hpf_range section[] = {{draw(&random, -3, 5), ROWS - 4, 1 + (n % 4 == 3)},
                                     {0, draw(&random, 30, COLUMNS - 1), 1 + (n % 7 == 6)}};
        const bool last = draw(&random, 0, 1);
        findings found[3] = {0};
        hpf_sequence *sequence = NULL;
        for (int k = 0; k < CELLS; k++)
            values[k] = (double)draw(&random, -100, n == 2 ? -1 : 300);
        hpf_array *u = array_of(distributions[n % 5], values);
        const findings expected = survey_serially(values, section, last);
        for (int run = 0; run < 3; run++) {
            const hpf_loop loop = survey_of(u, section, last, &found[run]);
            if (run < 2) {
                ASSERT_OK(hpf_loop_run(&loop));
            } else {
                ASSERT_OK(hpf_sequence_create(1, &loop, NULL, &sequence));
                ASSERT_OK(hpf_sequence_run(sequence, 3));
            }
            ASSERT_ALL(agree(&found[run], &expected), "case %d, run %d: %g at (%d, %d)", n, run,
                       found[run].top, (int)found[run].top_at[0], (int)found[run].top_at[1]);
        }
    }
}
END_TEST

START_TEST(a_loop_takes_the_callers_operation)
{
    static double values[CELLS];
    int one = 1, none = 0;
    limit identity = {INFINITY, 0}, found = {0};
    hpf_operation operation = {keep_least, &one, &identity, sizeof(limit), {0}};
    hpf_sequence *sequence = NULL;

    for (int k = 0; k < CELLS; k++)
        values[k] = 2 + k * 7 % 10;
    hpf_loop loop = {.kernel = least_step,
                     .reduction = {{&found, .type = HPF_OPAQUE, .operation = &operation}}};
    for (int n = 0; n < 5; n += 2) {
        loop.use[0] = (hpf_use)HPF_READS(array_of(distributions[n], values));
        ASSERT_OK(hpf_loop_run(&loop));
        ASSERT_ALL(found.step == 2 && found.cells == CELLS / 10, "%s", distributions[n]);
    }
    ASSERT_OK(hpf_sequence_create(1, &loop, NULL, &sequence));
    /* The cached loop must follow these changes, and the sequence must not. */
    operation.argument = &none;
    identity = (limit){1, 7};
    ASSERT_OK(hpf_loop_run(&loop));
    ASSERT_ALL(found.step == 1 && found.cells == 7, "the second operation");
    ASSERT_OK(hpf_sequence_run(sequence, 2));
    ASSERT_ALL(found.step == 2 && found.cells == CELLS / 10, "in a sequence");
}
END_TEST

/* The argument is the one value that each box contributes. */
static void contribute(const hpf_box *box)
{
    hpf_partial_add(box, 0, box->argument, 1);
}

START_TEST(a_run_that_blew_up_has_no_residual)
{
    static double values[CELLS];
    double own = job.rank == 0 ? NAN : -INFINITY;
    findings f = {0};

    for (int k = 0; k < CELLS; k++)
        values[k] = -1;
    hpf_array *u = array_of("(*, BLOCK)", values);
    hpf_loop loop = {.kernel = survey,
                     .use = {HPF_READS(u)},
                     .reduction = {{&f.top, .type = HPF_DOUBLE, HPF_MAX},
                                   {&f.bottom, .type = HPF_DOUBLE, HPF_MIN},
                                   {&f.sum, .type = HPF_DOUBLE, HPF_SUM}}};
    ASSERT_OK(hpf_loop_run(&loop));
    ASSERT_ALL(f.top == -INFINITY && f.bottom == INFINITY, "no term");
    ASSERT_OK(hpf_loop_run(&(hpf_loop){.kernel = contribute,
                                       .argument = &own,
                                       .home = hpf_array_map(u),
                                       .reduction = {loop.reduction[0]}}));
    ASSERT_ALL(isnan(f.top), "one rank has a NaN, and the others have no term");
    ASSERT_OK(hpf_fill(u, NULL, &(double){NAN}));
    ASSERT_OK(hpf_loop_run(&loop));
    ASSERT_ALL(isnan(f.top) && isnan(f.bottom), "nothing but NaNs");
    ASSERT_OK(hpf_fill(u, (hpf_range[]){{5, 5, 1}, {40, 40, 1}}, &(double){3}));
    ASSERT_OK(hpf_loop_run(&loop));
    ASSERT_ALL(f.top == 3 && f.bottom == 3, "one number");
    loop.section = (hpf_range[]){{1, 0, 1}, HPF_ALL};
    ASSERT_OK(hpf_loop_run(&loop));
    ASSERT_ALL(f.top == -INFINITY, "no iteration");
}
END_TEST

START_TEST(a_location_needs_one_maximum_or_minimum)
{
    hpf_map *map = map_on(job.size, 2, bounds, "(BLOCK, *)");
    hpf_index at[2];
    double value = 0;
    hpf_loop loop = {.kernel = contribute,
                     .home = map,
                     .reduction = {{&value, .type = HPF_DOUBLE, HPF_MAX, .location = at}}};

    ASSERT_FAILS(hpf_loop_run(&loop), HPF_ERR_ARG, "only one of locate and location");
    loop.reduction[0].locate = HPF_LOCATE_FIRST;
    ASSERT_FAILS(hpf_reduce_scalars(job.context, 1, loop.reduction), HPF_ERR_ARG, "only a loop");
    loop.unbound[0] = true;
    ASSERT_FAILS(hpf_loop_run(&loop), HPF_ERR_ARG, "unbound");
    loop.reduction[0].op = HPF_SUM;
    ASSERT_FAILS(hpf_loop_run(&loop), HPF_ERR_ARG, "HPF_MAX or HPF_MIN");
}
END_TEST

TEST_SUITE("loop_reductions", locations_are_those_of_the_serial_loop,
           a_loop_takes_the_callers_operation, a_run_that_blew_up_has_no_residual,
           a_location_needs_one_maximum_or_minimum)
