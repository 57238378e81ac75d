/* Line solves: multiply a random solution by a random matrix, and get it back. */
#include "solve/field.h"

#include <stdlib.h>

typedef struct {
    hpf_line_system system;
    double complex *by_element[HPF_MAX_BANDS]; /* however the band was given */
    double by_row[HPF_MAX_BANDS][400];
    hpf_array *array[HPF_MAX_BANDS];
} problem;

/* The diagonal dominates. */
static void draw_band(generator *random, const shape *s, problem *p, int j, int64_t way)
{
    const double base = j == p->system.bands / 2 ? p->system.bands + 0.5 : 0;
    double complex *values = p->by_element[j] = random_values(random, s, HPF_DOUBLE);
    const double constant = base + uniform(random);

    for (hpf_index k = 0; k < s->extent[p->system.dim]; k++)
        p->by_row[j][k] = way == 0 ? constant : base + uniform(random);
    for (hpf_index i = 0; i < s->elements; i++)
        values[i] = way < 2 ? p->by_row[j][index_along(s, p->system.dim, i)] : base + values[i];
    if (way == 2) {
        p->array[j] = random_field(random, s, draw(random, 0, 1) ? HPF_DOUBLE : HPF_FLOAT);
        set_values(p->array[j], values);
    }
    p->system.band[j] = (hpf_band){.constant = way == 0 ? constant : 0,
                                   .by_row = way == 1 ? p->by_row[j] : NULL,
                                   .by_element = p->array[j]};
}

static double complex *multiply(const shape *s, const problem *p, const double complex x[])
{
    const int dim = p->system.dim;
    const hpf_index n = s->extent[dim];
    double complex *b = calloc((size_t)s->elements, sizeof *b);

    for (hpf_index i = 0; i < s->elements; i++)
        for (int j = 0; j < p->system.bands; j++) {
            const hpf_index row = index_along(s, dim, i), column = row + j - p->system.bands / 2;
            if (p->system.cyclic || (column >= 0 && column < n))
                b[i] += p->by_element[j][i] * x[i + ((column + 2 * n) % n - row) * s->stride[dim]];
        }
    return b;
}

static void check_solve(generator *random, const shape *s, hpf_type type, int dim,
                        const char *distribution)
{
    static problem p;
    const int64_t ways = draw(random, 1, 2);
    hpf_lines *lines = NULL;

    p = (problem){.system = {.dim = dim, .bands = 3 + 2 * (int)draw(random, 0, 1)}};
    p.system.cyclic = draw(random, 0, 1);
    for (int j = 0; j < p.system.bands; j++)
        draw_band(random, s, &p, j, draw(random, 0, ways));
    hpf_array *other = random_field(random, s, type);
    hpf_array *like =
        distribution ? field_on(s, type, distribution) : random_field(random, s, type);
    double complex *x = random_values(random, s, type), *b = multiply(s, &p, x);
    ASSERT_OK(hpf_lines_create(like, &p.system, &lines));
    for (int j = 0; j < p.system.bands; j++) {
        ASSERT_OK(hpf_array_destroy(&p.array[j]));
        free(p.by_element[j]);
    }
    for (int run = 0; run < 3; run++) {
        hpf_array *from = run == 1 ? other : like, *to = run == 2 ? other : like;
        set_values(from, b);
        ASSERT_OK(hpf_lines_solve(lines, to, from));
        const double error = relative_error(to, x, 1);
        const bool b_stays = from == to || relative_error(from, b, 1) < tolerance(type, 1);
        ASSERT_ALL(error < tolerance(type, 30) && b_stays,
                   "error %g in run %d: type %d, %d bands, cyclic %d, along %d of %d rows on %s",
                   error, run, type, p.system.bands, p.system.cyclic, dim, (int)s->extent[dim],
                   latest_field());
    }
    ASSERT_OK(hpf_lines_destroy(&lines));
    ASSERT_OK(hpf_array_destroy(&like));
    ASSERT_OK(hpf_array_destroy(&other));
    free(x);
    free(b);
}

START_TEST(random_systems_are_solved)
{
    generator random = {(uint64_t)job.size};

    for (int number = 0; number < cases(120); number++) {
        const shape s = random_shape(&random, (int)draw(&random, 1, 4), 40);
        const hpf_type type = (hpf_type)draw(&random, HPF_FLOAT, HPF_DOUBLE_COMPLEX);
        check_solve(&random, &s, type, (int)draw(&random, 0, s.ndims - 1), NULL);
    }
}

/* Longer than a tile, and more of them than a group. */
START_TEST(long_lines_are_solved)
{
    generator random = {3};
    const shape s = shape_of(2, (hpf_index[]){190, 150}, 1);

    for (int number = 0; number < 8; number++)
        check_solve(&random, &s, (hpf_type)(HPF_FLOAT + number % 4), number % 3 == 2,
                    number < 4 ? "(*, BLOCK)" : "(BLOCK, *)");
}

START_TEST(only_separators_travel)
{
    const shape s = shape_of(2, (hpf_index[]){24, 4000}, 1);
    const hpf_line_system system = {.dim = 1,
                                    .band = {{.constant = -1}, {.constant = 3}, {.constant = -1}}};
    hpf_array *x = field_on(&s, HPF_DOUBLE, "(*, BLOCK)");
    hpf_lines *lines = NULL;
    hpf_stats before, after;

    ASSERT_OK(hpf_lines_create(x, &system, &lines));
    hpf_stats_get(job.context, &before);
    ASSERT_OK(hpf_lines_solve(lines, x, x));
    hpf_stats_get(job.context, &after);
    ASSERT_ALL(after.bytes_sent - before.bytes_sent <= 4 * s.extent[0] * 8 &&
                   after.arrays_staged == before.arrays_staged,
               "%d bytes were sent", (int)(after.bytes_sent - before.bytes_sent));
}

TEST_SUITE("lines", random_systems_are_solved, long_lines_are_solved, only_separators_travel)
