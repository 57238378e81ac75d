/* CloverLeaf: compressible flow on a staggered mesh, in global view. Arrays carry their walls and
 * loops declare what they read; the library works out every exchange. */
#include "common/cli.h"
#include "common/device.h"
#include "remap.h"
#include "run.h"
#include "state.h"

#include <hpfrt.h>

enum { LAYERS = 2, STEP_LOOPS = 12 };

struct gas {
    hpf_context *context;
    const char *distribution;
    int untiled;
    hpf_memory memory;
    hpf_map *map[NODES + 1];
    hpf_array *density, *energy, *stress, *u[2], *v[2], *flux[2], *mass_flux[2];
    hpf_sequence *step[2]; /* by the axis of the first sweep */
    mesh m;
    sweep sweeps[2][2];
    double pace2;
};

#define CORNERS "(0:1, 0:1)"
#define AROUND "(-1:0, -1:0)"
#define LOOP(f, value, ...)                                                                        \
    ((hpf_loop){.kernel = KERNEL_FOR(g->memory, f), .name = #f, .argument = value, __VA_ARGS__})

/* Only cell fields are mirrored about the wall itself; the others are mirrored about their last
 * point, and change sign along `normal`. */
static hpf_array *new_field(const gas *g, const char *name, mesh_centring centring, int normal)
{
    const hpf_array_options options = {
        .name = name,
        .memory = g->memory,
        .shadow = {{LAYERS, LAYERS + (centring & 1)}, {LAYERS, LAYERS + (centring >> 1)}},
        .shadow_when_empty = true};
    hpf_array *array;

    hpf_array_create(g->map[centring], HPF_DOUBLE, &options, &array);
    hpf_array_promise_to_mark(array);
    for (int axis = X; axis <= Y; axis++)
        hpf_array_set_boundary(
            array, axis, HPF_BOTH_SIDES,
            &(hpf_boundary){.kind = centring == CELLS ? HPF_MIRROR_FACE : HPF_MIRROR_NODE,
                            .negate = axis == normal});
    hpf_fill(array, NULL, &(double){0}); /* so that no step waits for its pages */
    return array;
}

static void allocate(gas *g, hpf_index nx, hpf_index ny)
{
    hpf_map_create(g->context, 2, (hpf_bounds[]){{1, nx + 1}, {1, ny + 1}}, g->distribution,
                   &g->map[NODES]);
    for (int c = CELLS; c < NODES; c++)
        hpf_map_align(g->map[NODES], 2, (hpf_bounds[]){{1, nx + (c & 1)}, {1, ny + (c >> 1)}},
                      "(j, k) WITH (j, k)", &g->map[c]);
    g->density = new_field(g, "density", CELLS, -1);
    g->energy = new_field(g, "energy", CELLS, -1);
    g->stress = new_field(g, "stress", CELLS, -1);
    for (int n = 0; n < 2; n++) {
        const mesh_centring faces = n == X ? X_FACES : Y_FACES;
        g->u[n] = new_field(g, n ? "u1" : "u0", NODES, X);
        g->v[n] = new_field(g, n ? "v1" : "v0", NODES, Y);
        g->flux[n] = new_field(g, n ? "y_flux" : "x_flux", faces, n);
        g->mass_flux[n] = new_field(g, n ? "y_mass_flux" : "x_mass_flux", faces, n);
    }
}

static hpf_loop prepare(gas *g)
{
    return LOOP(prepare_cells, &g->m,
                .use = {HPF_WRITES(g->stress), HPF_READS_AT(g->density, "star(1)"),
                        HPF_READS_AT(g->energy, "star(1)"), HPF_READS_AT(g->u[0], CORNERS),
                        HPF_READS_AT(g->v[0], CORNERS)},
                .reduction = {{.data = &g->pace2, .type = HPF_DOUBLE, .op = HPF_MAX}});
}

/* The nodes and faces on a cut belong to the rank above it. With `expand`, the rank below computes
 * them too, in its shadow, which saves an exchange before its cells read them. */
static hpf_loop *add_lagrangian(gas *g, hpf_loop *next)
{
    *next++ = LOOP(predict_cells, &g->m,
                   .use = {HPF_UPDATES(g->stress), HPF_READS(g->density), HPF_READS(g->energy),
                           HPF_READS_AT(g->u[0], CORNERS), HPF_READS_AT(g->v[0], CORNERS)});
    *next++ = LOOP(accelerate_nodes, &g->m, .expand = {{0, 1}, {0, 1}},
                   .use = {HPF_UPDATES(g->u[0]), HPF_UPDATES(g->v[0]), HPF_WRITES(g->u[1]),
                           HPF_WRITES(g->v[1]), HPF_READS_AT(g->stress, AROUND),
                           HPF_READS_AT(g->density, AROUND)});
    *next++ = LOOP(move_x_faces, &g->m, .expand = {{0, 1}, {0, 0}},
                   .use = {HPF_WRITES(g->flux[X]), HPF_READS_AT(g->u[1], "(0, 0:1)")});
    *next++ = LOOP(move_y_faces, &g->m, .expand = {{0, 0}, {0, 1}},
                   .use = {HPF_WRITES(g->flux[Y]), HPF_READS_AT(g->v[1], "(0:1, 0)")});
    *next++ =
        LOOP(correct_cells, NULL,
             .use = {HPF_UPDATES(g->density), HPF_UPDATES(g->energy), HPF_READS(g->stress),
                     HPF_READS_AT(g->flux[X], "(0:1, 0)"), HPF_READS_AT(g->flux[Y], "(0, 0:1)")});
    return next;
}

/* Offsets along the sweep and across it. The second sweep does not read the other flux. */
#define ALONG(array, i, s) HPF_READS_AT(array, axis == X ? "(" i ", " s ")" : "(" s ", " i ")")
#define CROSS(i, s) first ? (hpf_use)ALONG(g->flux[!axis], i, s) : (hpf_use)HPF_READS(g->density)

/* The first sweep takes the velocities from level 0 to level 1, and the second brings them back.
 * Until then the level that is due to be overwritten holds the energy flux. */
static hpf_loop *add_sweep(gas *g, hpf_loop *next, int axis, bool first)
{
    sweep *s = &g->sweeps[axis][first];
    hpf_array *flux = g->flux[axis], *mass = g->mass_flux[axis], *heat = g->u[first];

    *s = (sweep){axis, first};
    *next++ = LOOP(carry_faces, s, .expand = {{0, axis == X}, {0, axis == Y}},
                   .use = {HPF_WRITES(mass), HPF_WRITES(heat), ALONG(g->density, "-2:1", "0"),
                           ALONG(g->energy, "-2:1", "0"), ALONG(flux, "-1:1", "0"),
                           CROSS("-1:0", "0:1")});
    *next++ = LOOP(remap_cells, s,
                   .use = {HPF_UPDATES(g->density), HPF_UPDATES(g->energy), ALONG(mass, "0:1", "0"),
                           ALONG(heat, "0:1", "0"), ALONG(flux, "0:1", "0"), CROSS("0", "0:1")});
    *next++ = LOOP(remap_nodes, s, .expand = {{0, 1}, {0, 1}},
                   .use = {HPF_WRITES(g->u[first]), HPF_WRITES(g->v[first]),
                           ALONG(g->u[!first], "-2:2", "0"), ALONG(g->v[!first], "-2:2", "0"),
                           ALONG(g->density, "-2:1", "-1:0"), ALONG(mass, "-2:2", "-1:0"),
                           CROSS("-2:1", "-1:1")});
    return next;
}

double gas_start(gas *g, const input_deck *deck, mesh m)
{
    hpf_loop loops[STEP_LOOPS];

    g->m = m;
    allocate(g, deck->x_cells, deck->y_cells);
    for (int n = 0; n < deck->states; n++) {
        painting brush = {m, deck->state[n]};
        hpf_loop_run(
            &LOOP(paint_cells, &brush, .use = {HPF_UPDATES(g->density), HPF_UPDATES(g->energy)}));
        hpf_loop_run(&LOOP(paint_nodes, &brush, .expand = {{0, 1}, {0, 1}},
                           .use = {HPF_UPDATES(g->u[0]), HPF_UPDATES(g->v[0])}));
    }
    /* The shared nodes are painted already, so the halo begins beyond them. */
    hpf_reflect(2, (hpf_array *[]){g->u[0], g->v[0]},
                &(hpf_halo){.offset = (hpf_width[]){{0, 1}, {0, 1}}});
    for (int axis = X; axis <= Y; axis++) {
        hpf_loop *next = add_lagrangian(g, loops);
        next = add_sweep(g, next, axis, true);
        next = add_sweep(g, next, !axis, false);
        *next = prepare(g);
        hpf_sequence_create(STEP_LOOPS, loops, &(hpf_sequence_options){.untiled = g->untiled},
                            &g->step[axis]);
    }
    hpf_loop_run(&loops[STEP_LOOPS - 1]);
    return g->pace2;
}

double gas_step(gas *g, double dt, int first_axis)
{
    g->m.dt = dt;
    hpf_sequence_run(g->step[first_axis], 1);
    return g->pace2;
}

gas_totals gas_sum(gas *g)
{
    gas_totals sum;

    hpf_loop_run(&LOOP(sum_cells, NULL, .reproducible = g->memory == HPF_HOST,
                       .use = {HPF_READS(g->density), HPF_READS(g->energy),
                               HPF_READS_AT(g->u[0], CORNERS), HPF_READS_AT(g->v[0], CORNERS)},
                       .reduction = {{&sum.mass, .type = HPF_DOUBLE, .op = HPF_SUM},
                                     {&sum.internal_energy, .type = HPF_DOUBLE, .op = HPF_SUM},
                                     {&sum.kinetic_energy, .type = HPF_DOUBLE, .op = HPF_SUM},
                                     {&sum.checksum, .type = HPF_INT64, .op = HPF_SUM}}));
    return sum;
}

int main(int argc, char **argv)
{
    static input_deck deck;
    const char *input = "clover.in";
    gas g = {.distribution = "(*, BALANCED)"};
    struct poptOption options[] = {
        {"input", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT, &input, 0, "the deck", "FILE"},
        {"distribute", 0, POPT_ARG_STRING | POPT_ARGFLAG_SHOW_DEFAULT, &g.distribution, 0,
         "of the nodes, as HPF text", "TEXT"},
        {"untiled", 0, POPT_ARG_NONE, &g.untiled, 0, "run a step's loops one after another", NULL},
        DEVICE_OPTION(&g.memory),
        POPT_TABLEEND};

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    cli_parse(argc, argv, "CloverLeaf: compressible flow in two dimensions.", options);
    hpf_init(MPI_COMM_WORLD, NULL, &g.context);
    if (hpf_context_rank(g.context) == 0)
        deck_read(input, &deck);
    hpf_broadcast(g.context, &deck, sizeof deck, 0);
    cli_require(!deck.error[0], "%s", deck.error);
    const int status = run_deck(&deck, &g);
    hpf_finalize(&g.context);
    MPI_Finalize();
    return status;
}
