if HAVE_FFTW
noinst_PROGRAMS += examples/fft3d/fft3d
TESTS += test/programs/fft3d.sh
endif
examples_fft3d_fft3d_SOURCES = examples/fft3d/fft3d.c examples/fft3d/pencils.c \
	examples/fft3d/pencils.h
examples_fft3d_fft3d_CFLAGS = $(AM_CFLAGS) $(FFTW_CFLAGS)
examples_fft3d_fft3d_LDADD = $(LDADD) $(FFTW_LIBS)
EXTRA_DIST += test/programs/fft3d.sh
