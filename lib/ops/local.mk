lib_libcore_la_SOURCES += lib/ops/iterator.c lib/ops/iterator.h lib/ops/operand.c \
	lib/ops/operand.h lib/ops/scratch.c lib/ops/scratch.h
lib_libcore_la_SOURCES += lib/ops/on_device.c lib/ops/on_device.h
include lib/ops/intrinsic/local.mk
include lib/ops/irregular/local.mk
include lib/ops/move/local.mk
include lib/ops/reduce/local.mk
