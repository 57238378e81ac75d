/** @file
 * REDISTRIBUTE and REALIGN: moving live arrays to other maps.
 *
 * An array keeps its handle, its options, its elements and the cells beyond its bounds. Its view
 * and its map change, its other shadow cells become zeros, and plans that use it answer
 * HPF_ERR_STATE. Maps themselves never change.
 *
 * Both calls fail with HPF_ERR_STATE, moving nothing, if an array is wrapped, has an irregular
 * halo, is lent to a task or is in a plan in flight.
 */
#ifndef HPFRT_REMAP_H
#define HPFRT_REMAP_H

#include "types.h"

/** Options of hpf_redistribute() and hpf_realign(). */
typedef struct {
    /** The most bytes that a rank may use for elements and buffers, beyond the larger of each
     * array's old and new part. The arrays then move in slabs, and their old pages are given back
     * as they empty. A cap that no slab fits is HPF_ERR_LIMIT, and the message names one that
     * would do. 0: no cap, so that all old and new parts exist at once. */
    size_t memory_cap;
    int64_t reserved[8];
} hpf_remap_options;

/**
 * Move every array whose ultimate template is @p from to the template @p to. Collective.
 *
 * Those are the arrays on @p from itself and on maps aligned with it, at any depth; each keeps its
 * alignment. An array on a map that was made separately stays, even if that map is equal.
 *
 * @retval HPF_ERR_ARG   One of the maps is aligned: HPF redistributes only templates.
 * @retval HPF_ERR_SHAPE Their bounds differ.
 */
HPF_API hpf_status hpf_redistribute(const hpf_map *to, const hpf_map *from,
                                    const hpf_remap_options *options);

/**
 * Move one array to a map with the same bounds. Collective.
 *
 * Nothing else moves, not even arrays whose maps were aligned with this one's. From now on it
 * follows the ultimate template of @p map.
 */
HPF_API hpf_status hpf_realign(hpf_array *array, const hpf_map *map,
                               const hpf_remap_options *options);

/**
 * Make a template whose blocks hold even shares of the work, for hpf_redistribute(). Collective.
 *
 * It is the template of the weights' map, on the same grid of ranks, with GEN_BLOCK in each
 * distributed dimension along which the weights lie. With one such dimension, the heaviest block is
 * as light as it can be. With several, each is cut best for the cuts of the others, in turn. No
 * block is empty if there are indices enough. Nothing moves yet.
 *
 * @param weights The cost of each index: integer or real, or logical, where true counts 1.
 * @retval HPF_ERR_ARG A weight is negative or not finite.
 */
HPF_API hpf_status hpf_map_balance(const hpf_array *weights, hpf_map **map);

#endif
