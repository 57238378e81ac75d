/** @file
 * What the library tells the nests of a loop on a GPU. Nothing here is for programs to use, but
 * they are compiled with it: the layout is part of the binary interface. */
#ifndef HPFRT_NEST_DEVICE_H
#define HPFRT_NEST_DEVICE_H

#include "box.h"

enum { HPFI_NEST_REDUCTIONS = 8 };

/* Number a box's iterations from 0 along each dimension, in the direction of its order. Those with
 * one weighted sum of these numbers form a front. They are independent, and depend only on
 * iterations of earlier fronts. */
struct hpf_fronts {
    hpf_index weight[HPF_MAX_DIMS]; /* 0 where no dependence crosses */
    int innermost;                  /* a dimension of weight 1, if any has a weight */
    bool forward_only;              /* no dependence points backwards in another than that */
};

struct hpf_device_nest {
    struct hpf_fronts fronts;
    bool results_unread; /* the reductions of this call need not reach the host */
    struct {
        void *bins; /* of a reproducible sum: the state to merge into; else NULL */
        int ties;   /* with a location: 1 if the first of equals wins, -1 if the last; else 0 */
    } reduction[HPFI_NEST_REDUCTIONS];
};

/* A dimension's weight within a box. A kernel that has made a box without fields or orders sees to
 * the dependences itself. */
static inline hpf_index hpfi_front_weight(const hpf_box *box, int dim)
{
    if (!box->device_nest || box->fields == 0 || !(box->order[dim] || box->whole[dim]) ||
        box->lo[dim] == box->hi[dim])
        return 0;
    return box->device_nest->fronts.weight[dim];
}

static inline bool hpfi_has_fronts(const hpf_box *box)
{
    for (int d = 0; d < box->ndims; d++)
        if (hpfi_front_weight(box, d) > 0)
            return true;
    return false;
}

#endif
