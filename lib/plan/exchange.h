/* A committed plan on one rank: its messages, and the copies that move their parts. An executor
 * decides how each message travels, and runs it: on the host, or with arrays on a device. */
#ifndef HPFI_PLAN_EXCHANGE_H
#define HPFI_PLAN_EXCHANGE_H

#include "comm/p2p.h"
#include "kernel/copy.h"
#include "plan/plan.h"

/* One piece of one entry, at its place in a message. */
typedef struct {
    const hpfi_entry *entry;
    const hpfi_piece *piece;
    size_t number; /* counted by entry, and then by peer */
    struct hpfi_plan_message *message;
    size_t at, bytes;
    bool keeps_gaps; /* its cells lie in the message as they do in the array, and not packed */
    /* Array to array on a direct route; otherwise it packs a send or unpacks a receive. NULL if the
     * executor runs the copy in another way. */
    hpfi_copy *copy;
    hpfi_copy *combine; /* NULL, or a second pass of a pack, for the points that share a slot */
    /* Each array's end of the copy is at *origin + offset, which follows a rebind. */
    void *const *origin[2];
    ptrdiff_t offset[2];
} hpfi_message_part;

/* All that one rank sends to another in an exchange. */
typedef struct hpfi_plan_message {
    hpfi_transport route; /* HPFI_MAILBOX to this rank itself goes through `buffer` */
    hpfi_message_part *part;
    size_t parts;
    size_t bytes, payload; /* with and without the gaps in and between the parts */
    char *buffer;          /* the packed message: this rank's own, or the current mailbox slot */
} hpfi_plan_message;

typedef struct {
    int rank;
    hpfi_plan_message message[2]; /* from it on the HPFI_TO side, and to it on the other */
} hpfi_peer;

/* What a copy needs to know of an array on some rank. */
typedef struct {
    hpf_index stride[HPF_MAX_DIMS], count[HPF_MAX_DIMS];
} hpfi_placement;

typedef struct {
    bool reads_writes; /* a source cell may be a target too, so read everything before storing */
    bool ordered;      /* a cell may be stored twice, so store by entry and then by rank */
} hpfi_hazards;

typedef struct hpfi_exchange hpfi_exchange;

/* The steps of an executor, in their order. */
typedef struct {
    /* Local. Set `state`, and allocate all that connecting needs. */
    hpf_status (*prepare)(hpfi_exchange *exchange);
    /* Collective. Agree with each peer on the routes. */
    hpf_status (*connect)(hpfi_exchange *exchange);
    /* Local. Make the copies and buffers; again after `unbind` if the hazards change. */
    hpf_status (*bind)(hpfi_exchange *exchange);
    /* Begin a run. All that a peer needs from this rank happens here. */
    hpf_status (*start)(hpfi_exchange *exchange);
    /* Do what can be done now. Set `finished` if that was all, or tell `wait` who is missing. */
    hpf_status (*advance)(hpfi_exchange *exchange, hpfi_wait *wait);
    /* These two follow any `prepare` that set the state, whatever failed since. The peers can have
     * used the connections only if the commit succeeded. */
    void (*unbind)(hpfi_exchange *exchange);
    void (*disconnect)(hpfi_exchange *exchange, bool committed);
    /* The memory of its buffers. */
    size_t (*bytes)(const hpfi_exchange *exchange);
} hpfi_executor;

struct hpfi_exchange {
    hpfi_group *group;
    const hpfi_executor *executor;
    void *state; /* the executor's */
    hpfi_usage *const *usage;
    hpfi_placement *placement; /* of each usage's array on this rank */
    size_t usages;
    hpfi_entry *entry; /* the plan's, coalesced */
    size_t entries;
    hpfi_hazards hazards;
    bool seldom_overlaps; /* it is expected to begin and end in one call */

    hpfi_peer *peer; /* the other ranks, ascending */
    size_t peers;
    hpfi_peer self;
    hpfi_message_part *part[2]; /* all of each side, by peer */
    size_t parts[2];
    hpfi_message_part **store_order; /* the HPFI_TO side's, by entry and then by peer */

    hpfi_arena arena; /* all of the above */
    hpfi_arena bound; /* what lasts until it is unbound */
    bool is_bound;
    int64_t bytes_to_device, bytes_from_device; /* in one run */

    /* The latest run. */
    uint64_t runs;
    uint64_t signature, step; /* of the history, when it began */
    bool exclusive;           /* nothing else uses any cell of its arrays until it ends */
    bool finished;
    size_t progress;   /* grows whenever an advance finds something to do */
    hpfi_wait polling; /* by hpf_plan_test() */
};

/* coalesce.c: set the entries. */
hpf_status hpfi_exchange_coalesce(hpfi_exchange *exchange, const hpf_plan *plan);
/* hazards.c: depends on the arrays' addresses, and allocates nothing. */
hpfi_hazards hpfi_exchange_hazards(const hpfi_exchange *exchange);
/* messages.c: set the placements, the peers and their parts. */
hpf_status hpfi_exchange_lay_out(hpfi_exchange *exchange);
/* Set where each part lies, given its bytes. */
void hpfi_message_place_parts(hpfi_plan_message *message);

/* The position of an array among the usages. */
static inline size_t hpfi_exchange_usage_of(const hpfi_exchange *exchange, const hpf_array *array)
{
    size_t u = 0;

    while (exchange->usage[u]->array != array)
        u++;
    return u;
}

static inline char *hpfi_message_part_address(const hpfi_message_part *part, hpfi_endpoint side)
{
    return (char *)*part->origin[side] + part->offset[side];
}

static inline void hpfi_message_pack(const hpfi_message_part *part, size_t count)
{
    for (const hpfi_message_part *end = part + count; part < end; part++) {
        char *packed = part->message->buffer + part->at;
        if (part->copy)
            hpfi_copy_run(part->copy, packed, hpfi_message_part_address(part, HPFI_FROM));
        if (part->combine)
            hpfi_copy_run(part->combine, packed, hpfi_message_part_address(part, HPFI_FROM));
    }
}

static inline void hpfi_message_unpack(const hpfi_message_part *part, size_t count)
{
    for (const hpfi_message_part *end = part + count; part < end; part++)
        hpfi_copy_run(part->copy, hpfi_message_part_address(part, HPFI_TO),
                      part->message->buffer + part->at);
}

#endif
