if HAVE_FFTW
noinst_PROGRAMS += bench/solvers
BENCHMARKS += bench/solvers
endif
bench_solvers_SOURCES = bench/src/solvers/main.c
bench_solvers_CFLAGS = $(BENCH_CFLAGS)
bench_solvers_LDADD = libhpfrt_solve.la $(BENCH_LDADD)
