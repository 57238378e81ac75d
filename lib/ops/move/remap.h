/* Moving live arrays to other maps. */
#ifndef HPFI_OPS_MOVE_REMAP_H
#define HPFI_OPS_MOVE_REMAP_H

#include "array/array.h"

typedef struct {
    hpf_array *array;
    const hpfi_map *map; /* of the same bounds */
} hpfi_remapping;

/* Collective. All of them move or none does. `local` is the caller's status so far, and `cap` is
 * as in hpf_remap_options. */
hpf_status hpfi_remap(hpfi_group *group, hpf_status local, size_t count,
                      const hpfi_remapping remappings[], size_t cap);

#endif
