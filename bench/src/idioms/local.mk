noinst_PROGRAMS += bench/idioms
BENCHMARKS += bench/idioms
bench_idioms_CFLAGS = $(BENCH_CFLAGS)
bench_idioms_LDADD = $(BENCH_LDADD)
bench_idioms_SOURCES =
bench_idioms_SOURCES += bench/src/idioms/halos.c bench/src/idioms/idiom.h \
	bench/src/idioms/indices.c bench/src/idioms/lines.c bench/src/idioms/loop_reductions.c \
	bench/src/idioms/loops.c bench/src/idioms/main.c bench/src/idioms/sections.c \
	bench/src/idioms/shifts.c bench/src/idioms/temporaries.c

TESTS += test/programs/bench-idioms.sh
EXTRA_DIST += test/programs/bench-idioms.sh
