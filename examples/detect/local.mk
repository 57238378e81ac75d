noinst_PROGRAMS += examples/detect/detect
examples_detect_detect_SOURCES = examples/detect/detect.c examples/detect/kernels.c
examples_detect_detect_LDADD = $(LDADD)
if HAVE_CUDA
examples_detect_detect_LDADD += examples/detect/kernels-cuda.o $(CUDA_RUNTIME)
endif
CLEANFILES += examples/detect/kernels-cuda.o

examples/detect/kernels-cuda.o: examples/detect/kernels.c $(KERNEL_MACROS)
	$(AM_V_GEN)$(COMPILE_CUDA) $(srcdir)/examples/detect/kernels.c

TESTS += test/programs/detect.sh
EXTRA_DIST += test/programs/detect.sh
