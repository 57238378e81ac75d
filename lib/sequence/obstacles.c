/* What keeps a loop out of tiles. */
#include "sequence/internal.h"

static const char SCATTERED[] = "has a CYCLIC or INDIRECT dimension";

static bool is_zero(hpfi_span reach)
{
    return reach.first == 0 && reach.count == 1;
}

/* Whether a loop stores to an array that iterations in other tiles read. */
static bool works_in_place(const hpfi_declaration *loop, int u)
{
    for (int v = 0; v < loop->uses; v++)
        for (int d = 0; loop->array[v] == loop->array[u] && d < loop->ndims; d++)
            if (loop->use[v].access != HPF_WRITE && !loop->whole[d] &&
                !(is_zero(loop->use[u].reach.span[d]) && is_zero(loop->use[v].reach.span[d])))
                return true;
    return false;
}

static bool reads_diagonally(const hpfi_declaration *loop, const hpf_array *array)
{
    for (int u = 0; u < loop->uses; u++)
        HPFI_FOR_CELLS(offsets, &loop->use[u].offsets) {
            int moving = 0;
            for (int d = 0; d < loop->ndims; d++)
                moving += !is_zero(offsets->span[d]);
            if (moving > 1 && loop->array[u] == array)
                return true;
        }
    return false;
}

static bool reads_beyond_bounds(const hpfi_declaration *loop, const hpf_array *array)
{
    for (int u = 0; u < loop->uses; u++)
        for (int a = 0; loop->array[u] == array && a < array->map->ndims; a++) {
            const hpfi_dim *dim = &array->map->dim[a];
            const int d = loop->use[u].follows[a];
            if (!loop->use[u].shifts)
                return true;
            if (d < 0)
                continue;
            const hpfi_span reach = loop->use[u].reach.span[d];
            if (loop->unbound[d] || loop->section[d].first + reach.first < dim->lo ||
                hpfi_span_last(loop->section[d]) + hpfi_span_last(reach) > hpfi_dim_hi(dim))
                return true;
        }
    return false;
}

/* Tiles fill boundary cells as they go, and so perhaps from elements that the same loop has already
 * changed in another tile. A colour stores only to its own cells, and to none that its periodic
 * neighbours read; and without diagonals, a boundary cell is read only in its source's tile. */
static bool spoils_boundary(const hpfi_declaration *loop, const hpf_array *array)
{
    const bool coloured = loop->colouring.count > 0;

    if (!reads_beyond_bounds(loop, array) || (coloured && !reads_diagonally(loop, array)))
        return false;
    for (int d = 0; d < array->map->ndims; d++)
        for (int side = 0; side < 2; side++) {
            const hpf_boundary_kind kind = hpfi_rule_kind(array, d, side);
            if (kind != HPF_NO_BOUNDARY && kind != HPF_CONSTANT &&
                !(coloured && kind == HPF_PERIODIC))
                return true;
        }
    return false;
}

static bool stores_beyond_rule(const hpfi_declaration *loop, int u, int array_dim)
{
    const hpf_array *array = loop->array[u];
    const hpfi_dim *dim = &array->map->dim[array_dim];
    const int d = loop->use[u].follows[array_dim];

    if (d < 0 || loop->section[d].count == 0)
        return false;
    const hpf_width beyond = loop->unbound[d] ? loop->expand[d] : (hpf_width){0, 0};
    /* At its offsets, an update stores only to elements that the rank owns. */
    const hpfi_span reach =
        loop->use[u].access == HPF_WRITE ? loop->use[u].reach.span[d] : hpfi_span_between(0, 0);
    return (hpfi_rule_kind(array, array_dim, 0) &&
            loop->section[d].first - beyond.lo + reach.first < dim->lo) ||
           (hpfi_rule_kind(array, array_dim, 1) &&
            hpfi_span_last(loop->section[d]) + beyond.hi + hpfi_span_last(reach) >
                hpfi_dim_hi(dim));
}

static const char *why_not_shifting(const hpfi_declaration *loop, int u)
{
    const hpf_array *array = loop->array[u];

    for (int d = 0; d < array->map->ndims; d++) {
        const hpf_width shadow = array->options.shadow[d];
        if (!array->map->dim[d].contiguous)
            return SCATTERED;
        if (loop->use[u].follows[d] < 0 && (array->map->dim[d].parts > 1 || shadow.lo || shadow.hi))
            return "has a constant subscript in a dimension that is distributed or has a shadow";
    }
    if (loop->use[u].access == HPF_READ)
        return NULL;
    if (works_in_place(loop, u) && spoils_boundary(loop, array))
        return "reads its neighbours' elements of an array that it stores to, and whose boundary "
               "cells are made from its elements";
    for (int d = 0; d < array->map->ndims; d++)
        if (stores_beyond_rule(loop, u, d))
            return "stores beyond a bound that has a rule";
    return NULL;
}

static bool updates_halo(const hpfi_loop *loop, const hpf_array *array)
{
    for (size_t i = 0; i < loop->requests.list.count; i++)
        if (((const hpfi_halo_request *)loop->requests.list.items)[i].array == array)
            return true;
    return false;
}

static const char *why_not_with(const hpfi_loop *loop, int u)
{
    const hpf_array *array = loop->declaration.array[u];
    const hpfi_declared_use *use = &loop->declaration.use[u];

    if (array->parent)
        return "uses a view";
    if (use->wraps || hpfi_use_is_private(use))
        return "has a wrap, or subscripts that need a private copy";
    if (use->shifts)
        return why_not_shifting(&loop->declaration, u);
    if (use->access != HPF_READ)
        return "stores at \"*\", or at subscripts other than offsets and components";
    if (!use->anywhere && updates_halo(loop, array))
        return "reads shadow cells at subscripts other than offsets and components";
    /* The shadows of a distributed array would change under it. */
    if (use->anywhere && array->map->copies != array->map->ranks)
        return "uses \"*\" on an array that is distributed";
    return NULL;
}

const char *hpfi_why_not_chained(const hpfi_loop *loop)
{
    const hpfi_declaration *declared = &loop->declaration;

    if (declared->ordered)
        return "has an order";
    for (int d = 0; d < declared->ndims; d++) {
        if (!declared->home->dim[d].contiguous)
            return SCATTERED;
        if (declared->margin || declared->expand[d].lo < 0 || declared->expand[d].hi < 0)
            return "is a margin or is shrunk";
        if (declared->whole[d] && declared->home->dim[d].parts > 1)
            return "keeps a distributed dimension whole";
    }
    for (int u = 0; u < declared->uses; u++)
        if (why_not_with(loop, u))
            return why_not_with(loop, u);
    return NULL;
}
