/* SP's solves along z, the distributed axis: one ordered loop, which the library pipelines. */
#include "nas/sp_lines.h"

HPF_FIELD_TYPE(equation)

HPF_FUNCTION void take_waves(wave waves[], scheme step, const hpf_box *box, const cell *u)
{
    for (hpf_index b = box->lo[X]; b <= box->hi[X]; b++) {
        const gas g = gas_of(&u[b]);
        waves[b] = wave_of(step, Z, &g);
    }
}

/* A point's wave serves three rows of its line, so the latest three planes of them are kept. */
static void eliminate_z(const hpf_box *box)
{
    const scheme step = scheme_of(box->argument);
    const hpf_field_equation row = HPF_FIELD(box, 2, equation);
    HPF_FIELDS(box, cell, w, u);
    wave waves[3][MOST_BLOCKS];

    for (hpf_index j = box->lo[Y]; j <= box->hi[Y]; j++) {
        for (hpf_index k = box->lo[Z] - 1; k <= box->lo[Z]; k++)
            take_waves(waves[k % 3], step, box, &HPF_AT(u, 0, j, k));
        for (hpf_index k = box->lo[Z]; k <= box->hi[Z]; k++) {
            const wave *before = waves[(k - 1) % 3], *here = waves[k % 3];
            wave *after = waves[(k + 1) % 3];

            take_waves(after, step, box, &HPF_AT(u, 0, j, k + 1));
            for (hpf_index b = box->lo[X]; b <= box->hi[X]; b++) {
                cell_prefetch(&HPF_AT(w, b, j, k), 2 * w.stride[Z]);
                cell_prefetch(&HPF_AT(u, b, j, k), 3 * u.stride[Z]);
                HPF_AT(row, b, j, k) =
                    eliminate(step, k, &before[b], &here[b], &after[b], HPF_AT(w, b, j, k),
                              &HPF_AT(row, b, j, k - 2), &HPF_AT(row, b, j, k - 1));
            }
        }
    }
}

/* An equation's value gives way to its unknowns. */
static void substitute_z(const hpf_box *box)
{
    const hpf_field_equation row = HPF_FIELD(box, 2, equation);
    HPF_FIELDS(box, cell, w, u);

    for (hpf_index j = box->lo[Y]; j <= box->hi[Y]; j++)
        for (hpf_index k = box->hi[Z]; k >= box->lo[Z]; k--)
            for (hpf_index b = box->lo[X]; b <= box->hi[X]; b++) {
                const cell x = substitute(&HPF_AT(row, b, j, k), &HPF_AT(row, b, j, k + 1).value,
                                          &HPF_AT(row, b, j, k + 2).value);
                HPF_AT(row, b, j, k).value = x;
                HPF_AT(w, b, j, k) = advanced(&HPF_AT(u, b, j, k), x);
            }
}

void sp_columns_solve(sp_grid *grid, hpf_array *w, hpf_array *u, hpf_array *equations)
{
    const hpf_range inside = {1, grid->n - 2, 1};

    hpf_loop_run(&(hpf_loop){.kernel = eliminate_z,
                             .back = substitute_z,
                             .order = {[Z] = HPF_ASCENDING},
                             .argument = grid,
                             .section = (hpf_range[]){HPF_ALL, inside, inside},
                             .whole = {[X] = true},
                             .use = {HPF_UPDATES(w), HPF_READS_AT(u, "(0, 0, -1:1)"),
                                     HPF_SCRATCH_AT(equations, "(0, 0, -2:2)")}});
}

hpf_array *sp_equations_create(const hpf_map *map)
{
    const hpf_array_options options = {.name = "equations", .element_size = sizeof(equation)};
    hpf_array *equations;

    hpf_array_create(map, HPF_OPAQUE, &options, &equations);
    return equations;
}
