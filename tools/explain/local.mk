# It calls only lib/base, lib/map and lib/schedule, so the linker takes nothing that needs MPI.
bin_PROGRAMS += tools/explain/hpfrt-explain
tools_explain_hpfrt_explain_CFLAGS = $(BASE_CFLAGS) -O2 -I$(srcdir)/lib $(POPT_CFLAGS)
tools_explain_hpfrt_explain_LDFLAGS = -Wl,--as-needed
tools_explain_hpfrt_explain_LDADD = lib/libcore.la $(POPT_LIBS)
tools_explain_hpfrt_explain_SOURCES = tools/explain/main.c tools/explain/advice.c \
	tools/explain/advice.h tools/explain/errors.c tools/explain/errors.h \
	tools/explain/figures.c tools/explain/figures.h tools/explain/grids.c \
	tools/explain/grids.h tools/explain/ownership.c tools/explain/traffic.c \
	tools/explain/pictures.h tools/explain/question.c tools/explain/question.h \
	tools/explain/svg.c tools/explain/svg.h tools/explain/tables.c tools/explain/tables.h

TESTS += test/programs/explain.sh
EXTRA_DIST += test/programs/explain.sh
