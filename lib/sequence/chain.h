/* A chain: consecutive loops of a sequence that may share tiles. It is the same on all ranks. */
#ifndef HPFI_SEQUENCE_CHAIN_H
#define HPFI_SEQUENCE_CHAIN_H

#include "loop/loop.h"

enum { HPFI_NOTE_SIZE = 320 };

/* A loop as a sequence keeps it. */
typedef struct {
    hpfi_loop *loop;
    hpfi_call call;
    bool results_unread;
    hpf_scalars results[HPF_MAX_REDUCTIONS];
    char name[HPFI_LABEL_SIZE];
    int64_t time_in_tiles; /* of the first thread in this pass, if the group records */
    hpfi_dependent watch[HPF_MAX_USES];
} hpfi_recorded;

typedef struct {
    hpf_array *array;
    bool written;
} hpfi_chain_array;

typedef struct {
    hpfi_recorded *loop;
    int loops;
    hpfi_chain_array *array; /* each once */
    int arrays;
    int ndims;
    const int *by_speed;
    unsigned whole;    /* a bit for each dimension that some loop keeps whole */
    unsigned periodic; /* and for each in which the rim goes around the bounds */
    uint64_t fingerprint;
} hpfi_chain;

/* Why a loop cannot be part of any chain, or NULL. */
const char *hpfi_why_not_chained(const hpfi_loop *loop);

/* `note` says why the loops cannot share tiles after all, or is left alone. Local. */
hpf_status hpfi_chain_init(hpfi_chain *chain, hpfi_recorded loops[], int count, bool *can_tile,
                           char note[HPFI_NOTE_SIZE]);
void hpfi_chain_free(hpfi_chain *chain);

/* The position of one of its arrays. */
int hpfi_chain_find(const hpfi_chain *chain, const hpf_array *array);

/* The n-th loop of a pass, which repeats the chain. */
static inline const hpfi_declaration *hpfi_chain_shape(const hpfi_chain *chain, int n)
{
    return &chain->loop[n % chain->loops].loop->shape;
}

#endif
