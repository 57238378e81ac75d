/* Whether a loop's arrays are mapped closely enough to its home. */
#include "loop/internal.h"

#include "loop/subscripts.h"

#include "array/view.h"

#include <inttypes.h>

/* Whether a part owns every index of `span` that `from_part` of another dimension owns. */
static hpf_status owns_all(const hpfi_dim *dim, int part, const hpfi_dim *from, int from_part,
                           hpfi_span span, hpf_index offset, bool *owns)
{
    hpfi_vector stretches = {0};
    const hpf_status status = hpfi_dim_stretches(from, from_part, span, &stretches);

    *owns = true;
    for (size_t i = 0; i < stretches.count; i++) {
        const hpfi_span indices = ((const hpfi_stretch *)stretches.items)[i].global;
        for (hpf_index n = 0; *owns && n < indices.count; n++) {
            const hpf_index index = indices.first + n * indices.step + offset;
            *owns = index >= dim->lo && index < dim->lo + dim->extent &&
                    hpfi_dim_holds(dim, part, index);
        }
    }
    hpfi_vector_free(&stretches);
    return status;
}

static hpf_status check_scattered(const hpfi_declaration *declaration, int use, int d,
                                  const hpfi_cells *share)
{
    const hpf_array *array = declaration->array[use];
    const int along = declaration->use[use].follows[d];
    const hpfi_place home = hpfi_map_place(declaration->home, array->group->rank);
    bool owns = true;

    if (!hpfi_use_is_exact(&declaration->use[use], d) || declaration->expand[along].lo > 0 ||
        declaration->expand[along].hi > 0)
        return HPFI_FAIL(HPF_ERR_SHAPE,
                         "the %s dimension of %s is CYCLIC or INDIRECT, so has no shadow for "
                         "offsets or expansion",
                         hpfi_ordinal(d), array->label);
    if (hpfi_cells_are_empty(share, declaration->ndims) ||
        (along == d && hpfi_map_equal(declaration->home, array->map)))
        return HPF_SUCCESS;
    HPFI_PASS(owns_all(&array->map->dim[d], array->place.part[d], &declaration->home->dim[along],
                       home.part[along], declaration->section[along], 0, &owns));
    if (!owns || !array->place.holds)
        return HPFI_FAIL(HPF_ERR_SHAPE, "the %s dimension of %s is not distributed as the home's",
                         hpfi_ordinal(d), array->label);
    return HPF_SUCCESS;
}

static hpf_status check_box_is_stored(const hpfi_map *home, const hpf_array *array,
                                      const hpfi_cells *box)
{
    const int rank = array->group->rank;
    const hpfi_cells stored = hpfi_stored_cells(array, rank);
    const hpfi_cells owned = hpfi_owned_cells(array->map, rank);

    if (hpfi_cells_are_empty(&stored, array->map->ndims))
        return HPFI_FAIL(HPF_ERR_SHAPE,
                         "rank %d has iterations but stores no cell of %s; align it with the home, "
                         "or give it a shadow and shadow_when_empty",
                         rank, array->label);
    for (int d = 0; d < array->map->ndims; d++)
        if (!hpfi_span_inside(box->span[d], stored.span[d]))
            return HPFI_FAIL(
                HPF_ERR_SHAPE,
                "rank %d touches %" PRId64 ":%" PRId64 " in the %s dimension of %s, which needs a "
                "shadow of %" PRId64 ":%" PRId64 " there; it has %" PRId64 ":%" PRId64 "%s",
                rank, box->span[d].first, hpfi_span_last(box->span[d]), hpfi_ordinal(d),
                array->label, hpfi_max(owned.span[d].first - box->span[d].first, 0),
                hpfi_max(hpfi_span_last(box->span[d]) - hpfi_span_last(owned.span[d]), 0),
                array->view.shadow[d].lo, array->view.shadow[d].hi,
                hpfi_map_equal(array->map, home) ? ""
                                                 : ", and is not mapped as the loop's home is");
    return HPF_SUCCESS;
}

/* Beyond the bounds of a view lie elements of its parent, whose owners may have no iterations. */
static hpf_status check_stores_in_view(const hpfi_declaration *declaration, int use,
                                       const hpfi_cells *hull)
{
    const hpf_array *view = declaration->array[use];
    const hpf_access access = declaration->use[use].access;
    bool unbound = false;

    for (int d = 0; d < declaration->ndims; d++)
        unbound |= declaration->unbound[d];
    if (!view->parent || access == HPF_READ || (access == HPF_UPDATE && !unbound))
        return HPF_SUCCESS;
    for (int d = 0; d < view->map->ndims; d++) {
        const hpfi_dim *dim = &view->map->dim[d];
        if (dim->contiguous && !hpfi_view_spans_parent(view, d) &&
            !hpfi_span_inside(hull->span[d], hpfi_span_between(dim->lo, hpfi_dim_hi(dim))))
            return HPFI_FAIL(HPF_ERR_SHAPE,
                             "the loop stores beyond the bounds of the view %s in its %s "
                             "dimension, to elements of %s; make a wider view",
                             view->label, hpfi_ordinal(d), view->parent->label);
    }
    return HPF_SUCCESS;
}

static hpf_status check_stored(const hpfi_declaration *declaration, int use)
{
    const hpf_array *array = declaration->array[use];
    hpfi_vector touched = {0};
    hpfi_cells hull = {0};
    const hpf_status status =
        hpfi_declaration_touched(declaration, use, array->group->rank, &touched);

    HPFI_FOR_CELLS(box, &touched)
        hpfi_cells_enclose(&hull, array->map->ndims, box);
    hpfi_vector_free(&touched);
    if (status != HPF_SUCCESS || hpfi_cells_are_empty(&hull, array->map->ndims))
        return status;
    HPFI_PASS(check_stores_in_view(declaration, use, &hull));
    return check_box_is_stored(declaration->home, array, &hull);
}

/* Along one dimension and at one offset: whether the loop stores to any element that this rank
 * owns, and whether this rank's `share` of the iterations does all of that. */
static hpf_status compare_stores(const hpfi_declaration *declaration, const hpf_array *array, int d,
                                 hpf_index offset, hpfi_span share, bool *any, bool *all)
{
    const hpfi_dim *dim = &array->map->dim[d], *home = &declaration->home->dim[d];
    const hpfi_span moved = {declaration->section[d].first + offset, declaration->section[d].count,
                             declaration->section[d].step};
    const hpfi_span stored = hpfi_span_clip(moved, dim->lo, hpfi_dim_hi(dim));
    hpfi_vector stretches = {0};
    hpf_status status = hpfi_dim_stretches(dim, array->place.part[d], stored, &stretches);
    bool mine = true;

    for (size_t i = 0; home->contiguous && i < stretches.count; i++) {
        hpfi_span iterations = ((const hpfi_stretch *)stretches.items)[i].global;
        iterations.first -= offset;
        mine &= hpfi_span_inside(iterations, share);
    }
    if (status == HPF_SUCCESS && !home->contiguous)
        status = owns_all(home, hpfi_map_place(declaration->home, array->group->rank).part[d], dim,
                          array->place.part[d], stored, -offset, &mine);
    *any |= stretches.count > 0;
    *all &= mine;
    hpfi_vector_free(&stretches);
    return status;
}

static hpf_status check_stores_at(const hpfi_declaration *declaration, const hpf_array *array,
                                  const hpfi_cells *offsets, const hpfi_cells *share)
{
    bool all = !hpfi_cells_are_empty(share, declaration->ndims);

    for (int d = 0; d < declaration->ndims; d++) {
        bool any = false;
        for (hpf_index n = 0; n < offsets->span[d].count; n++)
            HPFI_PASS(compare_stores(declaration, array, d, offsets->span[d].first + n,
                                     share->span[d], &any, &all));
        if (!any)
            return HPF_SUCCESS;
    }
    if (!all)
        return HPFI_FAIL(HPF_ERR_SHAPE,
                         "rank %d owns elements of %s that only other ranks would store to; "
                         "make its map the home, or expand the loop",
                         array->group->rank, array->label);
    return HPF_SUCCESS;
}

static hpf_status check_stores(const hpfi_declaration *declaration, int use,
                               const hpfi_cells *share)
{
    const hpf_array *array = declaration->array[use];
    hpfi_cells zero;

    for (int d = 0; d < HPF_MAX_DIMS; d++)
        zero.span[d] = hpfi_span_between(0, 0);
    /* An update that includes the iteration's own cell only reads the neighbours' elements. */
    hpfi_cells own = zero;
    const bool at_zero =
        declaration->use[use].access == HPF_UPDATE
            ? hpfi_cells_clip(&own, declaration->ndims, &declaration->use[use].reach)
            : hpfi_use_is_pointwise(declaration, use);

    if (!array->place.holds || (at_zero && hpfi_map_equal(declaration->home, array->map)))
        return HPF_SUCCESS;
    if (at_zero)
        return check_stores_at(declaration, array, &zero, share);
    HPFI_FOR_CELLS(offsets, &declaration->use[use].offsets)
        HPFI_PASS(check_stores_at(declaration, array, offsets, share));
    return HPF_SUCCESS;
}

/* Where the array or the home is CYCLIC or INDIRECT, compare the indices by their number, since
 * check_scattered() has found the home's among the array's. Those dimensions are then left out. */
static hpf_status check_scattered_stores(const hpfi_declaration *declaration, int use,
                                         hpfi_vector *stored, hpfi_vector *mine, bool *all)
{
    const hpf_array *array = declaration->array[use];
    const hpfi_place place = hpfi_map_place(declaration->home, array->group->rank);

    for (int d = 0; d < array->map->ndims; d++) {
        const int along = declaration->use[use].follows[d];
        const hpfi_dim *dim = &array->map->dim[d];
        if (along < 0 || (dim->contiguous && declaration->home->dim[along].contiguous))
            continue;
        if (dim->contiguous)
            return HPFI_FAIL(HPF_ERR_SHAPE,
                             "the %s dimension of %s is not distributed as the home's; align it, "
                             "or make its map the home",
                             hpfi_ordinal(d), array->label);
        const hpfi_span section = declaration->section[along];
        const hpf_index owned = hpfi_dim_count_in(
            dim, array->place.part[d], hpfi_span_clip(section, dim->lo, hpfi_dim_hi(dim)));
        if (owned == 0)
            stored->count = 0;
        *all &=
            owned == hpfi_dim_count_in(&declaration->home->dim[along], place.part[along], section);
        const hpfi_span any = hpfi_owned_cells(array->map, array->group->rank).span[d];
        for (size_t i = 0; i < stored->count; i++)
            ((hpfi_cells *)stored->items)[i].span[d] = any;
        for (size_t i = 0; i < mine->count; i++)
            ((hpfi_cells *)mine->items)[i].span[d] = any;
    }
    return HPF_SUCCESS;
}

static hpf_status check_subscripted_stores(const hpfi_declaration *declaration, int use,
                                           const hpfi_cells *share)
{
    const hpf_array *array = declaration->array[use];
    const hpfi_cells owned = hpfi_owned_cells(array->map, array->group->rank);
    const hpfi_cells iterations = hpfi_iterations_enclosing(declaration, *share);
    hpfi_vector stored = {0}, mine = {0}, missed = {0};
    hpfi_cells section = {0};
    bool all = true;
    hpf_status status;

    if (!array->place.holds)
        return HPF_SUCCESS;
    for (int d = 0; d < declaration->ndims; d++)
        section.span[d] = declaration->section[d];
    HPFI_TRY(hpfi_use_stored_cells(declaration, use, &section, &stored));
    HPFI_TRY(hpfi_use_stored_cells(declaration, use, &iterations, &mine));
    HPFI_TRY(check_scattered_stores(declaration, use, &stored, &mine, &all));
    HPFI_FOR_CELLS(box, &stored) {
        hpfi_cells cells = *box;
        if (hpfi_cells_clip(&cells, array->map->ndims, &owned))
            HPFI_TRY(HPFI_PUSH(&missed, &cells));
    }
    if (all)
        HPFI_TRY(hpfi_region_subtract(&missed, array->map->ndims, &mine));
    if (missed.count > 0)
        status = HPFI_FAIL(HPF_ERR_SHAPE,
                           "rank %d owns elements of %s that only other ranks would store to; "
                           "align it with the home as its subscripts say, or make its map the home",
                           array->group->rank, array->label);
done:
    hpfi_vector_free(&stored);
    hpfi_vector_free(&mine);
    hpfi_vector_free(&missed);
    return status;
}

/* The owners of the shadow cells that a rank reads must work out that rank's iterations. */
static hpf_status check_iterations_known(const hpfi_map *home, const hpf_array *array)
{
    for (int d = 0; d < array->map->ndims; d++) {
        const hpf_width shadow = array->options.shadow[d];
        if (array->map->dim[d].parts > 1 && (shadow.lo != 0 || shadow.hi != 0) &&
            hpfi_map_check_whole_table(home, "filling its shadow") != HPF_SUCCESS)
            return HPFI_FAIL(HPF_ERR_UNSUPPORTED, "%s is not mapped as the home, and %s",
                             array->label, hpfi_message());
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_use_check_conformance(const hpfi_declaration *declaration, int use)
{
    const hpf_array *array = declaration->array[use];
    hpfi_cells share, expanded;

    if (declaration->use[use].anywhere || declaration->use[use].scratch)
        return HPF_SUCCESS;
    if (declaration->use[use].access != HPF_WRITE)
        HPFI_PASS(check_iterations_known(declaration->home, array));
    hpfi_declaration_share(declaration, array->group->rank, &share, &expanded);
    /* A shrunken loop and its margin store to the share between them. */
    for (int d = 0; d < declaration->ndims; d++)
        if (expanded.span[d].count > 0)
            share.span[d] = hpfi_span_between(
                hpfi_min(share.span[d].first, expanded.span[d].first),
                hpfi_max(hpfi_span_last(share.span[d]), hpfi_span_last(expanded.span[d])));
    for (int d = 0; d < array->map->ndims; d++)
        if (!array->map->dim[d].contiguous)
            HPFI_PASS(check_scattered(declaration, use, d, &share));
    HPFI_PASS(check_stored(declaration, use));
    HPFI_PASS(hpfi_use_check_shared_views(declaration, use));
    if (declaration->use[use].access == HPF_READ)
        return HPF_SUCCESS;
    if (declaration->use[use].subscripted)
        return check_subscripted_stores(declaration, use, &share);
    return check_stores(declaration, use, &share);
}
