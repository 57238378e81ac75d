/* Sorts the offsets of an ordered loop by their signs, which is all that its order depends on. */
#include "loop/ordered/dependences.h"

#include "loop/affine.h"
#include "loop/subscripts.h"

#include <string.h>

/* Split a box of offsets into boxes that have one sign, or are zero, in each dimension. */
static hpf_status split_by_sign(hpfi_cells box, int d, hpfi_vector *parts)
{
    if (d < 0)
        return HPFI_PUSH(parts, &box);
    const hpfi_span all = box.span[d];
    const hpfi_span by_sign[] = {hpfi_span_clip(all, -HPFI_FAR, -1), hpfi_span_clip(all, 0, 0),
                                 hpfi_span_clip(all, 1, HPFI_FAR)};

    for (int s = 0; s < 3; s++) {
        box.span[d] = by_sign[s];
        if (by_sign[s].count > 0)
            HPFI_PASS(split_by_sign(box, d - 1, parts));
    }
    return HPF_SUCCESS;
}

/* Negative for offsets to earlier iterations in an ordered dimension; 0 in a free one. */
static int sign_in_order(const hpfi_declaration *declaration, const hpfi_cells *offsets, int d)
{
    const hpf_index offset = offsets->span[d].first;
    return declaration->order[d] * ((offset > 0) - (offset < 0));
}

/* The dimension that carries offsets of one sign, or -1 if no ordered one does. */
static int carrier(const hpfi_declaration *declaration, const hpfi_cells *offsets)
{
    for (int position = declaration->ndims; position-- > 0;)
        if (sign_in_order(declaration, offsets, declaration->by_speed[position]) != 0)
            return declaration->by_speed[position];
    return -1;
}

static bool reads_earlier(const hpfi_declaration *declaration, const hpfi_cells *offsets)
{
    const int d = carrier(declaration, offsets);
    return d >= 0 && sign_in_order(declaration, offsets, d) < 0;
}

static bool is_cut_by_ranks(const hpfi_declaration *declaration, int d)
{
    return declaration->home->dim[d].parts > 1;
}

/* The offsets of one sign that a use has. */
static hpf_status list_offsets(const hpfi_declaration *declaration, int use, hpfi_vector *listed)
{
    const hpfi_vector *offsets = &declaration->use[use].offsets;
    hpfi_vector parts = {0};
    hpf_status status = HPF_SUCCESS;

    for (size_t term = 0; term < offsets->count; term++) {
        parts.count = 0;
        HPFI_TRY(split_by_sign(((const hpfi_cells *)offsets->items)[term], declaration->ndims - 1,
                               &parts));
        HPFI_FOR_CELLS(part, &parts)
            HPFI_TRY(HPFI_PUSH(listed, (&(hpfi_flow){use, term, *part})));
    }
done:
    hpfi_vector_free(&parts);
    return status;
}

bool hpfi_use_has_flows(const hpfi_declaration *declaration, int use)
{
    const hpfi_declared_use *reader = &declaration->use[use];

    if (!declaration->ordered || reader->access == HPF_WRITE || reader->copied)
        return false;
    for (int u = 0; u < declaration->uses; u++)
        if (declaration->array[u] == declaration->array[use] &&
            declaration->use[u].access != HPF_READ &&
            hpfi_uses_shift_alike(&declaration->use[u], reader))
            return true;
    return false;
}

typedef struct {
    const hpfi_declaration *declaration;
    hpfi_dependences *found;
    unsigned opposed_by[HPF_MAX_DIMS]; /* for each carrying dimension */
} analysis;

/* The most that offsets of one sign move along `d` for a step along the carrying dimension. */
static hpf_index slope_of(const hpfi_cells *offsets, int carrying, int d)
{
    const hpfi_span along = offsets->span[carrying], across = offsets->span[d];

    return hpfi_ceil_div(hpfi_max(hpfi_abs(across.first), hpfi_abs(hpfi_span_last(across))),
                         hpfi_min(hpfi_abs(along.first), hpfi_abs(hpfi_span_last(along))));
}

static hpf_status add_offsets(analysis *a, const hpfi_flow *flow)
{
    const hpfi_declaration *declaration = a->declaration;
    const int carrying = carrier(declaration, &flow->offsets);
    const int sign = carrying < 0 ? 0 : sign_in_order(declaration, &flow->offsets, carrying);

    for (int d = 0; d < declaration->ndims; d++) {
        if (flow->offsets.span[d].first == 0)
            continue;
        if (carrying < 0 && (!declaration->whole[d] || is_cut_by_ranks(declaration, d)))
            return HPFI_FAIL(HPF_ERR_ARG,
                             "iterations read cells of %s that others with the same ordered "
                             "indices store to; give the %s dimension an order too",
                             declaration->array[flow->use]->label, hpfi_ordinal(d));
        a->found->crossed |= 1U << d;
        if (carrying < 0 || sign_in_order(declaration, &flow->offsets, d) == sign)
            continue;
        a->opposed_by[carrying] |= 1U << d;
        a->found->skew[d] = hpfi_max(a->found->skew[d], slope_of(&flow->offsets, carrying, d));
    }
    if (sign < 0)
        return HPFI_PUSH(&a->found->flows[HPFI_FORWARD], flow);
    return sign > 0 && declaration->returns ? HPFI_PUSH(&a->found->flows[HPFI_BACK], flow)
                                            : HPF_SUCCESS;
}

static hpf_status add_use(analysis *a, int use)
{
    hpfi_vector listed = {0};
    hpf_status status = list_offsets(a->declaration, use, &listed);

    for (size_t i = 0; status == HPF_SUCCESS && i < listed.count; i++)
        status = add_offsets(a, (const hpfi_flow *)listed.items + i);
    hpfi_vector_free(&listed);
    return status;
}

/* Iterations that meet through subscripts do so at any distance, in either direction. */
static void add_subscripts(analysis *a)
{
    const hpfi_declaration *declaration = a->declaration;
    int carrying = -1;

    a->found->crossed |= declaration->carries;
    for (int position = declaration->ndims; position-- > 0;) {
        const int d = declaration->by_speed[position];
        if (carrying < 0 && declaration->carries >> d & 1 && declaration->order[d])
            carrying = d;
    }
    if (carrying >= 0)
        a->opposed_by[carrying] |= declaration->carries & ~(1U << carrying);
}

static hpf_status limit_cuts(const analysis *a, int carrying)
{
    const hpfi_declaration *declaration = a->declaration;
    bool thin = declaration->order[carrying] && declaration->section[carrying].step != 1;

    for (int d = 0; d < declaration->ndims; d++)
        if (a->opposed_by[carrying] >> d & 1)
            thin |= is_cut_by_ranks(declaration, d) || !declaration->order[d];
    if (thin && declaration->whole[carrying])
        return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                         "the loop must run one %c at a time, for its offsets or its step, so the "
                         "%s dimension cannot be whole",
                         hpfi_index_name(carrying), hpfi_ordinal(carrying));
    a->found->opposed |= a->opposed_by[carrying];
    a->found->thin |= (unsigned)thin << carrying;
    a->found->uncut |= (thin ? 0 : a->opposed_by[carrying]) | (unsigned)declaration->whole[carrying]
                                                                  << carrying;
    return HPF_SUCCESS;
}

/* A dimension that must be both thin and uncut is cut under thin blocks of the slower ones. */
static hpf_status resolve_cuts(const analysis *a)
{
    const hpfi_declaration *declaration = a->declaration;
    hpfi_dependences *found = a->found;

    for (int position = 0; position < declaration->ndims; position++) {
        const int d = declaration->by_speed[position];
        if (!(a->opposed_by[d] & found->thin))
            continue;
        if (declaration->whole[d])
            return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                             "the loop must run one %c at a time, so the %s dimension cannot be "
                             "whole",
                             hpfi_index_name(d), hpfi_ordinal(d));
        found->thin |= 1U << d;
    }
    found->uncut &= ~found->thin;
    return HPF_SUCCESS;
}

static void keep_usable_skews(const analysis *a)
{
    const hpfi_declaration *declaration = a->declaration;
    hpfi_dependences *found = a->found;
    unsigned barred = declaration->carries;

    for (int position = 0; position < declaration->ndims; position++)
        if (declaration->order[declaration->by_speed[position]])
            found->outermost = declaration->by_speed[position];
    for (int d = 0; d < declaration->ndims; d++)
        barred |= (d == found->outermost ? 0 : a->opposed_by[d]) | (unsigned)declaration->whole[d]
                                                                       << d;
    for (int d = 0; d < declaration->ndims; d++)
        if (found->thin || barred >> d & 1 || barred >> found->outermost & 1)
            found->skew[d] = 0;
}

static hpf_status check_use(const hpfi_declaration *declaration, int u)
{
    const hpfi_declared_use *use = &declaration->use[u];
    const hpf_array *array = declaration->array[u];

    if (use->scratch && !hpfi_use_stores_in_place(declaration, u))
        return HPFI_FAIL(HPF_ERR_ARG,
                         "%s is scratch, so needs constant offsets that include the iteration's "
                         "own cell",
                         array->label);
    for (int d = 0; use->scratch && d < declaration->ndims; d++)
        if (!declaration->home->dim[d].contiguous)
            return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                             "%s is scratch, which a CYCLIC or INDIRECT home cannot have; declare "
                             "it as updated",
                             array->label);
    for (int v = 0; use->access != HPF_READ && v < declaration->uses; v++) {
        const hpfi_declared_use *other = &declaration->use[v];
        if (declaration->array[v] != array)
            continue;
        if (use->scratch && (!other->scratch || !hpfi_uses_shift_alike(use, other)))
            return HPFI_FAIL(HPF_ERR_ARG,
                             "%s is scratch, so its other uses must be too, with the "
                             "same subscripts but for offsets",
                             array->label);
        if (use->shifts && !hpfi_use_stores_in_place(declaration, u) &&
            (v != u || use->access != HPF_WRITE || use->offsets.count > 1 ||
             hpfi_cells_volume(&use->reach, declaration->ndims) > 1))
            return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                             "an ordered loop must store to the iteration's own cell of %s; shift "
                             "the section instead",
                             array->label);
    }
    return HPF_SUCCESS;
}

static hpf_status check_loop(const hpfi_declaration *declaration)
{
    for (int d = 0; d < declaration->ndims; d++) {
        if (declaration->margin || declaration->expand[d].lo != 0 || declaration->expand[d].hi != 0)
            return HPFI_FAIL(HPF_ERR_ARG,
                             "an ordered loop runs each iteration once, so cannot expand or be a "
                             "margin");
        if (declaration->order[d] && !declaration->home->dim[d].contiguous)
            return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                             "the %s dimension is CYCLIC or INDIRECT, so cannot have an order; "
                             "distribute it in blocks",
                             hpfi_ordinal(d));
    }
    for (int u = 0; u < declaration->uses; u++)
        HPFI_PASS(check_use(declaration, u));
    return hpfi_uses_check_unaliased(declaration);
}

hpf_status hpfi_dependences_find(const hpfi_declaration *declaration, hpfi_dependences *dependences)
{
    analysis a = {declaration, dependences, {0}};

    *dependences = (hpfi_dependences){0};
    HPFI_PASS(check_loop(declaration));
    for (int u = 0; u < declaration->uses; u++) {
        const hpfi_declared_use *use = &declaration->use[u];
        dependences->unknown |= use->anywhere && use->access != HPF_READ;
        if (hpfi_use_has_flows(declaration, u))
            HPFI_PASS(add_use(&a, u));
    }
    add_subscripts(&a);
    for (int d = 0; d < declaration->ndims; d++)
        HPFI_PASS(limit_cuts(&a, d));
    HPFI_PASS(resolve_cuts(&a));
    keep_usable_skews(&a);
    return HPF_SUCCESS;
}

void hpfi_dependences_free(hpfi_dependences *dependences)
{
    hpfi_vector_free(&dependences->flows[HPFI_FORWARD]);
    hpfi_vector_free(&dependences->flows[HPFI_BACK]);
}

hpfi_cells hpfi_flow_cells(const hpfi_declaration *declaration, const hpfi_flow *flow,
                           const hpfi_cells *iterations)
{
    const hpfi_declared_use *use = &declaration->use[flow->use];
    const hpf_array *array = declaration->array[flow->use];
    hpfi_cells cells = {0}, by;

    (void)hpfi_term_cells(use, flow->term, array->map->ndims, iterations, &cells, &by);
    for (int d = 0; d < array->map->ndims; d++)
        if (!use->scratch && !array->map->dim[d].contiguous)
            cells.span[d] = (hpfi_span){array->view.first[d], array->view.count[d], 1};
        else if (use->follows[d] >= 0)
            cells.span[d] = iterations->span[use->follows[d]];
    return cells;
}

static hpf_status add_old_cells(const hpfi_declaration *declaration, const hpfi_flow *flow,
                                const hpfi_cells *share, int rank, hpfi_vector *region)
{
    const hpfi_map *map = declaration->array[flow->use]->map;
    const hpfi_cells owned = hpfi_owned_cells(map, rank);
    hpfi_cells section = {0};
    hpfi_vector read = {0};
    hpf_status status;

    memcpy(section.span, declaration->section, sizeof section.span);
    HPFI_TRY(hpfi_region_add_moved(&read, declaration->ndims, share, &flow->offsets));
    if (reads_earlier(declaration, &flow->offsets))
        HPFI_TRY(hpfi_cells_subtract(&read, declaration->ndims, &section));
    HPFI_FOR_CELLS(box, &read) {
        hpfi_cells cells = hpfi_flow_cells(declaration, flow, box);
        for (int d = 0; d < map->ndims; d++)
            if (!map->dim[d].contiguous)
                cells.span[d] = owned.span[d];
        HPFI_TRY(hpfi_region_add(region, map->ndims, &cells));
    }
done:
    hpfi_vector_free(&read);
    return status;
}

hpf_status hpfi_use_old_cells(const hpfi_declaration *declaration, int use, int rank,
                              hpfi_vector *region)
{
    hpfi_vector listed = {0};
    hpfi_cells share, expanded;
    hpf_status status;

    hpfi_declaration_share(declaration, rank, &share, &expanded);
    if (hpfi_cells_are_empty(&share, declaration->ndims))
        return HPF_SUCCESS;
    share = hpfi_iterations_enclosing(declaration, share);
    HPFI_TRY(list_offsets(declaration, use, &listed));
    for (size_t i = 0; i < listed.count; i++)
        HPFI_TRY(
            add_old_cells(declaration, (const hpfi_flow *)listed.items + i, &share, rank, region));
done:
    hpfi_vector_free(&listed);
    return status;
}
