/* Making the unmapped variables that a nest changes equal on all ranks again. */
#include "fc/combine.h"
#include "fc/nest.h"

#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = (1 + HPFF_MOST_LOOPS) * sizeof(hpf_index) };

/* The bytes of a selection's indices and variables, which follow one another in a box's copies. */
static size_t selection_bytes(const hpffi_nest *nest, const hpffi_argument *selection)
{
    const hpffi_argument *last = selection;

    while (last + 1 < nest->argument + nest->arguments && last[1].kind == HPFFI_SELECTED)
        last++;
    return last->at_local + last->bytes - selection->at_local;
}

static int compare_values(const hpffi_argument *selection, const char *a, const char *b)
{
    const size_t at = selection[1].at_local - selection->at_local, size = selection[1].bytes;
    long double values[2];

    for (int n = 0; n < 2; n++) {
        const void *value = (n ? b : a) + at;
        if (selection->type_class == HPFF_REAL)
            values[n] = size == 4 ? *(const float *)value : *(const double *)value;
        else
            values[n] = size == 4 ? *(const int32_t *)value : (long double)*(const int64_t *)value;
    }
    return (values[0] > values[1]) - (values[0] < values[1]);
}

static void keep_better(void *best, const void *other, void *argument)
{
    const hpffi_argument *selection = argument;
    const hpff_selection how = (hpff_selection)selection->number;
    const hpf_index *a = best, *b = other;
    int better = 0;

    if (b[0] && a[0] && how >= HPFF_FIRST_MAX)
        better = compare_values(selection, other, best) * (how >= HPFF_FIRST_MIN ? -1 : 1);
    for (int n = 1; better == 0 && n <= HPFF_MOST_LOOPS; n++)
        better = ((b[n] > a[n]) - (b[n] < a[n])) *
                 (how == HPFF_FIRST_MAX || how == HPFF_FIRST_MIN ? -1 : 1);
    if (b[0] && (!a[0] || better > 0))
        memcpy(best, other, selection->size);
}

char *hpffi_merged_begin_box(const hpffi_argument *a)
{
    return a->may_repeat ? memcpy(hpffi_allocate(a->bytes), a->held, a->bytes) : a->variable;
}

void hpffi_merged_end_box(const hpffi_argument *a, char *values)
{
    if (!a->may_repeat)
        return;
    for (size_t n = 0; n < a->bytes; n++)
        if (values[n] != a->held[n])
            a->variable[n] = values[n];
    free(values);
}

/* On a node alone each thread leaves its own, so that they are combined in one order. */
static size_t partial_results(const hpffi_nest *nest)
{
    return (size_t)hpffi_max(nest->node_threads, 1);
}

static void start_result(const hpffi_nest *nest, const hpffi_argument *a, char *result)
{
    const hpf_scalars *reduction = &nest->reduction[a->number];

    if (hpffi_is_idempotent(reduction->op))
        memcpy(result, a->variable, a->bytes);
    else
        hpffi_set_identity(reduction->op, reduction->type, result, a->size, a->bytes);
}

void hpffi_results_begin(hpffi_nest *nest)
{
    for (hpffi_argument *a = nest->argument; a < nest->argument + nest->arguments; a++) {
        /* The checks may run a box again, having restored only the mapped arrays. */
        const bool merges = a->kind == HPFFI_MERGED && nest->node_threads == 0;
        a->may_repeat = merges && hpffi_is_checking();
        if (a->may_repeat || (merges && hpff_ranks() > 1)) {
            /* Elements that were never set may differ between the ranks. */
            hpffi_check(hpf_broadcast(hpffi_context(), a->variable, a->bytes, 0));
            a->held = memcpy(hpffi_allocate(a->bytes), a->variable, a->bytes);
        } else if (a->kind == HPFFI_REDUCED) {
            a->held = hpffi_allocate(a->bytes * partial_results(nest) + a->size);
            nest->reduction[a->number].data = a->held;
            for (int thread = 0; thread < nest->node_threads; thread++)
                start_result(nest, a, a->held + (size_t)thread * a->bytes);
        } else if (a->kind == HPFFI_SELECTION) {
            a->size = selection_bytes(nest, a);
            a->held = hpffi_allocate(2 * a->size);
        }
    }
}

void hpffi_results_begin_box(const hpffi_nest *nest, const hpf_index last[], char *locals)
{
    for (const hpffi_argument *a = nest->argument; a < nest->argument + nest->arguments; a++) {
        char *local = locals + a->at_local;
        if (a->kind == HPFFI_SELECTION) {
            hpf_index header[1 + HPFF_MOST_LOOPS] = {a->number == HPFF_LAST_ITERATION};
            memcpy(header + 1, last, (size_t)nest->loops * sizeof *last * (size_t)header[0]);
            memcpy(local, header, HEADER_BYTES);
        } else if (a->kind == HPFFI_SELECTED) {
            memcpy(local, a->variable, a->bytes);
        } else if (a->kind == HPFFI_REDUCED) {
            start_result(nest, a, local);
        }
    }
}

void hpffi_results_end_box(const hpffi_nest *nest, const hpf_box *box, char *locals)
{
    for (const hpffi_argument *a = nest->argument; a < nest->argument + nest->arguments; a++) {
        if (a->kind == HPFFI_REDUCED && nest->node_threads > 0) {
            hpffi_combine(nest->reduction[a->number].op, nest->reduction[a->number].type,
                          a->held + (size_t)box->thread * a->bytes, locals + a->at_local, a->bytes);
        } else if (a->kind == HPFFI_REDUCED) {
            hpf_partial_add(box, a->number, locals + a->at_local, 1);
        } else if (a->kind == HPFFI_SELECTION) {
#pragma omp critical(hpff_selection)
            keep_better(a->held, locals + a->at_local, (void *)a);
        }
    }
}

/* Each rank sends the bits that it has changed. */
static void merge_stores(hpffi_argument *a)
{
    const size_t width = a->bytes % sizeof(int32_t) == 0 ? sizeof(int32_t) : 1;

    for (size_t n = 0; n < a->bytes; n++)
        a->variable[n] = (char)(a->variable[n] ^ a->held[n]);
    hpffi_check(hpf_reduce_scalars(hpffi_context(), 1,
                                   &(hpf_scalars){.data = a->variable,
                                                  .count = (hpf_index)(a->bytes / width),
                                                  .type = width == 1 ? HPF_INT8 : HPF_INT32,
                                                  .op = HPF_BIT_OR}));
    for (size_t n = 0; n < a->bytes; n++)
        a->variable[n] = (char)(a->variable[n] ^ a->held[n]);
}

static void finish_selection(const hpffi_nest *nest, hpffi_argument *selection)
{
    const hpf_operation choose = {.combine = keep_better,
                                  .argument = selection,
                                  .identity = selection->held + selection->size,
                                  .size = selection->size};

    if (nest->node_threads == 0)
        hpffi_check(hpf_reduce_scalars(
            hpffi_context(), 1,
            &(hpf_scalars){.data = selection->held, .type = HPF_OPAQUE, .operation = &choose}));
    if (!*(const hpf_index *)(void *)selection->held)
        return;
    for (const hpffi_argument *a = selection + 1;
         a < nest->argument + nest->arguments && a->kind == HPFFI_SELECTED; a++)
        memcpy(a->variable, selection->held + a->at_local - selection->at_local, a->bytes);
}

void hpffi_results_end(hpffi_nest *nest)
{
    for (hpffi_argument *a = nest->argument; a < nest->argument + nest->arguments; a++) {
        if (a->kind == HPFFI_MERGED && a->held && a->bytes > 0)
            merge_stores(a);
        else if (a->kind == HPFFI_REDUCED)
            for (size_t n = 0; n < partial_results(nest); n++)
                hpffi_combine(nest->reduction[a->number].op, nest->reduction[a->number].type,
                              a->variable, a->held + n * a->bytes, a->bytes);
        else if (a->kind == HPFFI_SELECTION)
            finish_selection(nest, a);
    }
}
