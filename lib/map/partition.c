/* The least bound under which greedy parts hold all the items, by bisection, and then even cuts
 * within that bound. */
#include "map/partition.h"

#include "base/arith.h"

static int64_t heaviest(const hpfi_strips *strips, hpf_index begin, hpf_index end)
{
    const int64_t *first = strips->before + begin * strips->strips;
    const int64_t *last = strips->before + end * strips->strips;
    int64_t most = 0;

    for (hpf_index s = 0; s < strips->strips; s++)
        most = hpfi_max(most, last[s] - first[s]);
    return most;
}

/* The far end of the longest part from `start` that keeps within the bound. */
static hpf_index reach(const hpfi_strips *strips, hpf_index start, int direction, int64_t bound)
{
    hpf_index fits = 0, most = direction > 0 ? strips->items - start : start;

    while (fits < most) {
        const hpf_index length = most - (most - fits) / 2, end = start + direction * length;
        if (heaviest(strips, hpfi_min(start, end), hpfi_max(start, end)) <= bound)
            fits = length;
        else
            most = length - 1;
    }
    return start + direction * fits;
}

static int64_t least_bound(const hpfi_strips *strips, int parts)
{
    int64_t lo = 0, hi = heaviest(strips, 0, strips->items);

    while (lo < hi) {
        const int64_t bound = lo + (hi - lo) / 2;
        hpf_index end = 0;
        for (int p = 0; p < parts && end < strips->items; p++)
            end = reach(strips, end, 1, bound);
        if (end == strips->items)
            hi = bound;
        else
            lo = bound + 1;
    }
    return lo;
}

static int64_t total_before(const hpfi_strips *strips, hpf_index item)
{
    int64_t total = 0;

    for (hpf_index s = 0; s < strips->strips; s++)
        total += strips->before[item * strips->strips + s];
    return total;
}

/* The first place with at least this weight before it; past the items if there is none. */
static hpf_index first_with(const hpfi_strips *strips, int64_t weight)
{
    hpf_index lo = 0, hi = strips->items + 1;

    while (lo < hi) {
        const hpf_index middle = lo + (hi - lo) / 2;
        if (total_before(strips, middle) < weight)
            lo = middle + 1;
        else
            hi = middle;
    }
    return lo;
}

static hpf_index clamp(hpf_index value, hpf_index lo, hpf_index hi)
{
    return hpfi_min(hpfi_max(value, lo), hi);
}

/* The place nearest to `p` equal shares of the weight, and among items of none, of the items. */
static hpf_index even_cut(const hpfi_strips *strips, int p, int parts)
{
    const int64_t wanted = (int64_t)((hpfi_wide)total_before(strips, strips->items) * p / parts);
    const hpf_index above = first_with(strips, wanted);
    const int64_t more = total_before(strips, above);
    const int64_t less = total_before(strips, hpfi_max(above - 1, 0));
    const int64_t nearest = wanted - less < more - wanted ? less : more;

    return clamp(hpfi_share_start(strips->items, p, parts), first_with(strips, nearest),
                 first_with(strips, nearest + 1) - 1);
}

int64_t hpfi_partition(const hpfi_strips *strips, int parts, hpf_index cut[])
{
    const hpf_index items = strips->items;
    const int64_t bound = least_bound(strips, parts);

    /* First the earliest places from which the later parts can still hold the rest. */
    cut[parts] = items;
    for (int p = parts - 1; p > 0; p--)
        cut[p] = reach(strips, cut[p + 1], -1, bound);
    cut[0] = 0;
    for (int p = 1; p < parts; p++) {
        if (items <= parts) {
            cut[p] = hpfi_min(p, items);
            continue;
        }
        cut[p] = clamp(even_cut(strips, p, parts), hpfi_max(cut[p], cut[p - 1] + 1),
                       hpfi_min(reach(strips, cut[p - 1], 1, bound), items - (parts - p)));
    }
    return bound;
}
