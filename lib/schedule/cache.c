#include "schedule/cache.h"

#include <string.h>

typedef struct {
    hpfi_link by_use, in_bucket;
    hpfi_schedule *schedule;
    size_t bytes, key_words;
    int64_t key[];
} cached;

void hpfi_schedule_cache_init(hpfi_schedule_cache *cache, int rank, size_t limit)
{
    *cache = (hpfi_schedule_cache){.rank = rank, .limit = limit};
    hpfi_list_init(&cache->by_use);
    for (int b = 0; b < HPFI_SCHEDULE_BUCKETS; b++)
        hpfi_list_init(&cache->buckets[b]);
}

static void shrink_to(hpfi_schedule_cache *cache, size_t bytes)
{
    for (hpfi_link *link = cache->by_use.previous; cache->bytes > bytes;) {
        cached *oldest = HPFI_MEMBER(link, cached, by_use);
        link = link->previous;
        hpfi_list_remove(&oldest->by_use);
        hpfi_list_remove(&oldest->in_bucket);
        cache->bytes -= oldest->bytes;
        hpfi_schedule_release(&oldest->schedule);
        free(oldest);
    }
}

void hpfi_schedule_cache_clear(hpfi_schedule_cache *cache)
{
    shrink_to(cache, 0);
}

static hpfi_link *bucket_of(hpfi_schedule_cache *cache, uint64_t fingerprint)
{
    return &cache->buckets[fingerprint % HPFI_SCHEDULE_BUCKETS];
}

static hpf_status keep(hpfi_schedule_cache *cache, const hpfi_key *key,
                       const hpfi_schedule *schedule)
{
    const size_t key_bytes = key->count * sizeof *key->words;
    const size_t bytes = sizeof(cached) + key_bytes + hpfi_schedule_bytes(schedule);

    if (bytes > cache->limit)
        return HPF_SUCCESS;
    cached *entry = hpfi_calloc(1, sizeof *entry + key_bytes);
    if (!entry)
        return HPF_ERR_NOMEM;
    shrink_to(cache, cache->limit - bytes);
    entry->schedule = hpfi_schedule_retain(schedule);
    entry->bytes = bytes;
    entry->key_words = key->count;
    memcpy(entry->key, key->words, key_bytes);
    hpfi_list_push_front(&cache->by_use, &entry->by_use);
    hpfi_list_push_front(bucket_of(cache, schedule->fingerprint), &entry->in_bucket);
    cache->bytes += bytes;
    return HPF_SUCCESS;
}

hpf_status hpfi_schedule_cached(hpfi_schedule_cache *cache, const hpfi_map *to,
                                const hpfi_map *from, const hpfi_key *key,
                                hpfi_schedule_builder *build, const void *argument,
                                hpfi_schedule **schedule)
{
    /* A rank that misses must cut the same pieces as a peer that hits, so the forms count too. */
    const uint64_t maps[] = {to->hash, to->form, from->hash, from->form};
    const uint64_t fingerprint = hpfi_hash_bytes(hpfi_key_hash(key), maps, sizeof maps);
    hpfi_link *bucket = bucket_of(cache, fingerprint);
    hpf_status status;

    *schedule = NULL;
    if (key->incomplete)
        return HPF_ERR_NOMEM;
    for (hpfi_link *link = bucket->next; link != bucket; link = link->next) {
        cached *entry = HPFI_MEMBER(link, cached, in_bucket);
        if (entry->schedule->fingerprint == fingerprint &&
            hpfi_key_equals(key, entry->key, entry->key_words) &&
            hpfi_map_equal(to, entry->schedule->side[HPFI_TO].map) &&
            hpfi_map_equal(from, entry->schedule->side[HPFI_FROM].map)) {
            hpfi_list_remove(&entry->by_use);
            hpfi_list_push_front(&cache->by_use, &entry->by_use);
            cache->hits++;
            *schedule = hpfi_schedule_retain(entry->schedule);
            return HPF_SUCCESS;
        }
    }
    HPFI_TRY(hpfi_schedule_create(to, from, cache->rank, schedule));
    (*schedule)->fingerprint = fingerprint;
    HPFI_TRY(build(*schedule, argument));
    HPFI_TRY(hpfi_schedule_finish(*schedule));
    HPFI_TRY(keep(cache, key, *schedule));
    cache->built++;
done:
    if (status != HPF_SUCCESS)
        hpfi_schedule_release(schedule);
    return status;
}
