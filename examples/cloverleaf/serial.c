/* CloverLeaf on one core, without libhpfrt: the same formulas in plain loops over plain arrays.
 * The parallel program must give its bits, and is measured against its time and its length. */
#include "common/cli.h"
#include "lagrangian.h"
#include "remap.h"
#include "run.h"
#include "state.h"

#include <mpi.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { GHOSTS = 2, LINE = 8, HUGE_PAGE = 2 << 20, ARRAYS = 11 };

struct gas {
    mesh m;
    hpf_index cells[2];
    double *storage;
    field density, energy, stress, u[2], v[2], flux[2], mass_flux[2];
};

static hpf_index last(const gas *g, mesh_centring centring, int axis)
{
    return g->cells[axis] + (centring >> axis & 1);
}

/* clang-format off */
#define FOR_POINTS_WITH(directive, centring, ...) \
    for (hpf_index k = 1, nj = last(g, centring, X), nk = last(g, centring, Y); k <= nk; k++) \
        _Pragma(directive) for (hpf_index j = 1; j <= nj; j++) { __VA_ARGS__; }
#define FOR_POINTS(centring, ...) FOR_POINTS_WITH("omp simd", centring, __VA_ARGS__)
/* clang-format on */

/* Only cell fields are mirrored about the wall itself; the others are mirrored about their last
 * point, and change sign along `normal`. With few cells, an image is mirrored again. */
static void fill_walls(const gas *g, field f, mesh_centring centring, int normal)
{
    const hpf_index nj = last(g, centring, X), nk = last(g, centring, Y), skip = centring != CELLS;
    const double x_sign = normal == X ? -1 : 1, y_sign = normal == Y ? -1 : 1;

    for (hpf_index d = 1; d <= GHOSTS; d++)
        for (hpf_index k = 1; k <= nk; k++) {
            HPF_AT(f, 1 - d, k) = x_sign * HPF_AT(f, nj > 1 ? d + skip : 1, k);
            HPF_AT(f, nj + d, k) = x_sign * HPF_AT(f, nj > 1 ? nj + 1 - d - skip : 1, k);
        }
    for (hpf_index d = 1; d <= GHOSTS; d++)
        for (hpf_index j = 1 - GHOSTS; j <= nj + GHOSTS; j++) {
            HPF_AT(f, j, 1 - d) = y_sign * HPF_AT(f, j, nk > 1 ? d + skip : 1);
            HPF_AT(f, j, nk + d) = y_sign * HPF_AT(f, j, nk > 1 ? nk + 1 - d - skip : 1);
        }
}

static double prepare(const gas *g)
{
    const gas s = *g;
    double pace2 = 0;

    FOR_POINTS_WITH(
        "omp simd reduction(max : pace2)", CELLS,
        pace2 =
            greater(prepare_cell(s.m, s.stress, s.density, s.energy, s.u[0], s.v[0], j, k), pace2));
    return pace2;
}

static void fill_cell_walls(const gas *g)
{
    fill_walls(g, g->density, CELLS, -1);
    fill_walls(g, g->energy, CELLS, -1);
}

/* As in the library's arrays, rows begin on cache lines and pages are huge. */
static void allocate(gas *g)
{
    field *const all[ARRAYS] = {&g->density, &g->energy,       &g->stress,      &g->u[0],
                                &g->u[1],    &g->v[0],         &g->v[1],        &g->flux[X],
                                &g->flux[Y], &g->mass_flux[X], &g->mass_flux[Y]};
    const hpf_index row = (g->cells[X] + 2 * GHOSTS + LINE) / LINE * LINE;
    const hpf_index size = row * (g->cells[Y] + 1 + 2 * GHOSTS) + LINE;
    const size_t bytes = ((size_t)size * ARRAYS * sizeof(double) / HUGE_PAGE + 1) * HUGE_PAGE;

    g->storage = aligned_alloc(HUGE_PAGE, bytes);
    cli_require(g->storage, "the mesh does not fit in memory");
    madvise(g->storage, bytes, MADV_HUGEPAGE);
    memset(g->storage, 0, bytes);
    for (int n = 0; n < ARRAYS; n++)
        *all[n] = (field){g->storage + n * size + (GHOSTS - 1) * row + LINE - 1, {1, row}};
}

double gas_start(gas *g, const input_deck *deck, mesh m)
{
    *g = (gas){.m = m, .cells = {deck->x_cells, deck->y_cells}};
    allocate(g);
    for (int n = 0; n < deck->states; n++) {
        const painting brush = {m, deck->state[n]};
        FOR_POINTS(CELLS, paint_cell(brush, g->density, g->energy, j, k));
        FOR_POINTS(NODES, paint_node(brush, g->u[0], g->v[0], j, k));
    }
    fill_cell_walls(g);
    return prepare(g);
}

static void remap(const gas *g, sweep along)
{
    const mesh_centring faces = along.axis == X ? X_FACES : Y_FACES;
    const field density = g->density, energy = g->energy;
    const field flux = g->flux[along.axis], cross = g->flux[!along.axis];
    const field mass_flux = g->mass_flux[along.axis], energy_flux = g->u[along.first];
    const field u = g->u[!along.first], u_new = g->u[along.first];
    const field v = g->v[!along.first], v_new = g->v[along.first];

    FOR_SWEEP(along, FOR_POINTS, faces,
              carry_face(mass_flux, energy_flux, density, energy, flux, cross, p));
    FOR_SWEEP(along, FOR_POINTS, CELLS,
              remap_cell(density, energy, mass_flux, energy_flux, flux, cross, p));
    fill_cell_walls(g);
    fill_walls(g, mass_flux, faces, along.axis);
    fill_walls(g, u, NODES, X);
    fill_walls(g, v, NODES, Y);
    FOR_SWEEP(along, FOR_POINTS, NODES,
              remap_node(u_new, v_new, u, v, density, mass_flux, cross, p));
}

double gas_step(gas *g, double dt, int first_axis)
{
    g->m.dt = dt;
    const gas s = *g; /* which no store can change, so that it stays in registers */

    FOR_POINTS(CELLS, predict_cell(s.m, s.stress, s.density, s.energy, s.u[0], s.v[0], j, k));
    fill_walls(g, s.stress, CELLS, -1);
    FOR_POINTS(NODES,
               accelerate_node(s.m, s.u[0], s.v[0], s.u[1], s.v[1], s.stress, s.density, j, k));
    FOR_POINTS(X_FACES, move_x_face(s.m, s.flux[X], s.u[1], j, k));
    FOR_POINTS(Y_FACES, move_y_face(s.m, s.flux[Y], s.v[1], j, k));
    FOR_POINTS(CELLS, correct_cell(s.density, s.energy, s.stress, s.flux[X], s.flux[Y], j, k));
    fill_cell_walls(g);
    fill_walls(g, s.flux[X], X_FACES, X);
    fill_walls(g, s.flux[Y], Y_FACES, Y);
    remap(g, (sweep){first_axis, true});
    remap(g, (sweep){!first_axis, false});
    return prepare(g);
}

gas_totals gas_sum(gas *g)
{
    const gas s = *g;
    double mass = 0, internal = 0, kinetic = 0;
    int64_t checksum = 0;

    FOR_POINTS_WITH("omp simd reduction(+ : mass, internal, kinetic, checksum)", CELLS, {
        mass += HPF_AT(s.density, j, k);
        internal += HPF_AT(s.density, j, k) * HPF_AT(s.energy, j, k);
        kinetic += kinetic_energy_at(s.density, s.u[0], s.v[0], j, k);
        checksum += checksum_at(s.density, s.energy, s.u[0], s.v[0], j, k);
    });
    return (gas_totals){mass, internal, kinetic, checksum};
}

int main(int argc, char **argv)
{
    static input_deck deck;
    const char *input = "clover.in";
    struct poptOption options[] = {
        {"input", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT, &input, 0, "the deck", "FILE"},
        POPT_TABLEEND};
    gas g;

    MPI_Init(&argc, &argv); /* for cli.h alone */
    cli_parse(argc, argv, "CloverLeaf on one core, without libhpfrt.", options);
    deck_read(input, &deck);
    cli_require(!deck.error[0], "%s", deck.error);
    const int status = run_deck(&deck, &g);
    free(g.storage);
    MPI_Finalize();
    return status;
}
