# The solver, which bench/impact3d times too.
noinst_LTLIBRARIES += examples/impact3d/libflow.la
examples_impact3d_libflow_la_LDFLAGS =
examples_impact3d_libflow_la_LIBADD = examples/common/libpicture.la examples/common/libdevice.la
examples_impact3d_libflow_la_SOURCES = examples/impact3d/flow.c examples/impact3d/flow.h \
	examples/impact3d/kernels.c examples/impact3d/lines.h examples/impact3d/scheme.h \
	examples/impact3d/problems.c examples/impact3d/problems.h examples/impact3d/state.h \
	examples/impact3d/survey.c examples/impact3d/survey.h

noinst_PROGRAMS += examples/impact3d/impact3d
examples_impact3d_impact3d_SOURCES = examples/impact3d/impact3d.c examples/impact3d/checks.c \
	examples/impact3d/checks.h examples/impact3d/checkpoint.c examples/impact3d/checkpoint.h
examples_impact3d_impact3d_SOURCES += examples/impact3d/series.c examples/impact3d/series.h
examples_impact3d_impact3d_LDADD = examples/impact3d/libflow.la $(LDADD)

if HAVE_CUDA
examples_impact3d_impact3d_LDADD += examples/impact3d/kernels-cuda.o $(CUDA_RUNTIME)
endif
CLEANFILES += examples/impact3d/kernels-cuda.o
IMPACT3D_SCHEME = examples/impact3d/scheme.h examples/impact3d/state.h $(KERNEL_MACROS)
examples/impact3d/kernels-cuda.o: examples/impact3d/kernels.c examples/impact3d/lines.h $(IMPACT3D_SCHEME)
	$(AM_V_GEN)$(COMPILE_CUDA) -maxrregcount=168 $(srcdir)/examples/impact3d/kernels.c

TESTS += test/programs/impact3d.sh test/programs/impact3d-problems.sh
EXTRA_DIST += test/programs/impact3d.sh test/programs/impact3d-problems.sh
if HAVE_HDF5
TESTS += test/programs/checkpoint.sh
endif
EXTRA_DIST += test/programs/checkpoint.sh test/stored

# The same program, linked to be installed.
bin_PROGRAMS += examples/impact3d/hpfrt-impact3d
examples_impact3d_hpfrt_impact3d_SOURCES = $(examples_impact3d_impact3d_SOURCES)
examples_impact3d_hpfrt_impact3d_LDADD = $(examples_impact3d_impact3d_LDADD)
examples_impact3d_hpfrt_impact3d_DEPENDENCIES = $(examples_impact3d_impact3d_DEPENDENCIES)
examples_impact3d_hpfrt_impact3d_LDFLAGS =
