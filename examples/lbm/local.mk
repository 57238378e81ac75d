noinst_LTLIBRARIES += examples/lbm/libchannel.la
examples_lbm_libchannel_la_SOURCES = examples/lbm/channel.c examples/lbm/channel.h \
	examples/lbm/kernels.c examples/lbm/lattice.h
examples_lbm_libchannel_la_LDFLAGS =

noinst_PROGRAMS += examples/lbm/lbm
examples_lbm_lbm_LDADD = examples/lbm/libchannel.la $(LDADD)

if HAVE_CUDA
examples_lbm_lbm_LDADD += examples/lbm/kernels-cuda.o $(CUDA_RUNTIME)
endif
CLEANFILES += examples/lbm/kernels-cuda.o
examples/lbm/kernels-cuda.o: examples/lbm/kernels.c examples/lbm/lattice.h $(KERNEL_MACROS)
	$(AM_V_GEN)$(COMPILE_CUDA) $(srcdir)/examples/lbm/kernels.c

TESTS += test/programs/lbm.sh
EXTRA_DIST += test/programs/lbm.sh
