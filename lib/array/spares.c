/* Keeping freed arrays, and making new ones from them. */
#include "array/spares.h"

#include "array/view.h"
#include "base/threads.h"
#include "comm/collective.h"

#include <string.h>

/* Idle spares take the least of the first and the sum of the other two, so that a program whose
 * arrays are small, but of ever new shapes, does not pile them up. */
enum { MOST_BYTES = 256 << 20, LEAST_BYTES = 16 << 20, TIMES_LARGEST = 16 };
enum { BYTES_PER_THREAD = 256 << 10 };

static hpfi_spare *spare_of(const hpfi_lru_entry *entry)
{
    return entry ? HPFI_MEMBER(entry, hpfi_spare, lru) : NULL;
}

static void destroy_spare(hpfi_lru_entry *entry)
{
    hpfi_array_destroy(&(hpf_array *){spare_of(entry)->array});
}

static bool is_in_use(const hpfi_lru_entry *entry)
{
    return !spare_of(entry)->idle;
}

static bool can_serve(const hpfi_lru_entry *entry, const void *map)
{
    return spare_of(entry)->idle && hpfi_map_equal(spare_of(entry)->array->map, map);
}

static void make_key(const hpf_array *array, hpfi_key *key)
{
    hpfi_key_init(key);
    hpfi_key_add(key, (int64_t)array->fingerprint);
}

/* In the shares in which threads touch the pages first, and loops use them. */
static void zero(const hpf_array *array)
{
    const hpfi_footprint footprint = hpfi_array_footprint(array);
    const size_t bytes = footprint.end - footprint.begin;
    const int shares = (int)hpfi_min(hpfi_threads(), 1 + (hpf_index)bytes / BYTES_PER_THREAD);
    char *first = array->view.base;

    if (shares == 1) {
        if (bytes > 0)
            memset(first, 0, bytes);
        return;
    }
#pragma omp parallel for schedule(static) num_threads(shares)
    for (int share = 0; share < shares; share++) {
        const size_t each = bytes / (size_t)shares, at = each * (size_t)share;
        memset(first + at, 0, share == shares - 1 ? bytes - at : each);
    }
}

static bool has_shadow(const hpf_array *array)
{
    for (int d = 0; d < array->view.ndims; d++)
        if (array->view.shadow[d].lo > 0 || array->view.shadow[d].hi > 0)
            return true;
    return false;
}

/* The spare becomes the array that `described` is, but for its serial number and storage. */
static hpf_array *revive(hpfi_spare *spare, hpf_array *described, hpfi_purpose purpose)
{
    hpf_array *array = spare->array;
    const char *name = array->options.name;
    hpfi_map *map = array->map;

    spare->idle = false;
    hpfi_lru_charge(&spare->lru, 0);
    array->options = described->options;
    array->map = described->map;
    memcpy(array->label, described->label, sizeof array->label);
    described->options.name = name;
    described->map = map;
    hpfi_array_destroy(&described);
    array->group->arrays_made++;
    if (purpose == HPFI_FOR_PROGRAM || has_shadow(array))
        zero(array);
    return array;
}

static bool was_freed(const hpfi_spares *spares, const hpf_array *array)
{
    for (int i = 0; i < HPFI_FREED_KINDS; i++)
        if (spares->freed[i] == array->fingerprint)
            return true;
    return false;
}

/* Enter the array in the table now, when the ranks can agree on the outcome. */
static hpf_status enlist(hpfi_spares *spares, hpf_array *array)
{
    int64_t bytes = (int64_t)(sizeof *array + array->storage.bytes);
    hpfi_key key;

    HPFI_PASS(hpfi_allreduce_max(array->group, &bytes));
    if (bytes > MOST_BYTES)
        return HPF_SUCCESS;
    hpf_status status = HPFI_ALLOC(array->spare, 1);
    if (array->spare) {
        *array->spare = (hpfi_spare){.lru = {.destroy = destroy_spare, .is_busy = is_in_use},
                                     .array = array,
                                     .bytes = (size_t)bytes};
        make_key(array, &key);
        status = hpfi_lru_add(&spares->table, &array->spare->lru, &key, hpfi_lru_hash(&key));
    }
    HPFI_PASS(hpfi_agree(array->group, status));
    spares->largest = (size_t)hpfi_max((hpf_index)spares->largest, bytes);
    return HPF_SUCCESS;
}

static void drop_idle(hpfi_spares *spares)
{
    for (size_t i = spares->table.count; i-- > 0;)
        if (i < spares->table.count && spare_of(spares->table.entry[i])->idle)
            hpfi_lru_drop(spares->table.entry[i]);
}

hpf_status hpfi_spares_take(hpfi_spares *spares, hpfi_group *group, hpf_status local,
                            const hpfi_map *map, hpf_type type, const hpf_array_options *options,
                            hpfi_purpose purpose, hpf_array **array)
{
    hpf_status status = hpfi_array_describe(group, local, map, type, options, NULL, array);
    hpfi_key key;

    HPFI_PASS(status);
    make_key(*array, &key);
    hpfi_spare *spare =
        spare_of(hpfi_lru_find(&spares->table, &key, hpfi_lru_hash(&key), can_serve, map));
    /* A GPU's spares are only work arrays, which have no shadow and need no zeros. */
    const bool on_device = hpfi_array_on_device(*array);
    if (spare && (!on_device || purpose == HPFI_FOR_WORK)) {
        *array = revive(spare, *array, purpose);
        return HPF_SUCCESS;
    }
    status = hpfi_array_allocate(*array, false);
    if (status == HPF_ERR_NOMEM && spares->table.bytes > 0) {
        drop_idle(spares);
        status = hpfi_array_allocate(*array, false);
    }
    if (status == HPF_SUCCESS && !(*array)->options.irregular_halo &&
        (purpose == HPFI_FOR_WORK || (!on_device && was_freed(spares, *array))))
        status = enlist(spares, *array);
    if (status != HPF_SUCCESS)
        hpfi_array_destroy(array);
    return status;
}

void hpfi_spares_return(hpfi_spares *spares, hpf_array **array)
{
    hpf_array *freed = *array;

    if (!freed)
        return;
    if (freed->parent) {
        hpfi_view_retire(freed);
        *array = NULL;
        return;
    }
    /* A task may still have the storage, on ranks that alone know of it. */
    int64_t lent = freed->borrower != NULL;
    if (freed->spare && freed->context && freed->group->arrays_may_alias)
        lent = hpfi_allreduce_max(freed->group, &lent) != HPF_SUCCESS || lent;
    if (!freed->spare || lent) {
        if (!freed->wrapped)
            spares->freed[spares->frees++ % HPFI_FREED_KINDS] = freed->fingerprint;
        hpfi_array_destroy(array);
        return;
    }
    *array = NULL;
    hpfi_array_make_idle(freed);
    freed->spare->idle = true;
    hpfi_lru_charge(&freed->spare->lru, freed->spare->bytes);
    hpfi_lru_trim(
        &spares->table,
        (size_t)hpfi_min(MOST_BYTES, LEAST_BYTES + TIMES_LARGEST * (hpf_index)spares->largest));
}
