/* Reductions and sorts along a dimension of arrays with enough lines for the vector kernels. */
#include "parallel/numbered.h"

#include <math.h>
#include <string.h>

enum { MOST = 70000 };

typedef struct {
    hpf_index extent[2], lines, length;
    int dim;
    hpf_type type;
    hpf_map *map, *line_map;
    hpf_array *array, *mask;
    double value[MOST];
    bool chosen[MOST];
} matrix;

static hpf_index cell(const matrix *m, hpf_index line, hpf_index k)
{
    return m->dim ? line + k * m->extent[0] : k + line * m->extent[0];
}

static hpf_array *array_of(const hpf_map *map, hpf_type type, hpf_order order)
{
    hpf_array *array = NULL;

    ASSERT_OK(hpf_array_create(map, type, &(hpf_array_options){.order = order}, &array));
    return array;
}

static const hpf_buffer_options doubles = {.type = HPF_DOUBLE};

/* The values are small integers, with many ties. Half of the targets lie where the lines do. */
static void draw_matrix(generator *random, int n, matrix *m)
{
    static const char *const distributions[] = {"(BLOCK, *)", "(*, BLOCK)", "(CYCLIC(2), *)"};
    static const hpf_index lengths[] = {2, 3, 4, 7, 16, 33, 300, 520};
    static const hpf_type types[] = {HPF_DOUBLE, HPF_FLOAT, HPF_INT32, HPF_DOUBLE, HPF_INT16};
    const hpf_order order = draw(random, 0, 1) ? HPF_FIRST_FASTEST : HPF_LAST_FASTEST;

    m->dim = (int)draw(random, 0, 1);
    m->length = m->extent[m->dim] = lengths[n % 8];
    m->lines = m->extent[!m->dim] = n % 9 == 8 ? MOST / m->length : draw(random, 50, 130);
    m->type = types[n % 5];
    m->map = map_on(job.size, 2, (hpf_bounds[]){{1, m->extent[0]}, {1, m->extent[1]}},
                    distributions[draw(random, 0, 2)]);
    m->line_map = map_on(job.size, 1, &(hpf_bounds){1, m->lines}, "(BLOCK)");
    if (draw(random, 0, 1))
        ASSERT_OK(hpf_map_align(m->map, 1, &(hpf_bounds){1, m->lines},
                                m->dim ? "(i) WITH (i, *)" : "(i) WITH (*, i)", &m->line_map));
    const bool masked = !draw(random, 0, 2);
    for (hpf_index k = 0; k < m->lines * m->length; k++) {
        m->value[k] = (double)draw(random, -9, 9);
        m->chosen[k] = !masked || draw(random, 0, 1);
    }
    m->array = array_of(m->map, m->type, order);
    m->mask = masked ? array_of(m->map, HPF_BOOL, order) : NULL;
    ASSERT_OK(hpf_split(m->array, NULL, m->value, HPF_EVERY_RANK, &doubles));
    if (masked)
        ASSERT_OK(hpf_split(m->mask, NULL, m->chosen, HPF_EVERY_RANK, NULL));
}

static double reduce_serially(const matrix *m, const hpf_reduction *asked, hpf_index line)
{
    const double sign = asked->op == HPF_MIN ? -1 : 1;
    double sum = 0, best = 0, position = 0;

    for (hpf_index k = 0; k < m->length; k++) {
        const double x = m->value[cell(m, line, k)];
        const double gain = asked->sought ? 0 : sign * (x - best);
        if (!m->chosen[cell(m, line, k)] || (asked->sought && x != 0))
            continue;
        sum += x;
        if (position == 0 || gain > 0 || (gain == 0 && asked->locate == HPF_LOCATE_LAST))
            best = x, position = (double)(k + 1);
    }
    return asked->locate ? position : sum;
}

START_TEST(sums_and_locations_match_serial_loops)
{
    static matrix m;
    static double found[MOST];
    generator random = {1411};

    for (int n = 0; n < (job.size > 3 ? 3 : job.size == 3 ? 9 : 27); n++) {
        draw_matrix(&random, n, &m);
        const hpf_locate locate = draw(&random, 0, 1) ? HPF_LOCATE_FIRST : HPF_LOCATE_LAST;
        hpf_reduction asked[] = {{.op = HPF_SUM},
                                 {.op = HPF_SUM, .reproducible = true},
                                 {.op = n % 2 ? HPF_MAX : HPF_MIN, .locate = locate},
                                 {.sought = &(int64_t){0}, .locate = locate}};
        for (hpf_reduction *one = asked; one < asked + 4; one++) {
            const hpf_type type = !one->locate ? m.type : n % 3 ? HPF_INT32 : HPF_INT64;
            hpf_array *target = array_of(m.line_map, type, HPF_FIRST_FASTEST);
            bool right = true;
            one->array = m.array;
            one->mask = m.mask;
            ASSERT_OK(hpf_reduce_dim(target, NULL, one, m.dim));
            ASSERT_OK(hpf_join(found, HPF_EVERY_RANK, target, NULL, &doubles));
            for (hpf_index line = 0; line < m.lines; line++)
                right &= found[line] == reduce_serially(&m, one, line);
            ASSERT_ALL(right, "case %d, reduction %d", n, (int)(one - asked));
        }
    }
}
END_TEST

/* Lines that advance together must have the bits of each line summed by itself. */
START_TEST(reproducible_sums_have_the_bits_of_single_lines)
{
    enum { LINES = 20, LENGTH = 600 };
    static double value[LENGTH][LINES];
    const hpf_bounds bounds[] = {{1, LINES}, {1, LENGTH}};
    generator random = {1412};

    for (int n = 0; n < 2; n++) {
        const hpf_type type = n ? HPF_FLOAT : HPF_DOUBLE;
        const int most = n ? 100 : 1020;
        hpf_array *a = array_of(map_on(job.size, 2, bounds, "(*, BLOCK)"), type, HPF_FIRST_FASTEST);
        hpf_array *sums = array_of(map_on(job.size, 1, bounds, "(BLOCK)"), type, HPF_FIRST_FASTEST);
        char together[LINES * sizeof(double)], alone[sizeof together];
        hpf_reduction each[LINES];
        hpf_range section[LINES][2];
        const size_t size = n ? sizeof(float) : sizeof(double);
        for (int i = 0; i < LINES; i++) {
            const int reach = most * (i + 1) / LINES;
            for (int k = 0; k < LENGTH; k++)
                value[k][i] = ldexp((double)draw(&random, -999999, 999999) / 1e6,
                                    (int)draw(&random, -reach, reach * k / LENGTH));
            section[i][0] = (hpf_range){i + 1, i + 1, 1};
            section[i][1] = (hpf_range)HPF_ALL;
            each[i] = (hpf_reduction){alone + (size_t)i * size, a, HPF_SUM, section[i],
                                      .reproducible = true};
        }
        value[300][3] = INFINITY;
        value[7][5] = NAN;
        ASSERT_OK(hpf_split(a, NULL, value, HPF_EVERY_RANK, &doubles));
        ASSERT_OK(hpf_reduce(LINES, each));
        ASSERT_OK(hpf_reduce_dim(
            sums, NULL, &(hpf_reduction){.array = a, .op = HPF_SUM, .reproducible = true}, 1));
        ASSERT_OK(hpf_join(together, HPF_EVERY_RANK, sums, NULL, NULL));
        ASSERT_ALL(memcmp(together, alone, LINES * size) == 0, "type %d", (int)type);
    }
}
END_TEST

/* Each element's place follows from how many precede it. */
static bool is_sorted(const matrix *m, double sign, const double sorted[], const double grade[])
{
    bool right = true;

    for (hpf_index line = 0; line < m->lines; line += 1 + line / 40)
        for (hpf_index k = 0; k < m->length; k++) {
            const double x = m->value[cell(m, line, k)];
            hpf_index place = 0;
            for (hpf_index other = 0; other < m->length; other++) {
                const double gap = sign * (x - m->value[cell(m, line, other)]);
                place += gap > 0 || (gap == 0 && other < k);
            }
            right &=
                sorted[cell(m, line, place)] == x && grade[cell(m, line, place)] == (double)(k + 1);
        }
    return right;
}

START_TEST(sorts_and_grades_match_counting)
{
    static matrix m;
    static double sorted[MOST], grade[MOST];
    generator random = {1413};

    for (int n = 0; n < (job.size > 3 ? 3 : job.size == 3 ? 8 : 24); n++) {
        const hpf_sort_options options = {.descending = draw(&random, 0, 1)};
        draw_matrix(&random, n, &m);
        hpf_array *places = array_of(m.map, n % 2 ? HPF_INT16 : HPF_INT64, HPF_FIRST_FASTEST);
        ASSERT_OK(hpf_grade(places, NULL, m.array, NULL, m.dim, &options));
        ASSERT_OK(hpf_sort(m.array, NULL, m.array, NULL, m.dim, &options));
        ASSERT_OK(hpf_join(grade, HPF_EVERY_RANK, places, NULL, &doubles));
        ASSERT_OK(hpf_join(sorted, HPF_EVERY_RANK, m.array, NULL, &doubles));
        ASSERT_ALL(is_sorted(&m, options.descending ? -1 : 1, sorted, grade), "case %d", n);
    }
}
END_TEST

TEST_SUITE("many_lines", sorts_and_grades_match_counting, sums_and_locations_match_serial_loops,
           reproducible_sums_have_the_bits_of_single_lines)
