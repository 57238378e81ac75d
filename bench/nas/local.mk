# The ports verify to a tolerance, so they may fuse multiplications and additions.
NAS_CFLAGS = $(BENCH_CFLAGS) -ffp-contract=fast
# Vectors pass only between inlined functions, so their calling convention is of no concern.
NAS_LANES_CFLAGS = $(NAS_CFLAGS) -Wno-psabi
# These let the compiler drop 0 * x and 0 + x. Verification is compiled without them, and sees a NaN.
NAS_FLOW_CFLAGS = $(NAS_CFLAGS) -fno-signed-zeros -ffinite-math-only

# A port is compiled once, and linked twice: with the library, and with its serial stand-in.
NAS_LDADD = bench/nas/libnas.la $(LDADD)
NAS_SERIAL_LDADD = bench/nas/serial/libserial.la bench/nas/libnas.la
NAS_SERIAL_LDADD += examples/common/libcommon.la -lm

noinst_LTLIBRARIES += bench/nas/libnas.la
bench_nas_libnas_la_SOURCES = bench/nas/common.c bench/nas/common.h bench/nas/flow.c \
	bench/nas/flow.h
bench_nas_libnas_la_CFLAGS = $(NAS_CFLAGS)
bench_nas_libnas_la_LDFLAGS =

noinst_LTLIBRARIES += bench/nas/libfields.la
bench_nas_libfields_la_SOURCES = bench/nas/flow_fields.c bench/nas/flow_fields.h \
	bench/nas/flow_point.h
bench_nas_libfields_la_CFLAGS = $(NAS_FLOW_CFLAGS)
bench_nas_libfields_la_LDFLAGS =

noinst_LTLIBRARIES += bench/nas/serial/libserial.la
bench_nas_serial_libserial_la_SOURCES = bench/nas/serial/runtime.h bench/nas/serial/arrays.c \
	bench/nas/serial/loops.c
bench_nas_serial_libserial_la_CFLAGS = $(NAS_CFLAGS)
bench_nas_serial_libserial_la_LDFLAGS =

TESTS += test/programs/nas.sh
EXTRA_DIST += test/programs/nas.sh

# One fragment per port.
include bench/nas/ep.mk
include bench/nas/is.mk
include bench/nas/mg.mk
include bench/nas/ft.mk
include bench/nas/cg.mk
include bench/nas/sp.mk
include bench/nas/bt.mk
include bench/nas/lu.mk
