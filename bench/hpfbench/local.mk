noinst_LTLIBRARIES += bench/hpfbench/libkernels.la
bench_hpfbench_libkernels_la_SOURCES = bench/hpfbench/common.c bench/hpfbench/common.h \
	bench/hpfbench/gravity.c bench/hpfbench/gravity.h bench/hpfbench/lattice.c \
	bench/hpfbench/lattice.h bench/hpfbench/colour.h bench/hpfbench/bodies.h \
	bench/hpfbench/gravity_kernels.c
bench_hpfbench_libkernels_la_LIBADD = examples/common/libdevice.la
bench_hpfbench_libkernels_la_CFLAGS = $(BENCH_CFLAGS)
bench_hpfbench_libkernels_la_LDFLAGS =

HPFBENCH = bench/hpfbench/diff-3d bench/hpfbench/gmo bench/hpfbench/n-body bench/hpfbench/qcd
noinst_PROGRAMS += $(HPFBENCH)
BENCHMARKS += $(HPFBENCH)
bench_hpfbench_diff_3d_CFLAGS = $(BENCH_CFLAGS)
bench_hpfbench_diff_3d_LDADD = bench/hpfbench/libkernels.la $(BENCH_LDADD)
bench_hpfbench_gmo_CFLAGS = $(BENCH_CFLAGS)
bench_hpfbench_gmo_LDADD = bench/hpfbench/libkernels.la $(BENCH_LDADD)
bench_hpfbench_n_body_CFLAGS = $(BENCH_CFLAGS)
bench_hpfbench_n_body_LDADD = bench/hpfbench/libkernels.la $(BENCH_LDADD)
bench_hpfbench_qcd_CFLAGS = $(BENCH_CFLAGS)
bench_hpfbench_qcd_LDADD = bench/hpfbench/libkernels.la $(BENCH_LDADD)

if HAVE_CUDA
bench_hpfbench_n_body_LDADD += bench/hpfbench/gravity_kernels-cuda.o $(CUDA_RUNTIME)
endif
CLEANFILES += bench/hpfbench/gravity_kernels-cuda.o
bench/hpfbench/gravity_kernels-cuda.o: bench/hpfbench/gravity_kernels.c bench/hpfbench/bodies.h \
		$(KERNEL_MACROS)
	$(AM_V_GEN)$(COMPILE_CUDA) -I$(srcdir)/bench $(srcdir)/bench/hpfbench/gravity_kernels.c

TESTS += test/programs/hpfbench.sh
EXTRA_DIST += test/programs/hpfbench.sh
