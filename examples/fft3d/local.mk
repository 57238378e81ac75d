if HAVE_FFTW
noinst_PROGRAMS += examples/fft3d/fft3d
TESTS += test/programs/fft3d.sh
endif
examples_fft3d_fft3d_LDADD = libhpfrt_solve.la $(LDADD)
EXTRA_DIST += test/programs/fft3d.sh
