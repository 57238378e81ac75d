/* A loop's reductions: what each thread gathers, and the totals over threads and ranks. */
#ifndef HPFI_LOOP_REDUCTION_H
#define HPFI_LOOP_REDUCTION_H

#include "loop/declaration.h"
#include "ops/reduce/total.h"

/* One thread's states. Kernels reach them only through hpfi_partial_add(). */
struct hpf_partials {
    const struct hpfi_totals *totals;
    char *values;
};

typedef struct hpfi_totals {
    const char *name; /* of the loop, for a kernel that aborts */
    const hpfi_declaration *declaration;
    int count;
    hpfi_total *total;
    size_t bytes;    /* of one thread's states */
    bool by_terms;   /* kernels must contribute each iteration's term by itself */
    bool repeatable; /* an iteration may contribute twice, and in any order */
    int threads;
    struct hpf_partials *of_thread;
    char *empty;  /* the states before any contribution; the identities of operations lie here */
    char *values; /* each thread's states on cache lines of their own, then room for a rank's */
} hpfi_totals;

/* Check and take the reductions up to the first without data. Neither `totals` nor the declaration
 * may move afterwards. */
hpf_status hpfi_totals_init(hpfi_totals *totals, const hpfi_declaration *declaration,
                            const hpf_scalars declared[], bool reproducible);
void hpfi_totals_free(hpfi_totals *totals);

/* Add all that a cached loop depends on to its key. Returns the union of the reserved bits. */
int64_t hpfi_totals_add_to_key(const hpf_scalars declared[], hpfi_key *key);
/* Take what may differ between runs: the results' addresses, and each operation that is given. */
void hpfi_totals_aim(hpfi_totals *totals, const hpf_scalars declared[]);

/* Empty the states of all threads. It allocates only when their number has grown. */
hpf_status hpfi_totals_start(hpfi_totals *totals);
/* Combine the states of the threads, and of the ranks that `count`, in order, and store the
 * results. Collective. */
hpf_status hpfi_totals_finish(hpfi_totals *totals, hpfi_group *group, bool counts);

/* As hpf_partial_add_at(). `first` and `step` are needed only for a location. */
void hpfi_partial_add(struct hpf_partials *partials, int reduction, const void *values,
                      hpf_index count, const hpf_index first[], const hpf_index step[]);

#endif
