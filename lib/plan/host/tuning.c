/* A plan that is being tuned. It is bound for all its candidates at the commit, so changing to one
 * allocates nothing, cannot fail and needs no message.
 *
 * Ranks learn the winner at different runs (tune/plan_search.h), and the two ends of a message must
 * change in the same one. So after the trials, every begin tells each peer whether this rank knows,
 * and the end takes the peer's word. A pair changes in the run after both said yes. That word is
 * sent in the peer's begin, so an end still waits for nothing else.
 *
 * Timing a plan's candidates in its own runs, and changing to the winner pair by pair. */
#include "plan/host/internal.h"

#include "base/threads.h"
#include "comm/collective.h"
#include "comm/shm/node.h"
#include "plan/host/route.h"
#include "tune/tuner.h"

/* With more traffic than this, one copy beats two by far, and spare buffers would take too much. */
enum { MOST_SPARE_BYTES = 64 << 20 };

typedef struct {
    char knows[2]; /* the peer's word and this rank's, by side */
} word;

typedef struct hpfi_trial {
    hpfi_plan_search *search;
    double *seconds; /* of this run's candidate, or NULL */
    double since;
    bool running;          /* the clock */
    word *word;            /* for each peer */
    hpfi_request *request; /* two for each */
    size_t requests;
} hpfi_trial;

static uint64_t hash_array(uint64_t hash, const hpf_array *array)
{
    const size_t bytes = (size_t)array->map->ndims * sizeof(hpf_index);
    const int64_t words[] = {array->element.type, (int64_t)array->element.size, array->exposed};

    hash = hpfi_hash_bytes(hash, array->view.count, bytes);
    hash = hpfi_hash_bytes(hash, array->view.stride, bytes);
    return hpfi_hash_bytes(hash, words, sizeof words);
}

static uint64_t hash_part(uint64_t hash, const hpfi_message_part *part)
{
    const hpfi_piece *piece = part->piece;
    const int64_t words[] = {piece->peer, (int64_t)part->bytes, part->entry->op};

    for (const hpfi_line *line = piece->line; line && line < piece->line + piece->lines; line++) {
        const hpfi_line_side *to = &line->side[HPFI_TO], *from = &line->side[HPFI_FROM];
        const int64_t loop[] = {line->count, line->runs, to->dim, to->step, from->dim, from->step};
        hash = hpfi_hash_bytes(hash, loop, sizeof loop);
    }
    return hpfi_hash_bytes(hash, words, sizeof words);
}

/* Its details are how many values of each knob are worth a trial. */
static hpfi_traits traits_of(const hpfi_exchange *exchange)
{
    const hpfi_group *group = exchange->group;
    hpfi_traits traits = {.key = 2U * exchange->hazards.ordered + exchange->hazards.reads_writes};

    for (size_t e = 0; e < exchange->entries; e++)
        for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
            traits.key = hash_array(traits.key, exchange->entry[e].array[side]);
    for (size_t s = 0; s < exchange->parts[HPFI_TO]; s++) {
        const hpfi_message_part *part = &exchange->part[HPFI_TO][s];
        traits.key = hash_part(traits.key, part);
        traits.bytes += (int64_t)part->bytes;
        if (hpfi_threads() > 1 && part->bytes >= 2 * HPFI_LEAST_THREAD_BYTES)
            traits.detail[HPFI_KNOB_THREADS] = HPFI_MANY_THREADS;
    }
    for (const hpfi_peer *peer = exchange->peer; peer < exchange->peer + exchange->peers; peer++) {
        const hpfi_plan_message *in = &peer->message[HPFI_TO];
        const bool shares = hpfi_shares_memory(group, peer->rank);
        traits.key = hpfi_hash_word(traits.key, shares);
        if (!shares && hpfi_styles_differ(in))
            traits.detail[HPFI_KNOB_MESSAGES] = HPFI_PIPELINED_CUT;
        if (shares && group->settings.transport == HPFI_AUTO && hpfi_may_go_direct(exchange, in))
            traits.detail[HPFI_KNOB_ROUTE] = HPFI_MAILBOX;
    }
    return traits;
}

static void choose_for_all(hpfi_exchange *exchange, const hpfi_choice *choice)
{
    hpfi_host_exchange *host = hpfi_host_of(exchange);

    host->choice = *choice;
    for (hpfi_host_peer *peer = host->peer; peer < host->end; peer++)
        peer->choice = *choice;
}

static hpf_status enter(hpfi_exchange *exchange, hpfi_plan_search *search)
{
    hpfi_host_exchange *host = hpfi_host_of(exchange);
    hpfi_trial *trial = NULL;

    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, trial, 1));
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, trial->word, exchange->peers));
    HPFI_PASS(HPFI_ARENA_ALLOC(&exchange->arena, trial->request, 2 * exchange->peers));
    trial->search = search;
    host->trial = trial;
    host->tries_routes = hpfi_plan_search_tries(search, HPFI_KNOB_ROUTE);
    host->tries_batches = hpfi_plan_search_tries(search, HPFI_KNOB_MESSAGES);
    return HPF_SUCCESS;
}

hpf_status hpfi_trial_prepare(hpfi_exchange *exchange)
{
    hpfi_plan_search *search = NULL;
    hpfi_result result;
    int values[HPFI_KNOBS], choices = 0;
    bool known = false;

    if (!exchange->group->tuner)
        return HPF_SUCCESS;
    hpfi_traits traits = traits_of(exchange);
    HPFI_PASS(hpfi_tuner_look_up(exchange->group, HPFI_TUNED_PLAN, &traits, &result, &known));
    choose_for_all(exchange, &result.choice);
    for (int k = 0; k < HPFI_KNOBS; k++) {
        const bool affordable = k == HPFI_KNOB_THREADS || traits.bytes <= MOST_SPARE_BYTES;
        choices += values[k] = affordable ? (int)traits.detail[k] : 0;
    }
    if (!known && choices > 0)
        HPFI_PASS(hpfi_tuner_search(exchange->group, &result, values, &search));
    return search ? hpfi_agree(exchange->group, enter(exchange, search)) : HPF_SUCCESS;
}

/* Give the winner to the pairs that know it, and swap words in the others. */
static hpf_status settle_pairs(hpfi_exchange *exchange)
{
    hpfi_host_exchange *host = hpfi_host_of(exchange);
    hpfi_trial *trial = host->trial;
    const hpfi_plan_search *search = trial->search;

    host->choice = search->result.choice;
    for (size_t p = 0; p < exchange->peers; p++) {
        hpfi_host_peer *peer = &host->peer[p];
        char *knows = trial->word[p].knows;
        const bool settled = knows[HPFI_TO] && knows[HPFI_FROM];
        peer->choice = settled ? search->result.choice : (hpfi_choice){0};
        if (settled)
            continue;
        knows[HPFI_FROM] = (char)(search->state == HPFI_DECIDED);
        HPFI_PASS(hpfi_swap(exchange->group, HPFI_TAG_PLAN, peer->rank, &knows[HPFI_FROM],
                            &knows[HPFI_TO], 1, &trial->request[trial->requests]));
        trial->requests += 2;
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_trial_begin(hpfi_exchange *exchange)
{
    hpfi_host_exchange *host = hpfi_host_of(exchange);
    hpfi_trial *trial = host->trial;
    const hpfi_choice *candidate = NULL;

    trial->requests = 0;
    HPFI_PASS(hpfi_plan_search_begin(trial->search, exchange->group, &candidate, &trial->seconds));
    if (candidate)
        choose_for_all(exchange, candidate);
    else
        HPFI_PASS(settle_pairs(exchange));
    hpfi_host_follow_choices(exchange);
    if (trial->search->state == HPFI_DECIDED && trial->requests == 0) {
        hpfi_host_drop_spares(exchange);
        host->trial = NULL;
    }
    hpfi_trial_resume(trial);
    return HPF_SUCCESS;
}

void hpfi_trial_resume(hpfi_trial *trial)
{
    if (!trial->running)
        trial->since = MPI_Wtime();
    trial->running = true;
}

void hpfi_trial_pause(hpfi_trial *trial)
{
    /* The times belong to MPI once they are being counted. */
    if (trial->seconds && trial->search->state == HPFI_TRYING)
        *trial->seconds += MPI_Wtime() - trial->since;
    trial->running = false;
}

hpf_status hpfi_trial_test(hpfi_exchange *exchange, hpfi_wait *wait, bool *done)
{
    hpfi_trial *trial = hpfi_host_of(exchange)->trial;

    return hpfi_requests_test(exchange->group, wait, trial->requests, trial->request, done);
}
