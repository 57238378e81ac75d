/* Schedules by value, bounded in bytes. Ranks may evict differently, so building one through this
 * cache must not communicate. */
#ifndef HPFI_SCHEDULE_CACHE_H
#define HPFI_SCHEDULE_CACHE_H

#include "base/key.h"
#include "base/list.h"
#include "schedule/schedule.h"

enum { HPFI_SCHEDULE_BUCKETS = 256 };

typedef struct hpfi_schedule_cache {
    int rank; /* whose schedules these are */
    size_t bytes, limit;
    int64_t built, hits;
    hpfi_link by_use; /* most recent first */
    hpfi_link buckets[HPFI_SCHEDULE_BUCKETS];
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
