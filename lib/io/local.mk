lib_libcore_la_SOURCES += lib/io/contents.c lib/io/file.h lib/io/format.c lib/io/format.h \
	lib/io/npy.c lib/io/npy_header.c lib/io/npy_header.h lib/io/open.c lib/io/part.c \
	lib/io/part.h lib/io/replace.c lib/io/replace.h lib/io/transfer.c lib/io/transfer.h \
	lib/io/tuning.c lib/io/tuning.h lib/io/xdmf.c lib/io/xdmf.h
