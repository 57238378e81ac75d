/* Tiled sequences, over a grid of choices that is wider than the tuner's own search. */
#include "judge.h"

#include "src/jacobi/sweep.h"

#include <hpfrt/kernel.h>
#include <stdio.h>

enum { MOST_LOOPS = 3, TUNING_STEPS = 96 };

static const int CACHES[] = {128 << 10, 256 << 10, 512 << 10, 1 << 20, 2 << 20, 4 << 20, 16 << 20};
static const int STEPS[] = {1, 2, 4, 6, 8, 12, 16};
static const int CELLS[] = {1024, 4096, 16384, 65536};

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

typedef struct {
    hpf_context *context;
    int loops;
    hpf_loop loop[MOST_LOOPS];
} sequence_case;

static void run(void *state)
{
    const entrant *self = state;

    hpf_sequence_run(self->made, self->steps);
}

static int enter(const sequence_case *subject, hpfi_choice choice, entrant entrants[], int *count)
{
    entrant *next = &entrants[*count];
    hpf_sequence *sequence = NULL;

    latest_result(subject->context, HPFI_TUNED_SEQUENCE)->choice = choice;
    hpf_sequence_create(subject->loops, subject->loop, NULL, &sequence);
    const hpf_sequence_info info = hpf_sequence_inquire(sequence);
    *next = (entrant){
        .outcome = hpfi_hash_bytes((uint64_t)info.steps_per_pass, info.tile, sizeof info.tile),
        .made = sequence,
        .steps = info.steps_per_pass};
    snprintf(next->name, sizeof next->name, "steps%d_tile%ldx%ldx%ld", next->steps,
             (long)info.tile[0], (long)info.tile[1], (long)(info.tile[2] ? info.tile[2] : 1));
    return admit(entrants, count);
}

static void judge_sequence(verdicts *all, const char *label, sequence_case *subject)
{
    static entrant entrants[MOST_ENTRANTS];
    hpf_sequence *learner = NULL;
    int count = 0, steps = 0;

    hpf_sequence_create(subject->loops, subject->loop, NULL, &learner);
    /* Arrays that fit this machine's cache run untiled, and leave nothing to choose. */
    if (!hpf_sequence_inquire(learner).tiled) {
        bench_figure(label, "choices", 0);
        hpf_finalize(&subject->context);
        return;
    }
    cli_progress("tuning %s", label);
    for (; !latest_result(subject->context, HPFI_TUNED_SEQUENCE); steps += TUNING_STEPS)
        hpf_sequence_run(learner, TUNING_STEPS);
    bench_figure(label, "steps_to_tune", steps);
    /* Or the exchanges of the passes would be on trial while these are timed. */
    subject->context->runtime.group.settings.tune = 0;

    const hpfi_choice winner = latest_result(subject->context, HPFI_TUNED_SEQUENCE)->choice;
    enter(subject, (hpfi_choice){0}, entrants, &count);
    const int tuned = enter(subject, winner, entrants, &count);
    for (int c = 0; c < COUNT_OF(CACHES); c++)
        for (int s = 0; s < COUNT_OF(STEPS); s++)
            for (int n = 0; n < COUNT_OF(CELLS); n++)
                enter(subject, (hpfi_choice){{CACHES[c], STEPS[s], CELLS[n]}}, entrants, &count);
    bench_figure(label, "choices", count);
    judge(all, label, (bench_program){.run = run}, count, entrants, tuned);
    hpf_finalize(&subject->context);
}

/* A square or cube on each rank. The elements are all 1, and so are the walls. */
static void make_arrays(hpf_context *context, int ndims, int size, int count, hpf_array *arrays[])
{
    static const double one = 1;
    hpf_array_options options = {0};
    hpf_bounds bounds[3];
    hpf_map *map = NULL;

    for (int d = 0; d < ndims; d++) {
        const bool split = d == ndims - 1;
        bounds[d] = (hpf_bounds){1, (hpf_index)size * (split ? hpf_context_size(context) : 1)};
        options.shadow[d] = (hpf_width){1, 1};
    }
    hpf_map_create(context, ndims, bounds, ndims == 2 ? "(*, BLOCK)" : "(*, *, BLOCK)", &map);
    for (int a = 0; a < count; a++) {
        hpf_array_create(map, HPF_DOUBLE, &options, &arrays[a]);
        hpf_array_set_boundary(arrays[a], HPF_EVERY_DIM, HPF_BOTH_SIDES,
                               &(hpf_boundary){.kind = HPF_CONSTANT, .value = &one});
        hpf_fill(arrays[a], NULL, &one);
    }
}

static void sweep_square(const hpf_box *box)
{
    HPF_FIELDS(box, double, next, u);
    HPF_FOR(box, (i, j), {
        HPF_AT(next, i, j) = 0.25 * ((HPF_AT(u, i - 1, j) + HPF_AT(u, i + 1, j)) +
                                     (HPF_AT(u, i, j - 1) + HPF_AT(u, i, j + 1)));
    });
}

void judge_jacobi(verdicts *all, int ndims, int size)
{
    sequence_case subject = {.context = tuning_context(NULL), .loops = 2};
    hpf_array *u[2];
    char label[LABEL_SIZE];

    make_arrays(subject.context, ndims, size, 2, u);
    for (int n = 0; n < 2; n++)
        subject.loop[n] = (hpf_loop){.kernel = ndims == 2 ? sweep_square : jacobi_sweep,
                                     .use = {HPF_WRITES(u[1 - n]), HPF_READS_AT(u[n], "star(1)")}};
    snprintf(label, sizeof label, "jacobi%dd.n%d", ndims, size);
    judge_sequence(all, label, &subject);
}

static void accelerate(const hpf_box *box)
{
    HPF_FIELDS(box, double, u, v, w, p);
    HPF_FOR(box, (i, j, k), {
        HPF_AT(u, i, j, k) -= 0.25 * (HPF_AT(p, i + 1, j, k) - HPF_AT(p, i, j, k));
        HPF_AT(v, i, j, k) -= 0.25 * (HPF_AT(p, i, j + 1, k) - HPF_AT(p, i, j, k));
        HPF_AT(w, i, j, k) -= 0.25 * (HPF_AT(p, i, j, k + 1) - HPF_AT(p, i, j, k));
    });
}

static void compress(const hpf_box *box)
{
    HPF_FIELDS(box, double, p, u, v, w);
    HPF_FOR(box, (i, j, k), {
        HPF_AT(p, i, j, k) -=
            0.25 * (HPF_AT(u, i, j, k) - HPF_AT(u, i - 1, j, k) + HPF_AT(v, i, j, k) -
                    HPF_AT(v, i, j - 1, k) + HPF_AT(w, i, j, k) - HPF_AT(w, i, j, k - 1));
    });
}

/* Sound on a staggered grid: four arrays that are updated in place. */
void judge_waves(verdicts *all, int size)
{
    enum { U, V, W, P, ARRAYS };
    sequence_case subject = {.context = tuning_context(NULL), .loops = 2};
    hpf_array *a[ARRAYS];
    char label[LABEL_SIZE];

    make_arrays(subject.context, 3, size, ARRAYS, a);
    subject.loop[0] = (hpf_loop){.kernel = accelerate,
                                 .use = {HPF_UPDATES(a[U]), HPF_UPDATES(a[V]), HPF_UPDATES(a[W]),
                                         HPF_READS_AT(a[P], "(0:1, 0:1, 0:1)")}};
    subject.loop[1] =
        (hpf_loop){.kernel = compress,
                   .use = {HPF_UPDATES(a[P]), HPF_READS_AT(a[U], "(-1:0, 0, 0)"),
                           HPF_READS_AT(a[V], "(0, -1:0, 0)"), HPF_READS_AT(a[W], "(0, 0, -1:0)")}};
    snprintf(label, sizeof label, "waves.n%d", size);
    judge_sequence(all, label, &subject);
}
