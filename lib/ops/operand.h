/* A section of an array, as the operand of an operation. Positions in it count from 0. */
#ifndef HPFI_OPS_OPERAND_H
#define HPFI_OPS_OPERAND_H

#include "array/array.h"

typedef struct {
    hpf_array *array; /* NULL for an optional operand that was not given */
    int ndims;
    hpf_index elements;
    hpfi_span span[HPF_MAX_DIMS];
} hpfi_operand;

/* Check a caller's section. A NULL array gives an absent operand, and then has no section. */
hpf_status hpfi_operand_make(const hpf_array *array, const hpf_range section[],
                             hpfi_operand *operand);

/* A shape alone, which is an operand without an array. */
hpfi_operand hpfi_shape_of(int ndims, const hpf_index extent[]);
hpfi_operand hpfi_shape_without(const hpfi_operand *operand, int dim);

/* Refuse an operand that goes with `leader`, unless it is absent, or is of `type` and conforms or
 * is a single element. `role` names it in messages. */
hpf_status hpfi_operand_check_beside(const hpfi_operand *operand, const hpfi_operand *leader,
                                     hpf_type type, const char *role);
/* The same for one of either logical type, which hpfi_scratch_booleans() makes ready to read. */
hpf_status hpfi_operand_check_mask(const hpfi_operand *mask, const hpfi_operand *leader,
                                   const char *role);
/* Refuse an operand whose elements do not convert to those of the target. */
hpf_status hpfi_operand_check_converts(const hpfi_operand *target, const hpfi_operand *operand);
/* Refuse a target that cannot take a result of this shape and type. */
hpf_status hpfi_operand_check_target(const hpfi_operand *target, const hpfi_operand *shape,
                                     hpfi_element result);
/* Refuse a dimension that it lacks; HPF_NO_DIM passes if `optional`. */
hpf_status hpfi_operand_check_dim(const hpfi_operand *operand, int dim, bool optional);
/* Refuse a target of positions or counts unless it holds integers up to `largest`. */
hpf_status hpfi_operand_check_holds(const hpfi_operand *target, hpf_index largest);

/* For comparing calls between ranks. */
uint64_t hpfi_operand_hash(uint64_t hash, const hpfi_operand *operand);

bool hpfi_operand_is_whole(const hpfi_operand *operand);
/* Whether hpfi_operand_map() serves it: nothing aligns with part of a distributed table. */
bool hpfi_operand_has_map(const hpfi_operand *operand);
/* Whether it has one, and each rank's share is one strided box. It is *regular* if it is also
 * in the memory where the operation runs. */
bool hpfi_operand_is_strided(const hpfi_operand *operand);
/* Whether each rank has the same positions of both. */
bool hpfi_operands_colocated(const hpfi_operand *a, const hpfi_operand *b);

/* Of a regular operand: this rank's local indices in one dimension, by ascending position. */
hpfi_span hpfi_operand_share(const hpfi_operand *operand, int dim);
/* The position of the share's index number `nth`. */
hpf_index hpfi_operand_position(const hpfi_operand *operand, int dim, hpf_index nth);

/* A map of the operand's shape that places each position as the operand does; NULL on failure.
 * Unless `spread` is -1, that dimension has `extent` indices instead, all on each of its owners.
 * Not for an empty operand. */
hpfi_map *hpfi_operand_map(const hpfi_operand *operand, int spread, hpf_index extent);

/* Collective. */
hpf_status hpfi_operand_assign(const hpfi_operand *to, const hpfi_operand *from);

#endif
