FC_SOURCES += tools/fc/analyze/analyze.h tools/fc/analyze/coverage.c \
	tools/fc/analyze/dependences.c tools/fc/analyze/internal.h tools/fc/analyze/liveness.c \
	tools/fc/analyze/nest.c tools/fc/analyze/reductions.c tools/fc/analyze/references.c \
	tools/fc/analyze/roles.c tools/fc/analyze/sequence.c tools/fc/analyze/sequence.h \
	tools/fc/analyze/subscripts.c tools/fc/analyze/uses.c
FC_SOURCES += tools/fc/analyze/device.c tools/fc/analyze/device.h
