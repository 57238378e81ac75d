/* Making a view, keeping it true to its parent, and translating between the two. */
#include "array/view.h"

#include "array/layout.h"
#include "array/region.h"
#include "base/key.h"
#include "comm/collective.h"

#include <inttypes.h>

enum { IDLE_VIEWS = 16 }; /* for each parent */

static const hpfi_view_axis *axis_of(const hpf_array *view, int dim)
{
    const hpfi_view_axis *axis = view->section->axis;

    while (axis->dim != dim)
        axis++;
    return axis;
}

static hpf_index index_in_parent(const hpfi_view_axis *axis, hpf_index index)
{
    return axis->indices.first + (index - axis->lo) * axis->indices.step;
}

/* The section as axes of `array` itself, and the view's bounds. */
static hpf_status take_section(const hpf_array *array, const hpf_range section[],
                               const hpf_section_options *options, hpfi_view_axis axis[],
                               hpf_bounds bounds[], int *ndims)
{
    hpfi_span span[HPF_MAX_DIMS];

    HPFI_PASS(HPFI_CHECK_RESERVED(options, "the section's options"));
    HPFI_PASS(hpfi_map_section(array->map, section, array->label, span));
    for (int d = 0; d < array->map->ndims; d++) {
        const hpfi_dim *dim = &array->map->dim[d];
        if (options->drop[d] && span[d].count != 1)
            return HPFI_FAIL(HPF_ERR_SHAPE,
                             "the %s dimension of %s is to be dropped, but the section has %" PRId64
                             " indices there, not one",
                             hpfi_ordinal(d), array->label, span[d].count);
        /* An empty section may name any indices. */
        if (span[d].count == 0)
            span[d] = (hpfi_span){dim->lo, 0, 1};
        else if (span[d].first < dim->lo || span[d].first > hpfi_dim_hi(dim) ||
                 hpfi_span_last(span[d]) < dim->lo || hpfi_span_last(span[d]) > hpfi_dim_hi(dim))
            return HPFI_FAIL(HPF_ERR_ARG, "the section leaves the %s dimension of %s",
                             hpfi_ordinal(d), array->label);
        axis[d] = (hpfi_view_axis){-1, 0, span[d]};
        if (options->drop[d])
            continue;
        axis[d].dim = *ndims;
        axis[d].lo = options->lower ? options->lower[*ndims] : span[d].first;
        if (!hpfi_within_limit(axis[d].lo))
            return HPFI_FAIL(HPF_ERR_LIMIT, "the lower bound %" PRId64 " is past the limit of 2^60",
                             axis[d].lo);
        bounds[(*ndims)++] = (hpf_bounds){axis[d].lo, axis[d].lo + span[d].count - 1};
    }
    if (*ndims == 0)
        return HPFI_FAIL(HPF_ERR_SHAPE, "every dimension of %s is dropped; see hpf_get",
                         array->label);
    return hpfi_bounds_check(*ndims, bounds);
}

/* Turn axes of a view into axes of its parent. */
static void compose(const hpf_array *view, const hpfi_view_axis inner[], hpfi_view_axis axis[])
{
    for (int d = 0; d < view->parent->map->ndims; d++) {
        const hpfi_view_axis *outer = &view->section->axis[d];
        axis[d] = *outer;
        if (outer->dim < 0)
            continue;
        const hpfi_span indices = inner[outer->dim].indices;
        axis[d] = inner[outer->dim];
        axis[d].indices = hpfi_span_make(index_in_parent(outer, indices.first), indices.count,
                                         indices.step * outer->indices.step);
    }
}

static hpf_status make_map(const hpfi_map *parent, const hpfi_view_axis axis[], int ndims,
                           const hpf_bounds bounds[], hpfi_map **map)
{
    hpf_bounds target[HPF_MAX_DIMS];
    const hpfi_alignment_spaces spaces = {ndims, parent->ndims, bounds, target};
    hpfi_alignment inner = {0};

    hpfi_map_bounds(parent, target);
    for (int d = 0; d < parent->ndims; d++) {
        const hpfi_span indices = axis[d].indices;
        const hpf_subscript subscript = {axis[d].dim < 0 ? HPF_ALIGN_CONSTANT : HPF_ALIGN_DIM,
                                         (int)hpfi_max(axis[d].dim, 0), indices.step, 0};
        HPFI_PASS(hpfi_alignment_set(&inner, &spaces, d, subscript,
                                     indices.first - (hpfi_wide)indices.step * axis[d].lo));
    }
    const hpfi_alignment both =
        hpfi_alignment_compose(parent->root, &parent->alignment, target, &inner);
    return hpfi_map_on_template(parent->root, ndims, bounds, &both, map);
}

/* Where a rank's local index of the view lies among its local indices of the parent. */
static hpf_index local_in_parent(const hpf_array *view, const hpfi_place *place, int d,
                                 hpf_index local)
{
    const hpfi_view_axis *axis = &view->section->axis[d];
    const hpfi_dim *dim = &view->parent->map->dim[d];

    if (axis->dim < 0)
        return hpfi_dim_local(dim, axis->indices.first);
    if (axis->indices.count == dim->extent && axis->indices.step == 1)
        return local;
    const hpf_index index =
        hpfi_dim_global(&view->map->dim[axis->dim], place->part[axis->dim], local);
    return hpfi_dim_local(dim, index_in_parent(axis, index));
}

/* The distance in the parent's local indices between this rank's neighbouring elements. */
static hpf_index local_step(const hpf_array *view, int d)
{
    const hpfi_view_axis *axis = &view->section->axis[d];

    if (view->parent->map->dim[d].contiguous || view->view.count[axis->dim] < 2)
        return axis->indices.step;
    return local_in_parent(view, &view->place, d, 1) - local_in_parent(view, &view->place, d, 0);
}

static hpf_status check_evenly_spaced(const hpf_array *view)
{
    for (int d = 0; d < view->parent->map->ndims; d++) {
        const hpfi_view_axis *axis = &view->section->axis[d];
        if (axis->dim < 0 || view->parent->map->dim[d].contiguous ||
            hpfi_abs(axis->indices.step) == 1)
            continue;
        const hpf_index step = local_step(view, d);
        for (hpf_index n = 2; n < view->view.count[axis->dim]; n++)
            if (local_in_parent(view, &view->place, d, n) !=
                local_in_parent(view, &view->place, d, n - 1) + step)
                return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                                 "with the step %" PRId64 " in the %s dimension of %s, a rank's "
                                 "elements are not evenly spaced in its memory; copy the section "
                                 "with hpf_assign",
                                 axis->indices.step, hpfi_ordinal(d), view->parent->label);
    }
    return HPF_SUCCESS;
}

static hpf_index width_in_steps(hpf_index width, hpf_index step)
{
    return width == HPF_FULL_SHADOW ? width : width / hpfi_max(1, hpfi_abs(step));
}

/* As much of the parent's shadow as every rank has at the view's spacing. */
static void inherit_shadow(const hpf_array *parent, const hpfi_view_axis axis[],
                           hpf_array_options *options)
{
    options->shadow_when_empty = parent->options.shadow_when_empty;
    for (int d = 0; d < parent->map->ndims; d++) {
        const hpf_width shadow = parent->options.shadow[d];
        const hpfi_span indices = axis[d].indices;
        /* Otherwise an empty part of the view may lie where the rank stores nothing. */
        options->shadow_when_empty &=
            parent->map->dim[d].parts == 1 ||
            (axis[d].dim >= 0 && indices.step == 1 && indices.count == parent->map->dim[d].extent);
        if (axis[d].dim >= 0)
            options->shadow[axis[d].dim] =
                (hpf_width){width_in_steps(indices.step > 0 ? shadow.lo : shadow.hi, indices.step),
                            width_in_steps(indices.step > 0 ? shadow.hi : shadow.lo, indices.step)};
    }
}

static void follow(hpf_array *view)
{
    const hpf_array *parent = view->parent;
    hpf_view *layout = &view->view;
    hpf_index cells = 0;

    inherit_shadow(parent, view->section->axis, &view->options);
    hpfi_layout_measure(view);
    view->physical_boundaries = view->periodic = 0;
    view->generation = parent->generation;
    view->rebinds = parent->rebinds;
    view->writes = parent->writes;
    view->exposed = parent->exposed;
    const bool stores = hpfi_stores_cells(layout);
    for (int d = 0; d < parent->map->ndims; d++) {
        const hpfi_view_axis *axis = &view->section->axis[d];
        const hpf_index first =
            axis->dim < 0 ? axis->indices.first : index_in_parent(axis, layout->first[axis->dim]);
        if (stores && parent->map->dim[d].contiguous)
            cells += (first - parent->view.first[d]) * parent->view.stride[d];
        else if (stores)
            cells += local_in_parent(view, &view->place, d, 0) * parent->view.stride[d];
        if (axis->dim < 0)
            continue;
        layout->stride[axis->dim] = parent->view.stride[d] * (stores ? local_step(view, d) : 1);
        if (hpfi_view_spans_parent(view, axis->dim)) {
            view->physical_boundaries |= (parent->physical_boundaries >> d & 1) << axis->dim;
            view->periodic |= (parent->periodic >> d & 1) << axis->dim;
        }
    }
    if (stores)
        hpfi_layout_place(view, (char *)parent->view.data + cells * (hpf_index)view->element.size -
                                    hpfi_owned_offset(view));
}

void hpfi_views_follow(hpf_array *array)
{
    HPFI_FOR_VIEWS(view, array)
    follow(view->array);
}

/* A view as it was asked for. */
typedef struct {
    hpfi_view view;
    int ndims;
    hpf_bounds bounds[HPF_MAX_DIMS];
} request;

static hpf_status take_request(const hpf_array *array, const hpf_range section[],
                               const hpf_section_options *options, request *asked)
{
    hpfi_view_axis inner[HPF_MAX_DIMS] = {{0}}, *axis = asked->view.axis;

    HPFI_PASS(take_section(array, section, options, array->parent ? inner : axis, asked->bounds,
                           &asked->ndims));
    if (array->parent)
        compose(array, inner, axis);
    for (int d = 0; d < hpfi_storage_owner(array)->map->ndims; d++) {
        const int64_t words[] = {axis[d].dim, axis[d].lo, axis[d].indices.first,
                                 axis[d].indices.count, axis[d].indices.step};
        asked->view.fingerprint = hpfi_hash_bytes(asked->view.fingerprint, words, sizeof words);
    }
    return HPF_SUCCESS;
}

static hpfi_view *find_idle(const hpf_array *parent, uint64_t fingerprint)
{
    HPFI_FOR_VIEWS(view, parent)
    if (view->idle && view->fingerprint == fingerprint)
        return view;
    return NULL;
}

static hpf_status make_view(hpf_array *parent, const request *asked, const char *name,
                            hpf_array **view)
{
    const hpf_array_options like = {.name = name,
                                    .order = parent->options.order,
                                    .memory = parent->options.memory,
                                    .element_size = parent->element.size};
    hpfi_view *section = NULL;
    hpfi_map *map = NULL;
    hpf_status status = HPFI_ALLOC(section, 1);

    if (status == HPF_SUCCESS)
        status = make_map(parent->map, asked->view.axis, asked->ndims, asked->bounds, &map);
    status =
        hpfi_array_describe(parent->group, status, map, parent->element.type, &like, NULL, view);
    hpfi_map_release(&map);
    if (status != HPF_SUCCESS || !section) {
        free(section);
        return status;
    }
    *section = asked->view;
    section->array = *view;
    hpfi_list_push_front(&parent->views, &section->link);
    hpfi_tracking_stop(*view);
    (*view)->wrapped = true;
    (*view)->parent = parent;
    (*view)->section = section;
    follow(*view);
    status = hpfi_agree(parent->group, check_evenly_spaced(*view));
    if (status == HPF_SUCCESS)
        parent->group->arrays_made++;
    else
        hpfi_array_destroy(view);
    return status;
}

hpf_status hpfi_view_create(hpf_array *array, hpf_status local, const hpf_range section[],
                            const hpf_section_options *options, hpf_array **view)
{
    hpf_array *parent = hpfi_storage_owner(array);
    const hpf_section_options chosen = options ? *options : (hpf_section_options){0};
    request asked = {0};
    hpf_status status =
        local == HPF_SUCCESS ? take_request(array, section, &chosen, &asked) : local;
    hpfi_view *idle = status == HPF_SUCCESS ? find_idle(parent, asked.view.fingerprint) : NULL;

    *view = NULL;
    if (idle)
        status = hpfi_array_rename(idle->array, chosen.name);
    HPFI_PASS(hpfi_agree_on(parent->group, status,
                            hpfi_hash_word(asked.view.fingerprint, (uint64_t)parent->serial),
                            "arrays or sections"));
    if (!idle)
        return make_view(parent, &asked, chosen.name, view);
    idle->idle = false;
    *view = idle->array;
    return HPF_SUCCESS;
}

/* Destroy the idle views but for the latest `kept`. */
static void trim_idle(hpf_array *array, int kept)
{
    for (hpfi_link *link = array->views.next; link != &array->views;) {
        const hpfi_view *view = HPFI_MEMBER(link, hpfi_view, link);
        link = link->next;
        if (view->idle && kept-- <= 0)
            hpfi_array_destroy(&(hpf_array *){view->array});
    }
}

void hpfi_view_retire(hpf_array *view)
{
    hpfi_list_remove(&view->link);
    hpfi_array_drop_programs_dependents(view);
    view->section->idle = true;
    hpfi_list_remove(&view->section->link);
    hpfi_list_push_front(&view->parent->views, &view->section->link);
    trim_idle(view->parent, IDLE_VIEWS);
}

void hpfi_views_destroy_idle(hpf_array *array)
{
    trim_idle(array, 0);
}

void hpfi_view_detach(hpf_array *view)
{
    hpfi_fresh_forget_view(view);
    hpfi_list_remove(&view->section->link);
    free(view->section);
    view->section = NULL;
    view->parent = NULL;
}

hpfi_cells hpfi_view_cells_in_parent(const hpf_array *view, int rank, const hpfi_cells *box)
{
    const hpfi_map *map = view->parent->map;
    const hpfi_place place = hpfi_map_place(view->map, rank);
    const hpfi_cells owned = hpfi_owned_cells(view->map, rank);
    hpfi_cells cells = hpfi_owned_cells(map, rank);

    for (int d = 0; d < map->ndims; d++) {
        const hpfi_view_axis *axis = &view->section->axis[d];
        const hpfi_span span = axis->dim < 0 ? (hpfi_span){0, 1, 1} : box->span[axis->dim];
        hpf_index end[] = {span.first, hpfi_span_last(span)};
        for (int e = 0; e < 2; e++) {
            const hpf_index local = axis->dim < 0 ? 0 : end[e] - owned.span[axis->dim].first;
            end[e] = map->dim[d].contiguous
                         ? index_in_parent(axis, end[e])
                         : cells.span[d].first + local_in_parent(view, &place, d, local);
        }
        cells.span[d] = hpfi_span_make(hpfi_min(end[0], end[1]), span.count,
                                       hpfi_abs(end[1] - end[0]) / hpfi_max(span.count - 1, 1));
    }
    return cells;
}

bool hpfi_view_spans_parent(const hpf_array *view, int dim)
{
    const hpfi_view_axis *axis = axis_of(view, dim);
    return axis->indices.count == view->parent->map->dim[axis - view->section->axis].extent;
}

hpf_status hpfi_refuse_view(const hpf_array *array, const char *action)
{
    if (array->parent)
        return HPFI_FAIL(HPF_ERR_STATE, "%s is a view, so it cannot be %s; do that with %s",
                         array->label, action, array->parent->label);
    return HPF_SUCCESS;
}

hpf_status hpfi_refuse_viewed(const hpf_array *array, const char *action)
{
    HPFI_FOR_VIEWS(view, array)
    if (!view->idle)
        return HPFI_FAIL(HPF_ERR_STATE,
                         "%s cannot be %s while %s is a view of it; destroy that first",
                         array->label, action, view->array->label);
    return HPF_SUCCESS;
}

static hpf_status refuse_part(const hpf_array *view, int dim, const char *action)
{
    return HPFI_FAIL(
        HPF_ERR_STATE,
        "%s is a view of part of %s in its %s dimension, whose elements lie beyond its "
        "bounds, so its shadow cannot be %s; do that with %s",
        view->label, view->parent->label, hpfi_ordinal(dim), action, view->parent->label);
}

hpf_status hpfi_view_check_own_shadow(const hpf_array *array, const char *action)
{
    for (int d = 0; array->parent && d < array->map->ndims; d++) {
        const hpf_width shadow = array->options.shadow[d];
        if ((shadow.lo != 0 || shadow.hi != 0) && !hpfi_view_spans_parent(array, d))
            return refuse_part(array, d, action);
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_view_check_transfer(const hpf_array *array, const hpfi_schedule *schedule,
                                    hpfi_endpoint side)
{
    if (!array->parent || !schedule->side[side].in_shadow)
        return HPF_SUCCESS;
    if (side == HPFI_FROM && array->physical_boundaries)
        return hpfi_refuse_view(array, "reduced across a boundary rule");
    if (side == HPFI_FROM)
        return hpfi_view_check_own_shadow(array, "reduced");
    for (int d = 0; d < array->map->ndims; d++)
        if (schedule->wraps[d] && !hpfi_view_spans_parent(array, d))
            return refuse_part(array, d, "filled periodically");
    return HPF_SUCCESS;
}
