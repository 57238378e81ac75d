/* The buffers that stand for the scratch arrays of an ordered loop. */
#ifndef HPFI_LOOP_ORDERED_SCRATCH_H
#define HPFI_LOOP_ORDERED_SCRATCH_H

#include "loop/ordered/blocks.h"

typedef struct {
    uint32_t uses;    /* a bit for each use of the array */
    hpfi_cells first; /* the cells of the first block, or of the share */
    hpf_index stride[HPF_MAX_DIMS];
    size_t slot_bytes;
    char *memory, *slots; /* as allocated, and aligned */
} hpfi_scratch_ring;

/* Interleaved blocks take turns in a ring of slots. Otherwise one slot holds the rank's share. */
typedef struct {
    int count;
    hpf_index slots;
    hpfi_scratch_ring buffer[HPF_MAX_USES];
} hpfi_loop_scratch;

/* For a rank with iterations, of which `live` blocks are under way at once. Free the result even
 * if this fails. */
hpf_status hpfi_loop_scratch_init(hpfi_loop_scratch *scratch, const hpfi_declaration *declaration,
                                  const hpfi_blocking *blocking, const hpfi_blocks *blocks,
                                  hpf_index live);
void hpfi_loop_scratch_free(hpfi_loop_scratch *scratch);

/* Point the fields of the scratch uses at the cells of a block. */
void hpfi_loop_scratch_place(const hpfi_loop_scratch *scratch, const hpfi_declaration *declaration,
                             const hpfi_blocking *blocking, const hpfi_blocks *blocks,
                             hpf_index block, hpf_field field[]);

#endif
