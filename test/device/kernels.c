/* Compiled once for the host and once for the GPU. The values are whole numbers, so that sums do
 * not depend on their order. */
#include "hpfrt/kernel.h"

HPF_KERNEL(mix)
{
    HPF_FIELDS(box, int64_t, next, u);
    HPF_FOR_REDUCE(box, (i, j), ((SUM, int64_t, total)), {
        HPF_AT(next, i, j) = (HPF_AT(u, i - 2, j - 1) + 3 * HPF_AT(u, i + 1, j) -
                              7 * HPF_AT(u, i + 2, j + 1) + i * j) %
                             1009;
        total += HPF_AT(next, i, j);
    });
}

HPF_KERNEL(relax)
{
    HPF_FIELDS(box, int64_t, u, other);
    HPF_FOR(box, (i, j), {
        HPF_AT(u, i, j) = (HPF_AT(u, i - 1, j) + 3 * HPF_AT(u, i + 1, j) + 5 * HPF_AT(u, i, j - 1) +
                           7 * HPF_AT(u, i, j + 1) + HPF_AT(other, j + 50, i / 2 + 1)) %
                          1009;
    });
}

HPF_KERNEL(slope)
{
    HPF_FIELDS(box, int64_t, u);
    HPF_FOR(box, (i, j), { HPF_AT(u, i, j) = 5 * i - j; });
}

HPF_KERNEL(wall)
{
    HPF_FIELDS(box, int64_t, u);
    HPF_FOR(box, (i, j, k), { HPF_AT(u, i, j, k) = 5 * i - j + 31 * k; });
}

/* Each iteration counts, and in a way that shows a wrong index. */
#define TALLY(indices, number)                                                                     \
    HPF_FOR_REDUCE(box, indices, ((SUM, int64_t, sum), (MAX, float, top), (MIN, int64_t, low)), {  \
        const int64_t term = (number)*7919 % 1000003;                                              \
        sum += term * term;                                                                        \
        top = (float)term > top ? (float)term : top;                                               \
        low = -term < low ? -term : low;                                                           \
    })

HPF_KERNEL(tally) /* NOLINT(readability-function-size): it counts the macros' expansions */
{
    if (box->ndims == 1)
        TALLY((i), i);
    else if (box->ndims == 2)
        TALLY((i, j), i + 31 * j);
    else if (box->ndims == 3)
        TALLY((i, j, k), i + 31 * j + 977 * k);
    else
        TALLY((i, j, k, l), i + 31 * j + 977 * k + 30011 * l);
}
