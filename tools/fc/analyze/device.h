/* Which code a GPU can run. It has no heap to speak of, no strings and none of the host's
 * variables, and only a part of the compiler's library. */
#ifndef FC_ANALYZE_DEVICE_H
#define FC_ANALYZE_DEVICE_H

#include "analyze/analyze.h"

/* Why the nest cannot run there, or NULL. It adds to `constants` the references to constant arrays,
 * which must be copied there. */
const char *obstacle_to_device(const nest *n, list *constants);
/* Why a procedure cannot, or NULL. */
const char *obstacle_to_routine(unit *procedure);
/* Set `routine_mark` in those of a unit and within it that can, if nests go to a GPU. */
void mark_routines(unit *u);
/* Whether each of very many threads can have it on its stack. */
bool is_small(const symbol *s);

#endif
