/* From a piece in indices to a copy in bytes. */
#ifndef HPFI_PLAN_COPIES_H
#define HPFI_PLAN_COPIES_H

#include "plan/exchange.h"

/* A source element that a piece only repeats is packed once. Points are packed in the target's
 * type, because they may be combined on the way. */
size_t hpfi_packed_bytes(const hpfi_message_part *segment);

/* Make a segment's copy and set its offsets. A side without a placement is the packed message,
 * which is in the storage order of the source. */
hpf_status hpfi_message_part_bind(hpfi_message_part *segment,
                                  const hpfi_placement *const placement[2]);

/* Make the segment's `copy` or its `combine`, or add it to the launches if there are any. */
hpf_status hpfi_message_part_make_copy(const hpfi_message_part *segment,
                                       const hpfi_copy_shape *shape, hpfi_copy **copy);

#endif
