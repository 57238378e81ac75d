/* The buffers that stand for the scratch arrays of an ordered loop.
 *
 * Lays out scratch buffers. Every block has the same layout, so the cells beyond the section, to
 * which nothing stores, keep the zeros that they were allocated with. */
#include "loop/ordered/internal.h"

#include "loop/pack.h"
#include "loop/subscripts.h"

/* Strides that are multiples of this would crowd a few sets of the cache. */
enum { CROWDING_BYTES = 1024 };

static hpf_status find_cells(hpfi_scratch_ring *buffer, const hpfi_declaration *declaration,
                             const hpfi_cells *iterations)
{
    const int rank = declaration->array[__builtin_ctz(buffer->uses)]->map->ndims;
    hpfi_vector cells = {0};
    hpf_status status = HPF_SUCCESS;

    for (int u = 0; status == HPF_SUCCESS && u < declaration->uses; u++)
        if (buffer->uses >> u & 1)
            status = hpfi_use_cells(declaration, u, iterations, &cells);
    HPFI_FOR_CELLS(box, &cells)
        hpfi_cells_enclose(&buffer->first, rank, box);
    hpfi_vector_free(&cells);
    return status;
}

static hpf_status allocate(hpfi_scratch_ring *buffer, const hpf_array *array, hpf_index slots,
                           hpfi_device *device)
{
    const hpf_index size = (hpf_index)array->element.size;
    const hpf_index line = HPFI_CACHE_LINE % size == 0 ? HPFI_CACHE_LINE / size : 1;
    hpf_index cells = 1, bytes = 0;
    bool fits = true;

    for (int position = 0; fits && position < array->map->ndims; position++) {
        const int d = hpfi_array_dim_by_speed(array, position);
        buffer->stride[d] = cells;
        fits = hpfi_mul_fits(cells, buffer->first.span[d].count, &cells);
        if (fits && cells >= line)
            cells = hpfi_round_up(cells, line);
        if (fits && cells % CROWDING_BYTES * (size % CROWDING_BYTES) % CROWDING_BYTES == 0)
            cells += line;
    }
    if (!fits || !hpfi_mul_fits(cells, size, &cells) || !hpfi_mul_fits(cells, slots, &bytes))
        return HPFI_FAIL(HPF_ERR_LIMIT, "the scratch for %s exceeds 2^60 bytes", array->label);
    buffer->slot_bytes = (size_t)cells;
    if (device) {
        HPFI_PASS(hpfi_device_alloc(device, (size_t)bytes, false, &buffer->on_device));
        buffer->slots = buffer->on_device.memory;
        return hpfi_device_zero(device, buffer->slots, (size_t)bytes);
    }
    HPFI_PASS(HPFI_ALLOC(buffer->memory, bytes + HPFI_CACHE_LINE));
    buffer->slots = buffer->memory + -(uintptr_t)buffer->memory % HPFI_CACHE_LINE;
    return HPF_SUCCESS;
}

hpf_status hpfi_loop_scratch_init(hpfi_loop_scratch *scratch, const hpfi_declaration *declaration,
                                  const hpfi_blocking *blocking, const hpfi_blocks *blocks,
                                  hpf_index live)
{
    const hpfi_cells iterations = blocking->interleaved
                                      ? hpfi_block_at(blocking, blocks, HPFI_FORWARD, 0).cells
                                      : blocks->share;

    *scratch = (hpfi_loop_scratch){.slots = blocking->interleaved ? live : 1,
                                   .device = hpfi_declaration_device(declaration)};
    for (int u = 0; u < declaration->uses; u++) {
        if (!declaration->use[u].scratch || !hpfi_use_is_first(declaration, u))
            continue;
        hpfi_scratch_ring *buffer = &scratch->buffer[scratch->count++];
        for (int v = u; v < declaration->uses; v++)
            buffer->uses |= (uint32_t)(declaration->array[v] == declaration->array[u]) << v;
        HPFI_PASS(find_cells(buffer, declaration, &iterations));
        HPFI_PASS(allocate(buffer, declaration->array[u], scratch->slots, scratch->device));
    }
    return HPF_SUCCESS;
}

void hpfi_loop_scratch_free(hpfi_loop_scratch *scratch)
{
    while (scratch->count > 0) {
        hpfi_scratch_ring *buffer = &scratch->buffer[--scratch->count];
        free(buffer->memory);
        hpfi_device_free(scratch->device, &buffer->on_device);
    }
}

void hpfi_loop_scratch_place(const hpfi_loop_scratch *scratch, const hpfi_declaration *declaration,
                             const hpfi_blocking *blocking, const hpfi_blocks *blocks,
                             hpf_index block, hpf_field field[])
{
    if (scratch->count == 0)
        return;
    const hpfi_cells iterations = blocking->interleaved
                                      ? hpfi_block_at(blocking, blocks, HPFI_FORWARD, block).cells
                                      : blocks->share;

    for (const hpfi_scratch_ring *b = scratch->buffer; b < scratch->buffer + scratch->count; b++) {
        const int *follows = declaration->use[__builtin_ctz(b->uses)].follows;
        hpfi_cells cells = b->first;
        for (int d = 0; d < HPF_MAX_DIMS; d++)
            if (follows[d] >= 0)
                cells.span[d].first +=
                    iterations.span[follows[d]].first - blocks->share.span[follows[d]].first;
        for (int u = 0; u < declaration->uses; u++)
            if (b->uses >> u & 1)
                hpfi_field_place(&field[u],
                                 b->slots + (size_t)(block % scratch->slots) * b->slot_bytes,
                                 b->stride, &cells);
    }
}
