if HAVE_FFTW
noinst_PROGRAMS += examples/flow/flow
TESTS += test/programs/flow.sh test/device/flow.sh
endif
examples_flow_flow_SOURCES = examples/flow/flow.c examples/flow/flow.h examples/flow/kernels.c
examples_flow_flow_LDADD = libhpfrt_solve.la $(LDADD)
EXTRA_DIST += test/programs/flow.sh test/device/flow.sh

if HAVE_CUDA
examples_flow_flow_LDADD += examples/flow/kernels-cuda.o $(CUDA_RUNTIME)
endif
CLEANFILES += examples/flow/kernels-cuda.o
examples/flow/kernels-cuda.o: examples/flow/kernels.c examples/flow/flow.h $(KERNEL_MACROS)
	$(AM_V_GEN)$(COMPILE_CUDA) -maxrregcount=128 $(srcdir)/examples/flow/kernels.c
