/* What a reduction does to its state: every kind of reduction behind one set of steps. A state is
 * plain bytes, which travel between ranks. */
#ifndef HPFI_OPS_REDUCE_REDUCER_H
#define HPFI_OPS_REDUCE_REDUCER_H

#include "hpfrt/reduce.h"
#include "ops/iterator.h"

#include <stdalign.h>

typedef enum {
    HPFI_PLAIN,         /* the state is an element */
    HPFI_EXTREME,       /* the same, or unset: a real maximum or minimum; see kernel/extreme.h */
    HPFI_CUSTOM,        /* an element, under the caller's operation */
    HPFI_COUNT_OF_TRUE, /* an hpf_index */
    HPFI_BINNED,        /* hpfi_binned */
    HPFI_LOCATING       /* hpfi_location */
} hpfi_reducer_kind;

/* No state is larger, but of the caller's operation. */
enum { HPFI_LARGEST_STATE = 128 };

typedef struct {
    hpfi_reducer_kind kind;
    hpf_op op; /* HPF_COPY with the caller's operation, and in a search */
    hpfi_element element, result;
    size_t size; /* of a state */
    hpf_operation operation;
    alignas(max_align_t) char value[HPFI_LARGEST_SCALAR]; /* the identity, or what is sought */
    bool last;                                            /* ties go to the later element */
    bool along_line; /* elements are numbered along their row's dimension alone */
} hpfi_reducer;

/* Check that `op` or `operation` reduces such elements. HPF_SUM counts booleans. */
hpf_status hpfi_reducer_make(hpf_op op, const hpf_operation *operation, hpfi_element element,
                             hpfi_reducer *reducer);
/* The same with all that a reduction's description asks, but for its operands and results. */
hpf_status hpfi_reducer_of(const hpf_reduction *reduction, hpfi_reducer *reducer);
/* Make a plain reducer's sum reproducible, if it is one of reals or complex numbers. */
void hpfi_reducer_make_reproducible(hpfi_reducer *reducer);
/* Make a plain reducer locate its maximum or minimum. */
hpf_status hpfi_reducer_make_locating(hpfi_reducer *reducer, hpf_locate locate);
/* Whether `op` can reduce elements of `type`: it must admit them, and have an identity. */
hpf_status hpfi_reduction_op_check(hpf_op op, hpf_type type);
uint64_t hpfi_reducer_hash(uint64_t hash, const hpfi_reducer *reducer);

void hpfi_reducer_start(const hpfi_reducer *reducer, void *states, hpf_index count);
/* Take adjacent terms into one state, those of the caller's operation in order. Not to locate. */
void hpfi_reducer_add(const hpfi_reducer *reducer, void *state, const void *terms, hpf_index count);
/* The same for a row, and for any reducer. It is an hpfi_line_visitor. */
void hpfi_reducer_along(void *state, const hpfi_iterator_row *row, const void *reducer);
/* Up to which length lines are better reduced together than one by one. */
hpf_index hpfi_reducer_short_line(const hpfi_reducer *reducer);
/* Set one state for each line of a block. They need not have been started. */
void hpfi_reducer_lines(const hpfi_reducer *reducer, void *states, const hpfi_line_block *block);
void hpfi_reducer_merge(const hpfi_reducer *reducer, void *earlier, const void *later,
                        hpf_index count);
/* Store adjacent results. That of a location is the element's number from 1, or 0. */
void hpfi_reducer_finish(const hpfi_reducer *reducer, void *results, const void *states,
                         hpf_index count);
/* The located element; with none, the identity. */
const void *hpfi_reducer_located(const hpfi_reducer *reducer, const void *state);

/* Where strided, masked or multiplied elements become adjacent terms, a chunk at a time. */
enum { HPFI_STAGE_BYTES = 8192 };
typedef struct {
    alignas(HPFI_CACHE_LINE) char terms[HPFI_STAGE_BYTES], second[HPFI_STAGE_BYTES],
        mask[HPFI_STAGE_BYTES];
} hpfi_term_buffers;

/* Some of a row's elements of one operand, side by side: in place, or in `buffer`. NULL if the
 * operand is absent. */
const void *hpfi_row_adjacent(const hpfi_iterator_row *row, hpfi_role role, size_t size,
                              void *buffer, hpf_index begin, hpf_index count);
/* The terms of some of a row's elements. Those that the mask leaves out are empty states. */
const void *hpfi_reducer_terms(const hpfi_reducer *reducer, const hpfi_iterator_row *row,
                               hpf_index begin, hpf_index count, hpfi_term_buffers *stage);

/* States that lie side by side, as the argument of an hpfi_merge. */
typedef struct {
    const hpfi_reducer *reducer;
    hpf_index count;
} hpfi_states;
void hpfi_states_merge(void *earlier, const void *later, const void *states);

/* Truths are counted as HPF_BOOL, to which hpfi_scratch_booleans() converts an operand. */
static inline hpfi_element hpfi_element_to_reduce(hpf_op op, hpfi_element stored)
{
    return op == HPF_SUM && stored.type == HPF_LOGICAL ? HPFI_BOOLEAN : stored;
}

#endif
