# The suites of libhpfrt_solve, which run under mpiexec.
SOLVE_TESTS = test/solve/extension.c
SOLVE_TESTS += test/solve/fft.c test/solve/field.c test/solve/field.h test/solve/lines.c
SOLVE_TESTS += test/solve/poisson.c test/solve/refusals.c test/support/random_map.c
SOLVE_TESTS += test/solve/diffusion.c test/solve/diffusion.h test/solve/krylov.c
SOLVE_TESTS += test/solve/multigrid.c

if HAVE_CHECK
if HAVE_FFTW
check_PROGRAMS += test/solve/suites
TESTS += test/solve/suites.sh
endif
endif
test_solve_suites_SOURCES = test/support/harness.c test/parallel/main.c test/parallel/yield.c \
	$(SOLVE_TESTS)
test_solve_suites_CFLAGS = $(TEST_CFLAGS) $(FFTW_CFLAGS)
test_solve_suites_LDADD = lib/solve/libsolve.la lib/libcore.la $(CHECK_LIBS)
EXTRA_DIST += test/solve/suites.sh
