/* Too little memory for multigrid and the Krylov methods. Each request costs a whole run, so the
 * grid has two points. */
#include "faults/sweep.h"
#include "hpfrt_solve.h"

static const hpf_multigrid_options SHIFTED = {.coefficients.shift = 1};

static hpf_array *two_points(void)
{
    hpf_map *map = NULL;

    must(hpf_map_create(job.context, 1, &(hpf_bounds){1, 2}, "(BLOCK)", &map));
    return sample(map, HPF_DOUBLE, NULL);
}

SCENARIO(multigrid_plans)
{
    const hpf_array *like = two_points();
    hpf_multigrid *multigrid = NULL;

    MAKING(multigrid, hpf_multigrid_create(like, NULL, &multigrid));
    COLLECTIVE(hpf_multigrid_destroy(&multigrid));
}

/* From a guess. A start from zeros calls hpf_fill, whose abort on one rank has its own scenario. */
SCENARIO(multigrid_solves)
{
    hpf_array *u = two_points();
    const hpf_array *f = sample(hpf_array_map(u), HPF_DOUBLE, NULL);
    hpf_multigrid *multigrid = NULL;

    sweep_ignore_new_arrays();
    must(hpf_multigrid_create(u, &SHIFTED, &multigrid));
    COLLECTIVE(hpf_multigrid_update(multigrid, &(hpf_coefficients){.shifts = u}));
    IRREVERSIBLE(hpf_multigrid_solve(multigrid, u, f, NULL, NULL));
}

static hpf_status copy(hpf_array *out, hpf_array *in, void *argument)
{
    (void)argument;
    return hpf_assign(out, NULL, in, NULL);
}

SCENARIO(krylov_solves)
{
    const hpf_krylov_options options = {.apply = copy};
    hpf_array *x = two_points();
    hpf_krylov *krylov = NULL;

    sweep_ignore_new_arrays();
    MAKING(krylov, hpf_krylov_create(x, &options, &krylov));
    COLLECTIVE(hpf_krylov_solve(krylov, x, x, NULL, NULL));
    COLLECTIVE(hpf_krylov_destroy(&krylov));
}

TEST_SUITE("iterative_solvers", multigrid_plans, multigrid_solves, krylov_solves)
