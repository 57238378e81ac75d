lib_libcore_la_SOURCES += lib/ops/reduce/allreduce.c lib/ops/reduce/allreduce.h \
	lib/ops/reduce/arrays.c lib/ops/reduce/arrays.h lib/ops/reduce/device_fold.c \
	lib/ops/reduce/device_fold.h lib/ops/reduce/line_block.c lib/ops/reduce/lines.c \
	lib/ops/reduce/lines.h lib/ops/reduce/nans.c lib/ops/reduce/nans.h \
	lib/ops/reduce/reducer.c lib/ops/reduce/reducer.h lib/ops/reduce/scalars.c \
	lib/ops/reduce/scalars.h lib/ops/reduce/search.c lib/ops/reduce/search.h \
	lib/ops/reduce/total.c lib/ops/reduce/total.h
