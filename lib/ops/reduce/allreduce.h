/* The exchange that ends any number of reductions to scalars: their states travel as one message,
 * either at once or between a begin and an end. */
#ifndef HPFI_OPS_REDUCE_ALLREDUCE_H
#define HPFI_OPS_REDUCE_ALLREDUCE_H

#include "ops/reduce/total.h"

enum { HPFI_FEW_TOTALS = 16 };

/* A small one allocates nothing. It must not move. */
typedef struct hpf_pending {
    hpfi_group *group;
    int count;
    hpfi_total *total;
    char *states;
    size_t bytes;

    hpf_context *context; /* set by the API, and unused below it */
    MPI_Request request;
    MPI_Datatype datatype;
    MPI_Op op;
    uint64_t signature; /* of the history, at the begin */
    bool gathers;       /* each rank's states arrive in `room`, after this rank's own */

    hpfi_total few[HPFI_FEW_TOTALS];
    alignas(max_align_t) char room[8448];
} hpfi_reduction_set;

/* Make room to describe `count` totals. Collective. Close the set even if this fails. */
hpf_status hpfi_reduction_set_open(hpfi_reduction_set *set, hpfi_group *group, int count);
/* Make room for their states. Collective. `local` is the status of describing them, and
 * `fingerprint` is of what else the ranks must agree on. */
hpf_status hpfi_reduction_set_lay_out(hpfi_reduction_set *set, hpf_status local,
                                      uint64_t fingerprint);
void hpfi_reduction_set_close(hpfi_reduction_set *set);

/* Collective. Combine the states over the ranks, and store the results. */
hpf_status hpfi_reduction_set_run(hpfi_reduction_set *set);

/* The same in two halves. The end waits only for the other ranks' begin. */
hpf_status hpfi_reduction_set_begin(hpfi_reduction_set *set);
hpf_status hpfi_reduction_set_test(hpfi_reduction_set *set, bool *done);
hpf_status hpfi_reduction_set_end(hpfi_reduction_set *set);

#endif
