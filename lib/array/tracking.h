/* Changes to an array that some ranks cannot know of: stores through an address that the program
 * holds, a rebind, and stores through another array on the same memory.
 *
 * Each is noted on the rank where it can happen. Before the ranks reuse what they derived from an
 * array in an earlier call, they tell one another, so that all decide alike. They need not if the
 * program has promised to mark its stores and no memory can be shared. */
#ifndef HPFI_ARRAY_TRACKING_H
#define HPFI_ARRAY_TRACKING_H

#include "base/list.h"
#include "base/status.h"

#include <stdatomic.h>

typedef enum {
    HPFI_ADDRESS_KEPT,    /* the program has had none */
    HPFI_ADDRESS_HELD,    /* it has */
    HPFI_ADDRESS_GIVEN_UP /* it has, and has allowed the array to move since */
} hpfi_address_state;

typedef struct {
    /* The same on all ranks. */
    bool promised;   /* the program marks its stores, on all ranks */
    bool distrusted; /* it has not promised, and is known to hold an address on some rank */
    /* This rank's own. */
    atomic_int address; /* hpfi_address_state; any of the program's threads may take one */
    bool changed;       /* and the other ranks have not been told */
    bool aliased;       /* another array of the context may overlap it */
    hpfi_link link;     /* in the group's arrays */
    char *snapshot;     /* NULL, or the owned elements at the last hpfi_arrays_verify() */
} hpfi_tracking;

void hpfi_tracking_start(hpf_array *array);
void hpfi_tracking_stop(hpf_array *array);
/* The array has other storage now, whose address the program has not seen. */
void hpfi_tracking_reset(hpf_array *array);

/* The program gets an address in the array. Local. */
void hpfi_array_address_leaves(const hpf_array *array);
bool hpfi_array_address_is_held(const hpf_array *array);
void hpfi_array_give_up_addresses(hpf_array *array);
/* The program has wrapped or borrowed memory in this array. All ranks call it; none waits. */
void hpfi_array_wrapped(hpf_array *array);
/* A wrapped array lies on other memory now. Local. */
void hpfi_array_placed(hpf_array *array);
/* Note a store to any of its cells in the other arrays that hold them. Local. */
void hpfi_array_change_aliases(hpf_array *array);
/* hpf_array_promise_to_mark() and hpf_array_mark_written(). */
hpf_status hpfi_array_promise(hpf_array *array);
hpf_status hpfi_array_mark(hpf_array *array);

/* Whether every rank knows of every change without asking. The same on all ranks. */
bool hpfi_array_is_trusted(const hpf_array *array);

/* Before shadows from an earlier call are reused: doubt those of each array that may have changed
 * on some rank. Collective. */
hpf_status hpfi_arrays_confirm_shadows(size_t count, hpf_array *const arrays[]);
/* Before anything else that was derived from the arrays' elements is reused: advance `writes` in
 * those that have changed. Entries may be NULL. Collective. */
hpf_status hpfi_arrays_verify(size_t count, const hpf_array *const arrays[]);

/* Whether two different arrays may have a byte in common on this rank. */
bool hpfi_arrays_overlap(const hpf_array *x, const hpf_array *y);

#endif
