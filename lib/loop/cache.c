#include "loop/cache.h"

#include "base/fatal.h"
#include "comm/collective.h"
#include "comm/profile/record.h"
#include "loop/boundary/explicit_fill.h"

#include <string.h>

enum { BUCKETS = 256, MOST_ENTRIES = 256 };

typedef struct {
    hpfi_link by_use, in_bucket;
    int64_t *key;
    size_t key_words;
    /* One of the two. */
    hpfi_loop *loop;
    hpfi_halo_requests *ghosts;
} entry;

struct hpfi_loop_cache {
    int count;
    hpfi_link by_use; /* most recent first */
    hpfi_link buckets[BUCKETS];
};

static void entry_destroy(entry *gone)
{
    if (!gone)
        return;
    hpfi_list_remove(&gone->by_use);
    hpfi_list_remove(&gone->in_bucket);
    hpfi_loop_destroy(&gone->loop);
    if (gone->ghosts)
        hpfi_halo_requests_free(gone->ghosts);
    free(gone->ghosts);
    free(gone->key);
    free(gone);
}

static void keep_at_most(hpfi_loop_cache *cache, int count)
{
    for (hpfi_link *link = cache->by_use.previous; cache->count > count; cache->count--) {
        entry *oldest = HPFI_MEMBER(link, entry, by_use);
        link = link->previous;
        entry_destroy(oldest);
    }
}

void hpfi_loop_cache_destroy(hpfi_loop_cache **cache)
{
    if (*cache)
        keep_at_most(*cache, 0);
    free(*cache);
    *cache = NULL;
}

static entry *find(hpfi_loop_cache *cache, const hpfi_key *key, uint64_t hash, const hpfi_map *home)
{
    const hpfi_link *bucket = cache ? &cache->buckets[hash % BUCKETS] : NULL;

    for (hpfi_link *link = bucket ? bucket->next : NULL; link != bucket; link = link->next) {
        entry *found = HPFI_MEMBER(link, entry, in_bucket);
        if (hpfi_key_equals(key, found->key, found->key_words) &&
            (!home || hpfi_map_equal(home, found->loop->shape.home))) {
            hpfi_list_remove(&found->by_use);
            hpfi_list_push_front(&cache->by_use, &found->by_use);
            return found;
        }
    }
    return NULL;
}

static hpf_status entry_create(hpfi_loop_cache **cache, const hpfi_key *key, entry **made)
{
    if (!*cache) {
        HPFI_PASS(HPFI_ALLOC(*cache, 1));
        hpfi_list_init(&(*cache)->by_use);
        for (int b = 0; b < BUCKETS; b++)
            hpfi_list_init(&(*cache)->buckets[b]);
    }
    HPFI_PASS(HPFI_ALLOC(*made, 1));
    HPFI_PASS(HPFI_ALLOC((*made)->key, key->count));
    memcpy((*made)->key, key->words, key->count * sizeof *key->words);
    (*made)->key_words = key->count;
    return HPF_SUCCESS;
}

/* How to fill an entry: a local step, and then a collective one. */
typedef struct {
    hpf_status (*describe)(entry *made, hpfi_group *group, const void *argument);
    hpf_status (*prepare)(entry *made, hpfi_group *group);
    const void *argument;
    const char *what;
    const hpfi_map *home; /* of a loop; a key holds only its hash */
} recipe;

static hpf_status add_entry(hpfi_loop_cache **cache, hpfi_group *group, hpf_status status,
                            const hpfi_key *key, const recipe *how, entry **added)
{
    HPFI_SPEND(group, HPFI_TIME_BUILDING);
    const uint64_t hash = hpfi_key_hash(key);
    entry *made = NULL;

    hpfi_count(group, HPFI_COUNT_CACHE_MISSES, 1);
    if (status == HPF_SUCCESS && (status = entry_create(cache, key, &made)) == HPF_SUCCESS)
        status = how->describe(made, group, how->argument);
    const hpf_status agreed = hpfi_agree_on(group, status, hash, how->what);
    HPFI_TRY(agreed == HPF_SUCCESS ? status : agreed);
    HPFI_TRY(how->prepare(made, group));
    keep_at_most(*cache, MOST_ENTRIES - 1);
    hpfi_list_push_front(&(*cache)->by_use, &made->by_use);
    hpfi_list_push_front(&(*cache)->buckets[hash % BUCKETS], &made->in_bucket);
    (*cache)->count++;
    *added = made;
    made = NULL;
done:
    entry_destroy(made);
    return status;
}

/* Find or make the entry for a key, and free the key. */
static hpf_status look_up(hpfi_loop_cache **cache, hpfi_runtime *runtime, hpf_status status,
                          hpfi_key *key, const recipe *how, entry **found)
{
    hpfi_group *group = &runtime->group;
    const uint64_t hash = hpfi_key_hash(key);

    /* The other ranks may hit, and then ask no one. */
    if (key->incomplete)
        HPFI_TRY(hpfi_fatal_if_no_memory(HPF_ERR_NOMEM));
    if (group->settings.check)
        HPFI_TRY(hpfi_agree_on(group, status, hash, how->what));
    if (status == HPF_SUCCESS && (*found = find(*cache, key, hash, how->home)))
        group->stats.cache_hits++;
    else
        status = add_entry(cache, group, status, key, how, found);
done:
    hpfi_key_free(key);
    return status;
}

typedef struct {
    const hpf_loop *declared;
    const hpfi_map *home;
} loop_arguments;

static hpf_status describe_loop(entry *made, hpfi_group *group, const void *argument)
{
    const loop_arguments *loop = argument;
    return hpfi_loop_create(group, loop->declared, loop->home, &made->loop);
}

static hpf_status prepare_loop(entry *made, hpfi_group *group)
{
    (void)group;
    return hpfi_loop_prepare(made->loop);
}

hpf_status hpfi_cached_loop_run(hpfi_loop_cache **cache, hpfi_runtime *runtime, hpf_status local,
                                const hpf_loop *declared, const hpfi_map *home)
{
    const recipe how = {describe_loop, prepare_loop, &(loop_arguments){declared, home}, "loops",
                        home};
    const hpfi_call call = {declared->kernel, declared->argument, declared->name,
                            declared->reduction};
    entry *found = NULL;
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add(&key, 0);
    if (local == HPF_SUCCESS)
        hpfi_loop_add_to_key(declared, home, &key);
    HPFI_PASS(look_up(cache, runtime, local, &key, &how, &found));
    return hpfi_loop_run(found->loop, &call, 0);
}

typedef struct {
    int count;
    hpf_array *const *arrays;
    const hpf_width *width;
} fill_arguments;

static hpf_status describe_fill(entry *made, hpfi_group *group, const void *argument)
{
    const fill_arguments *fill = argument;

    (void)group;
    HPFI_PASS(HPFI_ALLOC(made->ghosts, 1));
    /* Code that fills its boundaries by hand need not have declared its stores. */
    made->ghosts->trust = HPFI_TRUST_NOTHING;
    for (int i = 0; i < fill->count; i++) {
        bool repeated = false;
        for (int earlier = 0; earlier < i; earlier++)
            repeated |= fill->arrays[earlier] == fill->arrays[i];
        if (!repeated)
            HPFI_PASS(hpfi_halo_requests_add_beyond(made->ghosts, fill->arrays[i], fill->width));
    }
    return HPF_SUCCESS;
}

static hpf_status prepare_fill(entry *made, hpfi_group *group)
{
    return hpfi_halo_requests_settle(made->ghosts, group);
}

hpf_status hpfi_cached_boundary_fill(hpfi_loop_cache **cache, hpfi_runtime *runtime,
                                     hpf_status local, int count, hpf_array *const arrays[],
                                     const hpf_width width[])
{
    const recipe how = {describe_fill, prepare_fill, &(fill_arguments){count, arrays, width},
                        "arrays or widths", NULL};
    entry *found = NULL;
    hpfi_key key;
    int ndims = 0;

    hpfi_key_init(&key);
    hpfi_key_add(&key, 1 + (int64_t)count);
    for (int i = 0; local == HPF_SUCCESS && i < count; i++) {
        hpfi_key_add(&key, arrays[i]->serial);
        hpfi_key_add(&key, arrays[i]->generation);
        ndims = (int)hpfi_max(ndims, arrays[i]->map->ndims);
    }
    hpfi_key_add_bytes(&key, width, (size_t)ndims * sizeof *width);
    HPFI_PASS(look_up(cache, runtime, local, &key, &how, &found));
    return hpfi_halo_requests_meet(found->ghosts, 0);
}
