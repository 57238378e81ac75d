/* The processes of a context: their communicator, settings and shared memory. */
#ifndef HPFI_COMM_GROUP_H
#define HPFI_COMM_GROUP_H

#include "base/list.h"
#include "comm/history.h"
#include "comm/settings.h"
#include "hpfrt/context.h"

/* All ranks start their exchanges in one order, and MPI keeps that order, so a tag need not number
 * them. The first few are joined with the signature of the calls so far (p2p.h). */
typedef enum {
    HPFI_TAG_PLAN,
    HPFI_TAG_CONNECT,
    HPFI_TAG_COLLECTIVE,
    HPFI_TAG_PIPELINE,
    HPFI_FIRST_UNSIGNED_TAG,
    HPFI_TAG_AGREEMENT = HPFI_FIRST_UNSIGNED_TAG,
    HPFI_TAG_ANNOUNCE,
    HPFI_TAG_WATCH,
    HPFI_TAG_NEVER_SENT,
    HPFI_TAGS
} hpfi_tag;

/* Why this rank uses MPI with some rank of its node, though it was not asked to. */
typedef enum {
    HPFI_UNSHARED_NEVER,
    HPFI_UNSHARED_NO_HEAP,     /* it could not make shared memory */
    HPFI_UNSHARED_ISOLATED,    /* one of the two cannot open the other's */
    HPFI_UNSHARED_NO_ADDRESSES /* it could not map the other's */
} hpfi_unshared;

/* See watch.h. */
typedef struct {
    hpfi_link link;              /* among the groups of the process, or in no list */
    struct hpfi_sent_note *sent; /* notes that their receivers have not read yet */
    int64_t next_listen;         /* in milliseconds */
    bool closing;
} hpfi_watch_state;

typedef struct hpfi_group {
    MPI_Comm comm;
    int rank, size;
    int node_rank, node_size;
    hpfi_settings settings;
    hpfi_unshared unshared;
    struct hpfi_node *node; /* NULL if this rank shares no memory */
    struct hpfi_shm_allgather
        *shm_allgather;       /* NULL unless a small group shares memory throughout */
    hpfi_link retired;        /* channels that a peer may still be looking at */
    struct hpfi_tuner *tuner; /* NULL without HPFRT_TUNE or HPFRT_TUNE_FILE */
    int64_t arrays_made;
    hpfi_link arrays;      /* all of them, for array/tracking.c; zero until there is one */
    bool arrays_may_alias; /* memory was wrapped, or a task made; the same on all ranks */
    int64_t loop_calls;    /* loops and sequences that the program has run */
    hpf_stats stats;
    struct hpfi_recorder *recorder; /* NULL unless a report or a trace is asked for */
    struct hpfi_device *device;     /* NULL until it is needed */
    int named_gpu;                  /* by the context's options, or -1 */
    bool shares_device;             /* peers may have its memory open; the same on all ranks */
    uint64_t signature_bits;        /* those that fit in an MPI tag, beside an hpfi_tag */
    hpfi_watch_state watch;
    hpfi_history history;
} hpfi_group;

/* Open this rank's device, unless it is open. Local. */
hpf_status hpfi_group_need_device(hpfi_group *group);

/* Turn the result of an MPI call into a status. */
hpf_status hpfi_mpi_failure(int code);

static inline hpf_status hpfi_mpi(int code)
{
    return code == MPI_SUCCESS ? HPF_SUCCESS : hpfi_mpi_failure(code);
}

/* MPI counts are ints, so anything longer travels in pieces of this many bytes. */
enum { HPFI_LARGEST_PIECE = 1 << 30 };

#endif
