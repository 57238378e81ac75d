/* The state, the residual and the norms of BT and LU, as loops over the grid. */
#include "nas/flow_fields.h"

static hpf_array *new_field(const flow_fields *flow, const char *name, hpf_index shadow)
{
    const hpf_bounds side = {0, flow->grid.n - 1};
    const hpf_width width = {shadow, shadow};
    const hpf_array_options options = {.name = name, .shadow = {width, width, width}};
    hpf_map *map;
    hpf_array *array;

    hpf_map_align(flow->points, 4, (hpf_bounds[]){side, side, side, {0, COMPONENTS - 1}},
                  "(i, j, k, *) WITH (i, j, k)", &map);
    hpf_array_create(map, HPF_DOUBLE, &options, &array);
    hpf_array_promise_to_mark(array);
    hpf_map_destroy(&map);
    return array;
}

void flow_run(flow_fields *flow, hpf_loop loop)
{
    loop.home = flow->points;
    loop.section = loop.section ? loop.section : flow->interior;
    loop.argument = loop.argument ? loop.argument : &flow->grid;
    hpf_loop_run(&loop);
}

HPF_FUNCTION vector sample(flow_state *state, hpf_index n, point p)
{
    vector x;

    FOR_COMPONENTS(m)
        x.m[m] = state(n, m, (hpf_index[]){p.i, p.j, p.k});
    return x;
}

static void store_exact(const hpf_box *box)
{
    const flow_grid grid = *(const flow_grid *)box->argument;
    HPF_FIELDS(box, double, u);
    FOR_POINTS(box, set_vector(u, p, sample(flow_exact, grid.n, p)));
}

static void store_initial(const hpf_box *box)
{
    const flow_grid grid = *(const flow_grid *)box->argument;
    HPF_FIELDS(box, double, u);
    FOR_POINTS(box, set_vector(u, p, sample(flow_initial, grid.n, p)));
}

static void set_state(flow_fields *flow, hpf_kernel store)
{
    flow_run(flow, (hpf_loop){.kernel = store,
                              .section = (hpf_range[]){HPF_ALL, HPF_ALL, HPF_ALL},
                              .use = {HPF_WRITES_AT(flow->u, HERE)}});
}

void flow_set_initial(flow_fields *flow)
{
    set_state(flow, store_initial);
}

static void store_residual(const hpf_box *box)
{
    const flow_grid grid = *(const flow_grid *)box->argument;
    HPF_FIELDS(box, double, w, u, forcing);
    FOR_POINTS(box, set_residual(w, grid, u, forcing, p));
}

void flow_find_residual(flow_fields *flow)
{
    flow_run(flow,
             (hpf_loop){.kernel = store_residual,
                        .name = "residual",
                        .use = {HPF_WRITES_AT(flow->w, HERE), HPF_READS_AT(flow->u, STAR(-2, +2)),
                                HPF_READS_AT(flow->forcing, HERE)}});
}

static void add_multiple(const hpf_box *box)
{
    const double weight = *(const double *)box->argument;
    HPF_FIELDS(box, double, sum, w);
    FOR_POINTS(box, set_vector(sum, p, plus(vector_at(sum, p), weight, vector_at(w, p))));
}

static void add_w(flow_fields *flow, hpf_array *sum, double weight)
{
    flow_run(flow, (hpf_loop){.kernel = add_multiple,
                              .name = "correction",
                              .argument = &weight,
                              .use = {HPF_UPDATES_AT(sum, HERE), HPF_READS_AT(flow->w, HERE)}});
}

void flow_correct(flow_fields *flow, double weight)
{
    add_w(flow, flow->u, weight);
}

flow_fields flow_create(hpf_context *context, const flow_class *problem)
{
    const hpf_bounds side = {0, problem->n - 1};
    const hpf_range inside = {1, problem->n - 2, 1};
    const double cells = (double)(problem->n - 1);
    flow_fields flow = {.grid = {problem->n, problem->dt, cells / 2, cells * cells},
                        .interior = {inside, inside, inside}};

    hpf_map_create(context, AXES, (hpf_bounds[]){side, side, side}, "(*, *, BALANCED)",
                   &flow.points);
    flow.u = new_field(&flow, "u", 2);
    flow.w = new_field(&flow, "w", 1);
    flow.forcing = new_field(&flow, "forcing", 0);

    /* The forcing cancels the residual that the exact solution has without it. */
    set_state(&flow, store_exact);
    flow_find_residual(&flow);
    add_w(&flow, flow.forcing, -1 / problem->dt);
    flow_set_initial(&flow);
    return flow;
}

/* The loop has one reduction for each component. */
#define SUM_SQUARES(box, value)                                                                    \
    HPF_FOR_REDUCE(box, (i, j, k),                                                                 \
                   ((SUM, double, s0), (SUM, double, s1), (SUM, double, s2), (SUM, double, s3),    \
                    (SUM, double, s4)),                                                            \
                   {                                                                               \
                       const point p = {i, j, k};                                                  \
                       const vector x = value;                                                     \
                       s0 += x.m[0] * x.m[0];                                                      \
                       s1 += x.m[1] * x.m[1];                                                      \
                       s2 += x.m[2] * x.m[2];                                                      \
                       s3 += x.m[3] * x.m[3];                                                      \
                       s4 += x.m[4] * x.m[4];                                                      \
                   })

static void square_residual(const hpf_box *box)
{
    const flow_grid grid = *(const flow_grid *)box->argument;
    HPF_FIELDS(box, double, w);
    SUM_SQUARES(box, plus((vector){0}, 1 / grid.dt, vector_at(w, p)));
}

static void square_error(const hpf_box *box)
{
    const flow_grid grid = *(const flow_grid *)box->argument;
    HPF_FIELDS(box, double, u);
    SUM_SQUARES(box, plus(vector_at(u, p), -1, sample(flow_exact, grid.n, p)));
}

static void sum_squares(flow_fields *flow, hpf_kernel kernel, hpf_array *array, double squares[])
{
    hpf_loop loop = {.kernel = kernel, .name = "norms", .use = {HPF_READS_AT(array, HERE)}};

    for (int m = 0; m < COMPONENTS; m++) {
        loop.reduction[m] = (hpf_scalars){.type = HPF_DOUBLE, .op = HPF_SUM};
        loop.reduction[m].data = &squares[m];
    }
    flow_run(flow, loop);
}

void flow_square_residual(flow_fields *flow, double squares[COMPONENTS])
{
    sum_squares(flow, square_residual, flow->w, squares);
}

void flow_square_error(flow_fields *flow, double squares[COMPONENTS])
{
    sum_squares(flow, square_error, flow->u, squares);
}
