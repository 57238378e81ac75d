if HAVE_FFTW
noinst_PROGRAMS += bench/nas/ft bench/nas/serial/ft
noinst_LTLIBRARIES += bench/nas/libft.la
endif
bench_nas_libft_la_SOURCES = bench/nas/ft.c bench/nas/ft_classes.h
bench_nas_libft_la_CFLAGS = $(NAS_CFLAGS)
bench_nas_libft_la_LDFLAGS =
bench_nas_ft_SOURCES =
bench_nas_ft_LDADD = bench/nas/libft.la libhpfrt_solve.la $(NAS_LDADD)
bench_nas_serial_ft_SOURCES = bench/nas/serial/fft.c
bench_nas_serial_ft_CFLAGS = $(NAS_CFLAGS) $(FFTW_CFLAGS)
bench_nas_serial_ft_LDADD = bench/nas/libft.la $(NAS_SERIAL_LDADD) $(FFTW_LIBS)
