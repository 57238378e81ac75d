FC_SOURCES += tools/fc/base/containers.c tools/fc/base/containers.h tools/fc/base/diagnostics.c \
	tools/fc/base/diagnostics.h tools/fc/base/settings.c tools/fc/base/settings.h
