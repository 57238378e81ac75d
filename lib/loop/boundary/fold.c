/* Which ranks meet across a fold, and which cells beyond it change their sign. */
#include "loop/boundary/fold.h"

#include <inttypes.h>

hpf_index hpfi_fold_pivot(const hpf_array *array, int dim, int side)
{
    const hpf_boundary *rule = &array->rules->rule[dim][side];
    const hpfi_dim *reversed = &array->map->dim[rule->fold_dim];

    return reversed->lo + hpfi_dim_hi(reversed) + rule->fold_shift % hpfi_max(reversed->extent, 1);
}

static hpfi_cells all_beyond(const hpf_array *array, int dim, int side)
{
    hpfi_cells slab;

    for (int d = 0; d < HPF_MAX_DIMS; d++)
        slab.span[d] = hpfi_span_everything();
    slab.span[dim] = hpfi_span_beyond(&array->map->dim[dim], side, slab.span[dim]);
    return slab;
}

/* The map and the other rules may have changed since the fold was set. */
static hpf_status check(const hpf_array *array, int dim, int side)
{
    const hpf_boundary *rule = &array->rules->rule[dim][side];
    const int reversed = rule->fold_dim;
    const char *fault = NULL;

    if (!array->map->dim[reversed].contiguous)
        fault = "is CYCLIC or INDIRECT; distribute it in blocks";
    else if (rule->fold_shift != 0 && !hpfi_is_periodic(array, reversed))
        fault = "needs the rule HPF_PERIODIC, since the fold has a shift";
    else if (hpfi_is_preset(array, reversed, 0) || hpfi_is_preset(array, reversed, 1))
        fault = "cannot have the rule HPF_PRESET";
    if (!fault)
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_SHAPE, "the fold of %s reverses its %s dimension, which %s",
                     array->label, hpfi_ordinal(reversed), fault);
}

/* Nothing arrives in a cell that is also beyond a bound with no rule. */
static hpf_status drop_unruled(const hpf_array *array, hpfi_vector *region)
{
    for (int d = 0; d < array->map->ndims; d++)
        for (int n = 0; n < 2 * hpfi_component_count(array, d); n++) {
            hpfi_cells slab = all_beyond(array, d, n % 2);
            if (array->map->dim[d].contiguous &&
                hpfi_rule_of(array, d, n % 2, n / 2)->kind == HPF_NO_BOUNDARY &&
                hpfi_clip_to_component(array, d, n / 2, &slab))
                HPFI_PASS(hpfi_cells_subtract(region, array->map->ndims, &slab));
        }
    return HPF_SUCCESS;
}

static hpf_status resolve_layers(hpf_array *array, int dim, int component, hpfi_cells box,
                                 hpfi_vector *fills)
{
    const hpfi_span layers = box.span[dim];

    if (!hpfi_clip_to_component(array, dim, component, &box))
        return HPF_SUCCESS;
    for (hpf_index n = 0; n < layers.count; n++) {
        const hpf_index index = layers.first + n * layers.step;
        hpfi_fill fill = {array, box, dim, hpfi_layer_at(array, dim, component, index)};
        if (!fill.layer.folds)
            return HPFI_FAIL(HPF_ERR_SHAPE,
                             "the fold in the %s dimension of %s takes index %" PRId64
                             " beyond the other bound; read fewer cells across it",
                             hpfi_ordinal(dim), array->label, index);
        fill.cells.span[dim] = hpfi_span_between(index, index);
        fill.layer.source = index;
        if (fill.layer.negate)
            HPFI_PASS(HPFI_PUSH(fills, &fill));
    }
    return HPF_SUCCESS;
}

static hpf_status resolve_side(hpf_array *array, int dim, int side, const hpfi_vector *region,
                               hpfi_vector *fills)
{
    const hpfi_cells slab = all_beyond(array, dim, side);
    hpfi_vector beyond = {0};
    hpf_status status = HPF_SUCCESS;

    HPFI_FOR_CELLS(box, region) {
        hpfi_cells cells = *box;
        if (hpfi_cells_clip(&cells, array->map->ndims, &slab))
            HPFI_TRY(HPFI_PUSH(&beyond, &cells));
    }
    if (beyond.count > 0)
        HPFI_TRY(check(array, dim, side));
    HPFI_TRY(drop_unruled(array, &beyond));
    HPFI_FOR_CELLS(box, &beyond)
        for (int component = 0; component < hpfi_component_count(array, dim); component++)
            HPFI_TRY(resolve_layers(array, dim, component, *box, fills));
done:
    hpfi_vector_free(&beyond);
    return status;
}

hpf_status hpfi_fold_resolve(hpf_array *array, const hpfi_vector *region, hpfi_vector *fills)
{
    for (int d = 0; d < array->map->ndims; d++)
        for (int side = 0; side < 2; side++)
            if (hpfi_is_fold(array, d, side))
                HPFI_PASS(resolve_side(array, d, side, region, fills));
    return HPF_SUCCESS;
}

static hpf_index widest_shadow(const hpf_array *array, int d)
{
    const hpf_width shadow = array->options.shadow[d];

    if (shadow.lo == HPF_FULL_SHADOW || shadow.hi == HPF_FULL_SHADOW)
        return hpfi_max(array->map->dim[d].extent, hpfi_max(shadow.lo, shadow.hi));
    return hpfi_max(shadow.lo, shadow.hi);
}

/* Whether a part may store cells beyond the fold, or own what they stand for. */
static bool is_at_fold(const hpf_array *array, int dim, int side, int part)
{
    const hpfi_dim *along = &array->map->dim[dim];
    const hpf_index between = side ? along->lo + along->extent - hpfi_dim_first(along, part + 1)
                                   : hpfi_dim_first(along, part) - along->lo;

    return between <= widest_shadow(array, dim);
}

/* Whether an index of one part and an index of the other add up to the pivot, give or take a shadow
 * and any number of extents. That treats the two alike. */
static bool are_opposite(const hpf_array *array, int reversed, hpf_index pivot, int a, int b)
{
    const hpfi_dim *along = &array->map->dim[reversed];
    const hpf_index slack = widest_shadow(array, reversed) + 1;
    const hpf_index least = hpfi_dim_first(along, a) + hpfi_dim_first(along, b) - slack;
    const hpf_index most = hpfi_dim_first(along, a + 1) + hpfi_dim_first(along, b + 1) - 2 + slack;

    return hpfi_modulo(pivot - least, along->extent) <= most - least;
}

static hpf_status add_once(hpfi_vector *ranks, int rank)
{
    for (size_t i = 0; i < ranks->count; i++)
        if (((const int *)ranks->items)[i] == rank)
            return HPF_SUCCESS;
    return HPFI_PUSH(ranks, &rank);
}

/* But for the reversed dimension, a partner is as near as an ordinary neighbour is. */
static hpf_status add_partners(const hpf_array *array, int dim, int side, size_t neighbours,
                               hpfi_vector *ranks)
{
    const hpfi_map *map = array->map;
    const int reversed = array->rules->rule[dim][side].fold_dim, own = array->place.part[reversed];
    const hpf_index pivot = hpfi_fold_pivot(array, dim, side);

    if (!map->dim[reversed].contiguous || map->dim[reversed].extent == 0)
        return HPF_SUCCESS;
    for (size_t i = 0; i < neighbours; i++) {
        hpfi_place place = hpfi_map_place(map, ((const int *)ranks->items)[i]);
        if (place.part[reversed] != own || !is_at_fold(array, dim, side, place.part[dim]))
            continue;
        for (int part = 0; part < map->dim[reversed].parts; part++) {
            place.part[reversed] = part;
            if (are_opposite(array, reversed, pivot, own, part))
                HPFI_PASS(add_once(ranks, hpfi_map_rank(map, &place)));
        }
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_fold_add_partners(const hpf_array *array, hpfi_vector *ranks)
{
    const size_t neighbours = ranks->count;

    for (int d = 0; d < array->map->ndims; d++)
        for (int side = 0; side < 2; side++)
            if (hpfi_is_fold(array, d, side) && array->map->dim[d].contiguous &&
                is_at_fold(array, d, side, array->place.part[d]))
                HPFI_PASS(add_partners(array, d, side, neighbours, ranks));
    return HPF_SUCCESS;
}
