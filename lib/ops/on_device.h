/* What the operations share when they run on a GPU. */
#ifndef HPFI_OPS_ON_DEVICE_H
#define HPFI_OPS_ON_DEVICE_H

#include "device/ops/ops.h"
#include "ops/iterator.h"
#include "ops/scratch.h"

hpfi_device_loop hpfi_loop_for_device(const hpfi_iterator_loop *loop);
/* `at` may be NULL. */
hpfi_device_nest hpfi_nest_for_device(const hpfi_iterator *iterator, char *at[HPFI_ARGS]);

/* Between the host's memory and the GPU's, counted in hpf_stats. */
hpf_status hpfi_counted_upload(hpfi_group *group, void *to, const void *from, size_t bytes);
hpf_status hpfi_counted_download(hpfi_group *group, void *to, const void *from, size_t bytes);

/* hpfi_team_allreduce() of device memory, which passes through twice as many bytes at `room`. */
hpf_status hpfi_device_team_allreduce(const hpfi_team *team, char *data, char *room, size_t bytes,
                                      hpfi_merge *merge, const void *argument);

/* Local. Make ready for the next; it needs hpfi_scratch_agree(). */
void hpfi_device_reserve_relay(hpfi_scratch *work);
/* hpfi_alltoall() of device memory. */
hpf_status hpfi_device_alltoall(hpfi_scratch *work, const hpfi_alltoall_message sent[],
                                const hpfi_alltoall_message received[]);

#endif
