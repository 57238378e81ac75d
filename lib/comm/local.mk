lib_libcore_la_SOURCES += lib/comm/agree.c lib/comm/collective.c lib/comm/collective.h \
	lib/comm/gpu_aware.c lib/comm/gpu_aware.h lib/comm/group.c lib/comm/group.h \
	lib/comm/real_node.c lib/comm/real_node.h lib/comm/settings.c lib/comm/settings.h \
	lib/comm/sparse.c lib/comm/sparse.h lib/comm/team.c lib/comm/team.h lib/comm/wait.c \
	lib/comm/wait.h
include lib/comm/profile/local.mk
include lib/comm/shm/local.mk
