FC_SOURCES += tools/fc/parse/construct.c tools/fc/parse/expression.c tools/fc/parse/internal.h \
	tools/fc/parse/statement.c tools/fc/parse/syntax.h tools/fc/parse/unit.c
FC_SOURCES += tools/fc/parse/xmp.c tools/fc/parse/xmp.h
