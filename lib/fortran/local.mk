# hpfrt.F90 includes these.
FORTRAN_PARTS = lib/fortran/typed.inc lib/fortran/ranked.inc lib/fortran/names.f90 \
	lib/fortran/support.f90 lib/fortran/context.f90 lib/fortran/map.f90 \
	lib/fortran/inquiry.f90 lib/fortran/array.f90 lib/fortran/halo.f90 lib/fortran/plan.f90 \
	lib/fortran/assign.f90 lib/fortran/reduce.f90 lib/fortran/operations.f90 \
	lib/fortran/irregular.f90 lib/fortran/scalapack.f90 lib/fortran/file.f90 \
	lib/fortran/loop.f90
FORTRAN_PARTS += lib/fortran/series.f90
EXTRA_DIST += $(FORTRAN_PARTS)

FORTRAN_WARNINGS = -std=f2018 -Wall -Wextra

if HAVE_FORTRAN
FORTRAN_LDADD = libhpfrt_fortran.la libhpfrt.la
lib_LTLIBRARIES += libhpfrt_fortran.la
libhpfrt_fortran_la_SOURCES = lib/fortran/hpfrt_c.f90 lib/fortran/hpfrt.F90 lib/fortran/descriptors.c
libhpfrt_fortran_la_CPPFLAGS = -I$(srcdir)/include $(DESCRIPTOR_CPPFLAGS)
libhpfrt_fortran_la_CFLAGS = -std=c11 $(WARNINGS) -O2
libhpfrt_fortran_la_FCFLAGS = $(FORTRAN_WARNINGS) -O1 -Jlib/fortran
libhpfrt_fortran_la_LIBADD = libhpfrt.la
libhpfrt_fortran_la_LDFLAGS = -version-info $(HPF_LIBRARY_VERSION) -no-undefined
# Through a variable, since automake leaves out its own rule for a target that is named.
FORTRAN_MODULE = lib/fortran/libhpfrt_fortran_la-hpfrt.lo
$(FORTRAN_MODULE): lib/fortran/libhpfrt_fortran_la-hpfrt_c.lo $(FORTRAN_PARTS)
CLEANFILES += lib/fortran/*.mod

pkgconfig_DATA += hpfrt-fortran.pc
fortransourcedir = $(includedir)/hpfrt/fortran
fortransource_DATA = $(libhpfrt_fortran_la_SOURCES) $(FORTRAN_PARTS)

# gfortran's module files are complete in themselves, so those of the parts stay behind.
fmoddir = $(libdir)/hpfrt/fortran
nodist_fmod_DATA = lib/fortran/hpfrt.mod lib/fortran/hpfrt_c.mod
lib/fortran/hpfrt.mod lib/fortran/hpfrt_c.mod: $(FORTRAN_MODULE)
	@test -f $@
endif
