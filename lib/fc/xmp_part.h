/* A node's part of an XcalableMP array. The node makes it alone; the library's array is wrapped
 * around it when a set of nodes first communicates. */
#ifndef HPFFI_XMP_PART_H
#define HPFFI_XMP_PART_H

#include "fc/xmp_template.h"

typedef struct {
    hpffi_axis axis;
    hpf_index offset; /* from an index to its cell of the axis */
    hpf_width shadow; /* as declared */
} hpffi_part_dim;

typedef struct hpffi_part {
    hpff_key template;
    hpffi_part_dim dim[HPF_MAX_DIMS];
    hpf_bounds stored[HPF_MAX_DIMS];
    size_t bytes;
    char *memory;
    bool owns_memory, has_full_shadow;
    uint64_t identity; /* by which other nodes find it, or 0 */
    int aliases;       /* dummy arguments that have the same key */
    struct hpffi_wrapper *wrappers;

    /* Once a nest has used it on the GPU: its bytes on the host, and there. Both start as zeros. */
    hpf_array *copy[2];
    char *device_memory;
    bool is_stale[2];
} hpffi_part;

/* Fails unless it is an array of XcalableMP's. */
hpffi_part *hpffi_part_of(const hpffi_array *array);
/* The indices that the nodes at a coordinate store, in a cyclic dimension from the lower bound. */
hpf_bounds hpffi_stored_at(const hpffi_array *array, int d, int coordinate);
/* The same nodes' index for a global one of theirs. */
hpf_index hpffi_index_at(const hpffi_array *array, int d, int coordinate, hpf_index index);
/* Fail unless this node stores those of these indices that are within the array's bounds. */
void hpffi_require(const char *where, const hpffi_array *array, int d, hpf_bounds indices);

/* In xmp_remote.c. Let other nodes reach a part, which they know by its name and its directive's
 * place. */
void hpffi_expose(const char *where, hpffi_array *array);
void hpffi_withdraw(hpffi_part *part);

/* In xmp_staging.c. Bring the part up to date in one memory, and return it there. Local. */
char *hpffi_stage_part(const char *where, hpffi_array *array, bool to_device, bool stores);
void hpffi_release_copies(hpffi_part *part);

/* In xmp_wrappers.c. Whether all the array's nodes are executing. */
bool hpffi_is_all_executing(const hpffi_array *array);
/* The library's array. The executing nodes call this together. In the dimensions with a bit in
 * `owned_shadows`, it has other indices, and the shadow's cells count as elements. */
hpf_array *hpffi_wrapped(hpffi_array *array, bool stores, unsigned owned_shadows);
void hpffi_unwrap(hpffi_part *part);

#endif
