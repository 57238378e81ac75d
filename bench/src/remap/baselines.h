/* The ways of moving a matrix that use no part of the library. The state of each is a `baseline`.
 */
#ifndef BENCH_REMAP_BASELINES_H
#define BENCH_REMAP_BASELINES_H

#include "src/remap/matrix.h"

/* One MPI_Alltoallw of datatypes; for a transpose, of subarrays, with a local transpose after. */
bench_program alltoallw_open(const matrix_pair *pair);
/* Pack, send and unpack by hand, copying the rank's own part directly meanwhile. */
bench_program packed_open(const matrix_pair *pair);
/* Not for a transpose. Needs HAVE_SCALAPACK. */
bench_program pdgemr2d_open(const matrix_pair *pair);
/* For a transpose. It may overwrite the source, which makes it faster. Needs HAVE_FFTW_MPI. */
bench_program fftw_open(const matrix_pair *pair);

#endif
