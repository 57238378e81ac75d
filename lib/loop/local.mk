lib_libcore_la_SOURCES += lib/loop/affine.c lib/loop/affine.h lib/loop/cache.c lib/loop/cache.h \
	lib/loop/cache_size.c lib/loop/cache_size.h lib/loop/call_kernel.c lib/loop/call_kernel.h \
	lib/loop/colours.c lib/loop/colours.h lib/loop/conformance.c lib/loop/declaration.c \
	lib/loop/declaration.h lib/loop/gather.c lib/loop/gather.h lib/loop/gather_schedule.c \
	lib/loop/internal.h lib/loop/loop.c lib/loop/loop.h lib/loop/offsets.c lib/loop/offsets.h \
	lib/loop/pack.c lib/loop/pack.h lib/loop/profile.c lib/loop/profile.h lib/loop/reduction.c \
	lib/loop/reduction.h lib/loop/shared_views.c lib/loop/subscripts.c lib/loop/subscripts.h \
	lib/loop/use.c lib/loop/use.h
lib_libcore_la_SOURCES += lib/loop/device_loop.c lib/loop/device_loop.h lib/loop/fronts.c \
	lib/loop/fronts.h
include lib/loop/boundary/local.mk
include lib/loop/boxes/local.mk
include lib/loop/check/local.mk
include lib/loop/halo/local.mk
include lib/loop/ordered/local.mk
