/* What the ranks do. The protocol is the library's: transfer.c, channel.c and allgather.c run as
 * they are, over stand-ins for the heap and the copy kernels. */
#include "plan/host/host.h"
#include "protocol/model.h"

#include <string.h>

#define memcpy model_copy
#include "comm/shm/allgather.c" /* NOLINT(bugprone-suspicious-include): to watch its copies */

/* The third is the first to use a slot again. */
enum { ROUNDS = 3, MOST_RANKS = 3, SHARES = 2, HEAP_BYTES = 4096 };

static hpfi_group groups[MOST_RANKS];

/* ---- Stand-ins. */

static alignas(HPFI_FLAG_SPACING) char heap[HEAP_BYTES];
static size_t heap_used;

bool hpfi_storage_try_shared(hpfi_group *group, size_t bytes, hpfi_storage *storage)
{
    (void)group;
    *storage = (hpfi_storage){.memory = heap + heap_used, .bytes = bytes, .shared = true};
    heap_used += bytes;
    return heap_used <= HEAP_BYTES;
}

void hpfi_storage_shrink(hpfi_group *group, hpfi_storage *storage, size_t bytes)
{
    (void)group;
    model_discard(storage->memory + bytes, storage->bytes - bytes);
    storage->bytes = bytes;
}

void hpfi_storage_free(hpfi_group *group, hpfi_storage *storage)
{
    hpfi_storage_shrink(group, storage, 0);
}

int64_t hpfi_shared_offset(const hpfi_group *group, uintptr_t begin, size_t bytes)
{
    (void)group, (void)bytes;
    return (int64_t)(begin - (uintptr_t)heap);
}

void *hpfi_calloc(size_t count, size_t size)
{
    return calloc(count, size);
}

void hpfi_idle(hpfi_group *group, hpfi_wait *wait)
{
    (void)group, (void)wait;
    model_yield();
}

/* Every message is one int for each share. */
void hpfi_copy_run_part(const hpfi_copy *copy, void *to, const void *from, int part, int parts)
{
    (void)copy;
    for (int cell = part * SHARES / parts; cell < (part + 1) * SHARES / parts; cell++)
        model_copy((int *)to + cell, (const int *)from + cell, sizeof(int));
}

void hpfi_copy_run(const hpfi_copy *copy, void *to, const void *from)
{
    hpfi_copy_run_part(copy, to, from, 0, 1);
}

/* ---- Two ranks run one plan, and then destroy it and its arrays. */

enum {
    DIRECT_TO_0 = 1,
    DIRECT_TO_1 = 2,
    NOTHING_TO_0 = 4,
    ORDERED = 8,     /* stores wait for the end */
    BLOCKED = 16,    /* between its begin and end, rank 1 waits for rank 0's end */
    TWO_ROUNDS = 32, /* enough where there is no mail */
    TRADED = 64,
    BOTH_DIRECT = DIRECT_TO_0 | DIRECT_TO_1 | TWO_ROUNDS
};

static struct pair {
    int variant;
    uint64_t ended_by_0;
    struct {
        int cells[2][SHARES]; /* by side */
        void *data[2];
        hpfi_message_part part[2], *store_order;
        hpfi_plan_message message[2];
        hpfi_host_peer peer;
        hpfi_host_exchange host;
        hpfi_exchange exchange;
    } rank[2];
} pair;

static void describe_message(int rank, hpfi_endpoint side)
{
    const int receiver = side == HPFI_TO ? rank : 1 - rank;
    const bool empty = receiver == 0 && pair.variant & NOTHING_TO_0;
    hpfi_message_part *part = &pair.rank[rank].part[side];

    pair.rank[rank].data[side] = pair.rank[rank].cells[side];
    *part = (hpfi_message_part){.message = &pair.rank[rank].message[side],
                                .copy = (hpfi_copy *)part, /* the stand-ins never look at it */
                                .origin = {[HPFI_TO] = &pair.rank[receiver].data[HPFI_TO],
                                           [HPFI_FROM] = &pair.rank[1 - receiver].data[HPFI_FROM]}};
    *part->message = (hpfi_plan_message){
        .route = pair.variant & DIRECT_TO_0 << receiver ? HPFI_DIRECT : HPFI_MAILBOX,
        .part = part,
        .parts = !empty,
        .bytes = empty ? 0 : SHARES * sizeof(int)};
    pair.rank[rank].peer.message[side] =
        (hpfi_host_message){.common = part->message, .shares = SHARES};
}

static void prepare_pair(int variant)
{
    pair = (struct pair){.variant = variant};
    heap_used = 0;
    for (int rank = 0; rank < 2; rank++) {
        hpfi_host_peer *peer = &pair.rank[rank].peer;
        const hpfi_plan_message *in = &pair.rank[rank].message[HPFI_TO];
        if (groups[rank].retired.next)
            hpfi_channels_abandon(&groups[rank]);
        hpfi_list_init(&groups[rank].retired);
        describe_message(rank, HPFI_TO);
        describe_message(rank, HPFI_FROM);
        peer->channel = hpfi_channel_open(&groups[rank], in->bytes, &(int64_t){0});
        peer->channel->trades_buffers = variant & TRADED;
        pair.rank[rank].store_order = &pair.rank[rank].part[HPFI_TO];
        pair.rank[rank].host =
            (hpfi_host_exchange){.peer = peer, .end = peer + 1, .stores_late = variant & ORDERED};
        pair.rank[rank].exchange = (hpfi_exchange){.group = &groups[rank],
                                                   .state = &pair.rank[rank].host,
                                                   .hazards.ordered = variant & ORDERED,
                                                   .parts[HPFI_TO] = in->parts,
                                                   .store_order = &pair.rank[rank].store_order};
    }
    for (int rank = 0; rank < 2; rank++)
        pair.rank[rank].peer.channel->theirs = pair.rank[1 - rank].peer.channel->mine;
}

static void run_exchange(int rank, int round)
{
    hpfi_exchange *exchange = &pair.rank[rank].exchange;
    const bool blocked = pair.variant & BLOCKED;
    hpfi_wait wait = {0};

    exchange->runs++;
    hpfi_transfer_start(exchange);
    while (blocked && rank == 1 &&
           model_load(&pair.ended_by_0, MODEL_RELAXED, "") < (uint64_t)round)
        model_yield();
    for (hpfi_transfer_advance(exchange, &wait); !pair.rank[rank].host.transferred;
         hpfi_transfer_advance(exchange, &wait))
        model_yield();
    if (blocked && rank == 0)
        model_store(&pair.ended_by_0, (uint64_t)round, MODEL_RELAXED, "");
}

static void run_pair(int rank)
{
    int(*cells)[SHARES] = pair.rank[rank].cells, found[SHARES];

    for (int round = 1; round <= (pair.variant & TWO_ROUNDS ? 2 : ROUNDS); round++) {
        hpfi_copy_run(NULL, cells[HPFI_FROM], (const int[SHARES]){round, -round});
        hpfi_copy_run(NULL, cells[HPFI_TO], (const int[SHARES]){0});
        run_exchange(rank, round);
        hpfi_copy_run(NULL, found, cells[HPFI_TO]);
        if (pair.rank[rank].message[HPFI_TO].parts > 0)
            model_require(found[0] == round && found[1] == -round);
    }
    hpfi_channel_close(&groups[rank], &pair.rank[rank].peer.channel);
    model_discard(cells, sizeof pair.rank[rank].cells);
    /* Opening another frees the old inbox, if the peer has closed its end. */
    hpfi_channel_discard(&groups[rank],
                         &(hpfi_channel *){hpfi_channel_open(&groups[rank], 0, &(int64_t){0})});
}

/* ---- Ranks gather through shared memory. */

static void prepare_allgather(int ranks)
{
    static hpfi_allgather_slot slots[MOST_RANKS][2];
    static hpfi_shm_allgather gathers[MOST_RANKS];

    for (int rank = 0; rank < ranks; rank++) {
        gathers[rank] = (hpfi_shm_allgather){.slots = {slots[0], slots[1], slots[2]}};
        groups[rank].rank = rank;
        groups[rank].size = ranks;
        groups[rank].shm_allgather = &gathers[rank];
    }
}

static void run_allgather(int rank)
{
    int all[MOST_RANKS];

    for (int round = 1; round <= ROUNDS; round++) {
        hpfi_shm_allgather_run(&groups[rank], &(int){round * MOST_RANKS + rank}, sizeof(int), all,
                               sizeof(int));
        for (int other = 0; other < groups[rank].size; other++)
            model_require(all[other] == round * MOST_RANKS + other);
    }
}

const model_scenario model_scenarios[] = {
    {"mailbox", 2, 3, prepare_pair, run_pair, 0},
    {"mailbox_one_way", 2, 2, prepare_pair, run_pair, NOTHING_TO_0},
    {"mailbox_ordered", 2, 2, prepare_pair, run_pair, ORDERED},
    {"traded", 2, 2, prepare_pair, run_pair, TRADED},
    {"traded_ordered", 2, 2, prepare_pair, run_pair, TRADED | ORDERED},
    {"traded_and_direct", 2, 1, prepare_pair, run_pair, TRADED | DIRECT_TO_0},
    {"direct_one_way", 2, 2, prepare_pair, run_pair, DIRECT_TO_1 | NOTHING_TO_0 | TWO_ROUNDS},
    {"direct_and_mailbox", 2, 1, prepare_pair, run_pair, DIRECT_TO_0},
    {"direct", 2, 1, prepare_pair, run_pair, BOTH_DIRECT},
    {"direct_with_peer_blocked", 2, 1, prepare_pair, run_pair, BOTH_DIRECT | BLOCKED},
    {"allgather_of_2", 2, 3, prepare_allgather, run_allgather, 2},
    {"allgather_of_3", 3, 0, prepare_allgather, run_allgather, 3},
    {0}};
