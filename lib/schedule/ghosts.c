/* An irregular halo: the remote indices of a one-dimensional map that each rank keeps copies of. */
#include "schedule/ghosts.h"

#include "map/equal.h"

hpf_irregular_halo *hpfi_ghosts_retain(const hpf_irregular_halo *halo)
{
    hpf_irregular_halo *counted = (hpf_irregular_halo *)halo;
    counted->references++;
    return counted;
}

void hpfi_ghosts_release(hpf_irregular_halo **halo)
{
    hpf_irregular_halo *gone = *halo;

    *halo = NULL;
    if (!gone || --gone->references > 0)
        return;
    hpfi_map_release(&gone->map);
    hpfi_vector_free(&gone->lists[HPFI_TO]);
    hpfi_vector_free(&gone->lists[HPFI_FROM]);
    hpfi_arena_free(&gone->arena);
    free(gone->index);
    free(gone);
}

hpf_index hpfi_ghosts_find(const hpf_irregular_halo *halo, hpf_index index)
{
    const hpfi_ghost_list *lists = halo->lists[HPFI_TO].items;

    for (size_t l = 0; l < halo->lists[HPFI_TO].count; l++) {
        const hpf_index *ascending = halo->index + lists[l].first - halo->owned_count;
        const hpf_index at = hpfi_count_less(ascending, lists[l].count, index);
        if (at < lists[l].count && ascending[at] == index)
            return lists[l].first + at;
    }
    return -1;
}

/* Whether `rank` has the halo's part in `dim`, and this rank's parts in the other dimensions. */
static bool lines_up(const hpf_irregular_halo *halo, const hpfi_map *map, int dim, int rank)
{
    const hpfi_place here = hpfi_map_place(map, halo->rank), there = hpfi_map_place(map, rank);
    const hpfi_place in_halo = hpfi_map_place(halo->map, rank);
    bool alike = there.holds == in_halo.holds;

    for (int d = 0; d < map->ndims; d++)
        alike &= there.part[d] == (d == dim ? in_halo.part[0] : here.part[d]);
    return alike;
}

hpf_status hpfi_ghosts_check_map(const hpf_irregular_halo *halo, const hpfi_map *map, int dim,
                                 const char *owner)
{
    const hpfi_ghost_list *lists = halo->lists[HPFI_TO].items;

    if (dim < 0 || dim >= map->ndims)
        return HPFI_FAIL(HPF_ERR_ARG, "irregular_dim is %d, but %s has dimensions 0 to %d", dim,
                         owner, map->ndims - 1);
    bool alike =
        hpfi_dim_equal(&map->dim[dim], &halo->map->dim[0]) && lines_up(halo, map, dim, halo->rank);
    for (size_t l = 0; l < halo->lists[HPFI_TO].count; l++)
        alike = alike && lines_up(halo, map, dim, lists[l].peer);
    if (alike)
        return HPF_SUCCESS;
    return HPFI_FAIL(HPF_ERR_SHAPE,
                     "the %s dimension of %s is not distributed as its irregular halo's map is",
                     hpfi_ordinal(dim), owner);
}

typedef struct {
    const hpf_irregular_halo *halo;
    int dim;
} ghost_request;

static hpf_status add_list(hpfi_schedule *schedule, hpfi_endpoint side, const hpfi_ghost_list *list,
                           int dim)
{
    const hpfi_map *map = schedule->side[side].map;
    const hpfi_place here = hpfi_map_place(map, schedule->rank);
    hpfi_line lines[HPF_MAX_DIMS];
    hpfi_piece piece = {.peer = list->peer, .lines = map->ndims, .line = lines};
    const hpf_index *owned =
        hpfi_arena_copy(&schedule->arena, list->owned, (size_t)list->count * sizeof *owned);

    if (!owned)
        return HPF_ERR_NOMEM;
    for (int d = 0; d < map->ndims; d++)
        lines[d] = (hpfi_line){.count = hpfi_dim_count(&map->dim[d], here.part[d]),
                               .side = {{.dim = d, .step = 1}, {.dim = d, .step = 1}}};
    lines[dim].count = lines[dim].runs = list->count;
    lines[dim].side[HPFI_FROM].starts = owned;
    piece.origin[HPFI_TO][dim] = list->first;
    return hpfi_schedule_add(schedule, side, &piece);
}

static hpf_status build(hpfi_schedule *schedule, const void *argument)
{
    const ghost_request *request = argument;

    schedule->ghosts = request->halo->serial;
    schedule->ghost_dim = request->dim;
    schedule->side[HPFI_TO].in_shadow = true;
    schedule->side[HPFI_FROM].repeats = true;
    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++) {
        const hpfi_vector *lists = &request->halo->lists[side];
        for (size_t l = 0; l < lists->count; l++)
            HPFI_PASS(
                add_list(schedule, side, (const hpfi_ghost_list *)lists->items + l, request->dim));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_schedule_ghosts(hpfi_schedule_cache *cache, const hpf_irregular_halo *halo,
                                const hpfi_map *map, int dim, hpfi_schedule **schedule)
{
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, "ghosts");
    hpfi_key_add(&key, halo->serial);
    hpfi_key_add(&key, dim);
    return hpfi_schedule_cached(cache, map, map, &key, build, &(ghost_request){halo, dim},
                                schedule);
}
