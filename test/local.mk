TEST_CFLAGS = $(BASE_CFLAGS) -O1 $(CHECK_CFLAGS) -I$(srcdir)/lib -I$(srcdir)/test
TEST_SUPPORT = test/support/harness.c test/support/harness.h test/support/random_map.c \
	test/support/random_map.h test/support/random_movement.c test/support/random_movement.h

if HAVE_CHECK
include test/serial/local.mk
include test/parallel/local.mk
include test/large/local.mk

# A job's name says how it runs: see test/run-job.
JOBS = test/1.job test/2.job test/3.job test/4.job test/8.job
JOBS += test/2-mpi-block.job test/3-direct.job test/3-mailbox.job test/4-mpi-strict.job
JOBS += test/4-nodes-check.job
$(JOBS):
TESTS += test/serial/suites $(JOBS)
endif
include test/device/local.mk
include test/faults/local.mk

TEST_EXTENSIONS = .job .sh
JOB_LOG_COMPILER = $(srcdir)/test/run-job
SH_LOG_COMPILER = timeout 240 bash
AM_TESTS_ENVIRONMENT = export MPIEXEC='$(MPIEXEC)' MPICC='$(MPICC)' srcdir='$(abs_srcdir)';
AM_TESTS_ENVIRONMENT += export NVCC='$(NVCC)' NVCCFLAGS='$(NVCCFLAGS)' CUDA_RUNTIME='$(CUDA_RUNTIME)';
# Open MPI 4 and 5 would refuse more ranks than cores, spin, and bind all threads to one core.
AM_TESTS_ENVIRONMENT += export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1 \
	PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe \
	OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none;
EXTRA_DIST += test/run-job test/support/programs.sh tools/check-protocol test/protocol \
	tools/check-hosts test/support/tcp_finalize.c

check_PROGRAMS += test/programs/ring test/programs/recopy
test_programs_ring_LDADD = libhpfrt.la
test_programs_recopy_LDADD = libhpfrt.la
TESTS_OF_LIBRARY = test/programs/abort.sh test/programs/install.sh test/programs/prefix.sh \
	test/programs/nests.sh test/programs/find-cuda.sh test/programs/npy.sh \
	test/programs/intrinsics.sh test/programs/reference.sh
TESTS += $(TESTS_OF_LIBRARY)
if HAVE_HDF5
TESTS += test/programs/hdf5.sh
endif
EXTRA_DIST += $(TESTS_OF_LIBRARY) test/programs/hdf5.sh test/programs/files.py test/programs/nests \
	test/programs/intrinsics.c test/programs/intrinsics.f90 test/programs/user examples/basic
check_PROGRAMS += test/programs/records
test_programs_records_LDADD = libhpfrt.la
TESTS += test/programs/series.sh
EXTRA_DIST += test/programs/series.sh test/programs/series.py
check_PROGRAMS += test/programs/writes test/programs/take
test_programs_writes_LDADD = libhpfrt.la
test_programs_take_LDADD = libhpfrt.la
TESTS += test/programs/writes.sh
if HAVE_HDF5
TESTS += test/programs/foreign.sh
endif
EXTRA_DIST += test/programs/writes.sh test/programs/foreign.sh test/programs/foreign.py
include test/fortran/local.mk
include test/fc/local.mk

if BUILD_PROGRAMS
include test/device/programs.mk
include test/device/callers.mk
include test/report/local.mk
TESTS_OF_EXAMPLES = test/programs/exchange-benchmarks.sh test/programs/tuning.sh test/programs/manual.sh
TESTS += $(TESTS_OF_EXAMPLES)
EXTRA_DIST += $(TESTS_OF_EXAMPLES) test/programs/manual.py
endif
include test/solve/local.mk

# Folders beside a script of their name, which make's built-in rule would copy over them.
test/fc/programs test/fc/queue test/fc/sets test/fc/xmp test/programs/nests: ;
