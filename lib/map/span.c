/* Arithmetic on evenly spaced indices. */
#include "map/span.h"

hpfi_span hpfi_span_positions(hpfi_span span, hpf_index lo, hpf_index hi)
{
    const hpf_index near = span.step > 0 ? lo : hi, far = span.step > 0 ? hi : lo;
    const hpf_index first = hpfi_max(hpfi_ceil_div(near - span.first, span.step), 0);
    const hpf_index last = hpfi_min(hpfi_floor_div(far - span.first, span.step), span.count - 1);

    return first <= last ? hpfi_span_between(first, last) : (hpfi_span){0, 0, 1};
}

hpfi_span hpfi_span_ascending(hpfi_span span)
{
    if (span.step > 0)
        return span;
    return hpfi_span_make(span.count > 0 ? hpfi_span_last(span) : span.first, span.count,
                          -span.step);
}

/* The x in [0, modulus) with a * x = 1, for coprime arguments. */
static hpf_index modular_inverse(hpf_index a, hpf_index modulus)
{
    hpf_index rest = modulus, next_rest = a % modulus, x = 0, next_x = 1;

    while (next_rest != 0) {
        const hpf_index quotient = rest / next_rest;
        const hpf_index later_rest = rest % next_rest, later_x = x - quotient * next_x;
        rest = next_rest;
        next_rest = later_rest;
        x = next_x;
        next_x = later_x;
    }
    return hpfi_modulo(x, modulus);
}

hpfi_span hpfi_span_intersect(hpfi_span a, hpfi_span b)
{
    const hpfi_span none = {hpfi_max(a.first, b.first), 0, 1};

    if (a.count == 0 || b.count == 0)
        return none;
    if (a.step == 1 && b.step == 1)
        return hpfi_span_between(none.first, hpfi_min(hpfi_span_last(a), hpfi_span_last(b)));
    const hpfi_span inside = hpfi_span_positions(a, b.first, hpfi_span_last(b));
    if (inside.count == 0)
        return none;
    a = hpfi_span_slice(a, inside.first, inside.count);
    if (b.step == 1)
        return a;

    /* The positions k of `a` with k * a.step = b.first - a.first, modulo b.step. */
    const hpf_index divisor = hpfi_gcd(a.step, b.step), period = b.step / divisor;
    const hpf_index gap = hpfi_modulo(b.first - a.first, b.step);
    if (gap % divisor != 0)
        return none;
    const hpf_index k = (hpf_index)((hpfi_wide)(gap / divisor) *
                                    modular_inverse(a.step / divisor, period) % period);
    if (k >= a.count)
        return none;
    const hpf_index count = (a.count - 1 - k) / period + 1;
    return (hpfi_span){a.first + k * a.step, count, count < 2 ? 1 : a.step * period};
}
