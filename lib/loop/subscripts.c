/* Which cells a loop's iterations touch through subscripts, and whether that keeps them
 * independent. */
#include "loop/subscripts.h"

#include "array/view.h"
#include "loop/affine.h"

#include <string.h>

hpf_status hpfi_use_cells(const hpfi_declaration *declaration, int use,
                          const hpfi_cells *iterations, hpfi_vector *region)
{
    const hpfi_declared_use *declared = &declaration->use[use];
    const int rank = declaration->array[use]->map->ndims;
    hpfi_cells base = {0}, by = {0};

    if (hpfi_cells_are_empty(iterations, declaration->ndims))
        return HPF_SUCCESS;
    for (size_t t = 0; t < hpfi_use_term_count(declared); t++)
        if (hpfi_term_cells(declared, t, rank, iterations, &base, &by))
            HPFI_PASS(hpfi_region_add_moved(region, rank, &base, &by));
    return HPF_SUCCESS;
}

bool hpfi_use_touches(const hpfi_declaration *declaration, int use, const hpfi_cells *iterations,
                      const hpf_index cell[])
{
    const hpfi_declared_use *declared = &declaration->use[use];
    const int rank = declaration->array[use]->map->ndims;
    hpfi_cells base, by;

    for (size_t t = 0; t < hpfi_use_term_count(declared); t++) {
        bool inside = hpfi_term_cells(declared, t, rank, iterations, &base, &by);
        for (int d = 0; inside && d < rank; d++)
            inside = hpfi_span_clip(base.span[d], cell[d] - hpfi_span_last(by.span[d]),
                                    cell[d] - by.span[d].first)
                         .count > 0;
        if (inside)
            return true;
    }
    return false;
}

hpfi_cells hpfi_iterations_enclosing(const hpfi_declaration *declaration, hpfi_cells cells)
{
    for (int d = 0; d < declaration->ndims; d++)
        if (!declaration->home->dim[d].contiguous && cells.span[d].count > 0)
            cells.span[d] = declaration->section[d];
    return cells;
}

hpf_status hpfi_use_cells_of_rank(const hpfi_declaration *declaration, int use, int rank,
                                  hpfi_vector *region)
{
    hpfi_vector iterations = {0};
    hpfi_cells all = {0};
    hpf_status status;

    if (hpfi_map_directory(declaration->home)) {
        /* Other ranks' parts are not known here, so each counts as the whole section. */
        memcpy(all.span, declaration->section, sizeof all.span);
        HPFI_TRY(HPFI_PUSH(&iterations, &all));
    } else {
        HPFI_TRY(hpfi_declaration_iterations(declaration, rank, &iterations));
    }
    HPFI_FOR_CELLS(box, &iterations) {
        const hpfi_cells cells = hpfi_iterations_enclosing(declaration, *box);
        HPFI_TRY(hpfi_use_cells(declaration, use, &cells, region));
    }
done:
    hpfi_vector_free(&iterations);
    return status;
}

bool hpfi_use_stores_in_place(const hpfi_declaration *declaration, int use)
{
    const hpfi_declared_use *declared = &declaration->use[use];

    for (int d = 0; declared->shifts && d < declaration->ndims; d++) {
        const hpfi_span reach = declared->reach.span[d];
        if (reach.first > 0 || hpfi_span_last(reach) < 0 ||
            (declared->access == HPF_WRITE && reach.count > 1))
            return false;
    }
    return declared->shifts;
}

hpf_status hpfi_use_stored_cells(const hpfi_declaration *declaration, int use,
                                 const hpfi_cells *iterations, hpfi_vector *region)
{
    const hpfi_declared_use *declared = &declaration->use[use];
    const int rank = declaration->array[use]->map->ndims;
    hpfi_cells base = {0}, by = {0};

    if (!hpfi_use_stores_in_place(declaration, use))
        return hpfi_use_cells(declaration, use, iterations, region);
    if (hpfi_cells_are_empty(iterations, declaration->ndims))
        return HPF_SUCCESS;
    for (size_t t = 0; t < hpfi_use_term_count(declared); t++) {
        if (!hpfi_term_cells(declared, t, rank, iterations, &base, &by))
            continue;
        for (int d = 0; d < rank; d++)
            if (declared->follows[d] >= 0) {
                base.span[d] = iterations->span[declared->follows[d]];
                by.span[d] = hpfi_span_between(0, 0);
            }
        HPFI_PASS(hpfi_region_add_moved(region, rank, &base, &by));
    }
    return HPF_SUCCESS;
}

bool hpfi_uses_shift_alike(const hpfi_declared_use *a, const hpfi_declared_use *b)
{
    return a->shifts && b->shifts && memcmp(a->follows, b->follows, sizeof a->follows) == 0;
}

/* The dimension of the array that follows one of the loop's, or -1. */
static int follower(const hpfi_declared_use *use, int dim)
{
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        if (use->follows[d] == dim)
            return d;
    return -1;
}

/* Whether different indices in the dimension that `d` follows touch different cells, through one
 * use or through either of two. */
static bool keeps_apart(const hpfi_declared_use *a, const hpfi_declared_use *b, int d,
                        hpf_index step)
{
    const int dim = a->follows[d];
    hpf_index scale = 0, lo = HPFI_FAR, hi = -HPFI_FAR;

    if (b->follows[d] != dim)
        return false;
    for (int second = 0; second < 2; second++) {
        const hpfi_declared_use *use = second ? b : a;
        for (size_t t = 0; t < 2 * hpfi_use_term_count(use); t++) {
            hpfi_affine end = {.divisor = 1};
            if (use->subscripted) {
                const hpfi_term *term = (const hpfi_term *)use->terms.items + t / 2;
                end = t % 2 ? term->last[d] : term->first[d];
            } else {
                end.scale[dim] = 1;
                end.shift = t % 2 ? hpfi_span_last(use->reach.span[d]) : use->reach.span[d].first;
            }
            if (end.divisor > 1 || (scale != 0 && end.scale[dim] != scale))
                return false;
            scale = end.scale[dim];
            lo = hpfi_min(lo, end.shift);
            hi = hpfi_max(hi, end.shift);
        }
    }
    return hi - lo < (hpfi_wide)hpfi_abs(scale) * step;
}

static bool meet_along(const hpfi_declaration *declaration, int store, int other, int dim)
{
    const hpfi_declared_use *use = &declaration->use[store];
    const int d = follower(use, dim);

    return declaration->section[dim].count > 1 &&
           (d < 0 ||
            !keeps_apart(use, &declaration->use[other], d, declaration->section[dim].step));
}

bool hpfi_use_repeats_stores(const hpfi_declaration *declaration, int use, int dim)
{
    const hpfi_declared_use *declared = &declaration->use[use];

    return declared->access != HPF_READ && declared->subscripted && !declared->shifts &&
           meet_along(declaration, use, use, dim);
}

static hpf_status check_store_form(const hpfi_declaration *declaration, int u)
{
    const hpfi_declared_use *use = &declaration->use[u];
    const hpf_array *array = declaration->array[u];

    for (int d = 0; d < array->map->ndims; d++) {
        bool constant = true;
        int index;
        for (size_t t = 0; t < use->terms.count; t++) {
            const hpfi_term *term = (const hpfi_term *)use->terms.items + t;
            constant &= hpfi_affine_indices(&term->first[d], &index) == 0 &&
                        hpfi_affine_indices(&term->last[d], &index) == 0;
        }
        if (!constant && (use->follows[d] < 0 || follower(use, use->follows[d]) != d))
            return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                             "the loop stores to %s, so the subscripts of its %s dimension must be "
                             "constant or have one index of their own; loop over its elements "
                             "instead, or use hpf_scatter()",
                             array->label, hpfi_ordinal(d));
    }
    for (int dim = 0; dim < declaration->ndims; dim++) {
        if (!hpfi_use_repeats_stores(declaration, u, dim))
            continue;
        if (!declaration->whole[dim] && !declaration->order[dim])
            return HPFI_FAIL(HPF_ERR_ARG,
                             "iterations with different %c store to one cell of %s; give the %s "
                             "dimension an order, or name a home without it",
                             hpfi_index_name(dim), array->label, hpfi_ordinal(dim));
        if (declaration->home->dim[dim].parts > 1)
            return HPFI_FAIL(HPF_ERR_SHAPE,
                             "iterations with different %c store to one cell of %s, on different "
                             "ranks; do not distribute the %s dimension, or store the terms and "
                             "use hpf_reduce() along it",
                             hpfi_index_name(dim), array->label, hpfi_ordinal(dim));
    }
    return HPF_SUCCESS;
}

static hpf_status find_overlap(const hpfi_declaration *declaration, int store, int other,
                               bool *overlap)
{
    const int rank = declaration->array[store]->map->ndims;
    hpfi_vector stored = {0}, touched = {0};
    hpfi_cells all = {0};
    hpf_status status;

    memcpy(all.span, declaration->section, sizeof all.span);
    HPFI_TRY(hpfi_use_stored_cells(declaration, store, &all, &stored));
    HPFI_TRY(hpfi_use_cells(declaration, other, &all, &touched));
    HPFI_FOR_CELLS(a, &stored)
        HPFI_FOR_CELLS(b, &touched) {
            int d = 0;
            while (d < rank && hpfi_span_intersect(a->span[d], b->span[d]).count > 0)
                d++;
            *overlap |= d == rank;
        }
done:
    hpfi_vector_free(&stored);
    hpfi_vector_free(&touched);
    return status;
}

static hpf_status check_pair(hpfi_declaration *declaration, int store, int other)
{
    const hpfi_declared_use *a = &declaration->use[store];
    hpfi_declared_use *b = &declaration->use[other];
    bool overlap = false;

    if (a->anywhere || b->anywhere || (!a->subscripted && !b->subscripted && !b->may_copy))
        return HPF_SUCCESS;
    HPFI_PASS(find_overlap(declaration, store, other, &overlap));
    b->may_copy &= !overlap;
    for (int dim = 0; overlap && !hpfi_uses_shift_alike(a, b) && dim < declaration->ndims; dim++)
        if (meet_along(declaration, store, other, dim) &&
            ((!declaration->whole[dim] && !declaration->order[dim]) ||
             declaration->home->dim[dim].parts > 1))
            return HPFI_FAIL(HPF_ERR_ARG,
                             "use %d touches cells of %s that iterations with another %c store to; "
                             "read from a copy, leave those cells out of the section, or give the "
                             "%s dimension an order and do not distribute it",
                             other, declaration->array[store]->label, hpfi_index_name(dim),
                             hpfi_ordinal(dim));
        else if (meet_along(declaration, store, other, dim))
            declaration->carries |= 1U << dim;
    return HPF_SUCCESS;
}

/* Views that drop a dimension at different indices may interleave, but share no cell. */
static bool share_cells(const hpf_array *a, const hpf_array *b)
{
    for (int d = 0; a->parent && a->parent == b->parent && d < a->parent->map->ndims; d++) {
        const hpfi_view_axis *x = &a->section->axis[d], *y = &b->section->axis[d];
        if (x->dim < 0 && y->dim < 0 && x->indices.first != y->indices.first)
            return false;
    }
    return a != b && hpfi_arrays_overlap(a, b);
}

hpf_status hpfi_uses_check_unaliased(const hpfi_declaration *declaration)
{
    for (int u = 0; u < declaration->uses; u++)
        for (int v = 0; declaration->use[u].access != HPF_READ && v < declaration->uses; v++)
            if (!declaration->use[u].scratch && !declaration->use[v].scratch &&
                share_cells(declaration->array[u], declaration->array[v]))
                return HPFI_FAIL(HPF_ERR_ARG,
                                 "%s and %s share memory, which hides the dependences of a loop "
                                 "with an order or colours; use one array, at offsets",
                                 declaration->array[u]->label, declaration->array[v]->label);
    return HPF_SUCCESS;
}

hpf_status hpfi_subscripts_check(hpfi_declaration *declaration)
{
    for (int u = 0; u < declaration->uses; u++) {
        const hpfi_declared_use *use = &declaration->use[u];
        if (use->access == HPF_READ)
            continue;
        if (use->subscripted)
            HPFI_PASS(check_store_form(declaration, u));
        for (int dim = 0; dim < declaration->ndims; dim++)
            declaration->carries |= (unsigned)hpfi_use_repeats_stores(declaration, u, dim) << dim;
        for (int v = 0; v < declaration->uses; v++)
            if (v != u && declaration->array[v] == declaration->array[u])
                HPFI_PASS(check_pair(declaration, u, v));
    }
    return HPF_SUCCESS;
}
