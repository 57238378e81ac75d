AC_INIT([libhpfrt], [1.1.0], [], [libhpfrt])
AC_CONFIG_SRCDIR([include/hpfrt.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

dnl current:revision:age of the shared library, by libtool's rules.
AC_SUBST([HPF_LIBRARY_VERSION], [2:0:1])

dnl CFLAGS comes last on every command line, so a default -O2 there would undo HOST_CFLAGS.
: "${CFLAGS=-g}"
HPF_FIND_MPI
AC_PROG_CC
HPF_CHECK_MPI
HPF_WITH_FORTRAN
AM_PROG_AR
LT_INIT([pic-only])
PKG_PROG_PKG_CONFIG

AC_OPENMP
AS_IF([test "x$ac_cv_prog_c_openmp" = xunsupported], [AC_MSG_ERROR([$CC has no OpenMP])])

AC_SEARCH_LIBS([dlopen], [dl])
HPF_KERNEL_FLAGS

HPF_SUMMARY([MPI compiler], [$MPICC])
HPF_SUMMARY([MPI launcher], [$MPIEXEC])
HPF_SUMMARISE_FORTRAN

HPF_ENABLE_PROGRAMS
HPF_OPTIONAL([check], [the test suites], [check], [-lcheck],
             [AC_LANG_PROGRAM([[#include <check.h>]], [[return !suite_create("");]])])
HPF_WITH_CBLAS
HPF_OPTIONAL([fftw], [libhpfrt_solve and the programs that use it], [fftw3 fftw3f],
             ["-lfftw3 -lfftw3f"],
             [AC_LANG_PROGRAM([[#include <fftw3.h>]], [[fftw_cleanup(); fftwf_cleanup();]])])
dnl Only on request: Debian's is built on Open MPI, and would link but not run.
HPF_OPTIONAL([fftw-mpi], [FFTW's transpose in bench/remap], [], ["-lfftw3_mpi -lfftw3"],
             [AC_LANG_PROGRAM([[#include <fftw3-mpi.h>]], [[fftw_mpi_init();]])], [no])
dnl Debian's pkg-config module would bring in the default MPI, whichever that is.
HPF_OPTIONAL([scalapack], [the programs and tests that call ScaLAPACK], [],
             [-lscalapack-$hpf_debian_mpi -lscalapack], [AC_LANG_CALL([], [Cpdgemr2d])])
HPF_OPTIONAL([hdf5], [HDF5 files and impact3d's checkpoints], [hdf5-$hpf_debian_mpi], [-lhdf5],
             [AC_LANG_PROGRAM([[#include <hdf5.h>]],
                              [[H5Pset_file_locking(0, 0, 0);
                                return H5Pset_fapl_mpio(0, MPI_COMM_SELF, MPI_INFO_NULL);]])])
HPF_OPTIONAL([deflate], [the faster reading of compressed HDF5 files], [libdeflate], [-ldeflate],
             [AC_LANG_PROGRAM([[#include <libdeflate.h>]], [[return !libdeflate_alloc_decompressor();]])])
HPF_OPTIONAL([papi], [the counters of HPFRT_COUNTERS], [papi], [-lpapi],
             [AC_LANG_PROGRAM([[#include <papi.h>]], [[return PAPI_is_initialized();]])])
HPF_WITH_PETSC
HPF_WITH_CUDA
HPF_WITH_OFFLOAD

dnl What a program needs beside libhpfrt.a.
AC_SUBST([PRIVATE_LIBS], ["$OPENMP_CFLAGS $HDF5_LIBS $DEFLATE_LIBS $PAPI_LIBS $LIBS -lm"])

AC_CONFIG_FILES([Makefile hpfrt.pc hpfrt-fortran.pc hpfrt-native.pc hpfrt-solve.pc
                 hpfrt-solve-fortran.pc])
AC_OUTPUT
AC_MSG_NOTICE([libhpfrt $PACKAGE_VERSION is configured with:$hpf_summary])
