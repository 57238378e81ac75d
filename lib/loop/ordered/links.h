/* The cells that pass between the ranks of an ordered loop. A block's message to a peer holds the
 * cells of that block which the peer reads anew; both ends work that out alike. */
#ifndef HPFI_LOOP_ORDERED_LINKS_H
#define HPFI_LOOP_ORDERED_LINKS_H

#include "loop/ordered/blocks.h"
#include "loop/ordered/stream.h"

typedef struct {
    hpfi_stream stream;
    hpfi_blocks blocks; /* the peer's */
    /* For each hpfi_direction and hpfi_endpoint: disjoint boxes of the arrays, with their uses. */
    hpfi_vector faces[2][2];
    hpf_index received[2]; /* of the peer's blocks in this run, for each hpfi_direction */
} hpfi_pipeline_link;

/* Append a link for each rank that this one sends to or receives from. Local. */
hpf_status hpfi_links_find(const hpfi_declaration *declaration, const hpfi_dependences *dependences,
                           const hpfi_blocking *blocking, hpfi_group *group, hpfi_vector *links);
void hpfi_links_free(hpfi_vector *links);

/* The size of the message for a block of the sender; 0 if it has none. Unless `message` is NULL,
 * also pack that from the fields, or on the side HPFI_TO unpack it. */
size_t hpfi_link_message(const hpfi_pipeline_link *link, const hpfi_declaration *declaration,
                         hpfi_endpoint side, const hpfi_block *block, const hpf_field field[],
                         char *message);

#endif
