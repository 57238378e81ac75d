/* Recording a sequence, and running its passes and stages. */
#include "sequence/sequence.h"

#include "comm/collective.h"
#include "loop/halo/growth.h"
#include "loop/profile.h"
#include "sequence/profile.h"
#include "sequence/replay.h"
#include "sequence/tuning.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_STEPS_PER_PASS = 256 };

static hpf_status take_options(hpfi_sequence *sequence, const hpf_sequence_options *options)
{
    sequence->options = *options;
    HPFI_PASS(HPFI_CHECK_RESERVED(options, "the sequence's options"));
    if (options->steps_per_pass < 0 || options->steps_per_pass > MOST_STEPS_PER_PASS)
        return HPFI_FAIL(options->steps_per_pass < 0 ? HPF_ERR_ARG : HPF_ERR_LIMIT,
                         "steps_per_pass is %d, and must be from 0 to %d", options->steps_per_pass,
                         MOST_STEPS_PER_PASS);
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        if (options->tile[d] < 0 || !hpfi_within_limit(options->tile[d]))
            return HPFI_FAIL(HPF_ERR_ARG,
                             "the tile's extent in the %s dimension is %" PRId64
                             ", and must be from 0 to 2^60",
                             hpfi_ordinal(d), options->tile[d]);
    return HPF_SUCCESS;
}

static hpf_status record(hpfi_recorded *recorded, hpfi_group *group, const hpf_loop *declared,
                         const hpfi_map *home)
{
    snprintf(recorded->name, sizeof recorded->name, "%s", declared->name ? declared->name : "");
    memcpy(recorded->results, declared->reduction, sizeof recorded->results);
    /* The loop keeps a copy of each operation, so the caller's need not last. */
    for (int r = 0; r < HPF_MAX_REDUCTIONS; r++)
        recorded->results[r].operation = NULL;
    recorded->results_unread = declared->results_unread;
    recorded->call = (hpfi_call){declared->kernel, declared->argument, recorded->name,
                                 recorded->results, declared->back};
    HPFI_PASS(hpfi_loop_create(group, declared, home, &recorded->loop));
    for (int u = 0; u < recorded->loop->declaration.uses; u++) {
        recorded->watch[u].of_program = true;
        hpfi_dependent_start(&recorded->watch[u], declared->use[u].array);
    }
    return HPF_SUCCESS;
}

static hpf_status record_all(hpfi_sequence *sequence, int count, const hpf_loop loops[],
                             const hpfi_map *const homes[], hpfi_key *key)
{
    HPFI_PASS(HPFI_ALLOC(sequence->loop, count));
    sequence->loops = count;
    hpfi_key_add(key, sequence->options.untiled ? -1 : sequence->options.steps_per_pass);
    for (int l = 0; l < count; l++) {
        HPFI_PASS(
            hpfi_loop_blame(loops[l].name, loops[l].kernel,
                            record(&sequence->loop[l], sequence->group, &loops[l], homes[l])));
        sequence->options.untiled |= sequence->loop[l].loop->on_device;
        hpfi_loop_add_to_key(&loops[l], homes[l], key);
        hpfi_key_add(key, loops[l].results_unread);
    }
    return key->incomplete ? HPF_ERR_NOMEM : HPF_SUCCESS;
}

/* Plan unless the plan still holds. */
static hpf_status bring_up_to_date(hpfi_sequence *sequence)
{
    int64_t generations = 0;

    for (int l = 0; l < sequence->loops; l++)
        for (int u = 0; u < sequence->loop[l].loop->declaration.uses; u++) {
            const hpf_array *array = sequence->loop[l].watch[u].array;
            if (!array)
                return HPFI_FAIL(HPF_ERR_STATE,
                                 "the array of use %d of loop %d of %d was destroyed or remapped; "
                                 "make a new sequence",
                                 u + 1, l + 1, sequence->loops);
            generations += array->generation;
        }
    if (sequence->planned && generations == sequence->generations)
        return HPF_SUCCESS;
    sequence->generations = generations;
    return hpfi_sequence_plan(sequence);
}

static hpf_status grow_shadows(hpfi_group *group, hpf_status local, int count,
                               const hpf_loop loops[], const hpfi_map *const homes[])
{
    HPFI_PASS(hpfi_agree(group, local));
    for (int l = 0; l < count; l++)
        if (hpfi_loop_may_grow(&loops[l]))
            HPFI_PASS(
                hpfi_loop_blame(loops[l].name, loops[l].kernel,
                                hpfi_loop_grow_shadows(group, HPF_SUCCESS, &loops[l], homes[l])));
    return HPF_SUCCESS;
}

hpf_status hpfi_sequence_init(hpfi_sequence *sequence, hpfi_group *group, hpf_status local,
                              int count, const hpf_loop loops[], const hpfi_map *const homes[],
                              const hpf_sequence_options *options)
{
    hpfi_key key;

    *sequence = (hpfi_sequence){.group = group};
    hpfi_key_init(&key);
    if (local == HPF_SUCCESS)
        local = take_options(sequence, options ? options : &(hpf_sequence_options){0});
    HPFI_PASS(grow_shadows(group, local, count, loops, homes));
    local = record_all(sequence, count, loops, homes, &key);
    sequence->fingerprint = hpfi_key_hash(&key);
    const hpf_status agreed =
        hpfi_agree_on(group, local, sequence->fingerprint, "loops or options");
    hpfi_key_free(&key);
    HPFI_PASS(agreed == HPF_SUCCESS ? local : agreed);
    return bring_up_to_date(sequence);
}

hpf_status hpfi_sequence_init_borrowing(hpfi_sequence *sequence, int count,
                                        hpfi_loop *const loops[], const hpfi_call calls[],
                                        const hpf_sequence_options *options, bool one_step)
{
    *sequence = (hpfi_sequence){
        .group = loops[0]->group, .options = *options, .borrows = true, .one_step = one_step};
    HPFI_PASS(hpfi_agree(sequence->group, HPFI_ALLOC(sequence->loop, count)));
    sequence->loops = count;
    for (int l = 0; l < count; l++) {
        hpfi_recorded *recorded = &sequence->loop[l];
        snprintf(recorded->name, sizeof recorded->name, "%s", calls[l].name);
        recorded->loop = loops[l];
        recorded->call = (hpfi_call){.kernel = calls[l].kernel, .name = recorded->name};
        recorded->calls_apart = count;
    }
    return hpfi_sequence_plan(sequence);
}

void hpfi_sequence_set_calls(hpfi_sequence *sequence, const hpfi_call calls[])
{
    for (int l = 0; l < sequence->loops; l++)
        sequence->loop[l].calls = &calls[l];
}

size_t hpfi_sequence_bytes(const hpfi_sequence *sequence)
{
    const size_t of_loop = sizeof *sequence->loop + sizeof *sequence->stage +
                           sizeof(hpfi_chain_array) * 2 * HPF_MAX_USES;
    size_t bytes = sizeof *sequence + (size_t)sequence->loops * of_loop;

    for (int s = 0; s < sequence->stages; s++)
        bytes += hpfi_pass_bytes(sequence->stage[s].pass);
    for (int steps = 1; steps <= sequence->deepest; steps++)
        bytes += hpfi_pass_bytes(sequence->deep[steps]);
    return bytes;
}

void hpfi_sequence_free(hpfi_sequence *sequence)
{
    hpfi_sequence_unplan(sequence);
    hpfi_sequence_free_graph(sequence);
    for (int l = 0; !sequence->borrows && l < sequence->loops; l++) {
        for (int u = 0; u < HPF_MAX_USES; u++)
            hpfi_list_remove(&sequence->loop[l].watch[u].link);
        hpfi_loop_destroy(&sequence->loop[l].loop);
    }
    free(sequence->loop);
}

hpf_status hpfi_run_alone(hpfi_loop *loop, const hpfi_call *call, hpf_index step)
{
    HPFI_SCOPE(HPFI_RECORDS(loop->group), hpfi_loop_scope(loop->group, call->name, call->kernel));

    return hpfi_loop_blame(call->name, call->kernel, hpfi_loop_run(loop, call, step));
}

static hpf_status run_in_turn(hpfi_recorded loops[], int count, hpf_index step)
{
    for (const hpfi_recorded *r = loops; r < loops + count; r++)
        HPFI_PASS(
            hpfi_run_alone(r->loop, hpfi_call_in_step(r, step), hpfi_step_for_kernel(r, step)));
    return HPF_SUCCESS;
}

static hpf_status run_stages(const hpfi_sequence *sequence, hpf_index step)
{
    for (const hpfi_stage *s = sequence->stage; s < sequence->stage + sequence->stages; s++)
        HPFI_PASS(s->pass ? hpfi_pass_run(s->pass, step, true)
                          : run_in_turn(s->loop, s->loops, step));
    return HPF_SUCCESS;
}

/* In passes of nearly equal length. */
static hpf_status run_deep(hpfi_sequence *sequence, hpf_index step, hpf_index end)
{
    while (step < end) {
        hpfi_search_try(sequence);
        const hpf_index passes = hpfi_ceil_div(end - step, sequence->most_steps);
        const int steps = (int)hpfi_ceil_div(end - step, passes);
        HPFI_PASS(hpfi_sequence_need_pass(sequence, steps));
        HPFI_PASS(hpfi_pass_run(sequence->deep[steps], step, false));
        HPFI_PASS(hpfi_search_count(sequence, steps));
        step += steps;
    }
    return HPF_SUCCESS;
}

static bool writes_alias(const hpfi_sequence *sequence, const hpfi_declaration *loop, int use)
{
    const hpf_array *array = loop->array[use];

    if (loop->use[use].access == HPF_READ || !array->tracking.aliased)
        return false;
    for (int l = 0; l < sequence->loops; l++) {
        const hpfi_declaration *other = &sequence->loop[l].loop->declaration;
        for (int u = 0; u < other->uses; u++)
            if (other->array[u] != array && hpfi_arrays_overlap(array, other->array[u]))
                return true;
    }
    return false;
}

/* Whether, on some rank, a loop stores to memory that the sequence also reaches through another
 * array. Tiles know nothing of such dependences, and a rebind may bring them at any time. */
static hpf_status find_aliases(const hpfi_sequence *sequence, bool *found)
{
    if (!sequence->group->arrays_may_alias)
        return HPF_SUCCESS;
    for (int l = 0; l < sequence->loops; l++)
        for (int u = 0; u < sequence->loop[l].loop->declaration.uses; u++)
            *found = *found || writes_alias(sequence, &sequence->loop[l].loop->declaration, u);
    return hpfi_any_rank(sequence->group, found, 1);
}

/* Kernels can be checked only one whole loop at a time: in the first step, or with HPFRT_CHECK=1 in
 * all. The checks are stricter for loops that tiles will cut. */
static bool awaits_checks(const hpfi_sequence *sequence)
{
    bool waits = false;

    for (int l = 0; l < sequence->loops; l++) {
        hpfi_checks *checks = &sequence->loop[l].loop->checks;
        checks->tiled = sequence->info.tiled;
        waits |= !checks->agreed;
    }
    return waits;
}

hpf_status hpfi_sequence_run(hpfi_sequence *sequence, hpf_index steps)
{
    hpf_index step = 0;
    bool aliased = false;

    HPFI_PASS(hpfi_agree_if_checking(
        sequence->group,
        steps >= 0 ? HPF_SUCCESS
                   : HPFI_FAIL(HPF_ERR_ARG, "the number of steps is %" PRId64 ", which is negative",
                               steps),
        hpfi_hash_word(sequence->fingerprint, (uint64_t)steps)));
    HPFI_PASS(bring_up_to_date(sequence));
    HPFI_PASS(find_aliases(sequence, &aliased));
    for (; aliased && step < steps; step++)
        HPFI_PASS(run_in_turn(sequence->loop, sequence->loops, step));
    while (step < steps && awaits_checks(sequence))
        HPFI_PASS(run_in_turn(sequence->loop, sequence->loops, step++));
    return hpfi_sequence_run_steps(sequence, step, steps);
}

hpf_status hpfi_sequence_run_steps(hpfi_sequence *sequence, hpf_index step, hpf_index steps)
{
    bool reduces = false;

    for (int l = 0; l < sequence->loops; l++)
        reduces |= sequence->loop[l].loop->totals.count > 0;
    if (sequence->most_steps > 0 && step < steps - reduces) {
        HPFI_PASS(run_deep(sequence, step, steps - reduces));
        /* A lone last step is not timed, as it cannot be compared with those of passes. */
        return reduces ? run_stages(sequence, steps - 1) : HPF_SUCCESS;
    }
    HPFI_PASS(hpfi_sequence_replay(sequence, run_stages, &step, steps));
    for (; step < steps; step++) {
        hpfi_search_try(sequence);
        HPFI_PASS(run_stages(sequence, step));
        HPFI_PASS(hpfi_search_count(sequence, 1));
    }
    return HPF_SUCCESS;
}
