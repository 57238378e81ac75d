/* Tiles grow from the file's fastest dimension. */
#include "io/tiles.h"

hpf_index hpfi_chunks_extent(hpfi_span span, hpf_index chunk)
{
    return hpfi_min(hpfi_span_last(span) / chunk - span.first / chunk + 1, span.count) * chunk;
}

hpfi_file_tiles hpfi_file_tiles_of(const hpfi_file *file, const hpfi_file_box *box, hpf_index bytes)
{
    const bool in_runs = file->together && !file->chunk[0];
    hpfi_file_tiles made = {.tiles = 1, .elements = 1};
    hpf_index room = bytes / (hpf_index)file->stored.element_size;

    for (int p = 0; p < box->ndims; p++) {
        const hpfi_span span = box->span[p];
        const hpf_index chunk = hpfi_max(file->chunk[p], 1);
        made.length[p] = hpfi_ceil_div(chunk, span.step);
        made.phase[p] = span.first % chunk / span.step;
        room /= hpfi_min(made.length[p], span.count);
    }
    for (int p = 0; p < box->ndims; p++) {
        const hpf_index count = box->span[p].count;
        const hpf_index units = hpfi_ceil_div(count + made.phase[p], made.length[p]);
        made.count[p] = hpfi_ceil_div(units, hpfi_max(room, 1));
        made.length[p] *= hpfi_ceil_div(units, made.count[p]);
        room /= units;
        if (in_runs && count < hpfi_stored_extent(&file->stored, p))
            room = 0;
        if (made.count[p] == 1) {
            made.length[p] = count;
            made.phase[p] = 0;
        }
        made.count[p] = hpfi_ceil_div(count + made.phase[p], made.length[p]);
        made.tiles *= made.count[p];
        made.elements *= hpfi_min(made.length[p], count);
    }
    return made;
}

hpfi_span hpfi_file_tile_range(const hpfi_file_tiles *tiles, int position, hpf_index extent,
                               hpf_index first, hpf_index count)
{
    const hpf_index start = first * tiles->length[position] - tiles->phase[position];

    return hpfi_span_between(hpfi_max(start, 0),
                             hpfi_min(start + count * tiles->length[position], extent) - 1);
}

hpfi_file_box hpfi_file_tile(const hpfi_file_tiles *tiles, const hpfi_file_box *box,
                             hpf_index number, hpf_index offset[])
{
    hpfi_file_box tile = {.ndims = box->ndims};

    for (int p = 0; p < box->ndims; number /= tiles->count[p++]) {
        const hpfi_span range =
            hpfi_file_tile_range(tiles, p, box->span[p].count, number % tiles->count[p], 1);
        tile.span[p] = hpfi_span_slice(box->span[p], range.first, range.count);
        offset[p] = range.first;
    }
    return tile;
}
