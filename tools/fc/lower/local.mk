FC_SOURCES += tools/fc/lower/allocation.c tools/fc/lower/body.c tools/fc/lower/call.c \
	tools/fc/lower/internal.h tools/fc/lower/lower.h tools/fc/lower/mapping.c \
	tools/fc/lower/nest.c tools/fc/lower/scalar.c tools/fc/lower/specification.c \
	tools/fc/lower/statement.c tools/fc/lower/subroutine.c tools/fc/lower/transfer.c \
	tools/fc/lower/unit.c tools/fc/lower/whole.c
FC_SOURCES += tools/fc/lower/region.c tools/fc/lower/surround.c tools/fc/lower/surround.h
FC_SOURCES += tools/fc/lower/queue.c
FC_SOURCES += tools/fc/lower/xmp.h tools/fc/lower/xmp_assignment.c tools/fc/lower/xmp_directives.c \
	tools/fc/lower/xmp_loop.c tools/fc/lower/xmp_nest.c tools/fc/lower/xmp_parts.c
FC_SOURCES += tools/fc/lower/strips.c
FC_SOURCES += tools/fc/lower/xmp_statement.c
