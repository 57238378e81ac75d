lib_libcore_la_SOURCES += lib/plan/cache.c lib/plan/cache.h lib/plan/coalesce.c lib/plan/commit.c \
	lib/plan/copies.c lib/plan/copies.h lib/plan/exchange.h lib/plan/fuse_faces.c \
	lib/plan/fuse_faces.h lib/plan/hazards.c lib/plan/indexed_copies.c \
	lib/plan/indexed_copies.h lib/plan/messages.c lib/plan/plan.c lib/plan/plan.h \
	lib/plan/profiled_run.c lib/plan/profiled_run.h lib/plan/run.c lib/plan/runtime.c \
	lib/plan/runtime.h
include lib/plan/device/local.mk
include lib/plan/host/local.mk
