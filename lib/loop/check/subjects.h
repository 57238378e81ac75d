/* The arrays of a loop as the checks see them: which cells a kernel may touch, and what to say when
 * it touches others. Cells and iterations are in coordinates (array/region.h). */
#ifndef HPFI_LOOP_CHECK_SUBJECTS_H
#define HPFI_LOOP_CHECK_SUBJECTS_H

#include "loop/loop.h"

typedef struct {
    hpf_array *array;
    uint32_t uses; /* a bit for each that reaches its storage */
    hpfi_cells stored, owned;
    bool written;
    bool declared;     /* its uses say which cells they touch, in a way that can be followed */
    bool compared;     /* and only the kernel changes them, through these uses */
    bool takes_poison; /* and they are real numbers, in memory that is surely writable */
    /* A bit for each dimension in which all owned cells count as declared, since they are always
     * at hand: along whole lines, and over components or columns that no rank cuts. */
    unsigned lenient;
} hpfi_subject;

typedef struct {
    hpfi_loop *loop;
    int count;
    hpfi_subject subject[HPF_MAX_USES];
    int of_use[HPF_MAX_USES]; /* -1 for a private buffer */
    uint32_t mark;            /* of their poison */
} hpfi_subjects;

void hpfi_subjects_init(hpfi_subjects *subjects, hpfi_loop *loop);

/* Some iterations, widened so that hpfi_use_cells() of them is all that a use may touch. */
hpfi_cells hpfi_subject_widen(const hpfi_subjects *subjects, int use, const hpfi_cells *iterations);

/* The cell of a field at an address. False if it stores none there. */
bool hpfi_field_cell_at(const hpf_field *field, uintptr_t address, hpf_index cell[]);
/* Whether that can be told: no stride is negative, and the dimensions nest. */
bool hpfi_field_is_nested(const hpf_field *field);

/* The number of the subject whose poison is in the partial results of the reductions, or -1. */
int hpfi_poison_in_partials(const hpfi_subjects *subjects);

/* Faults. `how` is a verb such as "reads"; `where` may be NULL. */
hpf_status hpfi_fault_undeclared(const hpfi_subject *subject, const char *how, const char *where);
hpf_status hpfi_fault_store(const hpfi_subject *subject);
hpf_status hpfi_fault_recurrence(const hpfi_loop *loop, const hpf_array *array, int dim);

#endif
