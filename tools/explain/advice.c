/* Each number of a report's advice, at length. */
#include "advice.h"

#include "report/topics.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *const texts[] = {
    [HPFI_ADVICE_REBUILT] =
        "Working out who sends what costs far more than sending it, so the library keeps\n"
        "its schedules and plans. This loop, plan or call built one at least 10 times, in\n"
        "at least half of its calls, and the building took 1% of the run or more.\n\n"
        "- Its arrays are made anew in each step. A plan belongs to its arrays and goes\n"
        "  with them, so make work arrays once.\n"
        "- A plan is created and destroyed in each step. Commit it once, and run it often.\n"
        "- A section or a shift differs in each step. Move a fixed, larger section, or\n"
        "  keep a plan for each of the few that recur.\n"
        "- The indices of a gather or scatter are stored to in each step, even if with\n"
        "  the same values. Build the schedule once with hpf_schedule_gather.\n"
        "- More than 256 different calls or loops take turns, and push each other out of\n"
        "  their cache. Plans and sequences of your own are never dropped.\n\n"
        "If the pattern really changes, as in hpf_migrate, call it less often.\n",
    [HPFI_ADVICE_BACK_TO_BACK] =
        "At least 10 times, this reflect began within 5 microseconds of the end of a\n"
        "reflect of other arrays. Each has its own messages and its own wait for the\n"
        "neighbours. Together they need one message to each neighbour, and one wait.\n\n"
        "- Pass all the arrays to one hpf_reflect. They may differ in map, type and shadow.\n"
        "- If they need different cells, use hpf_reflect_stencils, or add a schedule for\n"
        "  each to one plan with hpf_plan_add.\n"
        "- Or declare the offsets in an hpf_loop, which fetches all that is stale at once.\n\n"
        "The gain is greatest for small faces and between nodes. Two reflects of one\n"
        "array are not counted, as the second may pass on corners that the first brought.\n",
    [HPFI_ADVICE_IMBALANCE] =
        "The slowest rank computed at least 1.2 times as long as the mean rank, and the\n"
        "difference is 5% of the run or more. The others make up for it by waiting, often\n"
        "in a later exchange or reduction, which is then not the thing to tune.\n\n"
        "- The parts differ in size. BLOCK gives the last ranks less, and BALANCED does\n"
        "  not. Give this tool the bounds, the map and the ranks to see the parts.\n"
        "- The parts are equal, but the work on them is not. Size them by their cost with\n"
        "  GEN_BLOCK, deal them out with CYCLIC(k), or use hpf_redistribute as it moves.\n"
        "- One rank alone reads, writes or prints. Time outside the library counts as\n"
        "  computing; put hpf_profile_begin and hpf_profile_end around the suspects.\n"
        "- Tasks have too few or too many ranks for their work.\n"
        "- The rank shares its processor with another, or with another job.\n",
    [HPFI_ADVICE_UNTILED] =
        "A sequence runs its loops tile by tile, and so finds its data in the cache. In\n"
        "this one, which took 1% of the run or more, something ends the tiles early or\n"
        "rules them out. The report gives the reason, as does hpf_sequence_inquire.\n\n"
        "- A loop has reductions. If no kernel reads the results, set results_unread.\n"
        "  If one does, as with a time step, tiles must end there and nothing is amiss.\n"
        "- A loop keeps a distributed dimension whole, or has a CYCLIC or INDIRECT one.\n"
        "  Move it to an end of the sequence, or out of it.\n\n"
        "Tiling gains little if a rank's part fits the cache anyway. The sequence's option\n"
        "`untiled` says that none is wanted, and silences this advice.\n",
    [HPFI_ADVICE_WAITING] =
        "In a row of at least 10 calls, even the rank that waited least did so for 20% of\n"
        "the run or more. One rank that is always slow would not wait at all, so the time\n"
        "goes to the network, or the ranks take turns at being late.\n\n"
        "- The parts are too small for their surface. Use fewer ranks with more threads,\n"
        "  or let --grids rank the grids for the exchange.\n"
        "- Nothing overlaps the transfer. Compute the interior between hpf_plan_begin and\n"
        "  hpf_plan_end, or go on working between hpf_reduce_begin and hpf_reduce_end.\n"
        "- There are many small exchanges. Combine reductions in one call, or expand\n"
        "  loops into deeper shadows, so that one exchange serves several.\n"
        "- Ranks share processors, with each other (advice 7) or with another job.\n\n"
        "HPFRT_TRACE shows who waits for whom.\n",
    [HPFI_ADVICE_STAGED] =
        "This call has no form on the GPU, so the library copied its arrays to the host\n"
        "and back, at least 10 times. Each copy waits for the device and crosses a bus\n"
        "that is many times slower than the device's memory.\n\n"
        "- Write the operation as an hpf_loop, which runs where its arrays are.\n"
        "- If it is a diagnostic or output, make it every so many steps.\n"
        "- If the host is all that uses an array, keep that array on the host.\n\n"
        "docs/gpu.md lists what runs where.\n",
    [HPFI_ADVICE_CROWDED] =
        "On some node, the context's ranks times their OpenMP threads are more than the\n"
        "processors that they may use. Threads then take turns, and a rank that is off\n"
        "its processor holds up its neighbours. The report's counts and bytes are right,\n"
        "but its times, and the advice drawn from them, say little about the program.\n\n"
        "- Start no more ranks on a node than it has cores.\n"
        "- Lower OMP_NUM_THREADS, or leave it unset: the ranks then share the processors.\n"
        "- The launcher bound each rank to one core. Give each as many as it has threads.\n",
    [HPFI_ADVICE_RECREATED] =
        "hpf_array_create, hpf_array_wrap or hpf_sequence_create was called at least 100\n"
        "times, and took 5% of the run or more. Each of these makes all ranks agree. A\n"
        "new array also has to be given pages, and has none of the old one's plans.\n\n"
        "- Make work arrays before the steps, and keep them.\n"
        "- To point a wrapped array at other memory, use hpf_array_rebind, which keeps its\n"
        "  plans.\n"
        "- A sequence keeps its kernels' arguments by address, so it need not be made anew\n"
        "  when a time step or a coefficient changes.\n",
    [HPFI_ADVICE_DENORMALS] =
        "The kernels of a loop or sequence that computes for 5% of the run or more met\n"
        "denormal numbers in at least 10 boxes. These are the numbers below 1.2e-38 in\n"
        "single precision, and 2.2e-308 in double. They fill the front of a wave that\n"
        "spreads into zeros, and many processors take far longer over them.\n\n"
        "- Set HPFRT_FLUSH_DENORMALS=1, or flush_denormals in the context's options. Kernels\n"
        "  then take such numbers as zeros, which changes results by about that much.\n"
        "- Or start from a small background value in place of zeros.\n"};

_Static_assert(sizeof texts / sizeof *texts == HPFI_LAST_ADVICE + 1, "advice without a text");

static bool names_topic(const char *which, hpfi_topic topic)
{
    char number[16], bracketed[16];

    snprintf(number, sizeof number, "%d", topic);
    snprintf(bracketed, sizeof bracketed, "[%d]", topic);
    return strcmp(which, number) == 0 || strcmp(which, bracketed) == 0 ||
           strcasecmp(which, "all") == 0;
}

hpf_status print_advice(const char *which)
{
    int printed = 0;

    for (hpfi_topic topic = HPFI_ADVICE_REBUILT; topic <= HPFI_LAST_ADVICE; topic++)
        if (names_topic(which, topic))
            printf("%sadvice = %d\ntitle = %s\n\n%s", printed++ > 0 ? "\n" : "", topic,
                   hpfi_topic_title(topic), texts[topic]);
    if (printed == 0)
        return HPFI_FAIL(HPF_ERR_ARG, "there is no advice '%.64s'; give 1 to %d, or all", which,
                         HPFI_LAST_ADVICE);
    return HPF_SUCCESS;
}
