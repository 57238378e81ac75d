/* The kernels of the forces and the steps, for the host or a GPU. */
#include "hpfbench/bodies.h"

#include <hpfrt/kernel.h>
#include <math.h>

HPF_FUNCTION double softened_square(double dx, double dy)
{
    return dx * dx + dy * dy + SOFTENING * SOFTENING;
}

HPF_FUNCTION double inverse_cube(double dx, double dy)
{
    return 1 / (softened_square(dx, dy) * sqrt(softened_square(dx, dy)));
}

HPF_KERNEL(pull_of_one)
{
    const double *one = (const double *)box->argument, xj = one[X], yj = one[Y], mj = one[MASS];
    HPF_FIELDS(box, double, ax, ay, x, y);
    HPF_FOR(box, (i), {
        const double dx = xj - HPF_AT(x, i), dy = yj - HPF_AT(y, i), f = inverse_cube(dx, dy);
        HPF_AT(ax, i) += mj * f * dx;
        HPF_AT(ay, i) += mj * f * dy;
    });
}

/* The pull of j on i replaces the position of i. */
HPF_KERNEL(pull_of_pairs)
{
    HPF_FIELDS(box, double, xi, yi, xj, yj, mj);
    HPF_FOR(box, (i, j), {
        const double dx = HPF_AT(xj, i, j) - HPF_AT(xi, i, j);
        const double dy = HPF_AT(yj, i, j) - HPF_AT(yi, i, j);
        const double f = HPF_AT(mj, i, j) * inverse_cube(dx, dy);
        HPF_AT(xi, i, j) = f * dx;
        HPF_AT(yi, i, j) = f * dy;
    });
}

HPF_KERNEL(pull_of_visitor)
{
    const bool mutual = *(const bool *)box->argument;
    HPF_FIELDS(box, double, x, y, m, ax, ay, vx, vy, vm, vax, vay);
    HPF_FOR(box, (i), {
        const double dx = HPF_AT(vx, i) - HPF_AT(x, i), dy = HPF_AT(vy, i) - HPF_AT(y, i);
        const double f = inverse_cube(dx, dy);
        HPF_AT(ax, i) += HPF_AT(vm, i) * f * dx;
        HPF_AT(ay, i) += HPF_AT(vm, i) * f * dy;
        if (mutual) {
            HPF_AT(vax, i) -= HPF_AT(m, i) * f * dx;
            HPF_AT(vay, i) -= HPF_AT(m, i) * f * dy;
        }
    });
}

HPF_KERNEL(potential_of_visitor)
{
    HPF_FIELDS(box, double, x, y, m);
    const hpf_field_double vx = HPF_FIELD(box, VECTORS + X, double),
                           vy = HPF_FIELD(box, VECTORS + Y, double),
                           vm = HPF_FIELD(box, VECTORS + MASS, double);
    HPF_FOR_REDUCE(box, (i), ((SUM, double, energy)), {
        const double dx = HPF_AT(vx, i) - HPF_AT(x, i), dy = HPF_AT(vy, i) - HPF_AT(y, i);
        energy -= HPF_AT(m, i) * HPF_AT(vm, i) / sqrt(softened_square(dx, dy));
    });
}

HPF_KERNEL(kick_and_drift)
{
    const setting set = *(const setting *)box->argument;
    HPF_FIELDS(box, double, x, y, m, ax, ay, vx, vy);
    (void)m;
    HPF_FOR(box, (i), {
        HPF_AT(vx, i) += set.kick * HPF_AT(ax, i);
        HPF_AT(vy, i) += set.kick * HPF_AT(ay, i);
        HPF_AT(x, i) += set.drift * HPF_AT(vx, i);
        HPF_AT(y, i) += set.drift * HPF_AT(vy, i);
    });
}
