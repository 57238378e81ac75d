/** @file
 * Names for the report and the trace that `HPFRT_REPORT` and `HPFRT_TRACE` ask for.
 *
 * Loops, plans and operations are recorded without these calls. If neither variable is set, they
 * only check their arguments. A name is any text; it is copied, and its first 255 bytes count.
 */
#ifndef HPFRT_PROFILE_H
#define HPFRT_PROFILE_H

#include "types.h"

/**
 * Begin a region: until the matching hpf_profile_end(), all that this rank does in the context and
 * its tasks also counts towards the report's row called @p name. Local, so ranks may have different
 * regions.
 *
 * @retval HPF_ERR_LIMIT 64 regions are open already.
 */
HPF_API hpf_status hpf_profile_begin(hpf_context *context, const char *name);

/**
 * End the context's innermost region. Local. hpf_finalize() ends those that are left.
 * @retval HPF_ERR_STATE None is open.
 */
HPF_API hpf_status hpf_profile_end(hpf_context *context);

/** Name a plan's row in the report, which is otherwise named after its arrays. Local. Plans of one
 * name share a row. */
HPF_API hpf_status hpf_plan_set_name(hpf_plan *plan, const char *name);

#endif
