# Suites that need no other process. They may use the library's internals.
check_PROGRAMS += test/serial/suites
test_serial_suites_CFLAGS = $(TEST_CFLAGS)
test_serial_suites_LDADD = lib/libcore.la $(CHECK_LIBS)
test_serial_suites_SOURCES = $(TEST_SUPPORT)
test_serial_suites_SOURCES += test/serial/advice.c test/serial/batches.c test/serial/binned.c \
	test/serial/combine.c test/serial/copy.c test/serial/halo_job.c test/serial/heap.c \
	test/serial/long_texts.c test/serial/lru.c test/serial/main.c test/serial/map_cases.c \
	test/serial/map_random.c test/serial/map_refusals.c test/serial/movement.c \
	test/serial/npy_header.c test/serial/renumber.c test/serial/room.c test/serial/tuning.c
test_serial_suites_SOURCES += test/serial/netcdf_header.c
