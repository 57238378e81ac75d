lib_libcore_la_SOURCES += lib/schedule/cache.c lib/schedule/cache.h lib/schedule/copies.c \
	lib/schedule/copies.h lib/schedule/ghosts.c lib/schedule/ghosts.h lib/schedule/halo.c \
	lib/schedule/halo.h lib/schedule/internal.h lib/schedule/move.c lib/schedule/move.h \
	lib/schedule/movement.c lib/schedule/movement.h lib/schedule/neighbours.c \
	lib/schedule/overlap.c lib/schedule/overlap.h lib/schedule/pattern.c \
	lib/schedule/request.c lib/schedule/request.h lib/schedule/schedule.c \
	lib/schedule/schedule.h lib/schedule/shift.c lib/schedule/shift.h
