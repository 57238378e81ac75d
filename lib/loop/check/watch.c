/* Running one sample of a loop's iterations, and seeing what it does to the cells around it.
 *
 * Undeclared real cells around it hold poison meanwhile, and afterwards the cells
 * are compared with what it was given.
 *
 * A kernel without a log is also tested for recurrences: declared cells that earlier samples have
 * changed hold a huge number. That is not a NaN, so that a sweep that multiplies the idle colour's
 * neighbours by zero still gets its result. */
#include "loop/check/internal.h"

#include "loop/check/poison.h"

#include <fenv.h>
#include <math.h>
#include <string.h>

/* A result between `least` and `most` comes from the stand-in, if no true value is that large. */
typedef struct {
    double stand_in, least, most;
} huge_range;

static huge_range huge_for(size_t real_size)
{
    return real_size == sizeof(float) ? (huge_range){0x1p60, 0x1p45, 0x1p63}
                                      : (huge_range){0x1p300, 0x1p250, 0x1p320};
}

static double magnitude(const char *real, size_t size)
{
    return fabs(hpfi_real_at(real, size));
}

static bool holds_huge_values(const hpfi_window *window, size_t real_size)
{
    for (size_t at = 0; at < window->count * window->size; at += real_size)
        if (isgreater(magnitude(window->before + at, real_size), huge_for(real_size).least / 1024))
            return true;
    return false;
}

void hpfi_observer_init(hpfi_observer *watch, const hpfi_subjects *subjects)
{
    watch->subjects = subjects;
    watch->poisons = true;
    watch->sampled = watch->invalid = false;
    watch->changes = 0;
    watch->poisoned = -1;
    hpfi_log_init(&watch->log, subjects, watch->window);
}

void hpfi_observer_open(hpfi_observer *watch, const hpfi_cells *block, bool at_end)
{
    for (int s = 0; s < watch->subjects->count; s++)
        hpfi_window_open(&watch->window[s], watch->subjects, s, block, at_end);
}

hpf_status hpfi_observer_close(hpfi_observer *watch, hpf_status status)
{
    if (status == HPF_SUCCESS)
        status = hpfi_log_verdict(&watch->log);
    for (int s = 0; s < watch->subjects->count; s++)
        hpfi_window_close(&watch->window[s]);
    return status;
}

void hpfi_call_in_form(const hpfi_loop *loop, struct hpf_nest *nest, const hpfi_cells *cells,
                       int thread)
{
    hpfi_kernel_caller caller = loop->caller;

    caller.box.nest = nest;
    hpfi_call_kernel(&caller, cells, thread, &loop->totals.of_thread[thread]);
}

/* The dimension in which a cell of a window lies beside a sample. */
static int dimension_beside(const hpfi_observer *watch, int s, size_t n, const hpfi_cells *sample)
{
    const hpfi_loop *loop = watch->subjects->loop;
    const hpfi_window *window = &watch->window[s];
    const hpfi_declared_use *use =
        &loop->declaration.use[__builtin_ctz(watch->subjects->subject[s].uses)];

    for (int d = 0; d < window->ndims; d++) {
        const hpfi_span span = window->cells.span[d];
        const hpf_index at = span.first + (hpf_index)n % span.count;
        const int along = use->follows[d];
        if (along >= 0 && loop->checks.meets >> along & 1 &&
            hpfi_span_clip(sample->span[along], at, at).count == 0)
            return along;
        n /= (size_t)span.count;
    }
    return -1;
}

/* Returns a dimension along which huge numbers stand in, or -1. */
static int replace_cells(hpfi_observer *watch, int s, const hpfi_cells *sample)
{
    const hpfi_subject *subject = &watch->subjects->subject[s];
    const hpfi_element element = subject->array->element;
    const size_t real_size = hpfi_real_size(element);
    hpfi_window *window = &watch->window[s];
    const bool tests_recurrence = watch->subjects->loop->checks.meets && subject->written &&
                                  watch->changes > 0 && !watch->log.used &&
                                  !holds_huge_values(window, real_size);
    const double wide = huge_for(real_size).stand_in;
    const float narrow = (float)huge_for(sizeof(float)).stand_in;
    int along = -1, beside;

    for (size_t n = 0; n < window->count; n++) {
        char *given = window->given + n * window->size;
        if (window->permission[n] == HPFI_UNDECLARED && watch->poisons) {
            hpfi_poison(element, given, window->size, watch->subjects->mark + (uint32_t)s);
            watch->poisoned = watch->poisoned < 0 || !subject->written ? s : watch->poisoned;
        } else if (tests_recurrence && window->permission[n] != HPFI_UNDECLARED &&
                   window->permission[n] != HPFI_ITS_OWN &&
                   hpfi_window_differs(window, n, window->original) &&
                   (beside = dimension_beside(watch, s, n, sample)) >= 0) {
            for (size_t at = 0; at < window->size; at += real_size)
                memcpy(given + at, real_size == sizeof wide ? (const void *)&wide : &narrow,
                       real_size);
            along = beside;
        } else {
            continue;
        }
        memcpy(window->address[n], given, window->size);
    }
    return along;
}

typedef struct {
    int stored, poisoned; /* subjects, or -1 */
    bool changed, huge;
} findings;

/* Look at the cells that have changed, and give the others their true values back. */
static void inspect(const hpfi_observer *watch, int s, bool stand_ins, findings *found)
{
    const hpfi_element element = watch->subjects->subject[s].array->element;
    const hpfi_window *window = &watch->window[s];
    const size_t real_size = hpfi_real_size(element);

    for (size_t n = 0; n < window->count; n++) {
        const bool storable = window->permission[n] >= HPFI_STORABLE;
        const bool as_given = !hpfi_window_differs(window, n, window->given);
        if (!storable && !as_given)
            found->stored = s;
        if (!hpfi_window_differs(window, n, window->before))
            continue;
        if (!storable || (as_given && stand_ins)) {
            memcpy(window->address[n], window->before + n * window->size, window->size);
            continue;
        }
        const int source =
            hpfi_poison_find_in(element, window->address[n], window->size, watch->subjects->mark);
        const double size = real_size ? magnitude(window->address[n], real_size) : 0;
        if (source >= 0 && source < watch->subjects->count)
            found->poisoned = source;
        found->changed = true;
        found->huge |=
            isgreater(size, huge_for(real_size).least) && isless(size, huge_for(real_size).most);
    }
}

hpf_status hpfi_observe(hpfi_observer *watch, const hpfi_cells *sample, unsigned forms, int thread)
{
    const hpfi_subjects *subjects = watch->subjects;
    findings found = {-1, -1, false, false};
    int carrier = -1, along = -1;
    fenv_t traps;

    feholdexcept(&traps);
    watch->poisoned = -1;
    for (int s = 0; s < subjects->count; s++) {
        hpfi_window_begin(&watch->window[s], subjects, s, sample);
        const int dim = subjects->subject[s].takes_poison ? replace_cells(watch, s, sample) : -1;
        if (dim >= 0) {
            carrier = s;
            along = dim;
        }
    }
    feclearexcept(FE_INVALID);
    watch->log.box = sample;
    /* A log would make `given` follow the stores, and the stand-ins could not be told from them. */
    watch->log.nest.form = carrier >= 0 ? forms & ~(unsigned)HPFI_LOGGED : forms;
    hpfi_call_in_form(subjects->loop, &watch->log.nest, sample, thread);
    watch->invalid = fetestexcept(FE_INVALID) != 0;
    for (int s = 0; s < subjects->count; s++)
        inspect(watch, s, carrier >= 0, &found);
    fesetenv(&traps);
    /* HPFRT_CHECK=1 follows up the flag with another run. */
    if (watch->invalid && subjects->loop->group->settings.check)
        feraiseexcept(FE_INVALID);
    watch->sampled = true;
    watch->changes += found.changed;
    if (found.stored >= 0 && !subjects->subject[found.stored].written)
        return hpfi_fault_store(&subjects->subject[found.stored]);
    HPFI_PASS(watch->log.status);
    if (found.poisoned < 0)
        found.poisoned = hpfi_poison_in_partials(subjects);
    if (found.poisoned >= 0)
        return hpfi_fault_undeclared(&subjects->subject[found.poisoned], "reads", NULL);
    if (found.stored >= 0)
        return hpfi_fault_store(&subjects->subject[found.stored]);
    if (carrier >= 0 && found.huge)
        return hpfi_fault_recurrence(subjects->loop, subjects->subject[carrier].array, along);
    return HPF_SUCCESS;
}
