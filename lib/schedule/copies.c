/* Schedules among the holders of a replicated part. */
#include "schedule/copies.h"

static int rank_of_copy(const hpfi_map *map, hpfi_place place, int copy)
{
    place.copy = copy;
    return hpfi_map_rank(map, &place);
}

static hpf_status add_slice(hpfi_schedule *schedule, hpfi_endpoint side, const hpfi_place *place,
                            int peer_copy, int slice)
{
    const hpfi_map *map = schedule->side[side].map;
    hpfi_line lines[HPF_MAX_DIMS] = {{0}};
    hpfi_piece piece = {
        .peer = rank_of_copy(map, *place, peer_copy), .lines = map->ndims, .line = lines};
    int longest = 0;

    for (int d = 0; d < map->ndims; d++) {
        const hpfi_line_side along = {.dim = d, .step = 1};
        lines[d] = (hpfi_line){.count = hpfi_dim_count(&map->dim[d], place->part[d]),
                               .side = {along, along}};
        longest = lines[d].count >= lines[longest].count ? d : longest;
    }
    const hpf_index start = hpfi_share_start(lines[longest].count, slice, map->copies);
    lines[longest].count = hpfi_share_start(lines[longest].count, slice + 1, map->copies) - start;
    piece.origin[HPFI_TO][longest] = piece.origin[HPFI_FROM][longest] = start;
    return hpfi_schedule_add(schedule, side, &piece);
}

static bool sends(hpfi_slice_stage stage, int lowest, int sender, int receiver)
{
    if (stage == HPFI_SLICES_FROM_OTHERS)
        return sender != lowest;
    if (stage == HPFI_SLICES_TO_ALL)
        return sender != receiver;
    return sender != receiver && sender == (stage == HPFI_SLICES_FROM_LOWEST ? lowest : 0);
}

static hpf_status build(hpfi_schedule *schedule, const void *argument)
{
    const hpfi_slice_stage stage = *(const hpfi_slice_stage *)argument;
    const hpfi_map *map = schedule->side[HPFI_TO].map;
    const hpfi_place place = hpfi_map_place(map, schedule->rank);
    const bool to_all = stage == HPFI_SLICES_TO_ALL;
    int lowest = 0;

    schedule->side[HPFI_TO].repeats = stage == HPFI_SLICES_FROM_OTHERS;
    schedule->side[HPFI_FROM].repeats = to_all;
    if (!place.holds)
        return HPF_SUCCESS;
    for (int copy = 1; copy < map->copies; copy++)
        if (rank_of_copy(map, place, copy) < rank_of_copy(map, place, lowest))
            lowest = copy;
    for (int copy = 0; copy < map->copies; copy++) {
        if (sends(stage, lowest, copy, place.copy))
            HPFI_PASS(add_slice(schedule, HPFI_TO, &place, copy, to_all ? copy : place.copy));
        if (sends(stage, lowest, place.copy, copy))
            HPFI_PASS(add_slice(schedule, HPFI_FROM, &place, copy, to_all ? place.copy : copy));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_schedule_copies(hpfi_schedule_cache *cache, const hpfi_map *map,
                                hpfi_slice_stage stage, hpfi_schedule **schedule)
{
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, "copies");
    hpfi_key_add(&key, stage);
    return hpfi_schedule_cached(cache, map, map, &key, build, &stage, schedule);
}
