/* The intrinsic functions, with those of HPF's library. */
#ifndef FC_NAMES_INTRINSICS_H
#define FC_NAMES_INTRINSICS_H

#include "parse/syntax.h"

typedef enum {
    ELEMENTAL,
    INQUIRY,   /* it needs no values of its first argument */
    REDUCTION, /* an array, then perhaps DIM and MASK */
    TRANSFORMATION,
    LIBRARY, /* of HPF, so that the compiler does not know it */
    VARYING  /* it may differ between ranks, as a clock does */
} intrinsic_kind;

typedef struct intrinsic {
    const char *names;
    intrinsic_kind kind;
    /* Its type: 's' the widest of its arguments, '1' or '2' that argument's, 'i' integer, 'r' real,
     * 'd' double precision, 'c' complex, 'z' double complex, 'l' logical, 'h' character, 'a' real
     * for a complex argument, '?' other. */
    char type;
    const char *keywords;
} intrinsic;

const intrinsic *find_intrinsic(const char *name);
/* Whether it calls one of these intrinsics, perhaps by the name that generated code has for it. */
static inline bool calls_intrinsic(const expression *e, const char *names)
{
    return e->intrinsic && is_among(e->text + (strncmp(e->text, "hpff_", 5) == 0 ? 5 : 0), names);
}

/* By its keyword, or the position that this has; NULL if it is absent. */
expression *argument_of(const expression *call, const char *keyword);
/* Whether a subroutine reads a clock, draws random numbers or acts on the system. */
bool is_shared_subroutine(const char *name);
/* Set the type and rank of a call. */
void infer_intrinsic(expression *call);

#endif
