/* A loop's reductions: what each thread gathers, and the totals over threads and ranks. */
#ifndef HPFI_LOOP_REDUCTION_H
#define HPFI_LOOP_REDUCTION_H

#include "comm/group.h"
#include "hpfrt/loop.h"

/* One thread's. Kernels reach it only through hpfi_partial_add(), so its form is ours. */
struct hpf_partials {
    const struct hpfi_totals *totals;
    char *values;
};

typedef struct hpfi_totals {
    const char *name; /* of the loop, for a kernel that aborts */
    int count;
    hpf_scalars declared[HPF_MAX_REDUCTIONS]; /* without `data` */
    size_t size[HPF_MAX_REDUCTIONS];          /* of an element */
    int bins[HPF_MAX_REDUCTIONS]; /* hpfi_binned per element of a reproducible sum; otherwise 0 */
    size_t offset[HPF_MAX_REDUCTIONS], bytes;
    bool by_terms;   /* some sum is binned */
    bool repeatable; /* an iteration may contribute twice, and in any order */
    int threads;
    struct hpf_partials *of_thread;
    char *values; /* the identities, then each thread's on cache lines of their own */
    char *spare;  /* after those: room for another rank's */
} hpfi_totals;

/* Check and take the reductions up to the first without data. `totals` must not move afterwards. */
hpf_status hpfi_totals_init(hpfi_totals *totals, const hpf_scalars declared[], bool reproducible);
void hpfi_totals_free(hpfi_totals *totals);

/* Set the partials of as many threads as OpenMP offers to the identities. It allocates only when
 * that number has grown. */
hpf_status hpfi_totals_start(hpfi_totals *totals);
/* Combine the partials of the threads, and of the ranks that `count`, in order, and store to each
 * result's `data`. Collective. */
hpf_status hpfi_totals_finish(hpfi_totals *totals, hpfi_group *group, bool counts,
                              const hpf_scalars results[]);

void hpfi_partial_add(struct hpf_partials *partials, int reduction, const void *values,
                      hpf_index count);

#endif
