noinst_LTLIBRARIES += bench/hpfbench/libkernels.la
bench_hpfbench_libkernels_la_SOURCES = bench/hpfbench/common.c bench/hpfbench/common.h \
	bench/hpfbench/gravity.c bench/hpfbench/gravity.h bench/hpfbench/lattice.c \
	bench/hpfbench/lattice.h bench/hpfbench/colour.h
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

TESTS += test/programs/hpfbench.sh
EXTRA_DIST += test/programs/hpfbench.sh
