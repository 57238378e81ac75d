/* A port of NASA's IS: rank integer keys. The keys are cut into shares, one for each thread of each
 * rank. Each iteration counts them in buckets of values, deals out runs of buckets so that the
 * loads are even, moves every key to the share that has its bucket, and ranks it there. */
#include "nas/common.h"

#include <hpfrt/kernel.h>
#include <stdlib.h>
#include <string.h>

enum { ITERATIONS = 10, PROBES = 5, BUCKET_BITS = 10, BUCKETS = 1 << BUCKET_BITS, NO_KEY = -1 };

/* In iteration t, the key at `index` has `base + slope * t + offset` keys below it. */
typedef struct {
    int32_t index, base, slope, offset;
} probe;

typedef struct {
    hpf_index keys, bound;
    probe probes[PROBES];
} problem;

/* clang-format off */
static const problem classes[NAS_CLASSES] = {
    {1 << 16, 1 << 11, {{48427, 0, 1, 0}, {17148, 18, 1, 0}, {23627, 346, 1, 0},
                        {62548, 64917, -1, 0}, {4431, 65463, -1, 0}}},
    {1 << 20, 1 << 16, {{357773, 1249, 1, -2}, {934767, 11698, 1, -2}, {875723, 1039987, -1, 0},
                        {898999, 1043896, -1, 0}, {404505, 1048018, -1, 0}}},
    {1 << 23, 1 << 19, {{2112377, 104, 1, -1}, {662041, 17523, 1, -1}, {5336171, 123928, 1, -1},
                        {3642833, 8288932, -1, 1}, {4250760, 8388264, -1, 1}}},
    {1 << 25, 1 << 21, {{41869, 33422937, -1, 0}, {812306, 10244, 1, 0}, {5102857, 59149, 1, 0},
                        {18232239, 33135281, -1, 0}, {26860214, 99, 1, 0}}}};
/* clang-format on */

typedef struct {
    hpf_context *context;
    problem size;
    int shift; /* from a key to its bucket */
    /* Key number n is key(n % length, n / length). */
    hpf_index shares, length;
    hpf_array *key;
    hpf_array *count; /* (bucket, share) */
    /* The deal: share s gets the buckets from cut[s] up to cut[s + 1]. */
    hpf_index *cut;
    int32_t below[BUCKETS + 1]; /* the keys in all lower buckets */
    /* (slot, to, from): lists that end with NO_KEY, held by the senders and by the receivers. */
    hpf_array *sent, *received;
    /* (value - the share's least, share): how many keys are below this value. */
    hpf_array *less;
    hpf_index slots, values;
} ranking;

/* A loop takes one share at a time, so its kernel sees all of the other dimensions. */
#define FOR_SHARES(box, s) for (hpf_index s = (box)->lo[1]; s <= (box)->hi[1]; s++)
#define MINE "[:, j]"
#define FROM_ME "[:, :, j]"
#define TO_ME "[:, j, :]"

static void run_on_shares(ranking *is, hpf_loop loop)
{
    loop.argument = is;
    loop.home = hpf_array_map(is->count);
    loop.whole[0] = true;
    hpf_loop_run(&loop);
}

/* Its dimensions after the first have one index for each share. */
static hpf_array *per_share(const ranking *is, const char *name, hpf_index extent, int ndims,
                            const char *distribution)
{
    const hpf_bounds bounds[] = {{0, extent - 1}, {0, is->shares - 1}, {0, is->shares - 1}};
    hpf_map *map;
    hpf_array *array;

    hpf_map_create(is->context, ndims, bounds, distribution, &map);
    hpf_array_create(map, HPF_INT32, &(hpf_array_options){.name = name}, &array);
    hpf_map_destroy(&map);
    return array;
}

static hpf_index keys_of(const ranking *is, hpf_index share)
{
    const hpf_index left = is->size.keys - share * is->length;

    return left < is->length ? left : is->length;
}

static void generate(const hpf_box *box)
{
    enum { BATCH = 1024 };
    const ranking *is = box->argument;
    const double scale = (double)is->size.bound / 4;
    double r[4 * BATCH];
    HPF_FIELDS(box, int32_t, key);

    FOR_SHARES(box, s) {
        uint64_t state = nas_jump(NAS_SEED, 4 * s * is->length);

        for (hpf_index first = 0; first < is->length; first += BATCH) {
            nas_random_fill(&state, 4 * BATCH, r);
            for (hpf_index i = 0; i < BATCH && first + i < is->length; i++)
                HPF_AT(key, first + i, s) =
                    (int32_t)(scale * (r[4 * i] + r[4 * i + 1] + r[4 * i + 2] + r[4 * i + 3]));
        }
    }
}

static void count_buckets(const hpf_box *box)
{
    const ranking *is = box->argument;
    const int shift = is->shift;
    HPF_FIELDS(box, int32_t, count, key);

    FOR_SHARES(box, s) {
        int32_t *restrict in_bucket = memset(&HPF_AT(count, 0, s), 0, BUCKETS * sizeof(int32_t));

#pragma GCC unroll 4
        for (hpf_index i = 0, end = keys_of(is, s); i < end; i++)
            in_bucket[HPF_AT(key, i, s) >> shift]++;
        hpf_partial_add(box, 0, in_bucket, 1);
    }
}

/* Every rank makes the same deal. Returns the most values that a share gets. */
static hpf_index deal_buckets(ranking *is, const int32_t total[BUCKETS])
{
    hpf_index most = 0;

    for (int b = 0; b < BUCKETS; b++)
        is->below[b + 1] = is->below[b] + total[b];
    for (hpf_index s = 1, b = 0; s <= is->shares; s++) {
        while (b < BUCKETS && (s == is->shares || is->below[b] < s * is->length))
            b++;
        is->cut[s] = b;
        most = b - is->cut[s - 1] > most ? b - is->cut[s - 1] : most;
    }
    return most << is->shift;
}

static void measure_lists(const hpf_box *box)
{
    const ranking *is = box->argument;
    HPF_FIELDS(box, int32_t, count);

    FOR_SHARES(box, from)
        for (hpf_index to = 0; to < is->shares; to++) {
            int64_t slots = 1;

            for (hpf_index b = is->cut[to]; b < is->cut[to + 1]; b++)
                slots += HPF_AT(count, b, from);
            hpf_partial_add(box, 0, &slots, 1);
        }
}

/* The arrays grow with a little to spare, so that a slightly different deal still fits. */
static void make_room(ranking *is, hpf_index slots, hpf_index values)
{
    if (slots > is->slots) {
        is->slots = slots + slots / 64 + 64;
        hpf_array_destroy(&is->sent);
        hpf_array_destroy(&is->received);
        is->sent = per_share(is, "sent", is->slots, 3, "(*, *, BLOCK)");
        is->received = per_share(is, "received", is->slots, 3, "(*, BLOCK, *)");
    }
    if (values > is->values) {
        is->values = values + (1 << is->shift);
        hpf_array_destroy(&is->less);
        is->less = per_share(is, "less", is->values, 2, "(*, BLOCK)");
    }
}

/* A list is in the order of the buckets, so its receiver counts in a small table at a time. */
static void fill_lists(const hpf_box *box)
{
    const ranking *is = box->argument;
    const int shift = is->shift;
    int32_t *next[BUCKETS];
    HPF_FIELDS(box, int32_t, sent, count, key);

    FOR_SHARES(box, from) {
        for (hpf_index to = 0; to < is->shares; to++) {
            int32_t *slot = &HPF_AT(sent, 0, to, from);

            for (hpf_index b = is->cut[to]; b < is->cut[to + 1]; b++) {
                next[b] = slot;
                slot += HPF_AT(count, b, from);
            }
            *slot = NO_KEY;
        }
#pragma GCC unroll 4
        for (hpf_index i = 0, end = keys_of(is, from); i < end; i++) {
            const int32_t value = HPF_AT(key, i, from);
            int32_t *slot = next[value >> shift]++;

            __builtin_prefetch(slot + 16, 1); /* the processor cannot follow so many streams */
            *slot = value;
        }
    }
}

static void rank_received(const hpf_box *box)
{
    const ranking *is = box->argument;
    HPF_FIELDS(box, int32_t, less, received);

    FOR_SHARES(box, s) {
        const hpf_index least = is->cut[s] << is->shift, values = is->values;
        int32_t *restrict table = memset(&HPF_AT(less, 0, s), 0, (size_t)values * sizeof(int32_t));
        int32_t below = is->below[is->cut[s]];

        for (hpf_index from = 0; from < is->shares; from++)
            for (const int32_t *key = &HPF_AT(received, 0, s, from); *key != NO_KEY; key++)
                table[*key - least]++;
        for (hpf_index v = 0; v < values; v++) {
            const int32_t equal = table[v];
            table[v] = below;
            below += equal;
        }
    }
}

static void set_key(ranking *is, hpf_index number, hpf_index value)
{
    hpf_put(is->key, (hpf_index[]){number % is->length, number / is->length},
            &(int32_t){(int32_t)value});
}

static int32_t rank_of_key(const ranking *is, hpf_index number)
{
    int32_t value, rank;
    hpf_index s = 0;

    hpf_get(is->key, (hpf_index[]){number % is->length, number / is->length}, &value);
    while (value >> is->shift >= is->cut[s + 1])
        s++;
    hpf_get(is->less, (hpf_index[]){value - (is->cut[s] << is->shift), s}, &rank);
    return rank;
}

static void rank_keys(ranking *is, int t)
{
    int32_t total[BUCKETS];
    int64_t slots;

    set_key(is, t, t);
    set_key(is, t + ITERATIONS, is->size.bound - t);
    run_on_shares(is,
                  (hpf_loop){.kernel = count_buckets,
                             .use = {HPF_WRITES(is->count), HPF_READS_AT(is->key, MINE)},
                             .reduction = {{total, BUCKETS, .type = HPF_INT32, .op = HPF_SUM}}});
    const hpf_index values = deal_buckets(is, total);
    run_on_shares(is, (hpf_loop){.kernel = measure_lists,
                                 .use = {HPF_READS(is->count)},
                                 .reduction = {{&slots, .type = HPF_INT64, .op = HPF_MAX}}});
    make_room(is, slots, values);
    run_on_shares(is, (hpf_loop){.kernel = fill_lists,
                                 .use = {HPF_UPDATES_AT(is->sent, FROM_ME), HPF_READS(is->count),
                                         HPF_READS_AT(is->key, MINE)}});
    hpf_assign(is->received, NULL, is->sent, NULL); /* the all-to-all */
    run_on_shares(
        is, (hpf_loop){.kernel = rank_received,
                       .use = {HPF_WRITES_AT(is->less, MINE), HPF_READS_AT(is->received, TO_ME)}});
}

/* Slots without a key go to the spare place after the last. This uses up the ranks. */
static void place_keys(const hpf_box *box)
{
    const ranking *is = box->argument;
    HPF_FIELDS(box, int32_t, place, less, received);

    FOR_SHARES(box, s)
        for (hpf_index from = 0; from < is->shares; from++) {
            const hpf_index least = is->cut[s] << is->shift;
            hpf_index slot = 0;

            for (; HPF_AT(received, slot, s, from) != NO_KEY; slot++)
                HPF_AT(place, slot, s, from) =
                    HPF_AT(less, HPF_AT(received, slot, s, from) - least, s)++;
            for (; slot < is->slots; slot++)
                HPF_AT(place, slot, s, from) = (int32_t)is->size.keys;
        }
}

static void sum_keys(const hpf_box *box)
{
    const ranking *is = box->argument;
    int64_t sum = 0;
    HPF_FIELDS(box, int32_t, key);

    FOR_SHARES(box, s)
        for (hpf_index i = 0; i < keys_of(is, s); i++)
            sum += HPF_AT(key, i, s);
    hpf_partial_add(box, 0, &sum, 1);
}

static void check_order(const hpf_box *box)
{
    HPF_FIELDS(box, int32_t, sorted);
    HPF_FOR_REDUCE(box, (i), ((SUM, int64_t, faults), (SUM, int64_t, sum)), {
        faults += HPF_AT(sorted, i) == NO_KEY || HPF_AT(sorted, i) < HPF_AT(sorted, i - 1);
        sum += HPF_AT(sorted, i);
    });
}

/* Move each key to the place that the ranks give it. Every place must be filled, in order, with
 * keys that have the sum of those sent. */
static bool ranks_sort_the_keys(ranking *is)
{
    hpf_array *place = per_share(is, "place", is->slots, 3, "(*, BLOCK, *)"), *sorted;
    hpf_map *line;
    int64_t faults, sum_before, sum_after;

    hpf_map_create(is->context, 1, &(hpf_bounds){0, is->size.keys}, "(BALANCED)", &line);
    hpf_array_create(line, HPF_INT32, &(hpf_array_options){.shadow = {{.lo = 1}}}, &sorted);
    hpf_fill(sorted, NULL, &(int32_t){NO_KEY});
    run_on_shares(is, (hpf_loop){.kernel = sum_keys,
                                 .use = {HPF_READS_AT(is->key, MINE)},
                                 .reduction = {{&sum_before, .type = HPF_INT64, .op = HPF_SUM}}});
    run_on_shares(is,
                  (hpf_loop){.kernel = place_keys,
                             .use = {HPF_WRITES_AT(place, TO_ME), HPF_UPDATES_AT(is->less, MINE),
                                     HPF_READS_AT(is->received, TO_ME)}});
    hpf_scatter(sorted, is->received, &(hpf_indices){.index = {place}}, HPF_COPY);
    hpf_loop_run(&(hpf_loop){.kernel = check_order,
                             .section = &(hpf_range){0, is->size.keys - 1, 1},
                             .use = {HPF_READS_AT(sorted, "(-1:0)")},
                             .reduction = {{&faults, .type = HPF_INT64, .op = HPF_SUM},
                                           {&sum_after, .type = HPF_INT64, .op = HPF_SUM}}});
    return faults == 0 && sum_after == sum_before;
}

int main(int argc, char **argv)
{
    nas_run run = nas_start(argc, argv, "is", "A port of NASA's IS: ranking integer keys.");
    ranking is = {.context = run.context,
                  .size = classes[run.problem],
                  .shares = (hpf_index)run.threads * hpf_context_size(run.context)};

    is.shift = __builtin_ctzll((unsigned long long)is.size.bound) - BUCKET_BITS;
    is.length = (is.size.keys + is.shares - 1) / is.shares;
    is.cut = nas_allocate((size_t)is.shares + 1, sizeof *is.cut);
    is.key = per_share(&is, "key", is.length, 2, "(*, BLOCK)");
    is.count = per_share(&is, "count", BUCKETS, 2, "(*, BLOCK)");
    run_on_shares(&is, (hpf_loop){.kernel = generate, .use = {HPF_WRITES_AT(is.key, MINE)}});
    rank_keys(&is, 1); /* the benchmark's warm-up */

    nas_clock_start(&run);
    for (int t = 1; t <= ITERATIONS; t++) {
        rank_keys(&is, t);
        for (const probe *p = is.size.probes; p < is.size.probes + PROBES; p++)
            nas_verify_that(&run, "the rank of a probed key",
                            rank_of_key(&is, p->index) == p->base + p->slope * t + p->offset);
    }
    nas_clock_stop(&run);

    nas_verify_that(&run, "the order of the sorted keys", ranks_sort_the_keys(&is));
    free(is.cut);
    return nas_finish(&run, ITERATIONS * (double)is.size.keys);
}
