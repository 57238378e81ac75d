lib_libcore_la_SOURCES += lib/loop/check/boundary.c lib/loop/check/boundary.h \
	lib/loop/check/check.c lib/loop/check/check.h lib/loop/check/guard.c \
	lib/loop/check/guard.h lib/loop/check/internal.h lib/loop/check/log.c lib/loop/check/log.h \
	lib/loop/check/poison.c lib/loop/check/poison.h lib/loop/check/record.h \
	lib/loop/check/samples.c lib/loop/check/samples.h lib/loop/check/subjects.c \
	lib/loop/check/subjects.h lib/loop/check/thorough.c lib/loop/check/trial.c \
	lib/loop/check/watch.c lib/loop/check/window.c lib/loop/check/window.h
