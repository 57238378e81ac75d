/* From a piece of points to its copies. */
#ifndef HPFI_PLAN_INDEXED_COPIES_H
#define HPFI_PLAN_INDEXED_COPIES_H

#include "plan/copies.h"

/* As hpfi_message_part_bind(). The placements that are given must be this rank's. */
hpf_status hpfi_message_part_bind_points(hpfi_message_part *part,
                                         const hpfi_placement *const placement[2],
                                         const hpfi_launch_place *launch);

#endif
