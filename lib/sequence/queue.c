/* Which loops wait in the queue, and what is kept of them. */
#include "sequence/queue.h"

#include "array/view.h"
#include "base/fatal.h"
#include "comm/profile/record.h"
#include "loop/cache.h"
#include "sequence/internal.h"

#include <math.h>
#include <string.h>

enum {
    /* Deferring a loop costs about 1% of this many iterations. Smaller loops, such as those on
     * boundaries, are deferred on the credit that larger ones have left. */
    ITERATIONS_WORTH_WAITING = 1 << 16,
    MOST_LOOPS_ON_CREDIT = 256,
    /* The same for copying a byte of the argument. */
    ITERATIONS_PER_BYTE = 8,
    LARGEST_ARGUMENT = 1 << 20,
    MOST_ARGUMENT_BYTES = 16 << 20,
    /* The queue first runs when it is short, and so soon finds the loops that gain nothing. */
    FIRST_LENGTH = 16,
    NAME_BITS = 24
};

_Static_assert(FIRST_LENGTH << 6 == HPFI_QUEUE_LOOPS, "the length grows fourfold, to the limit");

static double iterations_of(const hpf_loop *loop, const hpfi_map *home)
{
    double iterations = 1;

    for (int d = 0; d < home->ndims; d++) {
        const hpf_range *range = loop->section ? &loop->section[d] : NULL;
        const double all = (double)home->dim[d].extent;
        const double some = range ? fabs((double)range->hi - (double)range->lo) + 1 : all;
        iterations *= some < all ? some : all;
    }
    return iterations;
}

/* Other arrays may lie in wrapped memory, a task borrows arrays without the other ranks' knowledge,
 * and a loop between a begin and an end is there to overlap with the exchange. */
static bool can_defer(const hpfi_runtime *runtime)
{
    const hpfi_group *group = &runtime->group;

    return group->settings.queue != HPFI_QUEUE_OFF && !group->settings.check &&
           !group->arrays_may_alias && runtime->plans_in_flight == 0;
}

bool hpfi_queue_may_pay(const hpfi_runtime *runtime, hpfi_deferral *deferral, double *credit)
{
    const double ranks = runtime->group.size;
    const double iterations = iterations_of(deferral->loop, deferral->home);
    const double cost =
        ranks * (ITERATIONS_WORTH_WAITING + ITERATIONS_PER_BYTE * (double)deferral->argument_bytes);

    if (*credit + iterations < cost && runtime->group.settings.queue != HPFI_QUEUE_ALL)
        return false;
    *credit =
        fmin(*credit + iterations - cost, ranks * MOST_LOOPS_ON_CREDIT * ITERATIONS_WORTH_WAITING);
    deferral->iterations = iterations / ranks;
    return can_defer(runtime) && deferral->argument_bytes <= LARGEST_ARGUMENT;
}

/* A boundary kernel's argument is kept by address, and may have changed by the time of a drain. */
static bool can_wait(const hpfi_loop *loop)
{
    for (int u = 0; u < loop->declaration.uses; u++)
        if (hpfi_has_computed_rule(loop->declaration.array[u]))
            return false;
    return !loop->on_device && loop->totals.repeatable && !hpfi_why_not_chained(loop);
}

/* Where the loop has the kernel among those that may wait, or -1. */
static int place_of(const hpfi_loop *loop, hpf_kernel kernel)
{
    for (int k = 0; k < HPFI_PASSED_KERNELS; k++)
        if (loop->deferrable.kernel[k] == kernel)
            return k;
    return -1;
}

hpf_status hpfi_queue_run_now(hpfi_queue *queue, const hpfi_deferral *deferral)
{
    const hpf_loop *declared = deferral->loop;
    hpfi_cached *entry = NULL;

    HPFI_PASS(hpfi_cached_loop_run_for_tiles(queue->runtime, declared, deferral->home, &entry));
    hpfi_loop *loop = entry->other;
    if (place_of(loop, declared->kernel) >= 0 || !can_wait(loop))
        return HPF_SUCCESS;
    if (loop->deferrable.serial == 0)
        loop->deferrable.serial = ++queue->serials;
    loop->deferrable.kernel[loop->deferrable.kernels++ % HPFI_PASSED_KERNELS] = declared->kernel;
    return HPF_SUCCESS;
}

static void keep_entry(hpfi_queue *queue, hpfi_cached *entry)
{
    if (!entry->in_use)
        queue->entry[queue->entries++] = entry;
    entry->in_use = true;
}

static hpf_status run_and_remove(hpfi_queue *queue, bool all)
{
    int done = queue->count;
    const hpf_status status = hpfi_queue_run(queue, all, &done);

    for (int l = 0; l < done; l++) {
        queue->argument_bytes -= queue->loop[l].argument_bytes;
        free(queue->loop[l].copies);
    }
    queue->count -= done;
    memmove(queue->loop, queue->loop + done, (size_t)queue->count * sizeof *queue->loop);
    memmove(queue->call, queue->call + done, (size_t)queue->count * sizeof *queue->call);
    while (queue->entries > 0)
        queue->entry[--queue->entries]->in_use = false;
    for (int l = 0; l < queue->count; l++)
        keep_entry(queue, queue->loop[l].entry);
    return status;
}

hpf_status hpfi_queue_drain(hpfi_queue *queue)
{
    return run_and_remove(queue, true);
}

/* A sequence's loop can take any kernel and argument, but has one row in the report. */
static int64_t identity_of(const hpfi_loop *loop, const hpfi_call *call)
{
    const uint64_t row = HPFI_RECORDS(loop->group)
                             ? hpfi_hash_bytes((uint64_t)place_of(loop, call->kernel), call->name,
                                               strlen(call->name))
                             : 0;

    return loop->deferrable.serial << NAME_BITS | (int64_t)(row >> (64 - NAME_BITS));
}

static hpf_status append(hpfi_queue *queue, hpfi_cached *entry, const hpfi_deferral *deferral,
                         size_t bytes)
{
    const hpf_loop *declared = deferral->loop;
    const size_t letters = declared->name ? strnlen(declared->name, HPFI_ROW_NAME_SIZE - 1) : 0;
    hpfi_call *call = &queue->call[queue->count];
    char *copies = malloc(bytes + letters + 1);

    if (!copies)
        return HPFI_FAIL(HPF_ERR_NOMEM, "out of memory for %zu bytes of its argument", bytes);
    if (bytes > 0 && deferral->copier)
        deferral->copier(copies, declared->argument);
    else if (bytes > 0)
        memcpy(copies, declared->argument, bytes);
    if (letters > 0)
        memcpy(copies + bytes, declared->name, letters);
    copies[bytes + letters] = '\0';
    *call = (hpfi_call){.kernel = declared->kernel,
                        .argument = bytes > 0 ? copies : declared->argument,
                        .name = copies + bytes,
                        .results = declared->reduction};
    queue->loop[queue->count++] =
        (hpfi_waiting_loop){entry, identity_of(entry->other, call), deferral->iterations, copies,
                            deferral->argument_bytes};
    queue->argument_bytes += deferral->argument_bytes;
    queue->deferred++;
    keep_entry(queue, entry);
    return HPF_SUCCESS;
}

hpf_status hpfi_queue_add(hpfi_queue *queue, const hpfi_deferral *deferral, bool *taken)
{
    const hpf_loop *declared = deferral->loop;
    const bool reduces = declared->reduction[0].data;
    hpfi_cached *entry = NULL;

    *taken = false;
    if (reduces && queue->count == 0)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_cached_loop_find(queue->runtime, declared, deferral->home, &entry));
    if (!entry || place_of(entry->other, declared->kernel) < 0)
        return HPF_SUCCESS;
    hpfi_loop *loop = entry->other;
    if (loop->deferrable.pause > 0) {
        loop->deferrable.pause--;
        return HPF_SUCCESS;
    }
    *taken = true;
    queue->runtime->group.stats.cache_hits++;
    HPFI_PASS(append(queue, entry, deferral,
                     reduces || !declared->argument ? 0 : deferral->argument_bytes));
    if (reduces)
        return hpfi_queue_drain(queue);
    if (queue->count >= FIRST_LENGTH << queue->doublings) {
        queue->doublings += FIRST_LENGTH << queue->doublings < HPFI_QUEUE_LOOPS ? 2 : 0;
        HPFI_PASS(run_and_remove(queue, false));
    }
    while (queue->argument_bytes > MOST_ARGUMENT_BYTES)
        HPFI_PASS(run_and_remove(queue, false));
    return HPF_SUCCESS;
}

bool hpfi_queue_uses(const hpfi_queue *queue, const hpf_array *array)
{
    for (int e = 0; e < queue->entries; e++) {
        const hpfi_declaration *loop = &((const hpfi_loop *)queue->entry[e]->other)->declaration;
        for (int u = 0; u < loop->uses; u++)
            if (loop->array[u] == hpfi_storage_owner(array))
                return true;
    }
    return false;
}
