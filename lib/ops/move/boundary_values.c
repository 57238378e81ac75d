/* Taking the cells beyond an array's bounds along to another map. A program may keep fixed boundary
 * values there, which nothing would fill in again.
 *
 * The cells beyond the bounds travel as blocks that say where they belong, apart from the elements:
 * a remap under a memory cap gives the old pages back before the new ones exist. Most arrays hold
 * only zeros there, and those are not sent. */
#include "ops/move/internal.h"

#include "array/region.h"
#include "comm/collective.h"
#include "device/launch.h"
#include "ops/irregular/distributed_table.h"

#include <string.h>

/* Evenly spaced cells along one dimension, in the local indices of the two arrays. */
typedef struct {
    hpf_index count, to, to_step, from, from_step;
} stretch;

/* In a message its cells follow it, first index fastest. */
typedef struct {
    _Alignas(HPFI_LARGEST_SCALAR) stretch along[HPF_MAX_DIMS];
    int peer;
} block;

typedef struct {
    const hpf_array *to, *from;
    hpfi_cells cells; /* the owned part; empty if this rank sends nothing */
    /* For a dimension that is CYCLIC or INDIRECT in either map: stretches for each new part. */
    hpfi_vector *by_part[HPF_MAX_DIMS];
    hpfi_vector blocks; /* by ascending peer */
} sender;

static size_t block_bytes(const hpf_array *array, const block *one)
{
    hpf_index bytes = (hpf_index)array->element.size;

    for (int d = 0; d < array->view.ndims; d++)
        bytes *= one->along[d].count;
    return sizeof *one + (size_t)hpfi_round_up(bytes, HPFI_LARGEST_SCALAR);
}

/* ---- Copying a block. */

static void copy_on_host(const hpfi_copy_shape *shape, int l, char *to, const char *from)
{
    const hpfi_copy_loop *loop = &shape->loop[l];
    const ptrdiff_t size = (ptrdiff_t)shape->to.size;

    if (l == 0 && loop->to.step == size && loop->from.step == size) {
        memcpy(to, from, (size_t)(loop->count * size));
        return;
    }
    for (hpf_index i = 0; i < loop->count; i++)
        if (l > 0)
            copy_on_host(shape, l - 1, to + i * loop->to.step, from + i * loop->from.step);
        else
            memcpy(to + i * loop->to.step, from + i * loop->from.step, (size_t)size);
}

/* From the array into the message, or if it `arrives` the other way. */
static hpf_status copy_block(const hpf_array *array, block *one, bool arrives)
{
    const hpf_view *view = &array->view;
    const ptrdiff_t size = (ptrdiff_t)array->element.size;
    hpfi_copy_shape shape = {.to = array->element, .from = array->element, .loops = view->ndims};
    char *cells = view->data, *packed = (char *)(one + 1);
    ptrdiff_t dense = size;

    for (int d = 0; d < view->ndims; dense *= one->along[d++].count) {
        const stretch s = one->along[d];
        const ptrdiff_t step = (arrives ? s.to_step : s.from_step) * view->stride[d] * size;
        cells += (arrives ? s.to : s.from) * view->stride[d] * size;
        shape.loop[d] = (hpfi_copy_loop){.count = s.count,
                                         .to.step = arrives ? step : dense,
                                         .from.step = arrives ? dense : step};
    }
    char *to = arrives ? cells : packed;
    const char *from = arrives ? packed : cells;
    if (hpfi_array_on_device(array))
        return hpfi_device_copy(array->group->device, &shape, to, from);
    copy_on_host(&shape, view->ndims - 1, to, from);
    return HPF_SUCCESS;
}

static hpf_status copy_blocks(const hpf_array *array, char *data, size_t bytes, bool arrives)
{
    for (size_t at = 0; at < bytes; at += block_bytes(array, (void *)(data + at)))
        HPFI_PASS(copy_block(array, (void *)(data + at), arrives));
    return HPF_SUCCESS;
}

/* A device reaches the blocks in a pinned copy. */
static hpf_status copy_messages(const hpf_array *array, char *data, size_t bytes, bool arrives)
{
    hpfi_device *device = array->group->device;
    hpfi_device_block pinned = {0};
    hpf_status status;

    if (bytes == 0 || !hpfi_array_on_device(array))
        return copy_blocks(array, data, bytes, arrives);
    HPFI_TRY(hpfi_device_alloc(device, bytes, true, &pinned));
    HPFI_TRY(copy_blocks(array, memcpy(pinned.memory, data, bytes), bytes, arrives));
    HPFI_TRY(hpfi_device_wait(device));
    memcpy(data, pinned.memory, bytes);
done:
    hpfi_device_free(device, &pinned);
    return status;
}

/* ---- Finding the blocks. */

static hpf_status add_cell(hpfi_vector *stretches, hpf_index to, hpf_index from)
{
    stretch *last = stretches->count ? (stretch *)stretches->items + stretches->count - 1 : NULL;

    if (last && last->count == 1) {
        last->to_step = to - last->to;
        last->from_step = from - last->from;
    }
    if (!last || to != last->to + last->count * last->to_step ||
        from != last->from + last->count * last->from_step)
        return HPFI_PUSH(stretches, (&(stretch){1, to, 1, from, 1}));
    last->count++;
    return HPF_SUCCESS;
}

/* All ranks call it, with their status so far. */
static hpf_status sort_by_part(sender *self, hpf_status status, int d)
{
    const hpfi_dim *old = &self->from->map->dim[d], *next = &self->to->map->dim[d];
    const hpf_index count = self->cells.span[d].count;
    hpfi_directory_entry *place = NULL;
    hpf_index *offset = NULL;

    status = status == HPF_SUCCESS ? HPFI_ALLOC(self->by_part[d], next->parts) : status;
    status = status == HPF_SUCCESS ? HPFI_ALLOC(place, count) : status;
    status = status == HPF_SUCCESS ? HPFI_ALLOC(offset, count) : status;
    for (hpf_index l = 0; status == HPF_SUCCESS && l < count; l++) {
        const hpf_index index = hpfi_dim_global(old, self->from->place.part[d], l);
        offset[l] = index - old->lo;
        if (!next->directory)
            place[l] =
                (hpfi_directory_entry){hpfi_dim_owner(next, index), hpfi_dim_local(next, index)};
    }
    if (next->directory)
        status =
            hpfi_directory_look_up(self->to->group, status, next->directory, count, offset, place);
    for (hpf_index l = 0; status == HPF_SUCCESS && place && l < count; l++)
        status = add_cell(&self->by_part[d][place[l].part], place[l].local, l);
    free(place);
    free(offset);
    return status;
}

/* Add the cells of `box` that go to the block's peer, whose dimensions above `d` are set. */
static hpf_status add_blocks(sender *self, const hpfi_cells *box, const hpfi_place *place,
                             block *one, int d)
{
    if (d < 0)
        return HPFI_PUSH(&self->blocks, one);
    if (!self->by_part[d]) {
        const hpfi_span span = box->span[d];
        one->along[d] = (stretch){
            span.count, span.first - hpfi_dim_first(&self->to->map->dim[d], place->part[d]), 1,
            span.first - self->from->view.first[d], 1};
        return add_blocks(self, box, place, one, d - 1);
    }
    const hpfi_vector *stretches = &self->by_part[d][place->part[d]];
    for (size_t s = 0; s < stretches->count; s++) {
        one->along[d] = ((const stretch *)stretches->items)[s];
        HPFI_PASS(add_blocks(self, box, place, one, d - 1));
    }
    return HPF_SUCCESS;
}

static hpf_status add_peer(sender *self, int peer, const hpfi_vector *beyond)
{
    const int ndims = self->to->map->ndims;
    const hpfi_place place = hpfi_map_place(self->to->map, peer);
    hpfi_cells stored = hpfi_stored_cells(self->to, peer);
    block one = {.peer = peer};

    if (hpfi_cells_are_empty(&stored, ndims))
        return HPF_SUCCESS;
    for (int d = 0; d < ndims; d++)
        if (self->by_part[d])
            stored.span[d] = hpfi_span_everything();
    HPFI_FOR_CELLS(box, beyond) {
        hpfi_cells common = *box;
        if (hpfi_cells_clip(&common, ndims, &stored))
            HPFI_PASS(add_blocks(self, &common, &place, &one, ndims - 1));
    }
    return HPF_SUCCESS;
}

static hpf_status find_cells(sender *self, hpfi_vector *beyond)
{
    const hpf_array *array = self->from;
    const int ndims = array->map->ndims;
    const hpfi_cells owned = hpfi_owned_cells(array->map, array->group->rank);
    hpfi_cells grown = owned;

    if (array->place.copy > 0 || hpfi_cells_are_empty(&owned, ndims))
        return HPF_SUCCESS;
    for (int d = 0; d < ndims; d++) {
        const hpfi_dim *dim = &array->map->dim[d];
        const hpf_width shadow = array->options.shadow[d];
        const hpf_index first = owned.span[d].first, last = hpfi_span_last(owned.span[d]);
        grown.span[d] =
            hpfi_span_between(first - (first == dim->lo ? hpfi_max(shadow.lo, 0) : 0),
                              last + (last == hpfi_dim_hi(dim) ? hpfi_max(shadow.hi, 0) : 0));
    }
    HPFI_PASS(hpfi_region_add(beyond, ndims, &grown));
    HPFI_PASS(hpfi_cells_subtract(beyond, ndims, &owned));
    if (beyond->count > 0)
        self->cells = owned;
    return HPF_SUCCESS;
}

/* All ranks call it, but they may fail apart. */
static hpf_status find_blocks(sender *self)
{
    hpfi_vector beyond = {0};
    hpf_status status = find_cells(self, &beyond);

    for (int d = 0; d < self->to->map->ndims; d++)
        if (!self->to->map->dim[d].contiguous || !self->from->map->dim[d].contiguous)
            status = sort_by_part(self, status, d);
    for (int peer = 0; beyond.count > 0 && status == HPF_SUCCESS && peer < self->to->group->size;
         peer++)
        status = add_peer(self, peer, &beyond);
    hpfi_vector_free(&beyond);
    return status;
}

/* ---- The exchange. */

static bool is_zeros(const char *data, size_t bytes)
{
    return data[0] == 0 && memcmp(data, data + 1, bytes - 1) == 0;
}

/* Fill `*data` with the blocks, and list as messages those that hold something. */
static hpf_status pack(const sender *self, char **data, hpfi_vector *messages)
{
    const block *first = self->blocks.items, *end = first + self->blocks.count;
    size_t bytes = 0, kept = 0;

    for (const block *one = first; one < end; one++)
        bytes += block_bytes(self->from, one);
    HPFI_PASS(HPFI_ALLOC(*data, bytes));
    for (size_t b = 0, at = 0; b < self->blocks.count; at += block_bytes(self->from, &first[b++]))
        memcpy(*data + at, &first[b], sizeof *first);
    HPFI_PASS(copy_messages(self->from, *data, bytes, false));
    for (size_t b = 0, at = 0; b < self->blocks.count; at += bytes, b++) {
        bytes = block_bytes(self->from, &first[b]);
        if (is_zeros(*data + at + sizeof *first, bytes - sizeof *first))
            continue;
        hpfi_outgoing_message *last = messages->items;
        if (messages->count == 0 || last[messages->count - 1].peer != first[b].peer)
            HPFI_PASS(
                HPFI_PUSH(messages, (&(hpfi_outgoing_message){first[b].peer, 0, *data + kept})));
        ((hpfi_outgoing_message *)messages->items)[messages->count - 1].bytes += bytes;
        memmove(*data + kept, *data + at, bytes);
        kept += bytes;
    }
    return HPF_SUCCESS;
}

static bool has_cells_beyond(const hpf_array *array)
{
    for (int d = 0; d < array->map->ndims; d++)
        if (array->options.shadow[d].lo > 0 || array->options.shadow[d].hi > 0)
            return true;
    return false;
}

hpf_status hpfi_boundary_values_fetch(const hpf_array *to, const hpf_array *from,
                                      hpfi_received_messages *values)
{
    sender self = {.to = to, .from = from};
    hpfi_vector messages = {0};
    char *data = NULL;

    *values = (hpfi_received_messages){0};
    if (!has_cells_beyond(from))
        return HPF_SUCCESS;
    hpf_status status = find_blocks(&self);
    if (status == HPF_SUCCESS && self.blocks.count > 0)
        status = pack(&self, &data, &messages);
    status = hpfi_sparse_exchange(to->group, status, messages.count, messages.items, values);
    for (int d = 0; d < to->map->ndims; d++) {
        for (int part = 0; self.by_part[d] && part < to->map->dim[d].parts; part++)
            hpfi_vector_free(&self.by_part[d][part]);
        free(self.by_part[d]);
    }
    hpfi_vector_free(&self.blocks);
    hpfi_vector_free(&messages);
    free(data);
    return status;
}

hpf_status hpfi_boundary_values_store(hpf_array *to, const hpfi_received_messages *values)
{
    return copy_messages(to, values->data, values->bytes, true);
}
