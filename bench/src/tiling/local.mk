noinst_PROGRAMS += bench/tiling
BENCHMARKS += bench/tiling
bench_tiling_CFLAGS = $(BENCH_CFLAGS)
bench_tiling_LDADD = $(BENCH_LDADD)
bench_tiling_SOURCES = bench/src/tiling/main.c bench/src/tiling/problems.c \
	bench/src/tiling/problems.h
TESTS += test/programs/bench-tiling.sh
EXTRA_DIST += test/programs/bench-tiling.sh
