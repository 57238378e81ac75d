# Not in BENCHMARKS, since it needs a GPU.
if HAVE_CUDA
noinst_PROGRAMS += bench/device-loops
endif
bench_device_loops_SOURCES = bench/src/device_loops/main.c
bench_device_loops_CFLAGS = $(BENCH_CFLAGS)
bench_device_loops_LDADD = bench/src/device_loops/kernels-cuda.o $(BENCH_GPU_LDADD)
EXTRA_DIST += bench/src/device_loops/kernels.c
CLEANFILES += bench/src/device_loops/kernels-cuda.o
bench/src/device_loops/kernels-cuda.o: bench/src/device_loops/kernels.c $(KERNEL_MACROS)
	$(AM_V_GEN)$(COMPILE_CUDA) $(srcdir)/bench/src/device_loops/kernels.c
