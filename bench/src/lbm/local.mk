noinst_PROGRAMS += bench/lbm
BENCHMARKS += bench/lbm
bench_lbm_CFLAGS = $(BENCH_CFLAGS)
bench_lbm_LDADD = examples/lbm/libchannel.la $(BENCH_LDADD)
bench_lbm_SOURCES = bench/src/lbm/main.c bench/src/lbm/plain.c bench/src/lbm/plain.h
