TESTS += test/device/emulated.sh
EXTRA_DIST += test/device/emulated.sh test/device/gpu_times.py test/device/emulator/cuda_runtime.h \
	test/device/emulator/threads.h test/device/emulator/unsupported.c
CLEANFILES += test/device/solver_kernels-cuda.o test/device/emulator/kernels.o \
	test/device/emulator/unsupported.o test/device/emulator/libcuda.so.1

SOLVER_LOOPS = test/device/solver_loops.c test/device/solver_kernels.c test/device/solver_kernels.h
test_device_suites_SOURCES += $(SOLVER_LOOPS)
test_device_suites_LDADD += test/device/solver_kernels-cuda.o $(CUDA_RUNTIME)
test/device/solver_kernels-cuda.o: test/device/solver_kernels.c test/device/solver_kernels.h $(KERNEL_MACROS)
	$(AM_V_GEN)$(MKDIR_P) test/device && $(NVCC) $(NVCCFLAGS) -x cu --extended-lambda \
		-I$(srcdir)/include -I$(srcdir)/test -DHPF_NEST_SUFFIX=_device -c -o $@ \
		$(srcdir)/test/device/solver_kernels.c

# The same suite on the emulator. nvcc only hands these files to its C++ compiler.
if HAVE_CHECK
if HAVE_CUDA
check_PROGRAMS += test/device/emulated
endif
endif
test_device_emulated_CFLAGS = $(TEST_CFLAGS)
test_device_emulated_SOURCES = test/support/harness.c test/parallel/main.c test/parallel/yield.c \
	test/device/arrays.c test/device/operations.c $(SOLVER_LOOPS)
test_device_emulated_LDFLAGS = $(AM_LDFLAGS) -Wl,--no-as-needed,test/device/emulator/libcuda.so.1
test_device_emulated_LDADD = test/device/emulator/kernels.o libhpfrt.la $(CHECK_LIBS) -lstdc++ -lm
EXTRA_test_device_emulated_DEPENDENCIES = test/device/emulator/libcuda.so.1

COMPILE_EMULATED = $(MKDIR_P) $(@D) && $(NVCC) -std=c++17 -O1 -x c++ -cudart none \
	-Xcompiler -fPIC,-fno-strict-aliasing -I$(srcdir)/test/device/emulator -I$(srcdir)/include \
	-I$(srcdir)/lib -I$(srcdir)/test -o $@
test/device/emulator/kernels.o: test/device/solver_kernels.c test/device/solver_kernels.h \
		test/device/emulator/cuda_runtime.h $(KERNEL_MACROS)
	$(AM_V_GEN)$(COMPILE_EMULATED) -DHPF_NEST_CUDA -DHPF_NEST_SUFFIX=_device -c \
		$(srcdir)/test/device/solver_kernels.c
COMPILE_EMULATOR_C = $(MKDIR_P) $(@D) && $(CC) $(AM_CPPFLAGS) -I$(srcdir)/lib -fPIC -c -o $@
test/device/emulator/unsupported.o: test/device/emulator/unsupported.c lib/device/driver.h
	$(AM_V_GEN)$(COMPILE_EMULATOR_C) $(srcdir)/test/device/emulator/unsupported.c

# The library loads it as cuBLAS and as its module of sorts too.
EMULATOR = test/device/emulator/driver.cu test/device/emulator/libraries.cu \
	test/device/emulator/library_kernels.cu test/device/emulator/profiler.cu \
	test/device/emulator/threads.cu
EMULATOR_ALIASES = test/device/emulator/$(CUBLAS_FILE) test/device/emulator/$(SORT_MODULE)
EXTRA_DIST += $(EMULATOR)
if HAVE_CUDA
CLEANFILES += $(EMULATOR_ALIASES)
endif
test/device/emulator/libcuda.so.1: $(EMULATOR) test/device/emulator/threads.h \
		test/device/emulator/cuda_runtime.h $(KERNEL_IMAGES) test/device/emulator/unsupported.o
	$(AM_V_GEN)$(COMPILE_EMULATED) -Xcompiler -ffp-contract=off -shared \
		-Xlinker -soname=libcuda.so.1,$(@D)/unsupported.o \
		$$(for file in $(EMULATOR); do echo $(srcdir)/$$file; done)
	@for alias in $(EMULATOR_ALIASES); do ln -sf libcuda.so.1 $$alias; done
