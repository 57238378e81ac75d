lib_libcore_la_SOURCES += lib/loop/boundary/components.c lib/loop/boundary/components.h \
	lib/loop/boundary/explicit_fill.c lib/loop/boundary/explicit_fill.h \
	lib/loop/boundary/fill.c lib/loop/boundary/fill.h lib/loop/boundary/fill_by_slabs.c \
	lib/loop/boundary/fill_by_slabs.h lib/loop/boundary/fill_device.c \
	lib/loop/boundary/fill_device.h lib/loop/boundary/fold.c lib/loop/boundary/fold.h \
	lib/loop/boundary/halo_cells.c lib/loop/boundary/halo_cells.h \
	lib/loop/boundary/reduce_shadow.c lib/loop/boundary/reduce_shadow.h \
	lib/loop/boundary/reflect.c lib/loop/boundary/reflect.h lib/loop/boundary/rules.c \
	lib/loop/boundary/rules.h
