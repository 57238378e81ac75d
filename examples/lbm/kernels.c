/* The channel's kernels, for the host or a GPU. */
#include "lattice.h"

HPF_KERNEL(start_at_rest)
{
    const channel_problem problem = *(const channel_problem *)box->argument;
    HPF_FIELDS(box, double, f, solid);
    HPF_FOR(box, (i, j, k), start_cell(problem, f, solid, i, j, k));
}

HPF_KERNEL(stream_and_collide)
{
    const collision fluid = *(const collision *)box->argument;
    HPF_FIELDS(box, double, next, f, solid);
    HPF_FOR(box, (i, j, k), update_cell(fluid, next, f, solid, i, j, k));
}

/* The moments of a cell's populations, after their collision. */
HPF_FUNCTION double density_at(hpf_field_double f, hpf_index i, hpf_index j, hpf_index k)
{
    double sum = 0;

    FOR_VELOCITIES(q, 0, 1)
        sum += HPF_AT(f, i, j, k, q);
    return sum;
}

HPF_FUNCTION double momentum_at(hpf_field_double f, hpf_index i, hpf_index j, hpf_index k)
{
    double sum = 0;

    FOR_VELOCITIES(q, 1, 2)
        sum = add_signed(sum, velocity[q][X], HPF_AT(f, i, j, k, q) - HPF_AT(f, i, j, k, q + 1));
    return sum;
}

/* A solid cell has reversed what arrived, and so took twice that momentum. */
HPF_KERNEL(sum_cells)
{
    const channel_problem problem = *(const channel_problem *)box->argument;
    HPF_FIELDS(box, double, f, solid);
    HPF_FOR_REDUCE(box, (i, j, k),
                   ((SUM, double, cells), (SUM, double, mass), (SUM, double, flow),
                    (SUM, double, drag), (SUM, double, friction), (MAX, double, worst)),
                   {
                       const double fluid = 1 - HPF_AT(solid, i, j, k);
                       const double momentum = momentum_at(f, i, j, k);
                       const double u = momentum - 0.5 * problem.force;
                       const double error = fluid * fabs(u - poiseuille_velocity(problem, j));

                       cells += fluid;
                       mass += fluid * density_at(f, i, j, k);
                       flow += fluid * u;
                       drag -= in_wall(problem, j) ? 0 : 2 * (1 - fluid) * momentum;
                       friction -= in_wall(problem, j) ? 2 * momentum : 0;
                       worst = error > worst ? error : worst;
                   });
}
