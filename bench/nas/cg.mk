noinst_PROGRAMS += bench/nas/cg bench/nas/serial/cg
noinst_LTLIBRARIES += bench/nas/libcg.la
bench_nas_libcg_la_SOURCES = bench/nas/cg.c bench/nas/lanes.h bench/nas/cg_matrix.c \
	bench/nas/cg_matrix.h bench/nas/cg_rows.c bench/nas/cg_rows.h
bench_nas_libcg_la_CFLAGS = $(NAS_LANES_CFLAGS)
bench_nas_libcg_la_LDFLAGS =
bench_nas_cg_SOURCES =
bench_nas_cg_LDADD = bench/nas/libcg.la $(NAS_LDADD)
bench_nas_serial_cg_SOURCES =
bench_nas_serial_cg_LDADD = bench/nas/libcg.la $(NAS_SERIAL_LDADD)
