noinst_PROGRAMS += bench/impact3d
BENCHMARKS += bench/impact3d
bench_impact3d_CFLAGS = $(BENCH_CFLAGS)
bench_impact3d_LDADD = bench/src/impact3d/libscalar.la examples/impact3d/libflow.la $(BENCH_LDADD)
bench_impact3d_SOURCES = bench/src/impact3d/main.c bench/src/impact3d/by_hand.c \
	bench/src/impact3d/by_hand.h bench/src/impact3d/cores.c bench/src/impact3d/cores.h \
	bench/src/impact3d/roofline.c bench/src/impact3d/roofline.h bench/simulated/cost.h

# The same kernels, with no SIMD directive and neither of gcc's vectorisers.
noinst_LTLIBRARIES += bench/src/impact3d/libscalar.la
bench_src_impact3d_libscalar_la_SOURCES = examples/impact3d/kernels.c
bench_src_impact3d_libscalar_la_CFLAGS = $(AM_CFLAGS) -fno-tree-vectorize -fno-tree-slp-vectorize
bench_src_impact3d_libscalar_la_CFLAGS += -DHPF_NEST_SERIAL -DHPF_NEST_SUFFIX=_scalar
bench_src_impact3d_libscalar_la_LDFLAGS =

TESTS += test/programs/bench-impact3d.sh
EXTRA_DIST += test/programs/bench-impact3d.sh

if HAVE_CUDA
noinst_PROGRAMS += bench/impact3d-device
endif
bench_impact3d_device_CFLAGS = $(BENCH_CFLAGS)
bench_impact3d_device_SOURCES = bench/src/impact3d/device.c bench/src/impact3d/by_hand_cuda.h
bench_impact3d_device_LDADD = bench/src/impact3d/by_hand_cuda.o examples/impact3d/kernels-cuda.o
bench_impact3d_device_LDADD += examples/impact3d/libflow.la $(BENCH_GPU_LDADD)
EXTRA_DIST += bench/src/impact3d/by_hand_cuda.cu
CLEANFILES += bench/src/impact3d/by_hand_cuda.o
bench/src/impact3d/by_hand_cuda.o: bench/src/impact3d/by_hand_cuda.cu \
		bench/src/impact3d/by_hand_cuda.h $(IMPACT3D_SCHEME)
	$(AM_V_GEN)$(COMPILE_CUDA) -I$(srcdir)/bench $(srcdir)/bench/src/impact3d/by_hand_cuda.cu
