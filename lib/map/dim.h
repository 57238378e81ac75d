/* One dimension of a map: how its indices fall into parts. All indices here are global, unless
 * they are called local; a part stores its own in ascending order. */
#ifndef HPFI_MAP_DIM_H
#define HPFI_MAP_DIM_H

#include "base/memory.h"
#include "map/directory.h"
#include "map/span.h"

typedef enum {
    HPFI_DIM_BLOCKS,   /* contiguous, by `rule` */
    HPFI_DIM_STARTS,   /* contiguous, by `starts` */
    HPFI_DIM_CYCLIC,   /* by `rule` */
    HPFI_DIM_LISTED,   /* by `starts`, `owners`, `locals` and `members` */
    HPFI_DIM_DIRECTORY /* by `starts` and `directory`, which knows only this rank's indices */
} hpfi_dim_kind;

/* Index lo + t lies in cell `stride * t + offset`. From cell 0 on, blocks of cells go to the parts
 * from `first` on: `leading` blocks of `leading_block` cells, and then blocks of `block`. The
 * stride is positive, and the offset lies in the first block. A cyclic rule has no leading ones. */
typedef struct {
    hpf_index stride, offset, block, leading_block;
    int first, leading;
} hpfi_rule;

typedef struct {
    hpf_index lo, extent;
    int parts;
    /* Every part is one interval, and the intervals ascend with the part's number. */
    bool contiguous;
    /* Not written as CYCLIC or INDIRECT. It implies `contiguous`, and equality ignores it. */
    bool takes_shadow;

    hpfi_dim_kind kind;
    hpfi_rule rule;
    hpf_index *starts;  /* how many indices the parts before each hold; parts + 1 entries */
    int *owners;        /* by index - lo */
    hpf_index *locals;  /* by index - lo */
    hpf_index *members; /* the indices, part after part */
    const hpfi_directory *directory; /* the template's */
} hpfi_dim;

static inline hpf_index hpfi_dim_hi(const hpfi_dim *dim)
{
    return dim->lo + dim->extent - 1;
}

hpf_index hpfi_dim_count(const hpfi_dim *dim, int part);
/* The part's first index. An empty part of a contiguous dimension lies where it would be, between
 * its neighbours, in [lo, lo + extent]; `part` may then be `parts`, which gives lo + extent. */
hpf_index hpfi_dim_first(const hpfi_dim *dim, int part);
int hpfi_dim_owner(const hpfi_dim *dim, hpf_index index);
/* Whether the part has the index. On a distributed table, ask this of the rank's own part, since
 * the calls of this header answer there only for the rank's own indices. */
bool hpfi_dim_holds(const hpfi_dim *dim, int part, hpf_index index);
/* The local index in its owner. */
hpf_index hpfi_dim_local(const hpfi_dim *dim, hpf_index index);
hpf_index hpfi_dim_global(const hpfi_dim *dim, int part, hpf_index local);

/* How many of the part's indices are less than `index`, which may be out of bounds. */
hpf_index hpfi_dim_below(const hpfi_dim *dim, int part, hpf_index index);

/* The next four take a span inside the bounds, with a step of either sign, and speak of positions
 * in it. A run is consecutive positions of one part, whose local indices move by the span's step.
 */
typedef struct {
    hpf_index position, count;
    int part;
} hpfi_run;

/* The run that starts at `position`. */
hpfi_run hpfi_dim_run_at(const hpfi_dim *dim, hpfi_span span, hpf_index position);
/* The part's first run from `position` on. Its count is 0 if there is none. */
hpfi_run hpfi_dim_next_run(const hpfi_dim *dim, int part, hpfi_span span, hpf_index position);
/* After how many positions the owners repeat, each at a fixed distance in local indices; 0 if they
 * do not within the span, or the dimension is not cyclic. */
hpf_index hpfi_dim_period(const hpfi_dim *dim, hpfi_span span);
/* How many positions the part owns. */
hpf_index hpfi_dim_count_in(const hpfi_dim *dim, int part, hpfi_span span);

/* Owned indices that are evenly spaced both globally and locally. Counts are equal. */
typedef struct {
    hpfi_span global, local;
} hpfi_stretch;

/* Append to a vector of hpfi_stretch the indices of an ascending `span` that `part` owns, each
 * once, in few stretches. A contiguous dimension gives at most one; those of others may
 * interleave. */
hpf_status hpfi_dim_stretches(const hpfi_dim *dim, int part, hpfi_span span,
                              hpfi_vector *stretches);

#endif
