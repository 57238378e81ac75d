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
if HAVE_CUDA
TESTS += test/solve/device.sh
endif
endif
endif
test_solve_suites_SOURCES = test/support/harness.c test/parallel/main.c test/parallel/yield.c \
	$(SOLVE_TESTS)
test_solve_suites_CFLAGS = $(TEST_CFLAGS) $(FFTW_CFLAGS)
test_solve_suites_LDADD = lib/solve/libsolve.la lib/libcore.la $(CHECK_LIBS)
EXTRA_DIST += test/solve/suites.sh

if HAVE_FFTW
if HAVE_FORTRAN
check_PROGRAMS += test/solve/iterative
TESTS += test/solve/iterative.sh
$(test_solve_iterative_OBJECTS): lib/solve/fortran/hpfrt_solve.mod
endif
endif
test_solve_iterative_SOURCES = test/solve/iterative.f90
test_solve_iterative_FCFLAGS = $(FORTRAN_WARNINGS) -O0 -fcheck=bounds,pointer -Ilib/fortran \
	-Ilib/solve/fortran -Jtest/solve
test_solve_iterative_LDADD = libhpfrt_solve_fortran.la libhpfrt_solve.la $(FORTRAN_LDADD)
EXTRA_DIST += test/solve/iterative.sh
CLEANFILES += test/solve/iterative_operators.mod
# test/programs/install.sh builds it against the installed library.
EXTRA_DIST += test/solve/fortran.f90
EXTRA_DIST += test/solve/device.sh
