/* The search for a sequence's tile and steps per pass. */
#include "sequence/tuning.h"

#include "comm/collective.h"
#include "tune/tuner.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_ROUNDS = 5,
    /* Arrays up to this size stay in the caches, where the candidate before left them its own way.
     * So a turn begins with a pass that is not timed. */
    CACHED_BYTES = 8 << 20
};

/* A knob whose turns have taken this long gets no more rounds. */
static const double ENOUGH_SECONDS = 3;

/* The candidates of each knob, as multiples of the rule's value; 0 ends a row. */
static const double FACTORS[HPFI_KNOBS][HPFI_MOST_CANDIDATES] = {
    [HPFI_KNOB_CACHE] = {0.25, 0.5, 1, 2, 4, 8},
    [HPFI_KNOB_STEPS] = {0.25, 0.5, 0.75, 1.5, 2, 4},
    [HPFI_KNOB_CELLS] = {0.25, 0.5, 2, 4}};

/* Longer passes want wider tiles, so the cache gets a second turn if the steps have changed. */
enum { CACHE_AGAIN = 2, PHASES = 4 };
static const int KNOB_OF_PHASE[PHASES] = {HPFI_KNOB_CACHE, HPFI_KNOB_STEPS, HPFI_KNOB_CACHE,
                                          HPFI_KNOB_CELLS};

typedef struct {
    hpfi_times times; /* per step */
    double spent;
} tally;

typedef struct hpfi_search {
    hpfi_result result;          /* with the winners so far */
    int64_t by_rule[HPFI_KNOBS]; /* 0 for a knob that is not to be touched */
    int phase, knob, candidates, turn;
    int value[HPFI_MOST_CANDIDATES];
    bool is_warm;
    double since;
    tally tally;
} hpfi_search;

static uint64_t hash_use(uint64_t hash, const hpfi_declaration *loop, int u)
{
    const hpf_array *array = loop->array[u];
    const hpfi_declared_use *use = &loop->use[u];
    const int64_t words[] = {use->access, (int64_t)use->offsets.count,
                             (int64_t)array->element.size};

    for (int d = 0; d < array->map->ndims; d++) {
        const hpfi_span reach =
            use->shifts && use->follows[d] >= 0 ? use->reach.span[use->follows[d]] : (hpfi_span){0};
        const int64_t layout[] = {array->view.count[d], array->view.stride[d], reach.first,
                                  reach.count};
        hash = hpfi_hash_bytes(hash, layout, sizeof layout);
    }
    return hpfi_hash_bytes(hash, words, sizeof words);
}

static const hpfi_chain *first_tiled_chain(const hpfi_sequence *sequence)
{
    const hpfi_stage *stage = sequence->stage;

    if (sequence->most_steps > 0)
        return &sequence->whole_step;
    while (!stage->pass)
        stage++;
    return &stage->chain;
}

/* A kernel has nothing but an address, so its loop's name stands for it. The details are the
 * rules' values. */
static hpfi_traits traits_of(const hpfi_sequence *sequence)
{
    const hpf_sequence_options *options = &sequence->options;
    const int64_t words[] = {options->steps_per_pass, sequence->deepest};
    hpfi_traits traits = {.key = hpfi_hash_bytes(0, words, sizeof words)};
    const hpfi_chain *chain = first_tiled_chain(sequence);
    bool tiles_are_free = true;

    traits.key = hpfi_hash_bytes(traits.key, options->tile, sizeof options->tile);
    for (const hpfi_recorded *r = sequence->loop; r < sequence->loop + sequence->loops; r++) {
        const hpfi_declaration *loop = &r->loop->declaration;
        traits.key = hpfi_hash_bytes(traits.key, r->name, strlen(r->name));
        for (int d = 0; d < loop->ndims; d++)
            traits.key = hpfi_hash_word(traits.key, (uint64_t)loop->section[d].count);
        for (int u = 0; u < loop->uses; u++) {
            const hpfi_footprint part = hpfi_array_footprint(loop->array[u]);
            traits.key = hash_use(traits.key, loop, u);
            traits.bytes = hpfi_max(traits.bytes, (int64_t)(part.end - part.begin));
        }
    }
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        tiles_are_free &= options->tile[d] == 0;
    traits.detail[HPFI_KNOB_CACHE] =
        tiles_are_free ? hpfi_tile_aim(chain, NULL, HPFI_KNOB_CACHE) : 0;
    traits.detail[HPFI_KNOB_STEPS] = options->steps_per_pass == 0 ? sequence->steps_by_rule : 0;
    traits.detail[HPFI_KNOB_CELLS] =
        tiles_are_free ? hpfi_tile_aim(chain, NULL, HPFI_KNOB_CELLS) : 0;
    return traits;
}

static void list_candidates(hpfi_search *search, int deepest)
{
    const int64_t by_rule = search->by_rule[search->knob];
    const int held = search->result.choice.knob[search->knob];
    const double most = search->knob == HPFI_KNOB_STEPS ? deepest : 1 << 30;

    search->value[0] = held;
    search->candidates = 1;
    search->turn = 0;
    search->tally.spent = 0;
    for (const double *factor = FACTORS[search->knob]; by_rule > 0 && *factor > 0; factor++) {
        const int value = (int)fmin(ceil(*factor * (double)by_rule), most);
        if (value != (held == HPFI_BY_RULE ? by_rule : held) &&
            value != search->value[search->candidates - 1])
            search->value[search->candidates++] = value;
    }
}

/* False if no knob is left that has a choice. */
static bool next_knob(hpfi_search *search, int deepest)
{
    while (++search->phase < PHASES) {
        if (search->phase == CACHE_AGAIN &&
            search->result.choice.knob[HPFI_KNOB_STEPS] == HPFI_BY_RULE)
            continue;
        search->knob = KNOB_OF_PHASE[search->phase];
        list_candidates(search, deepest);
        if (search->candidates > 1)
            return true;
    }
    return false;
}

hpf_status hpfi_search_open(hpfi_sequence *sequence)
{
    hpfi_group *group = sequence->group;
    hpfi_search search = {.phase = -1};
    bool known = false;

    if (!group->tuner || !sequence->info.tiled)
        return HPF_SUCCESS;
    hpfi_traits traits = traits_of(sequence);
    HPFI_PASS(hpfi_tuner_look_up(group, HPFI_TUNED_SEQUENCE, &traits, &search.result, &known));
    if (known)
        return hpfi_sequence_settle(sequence, &search.result.choice);
    memcpy(search.by_rule, traits.detail, sizeof search.by_rule);
    if (!hpfi_tuner_measures(group) || !next_knob(&search, sequence->deepest))
        return HPF_SUCCESS;
    const hpf_status status = HPFI_ALLOC(sequence->search, 1);
    if (sequence->search)
        *sequence->search = search;
    return hpfi_agree(group, status);
}

void hpfi_search_try(hpfi_sequence *sequence)
{
    hpfi_search *search = sequence->search;

    if (!search)
        return;
    hpfi_choice choice = search->result.choice;
    choice.knob[search->knob] = search->value[hpfi_candidate_at(search->turn, search->candidates)];
    hpfi_sequence_follow(sequence, &choice);
    search->since = MPI_Wtime();
}

static void slower(void *earlier, const void *later, const void *argument)
{
    tally *a = earlier;
    const tally *b = later;

    (void)argument;
    for (int c = 0; c < HPFI_MOST_CANDIDATES; c++)
        for (int round = 0; round < HPFI_MOST_ROUNDS; round++)
            a->times.seconds[c][round] =
                fmax(a->times.seconds[c][round], b->times.seconds[c][round]);
    a->spent = fmax(a->spent, b->spent);
}

static hpf_status conclude(hpfi_sequence *sequence)
{
    const hpfi_result result = sequence->search->result;

    free(sequence->search);
    sequence->search = NULL;
    HPFI_PASS(hpfi_sequence_settle(sequence, &result.choice));
    return hpfi_tuner_record(sequence->group, &result);
}

hpf_status hpfi_search_count(hpfi_sequence *sequence, int steps)
{
    hpfi_search *search = sequence->search;

    if (!search)
        return HPF_SUCCESS;
    search->is_warm = !search->is_warm && search->result.bytes <= CACHED_BYTES;
    if (search->is_warm)
        return HPF_SUCCESS;
    const double seconds = MPI_Wtime() - search->since;
    const int candidates = search->candidates, turn = search->turn++;
    const int rounds = search->turn / candidates;

    search->tally.times.seconds[hpfi_candidate_at(turn, candidates)][turn / candidates] =
        seconds / steps;
    search->tally.spent += seconds;
    /* An odd number of rounds has a median. */
    if (search->turn % candidates != 0 || rounds < FEWEST_ROUNDS || rounds % 2 == 0)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_allreduce(sequence->group, &search->tally, sizeof search->tally, slower, NULL));
    if (rounds < HPFI_MOST_ROUNDS && search->tally.spent < ENOUGH_SECONDS)
        return HPF_SUCCESS;
    search->result.choice.knob[search->knob] =
        search->value[hpfi_winner(&search->tally.times, rounds, 1, candidates)];
    return next_knob(search, sequence->deepest) ? HPF_SUCCESS : conclude(sequence);
}
