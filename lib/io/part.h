/* One rank's part of a section, to or from its place in the selected array of a file. */
#ifndef HPFI_IO_PART_H
#define HPFI_IO_PART_H

#include "array/array.h"
#include "io/format.h"

/* A section of an array, and where it lies in a stored one. */
typedef struct {
    hpf_array *array;
    hpfi_span span[HPF_MAX_DIMS];
    hpfi_file_box box;
    int dim[HPF_MAX_DIMS]; /* by position: the array's dimension along it, or -1 for a count of 1 */
} hpfi_file_section;

/* Room for a tile, which grows as needed. Empty when zeroed; free the data. */
typedef struct {
    void *data;
    size_t bytes;
} hpfi_tile_buffer;

hpf_status hpfi_tile_buffer_grow(hpfi_tile_buffer *buffer, size_t bytes);

/* Collective; the ranks fail together. The map's dimensions must be contiguous. It moves tiles of
 * about `bytes`. */
hpf_status hpfi_move_part(hpfi_file *file, const hpfi_file_section *section, hpf_index bytes,
                          hpfi_tile_buffer *buffer);

#endif
