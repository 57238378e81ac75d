noinst_PROGRAMS += bench/jacobi
BENCHMARKS += bench/jacobi
bench_jacobi_CFLAGS = $(BENCH_CFLAGS)
bench_jacobi_LDADD = $(BENCH_LDADD)
bench_jacobi_SOURCES = bench/src/jacobi/main.c bench/src/jacobi/problem.h bench/src/jacobi/sweep.h \
	bench/src/jacobi/by_hand.c bench/src/jacobi/by_hand.h
TESTS += test/programs/jacobi.sh
EXTRA_DIST += test/programs/jacobi.sh
