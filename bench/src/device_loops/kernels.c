/* The kernels of main.c, compiled by nvcc alone. */
#include <hpfrt/kernel.h>
#include <math.h>

HPF_FUNCTION double relaxed(hpf_field_double u, hpf_field_double f, hpf_index i, hpf_index j,
                            hpf_index k)
{
    return 0.16 * (HPF_AT(u, i - 1, j, k) + HPF_AT(u, i + 1, j, k) + HPF_AT(u, i, j - 1, k) +
                   HPF_AT(u, i, j + 1, k) + HPF_AT(u, i, j, k - 1) + HPF_AT(u, i, j, k + 1)) +
           HPF_AT(f, i, j, k);
}

HPF_KERNEL(start)
{
    HPF_FIELDS(box, double, f);
    HPF_FOR(box, (i, j, k),
            HPF_AT(f, i, j, k) = (double)((7 * i + 131 * j + 1009 * k) % 997) / 997);
}

/* In place if the first two uses are of one array. */
HPF_KERNEL(relax)
{
    HPF_FIELDS(box, double, next, u, f);
    HPF_FOR(box, (i, j, k), HPF_AT(next, i, j, k) = relaxed(u, f, i, j, k));
}

/* A recurrence along the axis that is the argument. */
HPF_KERNEL(carry)
{
    const int axis = *(const int *)box->argument;
    HPF_FIELDS(box, double, u, f);
    HPF_FOR(box, (i, j, k),
            HPF_AT(u, i, j, k) =
                HPF_AT(f, i, j, k) +
                0.5 * HPF_AT(u, i - (axis == 0), j - (axis == 1), k - (axis == 2)));
}

HPF_KERNEL(sum)
{
    HPF_FIELDS(box, double, u, f);
    HPF_FOR_REDUCE(box, (i, j, k), ((SUM, double, total)), total += relaxed(u, f, i, j, k));
}

HPF_KERNEL(largest)
{
    HPF_FIELDS(box, double, u, f);
    HPF_FOR_REDUCE(box, (i, j, k), ((MAX, double, top)), top = fmax(top, relaxed(u, f, i, j, k)));
}
