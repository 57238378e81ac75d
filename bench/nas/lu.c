/* A port of NASA's LU: symmetric successive over-relaxation for five equations of flow. A sweep is
 * a recurrence in all three directions at once, which the library pipelines. */
#include "nas/flow_fields.h"

#define RELAXATION 1.2

static const flow_class classes[NAS_CLASSES] = {
    [NAS_S] = {12,
               50,
               0.5,
               {{1.6196343210976702e-2, 2.1976745164821318e-3, 1.5179927653399185e-3,
                 1.5029584435994323e-3, 3.4264073155896461e-2},
                {6.4223319957960924e-4, 8.4144342047347926e-5, 5.8588269616485186e-5,
                 5.8474222595157350e-5, 1.3103347914111294e-3}}},
    [NAS_W] = {33,
               300,
               0.0015,
               {{0.1236511638192e+2, 0.1317228477799e+1, 0.2550120713095e+1, 0.2326187750252e+1,
                 0.2826799444189e+2},
                {0.4867877144216e+0, 0.5064652880982e-1, 0.9281818101960e-1, 0.8570126542733e-1,
                 0.1084277417792e+1}}},
    [NAS_A] = {64,
               250,
               2.0,
               {{7.7902107606689367e+2, 6.3402765259692870e+1, 1.9499249727292479e+2,
                 1.7845301160418537e+2, 1.8384760349464247e+3},
                {2.9964085685471943e+1, 2.8194576365003349e+0, 7.3473412698774742e+0,
                 6.7139225687777051e+0, 7.0715315688392578e+1}}},
    [NAS_B] = {102,
               250,
               2.0,
               {{3.5532672969982736e+3, 2.6214750795310692e+2, 8.8333721850952190e+2,
                 7.7812774739425265e+2, 7.3087969592545314e+3},
                {1.1401176380212709e+2, 8.1098963655421574e+0, 2.8480597317698308e+1,
                 2.5905394567832939e+1, 2.6054907504857413e+2}}}};
static const double official_integral[NAS_CLASSES] = {7.8418928865937083e+0, 0.1161399311023e+2,
                                                      2.6030925604886277e+1, 4.7887162703308227e+1};

/* Take from x the relaxed terms of the neighbours on one side, and solve with p's own block. */
HPF_FUNCTION vector relaxed(flow_grid grid, field w, field u, point p, int side, vector x)
{
    flow_grid over = grid; /* the neighbours' blocks are proportional to the time step */

    over.dt *= RELAXATION;
    /* The neighbour along x is the last to be ready. */
    FOR_AXES(from_last) {
        const int axis = Z - from_last;
        x = minus_product(x, neighbour_block(over, u, p, axis, side),
                          vector_at(w, moved(p, axis, side)));
    }
    return solved(factored(own_block(grid, u, p, X, Z)), x);
}

static void lower_sweep(const hpf_box *box)
{
    const flow_grid grid = *(const flow_grid *)box->argument;
    HPF_FIELDS(box, double, w, u);
    FOR_POINTS_ORDERED(box, set_vector(w, p, relaxed(grid, w, u, p, -1, vector_at(w, p))));
}

static void upper_sweep(const hpf_box *box)
{
    const flow_grid grid = *(const flow_grid *)box->argument;
    HPF_FIELDS(box, double, w, u);
    FOR_POINTS_ORDERED(
        box, set_vector(w, p, plus(vector_at(w, p), 1, relaxed(grid, w, u, p, 1, (vector){0}))));
}

/* Turn w from the residual into the correction. */
static void relax(flow_fields *flow)
{
    flow_run(flow, (hpf_loop){.kernel = lower_sweep,
                              .name = "lower sweep",
                              .order = {HPF_ASCENDING, HPF_ASCENDING, HPF_ASCENDING},
                              .use = {HPF_UPDATES_AT(flow->w, STAR(-1, +0)),
                                      HPF_READS_AT(flow->u, STAR(-1, +0))}});
    flow_run(flow, (hpf_loop){.kernel = upper_sweep,
                              .name = "upper sweep",
                              .order = {HPF_DESCENDING, HPF_DESCENDING, HPF_DESCENDING},
                              .use = {HPF_UPDATES_AT(flow->w, STAR(+0, +1)),
                                      HPF_READS_AT(flow->u, STAR(+0, +1))}});
}

/* From the residual of the first state to that of the last, whose squares are summed. */
static void iterate(flow_fields *flow, int steps, double squares[COMPONENTS])
{
    for (int s = 1; s <= steps; s++) {
        relax(flow);
        if (s == steps) /* The benchmark times the norms of the last correction too. */
            flow_square_residual(flow, squares);
        flow_correct(flow, 1 / (RELAXATION * (2 - RELAXATION)));
        flow_find_residual(flow);
    }
    flow_square_residual(flow, squares);
}

/* By the trapezoidal rule on each face of a box, a point counts once for each face that it lies on,
 * and each further end that it lies at halves its weight. */
HPF_FUNCTION double surface_weight(hpf_index n, point p)
{
    const int ends =
        (p.i == 1 || p.i == n - 2) + (p.j == 1 || p.j == n - 3) + (p.k == 2 || p.k == n - 2);

    return 2. * ends / (1 << ends);
}

static void integrate_pressure(const hpf_box *box)
{
    const flow_grid grid = *(const flow_grid *)box->argument;
    HPF_FIELDS(box, double, u);
    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, double, integral)), {
        const point p = {i, j, k};
        integral += surface_weight(grid.n, p) * gas_at(u, p).pressure / grid.curvature;
    });
}

static double surface_integral(flow_fields *flow)
{
    const hpf_index n = flow->grid.n;
    double integral;

    flow_run(flow,
             (hpf_loop){.kernel = integrate_pressure,
                        .section = (hpf_range[]){{1, n - 2, 1}, {1, n - 3, 1}, {2, n - 2, 1}},
                        .use = {HPF_READS_AT(flow->u, HERE)},
                        .reduction = {{.data = &integral, .type = HPF_DOUBLE, .op = HPF_SUM}}});
    return integral;
}

int main(int argc, char **argv)
{
    nas_run run = nas_start(argc, argv, "lu", "A port of NASA's LU: lower and upper sweeps.");
    const flow_class *problem = &classes[run.problem];
    const double n = (double)problem->n;
    flow_fields flow = flow_create(run.context, problem);
    flow_norms squares;

    flow_find_residual(&flow);
    iterate(&flow, 1, squares.residual); /* the benchmark's warm-up */
    flow_set_initial(&flow);
    flow_find_residual(&flow);

    nas_clock_start(&run);
    iterate(&flow, problem->steps, squares.residual);
    nas_clock_stop(&run);

    flow_square_error(&flow, squares.error);
    flow_verify(&run, problem, &squares);
    nas_verify(&run, "surface_integral", surface_integral(&flow), official_integral[run.problem],
               1e-8);
    return nas_finish(&run,
                      problem->steps * (((1984.77 * n - 10923.3) * n + 27770.9) * n - 144010));
}
