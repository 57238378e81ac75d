# libhpfrt_solve. It uses only the public interface, and is the only library that links FFTW.
SOLVE_HEADERS_LIST = include/hpfrt_solve/grid.h include/hpfrt_solve/poisson.h
SOLVE_SOURCES = lib/solve/base/call.c lib/solve/base/call.h lib/solve/base/grid.c \
	lib/solve/base/grid.h
# Compiled only with CUDA, and then the C files have HAVE_CUDA.
SOLVE_CUDA_SOURCES =
# The parts that hpfrt_solve.F90 includes.
SOLVE_FORTRAN_PARTS = lib/solve/fortran/names.f90 lib/solve/fortran/grid.f90
include lib/solve/iterative/local.mk

include lib/solve/direct.mk

EXTRA_DIST += $(SOLVE_FORTRAN_PARTS)

if HAVE_FFTW
include_HEADERS += include/hpfrt_solve.h
solvepartsdir = $(includedir)/hpfrt_solve
solveparts_HEADERS = $(SOLVE_HEADERS_LIST)
pkgconfig_DATA += hpfrt-solve.pc

# The tests link this one, beside lib/libcore.la.
noinst_LTLIBRARIES += lib/solve/libsolve.la
lib_solve_libsolve_la_SOURCES = $(SOLVE_SOURCES)
lib_solve_libsolve_la_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/lib $(FFTW_CFLAGS)
lib_solve_libsolve_la_CFLAGS = $(BASE_CFLAGS) -O2 -fvisibility=hidden $(EXACT_CFLAGS)
lib_solve_libsolve_la_LDFLAGS =
lib_solve_libsolve_la_LIBADD = $(FFTW_LIBS) -lm
if HAVE_CUDA
lib_solve_libsolve_la_SOURCES += $(SOLVE_CUDA_SOURCES)
lib_solve_libsolve_la_CPPFLAGS += -DHAVE_CUDA
lib_solve_libsolve_la_LIBADD += $(CUDA_RUNTIME)
endif

lib_LTLIBRARIES += libhpfrt_solve.la
libhpfrt_solve_la_SOURCES =
libhpfrt_solve_la_CFLAGS = $(OPENMP_CFLAGS)
libhpfrt_solve_la_LIBADD = lib/solve/libsolve.la libhpfrt.la
libhpfrt_solve_la_LDFLAGS = -version-info $(HPF_LIBRARY_VERSION) -no-undefined \
	-export-symbols-regex '^hpf_'

if HAVE_FORTRAN
pkgconfig_DATA += hpfrt-solve-fortran.pc
lib_LTLIBRARIES += libhpfrt_solve_fortran.la
libhpfrt_solve_fortran_la_SOURCES = lib/solve/fortran/hpfrt_solve_c.f90 \
	lib/solve/fortran/hpfrt_solve.F90
libhpfrt_solve_fortran_la_CPPFLAGS =
libhpfrt_solve_fortran_la_FCFLAGS = $(FORTRAN_WARNINGS) -O1 -Ilib/fortran -Jlib/solve/fortran
libhpfrt_solve_fortran_la_LIBADD = libhpfrt_solve.la libhpfrt_fortran.la libhpfrt.la
libhpfrt_solve_fortran_la_LDFLAGS = -version-info $(HPF_LIBRARY_VERSION) -no-undefined
SOLVE_MODULE = lib/solve/fortran/libhpfrt_solve_fortran_la-hpfrt_solve.lo
SOLVE_C_MODULE = lib/solve/fortran/libhpfrt_solve_fortran_la-hpfrt_solve_c.lo
$(SOLVE_C_MODULE): lib/fortran/hpfrt.mod
$(SOLVE_MODULE): $(SOLVE_C_MODULE) $(SOLVE_FORTRAN_PARTS)
nodist_fmod_DATA += lib/solve/fortran/hpfrt_solve.mod
lib/solve/fortran/hpfrt_solve.mod: $(SOLVE_MODULE)
	@test -f $@
CLEANFILES += lib/solve/fortran/*.mod
endif
endif
