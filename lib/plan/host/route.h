/* The rules that choose how a message travels. The receiver chooses the route; the rest both
 * ranks work out alike. */
#ifndef HPFI_PLAN_HOST_ROUTE_H
#define HPFI_PLAN_HOST_ROUTE_H

#include "plan/host/host.h"

/* As far as this rank can tell. */
bool hpfi_may_go_direct(const hpfi_exchange *exchange, const hpfi_plan_message *message);

/* Of the message from a peer that shares memory, where both allow it: direct, or else the mailbox.
 */
bool hpfi_prefers_direct(const hpfi_exchange *exchange, const hpfi_host_peer *sender);

/* Once the routes are set: whether the two mailboxes trade buffers (comm/shm/channel.h). */
bool hpfi_trades_buffers(const hpfi_host_peer *peer);

/* Into how many shares a direct transfer is cut. */
int hpfi_direct_shares(const hpfi_plan_message *message);

/* For MPI: the parts from `first` on that go together, and their pieces. A style is a value of
 * HPFI_KNOB_MESSAGES. */
hpfi_mpi_batch hpfi_mpi_batch_at(const hpfi_plan_message *message, size_t first, int style);
hpf_index hpfi_message_requests(const hpfi_plan_message *message, int style);
bool hpfi_styles_differ(const hpfi_plan_message *message);

/* The bytes for which a copy takes a thread, given a value of HPFI_KNOB_THREADS. */
enum { HPFI_LEAST_THREAD_BYTES = 8 << 10 };
hpf_index hpfi_thread_bytes(int threads);

#endif
