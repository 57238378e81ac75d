/* The Poisson solver against the operator's eigenvectors, and against the operator itself. */
#include "solve/field.h"

#include <math.h>
#include <stdlib.h>

enum { VARIANTS = 10, MOST_POINTS = 128 };

/* Each pair of conditions, with each centring. */
static hpf_grid_axis variant(int number, double spacing)
{
    const int pair = number / 2;

    return (hpf_grid_axis){.lower = pair == 4 ? HPF_WRAPPED : (hpf_condition)(1 + pair / 2),
                           .upper = pair == 4 ? HPF_WRAPPED : (hpf_condition)(1 + pair % 2),
                           .centring = (hpf_centring)(number % 2),
                           .spacing = spacing};
}

static hpf_index cells_of(const hpf_grid_axis *axis, hpf_index n)
{
    if (axis->centring == HPF_CELL_CENTRED || axis->lower == HPF_WRAPPED)
        return n;
    return n + 1 - (axis->lower == HPF_NEUMANN) - (axis->upper == HPF_NEUMANN);
}

/* Mode `m` fits the axis as a wave of the continuous problem does. In radians per cell. */
static double frequency(const hpf_grid_axis *axis, hpf_index n, hpf_index m)
{
    const double halves =
        axis->lower == HPF_WRAPPED
            ? 4 * (double)m
            : (double)(2 * m + (axis->lower == HPF_DIRICHLET) + (axis->upper == HPF_DIRICHLET));
    return M_PI / 2 * halves / (double)cells_of(axis, n);
}

static double wave(const hpf_grid_axis *axis, hpf_index n, hpf_index m, hpf_index i)
{
    const double x =
        (double)i + (axis->centring == HPF_CELL_CENTRED ? 0.5 : axis->lower == HPF_DIRICHLET);
    const double angle = frequency(axis, n, m) * x;

    return axis->lower == HPF_DIRICHLET ? sin(angle) : cos(angle + (axis->lower == HPF_WRAPPED));
}

/* Add an eigenvector to u, and its multiple to f. */
static void add_mode(const shape *s, const hpf_poisson_options *options, const hpf_index mode[],
                     double complex u[], double complex f[])
{
    double eigenvalue = -options->shift;

    for (int d = 0; d < s->ndims; d++)
        eigenvalue -= (2 - 2 * cos(frequency(&options->axis[d], s->extent[d], mode[d]))) /
                      pow(options->axis[d].spacing, 2);
    for (hpf_index i = 0; eigenvalue != 0 && i < s->elements; i++) {
        double value = 1;
        for (int d = 0; d < s->ndims; d++)
            value *= wave(&options->axis[d], s->extent[d], mode[d], index_along(s, d, i));
        u[i] += value;
        f[i] += eigenvalue * value;
    }
}

/* Every mode of every axis is in the solution. */
static void check_eigenvectors(const shape *s, hpf_array *array, const hpf_poisson_options *options)
{
    double complex *u = calloc((size_t)s->elements, sizeof *u),
                   *f = calloc((size_t)s->elements, sizeof *f);
    hpf_poisson *poisson = NULL;

    for (hpf_index m = 0; m < 11; m++)
        add_mode(s, options,
                 (hpf_index[HPF_MAX_DIMS]){m % s->extent[0], m % s->extent[1],
                                           m % s->extent[s->ndims - 1]},
                 u, f);
    set_values(array, f);
    ASSERT_OK(hpf_poisson_create(array, options, &poisson));
    ASSERT_OK(hpf_poisson_solve(poisson, array, array, NULL));
    const double error = relative_error(array, u, 1);
    ASSERT_ALL(error < tolerance(hpf_array_type(array), 500),
               "error %g with conditions %d%d %d%d %d%d", error, options->axis[0].lower,
               options->axis[0].upper, options->axis[1].lower, options->axis[1].upper,
               options->axis[2].lower, options->axis[2].upper);
    ASSERT_OK(hpf_poisson_destroy(&poisson));
    free(u);
    free(f);
}

START_TEST(eigenvectors_of_every_pair_of_conditions)
{
    const shape flat = shape_of(2, (hpf_index[]){10, 11}, 1),
                solid = shape_of(3, (hpf_index[]){9, 8, 7}, 0);
    hpf_array *plane = field_on(&flat, HPF_DOUBLE, "(*, BLOCK)");
    hpf_array *cube[] = {field_on(&solid, HPF_DOUBLE, "(*, *, BLOCK)"),
                         field_on(&solid, HPF_FLOAT, "(*, BLOCK, *)")};

    for (int a = 0; a < VARIANTS; a++)
        for (int b = 0; b < VARIANTS; b++) {
            const hpf_poisson_options options = {
                .axis = {variant(a, 0.5), variant(b, 0.7), variant((a + b) % VARIANTS, 0.4)},
                .shift = (a * VARIANTS + b) % 3 == 1 ? 2.5 : 0,
                .estimate = true};
            if ((a + 3 * b) % (job.size * job.size) == 0) {
                check_eigenvectors(&flat, plane, &options);
                check_eigenvectors(&solid, cube[b % 4 == 3], &options);
            }
        }
}

START_TEST(an_indefinite_operator_is_solved_if_it_is_regular)
{
    const shape s = shape_of(2, (hpf_index[]){10, 11}, 1);

    check_eigenvectors(&s, field_on(&s, HPF_DOUBLE, "(*, BLOCK)"),
                       &(hpf_poisson_options){.axis = {variant(0, 1), variant(8, 1)},
                                              .shift = -0.3,
                                              .estimate = true});
}

/* Where an axis has its points, with one more beyond each end. */
typedef struct {
    double nodes[MOST_POINTS + 2], point[MOST_POINTS + 2], width[MOST_POINTS];
} geometry;

static void lay_out(generator *random, hpf_grid_axis *axis, hpf_index n, bool stretched,
                    geometry *g)
{
    const hpf_index cells = cells_of(axis, n);
    const bool on_nodes = axis->centring == HPF_NODE_CENTRED;
    const double *nodes = g->nodes + (on_nodes && axis->lower == HPF_DIRICHLET);
    double *point = g->point + 1;

    for (hpf_index i = 0; i <= cells; i++)
        g->nodes[i] =
            i == 0 ? -1
                   : g->nodes[i - 1] + axis->spacing * (stretched ? 1 + uniform(random) / 2 : 1);
    const double lo = g->nodes[0], hi = g->nodes[cells];
    for (hpf_index i = 0; i < n; i++)
        point[i] = on_nodes ? nodes[i] : (nodes[i] + nodes[i + 1]) / 2;
    point[-1] = axis->lower == HPF_WRAPPED ? point[n - 1] - (hi - lo) : lo;
    point[n] = axis->upper == HPF_WRAPPED ? point[0] + (hi - lo) : hi;
    for (hpf_index i = 0; i < n; i++)
        g->width[i] = on_nodes ? (point[i + 1] - point[i - 1]) / 2 : nodes[i + 1] - nodes[i];
    if (stretched) {
        axis->nodes = g->nodes;
        axis->spacing = 0;
    }
}

/* The slope from an element towards its neighbour on one side. */
static double complex slope(const shape *s, const hpf_grid_axis *axis, const geometry *g, int d,
                            const double complex u[], hpf_index element, int side)
{
    const hpf_index i = index_along(s, d, element), n = s->extent[d];
    const hpf_condition end = i + side < 0    ? axis->lower
                              : i + side == n ? axis->upper
                                              : HPF_WRAPPED;

    if (end == HPF_NEUMANN)
        return 0;
    const double complex beyond =
        end == HPF_DIRICHLET ? 0 : u[element + ((i + side + n) % n - i) * s->stride[d]];
    return (beyond - u[element]) / fabs(g->point[1 + i + side] - g->point[1 + i]);
}

static double complex mean_of(const shape *s, const geometry g[], const double complex values[])
{
    double complex sum = 0, volume = 0;

    for (hpf_index i = 0; i < s->elements; i++) {
        double weight = 1;
        for (int d = 0; d < s->ndims; d++)
            weight *= g[d].width[index_along(s, d, i)];
        sum += weight * values[i];
        volume += weight;
    }
    return sum / volume;
}

/* A singular problem gets a mean of 3 to remove. */
static void check_operator(generator *random, const shape *s, hpf_array *like, hpf_array *other,
                           hpf_poisson_options options, int stretched)
{
    static geometry g[HPF_GRID_DIMS];
    const hpf_type type = hpf_array_type(like);
    double complex *u = random_values(random, s, type), *f = calloc((size_t)s->elements, sizeof *f);
    bool singular = options.shift == 0;
    hpf_poisson *poisson = NULL;
    hpf_poisson_result result;

    for (int d = 0; d < s->ndims; d++) {
        lay_out(random, &options.axis[d], s->extent[d], d == stretched, &g[d]);
        singular &=
            options.axis[d].lower != HPF_DIRICHLET && options.axis[d].upper != HPF_DIRICHLET;
    }
    const double complex mean = singular ? mean_of(s, g, u) : 0;
    for (hpf_index i = 0; i < s->elements; i++)
        u[i] -= mean;
    for (hpf_index i = 0; i < s->elements; i++) {
        f[i] = 3 * singular - options.shift * u[i];
        for (int d = 0; d < s->ndims; d++)
            f[i] += (slope(s, &options.axis[d], &g[d], d, u, i, 1) +
                     slope(s, &options.axis[d], &g[d], d, u, i, -1)) /
                    g[d].width[index_along(s, d, i)];
    }
    ASSERT_OK(hpf_poisson_create(like, &options, &poisson));
    for (int run = 0; run < 2; run++) {
        hpf_array *from = run ? other : like, *to = run ? like : other;
        set_values(from, f);
        ASSERT_OK(hpf_poisson_solve(poisson, to, from, &result));
        const double error = relative_error(to, u, 1);
        const bool f_stays = relative_error(from, f, 1) < tolerance(type, 1);
        ASSERT_ALL(error < tolerance(type, 3000) && f_stays && result.singular == singular &&
                       fabs(result.mean - 3 * singular) < tolerance(type, 200),
                   "error %g, mean %g: type %d, axis %d stretched, on %s", error, result.mean, type,
                   stretched, latest_field());
    }
    ASSERT_OK(hpf_poisson_destroy(&poisson));
    ASSERT_OK(hpf_array_destroy(&like));
    ASSERT_OK(hpf_array_destroy(&other));
    free(u);
    free(f);
}

START_TEST(random_problems_are_solved)
{
    generator random = {(uint64_t)job.size};

    for (int number = 0; number < cases(100); number++) {
        const shape s = random_shape(&random, (int)draw(&random, 1, 3), 30);
        const hpf_type type = (hpf_type)draw(&random, HPF_FLOAT, HPF_DOUBLE);
        hpf_poisson_options options = {.shift = number % 3 == 0 ? 0.7 : 0, .estimate = true};
        for (int d = 0; d < s.ndims; d++) {
            const int drawn = (int)draw(&random, number % 2 ? 6 : 0, VARIANTS - 1);
            options.axis[d] = variant(drawn == 7 && s.extent[d] == 1 ? 6 : drawn, 0.8 + 0.1 * d);
        }
        hpf_array *other = random_field(&random, &s, type), *like = random_field(&random, &s, type);
        check_operator(&random, &s, like, other, options, (int)draw(&random, 0, 4));
    }
}

/* Several batches of planes, and threads. */
START_TEST(large_problems_go_in_batches)
{
    generator random = {4};
    const shape s = shape_of(3, (hpf_index[]){64, 45, 19 * job.size}, 1);

    for (int walls = 0; walls < 2 && job.size < 3; walls++)
        check_operator(&random, &s, field_on(&s, HPF_DOUBLE, "(*, *, BLOCK)"),
                       field_on(&s, HPF_DOUBLE, "(*, *, BLOCK)"),
                       (hpf_poisson_options){.axis = {variant(8 - 2 * walls, 1), variant(8, 1),
                                                      variant(6 + 2 * walls, 1)},
                                             .estimate = true},
                       2);
}

TEST_SUITE("poisson", eigenvectors_of_every_pair_of_conditions,
           an_indefinite_operator_is_solved_if_it_is_regular, random_problems_are_solved,
           large_problems_go_in_batches)
