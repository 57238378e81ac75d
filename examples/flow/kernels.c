#include "flow/flow.h"

#include <math.h>

/* Component c of the first velocity at a point; for DECAY, of the velocity at any time. */
HPF_FUNCTION double formula(flow f, int c, hpf_index i, hpf_index j, hpf_index k)
{
    const double x = ((double)i - (c != 0) / 2.0) * f.h[0],
                 y = ((double)j - (c != 1) / 2.0) * f.h[1],
                 z = ((double)k - (c != 2) / 2.0) * f.h[2], t = f.time, bump = z * (2 - z);

    if (f.problem == TAYLOR_GREEN)
        return c == 2 ? 0 : (c == 0 ? sin(x) * cos(y) : -cos(x) * sin(y)) * cos(z);
    if (f.problem == CHANNEL) /* Poiseuille's profile, and wavy rolls along it */
        return c == 0 ? 1.5 * bump
                      : 0.2 * (1 + sin(x)) * bump *
                            (c == 1 ? 2 * (1 - z) * sin(2 * y) : -bump * cos(2 * y));
    /* A Beltrami vortex keeps its shape. This one drifts with the velocity (1, 1/2, 1/4). */
    const double a = x - t, b = y - t / 2, d = z - t / 4;
    const double vortex = c == 0 ? sin(d) + cos(b) : c == 1 ? sin(a) + cos(d) : sin(b) + cos(a);
    return 1.0 / (1 << c) + vortex * exp(-f.viscosity * t) / 2;
}

HPF_KERNEL(start)
{
    const flow f = *(const flow *)box->argument;
    HPF_FIELDS(box, double, u, v, w);
    HPF_FOR(box, (i, j, k), {
        HPF_AT(u, i, j, k) = formula(f, 0, i, j, k);
        HPF_AT(v, i, j, k) = formula(f, 1, i, j, k);
        HPF_AT(w, i, j, k) = k == f.wall ? 0 : formula(f, 2, i, j, k);
    });
}

/* What the flux along dimension d adds to the velocity at `a`. Its carrier is at `by`. The next
 * cell along d is `n` elements on, and along the velocity's own dimension `m`. */
HPF_FUNCTION double inflow(flow f, int d, hpf_index n, const double *by, hpf_index m,
                           const double *a)
{
    const double in = (a[-n] + a[0]) * (by[-n] + by[m - n]), out = (a[0] + a[n]) * (by[0] + by[m]);
    return f.per_h[d] / 4 * (in - out) +
           f.viscosity * f.per_h[d] * f.per_h[d] * (a[-n] + a[n] - 2 * a[0]);
}

/* The fields are made alike, so one offset serves all. Loads come before stores, so that a GPU can
 * overlap them. */
#define AT(a) (a).origin[i + j * row + k * plane]
#define ACCELERATION(a, m)                                                                         \
    (inflow(f, 0, 1, &AT(u), m, &AT(a)) + inflow(f, 1, row, &AT(v), m, &AT(a)) +                   \
     inflow(f, 2, plane, &AT(w), m, &AT(a)))
HPF_KERNEL(predict)
{
    const flow f = *(const flow *)box->argument;
    HPF_FIELDS(box, double, next_u, next_v, next_w, last_u, last_v, last_w, u, v, w);
    const hpf_index row = u.stride[1], plane = u.stride[2];
    HPF_FOR(box, (i, j, k), {
        const double du = ACCELERATION(u, 1) + f.force, dv = ACCELERATION(v, row);
        const double dw = ACCELERATION(w, plane) * (k == f.wall ? 0.0 : 1.0);
        const double x = AT(u) + (f.fresh * du + f.old * AT(last_u));
        const double y = AT(v) + (f.fresh * dv + f.old * AT(last_v));
        const double z = AT(w) + (f.fresh * dw + f.old * AT(last_w));
        AT(next_u) = x, AT(next_v) = y, AT(next_w) = z;
        AT(last_u) = du, AT(last_v) = dv, AT(last_w) = dw;
    });
}

#define DIVERGENCE                                                                                 \
    ((HPF_AT(u, i, j, k) - HPF_AT(u, i - 1, j, k)) * f.per_h[0] +                                  \
     (HPF_AT(v, i, j, k) - HPF_AT(v, i, j - 1, k)) * f.per_h[1] +                                  \
     (HPF_AT(w, i, j, k) - HPF_AT(w, i, j, k - 1)) * f.per_h[2])

HPF_KERNEL(find_source)
{
    const flow f = *(const flow *)box->argument;
    const double rate = 1 / (f.fresh + f.old);
    HPF_FIELDS(box, double, source, u, v, w);
    HPF_FOR(box, (i, j, k), HPF_AT(source, i, j, k) = rate * DIVERGENCE);
}

/* Its result is how many cells the flow crosses in a second, at most. */
HPF_KERNEL(correct)
{
    const flow f = *(const flow *)box->argument;
    const double span = f.fresh + f.old;
    HPF_FIELDS(box, double, u, v, w, p);
    HPF_FOR_REDUCE(box, (i, j, k), ((MAX, double, fastest)), {
        const double here = HPF_AT(p, i, j, k);
        const double x = HPF_AT(u, i, j, k) - span * f.per_h[0] * (HPF_AT(p, i + 1, j, k) - here);
        const double y = HPF_AT(v, i, j, k) - span * f.per_h[1] * (HPF_AT(p, i, j + 1, k) - here);
        const double z = HPF_AT(w, i, j, k) - span * f.per_h[2] * (HPF_AT(p, i, j, k + 1) - here);
        const double rate = fabs(x) * f.per_h[0] + fabs(y) * f.per_h[1] + fabs(z) * f.per_h[2];
        HPF_AT(u, i, j, k) = x, HPF_AT(v, i, j, k) = y, HPF_AT(w, i, j, k) = z;
        fastest = rate > fastest ? rate : fastest;
    });
}

HPF_KERNEL(survey)
{
    const flow f = *(const flow *)box->argument;
    HPF_FIELDS(box, double, u, v, w);
    HPF_FOR_REDUCE(
        box, (i, j, k),
        ((SUM, double, energy), (SUM, double, bulk), (MAX, double, leak), (MAX, double, error)), {
            const double x = HPF_AT(u, i, j, k), y = HPF_AT(v, i, j, k), z = HPF_AT(w, i, j, k);
            energy += (x * x + y * y + z * z) / 2;
            bulk += x;
            leak = fmax(leak, fabs(DIVERGENCE));
            for (int c = 0; c < 3 && f.problem == DECAY; c++)
                error = fmax(error, fabs((c == 0 ? x : c == 1 ? y : z) - formula(f, c, i, j, k)));
        });
}
