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

/* What flows along dimension d adds to component c, `a`, where the velocity along d is `by`. */
#define SHIFTED(a, c, m, d, n)                                                                     \
    HPF_AT(a, i + (m) * ((c) == 0) + (n) * ((d) == 0), j + (m) * ((c) == 1) + (n) * ((d) == 1),    \
           k + (m) * ((c) == 2) + (n) * ((d) == 2))
HPF_FUNCTION double inflow(flow f, hpf_field_double a, int c, hpf_field_double by, int d,
                           hpf_index i, hpf_index j, hpf_index k)
{
    const double below = SHIFTED(a, c, 0, d, -1), here = HPF_AT(a, i, j, k),
                 above = SHIFTED(a, c, 0, d, 1);
    const double in = (below + here) * (SHIFTED(by, c, 0, d, -1) + SHIFTED(by, c, 1, d, -1));
    const double out = (here + above) * (SHIFTED(by, c, 0, d, 0) + SHIFTED(by, c, 1, d, 0));
    return f.per_h[d] / 4 * (in - out) +
           f.viscosity * f.per_h[d] * f.per_h[d] * (below + above - (here + here));
}

#define ACCELERATION(a, c)                                                                         \
    (inflow(f, a, c, u, 0, i, j, k) + inflow(f, a, c, v, 1, i, j, k) +                             \
     inflow(f, a, c, w, 2, i, j, k))

#define STEP(a, acceleration, last)                                                                \
    (HPF_AT(a, i, j, k) + (f.fresh * (acceleration) + f.old * HPF_AT(last, i, j, k)))

/* Here and below all loads come before the stores, so that a GPU can overlap them. */
HPF_KERNEL(predict)
{
    const flow f = *(const flow *)box->argument;
    HPF_FIELDS(box, double, next_u, next_v, next_w, last_u, last_v, last_w, u, v, w);
    HPF_FOR(box, (i, j, k), {
        const double du = ACCELERATION(u, 0) + f.force, dv = ACCELERATION(v, 1);
        const double dw = ACCELERATION(w, 2) * (k == f.wall ? 0.0 : 1.0);
        const double x = STEP(u, du, last_u), y = STEP(v, dv, last_v), z = STEP(w, dw, last_w);
        HPF_AT(next_u, i, j, k) = x, HPF_AT(next_v, i, j, k) = y, HPF_AT(next_w, i, j, k) = z;
        HPF_AT(last_u, i, j, k) = du, HPF_AT(last_v, i, j, k) = dv, HPF_AT(last_w, i, j, k) = dw;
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
