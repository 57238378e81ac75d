/* A port of NAS CG: inverse power iteration on a random sparse matrix, by conjugate gradients.
 * A vector is an array of (row within a strip, strip), and the strips are distributed. */
#include "common/cli.h"
#include "nas/cg_matrix.h"

#include <hpfrt/kernel.h>
#include <math.h>

enum { STEPS = 25 };

static const cg_class classes[NAS_CLASSES] = {[NAS_S] = {1400, 7, 15, 10, 8.5971775078648},
                                              [NAS_W] = {7000, 8, 15, 12, 10.362595087124},
                                              [NAS_A] = {14000, 11, 15, 20, 17.130235054029},
                                              [NAS_B] = {75000, 13, 75, 60, 22.712745482631}};

typedef struct {
    cg_matrix *matrix;
    hpf_array *x, *residual, *product;
    hpf_array *z, *direction; /* these are multiplied, so their shadows are full */
} solver;

/* clang-format off */
#define SUM_INTO(total) {.data = &(total), .type = HPF_DOUBLE, .op = HPF_SUM}
/* clang-format on */

static void multiply_strips(const hpf_box *box)
{
    HPF_FIELDS(box, double, y, x);
    cg_matrix_multiply(box->argument, box->lo[1], box->hi[1], &HPF_AT(x, 0, 0),
                       &HPF_AT(y, 0, box->lo[1]));
    HPF_FOR_REDUCE(box, (i, s), ((SUM, double, xy)), { xy += HPF_AT(x, i, s) * HPF_AT(y, i, s); });
}

/* product = A x. Returns x . A x. */
static double multiply(const solver *cg, hpf_array *x)
{
    double xy;

    hpf_loop_run(&(hpf_loop){.kernel = multiply_strips,
                             .argument = cg->matrix,
                             .use = {HPF_WRITES(cg->product), HPF_READS_AT(x, "[:, :]")},
                             .reduction = {SUM_INTO(xy)},
                             .whole = {true}});
    return xy;
}

static void start(const hpf_box *box)
{
    HPF_FIELDS(box, double, z, e, p, x);
    HPF_FOR_REDUCE(box, (i, s), ((SUM, double, ee)), {
        HPF_AT(z, i, s) = 0;
        HPF_AT(e, i, s) = HPF_AT(p, i, s) = HPF_AT(x, i, s);
        ee += HPF_AT(x, i, s) * HPF_AT(x, i, s);
    });
}

static void descend(const hpf_box *box)
{
    const double alpha = *(const double *)box->argument;
    HPF_FIELDS(box, double, z, e, p, q);
    HPF_FOR_REDUCE(box, (i, s), ((SUM, double, ee)), {
        const double left = HPF_AT(e, i, s) - alpha * HPF_AT(q, i, s);
        HPF_AT(z, i, s) += alpha * HPF_AT(p, i, s);
        HPF_AT(e, i, s) = left;
        ee += left * left;
    });
}

static void turn(const hpf_box *box)
{
    const double beta = *(const double *)box->argument;
    HPF_FIELDS(box, double, p, e);
    HPF_FOR(box, (i, s), { HPF_AT(p, i, s) = HPF_AT(e, i, s) + beta * HPF_AT(p, i, s); });
}

/* Bring z near to the solution of A z = x. */
static void solve(const solver *cg)
{
    double ee;

    hpf_loop_run(&(hpf_loop){.kernel = start,
                             .use = {HPF_WRITES(cg->z), HPF_WRITES(cg->residual),
                                     HPF_WRITES(cg->direction), HPF_READS(cg->x)},
                             .reduction = {SUM_INTO(ee)}});
    for (int step = 0; step < STEPS; step++) {
        const double before = ee;
        double alpha = ee / multiply(cg, cg->direction);

        hpf_loop_run(&(hpf_loop){.kernel = descend,
                                 .argument = &alpha,
                                 .use = {HPF_UPDATES(cg->z), HPF_UPDATES(cg->residual),
                                         HPF_READS(cg->direction), HPF_READS(cg->product)},
                                 .reduction = {SUM_INTO(ee)}});
        hpf_loop_run(&(hpf_loop){.kernel = turn,
                                 .argument = &(double){ee / before},
                                 .use = {HPF_UPDATES(cg->direction), HPF_READS(cg->residual)}});
    }
}

static void measure(const hpf_box *box)
{
    HPF_FIELDS(box, double, x, z, az);
    HPF_FOR_REDUCE(box, (i, s), ((SUM, double, gaps), (SUM, double, xz), (SUM, double, zz)), {
        const double gap = HPF_AT(x, i, s) - HPF_AT(az, i, s);
        gaps += gap * gap;
        xz += HPF_AT(x, i, s) * HPF_AT(z, i, s);
        zz += HPF_AT(z, i, s) * HPF_AT(z, i, s);
    });
}

static void scale(const hpf_box *box)
{
    const double factor = *(const double *)box->argument;
    HPF_FIELDS(box, double, x, z);
    HPF_FOR(box, (i, s), { HPF_AT(x, i, s) = factor * HPF_AT(z, i, s); });
}

typedef struct {
    double eigenvalue, residual_norm;
} estimate;

/* One step of the inverse iteration. */
static estimate iterate(const solver *cg)
{
    double gaps, xz, zz;

    solve(cg);
    multiply(cg, cg->z);
    hpf_loop_run(&(hpf_loop){.kernel = measure,
                             .use = {HPF_READS(cg->x), HPF_READS(cg->z), HPF_READS(cg->product)},
                             .reduction = {SUM_INTO(gaps), SUM_INTO(xz), SUM_INTO(zz)}});
    hpf_loop_run(&(hpf_loop){.kernel = scale,
                             .argument = &(double){1 / sqrt(zz)},
                             .use = {HPF_WRITES(cg->x), HPF_READS(cg->z)}});
    return (estimate){1 / xz, sqrt(gaps)};
}

static hpf_array *make_vector(const hpf_map *map, const char *name, hpf_index shadow)
{
    const hpf_array_options options = {
        .name = name, .shadow = {[1] = {shadow, shadow}}, .dense = true};
    hpf_array *vector;

    hpf_array_create(map, HPF_DOUBLE, &options, &vector);
    hpf_array_promise_to_mark(vector);
    return vector;
}

static solver make_solver(hpf_context *context, const cg_class *problem)
{
    const hpf_bounds bounds[] = {{0, CG_STRIP - 1}, {0, problem->order / CG_STRIP - 1}};
    hpf_map *map;
    hpf_part mine;

    hpf_map_create(context, 2, bounds, "(*, BALANCED)", &map);
    hpf_map_part(map, hpf_context_rank(context), &mine);
    solver cg = {.matrix = cg_matrix_create(problem, mine.first[1], mine.count[1])};
    cg.x = make_vector(map, "x", 0);
    cg.residual = make_vector(map, "residual", 0);
    cg.product = make_vector(map, "product", 0);
    cg.z = make_vector(map, "z", HPF_FULL_SHADOW);
    cg.direction = make_vector(map, "direction", HPF_FULL_SHADOW);
    hpf_map_destroy(&map);
    return cg;
}

int main(int argc, char **argv)
{
    nas_run run = nas_start(argc, argv, "cg", "A port of the NAS conjugate gradient benchmark.");
    const cg_class *problem = &classes[run.problem];
    const solver cg = make_solver(run.context, problem);
    const double one = 1, per_row = problem->entries * (problem->entries + 1);

    hpf_fill(cg.x, NULL, &one);
    estimate last = iterate(&cg); /* the benchmark's warm-up */
    hpf_fill(cg.x, NULL, &one);

    nas_clock_start(&run);
    for (int iteration = 0; iteration < problem->iterations; iteration++)
        last = iterate(&cg);
    nas_clock_stop(&run);

    cli_result("residual_norm", "%.3g", last.residual_norm);
    nas_verify(&run, "zeta", problem->shift + last.eigenvalue, problem->zeta, 1e-10);
    cg_matrix_destroy(cg.matrix);
    return nas_finish(&run, 2.0 * problem->iterations * (double)problem->order *
                                (3 + per_row + STEPS * (5 + per_row) + 3));
}
