/* The job of a translated program: its one context, and how it stops on an error. */
#ifndef HPFFI_JOB_H
#define HPFFI_JOB_H

#include "hpfrt.h"

/* The context, made on first use. It is an error to ask for it in local code. */
hpf_context *hpffi_context(void);

/* Of all the job's ranks. */
MPI_Comm hpffi_comm(void);
/* Whether some of the program has XcalableMP's directives. Each rank then does its own I/O. */
bool hpffi_is_xcalablemp(void);

/* Whether this thread is in a parallel loop or an HPF_LOCAL procedure, and so works alone. */
bool hpffi_is_local(void);

/* At the start of the job, in device.c: open the GPU if the main program has asked for one. */
void hpffi_start_device(void);
/* At its end, in xmp_staging.c. */
void hpffi_close_staging(void);
/* In xmp_remote.c. They do nothing unless the program has a one-sided GMOVE. */
void hpffi_open_window(void);
void hpffi_close_window(void);
/* In xmp_nodes.c: end the contexts of the sets of nodes. */
void hpffi_close_sets(void);

/* Whether HPFRT_CHECK is on. */
bool hpffi_is_checking(void);

/* Let nests wait in the queue. A main program that was not translated does not, as it would not
 * drain the queue. In nest_queue.c. */
void hpffi_start_deferring(void);
/* Whether nests wait, or have shared tiles since it was last asked. */
bool hpffi_queue_is_at_work(void);

/* Print the message and end the job. All ranks do so together, or one in local code. */
_Noreturn void hpffi_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* hpffi_fail() with the library's message, unless the call succeeded. */
void hpffi_check(hpf_status status);
/* Whether a loop cannot run as it was declared. Nothing has changed, so another way may serve. */
static inline bool hpffi_is_refusal(hpf_status status)
{
    return status == HPF_ERR_SHAPE || status == HPF_ERR_ARG || status == HPF_ERR_UNSUPPORTED;
}

/* Zeroed memory for free(). */
void *hpffi_allocate(size_t bytes);

static inline hpf_index hpffi_min(hpf_index a, hpf_index b)
{
    return a < b ? a : b;
}

static inline hpf_index hpffi_max(hpf_index a, hpf_index b)
{
    return a > b ? a : b;
}

static inline hpf_index hpffi_extent(hpf_bounds bounds)
{
    return hpffi_max(bounds.hi - bounds.lo + 1, 0);
}

static inline uint64_t hpffi_hash(uint64_t hash, int64_t word)
{
    hash = (hash + (uint64_t)word + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 29);
}

#endif
