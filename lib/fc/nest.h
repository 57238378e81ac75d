/* A parallel nest, as a translated program describes it. Its iterations are counted in the indices
 * of its home array's parts, so that most nests become loops on that array's own map. */
#ifndef HPFFI_NEST_H
#define HPFFI_NEST_H

#include "fc/array.h"

typedef struct {
    hpf_index lo, hi, step; /* with a step of 0, the body clips its own bounds */
    int order;
    /* It is index `factor * i + offset` of the home's dimension `dim`. */
    int dim;
    hpf_index factor, offset;
} hpffi_loop;

/* A subscript of the parts' array: `factor * i + base`, where `i` belongs to a loop. */
typedef struct {
    int follows; /* as in hpff_use() */
    hpf_index factor, base;
    hpf_bounds offsets; /* over all the terms */
} hpffi_subscript;

typedef struct {
    /* NULL if it is not there, and so not touched. It may be freed while the nest waits. */
    hpffi_array *array;
    int mode, terms, rank;
    const hpf_index *offsets; /* by term, dimension of `array` and side */
    hpffi_access access;
    hpffi_subscript subscript[HPF_MAX_DIMS];
    hpf_array *copy; /* that the loop takes in place of the parts, or NULL */
    hpf_range copied[HPF_MAX_DIMS];
    int field, first_integer;
} hpffi_use;

typedef enum {
    HPFFI_USE,
    HPFFI_READ,
    HPFFI_MERGED,
    HPFFI_REDUCED,
    HPFFI_SELECTION, /* the indices of an iteration */
    HPFFI_SELECTED
} hpffi_argument_kind;

typedef struct {
    hpffi_argument_kind kind;
    char *variable;
    size_t bytes;
    int number;      /* of the use or the reduction; of a selection, how it chooses */
    int type_class;  /* of a reduction, or of what a selection compares */
    size_t size;     /* of a reduction's elements */
    char *held;      /* a packed copy, the old values, a reduction's result, or the best so far */
    size_t at_local; /* where a box has its own copy */
    bool may_repeat; /* of a merged array: each box must start from the old values */
} hpffi_argument;

enum { HPFFI_MOST_INTEGERS = 2048 };

typedef struct {
    const char *name;
    void (*body)(void);
    bool one_thread, on_device;
    bool is_offloaded; /* its body has directives for a GPU, even if there is none */
    bool may_wait; /* in the queue, with a copy of all this and of the variables that it reads */
    int loops, uses, arguments, integers, reductions, offsets;
    int node_threads; /* 0 unless it is a loop of XcalableMP, which each node runs alone */
    size_t local_bytes;
    hpffi_loop loop[HPF_MAX_DIMS];
    hpffi_use *use;
    hpffi_argument *argument;
    hpf_scalars reduction[HPFF_MOST_REDUCTIONS];
    hpf_index *integer, *offset;
} hpffi_nest;

/* The number of a loop's iterations; it has a step. */
static inline hpf_index hpffi_trips(const hpffi_loop *loop)
{
    return hpffi_max((loop->hi - loop->lo + loop->step) / loop->step, 0);
}

/* Run the iterations, with whatever copies the mappings make necessary. In nest_loop.c. */
void hpffi_nest_run(hpffi_nest *nest);

/* Hand the nest's loop to the library. In nest_queue.c. */
hpf_status hpffi_run_or_defer(const hpffi_nest *nest, const hpf_loop *loop);

/* XcalableMP's loops: no limits, a loop's own iterations, and the whole run. In xmp_nest.c. */
void hpffi_nest_unlimit(void);
void hpffi_nest_limit(hpffi_nest *nest, int l, hpf_range range);
void hpffi_nest_run_on_node(hpffi_nest *nest);

/* The kernel of every nest, which is its argument. In nest_body.c. */
void hpffi_nest_kernel(const hpf_box *box);

/* Unmapped variables that a nest changes: before it, in each box, and after it. In nest_results.c.
 */
void hpffi_results_begin(hpffi_nest *nest);
void hpffi_results_begin_box(const hpffi_nest *nest, const hpf_index last[], char *locals);
void hpffi_results_end_box(const hpffi_nest *nest, const hpf_box *box, char *locals);
void hpffi_results_end(hpffi_nest *nest);
/* What a box gets for a merged array, and gives back. */
char *hpffi_merged_begin_box(const hpffi_argument *a);
void hpffi_merged_end_box(const hpffi_argument *a, char *values);

#endif
