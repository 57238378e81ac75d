/* An array: a map, an element type, and this rank's storage. */
#ifndef HPFI_ARRAY_ARRAY_H
#define HPFI_ARRAY_ARRAY_H

#include "array/dependents.h"
#include "array/fresh.h"
#include "array/tracking.h"
#include "base/element.h"
#include "comm/group.h"
#include "comm/shm/storage.h"
#include "hpfrt/array.h"
#include "map/map.h"

enum { HPFI_LABEL_SIZE = 80 };

enum { HPFI_RECENT_SECTIONS = 32 };

/* The small sections that calls have named lately; the same on all ranks. */
typedef struct {
    uint32_t fingerprint[HPFI_RECENT_SECTIONS];
    uint8_t runs_left[HPFI_RECENT_SECTIONS]; /* before the section gets a plan */
    uint8_t planned_at_once;
} hpfi_recent_sections;

struct hpf_array {
    /* Set by the API, and unused below it. */
    hpf_context *context;
    hpf_map *map_handle;
    hpfi_link link;

    hpfi_group *group;
    hpfi_map *map;
    hpfi_place place;
    hpfi_element element;
    hpf_array_options options;
    char label[HPFI_LABEL_SIZE]; /* "'rho'" or "array 3", for messages */
    /* Numbers that are the same on all ranks. The serial number stands for this struct with this
     * storage, as cached plans hold it; it comes back only if the two meet again. */
    int64_t number, storage_number, serial;
    uint64_t fingerprint; /* of the map, the type, and the options but the name */

    hpf_view view;
    hpfi_storage storage; /* empty if wrapped */
    bool wrapped;
    bool exposed;    /* on some rank it lies in shared memory, so peers may address it */
    bool abandoned;  /* it was destroyed while lent, and goes when its borrower does */
    bool grows;      /* its shadow widens to what loops need */
    int in_flight;   /* plans that are moving it */
    int64_t rebinds; /* how often its address has changed */
    int64_t writes;  /* grows when its elements may have changed; the same on all ranks */
    hpfi_link dependents;
    struct hpfi_spare *spare; /* NULL unless the storage will be kept when it is freed */
    struct {
        int entries;
        size_t bytes;
    } cached; /* for plan/cache.c: how many entries name it, and what it then counted for */

    hpfi_recent_sections recent_sections;

    /* An array of a task on the storage of one of its parent's, and the other way. */
    hpf_array *lender, *borrower;

    /* Of a view: see array/view.h. It counts as wrapped. */
    hpf_array *parent;
    struct hpfi_view *section;
    hpfi_link views; /* of this array */

    hpfi_tracking tracking;

    /* For loops that derive their communication. */
    hpfi_fresh fresh;
    struct hpfi_rules *rules;     /* NULL until a boundary rule is set */
    unsigned physical_boundaries; /* a bit for each dimension with a rule that is not periodic */
    unsigned periodic;            /* a bit for each dimension with the periodic rule */
    int64_t generation;           /* changes when what loops have prepared for it no longer holds */
};

/* The parent of a view; any other array itself. */
static inline hpf_array *hpfi_storage_owner(const hpf_array *array)
{
    return array->parent ? array->parent : (hpf_array *)array;
}

/* What hpf_array_wrap() is given. */
typedef struct {
    void *data;
    const hpf_index *stride;
} hpfi_wrapping;

/* Collective, with hpf_array_create()'s checks; `wrapping` is NULL for library storage. `local` is
 * the caller's status so far. */
hpf_status hpfi_array_create(hpfi_group *group, hpf_status local, const hpfi_map *map,
                             hpf_type type, const hpf_array_options *options,
                             const hpfi_wrapping *wrapping, hpf_array **array);
/* Collective. An array like another but for its map. If `unbacked`, its storage has no pages yet.
 */
hpf_status hpfi_array_create_twin(const hpf_array *like, const hpfi_map *map, bool unbacked,
                                  hpf_array **twin);
/* The two steps of making an array, both collective: all but its own storage, and then that. After
 * a failure of the second, the array is the caller's to destroy. */
hpf_status hpfi_array_describe(hpfi_group *group, hpf_status local, const hpfi_map *map,
                               hpf_type type, const hpf_array_options *options,
                               const hpfi_wrapping *wrapping, hpf_array **array);
hpf_status hpfi_array_allocate(hpf_array *array, bool unbacked);

/* Give each of two arrays the other's map, shadow and storage. Their dependents are the caller's to
 * tell. */
void hpfi_arrays_trade_storage(hpf_array *a, hpf_array *b);
/* Forget all that the program has done with an array, but keep its storage and its cached plans. */
void hpfi_array_make_idle(hpf_array *array);
/* NULL or an empty name gives it its number for a label. Local. */
hpf_status hpfi_array_rename(hpf_array *array, const char *name);
/* Tell its dependents, and free it. All ranks call it; none waits. Accepts NULL, leaves NULL. */
void hpfi_array_destroy(hpf_array **array);

/* HPF_ERR_STATE if a plan is moving it, or a view of it. */
hpf_status hpfi_array_check_at_rest(const hpf_array *array);
/* Refuse an address for elements that is NULL or misaligned. */
hpf_status hpfi_check_data(hpfi_element element, const void *data, const char *owner);
hpf_status hpfi_array_rebind(hpf_array *array, void *data);
void *hpfi_array_at(const hpf_array *array, const hpf_index index[]);

/* The bytes from the lowest stored cell to the end of the highest; none if nothing is stored. */
typedef struct {
    uintptr_t begin, end;
} hpfi_footprint;
hpfi_footprint hpfi_array_footprint(const hpf_array *array);
/* Where that begins in this rank's shared heap, or -1 if it lies elsewhere. */
int64_t hpfi_array_shared_offset(const hpf_array *array);

static inline bool hpfi_array_on_device(const hpf_array *array)
{
    return array->options.memory == HPF_DEVICE;
}

/* For an assignment between an operation's operand and its work array. */
static inline void hpfi_count_staging(const hpf_array *to, const hpf_array *from)
{
    to->group->stats.arrays_staged += hpfi_array_on_device(to) != hpfi_array_on_device(from);
}

/* Cells of the array have changed, and so have those of any other array on the same memory. */
static inline void hpfi_array_cells_stored(hpf_array *array)
{
    if (array->tracking.aliased || array->lender || array->borrower)
        hpfi_array_change_aliases(array);
}

/* Every operation that stores to owned cells says so on all ranks: the shadows are then stale. */
void hpfi_array_written(hpf_array *array);

/* All ranks have learnt that the elements may have changed. */
void hpfi_array_suspect(hpf_array *array);

/* The dimension that is `position`-th fastest in the array's storage order. */
static inline int hpfi_array_dim_by_speed(const hpf_array *array, int position)
{
    return array->options.order == HPF_FIRST_FASTEST ? position : array->map->ndims - 1 - position;
}

#endif
