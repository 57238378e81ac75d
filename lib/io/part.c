/* Moving one rank's part of a section, in chunks. */
#include "io/part.h"

#include "kernel/copy.h"

int hpfi_chunk_position(const hpf_stored_array *stored, const hpf_index count[], hpf_index chunk,
                        hpf_index *length)
{
    hpf_index room = hpfi_max(chunk / (hpf_index)stored->element_size, 1);
    int position = 0;

    for (; position < stored->ndims - 1; position++) {
        const hpf_index extent = count[hpfi_stored_dim_by_speed(stored, position)];
        if (extent > room)
            break;
        room /= hpfi_max(extent, 1);
    }
    *length = room;
    return position;
}

bool hpfi_next_chunk(const hpf_stored_array *stored, const hpf_index count[], int position,
                     hpf_index length, hpf_index at[])
{
    for (; position < stored->ndims; position++, length = 1) {
        const int d = hpfi_stored_dim_by_speed(stored, position);
        if ((at[d] += length) < count[d])
            return true;
        at[d] = 0;
    }
    return false;
}

/* What a rank owns of the section: a box of the stored array, and its cells in memory. */
typedef struct {
    hpfi_file_box box;
    char *first;
    ptrdiff_t step[HPF_MAX_DIMS];
} owned_box;

static bool find_owned(const hpf_stored_array *stored, const hpfi_file_section *section,
                       owned_box *owned)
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
    owned->first = (char *)view->data + offset * size;
    for (int s = 0; s < stored->ndims; s++) {
        const int d = section->dim[s];
        owned->box.start[s] = section->start[s] + (d < 0 ? 0 : mine[d].first);
        owned->box.count[s] = d < 0 ? 1 : mine[d].count;
        owned->step[s] = d < 0 ? 0 : section->span[d].step * view->stride[d] * size;
    }
    return true;
}

/* Between the cells of a box and the same in the stored order and type. */
static hpf_status make_copy(const hpfi_file *file, const hpf_array *array, const owned_box *owned,
                            const hpfi_file_box *box, hpfi_copy **copy)
{
    const hpf_stored_array *stored = &file->stored;
    const hpfi_element packed = {stored->type, stored->element_size};
    hpfi_copy_shape shape = {.to = file->writing ? packed : array->element,
                             .from = file->writing ? array->element : packed,
                             .loops = stored->ndims};
    ptrdiff_t stride = (ptrdiff_t)packed.size;

    for (int position = 0; position < stored->ndims; position++) {
        const int s = hpfi_stored_dim_by_speed(stored, position);
        shape.loop[position] =
            (hpfi_copy_loop){.count = box->count[s],
                             .to.step = file->writing ? stride : owned->step[s],
                             .from.step = file->writing ? owned->step[s] : stride};
        stride *= box->count[s];
    }
    return hpfi_copy_create(&shape, copy);
}

static hpf_status move_chunk(hpfi_file *file, const hpfi_copy *copy, const hpfi_file_box *box,
                             char *cells, void *buffer)
{
    if (hpfi_copy_is_contiguous(copy))
        return file->format->move(file, box, cells);
    if (file->writing)
        hpfi_copy_run(copy, buffer, cells);
    HPFI_PASS(file->format->move(file, box, buffer));
    if (!file->writing)
        hpfi_copy_run(copy, cells, buffer);
    return HPF_SUCCESS;
}

hpf_status hpfi_move_part(hpfi_file *file, const hpfi_file_section *section, hpf_index chunk)
{
    const hpf_stored_array *stored = &file->stored;
    hpf_index at[HPF_MAX_DIMS] = {0}, length = 1;
    owned_box owned = {0};
    hpfi_copy *copy = NULL;
    hpf_status status;

    if ((file->writing && !section->array->view.primary) || !find_owned(stored, section, &owned))
        return HPF_SUCCESS;
    const int cut = hpfi_chunk_position(stored, owned.box.count, chunk, &length);
    void *buffer = hpfi_buffer_alloc((size_t)hpfi_max(chunk, (hpf_index)stored->element_size));
    if (!buffer)
        return HPF_ERR_NOMEM;
    do {
        hpfi_file_box box = owned.box;
        char *cells = owned.first;
        for (int position = cut; position < stored->ndims; position++) {
            const int s = hpfi_stored_dim_by_speed(stored, position);
            box.start[s] += at[s];
            box.count[s] = position == cut ? hpfi_min(length, box.count[s] - at[s]) : 1;
            cells += at[s] * owned.step[s];
        }
        HPFI_TRY(make_copy(file, section->array, &owned, &box, &copy));
        HPFI_TRY(move_chunk(file, copy, &box, cells, buffer));
        hpfi_copy_destroy(&copy);
    } while (hpfi_next_chunk(stored, owned.box.count, cut, length, at));
done:
    hpfi_copy_destroy(&copy);
    free(buffer);
    return status;
}
