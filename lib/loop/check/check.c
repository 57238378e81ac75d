/* Decides when a kernel is checked, and refuses declarations that are wrong whatever the kernel. */
#include "loop/check/check.h"

#include "base/fatal.h"
#include "comm/collective.h"
#include "loop/check/boundary.h"
#include "loop/check/guard.h"
#include "loop/check/log.h"
#include "loop/check/samples.h"
#include "loop/subscripts.h"

#include <string.h>

/* A program may make a new loop in every step, on a new temporary or a moving section. After so
 * many checks of one kernel with like uses, only every doubling of their number is checked. */
enum { ALWAYS_CHECKED = 32, MEMORY = 256 };

/* The dimensions in which an iteration that stores at one of the offsets `stores` may differ from
 * another that touches the same cell at one of `touches`. */
static unsigned meet_at(const hpfi_declaration *declaration, const hpfi_cells *stores,
                        const hpfi_cells *touches)
{
    unsigned dims = 0;

    for (int d = 0; d < declaration->ndims; d++) {
        const hpfi_span section = declaration->section[d], a = stores->span[d],
                        b = touches->span[d];
        const hpf_index lo =
            hpfi_max(hpfi_ceil_div(b.first - hpfi_span_last(a), section.step), 1 - section.count);
        const hpf_index hi =
            hpfi_min(hpfi_floor_div(hpfi_span_last(b) - a.first, section.step), section.count - 1);
        if (lo > hi)
            return 0;
        dims |= (unsigned)(lo != 0 || hi != 0) << d;
    }
    return dims;
}

static unsigned uses_meet(const hpfi_declaration *declaration, int store, int read)
{
    const hpfi_declared_use *a = &declaration->use[store], *b = &declaration->use[read];
    unsigned dims = 0;
    hpfi_cells own;

    if (a->access == HPF_READ || b->access == HPF_WRITE || hpfi_use_is_private(a) ||
        hpfi_use_is_private(b) || !hpfi_uses_shift_alike(a, b))
        return 0;
    for (int d = 0; d < HPF_MAX_DIMS; d++)
        own.span[d] = hpfi_span_between(0, 0);
    HPFI_FOR_CELLS(touches, &b->offsets) {
        if (hpfi_use_stores_in_place(declaration, store))
            dims |= meet_at(declaration, &own, touches);
        else
            HPFI_FOR_CELLS(stores, &a->offsets)
                dims |= meet_at(declaration, stores, touches);
    }
    return dims;
}

static bool are_one(const hpf_array *a, const hpf_array *b, bool by_address)
{
    if (a == b || !by_address)
        return a == b;
    return a->view.data == b->view.data && hpfi_arrays_overlap(a, b) &&
           hpfi_map_equal(a->map, b->map);
}

/* A use that writes stores to all its cells, so reading their neighbours needs no further proof.
 * Uses with components may name different ones, which only the samples can tell. */
static hpf_status find_meetings(hpfi_loop *loop, bool by_address)
{
    const hpfi_declaration *declaration = &loop->declaration;

    if (declaration->ordered || declaration->colouring.count)
        return HPF_SUCCESS;
    for (int u = 0; u < declaration->uses; u++)
        for (int v = 0; declaration->use[u].access != HPF_READ && v < declaration->uses; v++) {
            if (!are_one(declaration->array[u], declaration->array[v], by_address))
                continue;
            const unsigned dims = uses_meet(declaration, u, v);
            const bool certain =
                declaration->use[u].access == HPF_WRITE && !declaration->use[u].subscripted;
            loop->checks.meets |= by_address ? 0 : dims;
            for (int d = 0; certain && d < declaration->ndims; d++)
                if (dims >> d & 1 && !declaration->whole[d])
                    return HPFI_FAIL(
                        HPF_ERR_ARG,
                        "the loop writes %s and also reads it at its neighbours in the "
                        "%s dimension, which other iterations store to; write to a "
                        "second array, or update it with an order or colours",
                        declaration->array[u]->label, hpfi_ordinal(d));
        }
    return HPF_SUCCESS;
}

hpf_status hpfi_checks_init(hpfi_loop *loop, const hpf_loop *declared)
{
    const bool reproducible = declared->reproducible || loop->group->settings.reproducible;

    for (int r = 0; r < HPF_MAX_REDUCTIONS && declared->reduction[r].data; r++) {
        const hpf_scalars *reduction = &declared->reduction[r];
        const bool rounds =
            reduction->op == HPF_PRODUCT || (reduction->op == HPF_SUM && !reproducible);
        loop->checks.fixed_boxes |=
            !loop->on_device && loop->declaration.uses > 0 &&
            (reduction->operation || (rounds && hpfi_type_is_floating(reduction->type)));
        loop->checks.reduces_floats |=
            reduction->type == HPF_FLOAT || reduction->type == HPF_FLOAT_COMPLEX;
    }
    return find_meetings(loop, false);
}

hpf_status hpfi_check_aliases(hpfi_loop *loop)
{
    return find_meetings(loop, true);
}

static bool is_power_of_two(int64_t n)
{
    return (n & (n - 1)) == 0;
}

static bool has_been_checked_enough(const hpfi_loop *loop)
{
    static _Thread_local struct {
        uint64_t hash;
        int64_t count;
    } memory[MEMORY];
    const hpfi_declaration *declaration = &loop->declaration;
    uint64_t hash = hpfi_hash_word(declaration->home->fingerprint, (uintptr_t)loop->caller.kernel);

    hash = hpfi_hash_bytes(hash, declaration->whole, sizeof declaration->whole);
    hash = hpfi_hash_word(hash, loop->checks.meets << 1 | loop->checks.tiled);
    for (int u = 0; u < declaration->uses; u++) {
        hash = hpfi_hash_word(hash, declaration->use[u].access);
        hash = hpfi_use_hash(&declaration->use[u], declaration->ndims, hash);
    }
    if (memory[hash % MEMORY].hash != hash) {
        memory[hash % MEMORY].hash = hash;
        memory[hash % MEMORY].count = 0;
    }
    const int64_t count = ++memory[hash % MEMORY].count;
    return count > ALWAYS_CHECKED && !is_power_of_two(count);
}

static void put_first(hpfi_checks *checks, hpf_kernel kernel, int from)
{
    memmove(checks->passed + 1, checks->passed, (size_t)from * sizeof *checks->passed);
    checks->passed[0] = kernel;
}

bool hpfi_check_decide(hpfi_loop *loop)
{
    hpfi_checks *checks = &loop->checks;
    const hpf_kernel kernel = loop->caller.kernel;
    int n = 0;

    if (loop->group->settings.check && !loop->on_device)
        return true;
    if (kernel == checks->pending)
        return is_power_of_two(++checks->pending_runs);
    while (n < HPFI_PASSED_KERNELS && checks->passed[n] != kernel)
        n++;
    if (n == HPFI_PASSED_KERNELS && !loop->on_device && loop->iterations.count > 0 &&
        loop->declaration.uses > 0 && !has_been_checked_enough(loop))
        return true;
    put_first(checks, kernel, n < HPFI_PASSED_KERNELS ? n : n - 1);
    return false;
}

static hpf_status record_verdict(hpfi_loop *loop, hpf_status status, bool settled)
{
    hpfi_checks *checks = &loop->checks;

    if (loop->group->settings.check)
        return status;
    if (status == HPF_SUCCESS && settled)
        put_first(checks, loop->caller.kernel, HPFI_PASSED_KERNELS - 1);
    if (status != HPF_SUCCESS || settled) {
        checks->pending = NULL;
    } else if (checks->pending != loop->caller.kernel) {
        checks->pending = loop->caller.kernel;
        checks->pending_runs = 1;
    }
    return status;
}

static hpf_status work_watched(hpfi_loop *loop, const hpfi_cells boxes[], size_t count)
{
    hpfi_subjects subjects;
    hpfi_guard guard;
    bool settled = true;

    HPFI_PASS(hpfi_check_aliases(loop));
    hpfi_subjects_init(&subjects, loop);
    hpfi_guard_begin(&guard, &subjects);
    const hpf_status status = hpfi_work_with_samples(&subjects, boxes, count, &settled);
    return record_verdict(loop, hpfi_guard_end(&guard, status), settled);
}

/* An order leaves no choice of samples. The pipeline logs its first and last blocks instead. */
hpf_status hpfi_pipeline_run_checked(hpfi_loop *loop, hpf_kernel back, hpf_status *verdict)
{
    hpfi_kernel_caller caller = loop->caller;
    hpfi_subjects subjects;
    hpfi_guard guard;
    hpfi_log log;
    bool logs = !loop->checks.fixed_boxes;

    for (int d = 0; d < loop->declaration.ndims; d++)
        logs &= loop->declaration.home->dim[d].contiguous;
    hpfi_subjects_init(&subjects, loop);
    hpfi_log_init(&log, &subjects, NULL);
    log.along_faces = loop->group->settings.check;
    caller.box.nest = logs ? &log.nest : NULL;
    hpfi_guard_begin(&guard, &subjects);
    const hpf_status status = hpfi_pipeline_run(loop->pipeline, &caller, back, &loop->totals);
    *verdict = record_verdict(loop, hpfi_guard_end(&guard, log.status), true);
    return status;
}

hpf_status hpfi_work_checked(hpfi_loop *loop, const hpfi_cells boxes[], size_t count, bool due)
{
    if (due)
        return work_watched(loop, boxes, count);
    if (loop->checks.fixed_boxes)
        hpfi_work_as_if_sampled(loop, boxes, count);
    else
        hpfi_loop_work(loop, &loop->caller, boxes, count);
    return HPF_SUCCESS;
}

hpf_status hpfi_check_conclude(hpfi_loop *loop, hpf_status verdict)
{
    const hpf_status boundaries = hpfi_take_boundary_fault(loop->group);

    if (boundaries != HPF_SUCCESS)
        verdict = boundaries;
    loop->checks.agreed |= loop->on_device;
    if (loop->checks.agreed)
        return verdict == HPF_SUCCESS ? verdict : hpfi_fatal(verdict);
    verdict = hpfi_agree(loop->group, verdict);
    loop->checks.agreed = verdict == HPF_SUCCESS && !loop->group->settings.check;
    /* The next run may bring the same fault back, and the ranks must then find it again. */
    if (verdict != HPF_SUCCESS)
        memset(loop->checks.passed, 0, sizeof loop->checks.passed);
    return verdict;
}
