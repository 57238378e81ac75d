/** @file
 * Halo exchanges. An array's shadow is its ghost cells: copies of elements that lie next to this
 * rank's part. A reflect fills them from the ranks that own those elements, and hpf_reduce_shadow()
 * adds them back. */
#ifndef HPFRT_HALO_H
#define HPFRT_HALO_H

#include "types.h"

/**
 * Which shadow cells take part: `width` layers around the owned part, after skipping the innermost
 * `offset` layers. Cells beyond a periodic bound stand for elements at the other end, wrapping as
 * often as needed. Cells beyond any other bound are left alone, unless its rule is HPF_PRESET.
 */
typedef struct {
    /** Per dimension, or HPF_FULL_SHADOW. NULL: all of the shadow outside the offset. */
    const hpf_width *width;
    /** Innermost cells to leave out, per dimension. NULL: none. */
    const hpf_width *offset;
    /** Where a call takes arrays, a dimension whose boundary rule is HPF_PERIODIC is periodic too.
     */
    bool periodic[HPF_MAX_DIMS];
    /** Only the faces: no edges and no corners. */
    bool orthogonal;
    /** Only these elements travel, as a pipelined sweep needs. NULL: all. */
    const hpf_range *section;
    int64_t reserved[8];
} hpf_halo;

/**
 * The offsets at which a loop over the owned elements reads an array. Exactly the shadow cells that
 * it would read are filled, each once.
 */
typedef struct {
    /** The number of offsets, at most HPF_MAX_OFFSETS. */
    int count;
    /** One offset after another, each with one entry per dimension. */
    const hpf_index *offsets;
    /** As in hpf_halo. */
    bool periodic[HPF_MAX_DIMS];
    /** The elements that the loop visits. NULL: all. */
    const hpf_range *section;
    int64_t reserved[8];
} hpf_stencil;

/** The most offsets in one stencil. */
#define HPF_MAX_OFFSETS 4096

/**
 * Copy elements into the shadow cells that stand for them. Collective.
 *
 * The arrays may differ in map, type and shadow; each peer gets one message. The first call sets
 * the exchange up, and later ones with the same arguments reuse it. A NULL @p halo is the whole
 * shadow. An array with an irregular halo has all its ghosts filled, whatever @p halo says.
 */
HPF_API hpf_status hpf_reflect(int count, hpf_array *const arrays[], const hpf_halo *halo);

/** As hpf_reflect(), for the cells that `stencils[i]` reads of `arrays[i]`. An array may appear
 * more than once. Collective. */
HPF_API hpf_status hpf_reflect_stencils(int count, hpf_array *const arrays[],
                                        const hpf_stencil stencils[]);

/** Combine shadow cells into the elements they stand for, in the order of the ranks that hold
 * them. Beyond a mirror or an edge, a cell stands for the element that the boundary rule would copy
 * into it, with the rule's sign. The shadows stay as they were. Collective. */
HPF_API hpf_status hpf_reduce_shadow(int count, hpf_array *const arrays[], const hpf_halo *halo,
                                     hpf_op op);

/** Set all shadow cells, or ghosts, to the element at @p value, as before contributions are added
 * there for hpf_reduce_shadow(). Collective, but no rank waits for another. */
HPF_API hpf_status hpf_fill_shadow(hpf_array *array, const void *value);

/** The schedule of hpf_reflect(). Only arrays have shadows, so the halo must state its widths.
 * Local. */
HPF_API hpf_status hpf_schedule_reflect(const hpf_map *map, const hpf_halo *halo,
                                        hpf_schedule **schedule);

/** The schedule of hpf_reflect_stencils() for one stencil. Local. */
HPF_API hpf_status hpf_schedule_stencil(const hpf_map *map, const hpf_stencil *stencil,
                                        hpf_schedule **schedule);

#endif
