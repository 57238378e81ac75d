/* A port of NAS SP: an approximately factored implicit scheme for five equations of flow, which
 * solves scalar pentadiagonal systems along each axis in turn. */
#include "nas/sp.h"

static const flow_class classes[NAS_CLASSES] = {
    [NAS_S] = {12,
               100,
               0.015,
               {{2.7470315451339479e-2, 1.0360746705285417e-2, 1.6235745065095532e-2,
                 1.5840557224455615e-2, 3.4849040609362460e-2},
                {2.7289258557377227e-5, 1.0364446640837285e-5, 1.6154798287166471e-5,
                 1.5750704994480102e-5, 3.4177666183390531e-5}}},
    [NAS_W] = {36,
               400,
               0.0015,
               {{0.1893253733584e-2, 0.1717075447775e-3, 0.2778153350936e-3, 0.2887475409984e-3,
                 0.3143611161242e-2},
                {0.7542088599534e-4, 0.6512852253086e-5, 0.1049092285688e-4, 0.1128838671535e-4,
                 0.1212845639773e-3}}},
    [NAS_A] = {64,
               400,
               0.0015,
               {{2.4799822399300195e+0, 1.1276337964368832e+0, 1.5028977888770491e+0,
                 1.4217816211695179e+0, 2.1292113035138280e+0},
                {1.0900140297820550e-4, 3.7343951769282091e-5, 5.0092785406541633e-5,
                 4.7671093939528255e-5, 1.3621613399213001e-4}}},
    [NAS_B] = {102,
               400,
               0.001,
               {{0.6903293579998e+2, 0.3095134488084e+2, 0.4103336647017e+2, 0.3864769009604e+2,
                 0.5643482272596e+2},
                {0.9810006190188e-2, 0.1022827905670e-2, 0.1720597911692e-2, 0.1694479428231e-2,
                 0.1847456263981e-1}}}};

typedef struct {
    sp_grid grid;
    /* A step turns `spare` into the next state, so both hold the boundary values. */
    hpf_array *u, *spare, *forcing, *equations;
    sp_planes *planes;
} solver;

static hpf_array *make_field(const hpf_map *map, const char *name, hpf_index shadow)
{
    const hpf_array_options options = {
        .name = name, .element_size = sizeof(cell), .shadow = {[Z] = {shadow, shadow}}};
    hpf_array *field;

    hpf_array_create(map, HPF_OPAQUE, &options, &field);
    hpf_array_promise_to_mark(field);
    return field;
}

static void set_up(solver *sp, hpf_context *context, const flow_class *problem)
{
    const hpf_index last = problem->n - 1;
    hpf_map *map;

    sp_grid_init(&sp->grid, problem->n, problem->dt);
    hpf_map_create(context, 3, (hpf_bounds[]){{0, sp->grid.blocks - 1}, {0, last}, {0, last}},
                   "(*, *, BALANCED)", &map);
    sp->u = make_field(map, "u", 2);
    sp->spare = make_field(map, "spare", 2);
    sp->forcing = make_field(map, "forcing", 0);
    sp->planes = sp_planes_create(&sp->grid);
    sp->equations = sp_equations_create(map);
    hpf_map_destroy(&map);

    sp_set_exact(&sp->grid, sp->spare);
    sp_set_forcing(&sp->grid, sp->forcing, sp->spare);
}

static void step(solver *sp)
{
    hpf_array *next = sp->spare;

    sp_planes_solve(sp->planes, next, sp->u, sp->forcing);
    sp_columns_solve(&sp->grid, next, sp->u, sp->equations);
    sp->spare = sp->u;
    sp->u = next;
}

int main(int argc, char **argv)
{
    nas_run run = nas_start(argc, argv, "sp", "A port of the NAS scalar pentadiagonal benchmark.");
    const flow_class *problem = &classes[run.problem];
    const double n = (double)problem->n;
    flow_norms squares;
    solver sp;

    set_up(&sp, run.context, problem);
    sp_set_initial(&sp.grid, sp.u);
    step(&sp); /* the benchmark's warm-up */
    sp_set_initial(&sp.grid, sp.u);

    nas_clock_start(&run);
    for (int s = 0; s < problem->steps; s++)
        step(&sp);
    nas_clock_stop(&run);

    sp_square_residual(&sp.grid, sp.u, sp.forcing, squares.residual);
    sp_square_error(&sp.grid, sp.u, squares.error);
    flow_verify(&run, problem, &squares);
    sp_planes_destroy(sp.planes);
    return nas_finish(&run,
                      problem->steps * (((881.174 * n - 4683.91) * n + 11484.5) * n - 19272.4));
}
