/* A loop under HPFRT_CHECK=1.
 *
 * Cells that count as fresh are fetched again and compared. Then the kernel runs, with samples, and
 * with poison in every other shadow cell and around the arrays that it only reads. Poison in a real
 * array leaves a trace when it is used. Only after such a trace, or with other types, does the
 * kernel run again, and a difference between runs with and without poison is the proof. */
#include "loop/check/check.h"

#include "base/threads.h"
#include "comm/collective.h"
#include "loop/check/guard.h"
#include "loop/check/internal.h"
#include "loop/check/samples.h"
#include "loop/halo/schedule.h"

#include <fenv.h>
#include <string.h>

enum { PADDING_LAYERS = 4, ALIGNMENT = 4096 };

typedef struct {
    hpfi_vector forbidden; /* hpfi_cells */
    /* Of an array that is only read: what the kernel gets in its place, and the room around it. */
    char *block, *copy;
    size_t padding;
} poisoned_array;

typedef struct {
    hpfi_loop *loop;
    hpfi_trial trial;
    uint32_t mark; /* not that of the samples */
    poisoned_array array[HPF_MAX_USES];
} examination;

typedef struct {
    hpfi_element element;
    uint32_t tag;
    ptrdiff_t to_true; /* 0 to put the poison in, or else the way to the true values */
    bool overwritten;
} poisoner;

static void poison_row(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    poisoner *p = argument;
    const size_t size = p->element.size,
                 piece = size < HPFI_LARGEST_SCALAR ? size : HPFI_LARGEST_SCALAR;
    char poison[HPFI_LARGEST_SCALAR];

    hpfi_poison(p->element, poison, sizeof poison, p->tag);
    for (char *cell = row; count-- > 0; cell += step) {
        if (!p->to_true) {
            hpfi_poison(p->element, cell, size, p->tag);
            continue;
        }
        /* Past its first piece, an opaque element's pattern only repeats. */
        p->overwritten |=
            memcmp(cell, poison, piece) != 0 || memcmp(cell, cell + piece, size - piece) != 0;
        memcpy(cell, cell + p->to_true, size);
    }
}

/* True if poison that is lifted had been stored to. */
static bool poison(const examination *self, int s, bool lifting)
{
    const hpf_array *array = self->trial.subjects.subject[s].array;
    const hpfi_trial_array *bytes = &self->trial.array[s];
    poisoner p = {array->element, self->mark + (uint32_t)s,
                  lifting ? bytes->kept[HPFI_BEFORE] - bytes->live : 0, false};

    HPFI_FOR_CELLS(box, &self->array[s].forbidden)
        hpfi_for_each_row(array, box, poison_row, &p);
    return p.overwritten;
}

/* With "*", any fresh cell may be read, and any beyond a bound, since that may be the caller's. */
static hpf_status allow_fresh_cells(hpf_array *array, hpfi_vector *forbidden)
{
    const hpfi_fresh *fresh = hpfi_fresh_of(array);
    const int rank = array->group->rank;

    for (int d = 0; d < array->map->ndims; d++)
        for (int side = 0; side < 2 && array->map->dim[d].contiguous; side++) {
            const hpfi_dim *dim = &array->map->dim[d];
            hpfi_cells beyond = hpfi_stored_cells(array, rank);
            beyond.span[d] = side ? hpfi_span_between(dim->lo + dim->extent, HPFI_FAR)
                                  : hpfi_span_between(-HPFI_FAR, dim->lo - 1);
            if (!hpfi_is_periodic(array, d))
                HPFI_PASS(hpfi_cells_subtract(forbidden, array->map->ndims, &beyond));
        }
    for (int sender = 0; fresh->count > 0 && sender < array->group->size; sender++)
        HPFI_PASS(hpfi_subtract_reflected(array, rank, sender, forbidden));
    return hpfi_subtract_valid(array, 0, HPFI_TRUST_ALL, forbidden);
}

static hpf_status prepare_array(examination *self, int s)
{
    const hpfi_declaration *declaration = &self->loop->declaration;
    const hpfi_subject *subject = &self->trial.subjects.subject[s];
    const hpfi_trial_array *bytes = &self->trial.array[s];
    poisoned_array *array = &self->array[s];

    HPFI_PASS(hpfi_undeclared_shadow(&self->trial.subjects, s, &array->forbidden));
    for (int u = 0; u < declaration->uses; u++)
        if (subject->uses >> u & 1 && declaration->use[u].anywhere) {
            if (declaration->use[u].access == HPF_READ)
                HPFI_PASS(allow_fresh_cells(subject->array, &array->forbidden));
            else
                array->forbidden.count = 0;
        }
    if (subject->written || !subject->declared)
        return HPF_SUCCESS;
    for (int d = 0; d < subject->array->map->ndims; d++)
        array->padding += PADDING_LAYERS * (size_t)hpfi_abs(subject->array->view.stride[d]) *
                          subject->array->element.size;
    HPFI_PASS(HPFI_ALLOC(array->block, bytes->bytes + 2 * array->padding + ALIGNMENT));
    array->copy = array->block + array->padding;
    array->copy += ((uintptr_t)bytes->live - (uintptr_t)array->copy) % ALIGNMENT;
    return HPF_SUCCESS;
}

static hpf_status prepare(examination *self)
{
    HPFI_PASS(hpfi_trial_open(&self->trial, self->loop));
    for (int s = 0; s < self->trial.subjects.count; s++)
        HPFI_PASS(prepare_array(self, s));
    return HPF_SUCCESS;
}

static bool has_changed(const hpfi_trial_array *array)
{
    return array->bytes > 0 && memcmp(array->live, array->kept[HPFI_BEFORE], array->bytes) != 0;
}

static hpf_status plan_refetch(const hpfi_loop *loop, hpf_plan **plan)
{
    const hpfi_halo_request *request = loop->requests.list.items;
    hpf_status status = hpfi_plan_create(hpfi_runtime_of(request->array), plan);

    for (size_t i = 0; status == HPF_SUCCESS && i < loop->requests.list.count; i++) {
        hpfi_schedule *schedule = NULL;
        status = hpfi_fetch_schedule(request[i].array, request[i].wanted, HPFI_TRUST_COMPUTED,
                                     &schedule);
        if (status == HPF_SUCCESS)
            status = hpfi_plan_add(*plan, schedule, request[i].array, request[i].array, HPF_COPY);
        hpfi_schedule_release(&schedule);
    }
    return status;
}

static hpf_status check_fresh_cells(const examination *self)
{
    hpfi_group *group = self->loop->group;
    const hpf_stats stats = group->stats;
    hpf_plan *plan = NULL;
    hpf_status status;

    if (self->loop->requests.list.count == 0)
        return HPF_SUCCESS;
    HPFI_TRY(hpfi_agree(group, plan_refetch(self->loop, &plan)));
    HPFI_TRY(hpfi_plan_run(plan));
    for (int s = 0; s < self->trial.subjects.count; s++)
        if (status == HPF_SUCCESS && has_changed(&self->trial.array[s]))
            status = HPFI_FAIL(HPF_ERR_STATE,
                               "stale shadow cells of %s differ from their elements; after storing "
                               "outside the library, call hpf_array_mark_written()",
                               self->trial.subjects.subject[s].array->label);
    status = hpfi_agree(group, status);
done:
    hpfi_plan_destroy(&plan);
    group->stats = stats;
    return status;
}

/* Whether any thread has done an invalid operation since the last call. */
static bool take_invalid_flags(void)
{
    int raised = 0;

#pragma omp parallel num_threads(hpfi_threads()) reduction(| : raised)
    {
        raised = fetestexcept(FE_INVALID);
        feclearexcept(FE_INVALID);
    }
    return raised != 0;
}

static void move_fields(const examination *self, int s, ptrdiff_t bytes)
{
    for (int u = 0; u < self->loop->declaration.uses; u++) {
        hpf_field *field = &self->loop->field[u];
        if (self->trial.subjects.of_use[u] != s)
            continue;
        /* NOLINTBEGIN(performance-no-int-to-ptr) */
        field->origin = (void *)((uintptr_t)field->origin + (uintptr_t)bytes);
        field->base = (void *)((uintptr_t)field->base + (uintptr_t)bytes);
        /* NOLINTEND(performance-no-int-to-ptr) */
    }
}

static void set_up_array(const examination *self, int s, bool poisoned)
{
    const hpfi_element element = self->trial.subjects.subject[s].array->element;
    const hpfi_trial_array *bytes = &self->trial.array[s];
    const poisoned_array *array = &self->array[s];

    if (poisoned)
        poison(self, s, false);
    if (!array->copy)
        return;
    if (poisoned)
        hpfi_poison(element, array->copy - array->padding, bytes->bytes + 2 * array->padding,
                    self->mark + (uint32_t)s);
    else
        memset(array->copy - array->padding, 0, bytes->bytes + 2 * array->padding);
    memcpy(array->copy, bytes->live, bytes->bytes);
    move_fields(self, s, array->copy - bytes->live);
}

/* Whether the kernel has stored where it may not. */
static bool take_down_array(const examination *self, int s, bool poisoned)
{
    const hpfi_trial_array *bytes = &self->trial.array[s];
    const poisoned_array *array = &self->array[s];
    bool stored = array->copy && memcmp(array->copy, bytes->live, bytes->bytes) != 0;

    if (array->copy)
        move_fields(self, s, bytes->live - array->copy);
    stored |= poisoned && poison(self, s, true);
    return stored || (!self->trial.subjects.subject[s].written && has_changed(bytes));
}

/* In the boxes of a plain run, on which the bits of a sum depend. */
static hpf_status work(hpfi_loop *loop, const hpfi_subjects *watched)
{
    const bool overlaps = loop->overlaps && !loop->totals.repeatable;
    const hpfi_vector *rest = overlaps ? &loop->edges : &loop->iterations;
    bool settled;

    if (overlaps)
        hpfi_loop_work(loop, &loop->caller, &loop->interior, 1);
    if (watched && watched->count > 0)
        return hpfi_work_with_samples(watched, rest->items, rest->count, &settled);
    return hpfi_work_checked(loop, rest->items, rest->count, false);
}

/* Run with poison in the subjects from `first` to before `end`. */
static hpf_status run(const examination *self, int first, int end, bool watched)
{
    const hpfi_subjects *subjects = &self->trial.subjects;

    hpfi_trial_restore(&self->trial, HPFI_BEFORE);
    for (int s = 0; s < subjects->count; s++)
        set_up_array(self, s, s >= first && s < end);
    hpf_status status = work(self->loop, watched ? subjects : NULL);
    for (int s = 0; s < subjects->count; s++)
        if (take_down_array(self, s, s >= first && s < end) && status == HPF_SUCCESS)
            status = hpfi_fault_store(&subjects->subject[s]);
    return status;
}

static bool is_suspect(const examination *self)
{
    const hpfi_subjects *subjects = &self->trial.subjects;
    bool poisoned = false, suspect = take_invalid_flags();

    for (int s = 0; s < subjects->count; s++) {
        const hpfi_element element = subjects->subject[s].array->element;
        const hpfi_trial_array *bytes = &self->trial.array[s];
        const bool real = hpfi_real_size(element) > 0;
        poisoned |= self->array[s].forbidden.count > 0 || (real && self->array[s].copy);
        suspect |= self->array[s].forbidden.count > 0 && !real;
        /* Copying a NaN, or changing its sign, raises no flag. */
        suspect |= subjects->subject[s].written &&
                   hpfi_poison_find_in(element, bytes->live, bytes->bytes, self->mark) >= 0;
    }
    return poisoned && suspect;
}

/* It leaves the results of a run on the true values. */
static hpf_status confirm_suspicion(const examination *self)
{
    const hpfi_trial *trial = &self->trial;
    const int count = trial->subjects.count;
    const char *culprit = "its arrays";

    HPFI_PASS(run(self, 0, count, false));
    hpfi_trial_keep(trial, HPFI_FINAL);
    HPFI_PASS(run(self, 0, 0, false));
    if (!hpfi_trial_differs(trial, HPFI_FINAL))
        return HPF_SUCCESS;
    hpfi_trial_keep(trial, HPFI_EXPECTED);
    /* A kernel that draws random numbers differs from itself, which proves nothing. */
    HPFI_PASS(run(self, 0, 0, false));
    if (hpfi_trial_differs(trial, HPFI_EXPECTED))
        return HPF_SUCCESS;
    for (int s = count; s-- > 0;) {
        HPFI_PASS(run(self, s, s + 1, false));
        if (hpfi_trial_differs(trial, HPFI_EXPECTED))
            culprit = trial->subjects.subject[s].array->label;
    }
    return HPFI_FAIL(HPF_ERR_STATE,
                     "the kernel reads a stale or undeclared shadow cell of %s, or past "
                     "its cells; declare every offset that it uses, or reflect the array first",
                     culprit);
}

static hpf_status check_kernel(const examination *self)
{
    take_invalid_flags();
    HPFI_PASS(hpfi_check_aliases(self->loop));
    HPFI_PASS(run(self, 0, self->trial.subjects.count, true));
    if (is_suspect(self))
        HPFI_PASS(confirm_suspicion(self));
    if (!self->loop->checks.meets)
        return HPF_SUCCESS;
    hpfi_trial_keep(&self->trial, HPFI_FINAL);
    HPFI_PASS(hpfi_trial_cut(&self->trial));
    hpfi_trial_restore(&self->trial, HPFI_FINAL);
    return HPF_SUCCESS;
}

/* Peers may be copying to an array in flight, and arrays that share memory would be misjudged. */
static bool can_be_tried(const hpfi_declaration *shape)
{
    for (int u = 0; u < shape->uses; u++) {
        const hpfi_footprint mine = hpfi_array_footprint(shape->array[u]);
        if (shape->array[u]->in_flight > 0)
            return false;
        for (int v = 0; v < u; v++) {
            const hpfi_footprint other = hpfi_array_footprint(shape->array[v]);
            if (shape->array[u] != shape->array[v] && mine.begin < other.end &&
                other.begin < mine.end)
                return false;
        }
    }
    return true;
}

hpf_status hpfi_loop_run_thoroughly(hpfi_loop *loop, hpf_index step)
{
    bool exempt = !can_be_tried(&loop->declaration);
    examination self = {.loop = loop, .mark = hpfi_poison_mark()};
    hpf_status status;

    HPFI_PASS(hpfi_halo_requests_meet(&loop->requests, step));
    HPFI_PASS(hpfi_check_conclude(loop, HPF_SUCCESS));
    HPFI_PASS(hpfi_any_rank(loop->group, &exempt, 1));
    if (exempt) {
        hpfi_subjects_init(&self.trial.subjects, loop);
        status = hpfi_check_aliases(loop);
        return hpfi_agree(loop->group,
                          status == HPF_SUCCESS ? work(loop, &self.trial.subjects) : status);
    }
    HPFI_TRY(hpfi_agree(loop->group, prepare(&self)));
    status = check_fresh_cells(&self);
    if (status == HPF_SUCCESS)
        status = hpfi_agree(loop->group, check_kernel(&self));
    for (int s = 0; status != HPF_SUCCESS && s < self.trial.subjects.count; s++)
        if (has_changed(&self.trial.array[s]))
            memcpy(self.trial.array[s].live, self.trial.array[s].kept[HPFI_BEFORE],
                   self.trial.array[s].bytes);
done:
    for (int s = 0; s < self.trial.subjects.count; s++) {
        hpfi_vector_free(&self.array[s].forbidden);
        free(self.array[s].block);
    }
    hpfi_trial_close(&self.trial);
    return status;
}
