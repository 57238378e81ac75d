parts_HEADERS += include/hpfrt/array.h include/hpfrt/assign.h include/hpfrt/binding.h \
	include/hpfrt/context.h include/hpfrt/device.h include/hpfrt/file.h include/hpfrt/halo.h \
	include/hpfrt/inquiry.h include/hpfrt/irregular.h include/hpfrt/remap.h \
	include/hpfrt/scalapack.h include/hpfrt/task.h include/hpfrt/map.h \
	include/hpfrt/operations.h include/hpfrt/plan.h include/hpfrt/profile.h \
	include/hpfrt/reduce.h include/hpfrt/boundary.h include/hpfrt/box.h include/hpfrt/kernel.h \
	include/hpfrt/loop.h include/hpfrt/nest.h include/hpfrt/nest_cuda.h \
	include/hpfrt/nest_host.h include/hpfrt/nest_ordered.h include/hpfrt/nest_state.h \
	include/hpfrt/sequence.h include/hpfrt/types.h
parts_HEADERS += include/hpfrt/binned_cuda.h include/hpfrt/nest_cuda_fronts.h \
	include/hpfrt/nest_cuda_totals.h include/hpfrt/nest_device.h
parts_HEADERS += include/hpfrt/queue.h

parts_HEADERS += include/hpfrt/series.h

# The tests link this one, whose internal names are still within reach.
noinst_LTLIBRARIES += lib/libcore.la
lib_libcore_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/lib
lib_libcore_la_CFLAGS = $(BASE_CFLAGS) -O2 -fvisibility=hidden -ffp-contract=off
lib_libcore_la_LDFLAGS =
lib_libcore_la_LIBADD = -lm
lib_libcore_la_SOURCES =

lib_LTLIBRARIES += libhpfrt.la
libhpfrt_la_SOURCES =
libhpfrt_la_CFLAGS = $(OPENMP_CFLAGS)
libhpfrt_la_LIBADD = lib/libcore.la
libhpfrt_la_LDFLAGS = -version-info $(HPF_LIBRARY_VERSION) -no-undefined \
	-export-symbols-regex '^hpf_'

# libtool records the folder of installation when it links, so another prefix needs another link.
EXTRA_libhpfrt_la_DEPENDENCIES = lib/installed-in
CLEANFILES += lib/installed-in
lib/installed-in: Makefile
	@$(MKDIR_P) lib && { echo '$(libdir)' | cmp -s - $@ || echo '$(libdir)' >$@; }

include lib/base/local.mk
include lib/map/local.mk
include lib/schedule/local.mk
include lib/kernel/local.mk
include lib/device/local.mk
include lib/comm/local.mk
include lib/tune/local.mk
include lib/array/local.mk
include lib/plan/local.mk
include lib/ops/local.mk
include lib/loop/local.mk
include lib/sequence/local.mk
include lib/io/local.mk
include lib/io/hdf5/local.mk
include lib/report/local.mk
include lib/api/local.mk
include lib/fortran/local.mk
include lib/fc/local.mk
include lib/solve/local.mk
