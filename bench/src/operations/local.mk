noinst_PROGRAMS += bench/operations
BENCHMARKS += bench/operations
bench_operations_SOURCES = bench/src/operations/main.c bench/src/operations/cases.h \
	bench/src/operations/sums.c bench/src/operations/sorts.c bench/src/operations/products.c
bench_operations_CFLAGS = $(BENCH_CFLAGS)
bench_operations_LDADD = $(BENCH_LDADD) $(SCALAPACK_LIBS)

TESTS += test/programs/bench-operations.sh
EXTRA_DIST += test/programs/bench-operations.sh
