/* Loops whose iterations run colour by colour. */
#ifndef HPFI_LOOP_COLOURS_H
#define HPFI_LOOP_COLOURS_H

#include "loop/call_kernel.h"
#include "loop/declaration.h"

/* Refuse colours under which an iteration reads what another of its colour stores. The same on all
 * ranks. */
hpf_status hpfi_colours_check(const hpfi_declaration *declaration);

/* hpfi_call_kernel() for a caller with a colouring: only the cells of its colour run. */
void hpfi_call_coloured(const hpfi_kernel_caller *caller, const hpfi_cells *cells, int thread,
                        struct hpf_partials *partials);

#endif
