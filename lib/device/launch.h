/* Copies on a device. All are put on its stream, and none waits. */
#ifndef HPFI_DEVICE_LAUNCH_H
#define HPFI_DEVICE_LAUNCH_H

#include "device/device.h"
#include "device/kernel_args.h"
#include "kernel/copy.h"

/* Many copies, in one launch for each wave. Those of a wave must not depend on one another. Empty
 * when zeroed. */
typedef struct hpfi_launch_list {
    hpfi_vector copies, tables;
    hpfi_vector waves;
    hpfi_device_block memory; /* the tasks, then the tables */
} hpfi_launch_list;

/* Set the task's `at`, and its `when_odd` and `negates` if it has them. True if one end is in
 * pinned memory, so that the copy engines may take the kernel's place. */
typedef bool hpfi_launch_aimer(const void *owner, hpfi_copy_args *task);

/* Add copies, seal the list, and aim it: again whenever the addresses change. */
hpf_status hpfi_launch_add(hpfi_launch_list *list, const hpfi_copy_shape *shape, int wave,
                           const void *owner);
hpf_status hpfi_launch_seal(hpfi_device *device, hpfi_launch_list *list);
hpf_status hpfi_launch_aim(hpfi_device *device, hpfi_launch_list *list, hpfi_launch_aimer *aim);
hpf_status hpfi_launch_run(hpfi_device *device, const hpfi_launch_list *list, bool odd);
void hpfi_launch_free(hpfi_device *device, hpfi_launch_list *list);

/* One copy with evenly spaced trips and no repeated target. */
hpf_status hpfi_device_copy(hpfi_device *device, const hpfi_copy_shape *shape, void *to,
                            const void *from);
/* Put a value of the host where the copies up to the next such call can read it. Its room is
 * reserved when an array is made, since there the ranks can fail together and in a fill they
 * cannot. */
hpf_status hpfi_device_reserve_value(hpfi_device *device, size_t bytes);
hpf_status hpfi_device_value(hpfi_device *device, const void *value, size_t bytes,
                             const void **placed);

#endif
