/* Chooses the samples of a loop's iterations, and runs them and the rest.
 *
 * A block a little inside the box comes first, where a stencil that is too wide still meets stored
 * cells; then the first and the last corner. Samples are cut only along dimensions that ranks,
 * threads or tiles cut anyway, so most are whole rows or planes. Each iteration keeps the thread
 * that it has in other runs. */
#include "loop/check/samples.h"

#include "base/threads.h"
#include "loop/boxes/remainder.h"
#include "loop/check/internal.h"

#include <omp.h>

enum { INSET = 3, LARGEST_UNCUT = 1 << 16, LARGEST_LOGGED = 1 << 20 };

/* Poison that a comparison swallows leaves only a flag, which a kernel's own NaNs raise too. The
 * proof is a run of samples that raise it just where this pattern gives them poison. */
enum { SHORTEST_PATTERN = 12, PATTERN_LENGTH = 20, PATTERN = 0x9b2c6 };

typedef struct {
    hpfi_loop *loop;
    hpfi_observer *watch;  /* NULL if nothing is watched */
    const hpfi_cells *box; /* that the samples come from */
    int threads, split;    /* how many share it, and along which dimension; or -1 */
    unsigned cut;          /* a bit for each dimension */
    hpfi_remainder rest;
    bool doubtful; /* a sample with poison raised the flag */
} sampler;

static bool is_strict_along(const hpfi_subjects *subjects, int dim)
{
    for (int u = 0; u < subjects->loop->declaration.uses; u++) {
        const int s = subjects->of_use[u];
        for (int d = 0; s >= 0 && d < subjects->subject[s].array->map->ndims; d++)
            if (subjects->subject[s].declared && !(subjects->subject[s].lenient >> d & 1) &&
                subjects->loop->declaration.use[u].follows[d] == dim)
                return true;
    }
    return false;
}

static unsigned dimensions_to_cut(const sampler *self)
{
    const hpfi_loop *loop = self->loop;
    const hpfi_cells *box = self->box;
    const hpfi_declaration *declaration = &loop->declaration;
    const hpfi_checks *checks = &loop->checks;
    unsigned possible = 0, cut = 0;

    for (int position = declaration->ndims; position-- > 0;) {
        const int d = declaration->by_speed[position];
        if (declaration->whole[d] || box->span[d].count < 2)
            continue;
        bool cuts = declaration->home->dim[d].parts > 1 || d == self->split;
        if (!checks->fixed_boxes && !cuts)
            cuts = (checks->tiled && position > 0) ||
                   (loop->group->settings.check && is_strict_along(self->watch->subjects, d)) ||
                   (!possible && !checks->meets &&
                    (is_strict_along(self->watch->subjects, d) ||
                     hpfi_cells_volume(box, declaration->ndims) > LARGEST_UNCUT));
        possible |= 1U << d;
        cut |= (unsigned)cuts << d;
    }
    /* A single iteration adds to a sum in the same way in every form of a nest. */
    return checks->fixed_boxes && (cut || !checks->meets) ? possible : cut;
}

static unsigned forms_for(const hpfi_loop *loop, const hpfi_cells *sample)
{
    const double volume = hpfi_cells_volume(sample, loop->declaration.ndims);

    if (loop->checks.fixed_boxes)
        return loop->checks.meets || volume == 1 ? HPFI_LOGGED | HPFI_IN_ORDER : 0;
    return loop->checks.meets || volume <= LARGEST_LOGGED ? HPFI_LOGGED : 0;
}

static int thread_of(const sampler *self, const hpfi_cells *sample)
{
    int thread = 0;

    if (self->split < 0)
        return 0;
    const hpfi_span all = self->box->span[self->split];
    const hpf_index position = (sample->span[self->split].first - all.first) / all.step;
    while (hpfi_share_start(all.count, thread + 1, self->threads) <= position)
        thread++;
    return thread;
}

static hpf_status run_sample(sampler *self, const hpfi_cells *sample)
{
    const unsigned forms = forms_for(self->loop, sample);

    if (!self->watch) {
        struct hpf_nest nest;
        nest.form = forms & HPFI_IN_ORDER;
        nest.forms = 0;
        nest.fastest = 0;
        hpfi_call_in_form(self->loop, &nest, sample, thread_of(self, sample));
        return HPF_SUCCESS;
    }
    HPFI_PASS(hpfi_observe(self->watch, sample, forms, thread_of(self, sample)));
    self->doubtful |= self->watch->invalid && self->watch->poisoned >= 0;
    return HPF_SUCCESS;
}

/* The middle goes first, so that a recurrence in either direction meets a changed cell. */
static hpf_status run_samples_of(sampler *self, hpfi_cells block, int d)
{
    if (d < 0)
        return run_sample(self, &block);
    if (!(self->cut >> d & 1))
        return run_samples_of(self, block, d - 1);
    const hpfi_span span = block.span[d];
    for (hpf_index n = 0; n < span.count; n++) {
        block.span[d] = hpfi_span_slice(span, span.count == 3 && n < 2 ? 1 - n : n, 1);
        HPFI_PASS(run_samples_of(self, block, d - 1));
    }
    return HPF_SUCCESS;
}

static hpf_status run_block(sampler *self, int n, const hpfi_cells *block, bool at_end)
{
    hpfi_remainder_take(&self->rest, n, block);
    if (!self->watch)
        return run_samples_of(self, *block, self->rest.ndims - 1);
    hpfi_observer_open(self->watch, block, at_end);
    return hpfi_observer_close(self->watch, run_samples_of(self, *block, self->rest.ndims - 1));
}

static hpf_status run_inner_block(sampler *self)
{
    hpfi_cells block = self->rest.box[0];
    int long_dims = 0;

    for (int d = 0; d < self->rest.ndims; d++) {
        if (!(self->cut >> d & 1))
            continue;
        const hpfi_span span = block.span[d];
        hpf_index length = long_dims == 0 ? 2 : 1;
        if (self->loop->checks.meets >> d & 1 && long_dims < 3)
            length = hpfi_min(3, span.count);
        long_dims += length > 1;
        block.span[d] = hpfi_span_slice(span, hpfi_min(INSET, (span.count - length) / 2), length);
    }
    return run_block(self, 0, &block, false);
}

static hpf_status run_corner(sampler *self, bool last)
{
    if (self->rest.count == 0)
        return HPF_SUCCESS;
    const int n = last ? self->rest.count - 1 : 0;
    hpfi_cells corner = self->rest.box[n];

    for (int d = 0; d < self->rest.ndims; d++)
        if (self->cut >> d & 1)
            corner.span[d] =
                hpfi_span_slice(corner.span[d], last ? corner.span[d].count - 1 : 0, 1);
    return run_block(self, n, &corner, last);
}

static hpf_status resolve_doubt(sampler *self)
{
    hpfi_observer *watch = self->watch;
    hpfi_remainder *rest = &self->rest;
    const int n = (int)hpfi_largest_box(rest->box, (size_t)rest->count, rest->ndims);
    hpfi_cells run = rest->box[n];
    int along = -1, culprit = -1;
    hpf_index done = 0;
    bool matches = true;

    for (int d = 0; d < rest->ndims; d++) {
        if (!(self->cut >> d & 1))
            continue;
        if (along < 0 && run.span[d].count >= SHORTEST_PATTERN)
            along = d;
        else
            run.span[d] = hpfi_span_slice(run.span[d], run.span[d].count / 2, 1);
    }
    if (along < 0)
        return HPF_SUCCESS;
    const hpfi_span span = run.span[along];
    for (; matches && done < hpfi_min(span.count, PATTERN_LENGTH); done++) {
        run.span[along] = hpfi_span_slice(span, done, 1);
        watch->poisons = PATTERN >> done & 1;
        hpfi_observer_open(watch, &run, false);
        HPFI_PASS(hpfi_observer_close(watch, run_sample(self, &run)));
        matches = watch->invalid == watch->poisons && (!watch->poisons || watch->poisoned >= 0);
        culprit = watch->poisons ? watch->poisoned : culprit;
    }
    if (matches)
        return hpfi_fault_undeclared(&watch->subjects->subject[culprit], "compares",
                                     watch->subjects->count > 2 ? "or of another array" : NULL);
    run.span[along] = hpfi_span_slice(span, 0, done);
    hpfi_remainder_take(rest, n, &run);
    return HPF_SUCCESS;
}

static hpf_status run_all_samples(sampler *self)
{
    const hpfi_declaration *declaration = &self->loop->declaration;
    const hpfi_checks *checks = &self->loop->checks;

    self->cut = dimensions_to_cut(self);
    hpfi_remainder_init(&self->rest, declaration->ndims, declaration->by_speed, self->box);
    if (!checks->fixed_boxes || checks->meets) {
        HPFI_PASS(run_inner_block(self));
        HPFI_PASS(run_corner(self, false));
    }
    HPFI_PASS(run_corner(self, true));
    if (self->doubtful && !checks->fixed_boxes && self->rest.count > 0)
        return resolve_doubt(self);
    return HPF_SUCCESS;
}

static void run_piece(const sampler *self, const hpfi_cells *piece, int thread, hpfi_log *log)
{
    const hpfi_loop *loop = self->loop;

    if (log) {
        log->box = piece;
        hpfi_call_in_form(loop, &log->nest, piece, thread);
    } else {
        hpfi_call_kernel(&loop->caller, piece, thread, &loop->totals.of_thread[thread]);
    }
}

/* A thread's share of the boxes, less the samples. The log may be NULL. */
static void run_rest_as(const sampler *self, const hpfi_cells boxes[], size_t count, int thread,
                        hpfi_log *log)
{
    const hpfi_declaration *declaration = &self->loop->declaration;

    for (const hpfi_cells *box = boxes; box < boxes + count; box++) {
        const int d = hpfi_dimension_to_split(declaration, box, self->threads);
        if (d < 0 && thread > 0)
            continue;
        const hpfi_cells share = d < 0 ? *box : hpfi_cells_share(box, d, thread, self->threads);
        if (box != self->box)
            run_piece(self, &share, thread, log);
        for (int n = 0; box == self->box && n < self->rest.count; n++) {
            hpfi_cells piece = self->rest.box[n];
            if (d < 0 || hpfi_cells_clip(&piece, declaration->ndims, &share))
                run_piece(self, &piece, thread, log);
        }
    }
}

static hpf_status work(sampler *self, const hpfi_cells boxes[], size_t count)
{
    const hpfi_loop *loop = self->loop;

    if (count == 0)
        return HPF_SUCCESS;
    self->box = &boxes[hpfi_largest_box(boxes, count, loop->declaration.ndims)];
    self->threads = hpfi_loop_is_worth_threads(loop, boxes, count) ? hpfi_threads() : 1;
    self->split = hpfi_dimension_to_split(&loop->declaration, self->box, self->threads);
    HPFI_PASS(run_all_samples(self));
    if (self->watch && self->watch->log.used && loop->group->settings.check &&
        !loop->checks.fixed_boxes) {
        hpfi_log *log = &self->watch->log;
        log->window = NULL;
        log->along_faces = true;
        log->nest.form = HPFI_LOGGED;
        for (int thread = 0; thread < self->threads; thread++)
            run_rest_as(self, boxes, count, thread, log);
        return log->status;
    }
    if (self->threads == 1) {
        run_rest_as(self, boxes, count, 0, NULL);
        return HPF_SUCCESS;
    }
#pragma omp parallel num_threads(self->threads)
    for (int thread = omp_get_thread_num(); thread < self->threads; thread += omp_get_num_threads())
        run_rest_as(self, boxes, count, thread, NULL);
    return HPF_SUCCESS;
}

hpf_status hpfi_work_with_samples(const hpfi_subjects *subjects, const hpfi_cells boxes[],
                                  size_t count, bool *settled)
{
    hpfi_observer watch;
    sampler self;

    self.loop = subjects->loop;
    self.watch = &watch;
    self.doubtful = false;
    self.cut = 0;
    hpfi_observer_init(&watch, subjects);
    HPFI_PASS(work(&self, boxes, count));
    *settled = !self.loop->checks.meets || !watch.sampled || watch.changes > (self.cut ? 1 : 0);
    return HPF_SUCCESS;
}

void hpfi_work_as_if_sampled(hpfi_loop *loop, const hpfi_cells boxes[], size_t count)
{
    sampler self;

    self.loop = loop;
    self.watch = NULL;
    self.doubtful = false;
    (void)work(&self, boxes, count);
}
