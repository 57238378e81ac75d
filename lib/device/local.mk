lib_libcore_la_SOURCES += lib/device/copy_setup.c lib/device/copy_setup.h lib/device/device.c \
	lib/device/device.h lib/device/dma_copy.c lib/device/dma_copy.h lib/device/driver.c \
	lib/device/driver.h lib/device/driver_abi.c lib/device/ipc.c lib/device/kernel_args.h \
	lib/device/launch.c lib/device/launch.h
lib_libcore_la_SOURCES += lib/device/buffers.c lib/device/buffers.h lib/device/cublas.h \
	lib/device/image.h lib/device/kernel_list.h lib/device/libraries.c lib/device/ops/args.h lib/device/ops/choose.c \
	lib/device/ops/ops.h lib/device/ops/product.c lib/device/ops/reduce.c lib/device/ops/scan.c \
	lib/device/ops/sort.c lib/device/ops/radix_sort.h lib/kernel/binned_round.h

KERNEL_IMAGES = lib/device/kernels.fatbin lib/device/ops/binned.fatbin \
	lib/device/ops/choose.fatbin lib/device/ops/product.fatbin lib/device/ops/reduce.fatbin \
	lib/device/ops/scan.fatbin lib/device/ops/sort.fatbin
KERNEL_INCLUDES = lib/device/elements.cuh lib/device/ops/cells.cuh lib/device/ops/reduce.cuh
EXTRA_DIST += $(KERNEL_IMAGES:.fatbin=.cu) $(KERNEL_INCLUDES) lib/device/embed.sh
CLEANFILES += lib/device/image.c $(KERNEL_IMAGES)

if HAVE_CUDA
lib_libcore_la_CPPFLAGS += $(CUDA_CPPFLAGS)
nodist_lib_libcore_la_SOURCES = lib/device/image.c
lib_LTLIBRARIES += libhpfrt_sort.la
else
lib_libcore_la_SOURCES += lib/device/no_image.c
endif

SORT_MODULE = libhpfrt_sort-$(PACKAGE_VERSION).so
libhpfrt_sort_la_SOURCES = lib/device/ops/radix_sort.cu
EXTRA_libhpfrt_sort_la_DEPENDENCIES = lib/installed-in
libhpfrt_sort_la_LIBADD = $(CUDA_RUNTIME)
libhpfrt_sort_la_LDFLAGS = -module -release $(PACKAGE_VERSION) -no-undefined \
	-export-symbols-regex '^hpfi_radix_sort$$'
lib/device/ops/radix_sort.lo: lib/device/ops/radix_sort.cu lib/device/ops/radix_sort.h
	$(AM_V_GEN)$(LTCOMPILE_CUDA) $(CUB_NVCCFLAGS) -Xfatbin=-compress-all \
		$(srcdir)/lib/device/ops/radix_sort.cu

# Fused multiply-add would give other bits than the host's.
.cu.fatbin:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(NVCC) -std=c++17 --fmad=false $(LIBRARY_NVCCFLAGS) \
		-Xfatbin -compress-all -I$(srcdir)/include -I$(srcdir)/lib -fatbin -o $@ $<
$(KERNEL_IMAGES): $(KERNEL_INCLUDES) lib/device/kernel_args.h lib/device/ops/args.h \
	include/hpfrt/types.h
lib/device/ops/binned.fatbin: include/hpfrt/binned_cuda.h lib/kernel/binned_round.h

lib/device/image.c: lib/device/embed.sh $(KERNEL_IMAGES) lib/installed-in
	$(AM_V_GEN)$(SHELL) $(srcdir)/lib/device/embed.sh $(CUBLAS_FILE) '$(CUDA_LIBDIR)' \
		$(SORT_MODULE) '$(libdir)' $(KERNEL_IMAGES) >$@.new && mv $@.new $@

# For CUDA files among the sources of a shared library, which then links $(CUDA_RUNTIME). A library
# of the toolkit is loaded by its name, or else from CUDA_LIBDIR.
LTCOMPILE_CUDA = $(MKDIR_P) $(@D) && $(LIBTOOL) $(AM_V_lt) --tag=disable-static --tag=CC \
	--mode=compile $(NVCC) -forward-unknown-to-host-compiler -std=c++17 -O2 --extended-lambda \
	--fmad=false -fvisibility=hidden -I$(srcdir)/include -I$(srcdir)/lib \
	-DCUDA_LIBDIR='"$(CUDA_LIBDIR)"' -c -o $@
SUFFIXES = .cu .fatbin
.cu.lo:
	$(AM_V_GEN)$(LTCOMPILE_CUDA) $(LIBRARY_NVCCFLAGS) $<

lib_libcore_la_SOURCES += lib/device/streams.c lib/device/streams.h
