/** @file
 * Irregular access: gather and scatter through index arrays, irregular halos, and migration.
 *
 * An index that is out of range is HPF_ERR_ARG on every rank, and the message names it.
 */
#ifndef HPFRT_IRREGULAR_H
#define HPFRT_IRREGULAR_H

#include "types.h"

/**
 * A list of elements of one array, the *indexed* array, held in arrays that are mapped like
 * another, the *list*. Element `k` of the list stands for `indexed(index[0](k), index[1](k), ...)`.
 * Both may have any number of dimensions and any map.
 *
 * hpf_gather() and hpf_scatter() also take sections, and index arrays and masks on other maps. They
 * then copy those in every call.
 */
typedef struct {
    /** Per dimension of the indexed array: its global indices, of any integer type. */
    const hpf_array *index[HPF_MAX_DIMS];
    /** Where `index[d]` is NULL: the one index that all elements have in that dimension. */
    hpf_index constant[HPF_MAX_DIMS];
    /** Of HPF_BOOL or HPF_LOGICAL. Elements where it is false take no part, and their indices may
     * be anything. NULL: all take part. */
    const hpf_array *mask;
    /** Sections of the list, the index arrays and the mask, which conform as in hpf_assign(). NULL:
     * all. Not for a schedule. */
    const hpf_range *section, *index_section[HPF_MAX_DIMS], *mask_section;
    int64_t reserved[8];
} hpf_indices;

/**
 * `dst(k) = src(indices(k))`. Collective.
 *
 * The first call inspects the indices. Later gathers reuse what it found, for any arrays on equal
 * maps, until an index array or the mask changes. Changed indices are inspected again only once
 * they have lasted four calls, and are sent to the owners directly until then.
 *
 * @retval HPF_ERR_SHAPE An index array or the mask does not conform with @p dst.
 */
HPF_API hpf_status hpf_gather(hpf_array *dst, const hpf_array *src, const hpf_indices *indices);

/**
 * `dst(indices(k)) = dst(indices(k)) op src(k)`. Collective; inspected as hpf_gather() is.
 *
 * A rank combines its values for one remote element, in element order and in the type of @p dst.
 * The owner then takes the ranks in order, so the bits depend on the maps
 * alone. With HPF_COPY, the last `k` in element order wins, on any maps. HPF_SUM of booleans
 * counts them.
 *
 * @retval HPF_ERR_SHAPE An index array or the mask does not conform with @p src.
 */
HPF_API hpf_status hpf_scatter(hpf_array *dst, const hpf_array *src, const hpf_indices *indices,
                               hpf_op op);

/**
 * The schedule of hpf_gather(), for the indices as they are now. Collective.
 *
 * Its reverse is the schedule of hpf_scatter(). That does not hold if either map is replicated,
 * and then hpf_schedule_reverse() refuses.
 */
HPF_API hpf_status hpf_schedule_gather(const hpf_map *dst, const hpf_map *src,
                                       const hpf_indices *indices, hpf_schedule **schedule);

/** The schedule of hpf_scatter(), for the indices as they are now. Collective. */
HPF_API hpf_status hpf_schedule_scatter(const hpf_map *dst, const hpf_map *src,
                                        const hpf_indices *indices, hpf_schedule **schedule);

/**
 * Choose the remote indices of a one-dimensional map that this rank keeps copies of. Collective,
 * with a list of its own on each rank.
 *
 * An array made with the halo in its options stores these *ghosts* after its owned indices, each
 * once. hpf_reflect() fills them, and hpf_reduce_shadow() combines them into their owners.
 *
 * @param indices  In any order. Repeats and this rank's own indices are allowed, so it can be the
 *                 ends of this rank's edges just as they are.
 * @param local    Receives the local index of each: below the owned count for this rank's own, and
 *                 from there on for ghosts. It may be @p indices itself, or NULL.
 */
HPF_API hpf_status hpf_irregular_halo_create(const hpf_map *map, hpf_index count,
                                             const hpf_index indices[], hpf_index local[],
                                             hpf_irregular_halo **halo);

/** The number of this rank's ghosts, and their global indices in the order stored. The list lasts
 * as long as the halo; @p indices may be NULL. Local. */
HPF_API hpf_status hpf_irregular_halo_ghosts(const hpf_irregular_halo *halo, hpf_index *count,
                                             const hpf_index **indices);

/** Release a halo. Local. Arrays keep their own reference. */
HPF_API hpf_status hpf_irregular_halo_destroy(hpf_irregular_halo **halo);

/** The schedule that fills the ghosts of @p array, and of any with the same halo in the same
 * dimension of an equal map. Its reverse combines them into their owners. Local. */
HPF_API hpf_status hpf_schedule_irregular_halo(const hpf_array *array, hpf_schedule **schedule);

/** Items that lie end to end in memory, such as particles. */
typedef struct {
    hpf_index count;
    void *data;
    /** The bytes in every item, the same on all ranks; or 0 if they differ. */
    size_t size;
    /** With a `size` of 0: the bytes in each item. */
    size_t *sizes;
    int64_t reserved[4];
} hpf_items;

/**
 * Send each of this rank's items to the owner of its cell. Collective.
 *
 * Items arrive by ascending rank of their senders, and from one sender in the order it had them.
 * Where a cell has several copies, the item goes to the one that is nearest to its sender.
 *
 * @param cells    One element of @p map after another, each with one index per dimension.
 * @param arrived  Receives this rank's new items, those that stayed among them. Release them with
 *                 hpf_items_free(). It is empty after a failure.
 *
 * If @p arrived is @p items, they are updated in place, without a second buffer. `data` and
 * `sizes` must then be NULL, or come from `malloc` or an earlier migration. They may move, as with
 * `realloc`. After a failure they hold the same items.
 */
HPF_API hpf_status hpf_migrate(const hpf_map *map, const hpf_items *items, const hpf_index cells[],
                               hpf_items *arrived);

/** Free `data` and `sizes`, and leave no items. Local. */
HPF_API hpf_status hpf_items_free(hpf_items *items);

#endif
