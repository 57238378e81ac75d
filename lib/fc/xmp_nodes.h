/* XcalableMP's node arrays, and ordered sets of nodes. Equal ones are the same object. */
#ifndef HPFFI_XMP_NODES_H
#define HPFFI_XMP_NODES_H

#include "fc/job.h"
#include "fc/xmp_calls.h"

typedef struct hpffi_node_set {
    struct hpffi_node_set *same_bucket, *next_opened;
    hpf_context *context; /* NULL until its nodes first communicate */
    MPI_Comm comm;
    int count, own; /* this node's position, or -1 */
    int rank[];
} hpffi_node_set;

typedef struct hpffi_nodes {
    struct hpffi_nodes *older;
    hpffi_node_set *set;
    int ndims, extent[HPF_MAX_DIMS];
    hpff_key of; /* as in hpff_nodes() */
    hpf_range section[HPF_MAX_DIMS];
} hpffi_nodes;

/* Accepts HPFF_EXECUTING_NODES and HPFF_ALL_NODES. */
hpffi_node_set *hpffi_set_of(hpff_key set);
hpffi_node_set *hpffi_set_with(int count, const int ranks[]);
const hpffi_nodes *hpffi_nodes_of(hpff_key nodes);
/* A node's position in a set, or -1. */
int hpffi_position_in(const hpffi_node_set *set, int rank);
/* Whether all of the set's nodes are in the task that is running. */
bool hpffi_are_executing(const hpffi_node_set *set);
/* Along an axis, of the node at a position; -1 gives -1. */
int hpffi_coordinate(const hpffi_nodes *nodes, int axis, int position);
/* The nodes at these coordinates: `count[axis]` of them for each axis, end to end. */
hpffi_node_set *hpffi_nodes_at(const hpffi_nodes *nodes, const int count[],
                               const int coordinates[]);
/* One subscript after ON, with the bounds that it leaves out. */
hpf_range hpffi_range_on(const char *where, const hpf_index subscript[], hpf_bounds bounds);

/* The set's nodes make the first call together. Its ranks are the positions in the set. */
hpf_context *hpffi_set_context(hpffi_node_set *set);

static inline hpf_index hpffi_range_count(hpf_range range)
{
    return hpffi_max((range.hi - range.lo + range.step) / range.step, 0);
}

#endif
