FC_RUNTIME_SOURCES =
FC_RUNTIME_SOURCES += lib/fc/xmp_staging.c
FC_RUNTIME_SOURCES += lib/fc/device.c lib/fc/device.h
FC_RUNTIME_SOURCES += lib/fc/array.c lib/fc/array.h lib/fc/calls.h lib/fc/codes.h lib/fc/dummy.c \
	lib/fc/io.c lib/fc/job.c lib/fc/job.h lib/fc/local.c lib/fc/memory.c lib/fc/memory.h \
	lib/fc/nest.c lib/fc/nest.h lib/fc/nest_body.c lib/fc/nest_loop.c lib/fc/nest_results.c \
	lib/fc/nest_text.c lib/fc/nest_text.h lib/fc/operation.c lib/fc/placement.c \
	lib/fc/placement.h lib/fc/storage.c lib/fc/storage.h lib/fc/values.c
FC_RUNTIME_SOURCES += lib/fc/copy.c lib/fc/copy.h lib/fc/nest_queue.c
FC_RUNTIME_SOURCES += lib/fc/combine.c lib/fc/combine.h
FC_RUNTIME_SOURCES += lib/fc/xmp_calls.h lib/fc/xmp_codes.h lib/fc/xmp_collectives.c \
	lib/fc/xmp_inquiries.c lib/fc/xmp_iterations.c lib/fc/xmp_movement.c lib/fc/xmp_nest.c \
	lib/fc/xmp_nodes.c lib/fc/xmp_nodes.h lib/fc/xmp_part.c lib/fc/xmp_part.h \
	lib/fc/xmp_remote.c lib/fc/xmp_remote.h lib/fc/xmp_template.c lib/fc/xmp_template.h \
	lib/fc/xmp_wrappers.c

# What programs translated by hpfrt-fc call. It uses only the public interface.
if HAVE_FORTRAN
lib_LTLIBRARIES += libhpfrt_fc.la
libhpfrt_fc_la_SOURCES = lib/fc/hpfrt_fc.f90 $(FC_RUNTIME_SOURCES)
libhpfrt_fc_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/lib $(DESCRIPTOR_CPPFLAGS)
libhpfrt_fc_la_CFLAGS = $(BASE_CFLAGS) -O2 -ftree-vectorize -fvisibility=hidden
libhpfrt_fc_la_FCFLAGS = -Wall -Wextra -Wno-surprising -O1 $(OPENMP_CFLAGS) -Jlib/fc
libhpfrt_fc_la_LIBADD = libhpfrt.la
libhpfrt_fc_la_LDFLAGS = -version-info $(HPF_LIBRARY_VERSION) -no-undefined
CLEANFILES += lib/fc/*.mod

nodist_fmod_DATA += lib/fc/hpfrt_fc.mod
lib/fc/hpfrt_fc.mod: lib/fc/libhpfrt_fc_la-hpfrt_fc.lo
	@test -f $@

libhpfrt_fc_la_SOURCES += lib/fc/xmp_calls.f90 lib/fc/xmp_lib.f90
nodist_fmod_DATA += lib/fc/hpfrt_fc_xmp.mod lib/fc/xmp_lib.mod
FC_XMP_CALLS = lib/fc/libhpfrt_fc_la-xmp_calls.lo
FC_XMP_LIBRARY = lib/fc/libhpfrt_fc_la-xmp_lib.lo
$(FC_XMP_LIBRARY): $(FC_XMP_CALLS) lib/fc/libhpfrt_fc_la-hpfrt_fc.lo
lib/fc/hpfrt_fc_xmp.mod lib/fc/xmp_lib.mod: $(FC_XMP_LIBRARY)
	@test -f $@
endif
