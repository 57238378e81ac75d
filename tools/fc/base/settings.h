/* What the command line says about translating, and the translator's limits. */
#ifndef FC_BASE_SETTINGS_H
#define FC_BASE_SETTINGS_H

#include "base/containers.h"

enum {
    MOST_SOURCE_BYTES = 64 << 20, /* of a file with all that it includes */
    MOST_TOKENS = 1 << 20,        /* of a statement */
    MOST_OPERATORS = 4000,        /* on one path through an expression */
    MOST_NESTING = 200,           /* of parentheses, of constructs, of includes and of modules */
    MOST_DIMS = 7,                /* of a mapped array */
    MOST_RANK = 15
};

typedef enum { FALLBACK_WARNS, FALLBACK_ALL, FALLBACK_ERROR } fallback_mode;

typedef struct {
    fallback_mode fallback;
    bool serial, quiet;
    bool no_queue;         /* every nest runs where it stands */
    int fixed_line_length; /* 0: any */
    int integer_kind, real_kind, double_kind;
    const char *const *include_folders; /* ends with NULL */
    const char *module_folder;
} translator_settings;

extern translator_settings settings;

#endif
