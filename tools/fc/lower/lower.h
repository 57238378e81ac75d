/* Lowering: writing a unit as Fortran that calls the runtime. */
#ifndef FC_LOWER_LOWER_H
#define FC_LOWER_LOWER_H

#include "print/print.h"

/* Write a unit of a file, and the bodies of its nests, to the current output. */
void lower_unit(unit *u);

#endif
