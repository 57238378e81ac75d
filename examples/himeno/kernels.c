/* The two loops of an iteration, for any target of the kernel macros. */
#define HPF_NEST_LAST_FASTEST
#include <hpfrt/kernel.h>

/* All arrays but p have the layout of wrk2, so one offset serves them. */
#define AT(field) (field).origin[i * wrk2.stride[0] + j * wrk2.stride[1] + k]
#define P(di, dj, dk) HPF_AT(p, i + (di), j + (dj), k + (dk))

/* Store the next iterate in wrk2, and sum gosa as a double. The reference values hold for this
 * order of the additions. */
HPF_KERNEL(relax)
{
    const float omega = 0.8F;
    HPF_FIELDS(box, float, wrk2, p, a0, a1, a2, a3, b0, b1, b2, c0, c1, c2, bnd, wrk1);

    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, double, gosa)), {
        const float s = AT(a0) * P(1, 0, 0) + AT(a1) * P(0, 1, 0) + AT(a2) * P(0, 0, 1) +
                        AT(b0) * (P(1, 1, 0) - P(1, -1, 0) - P(-1, 1, 0) + P(-1, -1, 0)) +
                        AT(b1) * (P(0, 1, 1) - P(0, -1, 1) - P(0, 1, -1) + P(0, -1, -1)) +
                        AT(b2) * (P(1, 0, 1) - P(-1, 0, 1) - P(1, 0, -1) + P(-1, 0, -1)) +
                        AT(c0) * P(-1, 0, 0) + AT(c1) * P(0, -1, 0) + AT(c2) * P(0, 0, -1) +
                        AT(wrk1);
        const float residual = (s * AT(a3) - P(0, 0, 0)) * AT(bnd);

        AT(wrk2) = P(0, 0, 0) + omega * residual;
        gosa += (double)residual * (double)residual;
    });
}

HPF_KERNEL(copy_back)
{
    HPF_FIELDS(box, float, p, wrk2);
    HPF_FOR(box, (i, j, k), P(0, 0, 0) = AT(wrk2));
}
