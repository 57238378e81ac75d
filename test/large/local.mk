# Suites that need gigabytes or minutes: `make check` builds them, and `make check-large` runs them.
check_PROGRAMS += test/large/suites
test_large_suites_CFLAGS = $(TEST_CFLAGS) -O2
test_large_suites_LDADD = lib/libcore.la $(CHECK_LIBS)
test_large_suites_SOURCES = test/support/harness.c test/parallel/main.c test/parallel/yield.c \
	test/large/rounds.c test/large/transfers.c test/large/exchanges.c test/large/resident.h

.PHONY: check-large
check-large: test/large/suites$(EXEEXT)
	export MPIEXEC='$(MPIEXEC)' TEST_PROGRAM=test/large/suites TEST_TIMEOUT=900; \
	for job in 2-direct 2-mailbox 2-mpi; do \
		CK_RUN_SUITE=transfers $(srcdir)/test/run-job $$job || exit; \
	done; \
	for suite in rounds exchanges; do \
		CK_RUN_SUITE=$$suite $(srcdir)/test/run-job 2 || exit; \
	done
