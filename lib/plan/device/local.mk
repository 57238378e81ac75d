lib_libcore_la_SOURCES += lib/plan/device/bind.c lib/plan/device/device.h \
	lib/plan/device/executor.c lib/plan/device/handshake.c lib/plan/device/store_order.c \
	lib/plan/device/store_order.h lib/plan/device/transfer.c
