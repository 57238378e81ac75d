/* The executor of plans that have an array on a device. It shares the host's entries, parts and
 * copy loops, and has its own routes and order of work.
 *
 * A message between device arrays on one node is packed straight into an inbox in the receiver's
 * device memory. Any other travels by MPI: from and to device memory if MPI is GPU-aware, and
 * otherwise through pinned memory, which both the device and the host's copies can reach.
 *
 * An inbox has two slots, as a mailbox has (comm/shm/channel.h). In begin(n) a rank packs, waits
 * for its stream, and sends each such peer an empty message. That shows the peer both that slot n
 * mod 2 is full, and that this rank has finished unpacking n - 1, whose slot the peer fills next.
 */
#ifndef HPFI_PLAN_DEVICE_DEVICE_H
#define HPFI_PLAN_DEVICE_DEVICE_H

#include "comm/shm/channel.h"
#include "device/launch.h"
#include "plan/exchange.h"

extern const hpfi_executor hpfi_device_executor;

typedef struct {
    hpfi_device_share share;
    int64_t stands; /* this side has done its part so far */
} hpfi_inbox_offer;

/* What a peer adds to hpfi_peer. Pairs are as its messages. */
typedef struct {
    char *inbox[2]; /* this rank's and the peer's; NULL where that message is empty */
    bool by_inbox;
    hpfi_inbox_offer offer[2];
} hpfi_device_peer;

/* What a part adds to hpfi_message_part. */
typedef struct {
    const hpfi_message_part *common;
    int wave;    /* of a store: see store_order.h */
    bool pinned; /* its message's buffer is memory that both the host and the device reach */
} hpfi_device_part;

/* Local copies that need not wait go while the messages travel. */
typedef enum { HPFI_PACKS, HPFI_EARLY_STORES, HPFI_LATE_STORES, HPFI_PHASES } hpfi_phase;

typedef struct {
    hpfi_device *device;
    hpfi_device_peer *peer;
    hpfi_device_part *part[2]; /* as the exchange's */
    hpfi_launch_list phase[HPFI_PHASES];
    hpfi_device_block pinned, staged; /* the buffers in each memory, but for inboxes */
    hpfi_request *request;            /* two for each peer */
    size_t requests;
    int64_t rebinds; /* of all arrays when the copies were aimed, or -1 */
} hpfi_device_exchange;

static inline bool hpfi_message_part_on_device(const hpfi_message_part *part, hpfi_endpoint side)
{
    return hpfi_array_on_device(part->entry->array[side]);
}

static inline hpfi_device_exchange *hpfi_device_exchange_of(const hpfi_exchange *exchange)
{
    return exchange->state;
}

static inline hpfi_device_part *hpfi_device_part_of(const hpfi_exchange *exchange,
                                                    const hpfi_message_part *part,
                                                    hpfi_endpoint side)
{
    return &hpfi_device_exchange_of(exchange)->part[side][part - exchange->part[side]];
}

/* handshake.c */
hpf_status hpfi_device_exchange_connect(hpfi_exchange *exchange);
void hpfi_device_exchange_disconnect(hpfi_exchange *exchange, bool committed);

/* bind.c */
hpf_status hpfi_device_exchange_bind(hpfi_exchange *exchange);
void hpfi_device_exchange_unbind(hpfi_exchange *exchange);
/* Point the copies at the arrays, if one has been rebound. */
hpf_status hpfi_device_exchange_aim(hpfi_exchange *exchange);

/* transfer.c */
hpf_status hpfi_device_exchange_start(hpfi_exchange *exchange);
hpf_status hpfi_device_exchange_advance(hpfi_exchange *exchange, hpfi_wait *wait);

#endif
