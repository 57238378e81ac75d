/* The fronts in which a GPU runs the iterations of a box that depend on each other. */
#ifndef HPFI_LOOP_FRONTS_H
#define HPFI_LOOP_FRONTS_H

#include "hpfrt/nest_device.h"
#include "loop/declaration.h"

/* Only dimensions that are ordered or `whole` get weights. A dependence across any other is left to
 * the loop's blocks or colours. */
struct hpf_fronts hpfi_fronts_of(const hpfi_declaration *declaration);

#endif
