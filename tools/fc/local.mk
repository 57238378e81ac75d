FC_SOURCES =
FC_SOURCES += tools/fc/main.c tools/fc/process.c tools/fc/process.h tools/fc/translate.c \
	tools/fc/translate.h

if HAVE_FORTRAN
bin_PROGRAMS += tools/fc/hpfrt-fc
tools_fc_hpfrt_fc_CFLAGS = $(BASE_CFLAGS) -O2 -I$(srcdir)/tools/fc -I$(srcdir)/lib $(FC_PLACES)
tools_fc_hpfrt_fc_LDADD =
FC_PLACES = -DHPF_MPIFC='"$(MPIFC)"' -DHPF_LIBDIR='"$(libdir)"' -DHPF_MODULE_DIR='"$(fmoddir)"'
tools_fc_hpfrt_fc_SOURCES = $(FC_SOURCES)
# Those places change with the prefix.
FC_MAIN = tools/fc/hpfrt_fc-main.$(OBJEXT)
$(FC_MAIN): lib/installed-in
endif
include tools/fc/analyze/local.mk
include tools/fc/base/local.mk
include tools/fc/lower/local.mk
include tools/fc/mappings/local.mk
include tools/fc/names/local.mk
include tools/fc/normalize/local.mk
include tools/fc/parse/local.mk
include tools/fc/print/local.mk
include tools/fc/read/local.mk
include tools/fc/template/local.mk
