/* Making and consulting an INDIRECT table that is distributed over the ranks. Both are collective.
 */
#ifndef HPFI_OPS_IRREGULAR_DISTRIBUTED_TABLE_H
#define HPFI_OPS_IRREGULAR_DISTRIBUTED_TABLE_H

#include "array/array.h"
#include "map/directory.h"

/* As hpf_map_from_owners(). */
hpf_status hpfi_map_from_owners(const hpf_array *owners, hpfi_map **map);

/* The entries of `count` ascending indices. `local` is the caller's status so far. */
hpf_status hpfi_directory_look_up(hpfi_group *group, hpf_status local,
                                  const hpfi_directory *directory, hpf_index count,
                                  const hpf_index indices[], hpfi_directory_entry entries[]);

#endif
