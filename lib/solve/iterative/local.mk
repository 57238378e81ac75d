SOLVE_HEADERS_LIST += include/hpfrt_solve/iteration.h include/hpfrt_solve/krylov.h \
	include/hpfrt_solve/multigrid.h
SOLVE_SOURCES += lib/solve/iterative/coarsening.c lib/solve/iterative/coarsening.h \
	lib/solve/iterative/coefficients.c lib/solve/iterative/coefficients.h \
	lib/solve/iterative/hierarchy.c lib/solve/iterative/hierarchy.h lib/solve/iterative/kernel.h \
	lib/solve/iterative/krylov.c lib/solve/iterative/methods.c lib/solve/iterative/methods.h \
	lib/solve/iterative/multigrid.c lib/solve/iterative/multigrid.h \
	lib/solve/iterative/multigrid_kernels.c lib/solve/iterative/multigrid_kernels.h \
	lib/solve/iterative/partition.c lib/solve/iterative/partition.h \
	lib/solve/iterative/progress.c lib/solve/iterative/progress.h \
	lib/solve/iterative/vector_kernels.c lib/solve/iterative/vector_kernels.h \
	lib/solve/iterative/vectors.c lib/solve/iterative/vectors.h
SOLVE_CUDA_SOURCES += lib/solve/iterative/device_kernels.cu
SOLVE_FORTRAN_PARTS += lib/solve/fortran/iterative.f90

# nvcc's objects get no dependencies from automake.
lib/solve/iterative/device_kernels.lo: $(SOLVE_SOURCES) $(parts_HEADERS)
