/* Choosing the shape of a grid of ranks. */
#include "map/internal.h"

#include "base/memory.h"

#include <stdio.h>

/* No int has more. */
enum { MOST_DIVISORS = 1600 };

/* The best way to spread some number of ranks over the first few dimensions. */
typedef struct {
    hpf_index busy; /* 0: there is none */
    hpfi_wide surface;
    int parts, rest; /* of the last of those dimensions; the divisor left for the others */
} choice;

/* Ascending. */
static int list_divisors(int number, int divisors[])
{
    int count = 0;

    for (int small = 1; (int64_t)small * small <= number; small++)
        if (number % small == 0)
            divisors[count++] = small;
    for (int i = count - 1; i >= 0; i--)
        if (number / divisors[i] != divisors[i])
            divisors[count++] = number / divisors[i];
    return count;
}

/* The best for divisors[total] ranks, given the best for each divisor without this dimension.
 * Larger numbers of parts come first, and keep a tie. */
static choice extend(const choice before[], const int divisors[], int total,
                     const hpfi_grid_need *need, hpf_index cut)
{
    choice best = {0};

    for (int rest = 0; rest <= total; rest++) {
        if (before[rest].busy == 0 || divisors[total] % divisors[rest] != 0)
            continue;
        const int parts = divisors[total] / divisors[rest];
        if (parts < need->least || parts > need->most)
            continue;
        const choice next = {before[rest].busy * hpfi_min(parts, hpfi_max(need->useful, 1)),
                             before[rest].surface + (hpfi_wide)cut * (parts - 1), parts, rest};
        if (next.busy > best.busy || (next.busy == best.busy && next.surface < best.surface))
            best = next;
    }
    return best;
}

static hpf_status refuse(int ranks, int ndims, const hpfi_grid_need needs[])
{
    char shape[HPF_MAX_DIMS * 40] = "";
    int used = 0;

    for (int d = 0; d < ndims; d++)
        used +=
            snprintf(shape + used, sizeof shape - (size_t)used, "%s%s%lld", d ? " x " : "",
                     needs[d].least == needs[d].most ? "" : "at least ", (long long)needs[d].least);
    return HPFI_FAIL(HPF_ERR_ARG,
                     "the distribution needs a grid of %s, which %d rank%s cannot form", shape,
                     ranks, ranks == 1 ? "" : "s");
}

hpf_status hpfi_grid_choose(int ranks, int ndims, const hpfi_grid_need needs[], int parts[])
{
    int divisors[MOST_DIVISORS];
    const int count = list_divisors(ranks, divisors);
    hpf_index volume = 1;
    choice *best = NULL; /* a row per number of dimensions, a column per divisor */

    HPFI_PASS(HPFI_ALLOC(best, (ndims + 1) * count));
    for (int d = 0; d < ndims; d++)
        volume *= hpfi_max(needs[d].extent, 1);
    best[0].busy = 1;
    /* The last dimension must use up the ranks. */
    for (int d = 0; d < ndims; d++)
        for (int total = d < ndims - 1 ? 0 : count - 1; total < count; total++)
            best[(d + 1) * count + total] = extend(best + d * count, divisors, total, &needs[d],
                                                   volume / hpfi_max(needs[d].extent, 1));

    const bool found = best[ndims * count + count - 1].busy > 0;
    for (int d = ndims - 1, total = count - 1; d >= 0; d--) {
        parts[d] = best[(d + 1) * count + total].parts;
        total = best[(d + 1) * count + total].rest;
    }
    free(best);
    return found ? HPF_SUCCESS : refuse(ranks, ndims, needs);
}
