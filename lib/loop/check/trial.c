/* Copies of a loop's arrays, so that HPFRT_CHECK=1 can run a kernel again and compare results. */
#include "loop/check/internal.h"

#include "loop/check/poison.h"
#include "loop/subscripts.h"

#include <math.h>
#include <string.h>

hpf_status hpfi_trial_open(hpfi_trial *trial, hpfi_loop *loop)
{
    memset(trial, 0, sizeof *trial);
    hpfi_subjects_init(&trial->subjects, loop);
    for (int s = 0; s < trial->subjects.count; s++) {
        const hpfi_subject *subject = &trial->subjects.subject[s];
        const hpfi_footprint footprint = hpfi_array_footprint(subject->array);
        hpfi_trial_array *array = &trial->array[s];
        array->bytes = footprint.end - footprint.begin;
        array->live = (char *)footprint.begin; /* NOLINT(performance-no-int-to-ptr) */
        for (int state = 0; state < (subject->written ? HPFI_STATES : 1); state++)
            HPFI_PASS(HPFI_ALLOC(array->kept[state], array->bytes));
        if (!subject->written && array->bytes > 0)
            memcpy(array->kept[HPFI_BEFORE], array->live, array->bytes);
    }
    for (int state = 0; state < HPFI_STATES; state++)
        HPFI_PASS(
            HPFI_ALLOC(trial->partials[state], loop->totals.bytes * (size_t)loop->totals.threads));
    hpfi_trial_keep(trial, HPFI_BEFORE);
    return HPF_SUCCESS;
}

void hpfi_trial_close(hpfi_trial *trial)
{
    for (int state = 0; state < HPFI_STATES; state++) {
        for (int s = 0; s < trial->subjects.count; s++)
            free(trial->array[s].kept[state]);
        free(trial->partials[state]);
    }
}

typedef enum { KEEP, RESTORE, COMPARE } action;

static bool act(action what, char *live, char *kept, size_t bytes)
{
    if (bytes > 0 && what == KEEP)
        memcpy(kept, live, bytes);
    if (bytes > 0 && what == RESTORE)
        memcpy(live, kept, bytes);
    return bytes > 0 && what == COMPARE && memcmp(live, kept, bytes) != 0;
}

static bool act_on_all(const hpfi_trial *trial, action what, hpfi_state state)
{
    const hpfi_totals *totals = &trial->subjects.loop->totals;
    bool differs = false;

    for (int s = 0; s < trial->subjects.count; s++)
        if (trial->subjects.subject[s].written)
            differs |=
                act(what, trial->array[s].live, trial->array[s].kept[state], trial->array[s].bytes);
    for (int thread = 0; totals->count > 0 && thread < totals->threads; thread++)
        differs |= act(what, totals->of_thread[thread].values,
                       trial->partials[state] + (size_t)thread * totals->bytes, totals->bytes);
    return differs;
}

void hpfi_trial_keep(const hpfi_trial *trial, hpfi_state state)
{
    act_on_all(trial, KEEP, state);
}

void hpfi_trial_restore(const hpfi_trial *trial, hpfi_state state)
{
    act_on_all(trial, RESTORE, state);
}

bool hpfi_trial_differs(const hpfi_trial *trial, hpfi_state state)
{
    return act_on_all(trial, COMPARE, state);
}

typedef struct {
    hpfi_element element;
    ptrdiff_t to_expected;
    double largest, error;
} comparison;

/* NOLINTNEXTLINE(readability-non-const-parameter): it is an hpfi_row_visitor */
static void compare_row(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    comparison *c = argument;
    const size_t size = hpfi_real_size(c->element);

    for (const char *cell = row; count-- > 0; cell += step) {
        if (size == 0 && memcmp(cell, cell + c->to_expected, c->element.size) != 0)
            c->error = INFINITY;
        for (size_t at = 0; size > 0 && at < c->element.size; at += size) {
            const double expected = hpfi_real_at(cell + c->to_expected + at, size);
            c->largest = fmax(c->largest, isfinite(expected) ? fabs(expected) : 0);
            c->error = fmax(c->error, fabs(hpfi_real_at(cell + at, size) - expected));
        }
    }
}

/* The array in which some iterations have other results than are expected, or NULL. Vector and
 * scalar code may round differently, so reals need only be close. */
static const hpf_array *find_difference(const hpfi_trial *trial, const hpfi_cells *iterations)
{
    const hpfi_declaration *declaration = &trial->subjects.loop->declaration;
    const hpf_array *found = NULL;
    hpfi_vector cells = {0};

    for (int u = 0; !found && u < declaration->uses; u++) {
        const int s = trial->subjects.of_use[u];
        if (s < 0 || declaration->use[u].access == HPF_READ ||
            !trial->subjects.subject[s].declared || !hpfi_use_stores_in_place(declaration, u))
            continue;
        const hpfi_subject *subject = &trial->subjects.subject[s];
        comparison c = {subject->array->element,
                        trial->array[s].kept[HPFI_EXPECTED] - trial->array[s].live, 0, 0};
        cells.count = 0;
        if (hpfi_use_stored_cells(declaration, u, iterations, &cells) != HPF_SUCCESS)
            break;
        HPFI_FOR_CELLS(box, &cells) {
            hpfi_cells owned = *box;
            if (hpfi_cells_clip(&owned, subject->array->map->ndims, &subject->owned))
                hpfi_for_each_row(subject->array, &owned, compare_row, &c);
        }
        if (c.error > c.largest * (hpfi_real_size(c.element) == sizeof(float) ? 1e-4 : 1e-10))
            found = subject->array;
    }
    hpfi_vector_free(&cells);
    return found;
}

static void run(const hpfi_trial *trial, const hpfi_cells *iterations, bool afresh)
{
    const hpfi_loop *loop = trial->subjects.loop;

    if (afresh)
        hpfi_trial_restore(trial, HPFI_BEFORE);
    hpfi_call_kernel(&loop->caller, iterations, 0, &loop->totals.of_thread[0]);
}

/* A rank finds old values beyond its cut. A thread may find either. */
static const hpf_array *try_cut(const hpfi_trial *trial, const hpfi_cells *all, int d,
                                hpf_index below, bool upper_first)
{
    hpfi_cells part[2] = {*all, *all};

    part[0].span[d] = hpfi_span_slice(all->span[d], 0, below);
    part[1].span[d] = hpfi_span_slice(all->span[d], below, all->span[d].count - below);
    run(trial, &part[upper_first], true);
    if (trial->subjects.loop->declaration.whole[d])
        return find_difference(trial, &part[upper_first]);
    run(trial, &part[!upper_first], false);
    return find_difference(trial, all);
}

hpf_status hpfi_trial_cut(const hpfi_trial *trial)
{
    const hpfi_loop *loop = trial->subjects.loop;
    const hpfi_cells *all = loop->iterations.items;
    bool has_reference = false;

    for (int d = 0; loop->iterations.count == 1 && d < loop->declaration.ndims; d++) {
        const hpf_index count = all->span[d].count;
        if (!(loop->checks.meets >> d & 1) || count < 2 ||
            (loop->declaration.whole[d] && count >= loop->declaration.section[d].count))
            continue;
        if (!has_reference) {
            run(trial, all, true);
            hpfi_trial_keep(trial, HPFI_EXPECTED);
            has_reference = true;
        }
        const hpf_index cuts[] = {1, count / 2, count / 2, count - 1};
        for (int n = 0; n < 4; n++) {
            const hpf_array *array = try_cut(trial, all, d, cuts[n], n < 2);
            if (!array)
                continue;
            /* A kernel that draws random numbers differs from itself, which proves nothing. */
            run(trial, all, true);
            return find_difference(trial, all) ? HPF_SUCCESS
                                               : hpfi_fault_recurrence(loop, array, d);
        }
    }
    return HPF_SUCCESS;
}
