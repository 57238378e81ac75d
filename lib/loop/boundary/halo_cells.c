/* From a halo or a stencil to its cells beyond the bounds, and to the schedule that a loop would
 * use to fetch them. */
#include "loop/boundary/halo_cells.h"

#include "loop/boundary/fill.h"
#include "loop/boundary/fold.h"
#include "loop/halo/schedule.h"
#include "schedule/request.h"

typedef struct {
    hpfi_reflect_request request;
    bool with_images;
} selection;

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
            if (hpfi_layer_at(array, d, component, index).kind != HPFI_LAYER_COPIED)
                HPFI_PASS(hpfi_cells_subtract(region, array->map->ndims, &layer));
        }
    }
    return HPF_SUCCESS;
}

static hpf_status add_halo(const hpfi_map *map, int rank, const hpfi_reflect_request *request,
                           hpfi_vector *region)
{
    const hpfi_cells outer = grown(map, rank, request->outer);
    const hpfi_cells inner = grown(map, rank, request->inner);

    for (int d = 0; d < (request->orthogonal ? map->ndims : 1); d++) {
        hpfi_cells box = request->orthogonal ? inner : outer;
        box.span[d] = outer.span[d];
        HPFI_PASS(hpfi_region_add(region, map->ndims, &box));
    }
    return hpfi_cells_subtract(region, map->ndims, &inner);
}

static hpf_status add_stencil(const hpfi_map *map, int rank, const hpfi_reflect_request *request,
                              hpfi_vector *region)
{
    hpfi_cells visited = hpfi_owned_cells(map, rank);

    for (int d = 0; d < map->ndims; d++)
        if (map->dim[d].contiguous)
            visited.span[d] = hpfi_span_intersect(visited.span[d], request->section[d]);
    for (int n = 0; n < request->offsets; n++) {
        hpfi_cells read = visited;
        for (int d = 0; d < map->ndims; d++)
            read.span[d].first += request->offset[n * map->ndims + d];
        HPFI_PASS(hpfi_region_add(region, map->ndims, &read));
    }
    return hpfi_cells_make_disjoint(region, map->ndims);
}

/* The region starts empty. */
static hpf_status cells_beyond(const hpf_array *array, int rank, void *argument,
                               hpfi_vector *region)
{
    const selection *wanted = argument;
    const hpfi_map *map = array->map;
    const hpfi_cells outer = grown(map, rank, wanted->request.outer);
    const hpfi_cells originals = hpfi_original_cells(array, rank);
    hpfi_cells inside, slab;

    if (wanted->request.offset)
        HPFI_PASS(add_stencil(map, rank, &wanted->request, region));
    else
        HPFI_PASS(add_halo(map, rank, &wanted->request, region));
    for (int d = 0; d < map->ndims; d++) {
        const hpfi_dim *dim = &map->dim[d];
        inside.span[d] = hpfi_span_between(
            hpfi_rule_kind(array, d, 0) > HPF_PERIODIC ? dim->lo : -HPFI_FAR,
            hpfi_rule_kind(array, d, 1) > HPF_PERIODIC ? hpfi_dim_hi(dim) : HPFI_FAR);
        for (int side = 0; side < 2; side++) {
            for (int e = 0; e < HPF_MAX_DIMS; e++)
                slab.span[e] = hpfi_span_everything();
            slab.span[d] = hpfi_span_beyond(dim, side, outer.span[d]);
            if (!hpfi_is_physical_boundary(array, d, side) || slab.span[d].count == 0)
                continue;
            HPFI_PASS(wanted->with_images ? drop_sourceless(array, d, slab.span[d], region)
                                          : hpfi_cells_subtract(region, map->ndims, &slab));
        }
    }
    if (!hpfi_cells_are_empty(&originals, map->ndims))
        HPFI_PASS(hpfi_cells_subtract(region, map->ndims, &originals));
    return hpfi_cells_subtract(region, map->ndims, &inside);
}

/* A halo's `periodic` overrides the array's rules for one call. */
typedef struct {
    hpf_boundary_kind kind[HPF_MAX_DIMS][2];
} rule_kinds;

static rule_kinds override_rules(hpf_array *array, const bool periodic[])
{
    rule_kinds were = {0};

    for (int d = 0; d < array->map->ndims; d++)
        for (int side = 0; side < 2; side++) {
            were.kind[d][side] = array->rules->rule[d][side].kind;
            if (periodic[d])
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

static hpf_status select_cells(const hpfi_halo_cells *cells, selection *wanted)
{
    const hpf_array *array = cells->array;

    wanted->with_images = cells->with_images;
    if (cells->stencil)
        return hpfi_request_from_stencil(array->map, cells->stencil, array->label,
                                         &wanted->request);
    return hpfi_request_from_halo(array->map, cells->halo, array->options.shadow, array->label,
                                  &wanted->request);
}

/* The local indices of a part that are in a section. HPF_PRESET cells go with the nearest element.
 */
static hpf_status list_stretches(const hpf_array *array, int d, int part, hpfi_span section,
                                 hpfi_vector *stretches)
{
    const hpfi_dim *dim = &array->map->dim[d];
    const hpf_width shadow = array->options.shadow[d];

    HPFI_PASS(hpfi_dim_stretches(dim, part, section, stretches));
    if (section.count == 0)
        return HPF_SUCCESS;
    if (hpfi_is_preset(array, d, 0) && shadow.lo > 0 && section.first == dim->lo)
        HPFI_PASS(HPFI_PUSH(stretches, (&(hpfi_stretch){.local = {-shadow.lo, shadow.lo, 1}})));
    if (hpfi_is_preset(array, d, 1) && shadow.hi > 0 && hpfi_span_last(section) == hpfi_dim_hi(dim))
        HPFI_PASS(HPFI_PUSH(stretches,
                            (&(hpfi_stretch){.local = {hpfi_dim_count(dim, part), shadow.hi, 1}})));
    return HPF_SUCCESS;
}

/* Add what a piece has of a section's elements, in the dimensions from line `l` down. */
static hpf_status add_in_section(const hpf_array *array, hpfi_schedule *schedule,
                                 hpfi_endpoint side, hpfi_piece piece, const hpfi_span section[],
                                 int l)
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
    hpf_status status = list_stretches(array, d, owner.part[d], section[d], &owned);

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
            status = add_in_section(array, schedule, side, piece, section, l - 1);
    }
    hpfi_vector_free(&owned);
    return status;
}

static hpf_status keep_section(const hpf_array *array, const hpfi_schedule *all,
                               const hpfi_reflect_request *request, hpfi_schedule **kept)
{
    const hpfi_map *map = all->side[HPFI_TO].map;

    HPFI_PASS(hpfi_schedule_create(map, map, all->rank, kept));
    (*kept)->fingerprint = all->fingerprint;
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        const hpfi_piece *piece = all->side[side].pieces.items;
        (*kept)->side[side].in_shadow = all->side[side].in_shadow;
        (*kept)->side[side].repeats = all->side[side].repeats;
        for (size_t p = 0; p < all->side[side].pieces.count; p++)
            HPFI_PASS(
                add_in_section(array, *kept, side, piece[p], request->section, piece[p].lines - 1));
    }
    return hpfi_schedule_finish(*kept);
}

/* With no source in store, a fill only negates its cells where they are. */
static hpf_status resolve_in_place(hpf_array *array, const hpfi_vector *cells, hpfi_vector *fills)
{
    hpfi_vector region = {0};
    hpfi_cells nothing;
    hpf_status status = hpfi_region_add_all(&region, cells);

    for (int d = 0; d < HPF_MAX_DIMS; d++)
        nothing.span[d] = hpfi_span_between(HPFI_FAR, HPFI_FAR);
    if (status == HPF_SUCCESS)
        status = hpfi_fills_resolve(array, &nothing, &region, fills);
    hpfi_vector_free(&region);
    return status;
}

hpf_status hpfi_halo_cells_schedule(const hpfi_halo_cells *cells, hpfi_schedule **schedule)
{
    hpf_array *array = cells->array;
    hpfi_halo_region *region = NULL;
    hpfi_schedule *all = NULL;
    hpfi_vector fills = {0};
    selection wanted;
    hpf_status status;

    HPFI_PASS(select_cells(cells, &wanted));
    const rule_kinds were = override_rules(array, wanted.request.periodic);
    HPFI_TRY(hpfi_halo_region_create(array, 0, cells_beyond, &wanted, &region));
    /* Only for its refusals. */
    HPFI_TRY(hpfi_fold_resolve(array, &region->cells[0], &fills));
    HPFI_TRY(hpfi_fetch_schedule(array, region, HPFI_TRUST_NOTHING, &all));
    if (cells->stencil)
        *schedule = hpfi_schedule_retain(all);
    else
        status = keep_section(array, all, &wanted.request, schedule);
done:
    restore_rules(array, &were);
    hpfi_halo_region_release(&region);
    hpfi_schedule_release(&all);
    hpfi_vector_free(&fills);
    return status;
}

hpf_status hpfi_halo_cells_signs(const hpfi_halo_cells *cells, hpfi_vector *fills)
{
    hpf_array *array = cells->array;
    hpfi_halo_region *region = NULL;
    selection wanted;
    hpf_status status;

    HPFI_PASS(select_cells(cells, &wanted));
    const rule_kinds were = override_rules(array, wanted.request.periodic);
    HPFI_TRY(hpfi_halo_region_create(array, 0, cells_beyond, &wanted, &region));
    status = resolve_in_place(array, &region->cells[0], fills);
done:
    restore_rules(array, &were);
    hpfi_halo_region_release(&region);
    return status;
}
