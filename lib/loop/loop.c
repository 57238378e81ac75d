/* Prepares a loop, and runs it: its exchanges, its boxes among the threads, its reductions. */
#include "loop/loop.h"

#include "base/fatal.h"
#include "base/symbols.h"
#include "base/threads.h"
#include "comm/collective.h"
#include "device/streams.h"
#include "loop/boundary/fill_by_slabs.h"
#include "loop/check/check.h"
#include "loop/device_loop.h"
#include "loop/fronts.h"
#include "loop/internal.h"

#include <omp.h>

/* Below these, starting threads or dividing the work costs more than it gains. */
enum { ITERATIONS_WORTH_THREADS = 1024, ITERATIONS_WORTH_OVERLAP = 4096 };
/* On a GPU, the edges take launches of their own. */
enum { ITERATIONS_WORTH_DEVICE_OVERLAP = 1 << 20 };
enum { WIDEST_NUMBER = sizeof(double _Complex) };

hpf_status hpfi_loop_blame(const char *name, hpf_kernel kernel, hpf_status status)
{
    char symbol[HPFI_LABEL_SIZE];

    if (status != HPF_SUCCESS && name && *name) {
        hpfi_message_set("in loop '%.80s': %s", name, hpfi_message());
    } else if (status != HPF_SUCCESS && kernel) {
        hpfi_name_kernel((void (*)(void))kernel, symbol, sizeof symbol);
        hpfi_message_set("in loop %s: %s", symbol, hpfi_message());
    }
    return status;
}

static void set_up_caller(hpfi_loop *loop)
{
    const hpfi_declaration *declaration = &loop->declaration;
    hpfi_kernel_caller *caller = &loop->caller;

    *caller = (hpfi_kernel_caller){
        .box = {.ndims = declaration->ndims,
                .fields = declaration->uses,
                .field = loop->field,
                .by_terms = loop->totals.by_terms,
                .device = loop->on_device ? loop->group->device : NULL,
                .device_nest = loop->on_device ? &loop->device_nest : NULL},
        .home = declaration->home,
        .place = &loop->place,
        .section = declaration->section,
        .array = declaration->array,
        .solid = true,
        .declaration = declaration,
        .colouring = declaration->colouring.count ? &declaration->colouring : NULL,
        .group = loop->group};
    for (int d = 0; d < declaration->ndims; d++) {
        caller->solid &= declaration->home->dim[d].contiguous && declaration->section[d].step == 1;
        caller->box.whole[d] = declaration->whole[d];
    }
    for (int u = 0; u < declaration->uses; u++) {
        const hpfi_map *map = declaration->array[u]->map;
        const bool plain =
            !declaration->use[u].subscripted && !hpfi_use_is_private(&declaration->use[u]);
        caller->aligned |= (uint32_t)(plain && hpfi_map_equal(map, declaration->home)) << u;
        caller->unshifted |= (uint32_t)declaration->use[u].anywhere << u;
        for (int d = 0; d < map->ndims; d++)
            caller->solid &= map->dim[d].contiguous || declaration->use[u].anywhere ||
                             declaration->use[u].copied;
    }
}

/* Set `on_device`, and refuse a loop that has arrays in both memories. */
static hpf_status find_memory(hpfi_loop *loop)
{
    hpf_array *const *array = loop->declaration.array;

    loop->on_device = loop->declaration.uses > 0 && hpfi_array_on_device(array[0]);
    for (int u = 1; u < loop->declaration.uses; u++)
        if (hpfi_array_on_device(array[u]) != loop->on_device)
            return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                             "%s is on a device and %s is not, but a loop runs in one memory",
                             array[loop->on_device ? 0 : u]->label,
                             array[loop->on_device ? u : 0]->label);
    return HPF_SUCCESS;
}

hpf_status hpfi_loop_create(hpfi_group *group, const hpf_loop *declared, const hpfi_map *home,
                            hpfi_loop **loop)
{
    hpfi_loop *made = NULL;
    hpf_status status;

    HPFI_TRY(HPFI_ALLOC(made, 1));
    made->group = group;
    made->place = hpfi_map_place(home, group->rank);
    HPFI_TRY(hpfi_declaration_init(&made->declaration, declared, home));
    HPFI_TRY(find_memory(made));
    HPFI_TRY(hpfi_totals_init(&made->totals, &made->declaration, declared->reduction,
                              declared->reproducible || group->settings.reproducible));
    if (!made->totals.repeatable && hpfi_declaration_expands(&made->declaration))
        HPFI_TRY(HPFI_FAIL(HPF_ERR_ARG, "an expanded loop repeats iterations, so it cannot have a "
                                        "sum, product, parity or operation of its own"));
    for (int u = 0; u < made->declaration.uses; u++) {
        hpfi_declared_use *use = &made->declaration.use[u];
        status = hpfi_use_check_conformance(&made->declaration, u);
        use->copied = use->may_copy && status != HPF_SUCCESS && status != HPF_ERR_NOMEM;
        HPFI_TRY(use->copied ? HPF_SUCCESS : status);
    }
    HPFI_TRY(hpfi_checks_init(made, declared));
    HPFI_TRY(hpfi_declaration_iterations(&made->declaration, group->rank, &made->iterations));
    HPFI_TRY(HPFI_ALLOC(made->field, made->declaration.uses));
    set_up_caller(made);
done:
    if (status != HPF_SUCCESS)
        hpfi_loop_destroy(&made);
    *loop = made;
    return status;
}

static void unprepare(hpfi_loop *loop)
{
    hpfi_halo_requests_free(&loop->requests);
    hpfi_gathers_destroy(&loop->gathers);
    hpfi_boxes_unprepare(&loop->caller);
    hpfi_pipeline_destroy(&loop->pipeline);
    for (int u = 0; u < loop->declaration.uses; u++)
        hpfi_halo_region_release(&loop->stored[u]);
    hpfi_vector_free(&loop->edges);
    loop->overlaps = false;
}

void hpfi_loop_destroy(hpfi_loop **loop)
{
    hpfi_loop *gone = *loop;

    if (!gone)
        return;
    unprepare(gone);
    hpfi_declaration_free(&gone->declaration);
    hpfi_totals_free(&gone->totals);
    hpfi_vector_free(&gone->iterations);
    free(gone->field);
    free(gone);
    *loop = NULL;
}

static bool reads(const hpfi_declaration *declaration, int use, const hpf_array *array)
{
    return declaration->array[use] == array && declaration->use[use].access != HPF_WRITE &&
           !declaration->use[use].anywhere && !hpfi_use_is_private(&declaration->use[use]);
}

static hpf_status cells_read(const hpf_array *array, int rank, void *argument, hpfi_vector *region)
{
    const hpfi_declaration *declaration = argument;

    for (int u = 0; u < declaration->uses; u++)
        if (reads(declaration, u, array))
            HPFI_PASS(hpfi_declaration_requested(declaration, u, rank, region));
    return HPF_SUCCESS;
}

static hpf_status add_request(hpfi_loop *loop, hpf_array *array)
{
    hpfi_declaration *declaration = &loop->declaration;
    const bool at_home =
        !hpfi_declaration_expands(declaration) && hpfi_map_equal(declaration->home, array->map);
    uint64_t fingerprint = 0;
    bool leaves_home = false;

    for (int u = 0; u < declaration->uses; u++)
        if (reads(declaration, u, array)) {
            fingerprint = hpfi_hash_word(fingerprint, hpfi_declaration_fingerprint(declaration, u));
            leaves_home |= !at_home || declaration->use[u].subscripted ||
                           !hpfi_use_is_pointwise(declaration, u);
        }
    return leaves_home ? hpfi_halo_requests_add(&loop->requests, array, fingerprint, cells_read,
                                                declaration)
                       : HPF_SUCCESS;
}

typedef struct {
    const hpfi_declaration *declaration;
    int use;
} storing_use;

/* Owners need not have stored to elements outside the section, so those do not count. */
static hpf_status cells_stored(const hpf_array *array, int rank, void *argument,
                               hpfi_vector *region)
{
    const storing_use *storing = argument;
    const hpfi_declaration *declaration = storing->declaration;
    hpfi_vector touched = {0};
    hpfi_cells limits;
    hpf_status status;

    for (int d = 0; d < declaration->ndims; d++) {
        const hpfi_dim *dim = &array->map->dim[d];
        const hpfi_span section = declaration->section[d],
                        reach = declaration->use[storing->use].reach.span[d];
        const hpf_index lo = section.first + reach.first;
        const hpf_index hi = hpfi_span_last(section) + hpfi_span_last(reach);
        limits.span[d] = hpfi_span_between(lo <= dim->lo ? -HPFI_FAR : lo,
                                           hi >= hpfi_dim_hi(dim) ? HPFI_FAR : hi);
    }
    HPFI_TRY(hpfi_declaration_touched(declaration, storing->use, rank, &touched));
    HPFI_FOR_CELLS(box, &touched) {
        hpfi_cells cells = *box;
        if (hpfi_cells_clip(&cells, declaration->ndims, &limits))
            HPFI_TRY(HPFI_PUSH(region, &cells));
    }
done:
    hpfi_vector_free(&touched);
    return status;
}

/* Whether the loop stores to shadow cells, and to exactly the boxes that the use touches. */
static bool refreshes_shadow(const hpfi_declaration *declaration, int u)
{
    const hpfi_declared_use *use = &declaration->use[u];
    bool exact = use->access == HPF_WRITE ||
                 (use->access == HPF_UPDATE && hpfi_use_is_pointwise(declaration, u));

    if (use->anywhere || use->subscripted || declaration->colouring.count ||
        !hpfi_declaration_expands(declaration))
        return false;
    for (int d = 0; d < declaration->ndims; d++)
        exact &=
            declaration->home->dim[d].contiguous && declaration->array[u]->map->dim[d].contiguous;
    return exact;
}

static hpf_status add_requests(hpfi_loop *loop)
{
    const hpfi_declaration *declaration = &loop->declaration;

    for (int u = 0; u < declaration->uses; u++) {
        if (hpfi_use_is_first(declaration, u))
            HPFI_PASS(add_request(loop, declaration->array[u]));
        if (!refreshes_shadow(declaration, u))
            continue;
        HPFI_PASS(hpfi_halo_region_create(
            declaration->array[u], ~hpfi_declaration_fingerprint(declaration, u), cells_stored,
            &(storing_use){declaration, u}, &loop->stored[u]));
        loop->stored[u]->computed = true;
    }
    return HPF_SUCCESS;
}

/* Shrink the interior to the iterations that read only an array's core. False if the loop stores
 * to the array, whose elements may be on their way out. */
static bool avoid_travelling_cells(const hpfi_declaration *declaration, const hpf_array *array,
                                   hpfi_cells *interior)
{
    const hpfi_cells core = hpfi_core_cells(array);

    for (int u = 0; u < declaration->uses; u++) {
        const hpfi_declared_use *use = &declaration->use[u];
        if (declaration->array[u]->parent == array)
            return false;
        if (declaration->array[u] != array || use->copied)
            continue;
        if (use->access != HPF_READ || !use->shifts)
            return false;
        for (int d = 0; d < array->map->ndims; d++) {
            const int along = use->follows[d];
            if (along < 0 && (array->options.shadow[d].lo != 0 || array->options.shadow[d].hi != 0))
                return false;
            if (along >= 0)
                interior->span[along] = hpfi_span_clip(
                    interior->span[along], core.span[d].first - use->reach.span[along].first,
                    hpfi_span_last(core.span[d]) - hpfi_span_last(use->reach.span[along]));
        }
    }
    return true;
}

/* Overlap pays if the interior is most of the work and keeps its rows whole. */
static hpf_status find_interior(hpfi_loop *loop)
{
    const hpfi_declaration *declaration = &loop->declaration;
    const hpfi_cells *all = loop->iterations.items;

    if (loop->iterations.count != 1 || !loop->caller.solid || loop->group->size == 1)
        return HPF_SUCCESS;
    loop->interior = *all;
    for (size_t i = 0; i < loop->requests.list.count; i++)
        if (!avoid_travelling_cells(declaration,
                                    ((const hpfi_halo_request *)loop->requests.list.items)[i].array,
                                    &loop->interior))
            return HPF_SUCCESS;
    for (int d = 0; d < declaration->ndims; d++)
        if (loop->interior.span[d].count < all->span[d].count &&
            (declaration->whole[d] || (d == declaration->by_speed[0] && declaration->ndims > 1)))
            return HPF_SUCCESS;
    const double inner = hpfi_cells_volume(&loop->interior, declaration->ndims);
    if (inner < (loop->on_device ? ITERATIONS_WORTH_DEVICE_OVERLAP : ITERATIONS_WORTH_OVERLAP) ||
        2 * inner < hpfi_cells_volume(all, declaration->ndims))
        return HPF_SUCCESS;
    HPFI_PASS(HPFI_PUSH(&loop->edges, all));
    HPFI_PASS(hpfi_cells_subtract(&loop->edges, declaration->ndims, &loop->interior));
    loop->overlaps = loop->requests.fills_early_on_device = true;
    return HPF_SUCCESS;
}

hpf_status hpfi_loop_prepare(hpfi_loop *loop)
{
    unprepare(loop);
    loop->checks.agreed = false;
    HPFI_PASS(hpfi_gathers_create(&loop->declaration, loop->group, &loop->gathers));
    set_up_caller(loop);
    hpfi_boxes_prepare(&loop->caller);
    if (loop->on_device)
        loop->device_nest.fronts = hpfi_fronts_of(&loop->declaration);
    if (loop->declaration.ordered)
        HPFI_PASS(hpfi_pipeline_create(&loop->declaration, loop->group, &loop->pipeline));
    HPFI_PASS(hpfi_agree(loop->group, add_requests(loop)));
    if (loop->requests.list.count == 0)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_halo_requests_settle(&loop->requests, loop->group));
    /* Without the memory for it, this rank does not overlap. */
    (void)find_interior(loop);
    return HPF_SUCCESS;
}

hpf_status hpfi_loop_start(hpfi_loop *loop, const hpfi_call *call, hpf_index step)
{
    loop->caller.kernel = call->kernel;
    loop->caller.box.argument = call->argument;
    loop->caller.box.step = step;
    if (!loop->caller.solid || loop->caller.colouring)
        loop->caller.run = hpfi_next_run();
    loop->totals.name = call->name;
    hpfi_totals_aim(&loop->totals, call->results);
    for (int u = 0; u < loop->declaration.uses; u++)
        hpfi_field_of(loop->declaration.array[u], &loop->field[u]);
    hpfi_gathers_set_fields(loop->gathers, loop->field);
    loop->caller.colour = loop->declaration.colouring.first;
    HPFI_PASS(hpfi_fatal_if_no_memory(hpfi_totals_start(&loop->totals)));
    if (loop->on_device)
        hpfi_device_loop_start(loop);
    return HPF_SUCCESS;
}

int hpfi_dimension_to_split(const hpfi_declaration *declaration, const hpfi_cells *box, int threads)
{
    int best = -1;

    for (int position = declaration->ndims; threads > 1 && position-- > 0;) {
        const int d = declaration->by_speed[position];
        if (declaration->whole[d])
            continue;
        if (box->span[d].count >= threads)
            return d;
        if (best < 0 || box->span[d].count > box->span[best].count)
            best = d;
    }
    return best;
}

static void work_as(const hpfi_loop *loop, const hpfi_kernel_caller *caller,
                    const hpfi_cells boxes[], size_t count, int thread, int threads)
{
    for (size_t i = 0; i < count; i++) {
        const int d = hpfi_dimension_to_split(&loop->declaration, &boxes[i], threads);
        if (d >= 0) {
            const hpfi_cells share = hpfi_cells_share(&boxes[i], d, thread, threads);
            hpfi_call_kernel(caller, &share, thread, &loop->totals.of_thread[thread]);
        } else if (thread == 0) {
            hpfi_call_kernel(caller, &boxes[i], 0, &loop->totals.of_thread[0]);
        }
    }
}

/* An iteration on a large opaque element counts as one for each number that would fit in it. */
static double weight_of_iteration(const hpfi_loop *loop)
{
    size_t widest = WIDEST_NUMBER;

    for (int u = 0; u < loop->declaration.uses; u++)
        if (loop->field[u].element_size > widest)
            widest = loop->field[u].element_size;
    return (double)widest / WIDEST_NUMBER;
}

bool hpfi_loop_is_worth_threads(const hpfi_loop *loop, const hpfi_cells boxes[], size_t count)
{
    double iterations = 0;

    if (loop->on_device || loop->totals.threads == 1)
        return false;
    for (size_t i = 0; i < count; i++)
        iterations += hpfi_cells_volume(&boxes[i], loop->declaration.ndims);
    return iterations * weight_of_iteration(loop) >= ITERATIONS_WORTH_THREADS;
}

void hpfi_loop_work(const hpfi_loop *loop, const hpfi_kernel_caller *caller,
                    const hpfi_cells boxes[], size_t count)
{
    if (!hpfi_loop_is_worth_threads(loop, boxes, count)) {
        work_as(loop, caller, boxes, count, 0, 1);
        return;
    }
#pragma omp parallel num_threads(hpfi_threads())
    work_as(loop, caller, boxes, count, omp_get_thread_num(), omp_get_num_threads());
}

void hpfi_loop_mark_written(const hpfi_loop *loop)
{
    for (int u = 0; u < loop->declaration.uses; u++)
        if (loop->declaration.use[u].access != HPF_READ && !loop->declaration.use[u].scratch)
            hpfi_array_written(loop->declaration.array[u]);
}

hpf_status hpfi_loop_reduce(hpfi_loop *loop, const hpfi_call *call)
{
    hpfi_totals_aim(&loop->totals, call->results);
    return hpfi_totals_finish(&loop->totals, loop->group, loop->place.copy == 0);
}

/* `verdict` is that of this rank's checks of the kernel. */
static hpf_status exchange_and_work(hpfi_loop *loop, hpf_index step, hpf_status *verdict)
{
    const bool watched = hpfi_check_is_due(loop);
    const hpfi_halo_update *update = NULL;

    HPFI_PASS(hpfi_halo_requests_begin(&loop->requests, &update));
    if (!watched && hpfi_declaration_is_plain(&loop->declaration) &&
        hpfi_loop_try_slabs(loop, update, step))
        return hpfi_halo_requests_end(&loop->requests, step, update);
    if (update)
        hpfi_fills_run(&update->early, step);
    /* The bits of a sum depend on the boxes, which so must not depend on what is stale. */
    const bool overlap =
        loop->overlaps && update && (!loop->totals.repeatable || (update->plan && !watched));
    const hpfi_vector *rest = overlap ? &loop->edges : &loop->iterations;

    if (overlap)
        hpfi_loop_work(loop, &loop->caller, &loop->interior, 1);
    HPFI_PASS(hpfi_halo_requests_end(&loop->requests, step, update));
    *verdict = hpfi_work_checked(loop, rest->items, rest->count, watched);
    return HPF_SUCCESS;
}

static hpf_status run_in_order(hpfi_loop *loop, const hpfi_call *call, hpf_index step,
                               hpf_status *verdict)
{
    HPFI_PASS(hpfi_halo_requests_meet(&loop->requests, step));
    if (hpfi_check_is_due(loop))
        return hpfi_pipeline_run_checked(loop, call->back, verdict);
    return hpfi_pipeline_run(loop->pipeline, &loop->caller, call->back, &loop->totals);
}

/* All the iterations, or those of one colour. */
static hpf_status run_iterations(hpfi_loop *loop, const hpfi_call *call, hpf_index step)
{
    hpf_status status, verdict = HPF_SUCCESS;

    HPFI_TRY(hpfi_gathers_fetch(loop->gathers));
    if (loop->pipeline)
        HPFI_TRY(run_in_order(loop, call, step, &verdict));
    else if (loop->group->settings.check && !loop->on_device && !loop->caller.colouring)
        HPFI_TRY(hpfi_fatal_if_no_memory(hpfi_loop_run_thoroughly(loop, step)));
    else if (loop->on_device && loop->overlaps)
        HPFI_TRY(hpfi_device_loop_overlap(loop, step));
    else
        HPFI_TRY(exchange_and_work(loop, step, &verdict));
    hpfi_loop_mark_written(loop);
    status = hpfi_check_conclude(loop, verdict);
done:
    hpfi_gathers_restore(loop->gathers);
    return status;
}

static hpf_status run(hpfi_loop *loop, const hpfi_call *call, hpf_index step)
{
    HPFI_PASS(hpfi_loop_start(loop, call, step));
    for (; loop->caller.colour <= loop->declaration.colouring.last; loop->caller.colour++) {
        const hpf_status status = run_iterations(loop, call, step);
        /* An earlier colour has stored already, so the call cannot be made again. */
        HPFI_PASS(loop->caller.colour > loop->declaration.colouring.first
                      ? hpfi_fatal_if_no_memory(status)
                      : status);
    }
    for (int u = 0; u < loop->declaration.uses; u++)
        if (loop->stored[u])
            hpfi_fresh_add_region(loop->declaration.array[u], loop->stored[u]);
    return loop->device_nest.results_unread ? HPF_SUCCESS : hpfi_loop_reduce(loop, call);
}

hpf_status hpfi_loop_run(hpfi_loop *loop, const hpfi_call *call, hpf_index step)
{
    const bool in_range = loop->on_device && hpfi_device_loop_open_range(loop, call);
    const hpf_status status = run(loop, call, step);

    if (in_range)
        hpfi_device_close_range();
    return status;
}
