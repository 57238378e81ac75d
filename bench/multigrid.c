/* The time that multigrid takes to be set up and to solve, in a unit cube with u = 0 on its faces.
 * The source is rough, and the solve starts from zeros. */
#include "common/device.h"
#include "common/harness.h"

#include <hpfrt/kernel.h>
#include <hpfrt_solve.h>
#include <math.h>

enum { CONSTANT, SMOOTH, JUMP };

typedef struct {
    int size, kind;
    hpf_array *beta, *u, *f;
    hpf_multigrid *multigrid;
    hpf_iteration_options until;
    hpf_iteration_result result;
} problem;

static double beta_at(const problem *p, hpf_index i, hpf_index j, hpf_index k)
{
    const double x = ((double)i + 0.5) / p->size, y = ((double)j + 0.5) / p->size,
                 z = ((double)k + 0.5) / p->size;

    if (p->kind == JUMP)
        return hypot(hypot(x - 0.45, y - 0.5), z - 0.57) < 0.28 ? 1000 : 1;
    return p->kind == SMOOTH ? 1 + 0.9 * sin(2 * M_PI * x) * sin(2 * M_PI * y) * sin(2 * M_PI * z)
                             : 1;
}

static void fill(const hpf_box *box)
{
    const problem *p = box->argument;
    HPF_FIELDS(box, double, beta, f);
    HPF_FOR(box, (i, j, k), {
        HPF_AT(beta, i, j, k) = beta_at(p, i, j, k);
        HPF_AT(f, i, j, k) =
            (double)((i * i * 7919 + j * j * k * 104729 + i * j + k) % 1009) / 1009 - 0.4;
    });
}

static void wait_for(const problem *p)
{
    hpf_device_wait(hpf_map_context(hpf_array_map(p->u)));
}

static void set_up(void *state)
{
    problem *p = state;
    const hpf_grid_axis axis = {
        .lower = HPF_DIRICHLET, .upper = HPF_DIRICHLET, .spacing = 1.0 / p->size};

    hpf_multigrid_create(
        p->u, &(hpf_multigrid_options){.axis = {axis, axis, axis}, .coefficients.beta = p->beta},
        &p->multigrid);
    wait_for(p);
}

static void update(void *state)
{
    problem *p = state;

    hpf_multigrid_update(p->multigrid, &(hpf_coefficients){.beta = p->beta});
    wait_for(p);
}

static void solve(void *state)
{
    problem *p = state;

    hpf_multigrid_solve(p->multigrid, p->u, p->f, &p->until, &p->result);
    wait_for(p);
}

int main(int argc, char **argv)
{
    static const char *const kinds[] = {"constant", "smooth", "jump", NULL};
    const unsigned shown = POPT_ARGFLAG_SHOW_DEFAULT;
    const char *kind = "smooth", *distribution = "(*, *, BLOCK)";
    problem p = {.size = 128, .until = {.tolerance = 1e-10, .from_zero = true}};
    double seconds = 3;
    int provided = 0;
    hpf_memory memory = HPF_HOST;
    hpf_context *context = NULL;
    hpf_map *map = NULL;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    cli_parse(
        argc, argv, "Time multigrid on a variable coefficient.",
        (struct poptOption[]){
            {"size", 0, POPT_ARG_INT | shown, &p.size, 0, "cells along each edge", "N"},
            {"beta", 0, POPT_ARG_STRING | shown, &kind, 0, "constant, smooth or jump", "NAME"},
            {"tolerance", 0, POPT_ARG_DOUBLE | shown, &p.until.tolerance, 0,
             "of the relative residual", "X"},
            {"distribute", 0, POPT_ARG_STRING | shown, &distribution, 0, "who has which cells",
             "TEXT"},
            BENCH_SECONDS_OPTION(&seconds),
            DEVICE_OPTION(&memory),
            POPT_TABLEEND});
    p.kind = cli_choice("--beta", kind, kinds);
    cli_require(p.size >= 1 && p.size <= 8192, "--size is from 1 to 8192");

    const hpf_bounds edge = {0, p.size - 1};
    hpf_init(MPI_COMM_WORLD, NULL, &context);
    hpf_map_create(context, 3, (hpf_bounds[]){edge, edge, edge}, distribution, &map);
    hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){.memory = memory}, &p.beta);
    hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){.memory = memory}, &p.u);
    hpf_array_create(map, HPF_DOUBLE, &(hpf_array_options){.memory = memory}, &p.f);
    run_on_host(
        (hpf_loop){.kernel = fill, .argument = &p, .use = {HPF_WRITES(p.beta), HPF_WRITES(p.f)}});

    /* A new solver also has to touch its memory and to prepare its loops. */
    hpf_barrier(context);
    const double began = cli_seconds();
    set_up(&p);
    bench_figure("multigrid", "create_seconds", cli_seconds() - began);
    solve(&p);
    bench_figure("multigrid", "create_and_solve_seconds", cli_seconds() - began);
    bench_program programs[] = {{.name = "update", .run = update, .state = &p},
                                {.name = "solve", .run = solve, .state = &p}};
    bench_compare("multigrid", 2, programs, seconds);
    cli_result("multigrid.iterations", "%d", p.result.iterations);
    cli_result("multigrid.residual", "%.2e", p.result.residual);
    hpf_finalize(&context);
    MPI_Finalize();
    return 0;
}
