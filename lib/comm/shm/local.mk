lib_libcore_la_SOURCES += lib/comm/shm/allgather.c lib/comm/shm/allgather.h \
	lib/comm/shm/cache_probe.c lib/comm/shm/cache_probe.h lib/comm/shm/channel.c \
	lib/comm/shm/channel.h lib/comm/shm/fork.c lib/comm/shm/handover.c lib/comm/shm/heap.c \
	lib/comm/shm/heap.h lib/comm/shm/internal.h lib/comm/shm/node.c lib/comm/shm/node.h \
	lib/comm/shm/pages.c lib/comm/shm/pages.h lib/comm/shm/peer_heap.c \
	lib/comm/shm/peer_heap.h lib/comm/shm/storage.c lib/comm/shm/storage.h
