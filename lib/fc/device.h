/* Mapped arrays on a GPU. Their parts go to the memory in which a nest runs, and stay there until
 * one runs in the other. */
#ifndef HPFFI_DEVICE_H
#define HPFFI_DEVICE_H

#include "fc/array.h"

/* The same on all ranks. */
bool hpffi_has_two_memories(void);
/* Whether nests of a directive set run in the GPU's memory; gives 1 in `on_gpu` if there really is
 * one. `choose` is the set's [device] as a subroutine. */
bool hpffi_open_device(intptr_t choose, hpf_index *on_gpu);
/* Put an array's parts in one memory. The report names any copy after `where`. */
void hpffi_move_parts(hpffi_array *array, bool to_device, const char *where);

#endif
