lib_libcore_la_SOURCES += lib/comm/abort.c lib/comm/abort.h lib/comm/call_list.c \
	lib/comm/call_list.h lib/comm/collective.c lib/comm/collective.h lib/comm/gpu_aware.c \
	lib/comm/gpu_aware.h lib/comm/group.c lib/comm/group.h lib/comm/history.c \
	lib/comm/history.h lib/comm/open.c lib/comm/open.h lib/comm/p2p.c lib/comm/p2p.h \
	lib/comm/real_node.c lib/comm/real_node.h lib/comm/settings.c lib/comm/settings.h \
	lib/comm/sparse.c lib/comm/sparse.h lib/comm/team.c lib/comm/team.h lib/comm/verdict.c \
	lib/comm/verdict.h lib/comm/wait.c lib/comm/wait.h lib/comm/watch.c lib/comm/watch.h
include lib/comm/profile/local.mk
include lib/comm/shm/local.mk
