noinst_LTLIBRARIES += bench/exchange/libexchange.la
bench_exchange_libexchange_la_SOURCES = bench/exchange/exchange.c bench/exchange/exchange.h \
	bench/exchange/by_hand.c bench/exchange/dmda.h bench/exchange/library.c \
	bench/exchange/library.h bench/exchange/window.c
if HAVE_PETSC
bench_exchange_libexchange_la_SOURCES += bench/exchange/dmda.c
endif
bench_exchange_libexchange_la_CFLAGS = $(BENCH_CFLAGS) $(PETSC_CFLAGS)
bench_exchange_libexchange_la_LDFLAGS =
bench_exchange_libexchange_la_LIBADD = $(PETSC_LIBS)

noinst_PROGRAMS += bench/halo bench/schedule
BENCHMARKS += bench/halo bench/schedule
bench_halo_CFLAGS = $(BENCH_CFLAGS)
bench_halo_LDADD = bench/exchange/libexchange.la $(BENCH_LDADD)
bench_schedule_CFLAGS = $(BENCH_CFLAGS)
bench_schedule_LDADD = bench/exchange/libexchange.la $(BENCH_LDADD)
