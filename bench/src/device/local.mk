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

if HAVE_CUBLAS
noinst_PROGRAMS += bench/operations-device
endif
bench_operations_device_SOURCES = bench/src/device/operations.c bench/src/device/vendor.h
bench_operations_device_CFLAGS = $(BENCH_CFLAGS)
bench_operations_device_LDADD = bench/src/device/vendor-cuda.o $(BENCH_GPU_LDADD) -lcublas
bench_operations_device_LDFLAGS = $(AM_LDFLAGS) -Wl,-rpath,$(CUDA_LIBDIR)
EXTRA_DIST += bench/src/device/vendor.cu
CLEANFILES += bench/src/device/vendor-cuda.o

# CUB tunes itself to the PTX, so the baseline has the card's own.
VENDOR_NVCCFLAGS = -arch=sm_90
bench/src/device/vendor-cuda.o: bench/src/device/vendor.cu bench/src/device/vendor.h
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(NVCC) -std=c++17 -O2 $(VENDOR_NVCCFLAGS) -I$(srcdir)/bench -c \
		-o $@ $(srcdir)/bench/src/device/vendor.cu
