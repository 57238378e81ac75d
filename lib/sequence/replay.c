/* A step launches the same work as the one before once it finds the same shadow cells valid. From
 * then on a few steps are captured, and their graph is launched in place of all further ones. Each
 * run captures anew, since the kernels' arguments may have changed in between. */
#include "sequence/replay.h"

#include "array/fresh.h"
#include "device/streams.h"

/* A graph gains little more from further loops, and must be launched a few times to pay. */
enum { LOOPS_IN_GRAPH = 16, FEWEST_LAUNCHES = 4, MOST_TRIES = 3 };

/* Messages and results need the host between launches, and a report times each loop. */
static bool can_replay(const hpfi_sequence *sequence)
{
    const hpfi_group *group = sequence->group;
    bool can = sequence->options.replay && sequence->loops > 0 && group->size == 1 &&
               !group->recorder && !group->settings.check;

    for (const hpfi_recorded *r = sequence->loop; r < sequence->loop + sequence->loops; r++)
        can &= r->loop->on_device && (r->loop->totals.count == 0 || r->results_unread);
    return can;
}

/* Of the valid shadow cells, and of the host's waits for the GPU. */
static uint64_t state_of(const hpfi_sequence *sequence)
{
    uint64_t state = (uint64_t)hpfi_device_waits(sequence->group->device);

    for (int l = 0; l < sequence->loops; l++) {
        const hpfi_declaration *loop = &sequence->loop[l].loop->declaration;
        for (int u = 0; u < loop->uses; u++)
            state = hpfi_hash_word(state, hpfi_fresh_of(hpfi_storage_owner(loop->array[u]))->state);
    }
    return state;
}

static void leave_results_unread(const hpfi_sequence *sequence, bool unread)
{
    for (int l = 0; l < sequence->loops; l++)
        sequence->loop[l].loop->device_nest.results_unread = unread;
}

static hpf_status capture(hpfi_sequence *sequence, hpfi_step_runner *run, hpf_index first,
                          hpf_index steps, bool *captured)
{
    hpfi_device *device = sequence->group->device;
    hpf_status status = HPF_SUCCESS;

    if (!hpfi_device_begin_capture(device))
        return HPF_SUCCESS;
    leave_results_unread(sequence, true);
    for (hpf_index step = first; status == HPF_SUCCESS && step < first + steps; step++)
        status = run(sequence, step);
    leave_results_unread(sequence, false);
    *captured = hpfi_device_end_capture(device, &sequence->graph);
    return status;
}

hpf_status hpfi_sequence_replay(hpfi_sequence *sequence, hpfi_step_runner *run, hpf_index *step,
                                hpf_index end)
{
    bool reduces = false, steady = false, captured = false;

    if (!can_replay(sequence))
        return HPF_SUCCESS;
    for (int l = 0; l < sequence->loops; l++)
        reduces |= sequence->loop[l].loop->totals.count > 0;
    end -= reduces;
    for (int tries = 0; !steady; tries++) {
        if (tries == MOST_TRIES || end - *step <= FEWEST_LAUNCHES)
            return HPF_SUCCESS;
        const uint64_t before = state_of(sequence);
        HPFI_PASS(run(sequence, (*step)++));
        steady = state_of(sequence) == before;
    }
    const hpf_index steps =
        hpfi_min(hpfi_ceil_div(LOOPS_IN_GRAPH, sequence->loops), (end - *step) / FEWEST_LAUNCHES);
    HPFI_PASS(capture(sequence, run, *step, steps, &captured));
    for (; captured && *step + steps <= end; *step += steps)
        HPFI_PASS(hpfi_device_launch_graph(sequence->group->device, sequence->graph));
    return HPF_SUCCESS;
}

void hpfi_sequence_free_graph(hpfi_sequence *sequence)
{
    if (sequence->graph)
        hpfi_device_free_graph(sequence->group->device, &sequence->graph);
}
