lib_libcore_la_SOURCES += lib/base/arith.h lib/base/denormals.h lib/base/element.c \
	lib/base/element.h lib/base/fatal.c lib/base/fatal.h lib/base/key.c lib/base/key.h \
	lib/base/list.h lib/base/lru.c lib/base/lru.h lib/base/memory.c lib/base/memory.h \
	lib/base/renumber.c lib/base/renumber.h lib/base/room.c lib/base/room.h lib/base/status.c \
	lib/base/status.h lib/base/symbols.c lib/base/symbols.h lib/base/threads.c \
	lib/base/threads.h
