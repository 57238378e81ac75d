lib_libcore_la_SOURCES += lib/kernel/apply.c lib/kernel/binned.c lib/kernel/binned.h \
	lib/kernel/blas.c lib/kernel/blas.h lib/kernel/clones.h lib/kernel/combine.c \
	lib/kernel/combine.h lib/kernel/convert.c lib/kernel/copy.c lib/kernel/copy.h \
	lib/kernel/copy_loops.c lib/kernel/copy_loops.h lib/kernel/copy_tables.c \
	lib/kernel/extreme.c lib/kernel/extreme.h lib/kernel/fold.c lib/kernel/fold.h \
	lib/kernel/index_list.c lib/kernel/index_list.h lib/kernel/keys.c lib/kernel/keys.h \
	lib/kernel/line.h lib/kernel/lines.c lib/kernel/lines.h lib/kernel/operators.h \
	lib/kernel/plane.h lib/kernel/prefetch.h lib/kernel/product.c lib/kernel/product.h \
	lib/kernel/radix_sort.c lib/kernel/radix_sort.h lib/kernel/radix_sort_of_width.h \
	lib/kernel/scan.c lib/kernel/scan.h lib/kernel/sorting_network.c \
	lib/kernel/sorting_network.h lib/kernel/strided_copy.c lib/kernel/strided_copy.h \
	lib/kernel/vector.h lib/kernel/vector_16.c lib/kernel/vector_32.c lib/kernel/vector_64.c \
	lib/kernel/vector_fill.h lib/kernel/vector_kernels.h lib/kernel/vector_move.h \
	lib/kernel/vector_runs.h lib/kernel/vector_stream.h lib/kernel/vector_transpose.h
