/* Halo exchanges and remaps, with every combination of the choices that their tuner had. */
#include "judge.h"

#include "exchange/library.h"
#include "src/remap/library.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    hpf_context *context;
    hpf_schedule *schedule;
    int arrays;
    hpf_array **to, **from;
    void (*step)(void *state); /* NULL, or what a program would do before each run */
    void *state;
} plan_case;

static hpf_plan *make_plan(const plan_case *subject)
{
    hpf_plan *plan = NULL;

    hpf_plan_create(subject->context, &plan);
    for (int a = 0; a < subject->arrays; a++)
        hpf_plan_add(plan, subject->schedule, subject->to[a], subject->from[a], HPF_COPY);
    hpf_plan_commit(plan);
    return plan;
}

static void step(void *state)
{
    const plan_case *subject = ((entrant *)state)->subject;

    if (subject->step)
        subject->step(subject->state);
}

static void run(void *state)
{
    hpf_plan_run(((entrant *)state)->made);
}

/* As a program would: by running it. */
static void tune(plan_case *subject)
{
    entrant learner = {.made = make_plan(subject), .subject = subject};
    hpf_plan *plan = learner.made;

    for (int trying = 1; trying;) {
        step(&learner);
        MPI_Barrier(MPI_COMM_WORLD);
        run(&learner);
        trying = hpfi_host_of(plan->exchange)->trial != NULL;
        MPI_Allreduce(MPI_IN_PLACE, &trying, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    }
    hpf_plan_destroy(&plan);
}

static uint64_t outcome_of(const hpfi_host_exchange *bound)
{
    uint64_t hash = (uint64_t)bound->choice.knob[HPFI_KNOB_THREADS];

    for (const hpfi_host_peer *peer = bound->peer; peer < bound->end; peer++) {
        const hpfi_host_message *in = &peer->message[HPFI_TO];
        hash = hpfi_hash_word(hash, in->common->route);
        for (size_t b = 0; b < in->batches; b++)
            hash = hpfi_hash_word(hpfi_hash_word(hash, in->batch[b].bytes),
                                  (uint64_t)in->batch[b].requests);
    }
    return hash;
}

static void name_choice(const int knob[], entrant *one)
{
    static const char *const words[HPFI_KNOBS][5] = {
        {"", "_direct", "_mailbox"},
        {"", "_merged", "_pipelined", "_merged_cut", "_pipelined_cut"},
        {"", "_one_thread", "_many_threads"}};
    char name[LABEL_SIZE];

    snprintf(name, sizeof name, "%s%s%s", words[0][knob[0]], words[1][knob[1]], words[2][knob[2]]);
    snprintf(one->name, sizeof one->name, "%s", *name ? name + 1 : "default");
}

static void judge_plan(verdicts *all, const char *label, plan_case *subject)
{
    static entrant entrants[MOST_ENTRANTS];
    int values[HPFI_KNOBS], choices = 1, count = 0, tuned = 0;

    watch_cores(all);
    tune(subject);
    hpfi_result *result = latest_result(subject->context, HPFI_TUNED_PLAN);
    if (!result) {
        bench_figure(label, "choices", 1);
        all->distance = 0;
        return;
    }
    const hpfi_plan_search *contest = subject->context->runtime.group.tuner->contests;
    const hpfi_choice winner = result->choice;
    for (int k = 0; k < HPFI_KNOBS; k++)
        choices *= values[k] = 1 + contest->first[k + 1] - contest->first[k];
    for (int c = 0; c < choices; c++) {
        for (int k = 0, rest = c; k < HPFI_KNOBS; rest /= values[k++])
            result->choice.knob[k] = rest % values[k];
        hpf_plan *plan = make_plan(subject);
        entrants[count] = (entrant){outcome_of(hpfi_host_of(plan->exchange)), "", plan, subject, 1};
        name_choice(result->choice.knob, &entrants[count]);
        const int position = admit(entrants, &count);
        tuned = memcmp(&result->choice, &winner, sizeof winner) == 0 ? position : tuned;
    }
    judge(all, label, (bench_program){.run = run, .prepare = step}, count, entrants, tuned);
}

static volatile double one_unknown_to_the_compiler = 1;

static void rewrite_around_face(const exchange *fields, int side, int k)
{
    const int edge = fields->shape.edge, axis = fields->shape.axis;
    const double factor = one_unknown_to_the_compiler;
    int lo[3] = {0, 0, 0}, end[3] = {edge, edge, edge};

    lo[axis] = side * edge - WIDTH;
    end[axis] = side * edge + WIDTH;
    for (int f = 0; f < FIELDS && k >= lo[2] && k < end[2]; f++)
        for (int j = lo[1]; j < end[1]; j++)
            for (int i = lo[0]; i < end[0]; i++)
                fields->field[f][i + j * fields->stride[1] + k * fields->stride[2]] *= factor;
}

/* Threads leave the cells in the caches where a parallel loop would. */
static void step_fields(void *state)
{
    const exchange *fields = state;

    exchange_step(state);
    if (omp_get_max_threads() == 1)
        return;
#pragma omp parallel for schedule(static)
    for (int k = -WIDTH; k < fields->shape.edge + WIDTH; k++)
        for (int side = 0; side < 2; side++)
            rewrite_around_face(fields, side, k);
}

void judge_halo(verdicts *all, const char *transport, exchange_case shape)
{
    hpf_context *context = tuning_context(transport);
    library_exchange *fields = library_open(context, shape, false);
    plan_case subject = {context,        NULL,        FIELDS, fields->arrays,
                         fields->arrays, step_fields, fields};
    char label[LABEL_SIZE];

    snprintf(label, sizeof label, "halo.%s.edge%d.axis%d", transport, shape.edge, shape.axis);
    hpf_schedule_reflect(hpf_array_map(fields->arrays[0]), &fields->halo, &subject.schedule);
    judge_plan(all, label, &subject);
    exchange_finish(1, &(bench_program){.name = label, .state = fields});
    hpf_finalize(&context);
}

static void rewrite(const matrix *part)
{
    const double factor = one_unknown_to_the_compiler;

#pragma omp parallel for schedule(static)
    for (int j = 0; j < part->count[1]; j++)
        for (int i = 0; i < part->count[0]; i++)
            part->data[i + j * part->lead] *= factor;
}

static void rewrite_both(void *state)
{
    rewrite(&((matrix_pair *)state)->to);
    rewrite(&((matrix_pair *)state)->from);
}

void judge_remap(verdicts *all, const char *transport, const movement *how, int size,
                 bool rewritten)
{
    hpf_context *context = tuning_context(transport);
    const matrix_pair pair = pair_describe(how, size);
    remapping *matrices = remap_open(how->name, context, &pair).state;
    plan_case subject = {context,
                         NULL,
                         1,
                         &matrices->to,
                         &matrices->from,
                         rewritten ? rewrite_both : NULL,
                         &matrices->base.pair};
    char label[LABEL_SIZE];

    snprintf(label, sizeof label, "remap.%s.%s.n%d.%s", transport, how->name, size,
             rewritten ? "rewritten" : "idle");
    subject.schedule =
        remap_schedule(how, hpf_array_map(matrices->to), hpf_array_map(matrices->from));
    pair_reset(&matrices->base.pair);
    judge_plan(all, label, &subject);
    bench_check(pair_has_moved(&matrices->base.pair), label);
    free(matrices);
    hpf_finalize(&context);
}
