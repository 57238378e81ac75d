/** @file
 * Physical boundaries: what the shadow cells beyond an array's bounds hold.
 *
 * An array carries one rule for each side of each dimension. A loop that declares a read beyond a
 * bound finds those cells filled by the rule, inside a tiled sequence too. The rules apply from the
 * first dimension to the last, so a corner holds the last rule applied to the result of the others.
 * A fold comes before them all. The values are the same on every decomposition.
 */
#ifndef HPFRT_BOUNDARY_H
#define HPFRT_BOUNDARY_H

#include "box.h"

/** Where cell `lo - d` below a lower bound `lo` gets its value; likewise above an upper bound. A
 * mirror image that falls beyond the other bound is mirrored again. */
typedef enum {
    HPF_NO_BOUNDARY, /**< Nowhere: the library leaves it alone. */
    HPF_PERIODIC,    /**< From `hi + 1 - d`. Both sides have this rule, or neither. */
    HPF_MIRROR_FACE, /**< From `lo + d - 1`: the mirror is the first cell's outer face. */
    HPF_MIRROR_NODE, /**< From `lo + d`: the mirror goes through the first element. */
    HPF_EDGE,        /**< From `lo`. */
    HPF_CONSTANT,    /**< From the rule's value. */
    HPF_COMPUTED,    /**< From the rule's kernel. */
    /** As HPF_MIRROR_FACE, and in reverse along `fold_dim`: the north edge of a tripolar grid. */
    HPF_FOLD_FACE,
    /** As HPF_MIRROR_NODE, and in reverse along `fold_dim`. */
    HPF_FOLD_NODE,
    /** From the program, which sets it on the rank that owns the nearest element. Loops and
     * reflects copy it into the corners of other ranks' shadows, as they would an element. */
    HPF_PRESET
} hpf_boundary_kind;

/** A side of a dimension. */
typedef enum { HPF_BOTH_SIDES, HPF_LOWER_SIDE, HPF_UPPER_SIDE } hpf_side;

/** In place of a dimension: all of them. */
#define HPF_EVERY_DIM (-1)

/** A rule for the cells beyond a bound. */
typedef struct {
    hpf_boundary_kind kind;
    /** Mirrors and folds of numeric types: each reflection changes the sign. */
    bool negate;
    /** HPF_CONSTANT: one element, which is copied. NULL means zeros. */
    const void *value;
    /**
     * HPF_COMPUTED: called on boxes of cells beyond the bound, with the array as field 0, before
     * every loop that reads them. For a cell it may read the first `depth` elements inside the
     * bound on the same line, which must be within the shadow of each rank that needs the cell.
     */
    hpf_kernel kernel;
    /** For the kernel. What it points to may change between loops. */
    void *argument;
    hpf_index depth;
    /** NULL, or the components that get the rule: a section of the array that is HPF_ALL but in the
     * dimension that holds them. The others keep their rules. Not for HPF_PERIODIC or HPF_PRESET,
     * and in a fold the components may differ only in `negate`. */
    const hpf_range *section;
    /** A fold takes index `i` of `fold_dim` from `lo + hi - i + fold_shift`. The shift serves
     * staggered grids, and unless it is 0 that dimension must be periodic. */
    hpf_index fold_shift;
    int fold_dim;
    int64_t reserved[5];
} hpf_boundary;

/** Give one side, or both, of a dimension or of HPF_EVERY_DIM a rule. No cell changes yet.
 * Collective. */
HPF_API hpf_status hpf_array_set_boundary(hpf_array *array, int dim, hpf_side side,
                                          const hpf_boundary *rule);

/**
 * Fill the shadow cells beyond the bounds by the arrays' rules, edges and corners included, for
 * code that reads them outside a loop. Collective.
 *
 * Sources that other ranks own are fetched, in one exchange.
 *
 * @param width How far from the owned part, per dimension. NULL: the whole shadow.
 */
HPF_API hpf_status hpf_boundary_fill(int count, hpf_array *const arrays[], const hpf_width width[]);

#endif
