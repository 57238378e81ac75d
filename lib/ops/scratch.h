/* The temporaries of one collective call. Its arrays come from the context's spares and go back
 * there, so a repeated call finds its memory touched and its plans made. */
#ifndef HPFI_OPS_SCRATCH_H
#define HPFI_OPS_SCRATCH_H

#include "comm/team.h"
#include "ops/operand.h"

typedef struct {
    hpfi_group *group;
    hpf_status status; /* of this rank's allocations */
    hpfi_link arrays;
    struct hpfi_work_buffer *buffers;
} hpfi_work;

void hpfi_work_open(hpfi_work *work, hpfi_group *group);
/* All ranks call it; none waits. Returns `status`. */
hpf_status hpfi_work_close(hpfi_work *work, hpf_status status);

/* Local. Not zeroed. Use it only after the next hpfi_work_agree() has succeeded. */
void *hpfi_work_buffer(hpfi_work *work, hpf_index count, size_t size);

/* The calls below are collective. */
static inline hpf_status hpfi_work_agree(hpfi_work *work)
{
    return hpfi_agree(work->group, work->status);
}

/* All of a dense array with any values. It takes over `map`, which is NULL if this rank could not
 * make it. */
hpf_status hpfi_work_array(hpfi_work *work, hpfi_map *map, hpfi_element element, hpf_order order,
                           hpfi_operand *made);

/* Whether an operand's values are needed, and whether its own storage will do. */
typedef enum {
    HPFI_READ,      /* or updated */
    HPFI_OVERWRITE, /* its values are not needed */
    HPFI_REPLACE    /* the same, but its storage is read while the result is made */
} hpfi_use;

/* Give a regular operand of `element` that is colocated with `leader`, or if that is NULL lies
 * where `given` does. It is `given` itself, also if that is absent, or else a work array. */
hpf_status hpfi_work_place(hpfi_work *work, const hpfi_operand *given, const hpfi_operand *leader,
                           hpfi_element element, hpfi_use use, hpfi_operand *placed);
/* For one that is read, in its own type. `operand` is replaced. */
hpf_status hpfi_work_fetch(hpfi_work *work, hpfi_operand *operand, const hpfi_operand *leader);
/* Make what was stored to `placed` the value of `given`. */
hpf_status hpfi_work_store(const hpfi_operand *given, const hpfi_operand *placed);

/* A map of this shape on which each rank has consecutive elements, and the ranks are in order; NULL
 * on failure. Local. */
hpfi_map *hpfi_work_ordered_map(const hpfi_work *work, const hpfi_operand *shape);
/* The operand's own map if it has one, and otherwise that. */
hpfi_map *hpfi_work_map_like(const hpfi_work *work, const hpfi_operand *operand);
/* Move an operand to an ordered map. */
hpf_status hpfi_work_order(hpfi_work *work, hpfi_operand *operand);

/* Set all of a target to one value of `element`. */
hpf_status hpfi_work_fill(hpfi_work *work, const hpfi_operand *target, hpfi_element element,
                          const void *value);

/* HPFI_REPLACE if on any rank the target shares memory with a source, which may be NULL. */
hpf_status hpfi_work_use_of(hpfi_work *work, const hpf_array *target, int count,
                            const hpf_array *const sources[], hpfi_use *use);

/* The ranks that share this rank's lines along a dimension of a regular operand, in the order of
 * their parts. Local; it needs hpfi_work_agree(). */
hpfi_team hpfi_work_team(hpfi_work *work, const hpfi_operand *operand, int dim);

#endif
