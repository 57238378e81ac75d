lib_libcore_la_SOURCES += lib/comm/profile/figures.h lib/comm/profile/profile.h \
	lib/comm/profile/record.c lib/comm/profile/record.h lib/comm/profile/rows.c
lib_libcore_la_SOURCES += lib/comm/profile/gpu_times.c
