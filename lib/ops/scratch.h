/* The temporaries of one collective call. Its arrays come from the context's spares and go back
 * there, so a repeated call finds its memory touched and its plans made. */
#ifndef HPFI_OPS_SCRATCH_H
#define HPFI_OPS_SCRATCH_H

#include "comm/collective.h"
#include "ops/operand.h"

typedef struct {
    hpfi_group *group;
    hpf_memory memory; /* where the operation runs, and its work arrays are */
    hpf_status status; /* of this rank's allocations */
    hpfi_link arrays;
    struct hpfi_scratch_buffer *buffers;
    char *relay; /* see on_device.c */
} hpfi_scratch;

void hpfi_scratch_open_in(hpfi_scratch *work, hpfi_group *group, hpf_memory memory);

static inline void hpfi_scratch_open(hpfi_scratch *work, hpfi_group *group)
{
    hpfi_scratch_open_in(work, group, HPF_HOST);
}

static inline bool hpfi_scratch_on_device(const hpfi_scratch *work)
{
    return work->memory == HPF_DEVICE;
}

/* Whether the operation can use it where it lies: it is strided, and in the operation's memory. */
static inline bool hpfi_scratch_is_regular(const hpfi_scratch *work, const hpfi_operand *operand)
{
    return operand->array->options.memory == work->memory && hpfi_operand_is_strided(operand);
}

/* All ranks call it; none waits. Returns `status`. */
hpf_status hpfi_scratch_close(hpfi_scratch *work, hpf_status status);

/* Local. Not zeroed. Use it only after the next hpfi_scratch_agree() has succeeded. */
void *hpfi_scratch_buffer(hpfi_scratch *work, hpf_index count, size_t size);
/* The same in the operation's memory; and in pinned memory, for one that runs on a GPU. */
void *hpfi_scratch_elements(hpfi_scratch *work, hpf_index count, size_t size);
void *hpfi_scratch_pinned(hpfi_scratch *work, hpf_index count, size_t size);

/* Local. Copy adjacent bytes or elements within the operation's memory. */
hpf_status hpfi_scratch_copy(const hpfi_scratch *work, void *to, const void *from, size_t bytes);
hpf_status hpfi_scratch_convert(const hpfi_scratch *work, hpfi_element to_element, void *to,
                                hpfi_element from_element, const void *from, hpf_index count);

/* The calls below are collective. */
static inline hpf_status hpfi_scratch_agree(hpfi_scratch *work)
{
    return hpfi_agree(work->group, work->status);
}

/* All of a dense array with any values. It takes over `map`, which is NULL if this rank could not
 * make it. */
hpf_status hpfi_scratch_array(hpfi_scratch *work, hpfi_map *map, hpfi_element element,
                              hpf_order order, hpfi_operand *made);

/* Whether an operand's values are needed, and whether its own storage will do. */
typedef enum {
    HPFI_READ,      /* or updated */
    HPFI_OVERWRITE, /* its values are not needed */
    HPFI_REPLACE    /* the same, but its storage is read while the result is made */
} hpfi_intent;

/* Give a regular operand of `element` that is colocated with `leader`, or if that is NULL lies
 * where `given` does. It is `given` itself, also if that is absent, or else a work array. */
hpf_status hpfi_scratch_place(hpfi_scratch *work, const hpfi_operand *given,
                              const hpfi_operand *leader, hpfi_element element, hpfi_intent use,
                              hpfi_operand *placed);
/* For one that is read, in its own type. `operand` is replaced. */
hpf_status hpfi_scratch_fetch(hpfi_scratch *work, hpfi_operand *operand,
                              const hpfi_operand *leader);
/* Replace an operand of HPF_LOGICAL by a copy of HPF_BOOL, and leave any other. */
hpf_status hpfi_scratch_booleans(hpfi_scratch *work, hpfi_operand *operand);
/* Make what was stored to `placed` the value of `given`. */
hpf_status hpfi_scratch_store(const hpfi_operand *given, const hpfi_operand *placed);

/* A map of this shape on which each rank has consecutive elements, and the ranks are in order; NULL
 * on failure. Local. */
hpfi_map *hpfi_scratch_ordered_map(const hpfi_scratch *work, const hpfi_operand *shape);
/* The operand's own map if it has one, and otherwise that. */
hpfi_map *hpfi_scratch_map_like(const hpfi_scratch *work, const hpfi_operand *operand);
/* Move an operand to an ordered map. */
hpf_status hpfi_scratch_order(hpfi_scratch *work, hpfi_operand *operand);

/* Set all of a target to one value of `element`. */
hpf_status hpfi_scratch_fill(hpfi_scratch *work, const hpfi_operand *target, hpfi_element element,
                             const void *value);

/* HPFI_REPLACE if on any rank the target shares memory with a source, which may be NULL. */
hpf_status hpfi_scratch_intent_of(hpfi_scratch *work, const hpf_array *target, int count,
                                  const hpf_array *const sources[], hpfi_intent *use);

/* The ranks that share this rank's lines along a dimension of a regular operand, in the order of
 * their parts. Local; it needs hpfi_scratch_agree(). */
hpfi_team hpfi_scratch_team(hpfi_scratch *work, const hpfi_operand *operand, int dim);

#endif
