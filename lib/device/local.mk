lib_libcore_la_SOURCES += lib/device/copy_setup.c lib/device/copy_setup.h lib/device/device.c \
	lib/device/device.h lib/device/dma_copy.c lib/device/dma_copy.h lib/device/driver.c \
	lib/device/driver.h lib/device/driver_abi.c lib/device/ipc.c lib/device/kernel_args.h \
	lib/device/launch.c lib/device/launch.h
EXTRA_DIST += lib/device/elements.cuh lib/device/kernels.cu
CLEANFILES += lib/device/image.c lib/device/kernels.fatbin

if HAVE_CUDA
lib_libcore_la_CPPFLAGS += $(CUDA_CPPFLAGS)
nodist_lib_libcore_la_SOURCES = lib/device/image.c
else
lib_libcore_la_SOURCES += lib/device/no_image.c
endif

# Fused multiply-add would give other bits than the host's.
lib/device/kernels.fatbin: lib/device/kernels.cu lib/device/elements.cuh lib/device/kernel_args.h \
		include/hpfrt/types.h
	$(AM_V_GEN)$(MKDIR_P) lib/device && $(NVCC) -std=c++17 --fmad=false $(NVCCFLAGS) \
		-I$(srcdir)/include -I$(srcdir)/lib -fatbin -o $@ $(srcdir)/lib/device/kernels.cu

lib/device/image.c: lib/device/kernels.fatbin
	$(AM_V_GEN){ echo '#include "device/driver.h"' && \
		echo '_Alignas(16) const unsigned char hpfi_device_image[] = {' && \
		od -An -v -tu1 lib/device/kernels.fatbin | sed 's/[0-9][0-9]*/&,/g' && echo '};' && \
		echo 'const size_t hpfi_device_image_bytes = sizeof hpfi_device_image;'; } >$@.new && \
		mv $@.new $@

# For CUDA files among the sources of a shared library, which then links $(CUDA_RUNTIME). A library
# of the toolkit is loaded by its name, or else from CUDA_LIBDIR.
SUFFIXES = .cu
.cu.lo:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(LIBTOOL) $(AM_V_lt) --tag=disable-static --tag=CC --mode=compile \
		$(NVCC) -forward-unknown-to-host-compiler -std=c++17 -O2 --extended-lambda --fmad=false \
		-fvisibility=hidden $(NVCCFLAGS) -I$(srcdir)/include -I$(srcdir)/lib \
		-DCUDA_LIBDIR='"$(CUDA_LIBDIR)"' -c -o $@ $<

lib_libcore_la_SOURCES += lib/device/streams.c lib/device/streams.h
