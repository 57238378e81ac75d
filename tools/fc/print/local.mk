FC_SOURCES += tools/fc/print/expression.c tools/fc/print/listing.c tools/fc/print/listing.h \
	tools/fc/print/print.h tools/fc/print/statement.c
