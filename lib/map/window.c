/* The cells of one part of a cyclic dimension: a window of `width` cells that recurs every
 * `period`. Questions about a progression of cells take logarithmic time. */
#include "map/internal.h"

__extension__ typedef unsigned __int128 natural;

/* The sum of (step * k + offset) / divisor over k in [0, count). Each round takes out the whole
 * quotients and then counts the same lattice points by rows instead of columns, as Euclid would. */
static natural floor_sum(natural count, natural divisor, natural step, natural offset)
{
    natural sum = 0;

    while (count > 0) {
        sum += step / divisor * (count * (count - 1) / 2) + offset / divisor * count;
        step %= divisor;
        const natural top = step * count + offset % divisor, old_divisor = divisor;
        if (top < divisor)
            break;
        count = top / divisor;
        offset = top % divisor;
        divisor = step;
        step = old_divisor;
    }
    return sum;
}

/* How many of the cells 0 to end - 1 are in the window. */
static hpf_index cells_before(hpfi_window window, hpf_index end)
{
    return end / window.period * window.width + hpfi_min(end % window.period, window.width);
}

hpf_index hpfi_window_count(hpfi_window window, hpf_index count)
{
    if (window.step == 1)
        return cells_before(window, window.phase + count) - cells_before(window, window.phase);

    /* A cell is inside just when moving back by the width crosses a multiple of the period. */
    const natural period = (natural)window.period, step = (natural)window.step;
    const uint64_t ahead = (uint64_t)(window.phase + window.period);
    return (hpf_index)(floor_sum((natural)count, period, step, ahead) -
                       floor_sum((natural)count, period, step, ahead - (uint64_t)window.width));
}

/* The least k with k * step modulo `period` in [lo, hi], where 0 < lo <= hi < period; or -1. If no
 * multiple of the step lies in the range itself, the number of wraps solves a smaller problem. */
static hpf_index first_multiple(hpf_index step, hpf_index period, hpf_index lo, hpf_index hi)
{
    if (step == 0)
        return -1;
    const hpf_index unwrapped = hpfi_ceil_div(lo, step);
    if (unwrapped <= hi / step)
        return unwrapped;
    const hpf_index wraps = first_multiple(period % step, step, step - hi % step, step - lo % step);
    return wraps < 0 ? -1 : (hpf_index)(((hpfi_wide)period * wraps + lo + step - 1) / step);
}

hpf_index hpfi_window_first(hpfi_window window)
{
    if (window.phase < window.width)
        return 0;
    if (window.width == 0)
        return -1;
    const hpf_index distance = window.period - window.phase;
    return first_multiple(window.step, window.period, distance, distance + window.width - 1);
}
