lib_libcore_la_SOURCES += lib/array/array.c lib/array/array.h lib/array/blocks.c \
	lib/array/blocks.h lib/array/dependents.c lib/array/dependents.h lib/array/fresh.c \
	lib/array/fresh.h lib/array/layout.c lib/array/layout.h lib/array/region.c \
	lib/array/region.h lib/array/spares.c lib/array/spares.h lib/array/tracking.c \
	lib/array/tracking.h lib/array/view.c lib/array/view.h
