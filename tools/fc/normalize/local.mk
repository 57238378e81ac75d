FC_SOURCES += tools/fc/normalize/build.c tools/fc/normalize/build.h tools/fc/normalize/elements.c \
	tools/fc/normalize/indirect.c tools/fc/normalize/internal.h tools/fc/normalize/library.c \
	tools/fc/normalize/normalize.h tools/fc/normalize/reductions.c \
	tools/fc/normalize/statements.c tools/fc/normalize/temporaries.c
