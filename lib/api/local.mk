lib_libcore_la_SOURCES += lib/api/array.c lib/api/assign.c lib/api/binding.c lib/api/box.c \
	lib/api/context.c lib/api/device.c lib/api/errors.c lib/api/file.c lib/api/halo.c \
	lib/api/handles.c lib/api/handles.h lib/api/internal.h lib/api/irregular.c lib/api/loop.c \
	lib/api/map.c lib/api/map_inquiry.c lib/api/mapping.c lib/api/operations.c lib/api/plan.c \
	lib/api/profile.c lib/api/reduce.c lib/api/remap.c lib/api/scalapack.c lib/api/sequence.c \
	lib/api/shared.c lib/api/task.c
lib_libcore_la_SOURCES += lib/api/extension.c
parts_HEADERS += include/hpfrt/extension.h
lib_libcore_la_SOURCES += lib/api/series.c
lib_libcore_la_SOURCES += lib/api/queue.c
lib_libcore_la_SOURCES += lib/api/version.c
