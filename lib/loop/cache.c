/* Finding a prepared loop or boundary fill, or making it, and running it. */
#include "loop/cache.h"

#include "array/view.h"
#include "base/fatal.h"
#include "comm/collective.h"
#include "comm/profile/record.h"
#include "loop/boundary/explicit_fill.h"
#include "loop/check/boundary.h"
#include "loop/halo/growth.h"

/* What differs between loops and fills. An entry is made in a local step and a collective one. */
typedef struct {
    hpf_status (*describe)(hpfi_cached *entry, const void *arguments);
    hpf_status (*prepare)(hpfi_cached *entry);
    hpf_status (*run)(hpfi_cached *entry, const void *arguments);
    size_t (*bytes)(const hpfi_cached *entry);
    hpfi_lru_match *match;
    const char *what;
} entry_kind;

static hpf_status add_entry(hpfi_runtime *runtime, hpf_status status, const hpfi_key *key,
                            const entry_kind *kind, const void *arguments, hpfi_cached **entry)
{
    HPFI_SPEND(&runtime->group, HPFI_TIME_BUILDING);
    const uint64_t hash = hpfi_lru_hash(key);

    hpfi_count(&runtime->group, HPFI_COUNT_CACHE_MISSES, 1);
    if (status == HPF_SUCCESS)
        status = hpfi_cache_add(runtime, key, hash, entry);
    if (status == HPF_SUCCESS)
        status = kind->describe(*entry, arguments);
    const hpf_status agreed = hpfi_agree_on(&runtime->group, status, hash, kind->what);
    HPFI_TRY(agreed == HPF_SUCCESS ? status : agreed);
    HPFI_TRY(kind->prepare(*entry));
    HPFI_TRY(hpfi_cache_charge(*entry, kind->bytes(*entry)));
done:
    if (status != HPF_SUCCESS && *entry)
        hpfi_lru_drop(&(*entry)->lru);
    return status;
}

/* A run makes plans as it meets new sets of stale cells, so the entry may grow. */
static hpf_status run_entry(hpfi_cached *entry, const entry_kind *kind, const void *arguments)
{
    const hpf_stats *stats = &entry->runtime->group.stats;
    const int64_t plans = stats->plans_built;

    entry->in_use = true;
    hpf_status status = kind->run(entry, arguments);
    if (status == HPF_SUCCESS && stats->plans_built != plans)
        status = hpfi_cache_charge(entry, kind->bytes(entry));
    entry->in_use = false;
    return status;
}

/* Frees the key. */
static hpf_status run_cached(hpfi_runtime *runtime, hpf_status status, hpfi_key *key,
                             const entry_kind *kind, const void *arguments)
{
    hpfi_group *group = &runtime->group;
    const uint64_t hash = hpfi_lru_hash(key);
    hpfi_cached *entry = NULL;

    /* The other ranks may hit, and then ask no one. */
    if (key->incomplete)
        HPFI_TRY(hpfi_fatal_if_no_memory(HPF_ERR_NOMEM));
    if (group->settings.check)
        HPFI_TRY(hpfi_agree_on(group, status, hash, kind->what));
    else
        status = hpfi_agree_if_checking(group, status, hash);
    if (status == HPF_SUCCESS)
        entry = hpfi_cached_of(hpfi_lru_find(&runtime->cache, key, hash, kind->match, arguments));
    if (entry)
        group->stats.cache_hits++;
    else
        HPFI_TRY(add_entry(runtime, status, key, kind, arguments, &entry));
    status = run_entry(entry, kind, arguments);
done:
    hpfi_key_free(key);
    return status;
}

typedef struct {
    const hpf_loop *declared;
    const hpfi_map *home;
    hpfi_cached **for_tiles; /* NULL, or it receives the entry of a loop that tiles will cut */
} loop_arguments;

static void destroy_loop(void *loop)
{
    hpfi_loop_destroy(&(hpfi_loop *){loop});
}

static hpf_status describe_loop(hpfi_cached *entry, const void *arguments)
{
    const loop_arguments *given = arguments;
    hpfi_loop *loop = NULL;

    HPFI_PASS(hpfi_loop_create(&entry->runtime->group, given->declared, given->home, &loop));
    entry->other = loop;
    entry->destroy_other = destroy_loop;
    for (int u = 0; u < HPF_MAX_USES && given->declared->use[u].array; u++)
        HPFI_PASS(hpfi_cache_depend_on(entry, given->declared->use[u].array));
    return HPF_SUCCESS;
}

static hpf_status prepare_loop(hpfi_cached *entry)
{
    return hpfi_loop_prepare(entry->other);
}

static hpf_status run_loop(hpfi_cached *entry, const void *arguments)
{
    const loop_arguments *given = arguments;
    const hpf_loop *declared = given->declared;
    hpfi_loop *loop = entry->other;
    const hpfi_call call = {declared->kernel, declared->argument, declared->name,
                            declared->reduction, declared->back};

    if (given->for_tiles) {
        *given->for_tiles = entry;
        hpfi_checks_expect_tiles(&loop->checks);
    }
    return hpfi_loop_run(loop, &call, 0);
}

/* Add here whatever else a loop keeps that grows with its arrays. */
static size_t loop_bytes(const hpfi_cached *entry)
{
    const hpfi_loop *loop = entry->other;
    return sizeof *loop + hpfi_halo_requests_bytes(&loop->requests) +
           hpfi_gathers_bytes(loop->gathers) + hpfi_pipeline_bytes(loop->pipeline);
}

/* A key holds only the hash of the home. */
static bool has_home(const hpfi_lru_entry *entry, const void *arguments)
{
    const hpfi_loop *loop = hpfi_cached_of(entry)->other;
    return hpfi_map_equal(((const loop_arguments *)arguments)->home, loop->declaration.home);
}

static void make_loop_key(hpf_status status, const loop_arguments *loop, hpfi_key *key)
{
    hpfi_key_init(key);
    hpfi_key_add_text(key, "loop");
    if (status == HPF_SUCCESS)
        hpfi_loop_add_to_key(loop->declared, loop->home, key);
}

static hpf_status find_and_run_loop(hpfi_runtime *runtime, hpf_status local,
                                    const loop_arguments *loop)
{
    static const entry_kind kind = {describe_loop, prepare_loop, run_loop,
                                    loop_bytes,    has_home,     "loops"};
    hpfi_key key;

    make_loop_key(local, loop, &key);
    /* A loop that is cached has all the shadow that it needs. */
    if (hpfi_loop_may_grow(loop->declared) && !key.incomplete &&
        !hpfi_lru_find(&runtime->cache, &key, hpfi_lru_hash(&key), has_home, loop)) {
        hpfi_key_free(&key);
        HPFI_PASS(hpfi_loop_grow_shadows(&runtime->group, local, loop->declared, loop->home));
        make_loop_key(local, loop, &key);
    }
    return run_cached(runtime, local, &key, &kind, loop);
}

hpf_status hpfi_cached_loop_run(hpfi_runtime *runtime, hpf_status local, const hpf_loop *declared,
                                const hpfi_map *home)
{
    return find_and_run_loop(runtime, local, &(loop_arguments){declared, home, NULL});
}

hpf_status hpfi_cached_loop_run_for_tiles(hpfi_runtime *runtime, const hpf_loop *declared,
                                          const hpfi_map *home, hpfi_cached **entry)
{
    return find_and_run_loop(runtime, HPF_SUCCESS, &(loop_arguments){declared, home, entry});
}

hpf_status hpfi_cached_loop_find(hpfi_runtime *runtime, const hpf_loop *declared,
                                 const hpfi_map *home, hpfi_cached **entry)
{
    const loop_arguments loop = {declared, home, NULL};
    hpfi_key key;

    make_loop_key(HPF_SUCCESS, &loop, &key);
    const hpf_status status = key.incomplete ? HPF_ERR_NOMEM : HPF_SUCCESS;
    *entry =
        hpfi_cached_of(hpfi_lru_find(&runtime->cache, &key, hpfi_lru_hash(&key), has_home, &loop));
    hpfi_key_free(&key);
    return status;
}

typedef struct {
    int count;
    hpf_array *const *arrays;
    const hpf_width *width;
} fill_arguments;

static void destroy_fill(void *requests)
{
    hpfi_halo_requests_free(requests);
    free(requests);
}

static hpf_status describe_fill(hpfi_cached *entry, const void *arguments)
{
    const fill_arguments *fill = arguments;
    hpfi_halo_requests *requests = NULL;

    HPFI_PASS(HPFI_ALLOC(requests, 1));
    entry->other = requests;
    entry->destroy_other = destroy_fill;
    /* Code that fills its boundaries by hand need not have declared its stores. */
    requests->trust = HPFI_TRUST_NOTHING;
    for (int i = 0; i < fill->count; i++) {
        bool repeated = false;
        for (int earlier = 0; earlier < i; earlier++)
            repeated |= fill->arrays[earlier] == fill->arrays[i];
        if (repeated)
            continue;
        HPFI_PASS(hpfi_refuse_view(fill->arrays[i], "filled by boundary rules"));
        HPFI_PASS(hpfi_cache_depend_on(entry, fill->arrays[i]));
        HPFI_PASS(hpfi_halo_requests_add_beyond(requests, fill->arrays[i], fill->width));
    }
    return HPF_SUCCESS;
}

static hpf_status prepare_fill(hpfi_cached *entry)
{
    return hpfi_halo_requests_settle(entry->other, &entry->runtime->group);
}

static hpf_status run_fill(hpfi_cached *entry, const void *arguments)
{
    HPFI_PASS(hpfi_halo_requests_meet(entry->other, 0));
    const hpf_status verdict =
        hpfi_take_boundary_fault(((const fill_arguments *)arguments)->arrays[0]->group);
    return verdict == HPF_SUCCESS ? verdict : hpfi_fatal(verdict);
}

static size_t fill_bytes(const hpfi_cached *entry)
{
    return sizeof(hpfi_halo_requests) + hpfi_halo_requests_bytes(entry->other);
}

hpf_status hpfi_cached_boundary_fill(hpfi_runtime *runtime, hpf_status local, int count,
                                     hpf_array *const arrays[], const hpf_width width[])
{
    static const entry_kind kind = {describe_fill, prepare_fill, run_fill,
                                    fill_bytes,    NULL,         "arrays or widths"};
    hpfi_key key;
    int ndims = 0;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, "boundary");
    hpfi_key_add(&key, count);
    for (int i = 0; local == HPF_SUCCESS && i < count; i++) {
        hpfi_key_add(&key, arrays[i]->serial);
        hpfi_key_add(&key, arrays[i]->generation);
        ndims = (int)hpfi_max(ndims, arrays[i]->map->ndims);
    }
    hpfi_key_add_bytes(&key, width, (size_t)ndims * sizeof *width);
    return run_cached(runtime, local, &key, &kind, &(fill_arguments){count, arrays, width});
}
