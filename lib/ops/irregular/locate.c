/* Finding the owners of a list of elements, on any map. */
#include "ops/irregular/locate.h"

#include "comm/collective.h"
#include "ops/irregular/distributed_table.h"
#include "schedule/move.h"

#include <inttypes.h>

hpf_status hpfi_check_elements(const hpfi_map *map, const hpfi_element_list *list,
                               const char *owner, hpf_index *position)
{
    hpf_status status = HPF_SUCCESS;

    *position = list->count;
    for (int d = 0; d < map->ndims; d++) {
        const uint64_t lo = (uint64_t)map->dim[d].lo, extent = (uint64_t)map->dim[d].extent;
        hpf_index k = 0;
        while (k < *position && (uint64_t)list->index[d][k * list->step] - lo < extent)
            k++;
        if (k < *position) {
            *position = k;
            status = hpfi_map_check_index(map, d, list->index[d][k * list->step], owner);
        }
    }
    return status;
}

hpf_status hpfi_list_elements(const hpfi_map *map, hpf_index count, const hpf_index indices[],
                              const char *noun, hpfi_element_list *list)
{
    hpf_index bad = 0;

    *list = (hpfi_element_list){.step = map->ndims};
    if (count < 0)
        return HPFI_FAIL(HPF_ERR_ARG, "the count is %" PRId64 ", which is negative", count);
    if (!indices)
        return count > 0 ? HPFI_FAIL(HPF_ERR_ARG, "the list of indices is NULL") : HPF_SUCCESS;
    list->count = count;
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        list->index[d] = indices + d % map->ndims;
    if (hpfi_check_elements(map, list, "the map", &bad) != HPF_SUCCESS)
        return HPFI_FAIL(HPF_ERR_ARG, "%s, for %s %" PRId64 ", counting from 0", hpfi_message(),
                         noun, bad);
    return HPF_SUCCESS;
}

/* The numbers of each element's part and cell, to which every dimension adds a digit. */
typedef struct {
    hpf_index *part, *cell;
} numbers;

typedef struct {
    int part;
    hpf_index first, count;
} interval;

static interval interval_of(const hpfi_dim *dim, int part)
{
    return (interval){part, hpfi_dim_first(dim, part), hpfi_dim_count(dim, part)};
}

static bool contains(const interval *range, hpf_index index)
{
    return (uint64_t)(index - range->first) < (uint64_t)range->count;
}

/* Most indices fall in this rank's part or in the latest other one, and need no division. */
static void add_contiguous(const hpfi_dim *dim, int own_part, const hpfi_element_list *list, int d,
                           numbers sum)
{
    interval known[2] = {interval_of(dim, own_part), {0}};

    for (hpf_index k = 0; k < list->count; k++) {
        const hpf_index index = list->index[d][k * list->step];
        const interval *in = &known[!contains(&known[0], index)];
        if (!contains(in, index))
            known[1] = interval_of(dim, hpfi_dim_owner(dim, index));
        sum.part[k] = sum.part[k] * dim->parts + in->part;
        sum.cell[k] = sum.cell[k] * in->count + index - in->first;
    }
}

static void add_scattered(const hpfi_dim *dim, const hpfi_element_list *list, int d, numbers sum)
{
    for (hpf_index k = 0; k < list->count; k++) {
        const hpf_index index = list->index[d][k * list->step];
        const int part = hpfi_dim_owner(dim, index);
        sum.part[k] = sum.part[k] * dim->parts + part;
        sum.cell[k] = (sum.cell[k] ? sum.cell[k] * hpfi_dim_count(dim, part) : 0) +
                      hpfi_dim_local(dim, index);
    }
}

/* Collective. Each distinct index is looked up once. */
static hpf_status add_distributed(hpfi_group *group, const hpfi_dim *dim,
                                  const hpfi_element_list *list, int d, numbers sum)
{
    hpfi_directory_entry *entries = NULL;
    hpfi_distinct distinct = {0};
    hpf_index *which = NULL;
    hpf_status status = HPFI_ALLOC(which, list->count);

    for (hpf_index k = 0; which && k < list->count; k++)
        which[k] = list->index[d][k * list->step] - dim->lo;
    status = status == HPF_SUCCESS ? hpfi_renumber(which, list->count, &distinct) : status;
    status = status == HPF_SUCCESS ? HPFI_ALLOC(entries, distinct.count) : status;
    HPFI_TRY(hpfi_directory_look_up(group, status, dim->directory, distinct.count, distinct.value,
                                    entries));
    for (hpf_index k = 0; entries && k < list->count; k++) {
        const hpfi_directory_entry entry = entries[which[k]];
        sum.part[k] = sum.part[k] * dim->parts + entry.part;
        sum.cell[k] =
            sum.cell[k] * hpfi_directory_count(dim->directory, (int)entry.part) + entry.local;
    }
done:
    free(entries);
    free(distinct.value);
    free(which);
    return status;
}

hpf_status hpfi_locate(hpfi_group *group, hpf_status local, const hpfi_map *map,
                       const hpfi_element_list *list, hpfi_located *located)
{
    const hpfi_place here = hpfi_map_place(map, group->rank);
    numbers sum = {0};
    hpf_status status;

    *located = (hpfi_located){0};
    status = local == HPF_SUCCESS ? HPFI_ALLOC(sum.part, list->count) : local;
    status = status == HPF_SUCCESS ? HPFI_ALLOC(sum.cell, list->count) : status;
    HPFI_TRY(hpfi_map_directory(map) ? hpfi_agree(group, status) : status);
    for (int d = map->ndims - 1; d >= 0; d--) {
        if (map->dim[d].directory)
            HPFI_TRY(add_distributed(group, &map->dim[d], list, d, sum));
        else if (map->dim[d].contiguous)
            add_contiguous(&map->dim[d], here.part[d], list, d, sum);
        else
            add_scattered(&map->dim[d], list, d, sum);
    }
    status = hpfi_groups_make(sum.part, list->count, &located->owners);
done:
    located->cell = sum.cell;
    free(sum.part);
    return status;
}

void hpfi_located_free(hpfi_located *located)
{
    hpfi_groups_free(&located->owners);
    free(located->cell);
    located->cell = NULL;
}

static hpfi_place place_of(const hpfi_map *map, hpf_index part, int copy)
{
    hpfi_place place = {.holds = true, .copy = copy};

    for (int d = 0; d < map->ndims; part /= map->dim[d++].parts)
        place.part[d] = (int)(part % map->dim[d].parts);
    return place;
}

hpf_index hpfi_part_cells(const hpfi_map *map, int rank)
{
    const hpfi_place place = hpfi_map_place(map, rank);
    hpf_index cells = place.holds;

    for (int d = 0; d < map->ndims; d++)
        cells *= hpfi_dim_count(&map->dim[d], place.part[d]);
    return cells;
}

int hpfi_part_rank(const hpfi_map *map, hpf_index part, int copy)
{
    const hpfi_place place = place_of(map, part, copy);
    return hpfi_map_rank(map, &place);
}

int hpfi_nearest_holder(const hpfi_map *map, hpf_index part, int reader)
{
    return hpfi_nearest_copy(map, place_of(map, part, 0), reader);
}

static void report(const hpfi_map *map, const hpfi_located *located, hpf_index g, int ranks[],
                   hpf_index local[])
{
    const hpfi_groups *owners = &located->owners;
    const hpfi_place place = place_of(map, owners->key.value[g], 0);
    const int rank = hpfi_map_rank(map, &place);
    hpf_index count[HPF_MAX_DIMS];

    for (int d = 0; d < map->ndims; d++)
        count[d] = hpfi_dim_count(&map->dim[d], place.part[d]);
    for (hpf_index i = owners->start[g]; i < owners->start[g + 1]; i++) {
        const hpf_index k = owners->member[i];
        hpf_index cell = located->cell[k];
        if (ranks)
            ranks[k] = rank;
        for (int d = 0; local && d < map->ndims; cell /= count[d++])
            local[k * map->ndims + d] = cell % count[d];
    }
}

hpf_status hpfi_map_locate(hpfi_group *group, const hpfi_map *map, hpf_index count,
                           const hpf_index indices[], int ranks[], hpf_index local[])
{
    hpfi_element_list list;
    hpfi_located located;
    hpf_status status = hpfi_list_elements(map, count, indices, "entry", &list);

    HPFI_PASS(hpfi_agree_on(group, status, map->hash, "maps"));
    status = hpfi_agree(group, hpfi_locate(group, status, map, &list, &located));
    for (hpf_index g = 0; status == HPF_SUCCESS && g < located.owners.key.count; g++)
        report(map, &located, g, ranks, local);
    hpfi_located_free(&located);
    return status;
}
