/* Each rank sorts its part of the list by owner, and tells each owner the distinct cells that it
 * names there. A message has one slot for each of those. */
#include "ops/irregular/inspector.h"

#include "comm/collective.h"
#include "comm/profile/record.h"
#include "comm/sparse.h"

#include <string.h>

/* One rank's points in this rank's part of the indexed array. */
typedef struct {
    hpfi_points *points;
    const hpf_index *order; /* of the last element of the list that names each */
} rank_points;

typedef struct {
    const hpfi_indexing *indexing;
    hpfi_schedule *schedule;
    hpfi_endpoint list_side, indexed_side;
    /* Storing rank by rank would not let the last element win, so owners must be told the order. */
    bool sends_order;
    hpfi_subscripts subscripts;
    hpf_index *order;
    hpfi_located located;
    hpfi_vector requests, by_rank; /* hpfi_outgoing_message, rank_points */
    hpfi_arena scratch;
} inspection;

/* The elements of the list that name one part. */
typedef struct {
    hpf_index part, count;
    const hpf_index *member;
} share;

bool hpfi_ranks_follow_element_order(const hpfi_map *map)
{
    const hpfi_rank_list *members = &map->root->members;
    bool follow = map->copies == 1 && !members->table && members->step > 0 &&
                  map->dim[map->ndims - 1].contiguous;

    for (int d = 0; d < map->ndims - 1; d++)
        follow &= map->dim[d].parts == 1;
    for (int a = 0; a < map->axes; a++)
        follow &= !map->axis[a].mirrored;
    return follow;
}

/* Without `values`, each member stands for itself. */
static hpf_status pick(hpfi_arena *arena, const hpf_index values[], const share *of,
                       hpf_index **picked)
{
    HPFI_PASS(HPFI_ARENA_ALLOC(arena, *picked, of->count));
    for (hpf_index i = 0; i < of->count; i++)
        (*picked)[i] = values ? values[of->member[i]] : of->member[i];
    return HPF_SUCCESS;
}

static hpf_status pick_points(hpfi_arena *arena, const hpf_index cells[], const share *of,
                              hpfi_points **points)
{
    hpf_index *picked = NULL;

    HPFI_PASS(HPFI_ARENA_ALLOC(arena, *points, 1));
    HPFI_PASS(pick(arena, cells, of, &picked));
    **points = (hpfi_points){.count = of->count, .cell = picked};
    return HPF_SUCCESS;
}

static hpf_status add_own(inspection *in, const share *own)
{
    hpfi_schedule *schedule = in->schedule;
    hpfi_piece piece = {.peer = schedule->rank, .elements = own->count};
    hpfi_points *listed = NULL, *indexed = NULL;
    hpf_index *order = NULL;

    HPFI_PASS(pick_points(&schedule->arena, in->subscripts.cell, own, &listed));
    HPFI_PASS(pick_points(&schedule->arena, in->located.cell, own, &indexed));
    if (in->sends_order)
        HPFI_PASS(pick(&in->scratch, in->order, own, &order));
    piece.points[in->list_side] = listed;
    piece.points[in->indexed_side] = indexed;
    HPFI_PASS(hpfi_schedule_add(schedule, HPFI_TO, &piece));
    HPFI_PASS(hpfi_schedule_add(schedule, HPFI_FROM, &piece));
    return HPFI_PUSH(&in->by_rank, (&(rank_points){indexed, order}));
}

/* A request is the distinct cells, and then the order of each if that is needed. */
static hpf_status write_request(inspection *in, const share *theirs, hpf_index slot[],
                                hpfi_outgoing_message *request, hpf_index *slots)
{
    hpfi_distinct cells = {0};
    hpf_index *words = NULL;
    hpf_status status;

    HPFI_TRY(hpfi_renumber(slot, theirs->count, &cells));
    const hpf_index length = cells.count * (1 + in->sends_order);
    HPFI_TRY(HPFI_ARENA_ALLOC(&in->scratch, words, length));
    memcpy(words, cells.value, (size_t)cells.count * sizeof *words);
    for (hpf_index i = 0; in->sends_order && i < theirs->count; i++)
        words[cells.count + slot[i]] = in->order[theirs->member[i]];
    *request = (hpfi_outgoing_message){.bytes = (size_t)length * sizeof *words, .data = words};
    *slots = cells.count;
done:
    free(cells.value);
    return status;
}

static hpf_status add_requests(inspection *in, const share *theirs, int copies)
{
    const hpfi_map *indexed = in->indexing->indexed;
    hpfi_schedule *schedule = in->schedule;
    hpfi_piece piece = {0};
    hpfi_outgoing_message request;
    hpfi_points *listed = NULL;
    hpf_index *slot = NULL;

    HPFI_PASS(pick_points(&schedule->arena, in->subscripts.cell, theirs, &listed));
    HPFI_PASS(pick(&schedule->arena, in->located.cell, theirs, &slot));
    HPFI_PASS(write_request(in, theirs, slot, &request, &piece.elements));
    listed->slot = slot;
    piece.points[in->list_side] = listed;
    for (int copy = 0; copy < copies; copy++) {
        piece.peer = request.peer =
            copies > 1 ? hpfi_part_rank(indexed, theirs->part, copy)
                       : hpfi_nearest_holder(indexed, theirs->part, schedule->rank);
        schedule->staged |= piece.peer == schedule->rank;
        HPFI_PASS(hpfi_schedule_add(schedule, in->list_side, &piece));
        HPFI_PASS(HPFI_PUSH(&in->requests, &request));
    }
    return HPF_SUCCESS;
}

/* All copies of a target must get the same bits, so then a rank treats itself as any other. */
static hpf_status deal(inspection *in)
{
    const hpfi_map *indexed = in->indexing->indexed;
    const hpfi_groups *owners = &in->located.owners;
    const int rank = in->schedule->rank, copies = in->indexing->scatters ? indexed->copies : 1;

    if (in->sends_order)
        HPFI_PASS(hpfi_subscripts_order(&in->subscripts, in->indexing->list, rank, &in->order));
    for (hpf_index g = 0; g < owners->key.count; g++) {
        const share one = {owners->key.value[g], owners->start[g + 1] - owners->start[g],
                           owners->member + owners->start[g]};
        if (copies == 1 && hpfi_nearest_holder(indexed, one.part, rank) == rank)
            HPFI_PASS(add_own(in, &one));
        else
            HPFI_PASS(add_requests(in, &one, copies));
    }
    return HPF_SUCCESS;
}

static hpf_status answer(inspection *in, const hpfi_outgoing_message *request)
{
    const hpf_index *words = request->data;
    const size_t bytes = request->bytes / (1 + in->sends_order);
    hpfi_piece piece = {.peer = request->peer, .elements = (hpf_index)(bytes / sizeof *words)};
    hpfi_points *indexed = NULL;

    HPFI_PASS(HPFI_ARENA_ALLOC(&in->schedule->arena, indexed, 1));
    indexed->count = piece.elements;
    indexed->cell = hpfi_arena_copy(&in->schedule->arena, words, bytes);
    if (!indexed->cell)
        return HPF_ERR_NOMEM;
    piece.points[in->indexed_side] = indexed;
    HPFI_PASS(hpfi_schedule_add(in->schedule, in->indexed_side, &piece));
    return HPFI_PUSH(&in->by_rank, (&(rank_points){indexed, words + piece.elements}));
}

/* `target` numbers the points of all ranks in turn. */
static hpf_status mark_overwritten(inspection *in, const hpf_index target[], hpf_index targets)
{
    const rank_points *by_rank = in->by_rank.items, *end = by_rank + in->by_rank.count;
    const hpf_index *at = target;
    hpf_index *last = NULL;

    HPFI_PASS(HPFI_ARENA_ALLOC(&in->scratch, last, targets));
    for (const rank_points *c = by_rank; c < end; c++)
        for (hpf_index i = 0; i < c->points->count; i++, at++)
            last[*at] = hpfi_max(last[*at], c->order[i]);
    at = target;
    for (const rank_points *c = by_rank; c < end; c++) {
        bool *overwritten = NULL;
        HPFI_PASS(HPFI_ARENA_ALLOC(&in->schedule->arena, overwritten, c->points->count));
        for (hpf_index i = 0; i < c->points->count; i++, at++)
            overwritten[i] = c->order[i] < last[*at];
        c->points->overwritten = overwritten;
    }
    return HPF_SUCCESS;
}

static hpf_status settle_overwrites(inspection *in)
{
    const rank_points *by_rank = in->by_rank.items;
    hpfi_distinct distinct = {0};
    hpf_index *cells = NULL, count = 0;
    hpf_status status;

    for (size_t c = 0; c < in->by_rank.count; c++)
        count += by_rank[c].points->count;
    HPFI_TRY(HPFI_ALLOC(cells, count));
    for (size_t c = 0, at = 0; c < in->by_rank.count; at += (size_t)by_rank[c++].points->count)
        memcpy(cells + at, by_rank[c].points->cell,
               (size_t)by_rank[c].points->count * sizeof *cells);
    HPFI_TRY(hpfi_renumber(cells, count, &distinct));
    status = mark_overwritten(in, cells, distinct.count);
done:
    free(cells);
    free(distinct.value);
    return status;
}

static hpf_status find_repeats(inspection *in, bool *repeats)
{
    const rank_points *by_rank = in->by_rank.items;
    uint8_t *named = NULL; /* a bit for each cell */

    HPFI_PASS(
        HPFI_ALLOC(named, hpfi_part_cells(in->indexing->indexed, in->schedule->rank) / 8 + 1));
    for (const rank_points *c = by_rank; c < by_rank + in->by_rank.count; c++)
        for (hpf_index i = 0; i < c->points->count && !*repeats; i++) {
            const hpf_index cell = c->points->cell[i];
            *repeats = named[cell / 8] >> cell % 8 & 1;
            named[cell / 8] |= (uint8_t)(1U << cell % 8);
        }
    free(named);
    return HPF_SUCCESS;
}

static hpf_status complete(inspection *in, const hpfi_received_messages *requests)
{
    bool *repeats = &in->schedule->side[in->indexed_side].repeats;

    for (size_t r = 0; r < requests->count; r++)
        HPFI_PASS(answer(in, &requests->message[r]));
    HPFI_PASS(find_repeats(in, repeats));
    if (*repeats && in->sends_order)
        HPFI_PASS(settle_overwrites(in));
    return hpfi_schedule_finish(in->schedule);
}

static hpf_status begin(inspection *in, int rank)
{
    const hpfi_indexing *indexing = in->indexing;
    const hpfi_map *map[2];

    in->list_side = indexing->scatters ? HPFI_FROM : HPFI_TO;
    in->indexed_side = hpfi_other_endpoint(in->list_side);
    map[in->list_side] = indexing->list;
    map[in->indexed_side] = indexing->indexed;
    HPFI_PASS(hpfi_schedule_create(map[HPFI_TO], map[HPFI_FROM], rank, &in->schedule));
    in->schedule->one_way = indexing->list->copies > 1 || indexing->indexed->copies > 1;
    in->sends_order = !indexing->move && (indexing->scatters || !in->schedule->one_way) &&
                      !hpfi_ranks_follow_element_order(indexing->list);
    return hpfi_subscripts_read(indexing, rank, &in->subscripts);
}

static uint64_t fingerprint_of(const hpfi_indexing *indexing)
{
    const hpf_indices *indices = indexing->indices;
    uint64_t hash = hpfi_hash_word(indexing->list->hash, indexing->indexed->hash);

    if (!indices) {
        const hpfi_move *move = indexing->move;
        hash = hpfi_hash_bytes(hash, move->span[HPFI_TO],
                               (size_t)indexing->list->ndims * sizeof(hpfi_span));
        return hpfi_hash_bytes(hash, move->span[HPFI_FROM],
                               (size_t)indexing->indexed->ndims * sizeof(hpfi_span));
    }
    hash = hpfi_hash_word(hash, indexing->scatters);
    for (int d = 0; d < indexing->indexed->ndims; d++)
        hash = hpfi_hash_word(
            hash, (uint64_t)(indices->index[d] ? indices->index[d]->serial : indices->constant[d]));
    return hpfi_hash_word(hash, indices->mask ? (uint64_t)indices->mask->serial : 0);
}

hpf_status hpfi_inspect(hpfi_runtime *runtime, hpf_status local, const hpfi_indexing *indexing,
                        hpfi_schedule **schedule)
{
    HPFI_SPEND(&runtime->group, HPFI_TIME_BUILDING);
    hpfi_group *group = &runtime->group;
    inspection in = {.indexing = indexing};
    hpfi_received_messages requests = {0};
    const uint64_t fingerprint = local == HPF_SUCCESS ? fingerprint_of(indexing) : 0;
    hpf_status status;

    HPFI_TRY(hpfi_agree_on(group, local, fingerprint, "maps or index arrays"));
    status = begin(&in, group->rank);
    status = hpfi_locate(group, status, indexing->indexed, &in.subscripts.elements, &in.located);
    status = status == HPF_SUCCESS ? deal(&in) : status;
    hpfi_subscripts_free(&in.subscripts);
    hpfi_located_free(&in.located);
    HPFI_TRY(hpfi_sparse_exchange(group, status, in.requests.count, in.requests.items, &requests));
    HPFI_TRY(hpfi_agree(group, complete(&in, &requests)));
    in.schedule->fingerprint = hpfi_hash_word(fingerprint, (uint64_t)++runtime->inspections);
    group->stats.schedules_built++;
done:
    if (status != HPF_SUCCESS)
        hpfi_schedule_release(&in.schedule);
    *schedule = in.schedule;
    free(in.order);
    hpfi_vector_free(&in.requests);
    hpfi_vector_free(&in.by_rank);
    hpfi_arena_free(&in.scratch);
    hpfi_received_messages_free(&requests);
    return status;
}

hpf_status hpfi_inspect_movement(hpfi_runtime *runtime, const hpfi_ends *ends,
                                 const hpfi_movement *movement, hpfi_schedule **schedule)
{
    hpfi_move move;
    const hpfi_indexing gather = {
        .list = ends->map[HPFI_TO], .indexed = ends->map[HPFI_FROM], .move = &move};

    return hpfi_inspect(runtime, hpfi_movement_as_move(ends, movement, &move), &gather, schedule);
}
