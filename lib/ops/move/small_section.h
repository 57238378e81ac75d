/* Moving a small section without a plan, for loops that name another section each time: every rank
 * gets a dense copy of the source, and stores its own part of the target from that. */
#ifndef HPFI_OPS_MOVE_SMALL_SECTION_H
#define HPFI_OPS_MOVE_SMALL_SECTION_H

#include "array/array.h"

/* One end of the move: a section of an array, or else a dense buffer of the other end's shape. */
typedef struct {
    const hpf_array *array;
    hpfi_span span[HPF_MAX_DIMS];
    void *buffer; /* NULL on ranks that have none */
    int root;     /* the rank with the buffer, or HPF_EVERY_RANK */
    hpfi_element element;
    hpf_order order;
    bool scalar; /* a source buffer of one value */
} hpfi_small_end;

/* Whether the move can go without a plan and should. That is so for a single element, and once
 * the array has been asked for several different sections, until this one comes again and again.
 * The sections are checked and conform. All ranks ask alike, and get the same answer. */
bool hpfi_small_section_suits(const hpfi_small_end *to, const hpfi_small_end *from, hpf_op op,
                              uint64_t fingerprint);

/* Collective. to = to op from. Unless `what` is NULL, the ranks first agree on the fingerprint of
 * the arguments that it names. */
hpf_status hpfi_small_section_move(const hpfi_small_end *to, const hpfi_small_end *from, hpf_op op,
                                   uint64_t fingerprint, const char *what);

#endif
