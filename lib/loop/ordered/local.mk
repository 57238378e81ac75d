lib_libcore_la_SOURCES += lib/loop/ordered/blocks.c lib/loop/ordered/blocks.h \
	lib/loop/ordered/choose_blocks.c lib/loop/ordered/dependences.c \
	lib/loop/ordered/dependences.h lib/loop/ordered/internal.h lib/loop/ordered/links.c \
	lib/loop/ordered/pipeline.c lib/loop/ordered/pipeline.h lib/loop/ordered/scratch.c \
	lib/loop/ordered/stream.c lib/loop/ordered/stream.h
