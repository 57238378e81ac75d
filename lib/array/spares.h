/* Arrays that were freed and will be wanted again: work arrays, a program's temporaries, and the
 * storage that a remapped array has left. An array that is made from a spare has its pages already
 * and keeps its serial number, so the plans and loops that were cached for it still serve.
 *
 * A program's array is kept only if one like it had been freed before it was made. So memory that
 * is freed once goes back to the system at once. All ranks keep the same spares. */
#ifndef HPFI_ARRAY_SPARES_H
#define HPFI_ARRAY_SPARES_H

#include "array/array.h"
#include "base/lru.h"

enum { HPFI_FREED_KINDS = 64 };

/* Empty when zeroed. */
typedef struct {
    hpfi_lru table;                   /* hpfi_spare: idle, or in use and to be kept afterwards */
    size_t largest;                   /* of all those so far */
    uint64_t freed[HPFI_FREED_KINDS]; /* fingerprints of the latest arrays that were not kept */
    unsigned frees;
} hpfi_spares;

typedef struct hpfi_spare {
    hpfi_lru_entry lru;
    hpf_array *array; /* that has the storage now */
    size_t bytes;     /* the most on any rank */
    bool idle;
} hpfi_spare;

typedef enum {
    HPFI_FOR_PROGRAM, /* all zeros */
    HPFI_FOR_REMAP,   /* its owned elements may hold anything */
    HPFI_FOR_WORK     /* the same, and it is kept from the first time on */
} hpfi_purpose;

/* hpfi_array_create() on the library's storage, from a spare if there is one. */
hpf_status hpfi_spares_take(hpfi_spares *spares, hpfi_group *group, hpf_status local,
                            const hpfi_map *map, hpf_type type, const hpf_array_options *options,
                            hpfi_purpose purpose, hpf_array **array);
/* Keep an array, or destroy it. All ranks call it. Accepts NULL, leaves NULL. */
void hpfi_spares_return(hpfi_spares *spares, hpf_array **array);

#endif
