/* Ranks, places and sections of a map. */
#include "map/map.h"

#include <inttypes.h>

hpf_status hpfi_map_check_whole_table(const hpfi_map *map, const char *what)
{
    const hpfi_directory *directory = hpfi_map_directory(map);

    if (!directory || directory->parts == 1)
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                     "%s needs other ranks' indices of a map from hpf_map_from_owners, which no "
                     "rank has; assign the array to another map first, or ask hpf_map_locate",
                     what);
}

const hpfi_directory *hpfi_map_directory(const hpfi_map *map)
{
    for (int d = 0; d < map->ndims; d++)
        if (map->dim[d].directory)
            return map->dim[d].directory;
    return NULL;
}

void hpfi_map_bounds(const hpfi_map *map, hpf_bounds bounds[])
{
    for (int d = 0; d < map->ndims; d++)
        bounds[d] = (hpf_bounds){map->dim[d].lo, hpfi_dim_hi(&map->dim[d])};
}

bool hpfi_map_coordinates(const hpfi_map *map, int rank, int coordinates[])
{
    const int position = hpfi_rank_list_find(&map->root->members, rank);

    for (int a = 0; a < map->axes; a++)
        coordinates[a] = position < 0 ? -1 : position / map->axis[a].stride % map->axis[a].size;
    return position >= 0;
}

/* A part from its coordinate, or the other way. */
static int across(const hpfi_axis *axis, int number)
{
    return axis->mirrored ? axis->size - 1 - number : number;
}

hpfi_place hpfi_map_place(const hpfi_map *map, int rank)
{
    hpfi_place place = {.holds = true};
    int coordinates[HPF_MAX_DIMS], copies = 1;

    if (!hpfi_map_coordinates(map, rank, coordinates))
        return (hpfi_place){0};
    for (int a = 0; a < map->axes; a++) {
        const hpfi_axis *axis = &map->axis[a];
        if (axis->dim >= 0) {
            place.part[axis->dim] = across(axis, coordinates[a]);
            continue;
        }
        const int holder = hpfi_rank_list_find(&axis->holders, coordinates[a]);
        if (holder < 0)
            return (hpfi_place){0};
        place.copy += holder * copies;
        copies *= axis->holders.count;
    }
    return place;
}

int hpfi_map_rank(const hpfi_map *map, const hpfi_place *place)
{
    int position = 0, copy = place->copy;

    for (int a = 0; a < map->axes; a++) {
        const hpfi_axis *axis = &map->axis[a];
        if (axis->dim >= 0) {
            position += axis->stride * across(axis, place->part[axis->dim]);
        } else {
            position +=
                axis->stride * hpfi_rank_list_at(&axis->holders, copy % axis->holders.count);
            copy /= axis->holders.count;
        }
    }
    return hpfi_rank_list_at(&map->root->members, position);
}

bool hpfi_map_next_place(const hpfi_map *map, hpfi_place *place)
{
    for (int d = 0; d < map->ndims; d++) {
        if (++place->part[d] < map->dim[d].parts)
            return true;
        place->part[d] = 0;
    }
    return ++place->copy < map->copies;
}

static hpf_index resolve_end(const hpfi_dim *dim, hpf_index end)
{
    return end == INT64_MIN ? dim->lo : end == INT64_MAX ? hpfi_dim_hi(dim) : end;
}

hpf_status hpfi_map_check_index(const hpfi_map *map, int d, hpf_index index, const char *owner)
{
    const hpfi_dim *dim = &map->dim[d];

    if (index >= dim->lo && index <= hpfi_dim_hi(dim))
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_ARG,
                     "index %" PRId64 " in the %s dimension of %s is outside its bounds %" PRId64
                     ":%" PRId64,
                     index, hpfi_ordinal(d), owner, dim->lo, hpfi_dim_hi(dim));
}

/* The ends are indices of the range, unless it is empty. */
static hpf_range resolve(const hpfi_dim *dim, hpf_range range, hpf_index *count)
{
    range = (hpf_range){resolve_end(dim, range.lo), resolve_end(dim, range.hi),
                        range.step ? range.step : 1};
    *count = 0;
    if (range.step > 0 ? range.hi >= range.lo : range.hi <= range.lo) {
        const hpfi_wide steps = ((hpfi_wide)range.hi - range.lo) / range.step;
        range.hi = (hpf_index)(range.lo + steps * range.step);
        *count = steps < HPFI_INDEX_LIMIT ? (hpf_index)steps + 1 : HPFI_INDEX_LIMIT;
    }
    return range;
}

hpf_status hpfi_map_range(const hpfi_map *map, int d, hpf_range range, const char *owner,
                          hpfi_span *span)
{
    *span = (hpfi_span){map->dim[d].lo, 0, 1};
    range = resolve(&map->dim[d], range, &span->count);
    if (span->count == 0)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_map_check_index(map, d, range.lo, owner));
    HPFI_PASS(hpfi_map_check_index(map, d, range.hi, owner));
    *span = hpfi_span_make(range.lo, span->count, range.step);
    return HPF_SUCCESS;
}

hpf_status hpfi_map_section(const hpfi_map *map, const hpf_range section[], const char *owner,
                            hpfi_span spans[])
{
    hpf_status status = HPF_SUCCESS;
    bool empty = false;

    /* Backwards, so that the message is about the first dimension at fault. */
    for (int d = map->ndims - 1; d >= 0; d--) {
        spans[d] = (hpfi_span){map->dim[d].lo, map->dim[d].extent, 1};
        if (section && hpfi_map_range(map, d, section[d], owner, &spans[d]) != HPF_SUCCESS)
            status = HPF_ERR_ARG;
        empty |= spans[d].count == 0;
    }
    return empty ? HPF_SUCCESS : status;
}
