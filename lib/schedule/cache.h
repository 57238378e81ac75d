/* Schedules by value, bounded in bytes. Ranks may evict differently, so building one through this
 * cache must not communicate. */
#ifndef HPFI_SCHEDULE_CACHE_H
#define HPFI_SCHEDULE_CACHE_H

#include "base/lru.h"
#include "schedule/schedule.h"

typedef struct hpfi_schedule_cache {
    int rank; /* whose schedules these are */
    size_t limit;
    int64_t built, hits;
    hpfi_lru table;
} hpfi_schedule_cache;

/* Add the pieces to a fresh schedule, which has its maps and its rank. */
typedef hpf_status hpfi_schedule_builder(hpfi_schedule *schedule, const void *argument);

void hpfi_schedule_cache_init(hpfi_schedule_cache *cache, int rank, size_t limit);
void hpfi_schedule_cache_clear(hpfi_schedule_cache *cache);

/* A new reference to the schedule for two maps and a key that holds all else it depends on. */
hpf_status hpfi_schedule_cached(hpfi_schedule_cache *cache, const hpfi_map *to,
                                const hpfi_map *from, const hpfi_key *key,
                                hpfi_schedule_builder *build, const void *argument,
                                hpfi_schedule **schedule);

#endif
