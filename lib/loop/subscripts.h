/* The rules for uses with subscripts. */
#ifndef HPFI_LOOP_SUBSCRIPTS_H
#define HPFI_LOOP_SUBSCRIPTS_H

#include "loop/declaration.h"

/* Refuse stores and reads through subscripts that would make one iteration depend on another in a
 * way that the loop does not declare, and deny a private copy to a read of cells that the loop
 * stores to. The same on all ranks. */
hpf_status hpfi_subscripts_check(hpfi_declaration *declaration);

/* Refuse a loop that stores to memory which it also reaches through another array. Local. */
hpf_status hpfi_uses_check_unaliased(const hpfi_declaration *declaration);

/* Whether two uses shift, and have the loop's indices in the same dimensions. */
bool hpfi_uses_shift_alike(const hpfi_declared_use *a, const hpfi_declared_use *b);

/* Whether several iterations along a dimension store to one cell through a use. */
bool hpfi_use_repeats_stores(const hpfi_declaration *declaration, int use, int dim);

/* A box of the home's cells in global indices. A CYCLIC or INDIRECT dimension becomes the whole
 * section, which needs no rank's table. */
hpfi_cells hpfi_iterations_enclosing(const hpfi_declaration *declaration, hpfi_cells cells);

/* Append hpfi_use_cells() of all of a rank's iterations, taken in that way. */
hpf_status hpfi_use_cells_of_rank(const hpfi_declaration *declaration, int use, int rank,
                                  hpfi_vector *region);

/* Append the cells that a box of iterations stores to. An update that shifts, and that includes
 * the iteration's own cell, only reads the others. */
hpf_status hpfi_use_stored_cells(const hpfi_declaration *declaration, int use,
                                 const hpfi_cells *iterations, hpfi_vector *region);

/* Whether a use that shifts stores at no offset but zero. */
bool hpfi_use_stores_in_place(const hpfi_declaration *declaration, int use);

#endif
