lib_libcore_la_SOURCES += lib/ops/intrinsic/internal.h lib/ops/intrinsic/intrinsic.h \
	lib/ops/intrinsic/linearize.c lib/ops/intrinsic/linearize.h lib/ops/intrinsic/matmul.c \
	lib/ops/intrinsic/pack.c lib/ops/intrinsic/scan.c lib/ops/intrinsic/sort.c \
	lib/ops/intrinsic/sort_lines.c lib/ops/intrinsic/sort_words.c
lib_libcore_la_SOURCES += lib/ops/intrinsic/scan_device.c lib/ops/intrinsic/sort.h \
	lib/ops/intrinsic/sort_device.c
