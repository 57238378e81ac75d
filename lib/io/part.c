/* Moving one rank's part of a section, tile by tile. */
#include "io/part.h"

#include "comm/collective.h"
#include "io/encoding.h"
#include "io/tiles.h"
#include "kernel/copy.h"

/* What a rank owns of the section: a box of the stored array, and its cells in memory. */
typedef struct {
    hpfi_file_box box;
    hpfi_element element;
    char *first;
    ptrdiff_t step[HPF_MAX_DIMS];
} owned_box;

hpf_status hpfi_tile_buffer_grow(hpfi_tile_buffer *buffer, size_t bytes)
{
    if (bytes <= buffer->bytes)
        return HPF_SUCCESS;
    free(buffer->data);
    buffer->data = hpfi_buffer_alloc(bytes);
    buffer->bytes = buffer->data ? bytes : 0;
    return buffer->data ? HPF_SUCCESS : HPF_ERR_NOMEM;
}

static bool find_owned(const hpfi_file_section *section, owned_box *owned)
{
    const hpf_array *array = section->array;
    const hpf_view *view = &array->view;
    const ptrdiff_t size = (ptrdiff_t)array->element.size;
    hpfi_span mine[HPF_MAX_DIMS];
    ptrdiff_t offset = 0;

    for (int d = 0; d < view->ndims; d++) {
        const hpfi_span span = section->span[d];
        mine[d] = hpfi_span_positions(span, view->first[d], view->first[d] + view->count[d] - 1);
        if (mine[d].count == 0)
            return false;
        offset += (span.first + mine[d].first * span.step - view->first[d]) * view->stride[d];
    }
    *owned = (owned_box){section->box, array->element, (char *)view->data + offset * size, {0}};
    for (int p = 0; p < section->box.ndims; p++) {
        const int d = section->dim[p];
        if (d < 0)
            continue;
        owned->box.span[p] = hpfi_span_slice(section->box.span[p], mine[d].first, mine[d].count);
        owned->step[p] = section->span[d].step * view->stride[d] * size;
    }
    return true;
}

/* Between the cells of a tile and the same in the stored order and type. */
static hpf_status make_copy(const hpfi_file *file, const owned_box *owned,
                            const hpfi_file_box *tile, hpfi_copy **copy)
{
    const hpfi_element packed = {file->stored.type, file->stored.element_size};
    hpfi_copy_shape shape = {.to = file->writing ? packed : owned->element,
                             .from = file->writing ? owned->element : packed,
                             .loops = tile->ndims};
    ptrdiff_t stride = (ptrdiff_t)packed.size;

    for (int p = 0; p < tile->ndims; p++) {
        shape.loop[p] = (hpfi_copy_loop){.count = tile->span[p].count,
                                         .to.step = file->writing ? stride : owned->step[p],
                                         .from.step = file->writing ? owned->step[p] : stride};
        stride *= tile->span[p].count;
    }
    return hpfi_copy_create(&shape, copy);
}

static hpf_status write_tile(hpfi_file *file, const hpfi_copy *copy, const hpfi_file_box *tile,
                             char *cells, void *buffer)
{
    const bool in_place = hpfi_copy_is_contiguous(copy);

    if (in_place && !file->encoding.swapped)
        return file->format->move(file, tile, cells);
    if (!in_place)
        hpfi_copy_run(copy, buffer, cells);
    hpfi_encode(file, buffer, in_place ? cells : buffer, hpfi_file_box_count(tile));
    return file->format->move(file, tile, buffer);
}

static hpf_status read_tile(hpfi_file *file, const hpfi_copy *copy, const hpfi_file_box *tile,
                            char *cells, void *buffer)
{
    void *to = hpfi_copy_is_contiguous(copy) ? cells : buffer;

    HPFI_PASS(file->format->move(file, tile, to));
    hpfi_decode(file, to, hpfi_file_box_count(tile));
    if (to != cells)
        hpfi_copy_run(copy, cells, buffer);
    return HPF_SUCCESS;
}

/* Under `together` this makes one collective call, whatever happens. */
static hpf_status move_tile(hpfi_file *file, const owned_box *owned, const hpfi_file_tiles *tiles,
                            hpf_index number, void *buffer)
{
    hpf_index offset[HPF_MAX_DIMS];
    const hpfi_file_box tile = hpfi_file_tile(tiles, &owned->box, number, offset);
    char *cells = owned->first;
    hpfi_copy *copy = NULL;
    hpf_status status = make_copy(file, owned, &tile, &copy);

    for (int p = 0; p < tile.ndims; p++)
        cells += offset[p] * owned->step[p];
    if (status == HPF_SUCCESS)
        status = (file->writing ? write_tile : read_tile)(file, copy, &tile, cells, buffer);
    else if (file->together)
        file->format->move(file, NULL, NULL);
    hpfi_copy_destroy(&copy);
    return status;
}

hpf_status hpfi_move_part(hpfi_file *file, const hpfi_file_section *section, hpf_index bytes,
                          hpfi_tile_buffer *buffer)
{
    hpfi_file_tiles tiles = {0};
    owned_box owned = {0};

    if ((!file->writing || section->array->view.primary) && find_owned(section, &owned))
        tiles = hpfi_file_tiles_of(file, &owned.box, bytes);
    int64_t calls = tiles.tiles;
    if (file->together)
        HPFI_PASS(hpfi_allreduce_max(file->group, &calls));
    hpf_status status =
        hpfi_tile_buffer_grow(buffer, (size_t)tiles.elements * file->stored.element_size);
    for (hpf_index t = 0; t < calls; t++) {
        if (status == HPF_SUCCESS && t < tiles.tiles) {
            status = move_tile(file, &owned, &tiles, t, buffer->data);
        } else if (file->together) {
            const hpf_status idle = file->format->move(file, NULL, NULL);
            status = status == HPF_SUCCESS ? idle : status;
        }
    }
    return hpfi_agree(file->group, status);
}
