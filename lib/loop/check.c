/* Cells that count as fresh are fetched again and compared. Then the kernel runs with every other
 * shadow cell poisoned. Poison in a real array is a signalling NaN, whose use leaves a trace; only
 * after such a trace, or with other types, does the kernel run again on the true values, and a
 * difference between the two runs is the proof. */
#include "loop/check.h"

#include "base/threads.h"
#include "comm/collective.h"
#include "loop/halo/schedule.h"

#include <fenv.h>
#include <string.h>

static const uint64_t double_poison = UINT64_C(0x7ff4deaddeaddead);
static const uint32_t float_poison = UINT32_C(0x7fa0dead);

typedef struct {
    hpf_array *array;
    bool written;
    hpfi_vector forbidden; /* hpfi_cells */
    char *live;
    size_t bytes;
    char *before, *after; /* copies of the storage */
} subject;

typedef struct {
    hpfi_loop *loop;
    int count;
    subject subject[HPF_MAX_USES];
    char *partials; /* of all threads, after the poisoned run */
} trial;

/* The size of an array's real numbers, or 0 if it has none. */
static size_t real_size(const hpf_array *array)
{
    const hpf_type type = array->element.type;

    if (hpfi_type_is_complex(type))
        return array->element.size / 2;
    return hpfi_type_is_real(type) ? array->element.size : 0;
}

static char poison_byte(const hpf_array *array, size_t at)
{
    if (real_size(array) == sizeof(float))
        return ((const char *)&float_poison)[at % sizeof(float)];
    return ((const char *)&double_poison)[at % sizeof(double)];
}

typedef struct {
    const subject *subject;
    bool lifting; /* put the true values back */
    bool overwritten;
} poisoner;

static void poison_row(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    poisoner *p = argument;
    const subject *s = p->subject;

    for (hpf_index i = 0; i < count; i++)
        for (size_t at = 0; at < s->array->element.size; at++) {
            char *byte = row + i * step + at;
            const char poison = poison_byte(s->array, at);
            p->overwritten |= p->lifting && *byte != poison;
            *byte = (char)(p->lifting ? s->before[byte - s->live] : poison);
        }
}

/* True if poison that is lifted had been stored to. */
static bool poison(const subject *s, bool lifting)
{
    poisoner p = {s, lifting, false};

    HPFI_FOR_CELLS(box, &s->forbidden)
        hpfi_for_each_row(s->array, box, poison_row, &p);
    return p.overwritten;
}

/* With "*", any fresh cell may be read, and any beyond a bound, since that may be the caller's. */
static hpf_status allow_fresh_cells(subject *s)
{
    hpf_array *array = s->array;
    const hpfi_fresh *fresh = hpfi_fresh_of(array);
    const int rank = array->group->rank;

    for (int d = 0; d < array->map->ndims; d++)
        for (int side = 0; side < 2 && array->map->dim[d].contiguous; side++) {
            const hpfi_dim *dim = &array->map->dim[d];
            hpfi_cells beyond = hpfi_stored_cells(array, rank);
            beyond.span[d] = side ? hpfi_span_between(dim->lo + dim->extent, HPFI_FAR)
                                  : hpfi_span_between(-HPFI_FAR, dim->lo - 1);
            if (!hpfi_is_periodic(array, d))
                HPFI_PASS(hpfi_cells_subtract(&s->forbidden, array->map->ndims, &beyond));
        }
    for (int sender = 0; fresh->count > 0 && sender < array->group->size; sender++)
        HPFI_PASS(hpfi_subtract_reflected(array, rank, sender, &s->forbidden));
    return hpfi_subtract_covered(array, 0, HPFI_TRUST_ALL, &s->forbidden);
}

static hpf_status find_forbidden(const hpfi_declaration *shape, subject *s)
{
    const int rank = s->array->group->rank, ndims = s->array->map->ndims;
    const hpfi_cells stored = hpfi_stored_cells(s->array, rank);
    const hpfi_cells owned = hpfi_owned_cells(s->array->map, rank);
    hpfi_vector allowed = {0};
    hpf_status status;

    HPFI_TRY(hpfi_region_add(&s->forbidden, ndims, &stored));
    HPFI_TRY(hpfi_region_add(&allowed, ndims, &owned));
    for (int u = 0; u < shape->uses; u++) {
        if (shape->array[u] != s->array)
            continue;
        s->written |= shape->use[u].access != HPF_READ;
        if (!shape->use[u].anywhere)
            HPFI_TRY(hpfi_declaration_touched(shape, u, rank, &allowed));
        else if (shape->use[u].access == HPF_READ)
            HPFI_TRY(allow_fresh_cells(s));
        else
            s->forbidden.count = 0;
    }
    HPFI_TRY(hpfi_region_subtract(&s->forbidden, ndims, &allowed));
done:
    hpfi_vector_free(&allowed);
    return status;
}

static hpf_status add_subject(trial *t, hpf_array *array)
{
    const hpfi_footprint footprint = hpfi_array_footprint(array);
    subject *s = &t->subject[t->count++];

    s->array = array;
    s->bytes = footprint.end - footprint.begin;
    s->live = (char *)footprint.begin; /* NOLINT(performance-no-int-to-ptr) */
    HPFI_PASS(find_forbidden(&t->loop->shape, s));
    HPFI_PASS(HPFI_ALLOC(s->before, s->bytes));
    if (s->bytes > 0)
        memcpy(s->before, s->live, s->bytes);
    return s->written ? HPFI_ALLOC(s->after, s->bytes) : HPF_SUCCESS;
}

static hpf_status open_trial(trial *t)
{
    const hpfi_declaration *shape = &t->loop->shape;

    for (int u = 0; u < shape->uses; u++)
        if (hpfi_use_is_first(shape, u))
            HPFI_PASS(add_subject(t, shape->array[u]));
    return HPFI_ALLOC(t->partials, t->loop->totals.bytes * (size_t)t->loop->totals.threads);
}

static void close_trial(trial *t)
{
    for (subject *s = t->subject; s < t->subject + t->count; s++) {
        hpfi_vector_free(&s->forbidden);
        free(s->before);
        free(s->after);
    }
    free(t->partials);
}

static bool differs(const subject *s, const char *copy)
{
    return s->bytes > 0 && memcmp(s->live, copy, s->bytes) != 0;
}

static void restore(const trial *t, bool all)
{
    for (const subject *s = t->subject; s < t->subject + t->count; s++)
        if (s->bytes > 0 && (all || s->written))
            memcpy(s->live, s->before, s->bytes);
}

static hpf_status plan_refetch(const hpfi_loop *loop, hpf_plan **plan)
{
    const hpfi_halo_request *need = loop->needs.needs.items;
    hpf_status status = hpfi_plan_create(hpfi_runtime_of(need->array), plan);

    for (size_t i = 0; status == HPF_SUCCESS && i < loop->needs.needs.count; i++) {
        hpfi_schedule *schedule = NULL;
        status = hpfi_fetch_schedule(need[i].array, need[i].wanted, HPFI_TRUST_COMPUTED, &schedule);
        if (status == HPF_SUCCESS)
            status = hpfi_plan_add(*plan, schedule, need[i].array, need[i].array, HPF_COPY);
        hpfi_schedule_release(&schedule);
    }
    return status;
}

static hpf_status check_fresh_cells(const trial *t)
{
    hpfi_group *group = t->loop->group;
    const hpf_stats stats = group->stats;
    hpf_plan *plan = NULL;
    hpf_status status;

    if (t->loop->needs.needs.count == 0)
        return HPF_SUCCESS;
    HPFI_TRY(hpfi_agree(group, plan_refetch(t->loop, &plan)));
    HPFI_TRY(hpfi_plan_run(plan));
    for (const subject *s = t->subject; s < t->subject + t->count; s++)
        if (status == HPF_SUCCESS && differs(s, s->before))
            status = HPFI_FAIL(HPF_ERR_STATE,
                               "stale shadow cells of %s differ from their elements; after storing "
                               "outside the library, call hpf_array_mark_written()",
                               s->array->label);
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

/* Run with the poison in the arrays from `first` to before `end`. */
static hpf_status run(const trial *t, int first, int end)
{
    hpfi_loop *loop = t->loop;
    hpf_status status = hpfi_totals_start(&loop->totals);

    for (int i = first; i < end; i++)
        poison(&t->subject[i], false);
    if (loop->overlaps && !loop->totals.repeatable) {
        hpfi_loop_work(loop, &loop->sweep, &loop->interior, 1);
        hpfi_loop_work(loop, &loop->sweep, loop->rim.items, loop->rim.count);
    } else {
        hpfi_loop_work(loop, &loop->sweep, loop->iterations.items, loop->iterations.count);
    }
    for (int i = first; i < end; i++)
        if (poison(&t->subject[i], true))
            status =
                HPFI_FAIL(HPF_ERR_STATE, "the kernel stores to an undeclared shadow cell of %s",
                          t->subject[i].array->label);
    for (const subject *s = t->subject; s < t->subject + t->count; s++)
        if (status == HPF_SUCCESS && !s->written && differs(s, s->before))
            status = HPFI_FAIL(HPF_ERR_STATE, "the kernel stores to %s, which it may only read",
                               s->array->label);
    return status;
}

/* Copying a NaN, or changing its sign, raises no flag. */
static bool holds_poison(const char *bytes, size_t count)
{
    return count > 0 && (memmem(bytes, count, &double_poison, sizeof double_poison - 1) ||
                         memmem(bytes, count, &float_poison, sizeof float_poison - 1));
}

static bool is_suspect(const trial *t)
{
    bool poisoned = false, suspect = take_invalid_flags();

    for (const subject *s = t->subject; s < t->subject + t->count; s++) {
        poisoned |= s->forbidden.count > 0;
        suspect |= s->forbidden.count > 0 && real_size(s->array) == 0;
        suspect |= s->written && holds_poison(s->live, s->bytes);
    }
    return poisoned && suspect;
}

/* Whether the results differ from those kept. They are kept in their place if asked. */
static bool compare_results(const trial *t, bool keep)
{
    const hpfi_totals *totals = &t->loop->totals;
    bool different = false;

    for (const subject *s = t->subject; s < t->subject + t->count; s++) {
        different |= s->written && differs(s, s->after);
        if (keep && s->written && s->bytes > 0)
            memcpy(s->after, s->live, s->bytes);
    }
    for (int thread = 0; thread < totals->threads; thread++) {
        char *kept = t->partials + (size_t)thread * totals->bytes;
        different |= memcmp(kept, totals->of_thread[thread].values, totals->bytes) != 0;
        if (keep)
            memcpy(kept, totals->of_thread[thread].values, totals->bytes);
    }
    return different;
}

static hpf_status check_kernel(const trial *t)
{
    const char *culprit = "its arrays";

    take_invalid_flags();
    HPFI_PASS(run(t, 0, t->count));
    if (!is_suspect(t))
        return HPF_SUCCESS;
    compare_results(t, true);
    restore(t, false);
    HPFI_PASS(run(t, 0, 0));
    if (!compare_results(t, true))
        return HPF_SUCCESS;
    for (int i = t->count; i-- > 0;) {
        restore(t, false);
        HPFI_PASS(run(t, i, i + 1));
        culprit = compare_results(t, false) ? t->subject[i].array->label : culprit;
    }
    return HPFI_FAIL(HPF_ERR_STATE,
                     "on rank %d the kernel reads a stale or undeclared shadow cell of %s",
                     t->loop->group->rank, culprit);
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

hpf_status hpfi_loop_run_checked(hpfi_loop *loop, hpf_index step)
{
    bool exempt = !can_be_tried(&loop->shape);
    trial t = {.loop = loop};
    hpf_status status;

    HPFI_PASS(hpfi_halo_requests_meet(&loop->needs, step));
    HPFI_PASS(hpfi_any_rank(loop->group, &exempt, 1));
    if (exempt)
        return run(&t, 0, 0);
    HPFI_TRY(hpfi_agree(loop->group, open_trial(&t)));
    status = check_fresh_cells(&t);
    if (status == HPF_SUCCESS)
        status = hpfi_agree(loop->group, check_kernel(&t));
    if (status != HPF_SUCCESS)
        restore(&t, true);
done:
    close_trial(&t);
    return status;
}
