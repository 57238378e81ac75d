# It links the library's internals, to put every candidate on the same arrays.
noinst_PROGRAMS += bench/tune
BENCHMARKS += bench/tune
bench_tune_SOURCES = bench/src/tune/main.c bench/src/tune/judge.c bench/src/tune/judge.h \
	bench/src/tune/plans.c bench/src/tune/sequences.c bench/src/remap/library.c \
	bench/src/remap/matrix.c
bench_tune_CFLAGS = $(BENCH_CFLAGS) -I$(srcdir)/lib
bench_tune_LDADD = bench/exchange/libexchange.la $(BENCH_LDADD:libhpfrt.la=lib/libcore.la)
