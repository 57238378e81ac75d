/* Places in the source, and messages about them. */
#ifndef FC_BASE_DIAGNOSTICS_H
#define FC_BASE_DIAGNOSTICS_H

#include "base/containers.h"

#include <setjmp.h>

typedef struct {
    const char *path;
    list lines; /* without their ends; empty if the file was named by a line mark */
} source_file;

/* Lines and columns count from 1. */
typedef struct {
    const source_file *file;
    int line, column;
} position;

/* Where fail() goes, once it has printed its message. */
extern jmp_buf on_failure;

/* Both print `file:line:column`, the cause, and the source line. */
_Noreturn void fail(position at, const char *pattern, ...) __attribute__((format(printf, 2, 3)));
void warn(position at, const char *pattern, ...) __attribute__((format(printf, 2, 3)));

/* The lines of a file, without a byte order mark; NULL if it cannot be opened. */
source_file *load_file(const char *path);
source_file *file_of_text(const char *path, const char *characters, size_t length);
/* Write it unless it is so already, which would make `make` repeat work. */
void store_file(const char *path, const text *contents);

/* Such as "heat.f:36". */
const char *place_name(position at);
/* The same with the whole path, so that a report finds the source wherever the program runs. */
const char *name_for_reports(position at);

#endif
