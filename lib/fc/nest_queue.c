/* Nests that wait in the library's queue, and the drains that the library cannot make itself. */
#include "fc/nest.h"

#include <dlfcn.h>
#include <omp.h>
#include <stdalign.h>
#include <string.h>

enum {
    KNOWN_MARKERS = 61,
    /* A serial loop that calls a procedure must not go on paying for the question. */
    MOST_CALLS_BETWEEN_NESTS = 256
};

static bool defers;
static int calls_since_nest;

void hpffi_start_deferring(void)
{
    /* XcalableMP's nodes may take different paths, and so could not drain together. */
    defers = !hpffi_is_xcalablemp();
}

bool hpffi_queue_is_at_work(void)
{
    static int64_t tiled_before;

    if (!defers)
        return false;
    const hpf_queue_info info = hpf_queue_inquire(hpffi_context());
    const bool is_at_work = info.waiting > 0 || info.tiled > tiled_before;
    tiled_before = info.tiled;
    return is_at_work;
}

static size_t rounded(size_t bytes)
{
    return (bytes + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
}

/* An array that is not allocated has no address, and any size. */
static bool has_value(const hpffi_argument *argument)
{
    return argument->kind == HPFFI_READ && argument->variable;
}

static size_t bytes_of_copy(const hpffi_nest *nest)
{
    size_t bytes = rounded(sizeof *nest) + rounded((size_t)nest->uses * sizeof *nest->use) +
                   rounded((size_t)nest->arguments * sizeof *nest->argument) +
                   rounded((size_t)nest->integers * sizeof *nest->integer);

    for (int a = 0; a < nest->arguments; a++)
        if (has_value(&nest->argument[a]))
            bytes += rounded(nest->argument[a].bytes);
    return bytes;
}

static void *append(char **end, const void *data, size_t bytes)
{
    void *copy = memcpy(*end, data, bytes);

    *end += rounded(bytes);
    return copy;
}

/* All that the kernel reads, with the variables' values of the moment. */
static void copy_nest(void *room, const void *original)
{
    char *end = room;
    hpffi_nest *nest = append(&end, original, sizeof *nest);

    nest->use = append(&end, nest->use, (size_t)nest->uses * sizeof *nest->use);
    nest->argument = append(&end, nest->argument, (size_t)nest->arguments * sizeof *nest->argument);
    nest->integer = append(&end, nest->integer, (size_t)nest->integers * sizeof *nest->integer);
    for (hpffi_argument *a = nest->argument; a < nest->argument + nest->arguments; a++)
        if (has_value(a))
            a->variable = append(&end, a->variable, a->bytes);
}

hpf_status hpffi_run_or_defer(const hpffi_nest *nest, const hpf_loop *loop)
{
    if (!defers || !nest->may_wait || nest->is_offloaded || nest->one_thread)
        return hpf_loop_run(loop);
    hpff_may_wait = true;
    calls_since_nest = 0;
    return hpf_loop_defer(loop, bytes_of_copy(nest), copy_nest);
}

/* The text is a constant, so its address stands for it. */
static bool is_defined(const char *marker)
{
    static struct {
        const char *marker;
        bool is_defined;
    } known[KNOWN_MARKERS];
    const size_t slot = (uintptr_t)marker % KNOWN_MARKERS;

    if (known[slot].marker != marker) {
        known[slot].marker = marker;
        known[slot].is_defined = dlsym(RTLD_DEFAULT, marker) != NULL;
    }
    return known[slot].is_defined;
}

void hpff_drain(const char *marker)
{
    if (hpffi_is_local() || omp_in_parallel())
        return;
    if (*marker && hpf_queue_inquire(hpffi_context()).waiting > 0 &&
        ++calls_since_nest < MOST_CALLS_BETWEEN_NESTS && is_defined(marker))
        return;
    hpffi_check(hpf_queue_drain(hpffi_context()));
    hpff_may_wait = false;
}

void hpff_stop_deferring(void)
{
    if (hpffi_is_local() || omp_in_parallel())
        return;
    if (hpff_may_wait)
        hpff_drain("");
    defers = false;
}
