/* Most items stay where they are, so only the others, the travellers, are located and sent. */
#include "ops/irregular/migrate.h"

#include "base/key.h"
#include "comm/collective.h"
#include "comm/sparse.h"
#include "ops/irregular/locate.h"

#include <string.h>

typedef struct {
    hpfi_group *group;
    const hpfi_map *map;
    hpf_index count;
    /* Where the rank's part is no box, all items travel, some of them to this rank. */
    bool all_travel;
    hpfi_vector traveller; /* hpf_index: otherwise their numbers, ascending */
    hpfi_located located;
} migration;

/* The items' data, or their sizes. Item k is the bytes from `start[k]` to `start[k + 1]`, or
 * without `start` one of `size`. */
typedef struct {
    char *from, *to; /* the same in place */
    size_t size;
    size_t *start;
    hpfi_received_messages in;
    size_t below, kept; /* bytes from lower ranks, and of the items that do not travel */
} column;

static hpf_status check_items(const hpf_items *items)
{
    hpf_index bytes = 0;
    bool fits = items->size <= (size_t)HPFI_INDEX_LIMIT;

    HPFI_PASS(HPFI_CHECK_RESERVED(items, "the items"));
    if (items->count <= 0)
        return HPF_SUCCESS;
    if ((items->size == 0) == (items->sizes == NULL))
        return HPFI_FAIL(HPF_ERR_ARG, "the items need either a size or sizes, and have %s",
                         items->sizes ? "both" : "neither");
    fits = fits && hpfi_mul_fits(items->count, (hpf_index)items->size, &bytes);
    for (hpf_index k = 0; fits && items->sizes && k < items->count; k++)
        fits = items->sizes[k] <= (size_t)HPFI_INDEX_LIMIT &&
               hpfi_add_fits(bytes, (hpf_index)items->sizes[k], &bytes);
    if (!fits)
        return HPFI_FAIL(HPF_ERR_LIMIT, "a rank's items exceed the limit of 2^60 bytes");
    if (bytes > 0 && !items->data)
        return HPFI_FAIL(HPF_ERR_ARG, "the items' data is NULL");
    return HPF_SUCCESS;
}

/* False if this rank's part is not a box. */
static bool own_box(const migration *m, uint64_t first[], uint64_t count[])
{
    const hpfi_place here = hpfi_map_place(m->map, m->group->rank);

    for (int d = 0; d < m->map->ndims; d++) {
        const hpfi_dim *dim = &m->map->dim[d];
        if (!here.holds || dim->directory || !dim->contiguous)
            return false;
        first[d] = (uint64_t)hpfi_dim_first(dim, here.part[d]);
        count[d] = (uint64_t)hpfi_dim_count(dim, here.part[d]);
    }
    return true;
}

/* Checked. `copies` receives the travellers' cells, unless all travel. */
static hpf_status list_travellers(migration *m, const hpf_index cells[], hpfi_vector *copies,
                                  hpfi_element_list *list)
{
    const int ndims = m->map->ndims;
    const hpf_index items = m->count;
    uint64_t first[HPF_MAX_DIMS], count[HPF_MAX_DIMS];

    m->all_travel = items <= 0 || !cells || !own_box(m, first, count);
    for (hpf_index k = 0; !m->all_travel && k < items; k++) {
        const hpf_index *cell = cells + k * ndims;
        bool stays = true;
        for (int d = 0; d < ndims; d++)
            stays &= (uint64_t)cell[d] - first[d] < count[d];
        if (stays)
            continue;
        HPFI_PASS(HPFI_PUSH(&m->traveller, &(hpf_index){k}));
        HPFI_PASS(hpfi_vector_append(copies, cell, (size_t)ndims, sizeof *cell));
    }
    if (!m->all_travel && hpfi_list_elements(m->map, (hpf_index)m->traveller.count, copies->items,
                                             "item", list) == HPF_SUCCESS)
        return HPF_SUCCESS;
    /* This also gives a bad traveller the number that the caller knows it by. */
    return hpfi_list_elements(m->map, items, cells, "item", list);
}

static size_t start_of(const column *c, hpf_index k)
{
    return c->start ? c->start[k] : (size_t)k * c->size;
}

static hpf_index item_of(const migration *m, hpf_index traveller)
{
    return m->all_travel ? traveller : ((const hpf_index *)m->traveller.items)[traveller];
}

/* The bytes that go to owner number `g`, which are copied in runs unless `to` is NULL. */
static size_t pack(const migration *m, const column *c, hpf_index g, char *to)
{
    const hpfi_groups *owners = &m->located.owners;
    size_t packed = 0;

    for (hpf_index i = owners->start[g]; i < owners->start[g + 1];) {
        const hpf_index first = item_of(m, owners->member[i]);
        hpf_index end = first + 1;
        while (++i < owners->start[g + 1] && item_of(m, owners->member[i]) == end)
            end++;
        const size_t from = start_of(c, first), bytes = start_of(c, end) - from;
        if (to && bytes > 0)
            memcpy(to + packed, c->from + from, bytes);
        packed += bytes;
    }
    return packed;
}

/* Collective. */
static hpf_status send(const migration *m, hpf_status status, column *c)
{
    const hpfi_distinct *owner = &m->located.owners.key;
    hpfi_outgoing_message *message = NULL;
    char *packed = NULL;
    size_t bytes = 0;

    status = status == HPF_SUCCESS ? HPFI_ALLOC(message, owner->count) : status;
    if (status == HPF_SUCCESS) {
        for (hpf_index g = 0; g < owner->count; g++)
            bytes += pack(m, c, g, NULL);
        c->kept = start_of(c, m->count) - bytes;
        packed = hpfi_buffer_alloc(bytes);
        status = packed ? HPF_SUCCESS : HPF_ERR_NOMEM;
    }
    char *next = packed;
    for (hpf_index g = 0; packed && g < owner->count; next += message[g++].bytes)
        message[g] =
            (hpfi_outgoing_message){hpfi_nearest_holder(m->map, owner->value[g], m->group->rank),
                                    pack(m, c, g, next), next};
    status = hpfi_sparse_exchange(m->group, status, (size_t)owner->count, message, &c->in);
    for (size_t p = 0; p < c->in.count && c->in.message[p].peer < m->group->rank; p++)
        c->below += c->in.message[p].bytes;
    free(message);
    free(packed);
    return status;
}

/* Give `*memory` room for the result. In place, it holds the items already. */
static hpf_status make_room(const migration *m, column *c, bool in_place, void **memory)
{
    const size_t bytes = c->kept + c->in.bytes;

    if (!*memory || bytes > start_of(c, m->count)) {
        void *room = reallocarray(*memory, bytes ? bytes : 1, 1);
        if (!room)
            return HPFI_FAIL(HPF_ERR_NOMEM, "out of memory for %zu bytes", bytes);
        *memory = room;
    }
    c->to = *memory;
    c->from = in_place ? c->to : c->from;
    return HPF_SUCCESS;
}

/* The items between traveller `r` and the one before it: where they start, and their bytes. */
static size_t run_before(const migration *m, const column *c, size_t r, size_t *bytes)
{
    const hpf_index *traveller = m->traveller.items;
    const size_t from = start_of(c, r > 0 ? traveller[r - 1] + 1 : 0);

    *bytes = start_of(c, r < m->traveller.count ? traveller[r] : m->count) - from;
    return from;
}

/* Each run shifts up less than the one before. So that none is overwritten in place, those that
 * shift down are moved first to last, and the others last to first. */
static void close_gaps(const migration *m, const column *c)
{
    size_t at = c->below, bytes = 0;

    for (size_t r = 0; r <= m->traveller.count; r++, at += bytes) {
        const size_t from = run_before(m, c, r, &bytes);
        if (bytes > 0 && (at < from || (at == from && c->to != c->from)))
            memmove(c->to + at, c->from + from, bytes);
    }
    for (size_t r = m->traveller.count + 1; r-- > 0;) {
        const size_t from = run_before(m, c, r, &bytes);
        at -= bytes;
        if (bytes > 0 && at > from)
            memmove(c->to + at, c->from + from, bytes);
    }
}

static void merge(const migration *m, const column *c)
{
    if (c->kept > 0)
        close_gaps(m, c);
    memcpy(c->to, c->in.data, c->below);
    memcpy(c->to + c->below + c->kept, c->in.data + c->below, c->in.bytes - c->below);
}

/* Collective. The sizes of uneven items travel as items of their own. Nothing is stored until every
 * rank has room. */
static hpf_status move(const migration *m, hpf_status status, const hpf_items *items,
                       hpf_items *arrived)
{
    const bool uneven = items->size == 0, in_place = items == arrived;
    column data = {.from = items->data, .size = items->size};
    column sizes = {.from = (char *)items->sizes, .size = sizeof *items->sizes};
    void *new_sizes = arrived->sizes;

    if (uneven) {
        status = status == HPF_SUCCESS ? HPFI_ALLOC(data.start, m->count + 1) : status;
        for (hpf_index k = 0; data.start && k < m->count; k++)
            data.start[k + 1] = data.start[k] + items->sizes[k];
        HPFI_TRY(send(m, status, &sizes));
    }
    HPFI_TRY(send(m, status, &data));
    status = make_room(m, &data, in_place, &arrived->data);
    if (uneven && status == HPF_SUCCESS)
        status = make_room(m, &sizes, in_place, &new_sizes);
    arrived->sizes = new_sizes;
    HPFI_TRY(hpfi_agree(m->group, status));
    merge(m, &data);
    if (uneven)
        merge(m, &sizes);
    const column *counted = uneven ? &sizes : &data;
    arrived->count = (hpf_index)((counted->kept + counted->in.bytes) / counted->size);
    arrived->size = data.size;
done:
    if (status != HPF_SUCCESS && !in_place) {
        free(arrived->data);
        free(arrived->sizes);
        *arrived = (hpf_items){0};
    }
    hpfi_received_messages_free(&data.in);
    hpfi_received_messages_free(&sizes.in);
    free(data.start);
    return status;
}

hpf_status hpfi_migrate(hpfi_group *group, hpf_status local, const hpfi_map *map,
                        const hpf_items *items, const hpf_index cells[], hpf_items *arrived)
{
    migration m = {.group = group, .map = map};
    hpfi_vector copies = {0};
    hpfi_element_list list = {0};
    hpf_status status = local == HPF_SUCCESS ? check_items(items) : local;
    uint64_t fingerprint = 0;

    if (status == HPF_SUCCESS) {
        fingerprint = hpfi_hash_word(map->hash, items->size);
        m.count = items->count;
        status = list_travellers(&m, cells, &copies, &list);
    }
    HPFI_TRY(hpfi_agree_on(group, status, fingerprint, "maps or sizes of item"));
    status = move(&m, hpfi_locate(group, status, map, &list, &m.located), items, arrived);
done:
    hpfi_located_free(&m.located);
    hpfi_vector_free(&m.traveller);
    hpfi_vector_free(&copies);
    return status;
}
