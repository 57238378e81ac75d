/* The second build of the kernels. */
#include "solve/iterative/multigrid_kernels.c"
#include "solve/iterative/vector_kernels.c"
