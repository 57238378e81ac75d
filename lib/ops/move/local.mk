lib_libcore_la_SOURCES += lib/ops/move/assign.c lib/ops/move/assign.h \
	lib/ops/move/combine_copies.c lib/ops/move/combine_copies.h lib/ops/move/fill.c \
	lib/ops/move/fill.h lib/ops/move/reflect.c lib/ops/move/reflect.h lib/ops/move/remap.c \
	lib/ops/move/remap.h lib/ops/move/remap_capped.c lib/ops/move/remap_capped.h \
	lib/ops/move/split_join.c lib/ops/move/split_join.h
