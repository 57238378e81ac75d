/* The lattice Boltzmann method at one cell: D3Q19, with two relaxation times. A cell holds 19
 * populations, each of which moves by one of the lattice's velocities in a step. Lengths are in
 * cells and times in steps, and the fluid's mean density is 1. */
#ifndef LBM_LATTICE_H
#define LBM_LATTICE_H

#include <hpfrt/kernel.h>
#include <math.h>

enum { X, Y, Z, VELOCITIES = 19 };

/* Each odd one is followed by its opposite. */
#ifdef __CUDA_ARCH__
__device__
#endif
    static const int velocity[VELOCITIES][3] = {
        {0, 0, 0},  {1, 0, 0},   {-1, 0, 0},  {0, 1, 0},  {0, -1, 0}, {0, 0, 1},   {0, 0, -1},
        {1, 1, 0},  {-1, -1, 0}, {1, -1, 0},  {-1, 1, 0}, {1, 0, 1},  {-1, 0, -1}, {1, 0, -1},
        {-1, 0, 1}, {0, 1, 1},   {0, -1, -1}, {0, 1, -1}, {0, -1, 1}};

/* A loop that is unrolled before the nest around it is vectorised. */
#ifdef __CUDA_ARCH__
#define UNROLLED _Pragma("unroll")
#elif defined(__CUDACC__)
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 19")
#endif
#define FOR_VELOCITIES(q, first, step) UNROLLED for (int q = (first); q < VELOCITIES; q += (step))

/* A channel with a sphere in it. It is periodic in x and z, its first and last layers in y are
 * walls, and a force on each cell drives the fluid along x. */
typedef struct {
    hpf_index size[3];
    double radius, viscosity, force;
} channel_problem;

/* The relaxation rates of the populations' even and odd parts. */
typedef struct {
    double even, odd, force;
} collision;

/* The even rate gives the viscosity. The odd one puts a flat wall exactly halfway between a fluid
 * cell and a solid one, whatever the viscosity. */
static inline collision collision_of(channel_problem problem)
{
    const double even_time = 3 * problem.viscosity, odd_time = 3. / 16 / even_time;

    return (collision){1 / (even_time + 0.5), 1 / (odd_time + 0.5), problem.force};
}

HPF_FUNCTION double weight_of(int q)
{
    return q == 0 ? 1. / 3 : q <= 6 ? 1. / 18 : 1. / 36;
}

HPF_FUNCTION bool in_wall(channel_problem problem, hpf_index j)
{
    return j == 0 || j == problem.size[Y] - 1;
}

/* The steady velocity without a sphere, which the method reproduces exactly. */
HPF_FUNCTION double poiseuille_velocity(channel_problem problem, hpf_index j)
{
    const double y = (double)j - 0.5, width = (double)(problem.size[Y] - 2);

    return problem.force / (2 * problem.viscosity) * y * (width - y);
}

HPF_FUNCTION bool in_sphere(channel_problem problem, hpf_index i, hpf_index j, hpf_index k)
{
    const double x = (double)i - 0.25 * (double)(problem.size[X] - 1);
    const double y = (double)j - 0.5 * (double)(problem.size[Y] - 1);
    const double z = (double)k - 0.5 * (double)(problem.size[Z] - 1);

    return x * x + y * y + z * z < problem.radius * problem.radius;
}

/* Fluid at rest. `solid` is 1 or 0. */
HPF_FUNCTION void start_cell(channel_problem problem, hpf_field_double f, hpf_field_double solid,
                             hpf_index i, hpf_index j, hpf_index k)
{
    HPF_AT(solid, i, j, k) = in_wall(problem, j) || in_sphere(problem, i, j, k);
    FOR_VELOCITIES(q, 0, 1)
        HPF_AT(f, i, j, k, q) = weight_of(q);
}

/* sum + c x, for a c of -1, 0 or 1 that the compiler knows. Adding to -0.0 costs nothing either. */
HPF_FUNCTION double add_signed(double sum, int c, double x)
{
    return c == 0 ? sum : c > 0 ? sum + x : sum - x;
}

/* Gather the populations that arrive in a cell, and collide them. A solid cell sends each one back:
 * that is a collision with the rates 0 and 2, towards rest. */
HPF_FUNCTION void update_cell(collision fluid, hpf_field_double next, hpf_field_double f,
                              hpf_field_double solid, hpf_index i, hpf_index j, hpf_index k)
{
    const double is_solid = HPF_AT(solid, i, j, k), is_fluid = 1 - is_solid;
    const double even = is_fluid * fluid.even, odd = is_fluid * fluid.odd + 2 * is_solid;
    double in[VELOCITIES], u[3] = {0.5 * fluid.force, -0.0, -0.0}, drive[3];

    FOR_VELOCITIES(q, 0, 1)
        in[q] = HPF_AT(f, i - velocity[q][X], j - velocity[q][Y], k - velocity[q][Z], q);
    double density = in[0];
    FOR_VELOCITIES(q, 1, 2) {
        density += in[q] + in[q + 1];
        for (int d = X; d <= Z; d++)
            u[d] = add_signed(u[d], velocity[q][d], in[q] - in[q + 1]);
    }
    for (int d = X; d <= Z; d++)
        drive[d] = 3 * is_fluid * fluid.odd * u[d];
    drive[X] += 3 * is_fluid * (1 - 0.5 * fluid.odd) * fluid.force;

    const double rest = density - 1.5 * (u[X] * u[X] + u[Y] * u[Y] + u[Z] * u[Z]);
    HPF_AT(next, i, j, k, 0) = in[0] + even * (weight_of(0) * rest - in[0]);
    FOR_VELOCITIES(q, 1, 2) {
        double along = -0.0, driven = -0.0;

        for (int d = X; d <= Z; d++) {
            along = add_signed(along, velocity[q][d], u[d]);
            driven = add_signed(driven, velocity[q][d], drive[d]);
        }
        const double mean = 0.5 * (in[q] + in[q + 1]);
        const double even_part = mean + even * (weight_of(q) * (rest + 4.5 * along * along) - mean);
        const double odd_part = 0.5 * (1 - odd) * (in[q] - in[q + 1]) + weight_of(q) * driven;

        HPF_AT(next, i, j, k, q) = even_part + odd_part;
        HPF_AT(next, i, j, k, q + 1) = even_part - odd_part;
    }
}

#endif
