noinst_PROGRAMS += bench/recurrence
BENCHMARKS += bench/recurrence
bench_recurrence_CFLAGS = $(BENCH_CFLAGS)
bench_recurrence_LDADD = $(BENCH_LDADD)
bench_recurrence_SOURCES = bench/src/recurrence/main.c bench/src/recurrence/by_hand.c \
	bench/src/recurrence/by_hand.h
TESTS += test/programs/recurrence.sh
EXTRA_DIST += test/programs/recurrence.sh
