/* A region is one neighbour per dimension: one image of one owner, as one receiver sees it. Sender
 * and receiver each work out the requested cells of a region in the receiver's local indices, by
 * the same steps, and so agree without a message. */
#include "schedule/halo.h"

#include "map/region.h"
#include "schedule/internal.h"

typedef struct {
    int count;
    const hpfi_reflect_request *request;
} request_list;

typedef struct {
    hpfi_schedule *schedule;
    const hpfi_map *map;
    hpfi_place place;
    const hpfi_neighbour *region[HPF_MAX_DIMS];
    hpfi_vector boxes; /* hpfi_cells: what is requested of the region */
} halo_builder;

/* Push a box, cut down to the section along the dimensions from `dim` on that are not contiguous.
 */
static hpf_status push_box(halo_builder *builder, const hpfi_reflect_request *request,
                           hpfi_cells box, int dim)
{
    const hpfi_map *map = builder->map;
    hpfi_vector stretches = {0};
    hpf_status status;

    while (dim < map->ndims && map->dim[dim].contiguous)
        dim++;
    if (dim == map->ndims)
        return HPFI_PUSH(&builder->boxes, &box);
    HPFI_TRY(hpfi_dim_stretches(&map->dim[dim], builder->place.part[dim], request->section[dim],
                                &stretches));
    for (size_t i = 0; i < stretches.count; i++) {
        box.span[dim] = ((const hpfi_stretch *)stretches.items)[i].local;
        HPFI_TRY(push_box(builder, request, box, dim + 1));
    }
done:
    hpfi_vector_free(&stretches);
    return status;
}

/* Push what `wanted`, moved by `offset`, has in common with `available`. */
static hpf_status push_common(halo_builder *builder, const hpfi_reflect_request *request,
                              const hpfi_cells *wanted, const hpf_index offset[],
                              const hpfi_cells *available)
{
    hpfi_cells box = *wanted;

    for (int d = 0; d < builder->map->ndims; d++) {
        box.span[d].first += offset ? offset[d] : 0;
        box.span[d] = hpfi_span_intersect(box.span[d], available->span[d]);
        if (box.span[d].count == 0)
            return HPF_SUCCESS;
    }
    return push_box(builder, request, box, 0);
}

/* The cells of `within` that stand for the section's elements in the given image. */
static hpfi_span in_section(const halo_builder *builder, const hpfi_reflect_request *request, int d,
                            hpf_index image, hpfi_span within)
{
    const hpfi_dim *dim = &builder->map->dim[d];
    hpfi_span section = request->section[d];

    if (section.count == dim->extent)
        return within;
    section.first += image * dim->extent - builder->region[d]->first;
    return dim->contiguous ? hpfi_span_intersect(section, within) : within;
}

static hpf_status push_stencil(halo_builder *builder, const hpfi_reflect_request *request)
{
    const int ndims = builder->map->ndims;
    hpfi_cells visited = {0}, available = {0};

    for (int d = 0; d < ndims; d++) {
        visited.span[d] =
            in_section(builder, request, d, 0, (hpfi_span){0, builder->region[d]->count, 1});
        available.span[d] = builder->region[d]->cells;
    }
    for (int i = 0; i < request->offsets; i++)
        HPFI_PASS(push_common(builder, request, &visited, &request->offset[i * ndims], &available));
    return HPF_SUCCESS;
}

static hpfi_span grown(const hpfi_dim *dim, const hpfi_neighbour *neighbour, hpf_width width)
{
    return hpfi_span_between(width.lo == HPF_FULL_SHADOW ? dim->lo - neighbour->first : -width.lo,
                             width.hi == HPF_FULL_SHADOW
                                 ? dim->lo + dim->extent - 1 - neighbour->first
                                 : neighbour->count - 1 + width.hi);
}

/* The ring is two slabs per dimension, which never overlap. */
static hpf_status push_ring(halo_builder *builder, const hpfi_reflect_request *request)
{
    const hpfi_map *map = builder->map;
    hpfi_cells slab = {0}, available = {0};

    for (int d = 0; d < map->ndims; d++) {
        const hpfi_neighbour *neighbour = builder->region[d];
        const hpfi_span outer = grown(&map->dim[d], neighbour, request->outer[d]);
        slab.span[d] = grown(&map->dim[d], neighbour, request->inner[d]);
        available.span[d] = in_section(builder, request, d, neighbour->image,
                                       hpfi_span_intersect(outer, neighbour->cells));
        if (available.span[d].count == 0)
            return HPF_SUCCESS;
    }
    /* Mostly a region lies wholly in the ring, as a face, an edge or a corner. */
    int outside = 0, inside = 0;
    for (int d = 0; d < map->ndims; d++) {
        const hpf_index first = available.span[d].first, last = hpfi_span_last(available.span[d]);
        const hpf_index begin = slab.span[d].first, end = begin + slab.span[d].count;
        outside += last < begin || first >= end;
        inside += first >= begin && last < end;
    }
    if (outside > 0 && (!request->orthogonal || (outside == 1 && inside == map->ndims - 1)))
        return push_box(builder, request, available, 0);
    for (int d = 0; d < map->ndims; d++) {
        const hpfi_span inner = slab.span[d], all = available.span[d];
        slab.span[d] = hpfi_span_between(all.first, inner.first - 1);
        if (slab.span[d].count > 0)
            HPFI_PASS(push_common(builder, request, &slab, NULL, &available));
        slab.span[d] = hpfi_span_between(inner.first + inner.count, hpfi_span_last(all));
        if (slab.span[d].count > 0)
            HPFI_PASS(push_common(builder, request, &slab, NULL, &available));
        slab.span[d] = request->orthogonal ? inner : all;
    }
    return HPF_SUCCESS;
}

static hpf_status collect_boxes(halo_builder *builder)
{
    const hpfi_schedule *schedule = builder->schedule;

    builder->boxes.count = 0;
    for (int r = 0; r < schedule->requests; r++) {
        const hpfi_reflect_request *request = &schedule->request[r];
        bool applies = true;
        for (int d = 0; d < builder->map->ndims; d++)
            applies &= builder->region[d]->image == 0 || request->periodic[d];
        if (applies)
            HPFI_PASS(request->offsets ? push_stencil(builder, request)
                                       : push_ring(builder, request));
    }
    if (schedule->requests == 1 && !schedule->request[0].offsets)
        return HPF_SUCCESS;
    return hpfi_cells_make_disjoint(&builder->boxes, builder->map->ndims);
}

static hpf_status add_region(halo_builder *builder, hpfi_endpoint side)
{
    const int ndims = builder->map->ndims;
    hpfi_place peer = builder->place;
    hpfi_line lines[HPF_MAX_DIMS];
    hpfi_piece piece = {.lines = ndims, .line = lines};
    bool owned = true;

    for (int d = 0; d < ndims; d++) {
        const hpfi_neighbour *neighbour = builder->region[d];
        peer.part[d] = neighbour->part[hpfi_other_endpoint(side)];
        owned &= neighbour->image == 0 && peer.part[d] == builder->place.part[d];
        piece.shadow_of_empty |= neighbour->count == 0;
    }
    if (owned)
        return HPF_SUCCESS;
    HPFI_PASS(collect_boxes(builder));
    piece.peer = hpfi_map_rank(builder->map, &peer);
    for (size_t i = 0; i < builder->boxes.count; i++) {
        const hpfi_span *span = ((const hpfi_cells *)builder->boxes.items)[i].span;
        for (int d = 0; d < ndims; d++) {
            const hpfi_line_side along = {.dim = d, .step = span[d].step};
            piece.origin[HPFI_TO][d] = span[d].first;
            piece.origin[HPFI_FROM][d] = span[d].first + builder->region[d]->to_source;
            lines[d] = (hpfi_line){.count = span[d].count, .side = {along, along}};
        }
        HPFI_PASS(hpfi_schedule_add(builder->schedule, side, &piece));
    }
    return HPF_SUCCESS;
}

static hpf_status add_regions(halo_builder *builder, hpfi_endpoint side,
                              const hpfi_vector neighbours[], int dim)
{
    if (dim < 0)
        return add_region(builder, side);
    for (size_t i = 0; i < neighbours[dim].count; i++) {
        builder->region[dim] = (const hpfi_neighbour *)neighbours[dim].items + i;
        HPFI_PASS(add_regions(builder, side, neighbours, dim - 1));
    }
    return HPF_SUCCESS;
}

static hpf_width wider(hpf_width a, hpf_width b)
{
    return (hpf_width){hpfi_wider(a.lo, b.lo), hpfi_wider(a.hi, b.hi)};
}

static hpfi_reach reach_of(const hpfi_schedule *schedule, int d)
{
    const hpf_index extent = schedule->side[HPFI_TO].map->dim[d].extent;
    hpfi_reach reach = {.inside = schedule->reach[d]};

    reach.inside.lo = reach.inside.lo == HPF_FULL_SHADOW ? extent : reach.inside.lo;
    reach.inside.hi = reach.inside.hi == HPF_FULL_SHADOW ? extent : reach.inside.hi;
    for (int r = 0; r < schedule->requests; r++) {
        const hpf_width outer = schedule->request[r].outer[d];
        if (schedule->request[r].periodic[d])
            reach.around = (hpf_width){hpfi_max(reach.around.lo, outer.lo),
                                       hpfi_max(reach.around.hi, outer.hi)};
    }
    return reach;
}

static hpf_status keep_requests(hpfi_schedule *schedule, const request_list *list)
{
    const int ndims = schedule->side[HPFI_TO].map->ndims;
    hpfi_reflect_request *kept =
        hpfi_arena_copy(&schedule->arena, list->request, (size_t)list->count * sizeof *kept);

    if (!kept)
        return HPF_ERR_NOMEM;
    for (int r = 0; r < list->count; r++) {
        kept[r].offset = hpfi_arena_copy(&schedule->arena, kept[r].offset,
                                         (size_t)(kept[r].offsets * ndims) * sizeof(hpf_index));
        if (!kept[r].offset)
            return HPF_ERR_NOMEM;
        for (int d = 0; d < ndims; d++) {
            schedule->reach[d] = wider(schedule->reach[d], kept[r].outer[d]);
            schedule->wraps[d] |= kept[r].periodic[d];
        }
    }
    schedule->requests = list->count;
    schedule->request = kept;
    return HPF_SUCCESS;
}

static hpf_status build(hpfi_schedule *schedule, const void *argument)
{
    const hpfi_map *map = schedule->side[HPFI_TO].map;
    halo_builder builder = {schedule, map, hpfi_map_place(map, schedule->rank), {0}, {0}};
    hpfi_vector neighbours[HPF_MAX_DIMS] = {{0}};
    hpf_status status;

    schedule->side[HPFI_TO].in_shadow = true;
    schedule->side[HPFI_FROM].repeats = true;
    HPFI_TRY(keep_requests(schedule, argument));
    for (hpfi_endpoint side = HPFI_TO; builder.place.holds && side <= HPFI_FROM; side++) {
        for (int d = 0; d < map->ndims; d++) {
            neighbours[d].count = 0;
            HPFI_TRY(hpfi_neighbours(&map->dim[d], reach_of(schedule, d), side,
                                     builder.place.part[d], &neighbours[d]));
        }
        HPFI_TRY(add_regions(&builder, side, neighbours, map->ndims - 1));
    }
done:
    for (int d = 0; d < map->ndims; d++)
        hpfi_vector_free(&neighbours[d]);
    hpfi_vector_free(&builder.boxes);
    return status;
}

hpf_status hpfi_schedule_halo(hpfi_schedule_cache *cache, const hpfi_map *map, int count,
                              const hpfi_reflect_request requests[], hpfi_schedule **schedule)
{
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, "halo");
    for (int r = 0; r < count; r++)
        hpfi_request_add_to_key(&requests[r], map->ndims, &key);
    const hpf_status status = hpfi_schedule_cached(cache, map, map, &key, build,
                                                   &(request_list){count, requests}, schedule);
    hpfi_key_free(&key);
    return status;
}
