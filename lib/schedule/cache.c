/* Finding a schedule by its maps and its key, or building it. */
#include "schedule/cache.h"

typedef struct {
    hpfi_lru_entry lru;
    hpfi_schedule *schedule;
} cached;

void hpfi_schedule_cache_init(hpfi_schedule_cache *cache, int rank, size_t limit)
{
    *cache = (hpfi_schedule_cache){.rank = rank, .limit = limit};
}

void hpfi_schedule_cache_clear(hpfi_schedule_cache *cache)
{
    hpfi_lru_clear(&cache->table);
}

static void destroy(hpfi_lru_entry *lru)
{
    cached *entry = HPFI_MEMBER(lru, cached, lru);

    hpfi_schedule_release(&entry->schedule);
    free(entry);
}

static hpf_status keep(hpfi_schedule_cache *cache, const hpfi_key *key, uint64_t hash,
                       const hpfi_schedule *schedule)
{
    const size_t bytes =
        sizeof(cached) + key->count * sizeof *key->words + hpfi_schedule_bytes(schedule);
    cached *entry = NULL;

    if (bytes > cache->limit)
        return HPF_SUCCESS;
    HPFI_PASS(HPFI_ALLOC(entry, 1));
    *entry = (cached){{.destroy = destroy}, hpfi_schedule_retain(schedule)};
    if (hpfi_lru_add(&cache->table, &entry->lru, key, hash) != HPF_SUCCESS) {
        destroy(&entry->lru);
        return HPF_ERR_NOMEM;
    }
    hpfi_lru_charge(&entry->lru, bytes);
    hpfi_lru_trim(&cache->table, cache->limit);
    return HPF_SUCCESS;
}

static bool has_maps(const hpfi_lru_entry *lru, const void *argument)
{
    const hpfi_schedule *schedule = HPFI_MEMBER(lru, cached, lru)->schedule;
    const hpfi_map *const *map = argument;

    return hpfi_map_equal(map[HPFI_TO], schedule->side[HPFI_TO].map) &&
           hpfi_map_equal(map[HPFI_FROM], schedule->side[HPFI_FROM].map);
}

hpf_status hpfi_schedule_cached(hpfi_schedule_cache *cache, const hpfi_map *to,
                                const hpfi_map *from, const hpfi_key *key,
                                hpfi_schedule_builder *build, const void *argument,
                                hpfi_schedule **schedule)
{
    /* A rank that misses must cut the same pieces as a peer that hits, so the forms count too. */
    const uint64_t forms[] = {to->hash, to->form, from->hash, from->form};
    const uint64_t fingerprint = hpfi_hash_bytes(hpfi_key_hash(key), forms, sizeof forms);
    const hpfi_map *const maps[] = {to, from};
    hpf_status status;

    *schedule = NULL;
    if (key->incomplete)
        return HPF_ERR_NOMEM;
    const hpfi_lru_entry *found =
        hpfi_lru_find(&cache->table, key, fingerprint, has_maps, (const void *)maps);
    if (found) {
        cache->hits++;
        *schedule = hpfi_schedule_retain(HPFI_MEMBER(found, cached, lru)->schedule);
        return HPF_SUCCESS;
    }
    HPFI_TRY(hpfi_schedule_create(to, from, cache->rank, schedule));
    (*schedule)->fingerprint = fingerprint;
    HPFI_TRY(build(*schedule, argument));
    HPFI_TRY(hpfi_schedule_finish(*schedule));
    HPFI_TRY(keep(cache, key, fingerprint, *schedule));
    cache->built++;
done:
    if (status != HPF_SUCCESS)
        hpfi_schedule_release(schedule);
    return status;
}
