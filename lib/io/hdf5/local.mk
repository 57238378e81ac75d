if HAVE_HDF5
lib_libcore_la_SOURCES += lib/io/hdf5/attribute.c lib/io/hdf5/common.c lib/io/hdf5/common.h \
	lib/io/hdf5/dataset.c lib/io/hdf5/file.c lib/io/hdf5/types.c
lib_libcore_la_CPPFLAGS += $(HDF5_CFLAGS)
lib_libcore_la_LIBADD += $(HDF5_LIBS)
endif
if HAVE_HDF5
if HAVE_DEFLATE
lib_libcore_la_SOURCES += lib/io/hdf5/inflate.c lib/io/hdf5/inflate.h
lib_libcore_la_CPPFLAGS += $(DEFLATE_CFLAGS)
lib_libcore_la_LIBADD += $(DEFLATE_LIBS)
endif
endif
