lib_libcore_la_SOURCES += lib/io/contents.c lib/io/file.h lib/io/format.c lib/io/format.h \
	lib/io/npy.c lib/io/npy_header.c lib/io/npy_header.h lib/io/open.c lib/io/part.c \
	lib/io/part.h lib/io/replace.c lib/io/replace.h lib/io/transfer.c lib/io/transfer.h \
	lib/io/tuning.c lib/io/tuning.h lib/io/xdmf.c lib/io/xdmf.h
lib_libcore_la_SOURCES += lib/io/conform.c lib/io/conform.h lib/io/encoding.c lib/io/encoding.h \
	lib/io/flat.c lib/io/flat.h lib/io/rounds.c lib/io/rounds.h lib/io/tiles.c lib/io/tiles.h \
	lib/io/netcdf/file.c lib/io/netcdf/file.h lib/io/netcdf/header.c lib/io/netcdf/header.h \
	lib/io/series/contents.c lib/io/series/contents.h lib/io/series/index.c lib/io/series/index.h \
	lib/io/series/layout.c lib/io/series/layout.h lib/io/series/meshes.c lib/io/series/meshes.h \
	lib/io/series/series.c lib/io/series/series.h
