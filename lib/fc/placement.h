/* What the directives say of an array or template, and the map that comes of it. Directives are
 * advice: one that cannot be followed on these ranks gives way to a plain BLOCK. */
#ifndef HPFFI_PLACEMENT_H
#define HPFFI_PLACEMENT_H

#include "fc/job.h"

/* Counted. Only a distribution ever changes, and all that is aligned with it then follows. */
typedef struct hpffi_placement {
    int references, ndims;
    hpf_bounds bounds[HPF_MAX_DIMS];
    struct hpffi_placement *target; /* NULL if it is distributed */
    hpf_alignment alignment;
    hpf_distribution distribution;   /* owns its tables */
    const struct hpffi_nodes *nodes; /* of a template of XcalableMP, whose directives are orders */
    bool is_fixed;
    uint64_t hash; /* of all but the target */
} hpffi_placement;

/* Distributed by BLOCK in its last dimension. */
hpffi_placement *hpffi_placement_create(int ndims, const hpf_bounds bounds[]);
hpffi_placement *hpffi_placement_aligned(int ndims, const hpf_bounds bounds[],
                                         hpffi_placement *target, const hpf_alignment *alignment);
/* With the arguments of hpff_distribute(). */
void hpffi_placement_distribute(hpffi_placement *placement, const hpf_index formats[],
                                const hpf_index tables[], const hpf_index onto[]);
/* Put all of it on rank 0. */
void hpffi_placement_confine(hpffi_placement *placement);
hpffi_placement *hpffi_placement_retain(hpffi_placement *placement);
/* Accepts NULL. */
void hpffi_placement_release(hpffi_placement *placement);

/* From a cache, in which it lasts for at least the next hundred calls. */
const hpf_map *hpffi_placement_map(const hpffi_placement *placement);

#endif
