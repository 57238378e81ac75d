/* A committed plan on one rank: its messages, how each travels, and the copies that move it.
 * The steps of a commit are declared in their order. */
#ifndef HPFI_PLAN_EXCHANGE_H
#define HPFI_PLAN_EXCHANGE_H

#include "comm/p2p.h"
#include "comm/shm/channel.h"
#include "kernel/copy.h"
#include "plan/plan.h"
#include "tune/choice.h"

/* One piece of one entry, at its place in a message. */
typedef struct {
    const hpfi_entry *entry;
    const hpfi_piece *piece;
    size_t number; /* counted by entry, and then by peer */
    struct hpfi_plan_message *message;
    size_t at, bytes;
    /* Array to array on a direct route; otherwise it packs a send or unpacks a receive. */
    hpfi_copy *copy;
    hpfi_copy *spare;   /* NULL, or the copy for the route that is not taken just now */
    hpfi_copy *combine; /* NULL, or a second pass of a pack, for the points that share a slot */
    /* Each array's end of the copy is at *origin + offset, which follows a rebind. */
    void *const *origin[2];
    ptrdiff_t offset[2];
    bool takes_turns; /* so hpfi_interleaving_run() does its copy */
    /* If its array is on a device: the launches that take the place of `copy` and `combine`. */
    int wave;
    struct hpfi_launch_list *launches;
} hpfi_message_part;

/* Consecutive segments that MPI carries together, in one or more requests. */
typedef struct {
    hpfi_message_part *segment;
    size_t segments;
    size_t bytes, piece_bytes;
    hpfi_request *request;
    int requests;
    bool in_place; /* it is contiguous in its array, and needs no copy */
} hpfi_mpi_batch;

/* All that one rank sends to another in an exchange. */
typedef struct hpfi_plan_message {
    hpfi_transport route; /* HPFI_MAILBOX to this rank itself goes through `buffer` */
    hpfi_message_part *segment;
    size_t segments;
    size_t bytes, payload; /* with and without the gaps that align the segments */
    char *buffer;          /* the packed message: this rank's own, or the current mailbox slot */
    bool pinned;           /* that is memory which both the host and a device reach */
    int shares;            /* of a direct transfer */
    size_t shares_copied;  /* by this rank, in all runs */
    uint64_t direct_runs;
    bool has_both_routes;  /* direct and mailbox, while they are on trial */
    hpfi_request *request; /* of all its batches */
    hpfi_mpi_batch *batch;
    size_t batches, batches_done;
    bool done;
} hpfi_plan_message;

/* What a neighbour needs to know of an array to address it. */
typedef struct {
    int64_t heap_offset, heap_bytes; /* of its footprint */
    int64_t data_offset;             /* from there to its view's data */
    hpf_index stride[HPF_MAX_DIMS], count[HPF_MAX_DIMS];
} hpfi_placement;

/* What ranks of a node tell each other at the commit. */
typedef struct {
    int64_t allows_direct, beacon;
    hpfi_placement placement[]; /* one for each of the plan's usages */
} hpfi_handshake;

/* What the receiver of a message decides. */
typedef struct {
    int64_t inbox;       /* its offset in the heap, or -1 */
    int64_t route;       /* hpfi_transport */
    int64_t allows_both; /* the route may change from run to run */
} hpfi_route_reply;

typedef struct {
    int rank;
    hpfi_plan_message message[2]; /* from it on the HPFI_TO side, and to it on the other */
    hpfi_channel *channel;
    hpfi_handshake *greeting;  /* theirs, or NULL if no memory is shared */
    void **data;               /* their arrays' view data in this address space, by usage */
    hpfi_route_reply terms[2]; /* of the two messages, set by the receiver of each */
    hpfi_choice choice;        /* for both, and the same at their other end */
} hpfi_peer;

typedef struct {
    bool reads_writes; /* a source cell may be a target too, so read everything before storing */
    bool ordered;      /* a cell may be stored twice, so store by entry and then by rank */
} hpfi_hazards;

/* The copies of a start that take turns. */
typedef struct {
    hpfi_message_part **segment;
    size_t segments;
    int shares;
} hpfi_interleaving;

typedef struct hpfi_exchange {
    hpfi_group *group;
    hpfi_usage *const *usage;
    size_t usages;
    hpfi_entry *entry; /* the plan's, coalesced */
    size_t entries;
    hpfi_hazards hazards;

    hpfi_peer *peer; /* the other ranks, ascending */
    size_t peers;
    hpfi_peer self;
    hpfi_message_part *segment[2]; /* all of each side, by peer */
    size_t segments[2];
    hpfi_message_part **store_order; /* the HPFI_TO side's, by entry and then by peer */
    hpfi_handshake *greeting;        /* this rank's */
    hpfi_request *greeting_requests;

    hpfi_arena arena; /* all of the above */
    hpfi_arena bound; /* the batches and their requests */
    hpfi_storage buffers;
    hpfi_interleaving turns;
    struct hpfi_device_exchange *on_device; /* NULL if all arrays are on the host */
    struct hpfi_trial *trial;               /* NULL unless it is being tuned */
    bool tries_routes, tries_batches;       /* so it is bound for each of them */
    bool is_bound;
    int64_t bytes_to_device, bytes_from_device; /* in one run */
    uint64_t runs;
    uint64_t signature, step; /* of the history, when the latest run began */
    hpfi_wait polling;        /* for that run, by hpf_plan_test() */
    bool finished;            /* the latest run */
} hpfi_exchange;

/* coalesce.c: set the entries. */
hpf_status hpfi_exchange_coalesce(hpfi_exchange *exchange, const hpf_plan *plan);
/* hazards.c: depends on the arrays' addresses, and allocates nothing. */
hpfi_hazards hpfi_exchange_hazards(const hpfi_exchange *exchange);
/* messages.c: set the peers and their segments. */
hpf_status hpfi_exchange_lay_out(hpfi_exchange *exchange);
/* connect.c: all that can fail on one rank, and then what talks to peers and sets the routes. */
hpf_status hpfi_exchange_prepare_handshake(hpfi_exchange *exchange);
hpf_status hpfi_exchange_connect(hpfi_exchange *exchange);
/* bind.c: make the copies, batches and buffers. Local, and may be done again. */
hpf_status hpfi_exchange_bind(hpfi_exchange *exchange);
void hpfi_exchange_unbind(hpfi_exchange *exchange);

/* choose.c: the last step of binding, which may be done again between runs. */
void hpfi_exchange_follow_choices(hpfi_exchange *exchange);
/* Free what only other choices would need. */
void hpfi_exchange_drop_spares(hpfi_exchange *exchange);

/* turns.c: the first copies of a start. */
void hpfi_interleaving_choose(hpfi_exchange *exchange);
void hpfi_interleaving_run(hpfi_exchange *exchange);

/* transfer.c */
hpf_status hpfi_exchange_start(hpfi_exchange *exchange);
/* Do what can be done now; `finished` says whether that was all, and `wait` who is missing. */
hpf_status hpfi_exchange_advance(hpfi_exchange *exchange, hpfi_wait *wait);

/* The position of an array among the usages. */
size_t hpfi_exchange_usage_of(const hpfi_exchange *exchange, const hpf_array *array);

static inline char *hpfi_message_part_address(const hpfi_message_part *segment, hpfi_endpoint side)
{
    return (char *)*segment->origin[side] + segment->offset[side];
}

static inline void hpfi_message_pack(const hpfi_message_part *segment, size_t count)
{
    for (const hpfi_message_part *end = segment + count; segment < end; segment++) {
        char *packed = segment->message->buffer + segment->at;
        if (!segment->takes_turns)
            hpfi_copy_run(segment->copy, packed, hpfi_message_part_address(segment, HPFI_FROM));
        if (segment->combine)
            hpfi_copy_run(segment->combine, packed, hpfi_message_part_address(segment, HPFI_FROM));
    }
}

static inline void hpfi_message_unpack(const hpfi_message_part *segment, size_t count)
{
    for (const hpfi_message_part *end = segment + count; segment < end; segment++)
        hpfi_copy_run(segment->copy, hpfi_message_part_address(segment, HPFI_TO),
                      segment->message->buffer + segment->at);
}

#endif
