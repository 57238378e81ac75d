/* Translating one file, through all the passes. */
#ifndef FC_TRANSLATE_H
#define FC_TRANSLATE_H

#include "base/diagnostics.h"

/* Returns the free-form Fortran, and writes the summaries of its modules. Errors go to fail(). */
text translate(const source_file *source, bool is_fixed);

#endif
