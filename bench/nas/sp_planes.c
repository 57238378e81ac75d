/* All of a step that stays within a plane, in one pass over it.
 *
 * The plane goes by in bands of LANES rows. A band gets its right-hand side, is transposed so that
 * each lane holds a line along x, is solved, is transposed back, and is eliminated along y. */
#include "nas/sp_lines.h"
#include "nas/sp_residual.h"

#include <omp.h>
#include <stdlib.h>

enum { DIFFUSION = COMPONENTS, FLOW, SOUND, QUANTITIES };
enum { WAVE_ROWS = 2 * LANES }; /* holds a band and the rows on either side */

/* One block of a band: LANES rows of LANES points, or the transpose. */
typedef struct {
    lanes of[QUANTITIES][LANES];
} tile;

typedef struct {
    gas_window window;
    tile band[MOST_BLOCKS];
    wave waves_y[WAVE_ROWS][MOST_BLOCKS];
    /* Row s of a line is at s + 1, between zeros. */
    equation along_x[MOST_POINTS + 2];
    equation along_y[(MOST_POINTS + 2) * MOST_BLOCKS];
} workspace;

struct sp_planes {
    const sp_grid *grid;
    workspace *of_thread;
};

/* The rows from `first` to `last` of plane k. */
typedef struct {
    hpf_index first, last, k;
} band;

HPF_FUNCTION cell tile_cell(const tile *t, hpf_index at)
{
    return (cell){{t->of[0][at], t->of[1][at], t->of[2][at], t->of[3][at], t->of[4][at]}};
}

HPF_FUNCTION wave band_wave(const tile tiles[], size_t i)
{
    const tile *t = &tiles[i / LANES];
    return (wave){t->of[DIFFUSION][i % LANES], t->of[FLOW][i % LANES], t->of[SOUND][i % LANES]};
}

HPF_FUNCTION void tile_set_cell(tile *t, hpf_index at, cell w)
{
    for (int m = 0; m < COMPONENTS; m++)
        t->of[m][at] = w.m[m];
}

HPF_FUNCTION void tile_set(tile *t, hpf_index at, cell w, wave speeds)
{
    tile_set_cell(t, at, w);
    t->of[DIFFUSION][at] = speeds.diffusion;
    t->of[FLOW][at] = speeds.flow;
    t->of[SOUND][at] = speeds.sound;
}

static void take_row(workspace *restrict work, const sp_grid *grid, hpf_field_cell u, hpf_index j,
                     hpf_index k)
{
    const scheme step = scheme_of(grid);

    window_take(work->window, grid, u, j, k);
    for (hpf_index b = 0; b < grid->blocks; b++)
        work->waves_y[j % WAVE_ROWS][b] = wave_of(step, Y, &work->window[j % 3][b]);
}

static void fill_band(workspace *restrict work, const sp_grid *grid, hpf_field_cell u,
                      hpf_field_cell forcing, band rows)
{
    const scheme step = scheme_of(grid);

    for (hpf_index j = rows.first; j <= rows.last; j++) {
        take_row(work, grid, u, j + 1, rows.k);
        const stencil s = stencil_at(grid, u, forcing, work->window, j, rows.k);
        for (hpf_index b = 0; b < grid->blocks; b++) {
            const gas *g = &s.gas_y[1][b];
            cell_prefetch(&s.forcing[b], grid->blocks);
            cell_prefetch(&s.along_z[4][b], grid->blocks);
            tile_set(&work->band[b], j - rows.first,
                     conserved_to_x(residual(grid, &s, b, grid->dt), g), wave_of(step, X, g));
        }
    }
    for (hpf_index spare = rows.last - rows.first + 1; spare < LANES; spare++)
        for (hpf_index b = 0; b < grid->blocks; b++)
            tile_set(&work->band[b], spare, (cell){0}, (wave){0});
}

static void transpose_band(tile tiles[], hpf_index blocks, int quantities)
{
    for (hpf_index b = 0; b < blocks; b++)
        for (int q = 0; q < quantities; q++)
            lanes_transpose(tiles[b].of[q]);
}

static void solve_x(workspace *restrict work, scheme step)
{
    equation *row = work->along_x + 1;
    cell one_on = {0}, two_on = {0};

    for (hpf_index i = 1; i <= step.last; i++) {
        const size_t at = (size_t)i;
        const wave before = band_wave(work->band, at - 1), here = band_wave(work->band, at),
                   after = band_wave(work->band, at + 1);
        row[i] = eliminate(step, i, &before, &here, &after,
                           tile_cell(&work->band[at / LANES], i % LANES), &row[i - 2], &row[i - 1]);
    }
    for (hpf_index i = step.last; i >= 1; i--) {
        const cell x = substitute(&row[i], &one_on, &two_on);
        tile_set_cell(&work->band[i / LANES], i % LANES, x_to_y(x));
        two_on = one_on;
        one_on = x;
    }
}

static void eliminate_y(workspace *restrict work, scheme step, hpf_index blocks, band rows)
{
    for (hpf_index j = rows.first; j <= rows.last; j++) {
        equation *row = &work->along_y[(j + 1) * blocks];
        const wave *before = work->waves_y[(j - 1) % WAVE_ROWS],
                   *here = work->waves_y[j % WAVE_ROWS],
                   *after = work->waves_y[(j + 1) % WAVE_ROWS];

        for (hpf_index b = 0; b < blocks; b++)
            row[b] = eliminate(step, j, &before[b], &here[b], &after[b],
                               tile_cell(&work->band[b], j - rows.first), &row[b - 2 * blocks],
                               &row[b - blocks]);
    }
}

static void substitute_y(workspace *restrict work, const sp_grid *grid, hpf_field_cell w,
                         hpf_index k)
{
    const hpf_index blocks = grid->blocks;

    for (hpf_index j = grid->n - 2; j >= 1; j--) {
        equation *row = &work->along_y[(j + 1) * blocks];

        for (hpf_index b = 0; b < blocks; b++) {
            const cell x = substitute(&row[b], &row[b + blocks].value, &row[b + 2 * blocks].value);
            row[b].value = x;
            cell_prefetch(&HPF_AT(w, b, j, k), -2 * blocks);
            HPF_AT(w, b, j, k) = y_to_z(x);
        }
    }
}

static void solve_planes(const hpf_box *box)
{
    const sp_planes *planes = box->argument;
    const sp_grid *grid = planes->grid;
    const scheme step = scheme_of(grid);
    workspace *work = &planes->of_thread[box->thread];
    HPF_FIELDS(box, cell, w, u, forcing);

    for (hpf_index k = box->lo[Z]; k <= box->hi[Z]; k++) {
        take_row(work, grid, u, 0, k);
        take_row(work, grid, u, 1, k);
        for (hpf_index j = 1; j <= step.last; j += LANES) {
            const band rows = {j, j + LANES <= step.last ? j + LANES - 1 : step.last, k};

            fill_band(work, grid, u, forcing, rows);
            transpose_band(work->band, grid->blocks, QUANTITIES);
            solve_x(work, step);
            transpose_band(work->band, grid->blocks, COMPONENTS);
            eliminate_y(work, step, grid->blocks, rows);
        }
        substitute_y(work, grid, w, k);
    }
}

void sp_planes_solve(sp_planes *planes, hpf_array *w, hpf_array *u, hpf_array *forcing)
{
    sp_over_planes(planes->grid, (hpf_loop){.kernel = solve_planes,
                                            .argument = planes,
                                            .use = {HPF_WRITES(w), HPF_READS_AT(u, SP_REACH),
                                                    HPF_READS(forcing)}});
}

sp_planes *sp_planes_create(const sp_grid *grid)
{
    sp_planes *planes = nas_allocate(1, sizeof *planes);

    planes->grid = grid;
    planes->of_thread = nas_allocate((size_t)omp_get_max_threads(), sizeof(workspace));
    return planes;
}

void sp_planes_destroy(sp_planes *planes)
{
    free(planes->of_thread);
    free(planes);
}
