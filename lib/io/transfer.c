/* Where each rank's part lies in long runs or whole chunks of the file, it moves them itself. Any
 * other map goes in rounds. */
#include "io/transfer.h"

#include "base/fatal.h"
#include "comm/collective.h"
#include "io/encoding.h"
#include "io/rounds.h"

/* For reads. A write's are the file's `piece`. */
enum { LONG_RUN = 32 << 10, SMALLEST_TILE = 32 << 10, LARGEST_TILE = 2 << 20 };

static bool is_one_run(const hpfi_file *file, const hpfi_file_box *box)
{
    bool whole = true;

    for (int p = 0; p < box->ndims; p++) {
        if (box->span[p].count > 1 && (!whole || box->span[p].step != 1))
            return false;
        whole &= box->span[p].count == hpfi_stored_extent(&file->stored, p);
    }
    return true;
}

static bool has_long_runs(const hpfi_file *file, const hpfi_file_section *section)
{
    const hpfi_map *map = section->array->map;
    hpf_index run = (hpf_index)file->stored.element_size;
    const hpf_index all = run * hpfi_file_box_count(&section->box);

    /* One rank writes what fits in one piece. */
    if (file->writing && all <= file->piece)
        return false;
    for (int p = 0; p < section->box.ndims; p++) {
        const int d = section->dim[p];
        run *= section->box.span[p].count;
        if (d >= 0 && map->dim[d].parts > 1)
            return run == all ||
                   run / map->dim[d].parts >= (file->writing ? file->piece : LONG_RUN);
    }
    return true;
}

/* The elements that a rank inflates to read these spans. */
static double inflated(const hpfi_file *file, const hpfi_span spans[], int ndims)
{
    double elements = 1;

    for (int p = 0; p < ndims; p++)
        elements *= (double)hpfi_chunks_extent(spans[p], file->chunk[p]);
    return elements;
}

/* Ranks that read their own parts each inflate the chunks that they share, but send nothing. */
static hpf_status own_chunks_are_faster(const hpfi_file *file, const hpfi_file_section *section,
                                        const hpfi_rounds *rounds, bool *faster)
{
    const hpf_view *view = &section->array->view;
    const hpfi_file_box *box = &section->box;
    hpfi_span mine[HPF_MAX_DIMS];
    bool owns = true;

    for (int p = 0; p < box->ndims; p++) {
        const int d = section->dim[p];
        const hpfi_span at = d < 0 ? (hpfi_span){0, 1, 1}
                                   : hpfi_span_positions(section->span[d], view->first[d],
                                                         view->first[d] + view->count[d] - 1);
        mine[p] = hpfi_span_slice(box->span[p], at.first, at.count);
        owns &= at.count > 0;
    }
    const double in_rounds =
        inflated(file, box->span, box->ndims) / (double)rounds->tiles.tiles * (double)rounds->count;
    int64_t slower = owns && inflated(file, mine, box->ndims) > 1.25 * in_rounds;
    HPFI_PASS(hpfi_allreduce_max(file->group, &slower));
    *faster = !slower;
    return HPF_SUCCESS;
}

static hpf_status moves_own_parts(const hpfi_file *file, const hpfi_file_section *section,
                                  const hpfi_rounds *rounds, bool *own)
{
    const hpfi_map *map = section->array->map;

    *own = !hpfi_array_on_device(section->array);
    for (int d = 0; d < map->ndims; d++)
        *own &= map->dim[d].contiguous;
    if (!*own || file->group->size == 1)
        return HPF_SUCCESS;
    if (file->chunk[0] && !file->writing)
        return own_chunks_are_faster(file, section, rounds, own);
    /* A chunk that is written has one writer. */
    *own = !file->chunk[0] && has_long_runs(file, section);
    return HPF_SUCCESS;
}

/* A first reading, so that a value which does not fit leaves the array as it was. */
static hpf_status check_values(hpfi_file *file, const hpfi_file_section *section,
                               const hpfi_file_tiles *tiles, hpfi_tile_buffer *buffer)
{
    const hpfi_group *group = file->group;
    const hpf_index end = hpfi_share_start(tiles->tiles, group->rank + 1, group->size);

    for (hpf_index t = hpfi_share_start(tiles->tiles, group->rank, group->size); t < end; t++) {
        hpf_index offset[HPF_MAX_DIMS];
        const hpfi_file_box tile = hpfi_file_tile(tiles, &section->box, t, offset);
        HPFI_PASS(
            hpfi_tile_buffer_grow(buffer, (size_t)tiles->elements * file->stored.element_size));
        HPFI_PASS(file->format->move(file, &tile, buffer->data));
        hpfi_decode(file, buffer->data, hpfi_file_box_count(&tile));
        HPFI_PASS(hpfi_check_fit(file, &tile, buffer->data, section->array->element.type,
                                 section->array->label));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_file_transfer(hpfi_file *file, const hpfi_file_section *section)
{
    const hpf_index all = hpfi_file_box_count(&section->box) * (hpf_index)file->stored.element_size;
    /* A round holds a tile in the stage, in two mailbox slots and in a buffer. */
    const hpf_index bytes =
        file->writing
            ? file->piece
            : hpfi_max(SMALLEST_TILE, hpfi_min(LARGEST_TILE, all / file->group->size / 8));
    hpfi_tile_buffer buffer = {0};
    bool own = false, begun = false;
    hpf_status status;

    if (all == 0)
        return HPF_SUCCESS;
    file->together =
        file->writing && (file->chunk[0] || (all > bytes && is_one_run(file, &section->box)));
    const hpfi_rounds rounds = hpfi_rounds_of(file, &section->box, bytes);
    if (!file->writing && hpfi_may_not_fit(file, section->array->element.type))
        HPFI_TRY(hpfi_agree(file->group, check_values(file, section, &rounds.tiles, &buffer)));
    HPFI_TRY(moves_own_parts(file, section, &rounds, &own));
    if (!file->writing)
        hpfi_array_written(section->array);
    file->group->stats.arrays_staged += hpfi_array_on_device(section->array);
    begun = own;
    status = own ? hpfi_move_part(file, section, bytes, &buffer)
                 : hpfi_move_in_rounds(file, section, &rounds, &buffer, &begun);
done:
    free(buffer.data);
    /* A read that has begun may have stored some elements. */
    return begun && !file->writing ? hpfi_fatal_if_no_memory(status) : status;
}
