if HAVE_SCALAPACK
noinst_PROGRAMS += examples/matmul/matmul
TESTS += test/programs/matmul.sh
endif
examples_matmul_matmul_SOURCES = examples/matmul/matmul.c examples/common/blacs.h
examples_matmul_matmul_LDADD = examples/common/libdevice.la $(LDADD) $(SCALAPACK_LIBS)
EXTRA_DIST += test/programs/matmul.sh
