lib_libcore_la_SOURCES += lib/ops/move/assign.c lib/ops/move/assign.h lib/ops/move/assign_once.c \
	lib/ops/move/assign_once.h lib/ops/move/balance.c lib/ops/move/balance.h \
	lib/ops/move/boundary_values.c lib/ops/move/combine_copies.c lib/ops/move/combine_copies.h \
	lib/ops/move/element.c lib/ops/move/element.h lib/ops/move/fill.c lib/ops/move/fill.h \
	lib/ops/move/internal.h lib/ops/move/reflect.c lib/ops/move/reflect.h lib/ops/move/remap.c \
	lib/ops/move/remap.h lib/ops/move/remap_capped.c lib/ops/move/remap_capped.h \
	lib/ops/move/shift_lines.c lib/ops/move/small_section.c lib/ops/move/small_section.h \
	lib/ops/move/split_join.c lib/ops/move/split_join.h lib/ops/move/widen.c \
	lib/ops/move/widen.h
