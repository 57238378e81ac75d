if HAVE_FORTRAN
# In the order of compilation.
FORTRAN_TESTS = test/fortran/checks.f90 test/fortran/storage.f90 test/fortran/moves.f90 \
	test/fortran/sums.f90 test/fortran/loops.f90 test/fortran/extremes.f90 \
	test/fortran/logicals.f90 test/fortran/boundaries.f90 test/fortran/solvers.f90 \
	test/fortran/kernels.f90 test/fortran/series.f90 test/fortran/suites.f90
check_PROGRAMS += test/fortran/suites
test_fortran_suites_SOURCES = $(FORTRAN_TESTS)
test_fortran_suites_FCFLAGS = $(FORTRAN_WARNINGS) -Wno-compare-reals $(OPENMP_CFLAGS) \
	-O0 -fcheck=bounds,pointer -Ilib/fortran -Jtest/fortran
test_fortran_suites_LDADD = $(FORTRAN_LDADD)
FORTRAN_TEST = test/fortran/test_fortran_suites
FORTRAN_SUITES = $(FORTRAN_TEST)-storage.$(OBJEXT) $(FORTRAN_TEST)-moves.$(OBJEXT) \
	$(FORTRAN_TEST)-sums.$(OBJEXT) $(FORTRAN_TEST)-loops.$(OBJEXT) \
	$(FORTRAN_TEST)-extremes.$(OBJEXT) $(FORTRAN_TEST)-logicals.$(OBJEXT) \
	$(FORTRAN_TEST)-boundaries.$(OBJEXT) $(FORTRAN_TEST)-solvers.$(OBJEXT) \
	$(FORTRAN_TEST)-kernels.$(OBJEXT)
FORTRAN_SUITES += $(FORTRAN_TEST)-series.$(OBJEXT)
$(test_fortran_suites_OBJECTS): lib/fortran/hpfrt.mod
$(FORTRAN_SUITES): $(FORTRAN_TEST)-checks.$(OBJEXT)
$(FORTRAN_TEST)-suites.$(OBJEXT): $(FORTRAN_SUITES)
CLEANFILES += test/fortran/*.mod
AM_TESTS_ENVIRONMENT += export MPIFC='$(MPIFC)';
TESTS += test/programs/fortran.sh test/programs/fortran-drift.sh
endif
EXTRA_DIST += test/programs/fortran.sh test/programs/fortran-drift.sh test/fortran/plain.f90
