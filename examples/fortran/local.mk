if HAVE_FORTRAN
AM_FCFLAGS = $(FORTRAN_WARNINGS) $(OPENMP_CFLAGS) $(HOST_CFLAGS) -ffp-contract=off -Ilib/fortran -J$(@D)

noinst_PROGRAMS += examples/fortran/heat examples/fortran/himeno
examples_fortran_heat_SOURCES = examples/fortran/heat.f90
examples_fortran_heat_LDADD = $(FORTRAN_LDADD)
examples_fortran_himeno_SOURCES = examples/fortran/jacobi.f90 examples/fortran/himeno.f90
examples_fortran_himeno_LDADD = $(FORTRAN_LDADD)
$(examples_fortran_heat_OBJECTS) $(examples_fortran_himeno_OBJECTS): lib/fortran/hpfrt.mod
examples/fortran/himeno.$(OBJEXT): examples/fortran/jacobi.$(OBJEXT)
CLEANFILES += examples/fortran/*.mod
TESTS += test/programs/fortran-examples.sh
endif
EXTRA_DIST += test/programs/fortran-examples.sh
