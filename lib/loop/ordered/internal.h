/* What one file of this folder does for one other. */
#ifndef HPFI_LOOP_ORDERED_INTERNAL_H
#define HPFI_LOOP_ORDERED_INTERNAL_H

#include "device/device.h"
#include "loop/ordered/blocks.h"
#include "loop/ordered/stream.h"

/* links.c */

typedef struct {
    hpfi_stream stream;
    hpfi_blocks blocks; /* the peer's */
    /* For each hpfi_direction and hpfi_endpoint: disjoint boxes of the arrays, with their uses. */
    hpfi_vector faces[2][2];
    hpf_index received[2]; /* of the peer's blocks in this run, for each hpfi_direction */
    /* On a GPU, a run's messages pass through pinned memory: first all that come, then the rest. */
    hpfi_device *device;
    hpfi_device_block pinned;
} hpfi_pipeline_link;

/* Append a link for each rank that this one sends to or receives from. Local. */
hpf_status hpfi_links_find(const hpfi_declaration *declaration, const hpfi_dependences *dependences,
                           const hpfi_blocking *blocking, hpfi_group *group, hpfi_vector *links);
void hpfi_links_free(hpfi_vector *links);

/* The size of the message for a block of the sender; 0 if it has none. */
size_t hpfi_link_bytes(const hpfi_pipeline_link *link, const hpfi_declaration *declaration,
                       hpfi_endpoint side, const hpfi_block *block);
/* Pack it from the fields before it is sent, or on the side HPFI_TO unpack it once it has come. */
hpf_status hpfi_link_copy(const hpfi_pipeline_link *link, const hpfi_declaration *declaration,
                          hpfi_endpoint side, const hpfi_block *block, const hpf_field field[],
                          char *message);

/* scratch.c */

typedef struct {
    uint32_t uses;    /* a bit for each use of the array */
    hpfi_cells first; /* the cells of the first block, or of the share */
    hpf_index stride[HPF_MAX_DIMS];
    size_t slot_bytes;
    char *memory, *slots; /* as allocated on the host, and aligned */
    hpfi_device_block on_device;
} hpfi_scratch_ring;

/* Interleaved blocks take turns in a ring of slots. Otherwise one slot holds the rank's share. */
typedef struct {
    int count;
    hpf_index slots;
    hpfi_device *device; /* NULL on the host */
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
