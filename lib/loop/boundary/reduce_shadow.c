/* A cell beyond a mirror or an edge stands for the element that the rule would copy into it. So the
 * schedule that fetches such cells for a loop, reversed, takes them to their elements. Those that
 * the rule negates change their sign for the length of the exchange. */
#include "loop/boundary/reduce_shadow.h"

#include "base/fatal.h"
#include "loop/boundary/fill_device.h"
#include "loop/halo/schedule.h"
#include "ops/move/reflect.h"
#include "plan/cache.h"
#include "plan/plan.h"
#include "schedule/request.h"

typedef struct {
    int count;
    hpf_array *const *arrays;
    const hpf_halo *halo;
    hpf_op op;
} shadow_reduction;

/* ---- Which cells. */

static bool has_boundary_cells(const hpf_array *array)
{
    return array->walls && !array->options.irregular_halo;
}

static hpfi_cells grown(const hpfi_map *map, int rank, const hpf_width width[])
{
    hpfi_cells box = hpfi_owned_cells(map, rank);

    for (int d = 0; d < map->ndims; d++) {
        const hpfi_span owned = box.span[d];
        box.span[d] = hpfi_span_between(
            width[d].lo == HPF_FULL_SHADOW ? map->dim[d].lo : owned.first - width[d].lo,
            width[d].hi == HPF_FULL_SHADOW ? hpfi_dim_hi(&map->dim[d])
                                           : hpfi_span_last(owned) + width[d].hi);
    }
    return box;
}

/* Constants and computed values stand for no element. */
static hpf_status drop_sourceless(const hpf_array *array, int d, hpfi_span layers,
                                  hpfi_vector *region)
{
    for (int component = 0; component < hpfi_component_count(array, d); component++) {
        hpfi_cells layer;
        for (int e = 0; e < HPF_MAX_DIMS; e++)
            layer.span[e] = hpfi_span_everything();
        if (!hpfi_clip_to_component(array, d, component, &layer))
            continue;
        for (hpf_index index = layers.first; index < layers.first + layers.count; index++) {
            layer.span[d] = hpfi_span_between(index, index);
            if (hpfi_layer_at(array, d, component, index).kind != HPF_EDGE)
                HPFI_PASS(hpfi_cells_subtract(region, array->map->ndims, &layer));
        }
    }
    return HPF_SUCCESS;
}

/* The cells of a request that lie beyond a physical boundary. The region starts empty. */
static hpf_status cells_beyond(const hpf_array *array, int rank, void *argument,
                               hpfi_vector *region)
{
    const hpfi_reflect_request *request = argument;
    const hpfi_map *map = array->map;
    const hpfi_cells outer = grown(map, rank, request->outer);
    const hpfi_cells inner = grown(map, rank, request->inner);
    hpfi_cells inside;

    for (int d = 0; d < (request->orthogonal ? map->ndims : 1); d++) {
        hpfi_cells box = request->orthogonal ? inner : outer;
        box.span[d] = outer.span[d];
        HPFI_PASS(hpfi_region_add(region, map->ndims, &box));
    }
    HPFI_PASS(hpfi_cells_subtract(region, map->ndims, &inner));
    for (int d = 0; d < map->ndims; d++) {
        const hpf_index lo = map->dim[d].lo, hi = hpfi_dim_hi(&map->dim[d]);
        const bool below = hpfi_is_physical_boundary(array, d, 0);
        const bool above = hpfi_is_physical_boundary(array, d, 1);
        inside.span[d] = hpfi_span_between(below ? lo : -HPFI_FAR, above ? hi : HPFI_FAR);
        if (below)
            HPFI_PASS(drop_sourceless(array, d, hpfi_span_clip(outer.span[d], -HPFI_FAR, lo - 1),
                                      region));
        if (above)
            HPFI_PASS(
                drop_sourceless(array, d, hpfi_span_clip(outer.span[d], hi + 1, HPFI_FAR), region));
    }
    return hpfi_cells_subtract(region, map->ndims, &inside);
}

/* A halo's `periodic` overrides the array's rules for one call. */
typedef struct {
    hpf_boundary_kind kind[HPF_MAX_DIMS][2];
} rule_kinds;

static rule_kinds override_rules(hpf_array *array, const hpf_halo *halo)
{
    rule_kinds were = {0};

    for (int d = 0; d < array->map->ndims; d++)
        for (int side = 0; side < 2; side++) {
            were.kind[d][side] = array->rules->rule[d][side].kind;
            if (halo && halo->periodic[d])
                array->rules->rule[d][side].kind = HPF_PERIODIC;
        }
    return were;
}

static void restore_rules(hpf_array *array, const rule_kinds *were)
{
    for (int d = 0; d < array->map->ndims; d++)
        for (int side = 0; side < 2; side++)
            array->rules->rule[d][side].kind = were->kind[d][side];
}

static hpf_status region_of(hpf_array *array, const hpf_halo *halo, hpfi_reflect_request *request,
                            hpfi_halo_region **region)
{
    HPFI_PASS(
        hpfi_request_from_halo(array->map, halo, array->options.shadow, array->label, request));
    return hpfi_halo_region_create(array, 0, cells_beyond, request, region);
}

/* ---- The plan. */

/* Add what a piece has of a section's elements, in the dimensions from line `l` down. */
static hpf_status add_in_section(hpfi_schedule *schedule, hpfi_endpoint side, hpfi_piece piece,
                                 const hpfi_span section[], int l)
{
    if (l < 0)
        return hpfi_schedule_add(schedule, side, &piece);
    const hpfi_map *map = schedule->side[HPFI_FROM].map;
    const hpfi_place owner = hpfi_map_place(map, side == HPFI_FROM ? schedule->rank : piece.peer);
    const hpfi_piece whole = piece;
    const hpfi_line line = piece.line[l];
    const int d = line.side[HPFI_FROM].dim;
    const hpfi_span elements = {piece.origin[HPFI_FROM][d], line.count, line.side[HPFI_FROM].step};
    hpfi_line lines[HPFI_MAX_LINES];
    hpfi_vector owned = {0};
    hpf_status status = hpfi_dim_stretches(&map->dim[d], owner.part[d], section[d], &owned);

    for (int k = 0; k < piece.lines; k++)
        lines[k] = whole.line[k];
    piece.line = lines;
    for (size_t s = 0; status == HPF_SUCCESS && s < owned.count; s++) {
        const hpfi_span common = hpfi_span_intersect(hpfi_span_ascending(elements),
                                                     ((const hpfi_stretch *)owned.items)[s].local);
        lines[l].count = common.count;
        for (hpfi_endpoint end = HPFI_TO; end <= HPFI_FROM; end++) {
            const hpfi_line_side along = line.side[end];
            piece.origin[end][along.dim] =
                whole.origin[end][along.dim] +
                (common.first - elements.first) / elements.step * along.step;
            lines[l].side[end].step =
                common.count > 1 ? common.step / elements.step * along.step : 1;
        }
        if (common.count > 0)
            status = add_in_section(schedule, side, piece, section, l - 1);
    }
    hpfi_vector_free(&owned);
    return status;
}

static hpf_status keep_section(const hpfi_schedule *all, const hpfi_reflect_request *request,
                               hpfi_schedule **kept)
{
    const hpfi_map *map = all->side[HPFI_TO].map;

    HPFI_PASS(hpfi_schedule_create(map, map, all->rank, kept));
    (*kept)->fingerprint = all->fingerprint;
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        const hpfi_piece *piece = all->side[side].pieces.items;
        (*kept)->side[side].in_shadow = all->side[side].in_shadow;
        (*kept)->side[side].repeats = all->side[side].repeats;
        for (size_t p = 0; p < all->side[side].pieces.count; p++)
            HPFI_PASS(add_in_section(*kept, side, piece[p], request->section, piece[p].lines - 1));
    }
    return hpfi_schedule_finish(*kept);
}

static hpf_status add_boundaries(hpf_plan *plan, hpf_array *array, const shadow_reduction *call)
{
    const rule_kinds were = override_rules(array, call->halo);
    hpfi_schedule *all = NULL, *forward = NULL, *backward = NULL;
    hpfi_halo_region *region = NULL;
    hpfi_reflect_request request;
    hpf_status status;

    HPFI_TRY(region_of(array, call->halo, &request, &region));
    HPFI_TRY(hpfi_fetch_schedule(array, region, HPFI_TRUST_NOTHING, &all));
    HPFI_TRY(keep_section(all, &request, &forward));
    HPFI_TRY(hpfi_schedule_reverse(forward, &backward));
    status = hpfi_plan_add(plan, backward, array, array, call->op);
done:
    restore_rules(array, &were);
    hpfi_halo_region_release(&region);
    hpfi_schedule_release(&all);
    hpfi_schedule_release(&forward);
    hpfi_schedule_release(&backward);
    return status;
}

static hpf_status recipe(hpf_plan *plan, const void *argument)
{
    const shadow_reduction *call = argument;

    for (int i = 0; i < call->count; i++) {
        HPFI_PASS(hpfi_plan_add_shadow_reduction(plan, call->arrays[i], call->halo, call->op));
        if (has_boundary_cells(call->arrays[i]))
            HPFI_PASS(add_boundaries(plan, call->arrays[i], call));
    }
    return HPF_SUCCESS;
}

/* ---- Signs. */

static bool has_negating_rule(const hpf_array *array)
{
    for (int d = 0; has_boundary_cells(array) && d < array->map->ndims; d++)
        if (array->rules->rule[d][0].negate || array->rules->rule[d][1].negate)
            return true;
    return false;
}

/* With no source in store, a fill only negates its cells where they are. */
static hpf_status find_negations(hpf_array *array, const hpf_halo *halo, hpfi_vector *on_host,
                                 hpfi_device_fills **on_device)
{
    const rule_kinds were = override_rules(array, halo);
    hpfi_halo_region *region = NULL;
    hpfi_reflect_request request;
    hpfi_vector fills = {0};
    hpfi_cells nothing;
    hpf_status status;

    for (int d = 0; d < HPF_MAX_DIMS; d++)
        nothing.span[d] = hpfi_span_between(HPFI_FAR, HPFI_FAR);
    HPFI_TRY(region_of(array, halo, &request, &region));
    HPFI_TRY(hpfi_fills_resolve(array, &nothing, &region->cells[0], &fills));
    for (hpfi_fill *fill = fills.items; fills.count > 0; fill++, fills.count--)
        if (fill->layer.negate && hpfi_array_on_device(array))
            HPFI_TRY(hpfi_device_fills_add(on_device, *fill, &(hpfi_vector){&fill->cells, 1, 1}));
        else if (fill->layer.negate)
            HPFI_TRY(HPFI_PUSH(on_host, fill));
done:
    restore_rules(array, &were);
    hpfi_halo_region_release(&region);
    hpfi_vector_free(&fills);
    return status;
}

static bool is_first(const shadow_reduction *call, int i)
{
    for (int earlier = 0; earlier < i; earlier++)
        if (call->arrays[earlier] == call->arrays[i])
            return false;
    return true;
}

static hpf_status negate(const hpfi_vector *on_host, hpfi_device_fills *on_device)
{
    hpfi_fills_run(on_host, 0);
    return on_device ? hpfi_device_fills_run(on_device, 0) : HPF_SUCCESS;
}

/* The plan's end means that the peers have taken this rank's cells, so they can change back. */
static hpf_status run(hpf_plan *plan, const shadow_reduction *call)
{
    hpfi_device_fills *on_device = NULL;
    hpfi_vector on_host = {0};
    hpf_status status = HPF_SUCCESS;

    for (int i = 0; i < call->count; i++)
        if (has_negating_rule(call->arrays[i]) && is_first(call, i))
            HPFI_TRY(hpfi_fatal_if_no_memory(
                find_negations(call->arrays[i], call->halo, &on_host, &on_device)));
    if (on_device)
        HPFI_TRY(hpfi_fatal_if_no_memory(hpfi_device_fills_prepare(on_device)));
    HPFI_TRY(negate(&on_host, on_device));
    const hpf_status moved = hpfi_plan_run(plan);
    HPFI_TRY(negate(&on_host, on_device));
    status = moved;
done:
    hpfi_device_fills_destroy(&on_device);
    hpfi_vector_free(&on_host);
    return status;
}

hpf_status hpfi_reduce_shadow_by_rules(int count, hpf_array *const arrays[], const hpf_halo *halo,
                                       hpf_op op)
{
    const shadow_reduction call = {count, arrays, halo, op};
    hpf_plan *plan = NULL;
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, "reduce");
    hpfi_key_add(&key, op);
    hpfi_shadows_add_to_key(count, arrays, halo, &key);
    for (int i = 0; i < count; i++)
        hpfi_key_add(&key, arrays[i]->walls ? arrays[i]->generation : -1);
    const hpf_status status =
        hpfi_plan_cached(hpfi_runtime_of(arrays[0]), &key, recipe, &call, &plan);
    hpfi_key_free(&key);
    return status == HPF_SUCCESS ? run(plan, &call) : status;
}
