/* Moving a section through a small staging array, in which each rank has one tile of the file. */
#ifndef HPFI_IO_ROUNDS_H
#define HPFI_IO_ROUNDS_H

#include "io/part.h"
#include "io/tiles.h"

typedef struct {
    hpfi_file_tiles tiles;
    int ranks[HPF_MAX_DIMS]; /* by position: the tiles that a round takes along it */
    hpf_index count;
} hpfi_rounds;

hpfi_rounds hpfi_rounds_of(const hpfi_file *file, const hpfi_file_box *box, hpf_index bytes);

/* Collective; the ranks fail together. `begun` tells whether elements may have moved. */
hpf_status hpfi_move_in_rounds(hpfi_file *file, const hpfi_file_section *section,
                               const hpfi_rounds *rounds, hpfi_tile_buffer *buffer, bool *begun);

#endif
