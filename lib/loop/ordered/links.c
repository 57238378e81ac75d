/* The cells that pass between the ranks of an ordered loop. A block's message to a peer holds the
 * cells of that block which the peer reads anew; both ends work that out alike. */
#include "loop/ordered/internal.h"

#include "loop/pack.h"

#include <string.h>

typedef struct {
    int use;
    hpfi_cells cells;
} face;

/* Append the cells that the sender stores to and the receiver reads through a flow. */
static hpf_status add_flow_cells(const hpfi_declaration *declaration, const hpfi_flow *flow,
                                 const hpfi_cells *sender, const hpfi_cells *receiver,
                                 hpfi_vector *region)
{
    const int ndims = declaration->ndims;
    hpfi_vector read = {0};
    hpf_status status;

    HPFI_TRY(hpfi_region_add_moved(&read, ndims, receiver, &flow->offsets));
    HPFI_FOR_CELLS(box, &read) {
        hpfi_cells common = {0};
        for (int d = 0; d < ndims; d++)
            common.span[d] = hpfi_span_intersect(box->span[d], sender->span[d]);
        if (hpfi_cells_are_empty(&common, ndims))
            continue;
        const hpfi_cells cells = hpfi_flow_cells(declaration, flow, &common);
        HPFI_TRY(hpfi_region_add(region, declaration->array[flow->use]->map->ndims, &cells));
    }
done:
    hpfi_vector_free(&read);
    return status;
}

static hpf_status find_faces(const hpfi_declaration *declaration, const hpfi_vector *flows,
                             const hpfi_cells *sender, const hpfi_cells *receiver,
                             hpfi_vector *faces, size_t *bytes)
{
    const hpfi_flow *flow = flows->items;
    hpfi_vector region = {0};
    hpf_status status = HPF_SUCCESS;

    for (int u = 0; u < declaration->uses; u++) {
        const hpf_array *array = declaration->array[u];
        int use = u;
        region.count = 0;
        for (size_t f = 0; hpfi_use_is_first(declaration, u) && f < flows->count; f++)
            if (declaration->array[flow[f].use] == array) {
                use = flow[f].use;
                HPFI_TRY(add_flow_cells(declaration, &flow[f], sender, receiver, &region));
            }
        HPFI_TRY(hpfi_cells_make_disjoint(&region, array->map->ndims));
        HPFI_FOR_CELLS(box, &region) {
            HPFI_TRY(HPFI_PUSH(faces, (&(face){use, *box})));
            *bytes += (size_t)hpfi_cells_volume(box, array->map->ndims) * array->element.size;
        }
    }
done:
    hpfi_vector_free(&region);
    return status;
}

static void link_free(hpfi_pipeline_link *link)
{
    hpfi_stream_close(&link->stream);
    hpfi_device_free(link->device, &link->pinned);
    for (int direction = 0; direction < 2; direction++)
        for (int side = 0; side < 2; side++)
            hpfi_vector_free(&link->faces[direction][side]);
}

static hpf_status add_link(const hpfi_declaration *declaration, const hpfi_dependences *dependences,
                           const hpfi_cells *mine, hpfi_pipeline_link link, hpfi_vector *links)
{
    const hpfi_cells *theirs = &link.blocks.share;
    size_t *bytes = link.stream.bytes;
    hpf_status status = HPF_SUCCESS;

    for (hpfi_direction way = HPFI_FORWARD; way <= HPFI_BACK; way++) {
        const hpfi_vector *flows = &dependences->flows[way];
        HPFI_TRY(find_faces(declaration, flows, theirs, mine, &link.faces[way][HPFI_TO],
                            &bytes[HPFI_TO]));
        HPFI_TRY(find_faces(declaration, flows, mine, theirs, &link.faces[way][HPFI_FROM],
                            &bytes[HPFI_FROM]));
    }
    if (link.device)
        HPFI_TRY(
            hpfi_device_alloc(link.device, bytes[HPFI_TO] + bytes[HPFI_FROM], true, &link.pinned));
    if (bytes[HPFI_TO] + bytes[HPFI_FROM] > 0 && (status = HPFI_PUSH(links, &link)) == HPF_SUCCESS)
        return HPF_SUCCESS;
done:
    link_free(&link);
    return status;
}

/* Each copy of a replicated home is a pipeline of its own. */
static bool may_be_linked(const hpfi_map *home, unsigned crossed, hpfi_place mine, int rank)
{
    const hpfi_place theirs = hpfi_map_place(home, rank);

    for (int d = 0; d < home->ndims; d++)
        if (!(crossed >> d & 1) && theirs.part[d] != mine.part[d])
            return false;
    return theirs.holds && theirs.copy == mine.copy;
}

hpf_status hpfi_links_find(const hpfi_declaration *declaration, const hpfi_dependences *dependences,
                           const hpfi_blocking *blocking, hpfi_group *group, hpfi_vector *links)
{
    const hpfi_place place = hpfi_map_place(declaration->home, group->rank);
    hpfi_cells mine, theirs, expanded;

    hpfi_declaration_share(declaration, group->rank, &mine, &expanded);
    for (int rank = 0; rank < group->size && !hpfi_cells_are_empty(&mine, declaration->ndims);
         rank++) {
        if (rank == group->rank ||
            !may_be_linked(declaration->home, dependences->crossed, place, rank))
            continue;
        hpfi_declaration_share(declaration, rank, &theirs, &expanded);
        if (hpfi_cells_are_empty(&theirs, declaration->ndims))
            continue;
        const hpfi_pipeline_link link = {.stream = {.group = group, .peer = rank},
                                         .blocks = hpfi_blocks_of(blocking, &theirs),
                                         .device = hpfi_declaration_device(declaration)};
        HPFI_PASS(add_link(declaration, dependences, &mine, link, links));
    }
    return HPF_SUCCESS;
}

void hpfi_links_free(hpfi_vector *links)
{
    for (size_t i = 0; i < links->count; i++)
        link_free((hpfi_pipeline_link *)links->items + i);
    hpfi_vector_free(links);
}

/* Cut down the cells of a face. False if none belongs to the block. */
static bool clip_face(const hpfi_declaration *declaration, const face *whole,
                      const hpfi_cells *block, hpfi_cells *cells)
{
    const hpfi_declared_use *use = &declaration->use[whole->use];
    const hpfi_map *map = declaration->array[whole->use]->map;

    for (int d = 0; d < map->ndims; d++) {
        if (use->follows[d] < 0 || (!use->scratch && !map->dim[d].contiguous))
            continue;
        const hpfi_span limits = block->span[use->follows[d]];
        cells->span[d] = hpfi_span_clip(cells->span[d], limits.first, hpfi_span_last(limits));
        if (cells->span[d].count == 0)
            return false;
    }
    return true;
}

static hpf_status copy_cells(const hpfi_pipeline_link *link, hpfi_endpoint side,
                             const hpf_field *field, hpf_order order, const hpfi_cells *cells,
                             char *packed)
{
    if (link->device)
        return hpfi_device_pack_cells(link->device, field, order, cells, packed, side == HPFI_FROM);
    (void)(side == HPFI_FROM ? hpfi_pack_cells : hpfi_unpack_cells)(field, order, cells, packed);
    return HPF_SUCCESS;
}

/* Count the bytes of a message, and copy them unless `message` is NULL. */
static hpf_status visit_faces(const hpfi_pipeline_link *link, const hpfi_declaration *declaration,
                              hpfi_endpoint side, const hpfi_block *block, const hpf_field field[],
                              char *message, size_t *bytes)
{
    const hpfi_vector *faces = &link->faces[block->direction][side];

    *bytes = 0;
    for (size_t i = 0; i < faces->count; i++) {
        const face *whole = (const face *)faces->items + i;
        const hpf_array *array = declaration->array[whole->use];
        const int *follows = declaration->use[whole->use].follows;
        hpfi_cells box = whole->cells;
        if (!clip_face(declaration, whole, &block->cells, &box))
            continue;
        for (hpf_index slice = 0; slice < hpfi_slice_count(block, &box, follows); slice++) {
            const hpfi_cells cells = hpfi_block_slice(block, &box, follows, slice);
            const size_t count = (size_t)hpfi_cells_volume(&cells, array->map->ndims);
            if (count > 0 && message)
                HPFI_PASS(copy_cells(link, side, &field[whole->use], array->options.order, &cells,
                                     message + *bytes));
            *bytes += count * array->element.size;
        }
    }
    return HPF_SUCCESS;
}

size_t hpfi_link_bytes(const hpfi_pipeline_link *link, const hpfi_declaration *declaration,
                       hpfi_endpoint side, const hpfi_block *block)
{
    size_t bytes;

    (void)visit_faces(link, declaration, side, block, NULL, NULL, &bytes);
    return bytes;
}

hpf_status hpfi_link_copy(const hpfi_pipeline_link *link, const hpfi_declaration *declaration,
                          hpfi_endpoint side, const hpfi_block *block, const hpf_field field[],
                          char *message)
{
    const hpfi_stream *stream = &link->stream;
    size_t bytes;

    if (!link->device)
        return visit_faces(link, declaration, side, block, field, message, &bytes);
    if (side == HPFI_FROM) {
        char *pinned = link->pinned.memory + stream->bytes[HPFI_TO];
        HPFI_PASS(visit_faces(link, declaration, side, block, field, pinned, &bytes));
        HPFI_PASS(hpfi_device_wait(link->device));
        memcpy(message, pinned, bytes);
        stream->group->stats.bytes_from_device += (int64_t)bytes;
        return HPF_SUCCESS;
    }
    /* Each message of a run has its own place, so only the first waits for the last run's. */
    bytes = hpfi_link_bytes(link, declaration, side, block);
    if (stream->done[HPFI_TO] == bytes)
        HPFI_PASS(hpfi_device_wait(link->device));
    stream->group->stats.bytes_to_device += (int64_t)bytes;
    return visit_faces(link, declaration, side, block, field,
                       memcpy(link->pinned.memory + stream->done[HPFI_TO] - bytes, message, bytes),
                       &bytes);
}
