# The solver, which bench/himeno times too.
noinst_LTLIBRARIES += examples/himeno/libjacobi.la
examples_himeno_libjacobi_la_LDFLAGS =
examples_himeno_libjacobi_la_LIBADD = examples/common/libdevice.la
examples_himeno_libjacobi_la_SOURCES = examples/himeno/jacobi.c examples/himeno/jacobi.h \
	examples/himeno/kernels.c examples/himeno/problem.c examples/himeno/problem.h

noinst_PROGRAMS += examples/himeno/himeno
examples_himeno_himeno_SOURCES = examples/himeno/himeno.c examples/himeno/checks.c \
	examples/himeno/checks.h
examples_himeno_himeno_LDADD = examples/himeno/libjacobi.la $(LDADD)

if HAVE_CUDA
examples_himeno_himeno_LDADD += examples/himeno/kernels-cuda.o $(CUDA_RUNTIME)
endif
CLEANFILES += examples/himeno/kernels-cuda.o
examples/himeno/kernels-cuda.o: examples/himeno/kernels.c $(KERNEL_MACROS)
	$(AM_V_GEN)$(COMPILE_CUDA) -maxrregcount=64 $(srcdir)/examples/himeno/kernels.c

TESTS += test/programs/himeno.sh
EXTRA_DIST += test/programs/himeno.sh
