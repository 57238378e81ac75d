lib_libcore_la_SOURCES += lib/ops/reduce/allreduce.c lib/ops/reduce/allreduce.h \
	lib/ops/reduce/arrays.c lib/ops/reduce/arrays.h lib/ops/reduce/device_fold.c \
	lib/ops/reduce/device_fold.h lib/ops/reduce/locate.c lib/ops/reduce/locate.h \
	lib/ops/reduce/reducer.c lib/ops/reduce/reducer.h lib/ops/reduce/scalars.c \
	lib/ops/reduce/scalars.h
