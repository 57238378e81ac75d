/* The executor of plans whose arrays are all in the host's memory, and what its files share. */
#ifndef HPFI_PLAN_HOST_HOST_H
#define HPFI_PLAN_HOST_HOST_H

#include "comm/shm/channel.h"
#include "plan/exchange.h"
#include "tune/choice.h"

extern const hpfi_executor hpfi_host_executor;

/* Consecutive parts that MPI carries together, in one or more requests. */
typedef struct {
    hpfi_message_part *part;
    size_t parts;
    size_t bytes, piece_bytes;
    hpfi_request *request;
    int requests;
    bool in_place; /* MPI uses the array itself, in every run or in this one */
    /* NULL, or the layout of its one part, whose gaps hold cells. It goes in place only in an
     * exclusive run. */
    const struct hpfi_face *face;
} hpfi_mpi_batch;

typedef struct {
    hpfi_plan_message *common;
    bool done;
    /* In shared memory. */
    int shares; /* of a direct transfer */
    uint64_t direct_runs;
    bool has_both_routes; /* direct and mailbox, while they are on trial */
    hpfi_copy **spare;    /* then for each part, the copy of the route that is not taken just now */
    /* Through MPI. */
    struct hpfi_face *face; /* NULL, or one for each part */
    hpfi_request *request;  /* of all its batches */
    hpfi_mpi_batch *batch;
    size_t batches, batches_done;
} hpfi_host_message;

/* What a rank of the same node needs to know of an array to address it. */
typedef struct {
    int64_t heap_offset, heap_bytes; /* of its footprint */
    int64_t data_offset;             /* from there to its view's data */
    hpfi_placement placement;
} hpfi_shared_array;

/* What ranks of a node tell each other at the commit. */
typedef struct {
    int64_t allows_direct, probe_buffer;
    hpfi_shared_array array[]; /* one for each of the plan's usages */
} hpfi_handshake;

/* What the receiver of a message decides. */
typedef struct {
    int64_t inbox;       /* its offset in the heap, or -1 */
    int64_t route;       /* hpfi_transport */
    int64_t allows_both; /* the route may change from run to run */
} hpfi_route_reply;

typedef struct {
    int rank;
    hpfi_channel *channel; /* NULL if both messages go through MPI */
    hpfi_host_message message[2];
    hpfi_handshake *handshake; /* theirs, or NULL if no memory is shared */
    void **data;               /* their arrays' view data in this address space, by usage */
    hpfi_route_reply reply[2]; /* on the two messages, from the receiver of each */
    uint64_t *offers[2];       /* theirs and this rank's: see faces.h. NULL if there are none */
    hpfi_choice choice;        /* for both messages, and the same at their other end */
} hpfi_host_peer;

/* A copy of a start that alternates with others, and is taken out of its part meanwhile. */
typedef struct {
    hpfi_message_part *part;
    hpfi_copy *copy;
} hpfi_interleaved_copy;

typedef struct {
    hpfi_host_peer *peer, *end; /* as the exchange's peers */
    bool stores_late;           /* after all messages are done */
    bool transferred;           /* the latest run's cells have all arrived */
    hpfi_interleaved_copy *interleaved;
    size_t interleaved_copies;
    int interleaved_shares;
    hpfi_handshake *handshake; /* this rank's */
    hpfi_request *requests;    /* two for each peer, for connecting */
    hpfi_storage buffers;
    hpfi_choice choice;               /* of what concerns this rank alone */
    struct hpfi_trial *trial;         /* NULL unless it is being tuned */
    bool tries_routes, tries_batches; /* so it is bound for each of them */
} hpfi_host_exchange;

static inline hpfi_host_exchange *hpfi_host_of(const hpfi_exchange *exchange)
{
    return exchange->state;
}

/* handshake.c: all that can fail on one rank, and then what talks to peers and sets the routes. */
hpf_status hpfi_handshake_prepare(hpfi_exchange *exchange);
hpf_status hpfi_handshake_run(hpfi_exchange *exchange);

/* bind.c */
hpf_status hpfi_host_bind(hpfi_exchange *exchange);
void hpfi_host_unbind(hpfi_exchange *exchange);

/* apply_choice.c: the last step of binding, which may be done again between runs. */
void hpfi_host_follow_choices(hpfi_exchange *exchange);
/* Free what only other choices would need. */
void hpfi_host_drop_spares(hpfi_exchange *exchange);

/* interleave_packs.c: take some copies out of their parts, run them, and put them back. */
void hpfi_interleaving_choose(hpfi_exchange *exchange);
void hpfi_interleaving_run(const hpfi_exchange *exchange);
void hpfi_interleaving_undo(hpfi_host_exchange *host);

/* transfer.c. The advance sets `transferred`. */
hpf_status hpfi_transfer_start(hpfi_exchange *exchange);
hpf_status hpfi_transfer_advance(hpfi_exchange *exchange, hpfi_wait *wait);

#endif
