/* SP's pentadiagonal systems, a vector of lines at a time and one row at a time.
 *
 * The first three components share a matrix, and the other two have one each. The equations before
 * a line's first and the unknowns after its last are zeros, so that its ends need no special code.
 */
#ifndef BENCH_NAS_SP_LINES_H
#define BENCH_NAS_SP_LINES_H

#include "nas/sp_flow.h"

enum { MATRICES = 3 };

/* A point's part in its column of the matrices: diffusion, and the speeds of flow and sound. */
typedef struct {
    lanes diffusion, flow, sound;
} wave;

/* A row after elimination: x(s) + next x(s+1) + second x(s+2) = value. */
typedef struct {
    lanes next[MATRICES], second[MATRICES];
    cell value;
} equation;

/* The constants of a step's matrices. A copy of them can stay in registers. */
typedef struct {
    double diffusion, advection, smoothing;
    hpf_index last;
} scheme;

HPF_FUNCTION scheme scheme_of(const sp_grid *grid)
{
    return (scheme){grid->dt * grid->curvature, grid->dt * grid->slope, grid->dt * FOURTH_ORDER,
                    grid->n - 2};
}

HPF_FUNCTION int matrix_of(int component)
{
    return component < 3 ? 0 : component - 2;
}

HPF_FUNCTION wave wave_of(scheme step, int axis, const gas *g)
{
    return (wave){step.diffusion * SECOND_ORDER(axis) +
                      step.diffusion * CONDUCTION * VISCOSITY * g->volume,
                  step.advection * g->v[axis], step.advection * g->sound};
}

/* Row s, whose right-hand side is w, with the two rows before it eliminated. */
HPF_FUNCTION equation eliminate(scheme step, hpf_index s, const wave *before, const wave *here,
                                const wave *after, cell w, const equation *two_back,
                                const equation *one_back)
{
    const double outer = step.smoothing;
    const lanes diagonal = (1 + (s == 1 || s == step.last ? 5 : 6) * outer) + 2 * here->diffusion;
    const lanes lower = -4 * outer - before->diffusion - before->flow;
    const lanes upper = -4 * outer - after->diffusion + after->flow;
    const lanes lowers[MATRICES] = {lower, lower - before->sound, lower + before->sound};
    const lanes uppers[MATRICES] = {upper, upper + after->sound, upper - after->sound};
    lanes left[MATRICES], inverse[MATRICES];
    equation row;

    for (int a = 0; a < MATRICES; a++) {
        left[a] = lowers[a] - outer * two_back->next[a];
        inverse[a] = 1 / (diagonal - outer * two_back->second[a] - left[a] * one_back->next[a]);
        row.next[a] = (uppers[a] - left[a] * one_back->second[a]) * inverse[a];
        row.second[a] = outer * inverse[a];
    }
    for (int m = 0; m < COMPONENTS; m++)
        row.value.m[m] = inverse[matrix_of(m)] * (w.m[m] - outer * two_back->value.m[m] -
                                                  left[matrix_of(m)] * one_back->value.m[m]);
    return row;
}

/* The unknowns of a row, from those of the next two. */
HPF_FUNCTION cell substitute(const equation *row, const cell *one_on, const cell *two_on)
{
    cell x;

    for (int m = 0; m < COMPONENTS; m++)
        x.m[m] = row->value.m[m] - row->second[matrix_of(m)] * two_on->m[m] -
                 row->next[matrix_of(m)] * one_on->m[m];
    return x;
}

#endif
