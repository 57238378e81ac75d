/* The schedule that brings the stale cells of a halo region from their owners. */
#ifndef HPFI_LOOP_HALO_SCHEDULE_H
#define HPFI_LOOP_HALO_SCHEDULE_H

#include "loop/halo/valid.h"

/* `wanted` has disjoint shadow cells. Those beyond a bound with no rule have no source, and those
 * beyond a physical boundary get the element that they mirror. With HPFI_TRUST_COMPUTED, which
 * serves to check what was fetched before, the latter are left out: they may have been negated
 * since. */
hpf_status hpfi_fetch_schedule(hpf_array *array, const hpfi_halo_region *wanted, hpfi_trust trust,
                               hpfi_schedule **schedule);

#endif
