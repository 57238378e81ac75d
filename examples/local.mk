noinst_LTLIBRARIES += examples/common/libcommon.la
examples_common_libcommon_la_SOURCES = examples/common/cli.c examples/common/cli.h \
	examples/common/check.c examples/common/check.h examples/common/checksum.h
examples_common_libcommon_la_LDFLAGS =
examples_common_libcommon_la_LIBADD = $(POPT_LIBS)

noinst_LTLIBRARIES += examples/common/libdevice.la
examples_common_libdevice_la_SOURCES = examples/common/device.c examples/common/device.h
examples_common_libdevice_la_LDFLAGS =

# The second build of a kernel file. Fused multiply-add would give other bits than the host's.
KERNEL_MACROS = include/hpfrt/kernel.h include/hpfrt/box.h include/hpfrt/nest.h include/hpfrt/nest_cuda.h
KERNEL_MACROS += include/hpfrt/binned_cuda.h include/hpfrt/nest_cuda_fronts.h \
	include/hpfrt/nest_cuda_totals.h include/hpfrt/nest_device.h
COMPILE_CUDA = $(MKDIR_P) $(@D) && $(NVCC) $(NVCCFLAGS) -std=c++17 -O2 -x cu --extended-lambda \
	--fmad=false -DHPF_NEST_SUFFIX=_device -I$(srcdir)/include -I$(srcdir)/examples -c -o $@

include examples/cloverleaf/local.mk
include examples/fft3d/local.mk
include examples/pic/local.mk
include examples/lbm/local.mk
include examples/flow/local.mk

noinst_LTLIBRARIES += examples/common/libpicture.la
examples_common_libpicture_la_SOURCES = examples/common/picture.h
if HAVE_PNG
examples_common_libpicture_la_SOURCES += examples/common/picture.c
else
examples_common_libpicture_la_SOURCES += examples/common/no_picture.c
endif
examples_common_libpicture_la_CFLAGS = $(AM_CFLAGS) $(PNG_CFLAGS)
examples_common_libpicture_la_LDFLAGS =
examples_common_libpicture_la_LIBADD = $(PNG_LIBS)

include examples/heat/local.mk
include examples/impact3d/local.mk
include examples/himeno/local.mk
include examples/mesh/local.mk
include examples/matmul/local.mk
include examples/detect/local.mk
include examples/fortran/local.mk
include examples/hpf/local.mk
include examples/adopt/local.mk
