/* How much cache a core's tiles may keep in use. */
#ifndef HPFI_LOOP_CACHE_SIZE_H
#define HPFI_LOOP_CACHE_SIZE_H

#include "comm/group.h"

/* In bytes. Tiles are sized for `aim`, and up to `most` they still gain. */
typedef struct {
    double aim, most;
} hpfi_cache_size;

hpfi_cache_size hpfi_tile_cache(const hpfi_group *group);

#endif
