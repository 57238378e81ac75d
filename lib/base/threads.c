/* The number of threads in the library's parallel regions. */
#include "base/threads.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

/* A process has one set of processors, however many contexts it has. */
static atomic_int default_threads, limited_threads;

int hpfi_threads(void)
{
    const int asked = omp_get_max_threads();

    if (asked != atomic_load_explicit(&default_threads, memory_order_acquire))
        return asked;
    return atomic_load_explicit(&limited_threads, memory_order_relaxed);
}

void hpfi_threads_limit(int share)
{
    const int processors = omp_get_num_procs();

    if (share > processors || getenv("OMP_NUM_THREADS"))
        share = processors;
    atomic_store_explicit(&limited_threads, share < 1 ? 1 : share, memory_order_relaxed);
    atomic_store_explicit(&default_threads, processors, memory_order_release);
}
