/* Whether a loop's arrays are mapped closely enough to its home. */
#ifndef HPFI_LOOP_CONFORMANCE_H
#define HPFI_LOOP_CONFORMANCE_H

#include "loop/declaration.h"

/* On this rank: the array stores every cell that the use touches, and of the elements that the
 * loop stores to, those owned here are stored to here. */
hpf_status hpfi_use_check_conformance(const hpfi_declaration *declaration, int use);

#endif
