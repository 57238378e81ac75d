/* Elements that are passed as the start of an array. */
#ifndef FC_ANALYZE_SEQUENCE_H
#define FC_ANALYZE_SEQUENCE_H

#include "analyze/analyze.h"

/* Whether the dummy argument may run on into the next index of a dimension that the nest's loops
 * subscript. Where that cannot be decided, INDEPENDENT is taken to say no. */
bool may_overrun(const nest *n, const reference *r);

#endif
