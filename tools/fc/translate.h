/* Translating files, through all the passes. */
#ifndef FC_TRANSLATE_H
#define FC_TRANSLATE_H

#include "base/diagnostics.h"

typedef struct {
    const source_file *source;
    bool is_fixed;
    list units;
} translation;

/* Read the files of a command together, so that each knows the procedures of the others, and write
 * the summaries of their modules. Errors go to fail(). */
void read_translations(const list *translations);

/* Returns a file as free-form Fortran, and begins its listing. */
text write_translation(const translation *file);

#endif
