/* Cutting the queue into lists of loops that repeat, and running those as cached sequences. */
#include "sequence/queue.h"

#include "comm/collective.h"
#include "sequence/profile.h"
#include "sequence/sequence.h"

enum {
    LONGEST_STEP = 128,
    /* Fewer loops that repeat gain more by sharing tiles with those around them. */
    FEWEST_REPEATING = 8,
    /* For each loop of a step. Finding that tiles do not pay takes about 1% of their time. */
    ITERATIONS_WORTH_PLANNING = 1 << 20,
    /* For each run that has waited in vain, a loop has this many that do not wait. */
    PAUSE = 32
};

/* Consecutive loops of the queue: `steps` times the same `loops`. */
typedef struct {
    int first, loops, steps;
} repeats;

/* Those that reach farthest from `first`, with the shortest step. */
static repeats find_repeats(const hpfi_queue *queue, int first)
{
    const hpfi_waiting_loop *loop = &queue->loop[first];
    const int left = queue->count - first;
    repeats best = {first, 1, 1};

    for (int loops = 1; loops <= LONGEST_STEP && 2 * loops <= left; loops++) {
        int end = loops;
        while (end < left && loop[end].identity == loop[end - loops].identity)
            end++;
        if (end >= 2 * loops && end - end % loops > best.loops * best.steps)
            best = (repeats){first, loops, end / loops};
        if (end == left)
            break;
    }
    return best;
}

static hpf_status run_in_turn(const hpfi_queue *queue, repeats list)
{
    for (int l = list.first; l < list.first + list.loops * list.steps; l++)
        HPFI_PASS(hpfi_run_alone(queue->loop[l].entry->other, &queue->call[l], 0));
    return HPF_SUCCESS;
}

/* A list is planned once it has come twice, and has run long enough to bear the cost. */
static bool is_worth_planning(hpfi_queue *queue, repeats list, uint64_t hash)
{
    const size_t slot = hash % HPFI_QUEUE_LISTS;
    const bool is_known = queue->unplanned[slot].hash == hash;
    double iterations = is_known ? queue->unplanned[slot].iterations : 0;

    for (int l = list.first; l < list.first + list.loops * list.steps; l++)
        iterations += queue->loop[l].iterations;
    const bool is_worth = (is_known || list.steps > 1) &&
                          iterations >= (double)list.loops * ITERATIONS_WORTH_PLANNING;
    queue->unplanned[slot].hash = hash;
    queue->unplanned[slot].iterations = is_worth ? 0 : iterations;
    return is_worth || queue->runtime->group.settings.queue == HPFI_QUEUE_ALL;
}

static void destroy_sequence(void *sequence)
{
    hpfi_sequence_free(sequence);
    free(sequence);
}

/* The entry outlasts a loop that leaves the cache, but its key is then never asked for again. */
static hpf_status add_entry(hpfi_runtime *runtime, const hpfi_key *key, int count,
                            hpfi_loop *const loops[], hpfi_cached **entry)
{
    hpfi_sequence *sequence = NULL;

    HPFI_PASS(hpfi_cache_add(runtime, key, hpfi_lru_hash(key), entry));
    HPFI_PASS(HPFI_ALLOC(sequence, 1));
    (*entry)->other = sequence;
    (*entry)->destroy_other = destroy_sequence;
    for (int l = 0; l < count; l++)
        for (int u = 0; u < loops[l]->declaration.uses; u++)
            HPFI_PASS(hpfi_cache_depend_on(*entry, loops[l]->declaration.array[u]));
    return HPF_SUCCESS;
}

static hpf_status plan(hpfi_queue *queue, repeats list, const hpfi_key *key, hpfi_cached **entry)
{
    static const hpf_sequence_options by_rule,
        smallest = {.steps_per_pass = 3, .tile = {5, 3, 2, 2, 2, 2, 2}};
    hpfi_runtime *runtime = queue->runtime;
    hpfi_loop *loops[LONGEST_STEP];

    for (int l = 0; l < list.loops; l++)
        loops[l] = queue->loop[list.first + l].entry->other;
    const hpf_status status =
        hpfi_agree(&runtime->group, add_entry(runtime, key, list.loops, loops, entry));
    if (status != HPF_SUCCESS && *entry)
        hpfi_lru_drop(&(*entry)->lru);
    HPFI_PASS(status);
    return hpfi_sequence_init_borrowing(
        (*entry)->other, list.loops, loops, &queue->call[list.first],
        runtime->group.settings.queue == HPFI_QUEUE_ALL ? &smallest : &by_rule, list.steps == 1);
}

static hpf_status run_tiled(hpfi_sequence *sequence, int steps, const hpfi_call calls[])
{
    hpfi_sequence_set_calls(sequence, calls);
    HPFI_SCOPE(HPFI_RECORDS(sequence->group), hpfi_sequence_scope(sequence));
    if (scope.row)
        hpfi_sequence_note_limits(sequence, scope.row);
    return hpfi_sequence_run_steps(sequence, 0, steps);
}

/* A loop that has shared tiles in any list goes on waiting for that one. */
static void note_gain(hpfi_queue *queue, repeats list, bool tiled)
{
    const bool keeps_on = tiled || queue->runtime->group.settings.queue == HPFI_QUEUE_ALL;

    queue->tiled += tiled ? (int64_t)list.loops * list.steps : 0;
    for (int l = list.first; l < list.first + list.loops; l++) {
        hpfi_loop *loop = queue->loop[l].entry->other;
        loop->deferrable.has_gained |= keeps_on;
        loop->deferrable.pause = loop->deferrable.has_gained ? 0 : (int64_t)PAUSE * list.steps;
    }
}

/* A run makes passes and plans as it needs them, so the entry may grow. */
static hpf_status run_entry(hpfi_queue *queue, repeats list, hpfi_cached *entry, bool is_new)
{
    hpfi_sequence *sequence = entry->other;
    const hpf_stats *stats = &queue->runtime->group.stats;
    const int64_t made = stats->plans_built + sequence->passes_made;

    entry->in_use = true;
    note_gain(queue, list, sequence->info.tiled);
    HPFI_PASS(sequence->info.tiled ? run_tiled(sequence, list.steps, &queue->call[list.first])
                                   : run_in_turn(queue, list));
    if (is_new || stats->plans_built + sequence->passes_made != made)
        HPFI_PASS(hpfi_cache_charge(entry, hpfi_sequence_bytes(sequence)));
    entry->in_use = false;
    return HPF_SUCCESS;
}

static hpf_status run_list(hpfi_queue *queue, repeats list)
{
    hpfi_runtime *runtime = queue->runtime;
    hpfi_key key;
    hpf_status status;

    if (list.loops == 0)
        return HPF_SUCCESS;
    hpfi_key_init(&key);
    hpfi_key_add_text(&key, list.steps == 1 ? "a step" : "steps");
    for (int l = 0; l < list.loops; l++)
        hpfi_key_add(&key, queue->loop[list.first + l].identity);
    const uint64_t hash = hpfi_lru_hash(&key);
    HPFI_TRY(key.incomplete ? HPF_ERR_NOMEM : HPF_SUCCESS);
    hpfi_history_add(&runtime->group.history, hpfi_hash_word(hash, (uint64_t)list.steps));
    hpfi_cached *entry = hpfi_cached_of(hpfi_lru_find(&runtime->cache, &key, hash, NULL, NULL));
    const bool is_new =
        !entry && list.loops * list.steps > 1 && is_worth_planning(queue, list, hash);
    if (is_new)
        HPFI_TRY(plan(queue, list, &key, &entry));
    status = entry ? run_entry(queue, list, entry, is_new) : run_in_turn(queue, list);
done:
    hpfi_key_free(&key);
    return status;
}

hpf_status hpfi_queue_run(hpfi_queue *queue, bool all, int *count)
{
    int done = 0;

    queue->runtime->group.loop_calls++;
    for (int next = 0; next < queue->count;) {
        const repeats found = find_repeats(queue, next);
        const int length = found.loops * found.steps;
        if (found.steps > 1 && (length >= FEWEST_REPEATING || length == queue->count - done)) {
            HPFI_PASS(run_list(queue, (repeats){done, next - done, 1}));
            HPFI_PASS(run_list(queue, found));
            done = next += length;
        } else if (++next - done == LONGEST_STEP) {
            HPFI_PASS(run_list(queue, (repeats){done, next - done, 1}));
            done = next;
        }
    }
    *count = all || done == 0 ? queue->count : done;
    return run_list(queue, (repeats){done, *count - done, 1});
}
