check_PROGRAMS += test/device/probe
test_device_probe_LDADD = libhpfrt.la
TESTS += test/device/absent.sh
EXTRA_DIST += test/device/absent.sh test/device/suites.sh test/device/caller.cu
CLEANFILES += test/device/caller-cuda.o test/device/kernels-cuda.o

# Only this program links the CUDA runtime, as a caller would.
if HAVE_CHECK
TESTS += test/device/suites.sh
if HAVE_CUDA
check_PROGRAMS += test/device/suites
endif
endif
test_device_suites_CFLAGS = $(TEST_CFLAGS)
test_device_suites_SOURCES = test/support/harness.c test/parallel/main.c test/parallel/yield.c \
	test/device/cases.c test/device/kernels.c test/device/caller.h test/device/arrays.c \
	test/device/arrays.h test/device/copies.c test/device/loops.c test/device/operations.c
test_device_suites_LDADD = test/device/caller-cuda.o test/device/kernels-cuda.o libhpfrt.la
test_device_suites_LDADD += $(CHECK_LIBS) $(CUDA_RUNTIME) -lm

test/device/caller-cuda.o: test/device/caller.cu test/device/caller.h
	$(AM_V_GEN)$(MKDIR_P) test/device && $(NVCC) $(NVCCFLAGS) -c -o $@ $(srcdir)/test/device/caller.cu

test/device/kernels-cuda.o: test/device/kernels.c include/hpfrt/box.h include/hpfrt/kernel.h \
		include/hpfrt/nest.h include/hpfrt/nest_cuda.h
	$(AM_V_GEN)$(MKDIR_P) test/device && $(NVCC) $(NVCCFLAGS) -x cu --extended-lambda \
		-I$(srcdir)/include -DHPF_NEST_SUFFIX=_device -c -o $@ $(srcdir)/test/device/kernels.c
include test/device/emulator/local.mk
