/* Checks a loop's colours, and turns one colour of a box into boxes with steps. */
#include "loop/colours.h"

#include "loop/subscripts.h"

#include <inttypes.h>

/* The boxes of one colour interleave, so they take turns on strips that stay in the cache. */
enum { STRIP_CELLS = 16 << 10 };

/* A set of colours, with `by` added to each. */
static uint64_t rotated(uint64_t set, hpf_index by, int count)
{
    const int shift = (int)hpfi_modulo(by, count);
    const uint64_t all = UINT64_MAX >> (HPFI_MOST_COLOURS - count);

    return shift == 0 ? set : (set << shift | set >> (count - shift)) & all;
}

/* Whether a box of distances has one that keeps the colour and leaves the `whole` dimensions. */
static bool joins_one_colour(const hpfi_declaration *declaration, const hpfi_cells *distances)
{
    const hpfi_colouring *colouring = &declaration->colouring;
    uint64_t staying = 1, leaving = 0; /* the changes of colour that either kind can make */

    for (int d = 0; d < declaration->ndims; d++) {
        const hpfi_span span = distances->span[d];
        uint64_t stays = 0, leaves = 0;
        for (hpf_index by = span.first; by <= hpfi_span_last(span); by++) {
            const uint64_t moved = rotated(staying, by * colouring->weight[d], colouring->count);
            leaves |= rotated(leaving, by * colouring->weight[d], colouring->count);
            if (by == 0 || declaration->whole[d])
                stays |= moved;
            else
                leaves |= moved;
        }
        staying = stays;
        leaving = leaves;
    }
    return leaving & 1;
}

static hpf_status check_pair(const hpfi_declaration *declaration, int store, int other)
{
    const hpfi_colouring *colouring = &declaration->colouring;
    const hpfi_declared_use *use = &declaration->use[other];
    const hpf_array *array = declaration->array[store];

    if (!hpfi_use_stores_in_place(declaration, store) &&
        (store != other || use->access != HPF_WRITE))
        return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                         "a loop with colours reads %s, so must store to the iteration's own cell "
                         "of it; shift the section instead",
                         array->label);
    if (use->access == HPF_WRITE)
        return HPF_SUCCESS;
    HPFI_FOR_CELLS(offsets, &use->offsets)
        if (joins_one_colour(declaration, offsets))
            return HPFI_FAIL(HPF_ERR_ARG,
                             "an offset of %s joins two iterations of one colour; use more "
                             "colours, such as mod(i + 2*j, 4) for box(1), or an order",
                             array->label);
    for (int d = 0; d < array->map->ndims; d++) {
        const int dim = use->follows[d];
        const hpf_index extent = array->map->dim[d].extent;
        if (dim >= 0 && (use->wraps || array->periodic >> d & 1) && !hpfi_use_is_exact(use, d) &&
            extent % colouring->count * colouring->weight[dim] % colouring->count != 0)
            return HPFI_FAIL(HPF_ERR_SHAPE,
                             "the colours do not repeat round the %" PRId64 " periodic indices in "
                             "the %s dimension of %s; make that a multiple of %d",
                             extent, hpfi_ordinal(d), array->label, colouring->count);
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_colours_check(const hpfi_declaration *declaration)
{
    for (int d = 0; d < declaration->ndims; d++) {
        if (declaration->colouring.weight[d] != 0 && !declaration->home->dim[d].contiguous)
            return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                             "the colours depend on the %s dimension, which is CYCLIC or INDIRECT; "
                             "distribute it in blocks, or use sections with steps",
                             hpfi_ordinal(d));
        if (declaration->order[d])
            return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                             "a loop cannot have both colours and an order; keep the %s dimension "
                             "whole instead",
                             hpfi_ordinal(d));
    }
    for (int u = 0; u < declaration->uses; u++)
        for (int v = 0; declaration->use[u].access != HPF_READ && v < declaration->uses; v++)
            if (declaration->array[v] == declaration->array[u] &&
                hpfi_uses_shift_alike(&declaration->use[u], &declaration->use[v]))
                HPFI_PASS(check_pair(declaration, u, v));
    return hpfi_uses_check_unaliased(declaration);
}

typedef struct {
    hpfi_kernel_caller caller; /* without the colouring */
    const hpfi_colouring *colouring;
    hpfi_cells strip, stepped;
    int thread;
    struct hpf_partials *partials;
} painter;

/* After how many of a span's indices its colours repeat. */
static hpf_index period_of(const hpfi_colouring *colouring, int d, hpfi_span span)
{
    const hpf_index change = span.step % colouring->count * colouring->weight[d];
    return colouring->count / hpfi_gcd(change, colouring->count);
}

static void call_classes(painter *p, int d, hpf_index colour)
{
    const int count = p->colouring->count;

    if (d < 0) {
        if (colour % count == p->caller.colour)
            hpfi_call_kernel(&p->caller, &p->stepped, p->thread, p->partials);
        return;
    }
    const hpfi_span all = p->strip.span[d];
    const hpf_index period = period_of(p->colouring, d, all);
    for (hpf_index n = 0; n < hpfi_min(period, all.count); n++) {
        const hpf_index first = all.first + n * all.step;
        p->stepped.span[d] =
            hpfi_span_make(first, hpfi_ceil_div(all.count - n, period), all.step * period);
        call_classes(p, d - 1, colour + hpfi_modulo(first, count) * p->colouring->weight[d]);
    }
}

void hpfi_call_coloured(const hpfi_kernel_caller *caller, const hpfi_cells *cells, int thread,
                        struct hpf_partials *partials)
{
    const int ndims = caller->box.ndims, slowest = caller->declaration->by_speed[ndims - 1];
    const hpfi_span all = cells->span[slowest];
    painter p = {*caller, caller->colouring, *cells, *cells, thread, partials};
    hpf_index thickness = all.count;

    if (hpfi_cells_are_empty(cells, ndims))
        return;
    p.caller.colouring = NULL;
    p.caller.solid = false;
    if (!caller->box.device && !caller->declaration->whole[slowest] && ndims > 1) {
        const double layers = STRIP_CELLS * (double)all.count / hpfi_cells_volume(cells, ndims);
        thickness = hpfi_round_up((hpf_index)layers + 1, period_of(p.colouring, slowest, all));
    }
    for (hpf_index at = 0; at < all.count; at += thickness) {
        p.strip.span[slowest] = hpfi_span_slice(all, at, hpfi_min(thickness, all.count - at));
        call_classes(&p, ndims - 1, p.colouring->shift);
    }
}
