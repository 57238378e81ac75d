/* How two ranks of a node run one plan's exchanges, numbered from 1, through shared memory.
 *
 * Each has an inbox in its own heap. In begin(n), a rank fills slot n mod 2 of the peer's mailbox
 * and then announces n there, with release order. Its end(n) acquires the peer's announcement of n.
 * That makes the peer's mail visible. It also shows that the peer has finished end(n - 1), so the
 * slot that begin(n + 1) will fill has been read: begin never waits.
 *
 * An announcement of n is one word, in place n mod 2, which the same argument keeps from being
 * overwritten unread. It holds the signature of the rank's calls (history.h). One with another
 * signature does not count, so no data passes between ranks that differ.
 *
 * Where both send as much, the two can instead trade buffers: each uses one slot of each inbox, and
 * fills in begin(n + 1) the one that it read in end(n). It then owns those cache lines already, so
 * each line crosses between the cores once per exchange and not twice.
 *
 * A direct transfer may start once both have announced n, which hands over the source and the
 * target cells. It is cut into shares. Either rank takes a share by compare-and-swap, copies it,
 * and counts it with release order; both ends acquire the full count. So an end needs the peer's
 * begin and nothing more: whoever has taken a share is copying it, and the rest can be taken.
 * Taking can be relaxed, as it hands over nothing. Every count is a read-modify-write, so the last
 * one carries the releases of all.
 *
 * A rank's last access to the peer's inbox is to release `closed`, and the peer frees the inbox
 * only after acquiring that. tools/check-protocol model-checks all this, and allgather.c. */
#ifndef HPFI_COMM_SHM_CHANNEL_H
#define HPFI_COMM_SHM_CHANNEL_H

#include "base/memory.h"
#include "comm/shm/storage.h"

#include <stdalign.h>
#include <stdatomic.h>

/* Two lines, because processors fetch them in pairs. */
enum { HPFI_FLAG_SPACING = 2 * HPFI_CACHE_LINE };

typedef struct {
    alignas(HPFI_FLAG_SPACING) _Atomic uint64_t announced[2]; /* by the peer */
    _Atomic uint64_t closed;                                  /* by the peer */
    /* Shares of the direct transfers to this inbox's owner, over all exchanges. */
    alignas(HPFI_FLAG_SPACING) _Atomic uint64_t taken;
    _Atomic uint64_t copied;
    alignas(HPFI_FLAG_SPACING) char mail[];
} hpfi_inbox;

typedef struct {
    hpfi_inbox *mine, *theirs;
    hpfi_storage storage;
    bool trades_buffers; /* set alike at both ends, before the first exchange */
    int peer;
    hpfi_vector mapped; /* addresses in the peer's heap */
    hpfi_link link;
} hpfi_channel;

/* Make this rank's inbox, with two slots for `mail_bytes`. Without shared memory for it, the
 * channel is NULL and the offset -1. */
hpfi_channel *hpfi_channel_open(hpfi_group *group, size_t mail_bytes, int64_t *offset);
/* Map the peer's inbox, and then more of its heap, for as long as the channel is open. These set no
 * message, and yield false and NULL if there is no address space. */
bool hpfi_channel_connect(hpfi_group *group, hpfi_channel *channel, int peer, int64_t offset,
                          size_t mail_bytes);
char *hpfi_channel_map(hpfi_group *group, hpfi_channel *channel, int64_t offset, size_t bytes);

/* Give back the slots of an inbox that the peer will not fill again. */
void hpfi_channel_drop_mail(hpfi_group *group, hpfi_channel *channel);

/* Neither waits; both accept NULL and leave it. The peer may still be looking at the inbox of a
 * channel that has been used, so closing keeps that until the peer has closed its end too. */
void hpfi_channel_close(hpfi_group *group, hpfi_channel **channel);
void hpfi_channel_discard(hpfi_group *group, hpfi_channel **channel);
/* Forget the closed channels of a group whose heap is about to go. */
void hpfi_channels_abandon(hpfi_group *group);

static inline size_t hpfi_slot_bytes(size_t mail_bytes)
{
    return (mail_bytes + HPFI_FLAG_SPACING - 1) / HPFI_FLAG_SPACING * HPFI_FLAG_SPACING;
}

static inline char *hpfi_inbox_slot(hpfi_inbox *inbox, size_t mail_bytes, uint64_t exchange)
{
    return inbox->mail + exchange % 2 * hpfi_slot_bytes(mail_bytes);
}

/* Where this rank puts its mail of an exchange, and where it finds the peer's. */
static inline char *hpfi_channel_outgoing(const hpfi_channel *channel, size_t mail_bytes,
                                          uint64_t exchange)
{
    if (channel->trades_buffers)
        return exchange % 2 ? channel->theirs->mail : channel->mine->mail;
    return hpfi_inbox_slot(channel->theirs, mail_bytes, exchange);
}

static inline char *hpfi_channel_incoming(const hpfi_channel *channel, size_t mail_bytes,
                                          uint64_t exchange)
{
    if (channel->trades_buffers)
        return exchange % 2 ? channel->mine->mail : channel->theirs->mail;
    return hpfi_inbox_slot(channel->mine, mail_bytes, exchange);
}

/* Never 0, and never the word of two exchanges before. */
static inline uint64_t hpfi_announcement(uint64_t exchange, uint64_t signature)
{
    return signature << 2 | (exchange & 2) | 1;
}

static inline void hpfi_channel_announce(hpfi_channel *channel, uint64_t exchange,
                                         uint64_t signature)
{
    atomic_store_explicit(&channel->theirs->announced[exchange % 2],
                          hpfi_announcement(exchange, signature), memory_order_release);
}

static inline bool hpfi_channel_peer_has_begun(hpfi_channel *channel, uint64_t exchange,
                                               uint64_t signature)
{
    return atomic_load_explicit(&channel->mine->announced[exchange % 2], memory_order_acquire) ==
           hpfi_announcement(exchange, signature);
}

/* The number of a share that is now this rank's to copy, or -1 if all are taken. Direct
 * transfers are numbered from 1 among themselves, since a plan that is tuned changes its route. */
static inline int hpfi_inbox_take_share(hpfi_inbox *inbox, int shares, uint64_t transfer)
{
    const uint64_t end = transfer * (uint64_t)shares;
    uint64_t taken = atomic_load_explicit(&inbox->taken, memory_order_relaxed);

    while (taken < end)
        if (atomic_compare_exchange_weak_explicit(&inbox->taken, &taken, taken + 1,
                                                  memory_order_relaxed, memory_order_relaxed))
            return shares - (int)(end - taken);
    return -1;
}

static inline void hpfi_inbox_count_share(hpfi_inbox *inbox)
{
    atomic_fetch_add_explicit(&inbox->copied, 1, memory_order_release);
}

static inline bool hpfi_inbox_all_copied(hpfi_inbox *inbox, int shares, uint64_t transfer)
{
    return atomic_load_explicit(&inbox->copied, memory_order_acquire) >=
           transfer * (uint64_t)shares;
}

#endif
