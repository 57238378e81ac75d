/* From a piece in indices to a copy in bytes. */
#ifndef HPFI_PLAN_COPIES_H
#define HPFI_PLAN_COPIES_H

#include "plan/exchange.h"

/* Where a copy goes that a device runs. A second pass takes the next wave. */
typedef struct {
    struct hpfi_launch_list *list;
    int wave;
    const void *owner;
} hpfi_launch_place;

/* A source element that a piece only repeats is packed once. Points are packed in the target's
 * type, because they may be combined on the way. */
size_t hpfi_packed_bytes(const hpfi_message_part *part);

/* Make a part's copy and set its offsets. A side without a placement is the packed message,
 * which is in the storage order of the source. `launch` is NULL for a copy on the host. */
hpf_status hpfi_message_part_bind(hpfi_message_part *part, const hpfi_placement *const placement[2],
                                  const hpfi_launch_place *launch);

/* Make the part's `copy` or its `combine`, or add that to the launches. */
hpf_status hpfi_message_part_make_copy(const hpfi_message_part *part, const hpfi_copy_shape *nest,
                                       const hpfi_launch_place *launch, hpfi_copy **copy);

#endif
