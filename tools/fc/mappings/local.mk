FC_SOURCES += tools/fc/mappings/directives.c tools/fc/mappings/internal.h \
	tools/fc/mappings/mappings.h tools/fc/mappings/settle.c
FC_SOURCES += tools/fc/mappings/xmp.c
