noinst_PROGRAMS += bench/remap
BENCHMARKS += bench/remap
bench_remap_SOURCES = bench/src/remap/main.c bench/src/remap/baselines.h bench/src/remap/matrix.c \
	bench/src/remap/matrix.h bench/src/remap/library.c bench/src/remap/library.h \
	bench/src/remap/by_hand.c
if HAVE_SCALAPACK
bench_remap_SOURCES += bench/src/remap/scalapack.c
endif
if HAVE_FFTW_MPI
bench_remap_SOURCES += bench/src/remap/fftw.c
endif
bench_remap_CFLAGS = $(BENCH_CFLAGS) $(FFTW_MPI_CFLAGS)
bench_remap_LDADD = bench/exchange/libexchange.la $(BENCH_LDADD) $(SCALAPACK_LIBS) $(FFTW_MPI_LIBS)

TESTS += test/programs/remap.sh
EXTRA_DIST += test/programs/remap.sh
