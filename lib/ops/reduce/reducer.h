/* What a reduction does to its state: every kind of reduction behind one set of steps. A state is
 * plain bytes, which travel between ranks. */
#ifndef HPFI_OPS_REDUCE_REDUCER_H
#define HPFI_OPS_REDUCE_REDUCER_H

#include "hpfrt/reduce.h"
#include "ops/iterator.h"

#include <stdalign.h>

typedef enum {
    HPFI_PLAIN,    /* the state is an element */
    HPFI_CUSTOM,   /* the same, under the caller's operation */
    HPFI_COUNTING, /* an hpf_index */
    HPFI_BINNED,   /* hpfi_binned */
    HPFI_LOCATING  /* an element's number and value */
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
    bool along_line; /* elements are numbered along their strip's dimension alone */
} hpfi_reducer;

/* Check that `op` or `operation` reduces such elements. HPF_SUM counts booleans. */
hpf_status hpfi_reducer_make(hpf_op op, const hpf_operation *operation, hpfi_element element,
                             hpfi_reducer *reducer);
/* The same with all that a reduction's description asks, but for its operands and results. */
hpf_status hpfi_reducer_of(const hpf_reduction *reduction, hpfi_reducer *reducer);
uint64_t hpfi_reducer_hash(uint64_t hash, const hpfi_reducer *reducer);

/* Whether hpfi_reducer_across() serves it. */
static inline bool hpfi_reducer_goes_across(const hpfi_reducer *reducer)
{
    return reducer->kind == HPFI_PLAIN || reducer->kind == HPFI_COUNTING;
}

void hpfi_reducer_start(const hpfi_reducer *reducer, void *states, hpf_index count);
/* Take in a strip: all into one state, the caller's operation in order; or each into its own. */
void hpfi_reducer_along(void *state, const hpfi_iterator_row *strip, const void *reducer);
void hpfi_reducer_across(void *states, const hpfi_iterator_row *strip, const void *reducer);
void hpfi_reducer_merge(const hpfi_reducer *reducer, void *earlier, const void *later,
                        hpf_index count);
/* Store one result, which for a location is the element's number from 1, or 0. */
void hpfi_reducer_finish(const hpfi_reducer *reducer, void *result, const void *state);
/* The located element; with none, the identity. */
const void *hpfi_reducer_located(const hpfi_reducer *reducer, const void *state);

/* States that lie side by side, as the argument of an hpfi_merge. */
typedef struct {
    const hpfi_reducer *reducer;
    hpf_index count;
} hpfi_states;
void hpfi_states_merge(void *earlier, const void *later, const void *states);

#endif
