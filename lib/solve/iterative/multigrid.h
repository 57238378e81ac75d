/* Multigrid as the preconditioner of another solver. */
#ifndef HPFS_ITERATIVE_MULTIGRID_H
#define HPFS_ITERATIVE_MULTIGRID_H

#include "solve/base/call.h"

/* Whether the solver serves arrays such as this one. Local. */
hpf_status hpfs_multigrid_check(const hpf_multigrid *multigrid, const hpf_array *like);

/* Count a solver that begins (1) or ceases (-1) to use it. Local. */
void hpfs_multigrid_count_user(hpf_multigrid *multigrid, int change);

/* One cycle, for an `in` whose norm is roughly `size`. With `symmetric`, that is already times the
 * volumes. Collective. */
hpf_status hpfs_multigrid_precondition(hpf_multigrid *multigrid, hpf_array *out,
                                       const hpf_array *in, double size, bool symmetric);

#endif
