/* Making an irregular halo: numbering the ghosts, and telling their owners. */
#include "ops/irregular/halo.h"

#include "comm/collective.h"
#include "comm/sparse.h"
#include "ops/irregular/locate.h"

#include <string.h>

typedef struct {
    hpf_irregular_halo *halo;
    hpfi_element_list list;
    hpfi_located located; /* its cells become the local indices */
    hpfi_vector requests; /* hpfi_outgoing_message: a list's `first`, and then its `owned` */
} survey;

static hpf_status begin(survey *s, const hpfi_map *map, int rank, hpf_index count,
                        const hpf_index indices[])
{
    const hpfi_place here = hpfi_map_place(map, rank);

    if (map->ndims != 1)
        return HPFI_FAIL(HPF_ERR_SHAPE,
                         "the map has %d dimensions; make the halo on a map of one, and name that "
                         "dimension of each array in irregular_dim",
                         map->ndims);
    HPFI_PASS(hpfi_list_elements(map, count, indices, "entry", &s->list));
    if (count > 0 && !here.holds)
        return HPFI_FAIL(HPF_ERR_ARG, "a rank outside the map's grid cannot keep ghosts");
    HPFI_PASS(HPFI_ALLOC(s->halo, 1));
    *s->halo = (hpf_irregular_halo){
        .references = 1,
        .rank = rank,
        .map = hpfi_map_retain(map),
        .owned_count = here.holds ? hpfi_dim_count(&map->dim[0], here.part[0]) : 0};
    return HPF_SUCCESS;
}

static hpf_status add_list(survey *s, int peer, const hpfi_distinct *owned)
{
    hpf_irregular_halo *halo = s->halo;
    hpf_index *words = NULL;

    HPFI_PASS(HPFI_ARENA_ALLOC(&halo->arena, words, owned->count + 1));
    words[0] = halo->owned_count + halo->count;
    memcpy(words + 1, owned->value, (size_t)owned->count * sizeof *words);
    halo->count += owned->count;

    const hpfi_ghost_list list = {peer, owned->count, words[0], words + 1};
    const hpfi_outgoing_message request = {peer, (size_t)(owned->count + 1) * sizeof *words, words};
    HPFI_PASS(HPFI_PUSH(&halo->lists[HPFI_TO], &list));
    return HPFI_PUSH(&s->requests, &request);
}

/* Give a ghost to each distinct index among the given members of the list. */
static hpf_status add_owner(survey *s, int peer, hpf_index count, const hpf_index member[])
{
    const hpf_index first = s->halo->owned_count + s->halo->count;
    hpfi_distinct owned = {0};
    hpf_index *ghost = NULL;
    hpf_status status;

    HPFI_TRY(HPFI_ALLOC(ghost, count));
    for (hpf_index i = 0; i < count; i++)
        ghost[i] = s->located.cell[member[i]];
    HPFI_TRY(hpfi_renumber(ghost, count, &owned));
    for (hpf_index i = 0; i < count; i++)
        s->located.cell[member[i]] = first + ghost[i];
    status = add_list(s, peer, &owned);
done:
    free(ghost);
    free(owned.value);
    return status;
}

static hpf_status choose_ghosts(survey *s)
{
    hpf_irregular_halo *halo = s->halo;
    const hpfi_groups *owners = &s->located.owners;

    for (hpf_index g = 0; g < owners->key.count; g++) {
        const int peer = hpfi_nearest_holder(halo->map, owners->key.value[g], halo->rank);
        if (peer != halo->rank)
            HPFI_PASS(add_owner(s, peer, owners->start[g + 1] - owners->start[g],
                                owners->member + owners->start[g]));
    }
    HPFI_PASS(HPFI_ALLOC(halo->index, halo->count));
    for (hpf_index k = 0; k < s->list.count; k++)
        if (s->located.cell[k] >= halo->owned_count)
            halo->index[s->located.cell[k] - halo->owned_count] = s->list.index[0][k];
    return HPF_SUCCESS;
}

static hpf_status note_keepers(hpf_irregular_halo *halo, const hpfi_received_messages *requests)
{
    for (const hpfi_outgoing_message *in = requests->message;
         in < requests->message + requests->count; in++) {
        const hpf_index *words = hpfi_arena_copy(&halo->arena, in->data, in->bytes);
        if (!words)
            return HPF_ERR_NOMEM;
        const hpfi_ghost_list list = {in->peer, (hpf_index)(in->bytes / sizeof *words) - 1,
                                      words[0], words + 1};
        HPFI_PASS(HPFI_PUSH(&halo->lists[HPFI_FROM], &list));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_ghosts_create(hpfi_runtime *runtime, hpf_status status, const hpfi_map *map,
                              hpf_index count, const hpf_index indices[], hpf_index local[],
                              hpf_irregular_halo **halo)
{
    hpfi_group *group = &runtime->group;
    survey s = {0};
    hpfi_received_messages requests = {0};

    status = status == HPF_SUCCESS ? begin(&s, map, group->rank, count, indices) : status;
    status = hpfi_agree_on(group, status, map->hash, "maps");
    if (status != HPF_SUCCESS || !s.halo)
        goto done;
    status = hpfi_locate(group, status, map, &s.list, &s.located);
    status = status == HPF_SUCCESS ? choose_ghosts(&s) : status;
    HPFI_TRY(hpfi_sparse_exchange(group, status, s.requests.count, s.requests.items, &requests));
    HPFI_TRY(hpfi_agree(group, note_keepers(s.halo, &requests)));
    s.halo->group = group;
    s.halo->serial = ++runtime->inspections;
    if (local && count > 0)
        memcpy(local, s.located.cell, (size_t)count * sizeof *local);
done:
    if (status != HPF_SUCCESS)
        hpfi_ghosts_release(&s.halo);
    *halo = s.halo;
    hpfi_located_free(&s.located);
    hpfi_vector_free(&s.requests);
    hpfi_received_messages_free(&requests);
    return status;
}
