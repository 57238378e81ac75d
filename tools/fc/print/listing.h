/* The listing: the source with a margin that tells what became of each loop. */
#ifndef FC_PRINT_LISTING_H
#define FC_PRINT_LISTING_H

#include "base/diagnostics.h"

/* The letters of the margin. */
typedef enum {
    PARALLEL = 'P',
    PIPELINED = 'O',
    STAGED = 'H',
    LIBRARY_CALL = 'L',
    BY_ELEMENTS = 'e',
    SERIAL = 'S',
    REMARK = ' '
} outcome;

void begin_listing(void);
/* The statement runs from `at` to `last_line`. A repeated note is dropped, and gives false. */
bool note(position at, int last_line, outcome what, const char *message);
void write_listing(const char *path, const source_file *source, bool as_json);

#endif
