/* Compares the cells that each iteration of a logged nest names with those that the loop declares,
 * and looks among them for cells that other iterations store to. */
#include "loop/check/log.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { NEAR_CORNER = 3, NEAR_FACE = 2 };

void hpfi_describe_offset(const hpf_field *field, const hpf_index from[], uintptr_t address,
                          char where[HPFI_WHERE_SIZE])
{
    hpf_index left = (hpf_index)(address - (uintptr_t)field->base) / (hpf_index)field->element_size;
    hpf_index offset[HPF_MAX_DIMS] = {0};
    unsigned done = 0;

    for (int d = 0; d < field->ndims; d++)
        left -= (from[d] - field->stored[d].lo) * field->stride[d];
    /* An address stands for many offsets. The smallest is the likely one. */
    for (int round = 0; round < field->ndims; round++) {
        int slowest = -1;
        for (int d = 0; d < field->ndims; d++)
            if (!(done >> d & 1) && (slowest < 0 || field->stride[d] >= field->stride[slowest]))
                slowest = d;
        const hpf_index stride = hpfi_max(field->stride[slowest], 1);
        offset[slowest] = hpfi_floor_div(left + stride / 2, stride);
        left -= offset[slowest] * stride;
        done |= 1U << slowest;
    }
    int length = snprintf(where, HPFI_WHERE_SIZE, "at the offset (");
    for (int d = 0; d < field->ndims; d++)
        length += snprintf(where + length, (size_t)(HPFI_WHERE_SIZE - length), "%" PRId64 "%s",
                           offset[d], d + 1 < field->ndims ? ", " : ")");
}

static hpf_status refuse(const hpfi_log *log, const struct hpf_nest_access *access,
                         const hpfi_cells *iteration)
{
    const hpfi_loop *loop = log->subjects->loop;
    const int use = (int)access->use - 1;
    const hpfi_subject *subject = &log->subjects->subject[log->subjects->of_use[use]];
    bool has_offsets = !loop->declaration.use[use].subscripted;
    hpf_index from[HPF_MAX_DIMS] = {0};
    char where[HPFI_WHERE_SIZE];

    for (int d = 0; has_offsets && d < loop->declaration.ndims; d++) {
        from[d] = iteration->span[d].first;
        has_offsets =
            loop->declaration.home->dim[d].contiguous && subject->array->map->dim[d].contiguous;
    }
    if (has_offsets)
        hpfi_describe_offset(&loop->field[use], from, access->address, where);
    return hpfi_fault_undeclared(subject, "uses", has_offsets ? where : NULL);
}

/* The loop's dimensions in which a cell of a use that shifts is not the iteration's own. */
static unsigned apart_along(const hpfi_log *log, int use, const hpf_index cell[])
{
    const hpfi_loop *loop = log->subjects->loop;
    unsigned dims = 0;

    for (int d = 0; d < loop->declaration.array[use]->map->ndims; d++) {
        const int along = loop->declaration.use[use].follows[d];
        if (along >= 0 && cell[d] != log->nest.index[along])
            dims |= 1U << along;
    }
    return dims & loop->checks.meets;
}

/* The first of these dimensions that is not whole, or -1. */
static int first_free(const hpfi_declaration *declaration, unsigned dims)
{
    for (int d = 0; d < declaration->ndims; d++)
        if (dims >> d & 1 && !declaration->whole[d])
            return d;
    return -1;
}

/* Note a cell below the rank's own that an iteration of another rank stores to. */
static void note_crossing(hpfi_log *log, int use, const hpf_index cell[])
{
    const hpfi_declaration *declaration = &log->subjects->loop->declaration;
    const hpfi_subject *subject = &log->subjects->subject[log->subjects->of_use[use]];

    for (int d = 0; d < subject->array->map->ndims; d++) {
        const int along = declaration->use[use].follows[d];
        if (along >= 0 && cell[d] < subject->owned.span[d].first &&
            hpfi_span_clip(declaration->section[along], cell[d], cell[d]).count > 0)
            log->crosses |= 1U << along;
    }
}

typedef struct {
    hpfi_window *window;
    size_t n;
    unsigned apart;
    const hpf_array *array;
} sighting;

/* An iteration that changes nothing of its own may read what it likes, as the idle colour of a
 * red-black sweep does. */
static void find_dependences(hpfi_log *log, const sighting seen[], unsigned count)
{
    const hpfi_loop *loop = log->subjects->loop;
    bool active = false;

    for (const sighting *s = seen; s < seen + count; s++)
        active |= !s->apart && hpfi_window_differs(s->window, s->n, s->window->given);
    for (const sighting *s = seen; active && s < seen + count; s++) {
        const int free_dim = first_free(&loop->declaration, s->apart);
        if (!s->apart || hpfi_window_differs(s->window, s->n, s->window->given))
            continue;
        if (free_dim >= 0) {
            s->window->read_along[s->n] = (uint8_t)(1 + free_dim);
        } else if (hpfi_window_differs(s->window, s->n, s->window->original)) {
            log->flows |= s->apart;
            log->carrier = s->array;
        }
    }
    for (const sighting *s = seen; s < seen + count; s++)
        if (s->window->permission[s->n] >= HPFI_STORABLE)
            memcpy(s->window->given + s->n * s->window->size, s->window->address[s->n],
                   s->window->size);
}

static bool is_declared(const hpfi_subjects *subjects, const hpfi_subject *subject,
                        const hpfi_cells wide[], const hpf_index cell[])
{
    for (int u = 0; u < subjects->loop->declaration.uses; u++)
        if (subject->uses >> u & 1 &&
            hpfi_use_touches(&subjects->loop->declaration, u, &wide[u], cell))
            return true;
    return false;
}

static void check_accesses(hpfi_log *log, const hpfi_cells *iteration, unsigned count)
{
    const hpfi_subjects *subjects = log->subjects;
    const hpfi_loop *loop = subjects->loop;
    hpfi_cells wide[HPF_MAX_USES];
    sighting seen[HPFI_LOG_SIZE];
    unsigned sightings = 0;

    for (int u = 0; u < loop->declaration.uses; u++)
        if (subjects->of_use[u] >= 0 && subjects->subject[subjects->of_use[u]].declared)
            wide[u] = hpfi_subject_widen(subjects, u, iteration);
    for (const struct hpf_nest_access *access = log->access; access < log->access + count;
         access++) {
        const int use = (int)access->use - 1;
        const int n = use >= 0 && use < loop->declaration.uses ? subjects->of_use[use] : -1;
        hpf_index cell[HPF_MAX_DIMS];
        if (n < 0 || !subjects->subject[n].declared)
            continue;
        const hpfi_subject *subject = &subjects->subject[n];
        if (!hpfi_field_cell_at(&loop->field[use], access->address, cell) ||
            !is_declared(subjects, subject, wide, cell)) {
            log->status = refuse(log, access, iteration);
            return;
        }
        if (!log->window || !loop->checks.meets || !subject->written ||
            !loop->declaration.use[use].shifts)
            continue;
        note_crossing(log, use, cell);
        const ptrdiff_t at = hpfi_window_find(&log->window[n], cell);
        if (at >= 0)
            seen[sightings++] = (sighting){&log->window[n], (size_t)at, apart_along(log, use, cell),
                                           subject->array};
    }
    find_dependences(log, seen, sightings);
}

static void check_iteration(struct hpf_nest *nest)
{
    hpfi_log *log = (hpfi_log *)nest;
    const hpfi_declaration *declaration = &log->subjects->loop->declaration;
    const unsigned count = nest->accesses < HPFI_LOG_SIZE ? nest->accesses : HPFI_LOG_SIZE;
    bool near_corner = true, near_face = false;

    nest->accesses = 0;
    log->used = true;
    for (int d = 0; d < declaration->ndims; d++) {
        const bool by_box = log->box && declaration->home->dim[d].contiguous;
        const hpf_index lo = by_box ? log->box->span[d].first : nest->twin->lo[d];
        const hpf_index hi = by_box ? hpfi_span_last(log->box->span[d]) : nest->twin->hi[d];
        const hpf_index step = by_box ? log->box->span[d].step : 1;
        const hpf_index depth = hpfi_min(nest->index[d] - lo, hi - nest->index[d]);
        near_corner &= depth < NEAR_CORNER * step;
        near_face |= depth < NEAR_FACE * step && hi > lo;
    }
    if (log->status != HPF_SUCCESS || !(near_corner || (near_face && log->along_faces)))
        return;
    hpfi_cells iteration;
    for (int d = 0; d < declaration->ndims; d++)
        iteration.span[d] = log->box && !declaration->home->dim[d].contiguous
                                ? log->box->span[d]
                                : hpfi_span_between(nest->index[d], nest->index[d]);
    check_accesses(log, &iteration, count);
}

void hpfi_log_init(hpfi_log *log, const hpfi_subjects *subjects, hpfi_window window[])
{
    log->nest = (struct hpf_nest){
        .form = HPFI_LOGGED, .check_iteration = check_iteration, .access = log->access};
    log->subjects = subjects;
    log->window = window;
    log->box = NULL;
    log->along_faces = log->used = false;
    log->flows = log->crosses = 0;
    log->status = HPF_SUCCESS;
}

hpf_status hpfi_log_verdict(hpfi_log *log)
{
    const hpfi_subjects *subjects = log->subjects;

    HPFI_PASS(log->status);
    if (log->flows & log->crosses)
        return hpfi_fault_recurrence(subjects->loop, log->carrier,
                                     __builtin_ctz(log->flows & log->crosses));
    for (int s = 0; log->window && subjects->loop->checks.meets && s < subjects->count; s++) {
        const hpfi_window *window = &log->window[s];
        for (size_t n = 0; n < window->count; n++)
            if (window->read_along[n] && hpfi_window_differs(window, n, window->original))
                return hpfi_fault_recurrence(subjects->loop, subjects->subject[s].array,
                                             window->read_along[n] - 1);
    }
    return HPF_SUCCESS;
}
