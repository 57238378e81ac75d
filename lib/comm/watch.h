/* Telling a rank that is slow from one that will never come.
 *
 * A rank that has waited for a while asks the rank that it waits for how far that one has got, and
 * with what signature (history.h). Ranks answer in their own long waits and between calls. Time
 * only decides when to ask. The job is stopped on one of three proofs:
 *
 * - The two had different signatures after the same number of steps.
 * - The other has gone past the step and has nothing of it in flight, yet after several more round
 *   trips between the two its part is still missing.
 * - The other has not reached the step because it waits in another context, and following who waits
 *   for whom leads back here. Under MPI_THREAD_MULTIPLE that proves nothing, and is not tried. */
#ifndef HPFI_COMM_WATCH_H
#define HPFI_COMM_WATCH_H

#include "comm/group.h"

enum { HPFI_UNKNOWN_PEER = -1 };

/* One wait. It starts zeroed; whoever finds something missing sets the first two members. */
typedef struct {
    int peer;      /* that it waits for just now, or HPFI_UNKNOWN_PEER */
    uint64_t step; /* in which that rank does its part */
    bool polls;    /* the program is testing, and goes on with its own work */
    bool listens;  /* it has other messages to take, and so must not block on one */
    unsigned spins, queries;
    int64_t next_query;                /* in milliseconds; 0 until the spinning is over */
    uint64_t token;                    /* tells this wait from all others of the job */
    int overdue_peer, overdue_answers; /* how often in a row it said that it had done its part */
} hpfi_wait;

/* Local. A group is watched from its first agreement on, and must not move. */
void hpfi_watch_open(hpfi_group *group);
/* Call now and then in a wait, or with NULL outside any. It does not return from a disagreement. */
void hpfi_watch_peers(hpfi_group *group, hpfi_wait *wait);
/* Data has come from a rank with another signature, where no error can be returned to all. */
_Noreturn void hpfi_stop_disagreeing_ranks(hpfi_group *group);
/* Stop asking and answering, and drop what has come. True once all that this rank sent has been
 * dropped by the others. */
bool hpfi_watch_drain(hpfi_group *group);

#endif
