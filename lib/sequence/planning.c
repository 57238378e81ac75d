/* Planning a sequence: which loops share tiles, and for how many steps. */
#include "comm/collective.h"
#include "comm/profile/record.h"
#include "sequence/tuning.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void widen(hpf_width width[], const hpf_width other[])
{
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        width[d] =
            (hpf_width){hpfi_max(width[d].lo, other[d].lo), hpfi_max(width[d].hi, other[d].hi)};
}

static void merge_shortfalls(void *earlier, const void *later, const void *argument)
{
    hpfi_shortfall *a = earlier;
    const hpfi_shortfall *b = later;

    (void)argument;
    widen(a->wanted, b->wanted);
    a->shallow = hpfi_max(a->shallow, b->shallow);
    a->unruled = hpfi_max(a->unruled, b->unruled);
}

/* Over all ranks. Collective. */
static hpf_status find_shortfall(const hpfi_sequence *sequence, const hpfi_chain *chain, int steps,
                                 hpfi_shortfall *shortfall)
{
    HPFI_PASS(hpfi_agree(sequence->group, hpfi_redundant_work_shortfall(chain, steps, shortfall)));
    return hpfi_allreduce(sequence->group, shortfall, sizeof *shortfall, merge_shortfalls, NULL);
}

static bool falls_short(const hpfi_shortfall *shortfall)
{
    return shortfall->shallow || shortfall->unruled;
}

static void explain(hpfi_sequence *sequence, const hpfi_chain *chain,
                    const hpfi_shortfall *shortfall)
{
    const hpf_width *wanted = sequence->info.shadow_wanted;
    char widths[HPF_MAX_DIMS * 48] = "";

    if (shortfall->unruled) {
        snprintf(sequence->note, sizeof sequence->note,
                 "%s is read beyond a bound that has no boundary rule; HPF_CONSTANT gives zeros",
                 chain->array[shortfall->unruled - 1].array->label);
        return;
    }
    const hpf_array *array = chain->array[shortfall->shallow - 1].array;
    for (int d = 0; d < chain->ndims; d++)
        sprintf(widths + strlen(widths), "%s%" PRId64 ":%" PRId64, d ? ", " : "", wanted[d].lo,
                wanted[d].hi);
    bool some_empty = false;
    for (int d = 0; d < chain->ndims; d++)
        for (int part = 0; part < array->map->dim[d].parts; part++)
            some_empty |= hpfi_dim_count(&array->map->dim[d], part) == 0;
    snprintf(sequence->note, sizeof sequence->note,
             "the shadow of %s is too shallow; tiling wants shadows of (%.100s)%s", array->label,
             widths, some_empty ? " and shadow_when_empty" : "");
}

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
        snprintf(sequence->note, sizeof sequence->note, "loop '%s' %s", name, why);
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
        if (!why && recorded->loop->shape.ndims != sequence->loop[first].loop->shape.ndims)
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

/* The most steps that a tuner may want and the shadows allow, given that `steps` are allowed. */
static hpf_status find_deepest(hpfi_sequence *sequence, int steps, int *deepest)
{
    const bool is_free = sequence->group->tuner && sequence->options.steps_per_pass == 0;
    hpfi_shortfall shortfall;

    *deepest = steps;
    for (int too_many = is_free ? HPFI_MOST_TUNED_STEPS + 1 : 0; *deepest + 1 < too_many;) {
        const int middle = (*deepest + too_many) / 2;
        HPFI_PASS(find_shortfall(sequence, &sequence->whole_step, middle, &shortfall));
        *(falls_short(&shortfall) ? &too_many : deepest) = middle;
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_sequence_need_pass(hpfi_sequence *sequence, int steps)
{
    hpfi_pass **pass = &sequence->deep[steps];

    if (*pass)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_pass_create(&sequence->whole_step, steps, sequence->options.tile, pass));
    hpfi_pass_retile(*pass, sequence->options.tile, &sequence->choice);
    return HPF_SUCCESS;
}

/* Look for passes over whole steps. `shallow` is set if the shadows rule them out. */
static hpf_status plan_deep(hpfi_sequence *sequence, bool *shallow)
{
    hpfi_chain *chain = &sequence->whole_step;
    int steps = sequence->options.steps_per_pass, deepest = 0;
    hpfi_shortfall shortfall;
    bool can_tile = false;

    if (chain_length(sequence, 0, false) < sequence->loops)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_agree(sequence->group, hpfi_chain_init(chain, sequence->loop, sequence->loops,
                                                          &can_tile, sequence->note)));
    if (!can_tile)
        return HPF_SUCCESS;
    if (steps == 0)
        HPFI_PASS(hpfi_steps_that_pay(chain, &steps));
    HPFI_PASS(find_shortfall(sequence, chain, steps, &shortfall));
    widen(sequence->info.shadow_wanted, shortfall.wanted);
    if (falls_short(&shortfall))
        explain(sequence, chain, &shortfall);
    while (falls_short(&shortfall) && steps > 1 && sequence->options.steps_per_pass == 0)
        HPFI_PASS(find_shortfall(sequence, chain, --steps, &shortfall));
    *shallow = shortfall.shallow && !shortfall.unruled;
    if (falls_short(&shortfall) || steps * sequence->loops < 2)
        return HPF_SUCCESS;
    HPFI_PASS(find_deepest(sequence, steps, &deepest));
    HPFI_PASS(hpfi_agree(sequence->group, HPFI_ALLOC(sequence->deep, deepest + 1)));
    sequence->deepest = deepest;
    sequence->most_steps = sequence->steps_by_rule = steps;
    return hpfi_sequence_need_pass(sequence, steps);
}

static hpf_status plan_stage(hpfi_sequence *sequence, hpfi_stage *stage, bool *shallow)
{
    hpfi_chain *chain = &stage->chain;
    hpfi_shortfall shortfall;
    bool can_tile = false;

    HPFI_PASS(hpfi_agree(sequence->group, hpfi_chain_init(chain, chain->loop, chain->loops,
                                                          &can_tile, sequence->note)));
    if (!can_tile)
        return HPF_SUCCESS;
    HPFI_PASS(find_shortfall(sequence, chain, 1, &shortfall));
    widen(sequence->info.shadow_wanted, shortfall.wanted);
    if (falls_short(&shortfall)) {
        explain(sequence, chain, &shortfall);
        *shallow |= !shortfall.unruled;
        return HPF_SUCCESS;
    }
    HPFI_PASS(hpfi_pass_create(chain, 1, sequence->options.tile, &stage->pass));
    note_tiles(sequence, stage->pass);
    return HPF_SUCCESS;
}

static hpf_status plan_stages(hpfi_sequence *sequence, bool tile, bool *shallow)
{
    HPFI_PASS(hpfi_agree(sequence->group, HPFI_ALLOC(sequence->stage, sequence->loops)));
    for (int l = 0; l < sequence->loops;) {
        hpfi_stage *stage = &sequence->stage[sequence->stages++];
        stage->chain.loop = &sequence->loop[l];
        stage->chain.loops = (int)hpfi_max(tile ? chain_length(sequence, l, true) : 1, 1);
        l += stage->chain.loops;
        if (stage->chain.loops > 1)
            HPFI_PASS(plan_stage(sequence, stage, shallow));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_sequence_plan(hpfi_sequence *sequence)
{
    HPFI_SPEND(sequence->group, HPFI_TIME_BUILDING);
    bool shallow = false;

    hpfi_sequence_unplan(sequence);
    for (int l = 0; l < sequence->loops; l++)
        HPFI_PASS(
            hpfi_loop_blame(sequence->loop[l].name, hpfi_loop_prepare(sequence->loop[l].loop)));
    if (!sequence->options.untiled)
        HPFI_PASS(plan_deep(sequence, &shallow));
    HPFI_PASS(plan_stages(sequence, !sequence->options.untiled && !shallow, &shallow));
    if (sequence->most_steps > 0)
        note_tiles(sequence, sequence->deep[sequence->most_steps]);
    if (shallow && !sequence->options.quiet && sequence->group->rank == 0)
        fprintf(stderr, "libhpfrt: loops of a sequence run untiled: %s\n", sequence->note);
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
