/* All of SP that is not timed: the grid, the start, the forcing, the norms. */
#include "nas/sp_residual.h"

#include <stdlib.h>

static bool is_interior(const sp_grid *grid, hpf_index index)
{
    return index >= 1 && index <= grid->n - 2;
}

static double damping_at(const sp_grid *grid, int axis, hpf_index s, int offset)
{
    static const double second[] = {-2, 1, 0}, fourth[] = {6, -4, 1};
    const bool at_end = offset == 0 && (s == 1 || s == grid->n - 2);
    const double smoothing = is_interior(grid, s + offset) ? fourth[abs(offset)] - at_end : 0;

    return SECOND_ORDER(axis) * grid->curvature * second[abs(offset)] - FOURTH_ORDER * smoothing;
}

void sp_grid_init(sp_grid *grid, hpf_index n, double dt)
{
    const double cells = (double)(n - 1);

    *grid = (sp_grid){.n = n,
                      .blocks = (n + LANES - 1) / LANES,
                      .dt = dt,
                      .slope = cells / 2,
                      .curvature = cells * cells};
    for (hpf_index s = 1; s <= n - 2; s++) {
        grid->interior[s / LANES][s % LANES] = 1;
        for (int o = 0; o < 5; o++) {
            for (int axis = 0; axis < AXES; axis++)
                grid->damping[axis][s][o] = damping_at(grid, axis, s, o - 2);
            grid->across[s / LANES][o][s % LANES] = grid->damping[X][s][o];
        }
    }
}

void sp_over_planes(const sp_grid *grid, hpf_loop loop)
{
    const hpf_range interior[] = {HPF_ALL, {1, grid->n - 2, 1}, {1, grid->n - 2, 1}};

    loop.section = interior;
    loop.whole[X] = loop.whole[Y] = true;
    hpf_loop_run(&loop);
}

static cell sample(const sp_grid *grid, flow_state *at, hpf_index b, hpf_index j, hpf_index k)
{
    cell u;

    for (int m = 0; m < COMPONENTS; m++)
        for (int l = 0; l < LANES; l++)
            u.m[m][l] = at(grid->n, m, (hpf_index[]){clamped(b * LANES + l, grid->n), j, k});
    return u;
}

static void store_exact(const hpf_box *box)
{
    const sp_grid *grid = box->argument;
    HPF_FIELDS(box, cell, u);
    HPF_FOR(box, (b, j, k), { HPF_AT(u, b, j, k) = sample(grid, flow_exact, b, j, k); });
}

static void store_initial(const hpf_box *box)
{
    const sp_grid *grid = box->argument;
    HPF_FIELDS(box, cell, u);
    HPF_FOR(box, (b, j, k), { HPF_AT(u, b, j, k) = sample(grid, flow_initial, b, j, k); });
}

void sp_set_exact(sp_grid *grid, hpf_array *u)
{
    hpf_loop_run(&(hpf_loop){.kernel = store_exact, .argument = grid, .use = {HPF_WRITES(u)}});
}

void sp_set_initial(sp_grid *grid, hpf_array *u)
{
    hpf_loop_run(&(hpf_loop){.kernel = store_initial, .argument = grid, .use = {HPF_WRITES(u)}});
}

/* Hand each cell's residual to `take`. The box's fields are the forcing and the state. */
static void visit_residuals(const hpf_box *box, void (*take)(const hpf_box *, cell *, const cell *))
{
    const sp_grid *grid = box->argument;
    HPF_FIELDS(box, cell, forcing, u);
    gas_window window;

    for (hpf_index k = box->lo[Z]; k <= box->hi[Z]; k++) {
        window_take(window, grid, u, 0, k);
        window_take(window, grid, u, 1, k);
        for (hpf_index j = 1; j <= grid->n - 2; j++) {
            window_take(window, grid, u, j + 1, k);
            const stencil s = stencil_at(grid, u, forcing, window, j, k);
            for (hpf_index b = 0; b < grid->blocks; b++) {
                const cell value = residual(grid, &s, b, 1);
                take(box, &HPF_AT(forcing, b, j, k), &value);
            }
        }
    }
}

static void cancel(const hpf_box *box, cell *forcing, const cell *value)
{
    (void)box;
    add_scaled(forcing, lanes_of(-1), value);
}

static void cancel_residuals(const hpf_box *box)
{
    visit_residuals(box, cancel);
}

void sp_set_forcing(sp_grid *grid, hpf_array *forcing, hpf_array *exact)
{
    sp_over_planes(grid, (hpf_loop){.kernel = cancel_residuals,
                                    .argument = grid,
                                    .use = {HPF_UPDATES(forcing), HPF_READS_AT(exact, SP_REACH)}});
}

static void add_squares(const hpf_box *box, cell *forcing, const cell *value)
{
    double squares[LANES][COMPONENTS];

    (void)forcing;
    for (int l = 0; l < LANES; l++)
        for (int m = 0; m < COMPONENTS; m++)
            squares[l][m] = value->m[m][l] * value->m[m][l];
    hpf_partial_add(box, 0, squares, LANES);
}

static void square_residuals(const hpf_box *box)
{
    visit_residuals(box, add_squares);
}

static void square_errors(const hpf_box *box)
{
    const sp_grid *grid = box->argument;
    HPF_FIELDS(box, cell, u);

    for (hpf_index k = box->lo[Z]; k <= box->hi[Z]; k++)
        for (hpf_index j = box->lo[Y]; j <= box->hi[Y]; j++)
            for (hpf_index b = 0; b < grid->blocks; b++) {
                cell error = sample(grid, flow_exact, b, j, k);
                for (int m = 0; m < COMPONENTS; m++)
                    error.m[m] = (HPF_AT(u, b, j, k).m[m] - error.m[m]) * grid->interior[b];
                add_squares(box, NULL, &error);
            }
}

static void sum_squares(sp_grid *grid, hpf_loop loop, double squares[COMPONENTS])
{
    loop.argument = grid;
    loop.reduction[0] = (hpf_scalars){.count = COMPONENTS, .type = HPF_DOUBLE, .op = HPF_SUM};
    loop.reduction[0].data = squares;
    sp_over_planes(grid, loop);
}

void sp_square_error(sp_grid *grid, hpf_array *u, double squares[COMPONENTS])
{
    sum_squares(grid, (hpf_loop){.kernel = square_errors, .use = {HPF_READS(u)}}, squares);
}

void sp_square_residual(sp_grid *grid, hpf_array *u, hpf_array *forcing, double squares[COMPONENTS])
{
    sum_squares(grid,
                (hpf_loop){.kernel = square_residuals,
                           .use = {HPF_READS(forcing), HPF_READS_AT(u, SP_REACH)}},
                squares);
}
