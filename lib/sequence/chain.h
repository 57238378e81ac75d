/* A chain: consecutive loops of a sequence that may share tiles. It is the same on all ranks. */
#ifndef HPFI_SEQUENCE_CHAIN_H
#define HPFI_SEQUENCE_CHAIN_H

#include "comm/profile/profile.h"
#include "loop/loop.h"

enum { HPFI_NOTE_SIZE = 320 };

/* A loop as a sequence keeps it. */
typedef struct {
    hpfi_loop *loop;
    hpfi_call call;
    /* NULL, or the calls that take the place of that one: every `calls_apart`-th, step by step. */
    const hpfi_call *calls;
    int calls_apart;
    bool results_unread;
    hpf_scalars results[HPF_MAX_REDUCTIONS];
    char name[HPFI_ROW_NAME_SIZE];
    int64_t time_in_pass; /* of the first thread, if the group records */
    hpfi_dependent watch[HPF_MAX_USES];
} hpfi_recorded;

static inline const hpfi_call *hpfi_call_in_step(const hpfi_recorded *recorded, hpf_index step)
{
    return recorded->calls ? &recorded->calls[step * recorded->calls_apart] : &recorded->call;
}

/* What a kernel is told of the step. Calls of their own are each a run of one step. */
static inline hpf_index hpfi_step_for_kernel(const hpfi_recorded *recorded, hpf_index step)
{
    return recorded->calls ? 0 : step;
}

/* A loop of a chain. One with colours is there once for each. */
typedef struct {
    hpfi_recorded *recorded;
    int colour;
} hpfi_chain_loop;

/* Tiles follow the uses that shift: those with offsets, and perhaps components. Any other use must
 * read an array that the chain leaves alone, and need no exchange. */
typedef struct {
    hpf_array *array;
    bool written;
    bool shifted;          /* some use of it shifts; only then are the rest set */
    int dim[HPF_MAX_DIMS]; /* its dimension for each of the loops' */
    double cell_bytes;     /* of all components */
    /* How far past its own elements, either way, any rank reads in any loop of the chain. */
    hpf_index halo[HPF_MAX_DIMS];
} hpfi_chain_array;

typedef struct {
    hpfi_group *group;
    hpfi_chain_loop *loop;
    int loops;
    hpfi_chain_array *array; /* each once */
    int arrays;
    int ndims;
    const int *by_speed;
    size_t element_size; /* the smallest of any array */
    /* A bit for each dimension. Tiles do not cut those that a loop keeps whole, nor the wrapped
     * ones: periodic dimensions whose shadows the tiles copy from the other end of the line. */
    unsigned uncut, wrapped;
    uint64_t fingerprint;
} hpfi_chain;

/* How many loops of a chain it makes. */
int hpfi_colours_of(const hpfi_recorded *recorded);

/* `note` says why the loops cannot share tiles after all, or is left alone. Free the chain even if
 * this fails. Collective. */
hpf_status hpfi_chain_init(hpfi_chain *chain, hpfi_recorded loops[], int count, bool *can_tile,
                           char note[HPFI_NOTE_SIZE]);
void hpfi_chain_free(hpfi_chain *chain);

/* The position of one of its arrays. */
int hpfi_chain_find(const hpfi_chain *chain, const hpf_array *array);

/* The largest offset of any use, either way. */
hpf_index hpfi_chain_reach(const hpfi_chain *chain, int dim);

/* Tiles and wedges cut a rank's part at multiples of this from its start, so that the pieces of a
 * long row begin on cache lines. */
hpf_index hpfi_cut_unit(const hpfi_chain *chain, int dim);

/* A pass repeats the chain. Its n-th loop instance is loop n % loops of step n / loops. */
static inline const hpfi_declaration *hpfi_chain_declaration(const hpfi_chain *chain, int n)
{
    return &chain->loop[n % chain->loops].recorded->loop->declaration;
}

/* Whether the cells beyond a bound are made from nothing but cells of the same line. */
static inline bool hpfi_rule_keeps_to_line(const hpf_array *array, int dim, int side)
{
    return !hpfi_kind_folds(hpfi_rule_kind(array, dim, side));
}

#endif
