/* Brings a use into normal form, and evaluates its subscripts on boxes of iterations. */
#include "loop/use.h"

#include "loop/affine.h"

#include <string.h>

static const hpfi_term *term_at(const hpfi_declared_use *use, size_t term)
{
    return (const hpfi_term *)use->terms.items + term;
}

static hpf_status offsets_to_terms(hpfi_declared_use *use, int ndims)
{
    HPFI_FOR_CELLS(box, &use->offsets) {
        hpfi_term term = {0};
        for (int d = 0; d < ndims; d++) {
            term.first[d] = (hpfi_affine){.shift = box->span[d].first, .divisor = 1};
            term.first[d].scale[d] = 1;
            term.last[d] = term.first[d];
            term.last[d].shift = hpfi_span_last(box->span[d]);
        }
        HPFI_PASS(HPFI_PUSH(&use->terms, &term));
    }
    use->offsets.count = 0;
    return HPF_SUCCESS;
}

typedef struct {
    int follows;
    bool constant, shifts;
} dimension_form;

static dimension_form form_of(const hpfi_declared_use *use, int d)
{
    dimension_form form = {.constant = true, .shifts = true};

    hpfi_affine_indices(&term_at(use, 0)->first[d], &form.follows);
    for (size_t t = 0; t < 2 * use->terms.count; t++) {
        const hpfi_term *term = term_at(use, t / 2);
        const hpfi_affine *end = t % 2 ? &term->last[d] : &term->first[d];
        int index;
        const int indices = hpfi_affine_indices(end, &index);
        if (indices != 1 || index != form.follows)
            form.follows = -1;
        form.constant &= indices == 0;
        form.shifts &= form.follows >= 0 && end->scale[index] == 1 && end->divisor == 1 &&
                       hpfi_abs(end->shift) <= HPFI_LARGEST_OFFSET;
    }
    return form;
}

static hpf_status classify(hpfi_declared_use *use, int ndims, int rank)
{
    unsigned followed = 0;
    bool in_place = rank == ndims;

    use->subscripted = use->shifts = true;
    for (int d = 0; d < rank; d++) {
        const dimension_form form = form_of(use, d);
        use->follows[d] = form.follows;
        in_place &= form.follows == d;
        if (form.constant)
            continue;
        use->shifts = use->shifts && form.shifts && !(followed >> form.follows & 1);
        followed |= use->shifts ? 1U << form.follows : 0;
    }
    use->shifts &= followed == (1U << ndims) - 1;
    for (size_t t = 0; use->shifts && t < use->terms.count; t++) {
        const hpfi_term *term = term_at(use, t);
        hpfi_cells box = {0};
        for (int d = 0; d < rank; d++)
            if (use->follows[d] >= 0)
                box.span[use->follows[d]] =
                    hpfi_span_between(term->first[d].shift, term->last[d].shift);
        HPFI_PASS(HPFI_PUSH(&use->offsets, &box));
    }
    if (use->shifts && in_place) {
        use->subscripted = false;
        hpfi_vector_free(&use->terms);
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_use_init(hpfi_declared_use *use, const hpf_use *declared, int ndims)
{
    const hpf_array *array = declared->array;
    const int rank = array->map->ndims;
    hpfi_use_text text = {0};

    *use = (hpfi_declared_use){.scratch = declared->access == HPF_SCRATCH};
    HPFI_PASS(HPFI_CHECK_RESERVED(declared, "a use"));
    if ((unsigned)declared->access > HPF_SCRATCH)
        return HPFI_FAIL(HPF_ERR_ARG, "%d is not a kind of access to %s", (int)declared->access,
                         array->label);
    use->access = use->scratch ? HPF_UPDATE : declared->access;
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        use->follows[d] = rank == ndims && d < rank ? d : -1;
    if ((use->anywhere = hpfi_offsets_mean_anywhere(declared->offsets)))
        return HPF_SUCCESS;

    const hpf_status status = hpfi_offsets_parse(declared->offsets, ndims, array, &text);
    use->offsets = text.offsets;
    use->terms = text.terms;
    use->wraps = text.wraps;
    use->may_copy = use->access == HPF_READ && (text.wraps || text.terms.count > 0);
    use->shifts = true;
    HPFI_PASS(status);
    if (use->wraps && use->access != HPF_READ)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "only a read can wrap; store to %s at the iteration's own "
                         "cell, and wrap what is read",
                         array->label);
    if (use->terms.count > 0) {
        HPFI_PASS(offsets_to_terms(use, ndims));
        HPFI_PASS(classify(use, ndims, rank));
    }
    HPFI_FOR_CELLS(box, &use->offsets)
        hpfi_cells_enclose(&use->reach, ndims, box);
    return HPF_SUCCESS;
}

void hpfi_use_free(hpfi_declared_use *use)
{
    hpfi_vector_free(&use->offsets);
    hpfi_vector_free(&use->terms);
}

/* Past any stored cell, and small enough for the arithmetic of spans. */
#define FARTHEST (HPFI_INDEX_LIMIT + HPFI_INDEX_LIMIT / 2)

/* A range with gaps takes a box for each of its cells, so a wider one counts as having none. */
enum { WIDEST_WITH_GAPS = 8 };

/* The least or the greatest value over a box. */
static hpf_index extreme(const hpfi_affine *value, const hpfi_cells *iterations, bool greatest)
{
    hpfi_wide sum = value->shift;

    for (int d = 0; d < HPF_MAX_DIMS; d++) {
        const hpf_index scale = value->scale[d];
        if (scale != 0)
            sum += (hpfi_wide)scale * ((scale > 0) == greatest ? hpfi_span_last(iterations->span[d])
                                                               : iterations->span[d].first);
    }
    if (value->divisor > 1)
        sum = sum / value->divisor - (sum % value->divisor < 0);
    if (sum > FARTHEST)
        return FARTHEST;
    return sum < -FARTHEST ? -FARTHEST : (hpf_index)sum;
}

static void subscript_cells(const hpfi_affine *first, const hpfi_affine *last,
                            const hpfi_cells *iterations, hpfi_span *base, hpfi_span *by)
{
    const hpf_index lo = extreme(first, iterations, false), hi = extreme(last, iterations, true);
    int index;

    *base = hpfi_span_between(lo, hi);
    *by = hpfi_span_between(0, 0);
    if (hpfi_affine_indices(first, &index) != 1 || first->divisor > 1 || last->divisor > 1 ||
        memcmp(first->scale, last->scale, sizeof first->scale) != 0 || lo == -FARTHEST ||
        hi == FARTHEST || hi == -FARTHEST || lo == FARTHEST)
        return;
    const hpfi_span span = iterations->span[index];
    const hpf_index step = span.count > 1 ? span.step * hpfi_abs(first->scale[index]) : 1;
    const hpf_index width = last->shift - first->shift + 1;
    if (width > WIDEST_WITH_GAPS && width < step)
        return;
    *base = hpfi_span_make(lo, span.count, step);
    *by = hpfi_span_between(0, width - 1);
}

bool hpfi_term_cells(const hpfi_declared_use *use, size_t term, int rank,
                     const hpfi_cells *iterations, hpfi_cells *base, hpfi_cells *by)
{
    if (!use->subscripted) {
        *base = *iterations;
        *by = ((const hpfi_cells *)use->offsets.items)[term];
        return true;
    }
    const hpfi_term *ends = term_at(use, term);
    for (int d = 0; d < rank; d++)
        subscript_cells(&ends->first[d], &ends->last[d], iterations, &base->span[d], &by->span[d]);
    return !hpfi_cells_are_empty(base, rank);
}

bool hpfi_use_is_exact(const hpfi_declared_use *use, int d)
{
    if (use->anywhere || use->follows[d] < 0)
        return false;
    if (!use->subscripted)
        return use->reach.span[d].first == 0 && use->reach.span[d].count == 1;
    hpfi_affine index = {.divisor = 1};
    index.scale[use->follows[d]] = 1;
    for (size_t t = 0; t < use->terms.count; t++)
        if (memcmp(&term_at(use, t)->first[d], &index, sizeof index) != 0 ||
            memcmp(&term_at(use, t)->last[d], &index, sizeof index) != 0)
            return false;
    return true;
}

uint64_t hpfi_use_hash(const hpfi_declared_use *use, int ndims, uint64_t hash)
{
    if (use->wraps)
        hash = hpfi_hash_word(hash, 1);
    if (use->subscripted)
        return hpfi_hash_bytes(hash, use->terms.items, use->terms.count * sizeof(hpfi_term));
    HPFI_FOR_CELLS(box, &use->offsets)
        hash = hpfi_hash_bytes(hash, box->span, (size_t)ndims * sizeof *box->span);
    return hash;
}
