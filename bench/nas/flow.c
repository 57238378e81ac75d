/* The exact and the initial state of BT, LU and SP, and their verification. */
#include "nas/flow.h"

#include <math.h>
#include <stdio.h>

/* Each component of the exact solution is a constant plus a quartic in each coordinate. */
static const double constant[COMPONENTS] = {2, 1, 2, 2, 5};
static const double quartic[COMPONENTS][AXES][4] = {
    {{0, 5, 0.02, 0.5}, {0, 3, 0.01, 0.4}, {4, 0.5, 0.03, 0.3}},
    {{0, 1, 0.01, 0.4}, {0, 2, 0.03, 0.3}, {0, 3, 0.02, 0.5}},
    {{2, 0, 0.04, 0.3}, {0, 2, 0.03, 0.5}, {0, 3, 0.05, 0.4}},
    {{2, 0, 0.03, 0.2}, {0, 2, 0.05, 0.1}, {0, 3, 0.04, 0.3}},
    {{4, 0.1, 0.05, 0.1}, {3, 0.4, 0.04, 0.3}, {2, 0.3, 0.03, 0.2}}};

double flow_exact(hpf_index n, int m, const hpf_index point[AXES])
{
    double value = constant[m];

    for (int axis = 0; axis < AXES; axis++) {
        const double x = (double)point[axis] / (double)(n - 1), *c = quartic[m][axis];
        value += x * (c[0] + x * (c[1] + x * (c[2] + x * c[3])));
    }
    return value;
}

double flow_initial(hpf_index n, int m, const hpf_index point[AXES])
{
    double value = 0;

    for (int axis = 0; axis < AXES; axis++) {
        const double x = (double)point[axis] / (double)(n - 1);
        hpf_index low[] = {point[X], point[Y], point[Z]}, high[] = {point[X], point[Y], point[Z]};

        if (point[axis] == 0 || point[axis] == n - 1)
            return flow_exact(n, m, point);
        low[axis] = 0;
        high[axis] = n - 1;
        const double between = (1 - x) * flow_exact(n, m, low) + x * flow_exact(n, m, high);
        value += between - value * between;
    }
    return value;
}

static void verify_norms(nas_run *run, const char *kind, hpf_index n, const double squares[],
                         const double official[])
{
    for (int m = 0; m < COMPONENTS; m++) {
        char name[32];

        snprintf(name, sizeof name, "%s_%d", kind, m + 1);
        nas_verify(run, name, sqrt(squares[m] / pow((double)(n - 2), 3)), official[m], 1e-8);
    }
}

void flow_verify(nas_run *run, const flow_class *problem, const flow_norms *squares)
{
    verify_norms(run, "residual", problem->n, squares->residual, problem->official.residual);
    verify_norms(run, "error", problem->n, squares->error, problem->official.error);
}
