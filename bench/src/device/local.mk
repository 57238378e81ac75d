# Not in BENCHMARKS, since it needs a GPU.
if HAVE_CUDA
noinst_PROGRAMS += bench/device
endif
bench_device_SOURCES = bench/src/device/main.c bench/src/device/hand.h
bench_device_CFLAGS = $(BENCH_CFLAGS)
bench_device_LDADD = bench/src/device/hand-cuda.o $(BENCH_GPU_LDADD)
EXTRA_DIST += bench/src/device/hand.cu
CLEANFILES += bench/src/device/hand-cuda.o

bench/src/device/hand-cuda.o: bench/src/device/hand.cu bench/src/device/hand.h bench/common/gpu.h
	$(AM_V_GEN)$(MKDIR_P) bench/src/device && \
		$(NVCC) $(NVCCFLAGS) -I$(srcdir)/bench -c -o $@ $(srcdir)/bench/src/device/hand.cu
