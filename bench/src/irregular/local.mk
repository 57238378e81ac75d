noinst_PROGRAMS += bench/irregular
BENCHMARKS += bench/irregular
bench_irregular_SOURCES = bench/src/irregular/main.c bench/src/irregular/access.h \
	bench/src/irregular/access.c bench/src/irregular/by_hand.c bench/src/irregular/library.c \
	bench/src/irregular/library.h
if HAVE_PETSC
bench_irregular_SOURCES += bench/src/irregular/petsc.c
endif
bench_irregular_CFLAGS = $(BENCH_CFLAGS) $(PETSC_CFLAGS)
bench_irregular_LDADD = bench/exchange/libexchange.la $(BENCH_LDADD) $(PETSC_LIBS)

TESTS += test/programs/irregular.sh
EXTRA_DIST += test/programs/irregular.sh
