/* An exchange in which only the senders know who talks to whom. A rank's work and messages grow
 * with its own peers, and with the logarithm of the group's size. */
#ifndef HPFI_COMM_SPARSE_H
#define HPFI_COMM_SPARSE_H

#include "base/memory.h"
#include "comm/group.h"

typedef struct {
    int peer;
    size_t bytes;
    const void *data;
} hpfi_outgoing_message;

/* What has arrived, by ascending peer. The messages lie end to end in `data`, which is aligned to a
 * cache line. A caller who wants to keep that block takes it and leaves NULL. */
typedef struct {
    size_t count;
    hpfi_outgoing_message *message;
    char *data;
    size_t bytes;
} hpfi_received_messages;

/* Collective. Send at most one message to each rank, this one included; an empty one is not
 * delivered. `local` is the caller's status so far: the ranks fail together, and then nothing
 * arrives. */
hpf_status hpfi_sparse_exchange(hpfi_group *group, hpf_status local, size_t count,
                                const hpfi_outgoing_message messages[],
                                hpfi_received_messages *received);
void hpfi_received_messages_free(hpfi_received_messages *received);

#endif
