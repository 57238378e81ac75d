/* A sequence: recorded loops, divided into stages. The calls are those of hpfrt/sequence.h. */
#ifndef HPFI_SEQUENCE_SEQUENCE_H
#define HPFI_SEQUENCE_SEQUENCE_H

#include "hpfrt/sequence.h"
#include "sequence/pass.h"

/* Consecutive loops of a step: one pass, or without one, the loops in turn. */
typedef struct {
    hpfi_recorded *loop;
    int loops;
    hpfi_chain chain;
    hpfi_pass *pass;
} hpfi_stage;

typedef struct {
    hpfi_group *group;
    hpf_sequence_options options;
    int loops;
    hpfi_recorded *loop;
    bool borrows;  /* its loops are prepared and checked already, and are not its to free */
    bool one_step; /* it is never run for more */

    uint64_t fingerprint; /* of its loops and options */
    /* The plan, which is made anew when the arrays' boundary rules change. */
    bool planned;
    int64_t generations; /* the sum of the arrays' */
    int stages;
    hpfi_stage *stage;
    /* Passes over whole steps, by their number of steps and made on first use. They yield no
     * reductions, so the stages run the last step of a sequence that has any. */
    hpfi_chain whole_step;
    int most_steps;             /* 0 if there are no such passes */
    int steps_by_rule, deepest; /* most_steps without tuning, and its bound with it */
    hpfi_pass **deep;
    int64_t passes_made; /* of those */
    hpfi_choice choice;
    struct hpfi_search *search;      /* NULL unless it is being tuned */
    struct hpfi_device_graph *graph; /* NULL unless it has been replayed */
    hpf_sequence_info info;
    char note[HPFI_NOTE_SIZE];
} hpfi_sequence;

/* Collective. `local` is the caller's status so far; unless it is a success, the loops and their
 * homes are not looked at. Free the sequence even if this fails. */
hpf_status hpfi_sequence_init(hpfi_sequence *sequence, hpfi_group *group, hpf_status local,
                              int count, const hpf_loop loops[], const hpfi_map *const homes[],
                              const hpf_sequence_options *options);
void hpfi_sequence_free(hpfi_sequence *sequence);
hpf_status hpfi_sequence_run(hpfi_sequence *sequence, hpf_index steps);

/* The same for the queue: plan a sequence of loops that exist, with a first step of these calls.
 * Before each run, give it the calls of all steps, in order. Collective. */
hpf_status hpfi_sequence_init_borrowing(hpfi_sequence *sequence, int count,
                                        hpfi_loop *const loops[], const hpfi_call calls[],
                                        const hpf_sequence_options *options, bool one_step);
void hpfi_sequence_set_calls(hpfi_sequence *sequence, const hpfi_call calls[]);
/* Run the steps from `step` up to `steps`, as planned and with no checks. Collective. */
hpf_status hpfi_sequence_run_steps(hpfi_sequence *sequence, hpf_index step, hpf_index steps);
/* The memory that it holds on this rank, without its loops. */
size_t hpfi_sequence_bytes(const hpfi_sequence *sequence);

/* Run one loop, untiled, with its row in the report and its name in a message. Collective. */
hpf_status hpfi_run_alone(hpfi_loop *loop, const hpfi_call *call, hpf_index step);

/* Prepare the loops and divide them into stages. Collective. */
hpf_status hpfi_sequence_plan(hpfi_sequence *sequence);
void hpfi_sequence_unplan(hpfi_sequence *sequence);
/* Make deep[steps], unless it is there. Collective. */
hpf_status hpfi_sequence_need_pass(hpfi_sequence *sequence, int steps);
/* Run with this choice from now on. Local; all ranks give the same. */
void hpfi_sequence_follow(hpfi_sequence *sequence, const hpfi_choice *choice);
/* The same for good: drop the passes of other choices, and say so in the info. Collective. */
hpf_status hpfi_sequence_settle(hpfi_sequence *sequence, const hpfi_choice *choice);

#endif
