/* Putting the lines of --nest around a nest's loops. */
#ifndef FC_LOWER_SURROUND_H
#define FC_LOWER_SURROUND_H

#include "lower/internal.h"
#include "template/template.h"

typedef struct {
    const nest *nest;
    const nest_form *form; /* NULL if the loops stay plain */
    const char *obstacle;  /* why they do, unless the template has no lines */
    list covered;          /* the DO statements that its lines apply to */
    int first;             /* how many serial loops stay around them */
    bool has_own_threads;
    list constants; /* as in obstacle_to_device() */
    int on_device;  /* the position of that flag among the body's integers */
} surroundings;

/* Before the nest is changed. */
surroundings find_surroundings(const nest *n);
/* The list that a variable goes in; PLACEHOLDERS if it needs none. */
placeholder clause_of(const surroundings *s, const variable *v);
/* Add to a nest's note in the listing where it runs. */
void note_surroundings(const surroundings *s, outcome what, const char *message);
/* The address of a subroutine with the template's [device], for a unit's statements. */
const char *gpu_chooser(unit *host);
/* The body's statements. It may rename arguments, and adds declarations. */
output surrounded_loops(const surroundings *s, const list *arrays, text *arguments,
                        text *declarations);
/* What the template adds to a procedure's specification. */
void print_for_template(const unit *u);

#endif
