/* A port of NASA's BT: an approximately factored implicit scheme for five equations of flow, which
 * solves tridiagonal systems of 5 x 5 blocks along each axis in turn. */
#include "nas/flow_fields.h"

static const flow_class classes[NAS_CLASSES] = {
    [NAS_S] = {12,
               60,
               0.01,
               {{1.7034283709541311e-1, 1.2975252070034097e-2, 3.2527926989486055e-2,
                 2.6436421275166801e-2, 1.9211784131744430e-1},
                {4.9976913345811579e-4, 4.5195666782961927e-5, 7.3973765172921357e-5,
                 7.3821238632439731e-5, 8.9269630987491446e-4}}},
    [NAS_W] = {24,
               200,
               0.0008,
               {{0.1125590409344e+3, 0.1180007595731e+2, 0.2710329767846e+2, 0.2469174937669e+2,
                 0.2638427874317e+3},
                {0.4419655736008e+1, 0.4638531260002e+0, 0.1011551749967e+1, 0.9235878729944e+0,
                 0.1018045837718e+2}}},
    [NAS_A] = {64,
               200,
               0.0008,
               {{1.0806346714637264e+2, 1.1319730901220813e+1, 2.5974354511582465e+1,
                 2.3665622544678910e+1, 2.5278963211748344e+2},
                {4.2348416040525025e+0, 4.4390282496995698e-1, 9.6692480136345650e-1,
                 8.8302063039765474e-1, 9.7379901770829278e+0}}},
    [NAS_B] = {102,
               200,
               0.0003,
               {{1.4233597229287254e+3, 9.9330522590150238e+1, 3.5646025644535285e+2,
                 3.2485447959084092e+2, 3.2707541254659363e+3},
                {5.2969847140936856e+1, 4.4632896115670668e+0, 1.3122573342210174e+1,
                 1.2006925323559144e+1, 1.2459576151035986e+2}}}};

/* Elimination leaves the rows x(s) + T(s) x(s+1) = w(s). T has 25 components, by columns. Its first
 * index is one across the lines, so that neighbouring lines fill a vector. */
#define T_AT(t, p, axis, c, m)                                                                     \
    HPF_AT(t, (axis) == X ? (p).j : (p).i, (c)*COMPONENTS + (m), (axis) == X ? (p).i : (p).j, (p).k)

HPF_FUNCTION block block_at(field t, point p, int axis)
{
    block b;

    FOR_COMPONENTS(c)
        FOR_COMPONENTS(m)
            b.column[c].m[m] = T_AT(t, p, axis, c, m);
    return b;
}

HPF_FUNCTION void eliminate(flow_grid grid, field w, field t, field u, point p, int axis)
{
    const point before = moved(p, axis, -1);
    const block lower = neighbour_block(grid, u, p, axis, -1), last = block_at(t, before, axis);
    const vector right = minus_product(vector_at(w, p), lower, vector_at(w, before));
    block diagonal = own_block(grid, u, p, axis, axis);

    FOR_COMPONENTS(c)
        diagonal.column[c] = minus_product(diagonal.column[c], lower, last.column[c]);
    const block factors = factored(diagonal), upper = neighbour_block(grid, u, p, axis, 1);
    FOR_COMPONENTS(c) {
        const vector column = solved(factors, upper.column[c]);
        FOR_COMPONENTS(m)
            T_AT(t, p, axis, c, m) = column.m[m];
    }
    set_vector(w, p, solved(factors, right));
}

HPF_FUNCTION void substitute(field w, field t, point p, int axis)
{
    const vector next = vector_at(w, moved(p, axis, 1));

    set_vector(w, p, minus_product(vector_at(w, p), block_at(t, p, axis), next));
}

/* Each axis has its own two kernels, in which it is a constant. */
#define LINE_KERNELS(axis, nest)                                                                   \
    static void eliminate_##axis(const hpf_box *box)                                               \
    {                                                                                              \
        const flow_grid grid = *(const flow_grid *)box->argument;                                  \
        HPF_FIELDS(box, double, w, t, u);                                                          \
        nest(box, eliminate(grid, w, t, u, p, axis));                                              \
    }                                                                                              \
    static void substitute_##axis(const hpf_box *box)                                              \
    {                                                                                              \
        HPF_FIELDS(box, double, w, t);                                                             \
        nest(box, substitute(w, t, p, axis));                                                      \
    }
LINE_KERNELS(X, FOR_POINTS_ORDERED)
LINE_KERNELS(Y, FOR_POINTS)
LINE_KERNELS(Z, FOR_POINTS)

#define SOLVE_LINES(axis, t, t_at)                                                                 \
    flow_run(flow, (hpf_loop){.kernel = eliminate_##axis,                                          \
                              .back = substitute_##axis,                                           \
                              .order = {[axis] = HPF_ASCENDING},                                   \
                              .name = "lines along " #axis,                                        \
                              .use = {HPF_UPDATES_AT(flow->w, ALONG_##axis(-1, +1)),               \
                                      HPF_SCRATCH_AT(t, t_at),                                     \
                                      HPF_READS_AT(flow->u, ALONG_##axis(-1, +1))}})

static void step(flow_fields *flow, hpf_array *t)
{
    flow_find_residual(flow);
    SOLVE_LINES(X, t, "[j, :, i-1 : i, k]");
    SOLVE_LINES(Y, t, "[i, :, j-1 : j, k]");
    SOLVE_LINES(Z, t, "[i, :, j, k-1 : k]");
    flow_correct(flow, 1);
}

static hpf_array *new_blocks(const flow_fields *flow)
{
    const hpf_bounds side = {0, flow->grid.n - 1}, entries = {0, COMPONENTS * COMPONENTS - 1};
    hpf_map *map;
    hpf_array *t;

    hpf_map_align(flow->points, 4, (hpf_bounds[]){side, entries, side, side},
                  "(i, *, j, k) WITH (i, j, k)", &map);
    hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){.name = "t"}, &t);
    hpf_map_destroy(&map);
    return t;
}

int main(int argc, char **argv)
{
    nas_run run =
        nas_start(argc, argv, "bt", "A port of NASA's BT: block tridiagonal line solves.");
    const flow_class *problem = &classes[run.problem];
    const double n = (double)problem->n;
    flow_fields flow = flow_create(run.context, problem);
    hpf_array *t = new_blocks(&flow);
    flow_norms squares;

    step(&flow, t); /* the benchmark's warm-up */
    flow_set_initial(&flow);

    nas_clock_start(&run);
    for (int s = 0; s < problem->steps; s++)
        step(&flow, t);
    nas_clock_stop(&run);

    flow_find_residual(&flow);
    flow_square_residual(&flow, squares.residual);
    flow_square_error(&flow, squares.error);
    flow_verify(&run, problem, &squares);
    return nas_finish(&run, problem->steps * ((3478.8 * n - 17655.7) * n + 28023.7) * n);
}
