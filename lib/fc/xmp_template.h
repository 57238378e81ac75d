/* Which node owns which cell of a template. The library's maps say the same, but all ranks must
 * make those together, and XcalableMP lets one node call a procedure that declares templates. */
#ifndef HPFFI_XMP_TEMPLATE_H
#define HPFFI_XMP_TEMPLATE_H

#include "fc/array.h"
#include "fc/xmp_nodes.h"

/* One dimension. BLOCK is CYCLIC with one round, and `*` is BLOCK with one part. */
typedef struct {
    hpf_format format;
    hpf_bounds bounds;
    hpf_index block;
    const hpf_index *sizes; /* of GEN_BLOCK */
    int parts, node_axis;   /* the latter is -1 for `*` */
    int own;                /* this node's coordinate; -1 if it is outside the node array */
} hpffi_axis;

/* Fails unless the template is distributed and fixed. */
const hpffi_placement *hpffi_fixed_template(const char *where, hpff_key key);
hpffi_axis hpffi_axis_of(const hpffi_placement *template, int d);
/* A dimension that each node of the template has whole. */
hpffi_axis hpffi_whole_axis(const hpffi_placement *template, hpf_bounds bounds);

int hpffi_owner(const hpffi_axis *axis, hpf_index cell);
/* The block of a coordinate's that holds a cell, or else is the next in a direction, 1 or -1. It
 * may be empty, or lie behind the cell if there is no other. */
hpf_bounds hpffi_block_at(const hpffi_axis *axis, int coordinate, hpf_index cell, int direction);
/* How many of a coordinate's cells lie below this one. */
hpf_index hpffi_cells_below(const hpffi_axis *axis, int coordinate, hpf_index cell);
/* The cells of a range that lie within bounds. */
hpf_range hpffi_range_within(hpf_range range, hpf_bounds bounds);
/* The first run of a range that lies in one block of a coordinate's; it is empty if none does. */
hpf_range hpffi_first_run(const hpffi_axis *axis, int coordinate, hpf_range range);

#endif
