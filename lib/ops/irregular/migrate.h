/* Sending items to the owners of their cells. */
#ifndef HPFI_OPS_IRREGULAR_MIGRATE_H
#define HPFI_OPS_IRREGULAR_MIGRATE_H

#include "comm/group.h"
#include "hpfrt/irregular.h"
#include "map/map.h"

/* As hpf_migrate(). `arrived` is `items`, or empty. `local` is the caller's status so far; with a
 * failure, nothing is read. */
hpf_status hpfi_migrate(hpfi_group *group, hpf_status local, const hpfi_map *map,
                        const hpf_items *items, const hpf_index cells[], hpf_items *arrived);

#endif
