lib_libcore_la_SOURCES += lib/sequence/chain.c lib/sequence/chain.h lib/sequence/interior.c \
	lib/sequence/interior.h lib/sequence/internal.h lib/sequence/obstacles.c \
	lib/sequence/pass.c lib/sequence/pass.h lib/sequence/pass_length.c lib/sequence/planning.c \
	lib/sequence/profile.c lib/sequence/profile.h lib/sequence/sequence.c \
	lib/sequence/sequence.h lib/sequence/skew.c lib/sequence/skew.h lib/sequence/tile_fills.c \
	lib/sequence/tile_fills.h lib/sequence/tiles.c lib/sequence/tiles.h lib/sequence/tuning.c \
	lib/sequence/tuning.h lib/sequence/wedge.c
lib_libcore_la_SOURCES += lib/sequence/replay.c lib/sequence/replay.h
lib_libcore_la_SOURCES += lib/sequence/queue.c lib/sequence/queue.h lib/sequence/queue_run.c
