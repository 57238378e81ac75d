/**
 * @file
 * libhpfrt_solve: solvers on distributed arrays. The rules of hpfrt.h hold here too, with these.
 *
 * - A solver is planned once and run many times. hpf_finalize() frees those that are left.
 * - It takes arrays of any map, shadow and storage order, in single or double precision, on the
 *   host or on a GPU.
 * - A zero pivot, a value that is not finite or a lack of convergence is HPF_ERR_NUMERIC on all
 *   ranks. The target of that call is then undefined.
 */
#ifndef HPFRT_SOLVE_H
#define HPFRT_SOLVE_H

#include "hpfrt.h"
#include "hpfrt_solve/fft.h"
#include "hpfrt_solve/grid.h"
#include "hpfrt_solve/iteration.h"
#include "hpfrt_solve/krylov.h"
#include "hpfrt_solve/lines.h"
#include "hpfrt_solve/multigrid.h"
#include "hpfrt_solve/poisson.h"

#endif
