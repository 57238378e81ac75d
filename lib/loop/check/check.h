/* Catching a kernel that is not what its loop declares.
 *
 * The first time that a kernel meets a loop, a few small boxes of its real iterations are watched
 * (samples.c), and undeclared shadow cells hold poison (guard.c). No iteration runs twice, and a
 * kernel that keeps to its declaration sees only true values. HPFRT_CHECK=1 does that on every run,
 * and may run the kernel again to confirm a suspicion (thorough.c). */
#ifndef HPFI_LOOP_CHECK_CHECK_H
#define HPFI_LOOP_CHECK_CHECK_H

#include "loop/loop.h"

/* Set up `loop->checks`, and refuse a declaration whose iterations cannot be independent. Local. */
hpf_status hpfi_checks_init(hpfi_loop *loop, const hpf_loop *declared);

/* The same for two arrays that lie on one memory just now. */
hpf_status hpfi_check_aliases(hpfi_loop *loop);

/* Whether to watch this run of the loop's kernel. Ranks may differ. Ask once for each run. */
bool hpfi_check_decide(hpfi_loop *loop);
static inline bool hpfi_check_is_due(hpfi_loop *loop)
{
    return loop->caller.kernel != loop->checks.passed[0] && hpfi_check_decide(loop);
}

/* hpfi_loop_work(), watched if `due`. No exchange may be under way. Local. */
hpf_status hpfi_work_checked(hpfi_loop *loop, const hpfi_cells boxes[], size_t count, bool due);

/* hpfi_pipeline_run(), watched. */
hpf_status hpfi_pipeline_run_checked(hpfi_loop *loop, hpf_kernel back, hpf_status *verdict);

/* Make a verdict on this rank's kernels the call's. The ranks agree until a run has passed. After
 * that they do not ask one another, so a fault in a new kernel aborts the job. */
hpf_status hpfi_check_conclude(hpfi_loop *loop, hpf_status verdict);

/* Under HPFRT_CHECK=1: the exchange and the iterations of a started loop. After a fault the
 * elements are as they were. Collective. */
hpf_status hpfi_loop_run_thoroughly(hpfi_loop *loop, hpf_index step);

#endif
