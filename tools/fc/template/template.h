/* Templates: the lines that surround each parallel nest. The built-in directive sets are such texts
 * too. */
#ifndef FC_TEMPLATE_TEMPLATE_H
#define FC_TEMPLATE_TEMPLATE_H

#include "base/diagnostics.h"

enum { MOST_STACK_BYTES = 4096 };

typedef enum {
    FILL_DEPTH,
    FILL_OUTER_DEPTH,
    FILL_INDICES,
    FILL_PRIVATE,
    FILL_REDUCTIONS,
    FILL_ARRAYS,
    FILL_ADDRESSES,
    FILL_READ,
    FILL_CHANGED,
    FILL_ON_DEVICE,
    FILL_GPU,
    PLACEHOLDERS
} placeholder;

/* Lists of lines. */
typedef struct {
    list before, innermost, after;
    bool has[PLACEHOLDERS];
    bool is_given;
} nest_form;

typedef struct {
    const source_file *source;
    list options; /* words for the compiler */
    bool has_own_threads;
    int stack_bytes;   /* that a GPU's thread may use */
    nest_form form[2]; /* of any depth, and of one up to `shallow_depth` */
    int shallow_depth;
    list routine;
    list device; /* empty unless the nests run on a GPU */
} nest_template;

/* That of --nest; it has no lines without that option. */
extern nest_template directive_set;

/* A built-in set's text, or NULL. */
const char *built_in_template(const char *name);
/* `name` is that of a built-in set, or of a file. */
void load_template(const char *name);
void read_template(const source_file *source);

static inline bool is_device_set(void)
{
    return directive_set.device.count > 0;
}

/* Such as "{depth}". */
const char *name_of_placeholder(placeholder which);
/* The lines with a list of texts for each placeholder. A clause with an empty list is left out, and
 * one with reductions is repeated for each. */
const char *filled(const list *lines, const list values[PLACEHOLDERS]);

#endif
