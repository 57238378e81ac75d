/* An operand as one sequence in element order, of which each rank has a consecutive piece, and the
 * ranks are in order. All calls are collective. */
#ifndef HPFI_OPS_INTRINSIC_LINEARIZE_H
#define HPFI_OPS_INTRINSIC_LINEARIZE_H

#include "ops/iterator.h"
#include "ops/scratch.h"

typedef struct {
    hpf_index first, count;
} hpfi_linear_range;

typedef struct {
    hpfi_scratch *scratch;
    char *data; /* this rank's elements, adjacent unless it was opened for a walk */
    size_t size;
    hpfi_linear_range mine;
    hpf_index elements;
    /* By rank. The others are room for hpfi_linear_fetch(), or for the caller. */
    hpfi_linear_range *piece, *wanted;
    hpfi_alltoall_message *sent, *received;

    hpfi_operand given, placed;
    const int *order;
} hpfi_linear;

/* How the elements are reached. A walk, by hpfi_linear_iterator(), lets an operand on a GPU stay in
 * place whatever its strides. On the host it too has adjacent elements. */
typedef enum { HPFI_BY_ADDRESS, HPFI_BY_WALK } hpfi_linear_access;

/* View an operand as elements of `element`: in place if it is laid out so, and otherwise through a
 * work array. Unless `leader` is NULL, the pieces are the leader's. An absent operand has no data.
 */
hpf_status hpfi_linear_open(hpfi_scratch *scratch, const hpfi_operand *given,
                            const hpfi_linear *leader, hpfi_element element, hpfi_intent use,
                            hpfi_linear_access access, hpfi_linear *linear);
/* A target in its own type, whose dimension order[0] is to be the fastest, and so on. NULL means
 * element order. `order` must outlast it. */
hpf_status hpfi_linear_open_target(hpfi_scratch *scratch, const hpfi_operand *given,
                                   const int order[], hpfi_intent use, hpfi_linear_access access,
                                   hpfi_linear *linear);
/* The sequence of the ranks' buffers. It agrees on the scratch allocations so far. */
hpf_status hpfi_linear_join(hpfi_scratch *scratch, void *data, hpf_index count, size_t size,
                            hpfi_linear *linear);

/* Local. This rank's elements in order, of sequences that follow the first. Any other may be NULL.
 */
void hpfi_linear_iterator(const hpfi_linear *const linear[HPFI_ROLES], hpfi_iterator *iterator);

/* Move the messages that `sent` and `received` describe, which are in the operation's memory. */
hpf_status hpfi_linear_exchange(const hpfi_linear *linear);
/* Copy any interval of the sequence, another on each rank, to `to`. Positions outside the sequence
 * are left alone. It allocates nothing. */
hpf_status hpfi_linear_fetch(const hpfi_linear *linear, hpfi_linear_range wanted, void *to);
/* The same, but this rank's own piece is left out too. */
hpf_status hpfi_linear_fetch_remote(const hpfi_linear *linear, hpfi_linear_range wanted, void *to);
/* Make what was stored to the data the value of the operand. */
hpf_status hpfi_linear_store(const hpfi_linear *linear);

#endif
