lib_libcore_la_SOURCES += lib/loop/halo/growth.c lib/loop/halo/growth.h lib/loop/halo/schedule.c \
	lib/loop/halo/schedule.h lib/loop/halo/update.c lib/loop/halo/update.h \
	lib/loop/halo/valid.c lib/loop/halo/valid.h
