ACLOCAL_AMFLAGS = -I m4
AUTOMAKE_OPTIONS = nostdinc

WARNINGS = -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include
BASE_CFLAGS = -std=c11 $(OPENMP_CFLAGS) $(WARNINGS)

# Examples and benchmarks are built for this machine: see m4/hpf_programs.m4.
KERNEL_CFLAGS = $(HOST_CFLAGS) $(EXACT_CFLAGS)
AM_CFLAGS = $(BASE_CFLAGS) $(KERNEL_CFLAGS) -I$(srcdir)/examples $(POPT_CFLAGS)
AM_LDFLAGS = -no-install
LDADD = examples/common/libcommon.la libhpfrt.la -lm

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = hpfrt.pc hpfrt-native.pc
include_HEADERS = include/hpfrt.h
partsdir = $(includedir)/hpfrt

parts_HEADERS =
lib_LTLIBRARIES =
noinst_LTLIBRARIES =
bin_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
TESTS =
CLEANFILES =
EXTRA_DIST = .ci .clang-format .clang-tidy CHANGELOG.md LICENSE README.md docs quickstart \
	tools/bind-fortran tools/check-abi test/abi tools/check-toolchains tools/check-sanitizers \
	tools/fuzz tools/instrumented.mk test/fuzz tools/cycles.awk tools/layers.awk tools/lint \
	tools/need-packages
EXTRA_DIST += CONTRIBUTING.md debian tools/check-packages tools/check-released \
	tools/list-fortran \
	test/programs/installed.sh

include lib/local.mk
if BUILD_PROGRAMS
include examples/local.mk
include bench/local.mk
include tools/explain/local.mk
include tools/fc/local.mk
endif
include test/local.mk
include cmake/local.mk
include docs/local.mk

# Only what `make install-exec install-data` installs.
installables: $(lib_LTLIBRARIES) $(bin_PROGRAMS)

if !BUILD_PROGRAMS
dist-hook:
	@echo 'This tarball would lack the programs; configure --enable-programs.' >&2; exit 1
endif
