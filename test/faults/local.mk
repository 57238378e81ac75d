# Too little memory, at each request in turn. shortage.c and sweep.c define the stand-ins.
if HAVE_CHECK
check_PROGRAMS += test/faults/suites
TESTS += test/faults/memory.sh
endif
test_faults_suites_CFLAGS = $(TEST_CFLAGS)
test_faults_suites_LDADD = $(SOLVE_OBJECTS_IF_ANY) lib/libcore.la $(CHECK_LIBS)
test_faults_suites_LDFLAGS = $(AM_LDFLAGS) $(STAND_INS)
STAND_INS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=reallocarray,--wrap=posix_memalign,--wrap=free
STAND_INS += -Wl,--wrap=realpath,--wrap=open_memstream,--wrap=fopen
STAND_INS += -Wl,--wrap=mmap,--wrap=munmap,--wrap=memfd_create,--wrap=fallocate
STAND_INS += -Wl,--wrap=MPI_Abort,--wrap=nanosleep
test_faults_suites_SOURCES = test/support/harness.c test/parallel/main.c test/parallel/yield.c \
	test/faults/shortage.c test/faults/shortage.h test/faults/sweep.c test/faults/sweep.h \
	test/faults/computations.c test/faults/movements.c test/faults/objects.c \
	test/faults/solvers.c
test_faults_suites_SOURCES += test/faults/files.c
test_faults_suites_SOURCES += test/faults/schedules.c test/faults/small_calls.c

check_PROGRAMS += test/faults/strain
test_faults_strain_LDADD = libhpfrt.la
TESTS += test/faults/machine.sh
EXTRA_DIST += test/faults/memory.sh test/faults/machine.sh

check_PROGRAMS += test/faults/cluster
test_faults_cluster_CFLAGS = $(TEST_CFLAGS)
test_faults_cluster_LDADD = lib/libcore.la
TESTS += test/faults/cluster.sh
EXTRA_DIST += test/faults/cluster.sh test/faults/mock_blas.c test/device/mock_driver.c

check_PROGRAMS += test/faults/disagree
test_faults_disagree_LDADD = libhpfrt.la
TESTS += test/faults/disagree.sh
EXTRA_DIST += test/faults/disagree.sh

if HAVE_FFTW
test_faults_suites_SOURCES += test/faults/direct_solvers.c
test_faults_suites_SOURCES += test/faults/iterative_solvers.c
SOLVE_OBJECTS_IF_ANY = lib/solve/libsolve.la
endif
