noinst_PROGRAMS += bench/himeno
BENCHMARKS += bench/himeno
bench_himeno_CFLAGS = $(BENCH_CFLAGS)
bench_himeno_LDADD = examples/himeno/libjacobi.la $(BENCH_LDADD)
bench_himeno_SOURCES = bench/src/himeno/main.c bench/src/himeno/by_hand.c \
	bench/src/himeno/by_hand.h

TESTS += test/programs/bench-himeno.sh
EXTRA_DIST += test/programs/bench-himeno.sh

if HAVE_CUDA
noinst_PROGRAMS += bench/himeno-device
endif
bench_himeno_device_CFLAGS = $(BENCH_CFLAGS)
bench_himeno_device_SOURCES = bench/src/himeno/device.c bench/src/himeno/by_hand_cuda.h
bench_himeno_device_LDADD = bench/src/himeno/by_hand_cuda.o examples/himeno/kernels-cuda.o
bench_himeno_device_LDADD += examples/himeno/libjacobi.la $(BENCH_GPU_LDADD)
EXTRA_DIST += bench/src/himeno/by_hand_cuda.cu
CLEANFILES += bench/src/himeno/by_hand_cuda.o
bench/src/himeno/by_hand_cuda.o: bench/src/himeno/by_hand_cuda.cu \
		bench/src/himeno/by_hand_cuda.h examples/himeno/problem.h
	$(AM_V_GEN)$(COMPILE_CUDA) -I$(srcdir)/bench $(srcdir)/bench/src/himeno/by_hand_cuda.cu

# The baseline of examples/hpf/himeno.f90 under --nest=openacc. It is built on request.
EXTRA_DIST += bench/src/himeno/by_hand_openacc.F90
CLEANFILES += bench/himeno-openacc bench/*.mod
bench/himeno-openacc: bench/src/himeno/by_hand_openacc.F90
	$(AM_V_GEN)$(MKDIR_P) bench && $(MPIFC) -O3 -fopenacc -fno-stack-protector $(OFFLOAD_FLAGS) \
		-ffree-line-length-none -Jbench -o $@ $(srcdir)/bench/src/himeno/by_hand_openacc.F90
