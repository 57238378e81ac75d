FC_SOURCES += tools/fc/read/internal.h tools/fc/read/lines.c tools/fc/read/read.h \
	tools/fc/read/spacing.c tools/fc/read/tokens.c
