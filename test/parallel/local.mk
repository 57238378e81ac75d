# Suites that run under mpiexec, once for each of JOBS.
check_PROGRAMS += test/parallel/suites
test_parallel_suites_CFLAGS = $(TEST_CFLAGS)
test_parallel_suites_LDADD = lib/libcore.la $(CHECK_LIBS)
test_parallel_suites_SOURCES = $(TEST_SUPPORT)
test_parallel_suites_SOURCES += test/parallel/agreement.c test/parallel/array.c \
	test/parallel/balance.c test/parallel/beyond_bounds.c test/parallel/changing_indices.c \
	test/parallel/context.c test/parallel/delays.c test/parallel/descriptors.c \
	test/parallel/extremes.c test/parallel/faces.c test/parallel/files.c test/parallel/folds.c \
	test/parallel/foreign_hdf5.c test/parallel/ghosts.c test/parallel/halo_cases.c \
	test/parallel/halo_random.c test/parallel/indexed.c test/parallel/job.h \
	test/parallel/kernel_checks.c test/parallel/large_moves.c test/parallel/loop_boxes.c \
	test/parallel/loop_cases.c test/parallel/loop_random.c test/parallel/loop_reductions.c \
	test/parallel/loop_refusals.c test/parallel/main.c test/parallel/many_lines.c \
	test/parallel/map.c test/parallel/migrate.c test/parallel/model.h \
	test/parallel/model_array.c test/parallel/model_exchange.c test/parallel/model_map.c \
	test/parallel/movement_cases.c test/parallel/movement_random.c test/parallel/numbered.c \
	test/parallel/numbered.h test/parallel/operations_cases.c \
	test/parallel/operations_random.c test/parallel/owners.c test/parallel/plan.c \
	test/parallel/reduce.c test/parallel/refusals.c test/parallel/remap.c \
	test/parallel/reproducible.c test/parallel/reuse.c test/parallel/ring.c \
	test/parallel/ring.h test/parallel/sample.c test/parallel/sample.h test/parallel/scene.c \
	test/parallel/scene.h test/parallel/sequence.c test/parallel/sequence_random.c \
	test/parallel/solver.h test/parallel/solver_arrays.c test/parallel/solver_cases.c \
	test/parallel/solver_loops.c test/parallel/solver_random.c test/parallel/solver_refusals.c \
	test/parallel/spelled.c test/parallel/spelled.h test/parallel/stale.c \
	test/parallel/standard.c test/parallel/store_order.c test/parallel/strict_mpi.c \
	test/parallel/task.c test/parallel/thick_walls.c test/parallel/tuning.c \
	test/parallel/unplanned.c test/parallel/view_cases.c test/parallel/view_random.c \
	test/parallel/window.c test/parallel/window.h test/parallel/yield.c
test_parallel_suites_SOURCES += test/parallel/deferring.h test/parallel/queue.c
test_parallel_suites_SOURCES += test/parallel/file_parts.c \
	test/parallel/folder.c test/parallel/folder.h test/parallel/series.c
if HAVE_HDF5
test_parallel_suites_CFLAGS += $(HDF5_CFLAGS)
endif
if HAVE_SCALAPACK
test_parallel_suites_SOURCES += test/parallel/scalapack.c examples/common/blacs.h
test_parallel_suites_CFLAGS += -I$(srcdir)/examples
test_parallel_suites_LDADD += $(SCALAPACK_LIBS)
endif
