if HAVE_FFTW
noinst_PROGRAMS += examples/pic/pic
TESTS += test/programs/pic.sh
endif
examples_pic_pic_SOURCES = examples/pic/pic.c examples/pic/electrons.c examples/pic/electrons.h \
	examples/pic/poisson.c examples/pic/poisson.h
examples_pic_pic_CFLAGS = $(AM_CFLAGS) $(FFTW_CFLAGS)
examples_pic_pic_LDADD = $(LDADD) $(FFTW_LIBS)
EXTRA_DIST += test/programs/pic.sh
