FC_SOURCES += tools/fc/names/constants.c tools/fc/names/declarations.c tools/fc/names/effects.c \
	tools/fc/names/intrinsics.c tools/fc/names/intrinsics.h tools/fc/names/modules.c \
	tools/fc/names/resolve.c tools/fc/names/scope.c tools/fc/names/symbols.h \
	tools/fc/names/types.c tools/fc/names/units.c
