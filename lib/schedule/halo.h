/* The schedule that fills shadow cells from their owners. */
#ifndef HPFI_SCHEDULE_HALO_H
#define HPFI_SCHEDULE_HALO_H

#include "schedule/cache.h"
#include "schedule/request.h"

/* Every cell that some request asks for travels once, and no other does. */
hpf_status hpfi_schedule_halo(hpfi_schedule_cache *cache, const hpfi_map *map, int count,
                              const hpfi_reflect_request requests[], hpfi_schedule **schedule);

#endif
