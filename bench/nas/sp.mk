noinst_PROGRAMS += bench/nas/sp bench/nas/serial/sp
noinst_LTLIBRARIES += bench/nas/libsp.la
bench_nas_libsp_la_SOURCES = bench/nas/sp.c bench/nas/sp.h bench/nas/lanes.h bench/nas/sp_flow.h \
	bench/nas/sp_lines.h bench/nas/sp_residual.h bench/nas/sp_problem.c bench/nas/sp_planes.c \
	bench/nas/sp_columns.c
bench_nas_libsp_la_CFLAGS = $(NAS_LANES_CFLAGS)
bench_nas_libsp_la_LDFLAGS =
bench_nas_sp_SOURCES =
bench_nas_sp_LDADD = bench/nas/libsp.la $(NAS_LDADD)
bench_nas_serial_sp_SOURCES =
bench_nas_serial_sp_LDADD = bench/nas/libsp.la $(NAS_SERIAL_LDADD)
