/* Mapped arrays and templates. An array's values are in its parts, in the Fortran variable, or in
 * both, and move between the two when a statement needs them on the other side. */
#ifndef HPFFI_ARRAY_H
#define HPFFI_ARRAY_H

#include "fc/memory.h"
#include "fc/placement.h"

typedef struct hpffi_array {
    struct hpffi_array *newer, *older, *same_bucket;
    char name[64];
    int ndims;
    hpf_bounds bounds[HPF_MAX_DIMS];
    hpf_type type;
    hpffi_placement *placement;
    int64_t checked_at; /* the count of remappings when `parts` last matched the placement */

    hpf_array *parts; /* NULL until they are needed, and in a view */
    hpffi_layout variable;
    bool parts_are_current, variable_is_current;
    hpf_array *staged; /* NULL, or parts in the other memory: the host's or the GPU's */
    bool is_on_device, staged_is_current;
    bool reserved, has_pages; /* the variable is address space of ours */
    int pins;
    /* A procedure that has a whole copy may also reach other elements by the array's own name. The
     * values that the parts started from then tell which side has changed what. */
    bool is_used_while_pinned;
    char *common_values;

    /* A dummy argument may lie in another array's variable. If it is a section of that, it has an
     * inherited placement, whose alignment says which; and if its own is equal, it is a view. */
    struct hpffi_array *actual;
    hpffi_placement *inherited;
    bool is_view;

    struct hpffi_part *part;                    /* in XcalableMP, instead of `parts` */
    bool (*release_part)(struct hpffi_array *); /* false if it lives on under another name */
} hpffi_array;

/* Fails if the array is not allocated. */
hpffi_array *hpffi_array_of(hpff_key key);
hpff_key hpffi_key_of(const hpffi_array *array);
/* A record with no variable and the default placement, which hpff_free() releases. */
hpffi_array *hpffi_array_create(const char *name, hpf_type type, int ndims,
                                const hpf_bounds bounds[]);
hpf_type hpffi_type(int type_class, size_t size);
/* HPF_OPAQUE unless it is a number, or a logical value, which counts as an integer. */
hpf_type hpffi_type_of(const CFI_cdesc_t *variable);

/* Where an array's elements are: dimension `d` of the library's array has the index `offset[d]`,
 * plus that of the array's dimension `dim[d]` unless that is -1. */
typedef struct {
    hpffi_array *owner;
    hpf_array *parts;
    int ndims, dim[HPF_MAX_DIMS];
    hpf_index offset[HPF_MAX_DIMS];
} hpffi_access;

/* Bring the parts up to date. */
hpffi_access hpffi_access_parts(hpffi_array *array, bool stores);
/* The same, without moving any values; `parts` may be NULL. */
hpffi_access hpffi_find_parts(hpffi_array *array);
/* A section of the array (NULL: all) as one of its parts' array. */
void hpffi_access_section(const hpffi_access *access, const hpffi_array *array,
                          const hpf_range section[], hpf_range result[]);
/* Bring the variable up to date. */
void hpffi_access_variable(hpffi_array *array, bool stores);
/* Leave a dummy argument's values with the actual one, and release its own parts. */
void hpffi_give_back(hpffi_array *array);
/* After a directive has changed a placement that arrays may be using. */
void hpffi_note_remapping(void);

#endif
