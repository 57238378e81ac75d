# One fragment per benchmark.
include bench/common/local.mk
include bench/exchange/local.mk
include bench/src/remap/local.mk
include bench/src/impact3d/local.mk
include bench/src/jacobi/local.mk
include bench/src/recurrence/local.mk
include bench/src/tiling/local.mk
include bench/src/tune/local.mk
include bench/src/himeno/local.mk
include bench/nas/local.mk
include bench/src/lbm/local.mk
include bench/src/irregular/local.mk
include bench/hpfbench/local.mk
noinst_PROGRAMS += bench/files
BENCHMARKS += bench/files
bench_files_CFLAGS = $(BENCH_CFLAGS)
bench_files_LDADD = $(BENCH_LDADD)
noinst_PROGRAMS += bench/series
BENCHMARKS += bench/series
bench_series_CFLAGS = $(BENCH_CFLAGS)
bench_series_LDADD = $(BENCH_LDADD)
if HAVE_HDF5
noinst_PROGRAMS += bench/compressed
BENCHMARKS += bench/compressed
endif
bench_compressed_CFLAGS = $(BENCH_CFLAGS) $(HDF5_CFLAGS)
bench_compressed_LDADD = $(BENCH_LDADD) $(HDF5_LIBS)
include bench/src/operations/local.mk
include bench/src/idioms/local.mk
include bench/src/device/local.mk
include bench/src/device_loops/local.mk
noinst_PROGRAMS += bench/report
BENCHMARKS += bench/report
bench_report_CFLAGS = $(BENCH_CFLAGS)
bench_report_LDADD = examples/impact3d/libflow.la $(BENCH_LDADD)
include bench/simulated/local.mk

# It builds the schedules of ranks that do not exist, which only the library's internals can.
noinst_PROGRAMS += bench/scale
BENCHMARKS += bench/scale
bench_scale_CFLAGS = $(BENCH_CFLAGS) -I$(srcdir)/lib
bench_scale_LDADD = bench/common/libharness.la examples/common/libcommon.la lib/libcore.la -lm

if HAVE_FFTW
noinst_PROGRAMS += bench/multigrid
BENCHMARKS += bench/multigrid
endif
bench_multigrid_CFLAGS = $(BENCH_CFLAGS)
bench_multigrid_LDADD = examples/common/libdevice.la libhpfrt_solve.la $(BENCH_LDADD)
include bench/src/solvers/local.mk
EXTRA_DIST += bench/queue/compare.py
