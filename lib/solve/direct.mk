# The FFT, the line solves and the Poisson solver. Folders use only those listed before them.
SOLVE_HEADERS_LIST += include/hpfrt_solve/fft.h include/hpfrt_solve/lines.h
SOLVE_SOURCES += lib/solve/base/backend.h lib/solve/base/block.h lib/solve/base/frame.c \
	lib/solve/base/frame.h lib/solve/base/layout.c lib/solve/base/layout.h
SOLVE_SOURCES += lib/solve/host/host.c lib/solve/host/host.h lib/solve/host/sweep.c \
	lib/solve/host/sweep.inc lib/solve/host/tiles.inc lib/solve/host/transform.c
SOLVE_SOURCES += lib/solve/host/filter.inc
SOLVE_SOURCES += lib/solve/fft/fft.c lib/solve/fft/passes.c lib/solve/fft/passes.h \
	lib/solve/fft/run.c lib/solve/fft/stages.c lib/solve/fft/stages.h
SOLVE_SOURCES += lib/solve/lines/banded.c lib/solve/lines/banded.h lib/solve/lines/factor.c \
	lib/solve/lines/factor.h lib/solve/lines/lines.c
SOLVE_SOURCES += lib/solve/poisson/plan.c lib/solve/poisson/poisson.c \
	lib/solve/poisson/poisson.h lib/solve/poisson/run.c
SOLVE_FORTRAN_PARTS += lib/solve/fortran/direct.f90

SOLVE_CUDA_SOURCES += lib/solve/device/cufft_plans.cu lib/solve/device/cufft_plans.cuh \
	lib/solve/device/device.cu lib/solve/device/device.cuh lib/solve/device/sweep.cu \
	lib/solve/device/transform.cu
SOLVE_DEVICE_OBJECTS = lib/solve/device/cufft_plans.lo lib/solve/device/device.lo \
	lib/solve/device/sweep.lo lib/solve/device/transform.lo
$(SOLVE_DEVICE_OBJECTS): lib/solve/device/cufft_plans.cuh lib/solve/device/device.cuh \
	lib/solve/base/backend.h lib/solve/base/block.h
