lib_libcore_la_SOURCES += lib/loop/boxes/blocked.c lib/loop/boxes/boxes.h lib/loop/boxes/packed.c \
	lib/loop/boxes/remainder.c lib/loop/boxes/remainder.h lib/loop/boxes/runs.c \
	lib/loop/boxes/scattered.c lib/loop/boxes/tripwire.c
