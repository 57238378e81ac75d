/* The one list of what points to an array: plans, sequences, and the entries of the cache. */
#ifndef HPFI_ARRAY_DEPENDENTS_H
#define HPFI_ARRAY_DEPENDENTS_H

#include "base/list.h"
#include "hpfrt/types.h"

typedef struct hpfi_dependent {
    hpfi_link link;
    hpf_array *array; /* NULL once it is lost */
    /* NULL, or called after that. It may end other dependents, and free this one. */
    void (*lost)(struct hpfi_dependent *dependent, const hpf_array *array);
    /* NULL, or called when the array has moved to other storage on the same map. */
    void (*moved)(struct hpfi_dependent *dependent);
    /* It belongs to an object of the program's, so it is lost when the program destroys or remaps
     * the array. The others last as long as the storage does. */
    bool of_program;
} hpfi_dependent;

/* Set `lost` and `of_program` first. To end a dependent, remove its link. */
void hpfi_dependent_start(hpfi_dependent *dependent, hpf_array *array);

void hpfi_array_drop_dependents(hpf_array *array);
void hpfi_array_drop_programs_dependents(hpf_array *array);
void hpfi_array_drop_librarys_dependents(hpf_array *array);
/* Only the program's are told. The library's name the storage that they were made for. */
void hpfi_array_tell_of_move(hpf_array *array);

#endif
