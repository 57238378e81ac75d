/* Cutting a box of a stored array into tiles, each of which is moved by one call. */
#ifndef HPFI_IO_TILES_H
#define HPFI_IO_TILES_H

#include "io/format.h"

/* By position. Tile t has the box's indices from the (t * length - phase)-th on. */
typedef struct {
    hpf_index length[HPF_MAX_DIMS], phase[HPF_MAX_DIMS], count[HPF_MAX_DIMS];
    hpf_index tiles, elements; /* in all, and in the largest */
} hpfi_file_tiles;

/* The indices in all the chunks that a span meets, which is not empty. */
hpf_index hpfi_chunks_extent(hpfi_span span, hpf_index chunk);

/* Tiles of a box that is not empty. They hold whole chunks, so that each is inflated once, and up
 * to `bytes` unless one chunk is larger. Under `together` and without chunks, each is one run. */
hpfi_file_tiles hpfi_file_tiles_of(const hpfi_file *file, const hpfi_file_box *box,
                                   hpf_index bytes);

/* Of the `extent` indices of the box at a position, those in `count` tiles from the `first`. */
hpfi_span hpfi_file_tile_range(const hpfi_file_tiles *tiles, int position, hpf_index extent,
                               hpf_index first, hpf_index count);

/* The tile with this number, and how far along each of the box's dimensions it starts. */
hpfi_file_box hpfi_file_tile(const hpfi_file_tiles *tiles, const hpfi_file_box *box,
                             hpf_index number, hpf_index offset[]);

#endif
