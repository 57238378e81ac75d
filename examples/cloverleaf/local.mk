CLOVERLEAF_SHARED = examples/cloverleaf/deck.c examples/cloverleaf/deck.h \
	examples/cloverleaf/words.c examples/cloverleaf/words.h examples/cloverleaf/run.c \
	examples/cloverleaf/run.h examples/cloverleaf/mesh.h examples/cloverleaf/state.h \
	examples/cloverleaf/lagrangian.h examples/cloverleaf/remap.h

noinst_PROGRAMS += examples/cloverleaf/cloverleaf
examples_cloverleaf_cloverleaf_SOURCES = examples/cloverleaf/cloverleaf.c $(CLOVERLEAF_SHARED) \
	examples/cloverleaf/kernels.c
examples_cloverleaf_cloverleaf_LDADD = $(LDADD)

if HAVE_CUDA
examples_cloverleaf_cloverleaf_LDADD += examples/cloverleaf/kernels-cuda.o $(CUDA_RUNTIME)
endif
CLEANFILES += examples/cloverleaf/kernels-cuda.o
examples/cloverleaf/kernels-cuda.o: examples/cloverleaf/kernels.c $(CLOVERLEAF_SHARED) $(KERNEL_MACROS)
	$(AM_V_GEN)$(COMPILE_CUDA) $(srcdir)/examples/cloverleaf/kernels.c

noinst_PROGRAMS += examples/cloverleaf/serial
examples_cloverleaf_serial_SOURCES = examples/cloverleaf/serial.c $(CLOVERLEAF_SHARED)
examples_cloverleaf_serial_LDADD = examples/common/libcommon.la -lm

EXTRA_DIST += examples/cloverleaf/decks
TESTS += test/programs/cloverleaf.sh test/programs/cloverleaf-deck.sh
EXTRA_DIST += test/programs/cloverleaf.sh test/programs/cloverleaf-deck.sh
