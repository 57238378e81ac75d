/* Planning a sequence: which loops share tiles, and for how many steps. */
#include "comm/collective.h"
#include "comm/profile/record.h"
#include "sequence/internal.h"
#include "sequence/tuning.h"

#include <limits.h>
#include <stdio.h>

static void note_tiles(hpfi_sequence *sequence, const hpfi_pass *pass)
{
    sequence->info.tiled = true;
    sequence->info.steps_per_pass = pass->steps;
    for (int d = 0; d < pass->chain->ndims; d++)
        sequence->info.tile[d] = pass->tiles.cuts[d].spacing;
}

static void note_loop(hpfi_sequence *sequence, int l, const char *why)
{
    const char *name = sequence->loop[l].name;

    if (*name)
        snprintf(sequence->note, sizeof sequence->note, "loop '%.160s' %s", name, why);
    else
        snprintf(sequence->note, sizeof sequence->note, "loop %d of %d %s", l + 1, sequence->loops,
                 why);
}

static bool has_read_results(const hpfi_recorded *recorded)
{
    return recorded->loop->totals.count > 0 && !recorded->results_unread;
}

/* How many loops from `first` on may share tiles. Unless their reductions are to be dropped, a sum
 * stands alone, so that its terms are grouped as in a plain run. */
static int chain_length(hpfi_sequence *sequence, int first, bool with_reductions)
{
    int end = first;

    for (; end < sequence->loops; end++) {
        const hpfi_recorded *recorded = &sequence->loop[end];
        const char *why = hpfi_why_not_chained(recorded->loop);
        if (!why &&
            recorded->loop->declaration.ndims != sequence->loop[first].loop->declaration.ndims)
            why = "has another rank than the loop before";
        if (!why && !with_reductions && has_read_results(recorded))
            why = "has reductions, and results_unread is not set";
        if (why)
            note_loop(sequence, end, why);
        if (why || (with_reductions && !recorded->loop->totals.repeatable))
            break;
        if (has_read_results(recorded))
            return end + 1 - first;
    }
    return end - first;
}

hpf_status hpfi_sequence_need_pass(hpfi_sequence *sequence, int steps)
{
    hpfi_pass **pass = &sequence->deep[steps];

    if (*pass)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_pass_create(&sequence->whole_step, steps, sequence->options.tile, pass));
    sequence->passes_made++;
    hpfi_pass_retile(*pass, sequence->options.tile, &sequence->choice);
    return HPF_SUCCESS;
}

/* How many steps a pass of a chain is to span, up to `most`; 0 if it is to run untiled. A program
 * that asks for a tile or a number of steps gets them, whether or not they pay. Collective. */
static hpf_status choose_steps(hpfi_sequence *sequence, hpfi_chain *chain, hpfi_recorded loops[],
                               int count, int most, int *steps)
{
    const hpf_sequence_options *options = &sequence->options;
    bool can_tile = false;

    *steps = 0;
    HPFI_PASS(hpfi_chain_init(chain, loops, count, &can_tile, sequence->note));
    if (!can_tile)
        return HPF_SUCCESS;
    if (options->steps_per_pass > 0) {
        *steps = (int)hpfi_min(options->steps_per_pass, most);
        return HPF_SUCCESS;
    }
    return hpfi_steps_that_pay(chain, most, options->tile, steps);
}

/* Look for passes over whole steps. */
static hpf_status plan_deep(hpfi_sequence *sequence)
{
    const bool tuned = sequence->group->tuner && sequence->options.steps_per_pass == 0;
    int steps = 0;

    if (chain_length(sequence, 0, false) < sequence->loops)
        return HPF_SUCCESS;
    HPFI_PASS(choose_steps(sequence, &sequence->whole_step, sequence->loop, sequence->loops,
                           INT_MAX, &steps));
    if (steps * sequence->whole_step.loops < 2)
        return HPF_SUCCESS;
    const int deepest = tuned ? HPFI_MOST_TUNED_STEPS : steps;
    HPFI_PASS(hpfi_agree(sequence->group, HPFI_ALLOC(sequence->deep, deepest + 1)));
    sequence->deepest = deepest;
    sequence->most_steps = sequence->steps_by_rule = steps;
    return hpfi_sequence_need_pass(sequence, steps);
}

static hpf_status plan_stage(hpfi_sequence *sequence, hpfi_stage *stage)
{
    hpfi_chain *chain = &stage->chain;
    int steps = 0;

    HPFI_PASS(choose_steps(sequence, chain, stage->loop, stage->loops, 1, &steps));
    if (steps == 0)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_pass_create(chain, 1, sequence->options.tile, &stage->pass));
    note_tiles(sequence, stage->pass);
    return HPF_SUCCESS;
}

static hpf_status plan_stages(hpfi_sequence *sequence)
{
    HPFI_PASS(hpfi_agree(sequence->group, HPFI_ALLOC(sequence->stage, sequence->loops)));
    for (int l = 0; l < sequence->loops;) {
        hpfi_stage *stage = &sequence->stage[sequence->stages++];
        const int chained = sequence->options.untiled ? 0 : chain_length(sequence, l, true);
        stage->loop = &sequence->loop[l];
        stage->loops = (int)hpfi_max(chained, 1);
        l += stage->loops;
        if (chained > 1 || (chained == 1 && hpfi_colours_of(stage->loop) > 1))
            HPFI_PASS(plan_stage(sequence, stage));
    }
    return HPF_SUCCESS;
}

static hpf_index wider(hpf_index a, hpf_index b)
{
    return a == HPF_FULL_SHADOW || b == HPF_FULL_SHADOW ? HPF_FULL_SHADOW : hpfi_max(a, b);
}

/* Tiles need no more shadow than the loops do. */
static void note_shadows(hpfi_sequence *sequence, const hpfi_declaration *loop)
{
    hpf_width *wanted = sequence->info.shadow_wanted;

    for (int u = 0; u < loop->uses; u++)
        for (int d = 0; d < loop->ndims && !loop->use[u].anywhere; d++) {
            const hpf_width shadow = loop->array[u]->options.shadow[d];
            wanted[d] = (hpf_width){wider(wanted[d].lo, shadow.lo), wider(wanted[d].hi, shadow.hi)};
        }
}

hpf_status hpfi_sequence_plan(hpfi_sequence *sequence)
{
    HPFI_SPEND(sequence->group, HPFI_TIME_BUILDING);

    hpfi_sequence_unplan(sequence);
    for (hpfi_recorded *r = sequence->loop; r < sequence->loop + sequence->loops; r++) {
        if (!sequence->borrows)
            HPFI_PASS(hpfi_loop_blame(r->name, r->call.kernel, hpfi_loop_prepare(r->loop)));
        note_shadows(sequence, &r->loop->declaration);
    }
    if (!sequence->options.untiled && !sequence->one_step)
        HPFI_PASS(plan_deep(sequence));
    HPFI_PASS(plan_stages(sequence));
    if (sequence->most_steps > 0)
        note_tiles(sequence, sequence->deep[sequence->most_steps]);
    HPFI_PASS(hpfi_search_open(sequence));
    sequence->planned = true;
    return HPF_SUCCESS;
}

void hpfi_sequence_follow(hpfi_sequence *sequence, const hpfi_choice *choice)
{
    const int steps = choice->knob[HPFI_KNOB_STEPS];

    sequence->choice = *choice;
    sequence->most_steps = steps == HPFI_BY_RULE || sequence->options.steps_per_pass > 0
                               ? sequence->steps_by_rule
                               : (int)hpfi_min(steps, sequence->deepest);
    for (int s = 0; s < sequence->stages; s++)
        hpfi_pass_retile(sequence->stage[s].pass, sequence->options.tile, choice);
    for (int s = 1; s <= sequence->deepest; s++)
        hpfi_pass_retile(sequence->deep[s], sequence->options.tile, choice);
}

hpf_status hpfi_sequence_settle(hpfi_sequence *sequence, const hpfi_choice *choice)
{
    hpfi_sequence_follow(sequence, choice);
    for (int s = 0; s < sequence->stages; s++)
        if (sequence->stage[s].pass)
            note_tiles(sequence, sequence->stage[s].pass);
    if (sequence->most_steps == 0)
        return HPF_SUCCESS;
    for (int steps = 1; steps <= sequence->deepest; steps++)
        if (steps != sequence->most_steps)
            hpfi_pass_destroy(&sequence->deep[steps]);
    HPFI_PASS(hpfi_sequence_need_pass(sequence, sequence->most_steps));
    note_tiles(sequence, sequence->deep[sequence->most_steps]);
    return HPF_SUCCESS;
}

void hpfi_sequence_unplan(hpfi_sequence *sequence)
{
    for (int s = 0; s < sequence->stages; s++) {
        hpfi_pass_destroy(&sequence->stage[s].pass);
        hpfi_chain_free(&sequence->stage[s].chain);
    }
    for (int steps = 1; steps <= sequence->deepest; steps++)
        hpfi_pass_destroy(&sequence->deep[steps]);
    hpfi_chain_free(&sequence->whole_step);
    free(sequence->stage);
    free(sequence->deep);
    free(sequence->search);
    sequence->search = NULL;
    sequence->choice = (hpfi_choice){0};
    sequence->stage = NULL;
    sequence->deep = NULL;
    sequence->stages = sequence->most_steps = sequence->steps_by_rule = sequence->deepest = 0;
    sequence->planned = false;
    sequence->note[0] = '\0';
    sequence->info = (hpf_sequence_info){.steps_per_pass = 1, .note = sequence->note};
}
