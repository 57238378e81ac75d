noinst_LTLIBRARIES += examples/lbm/libchannel.la
examples_lbm_libchannel_la_SOURCES = examples/lbm/channel.c examples/lbm/channel.h \
	examples/lbm/lattice.h
examples_lbm_libchannel_la_LDFLAGS =

noinst_PROGRAMS += examples/lbm/lbm
examples_lbm_lbm_LDADD = examples/lbm/libchannel.la $(LDADD)
TESTS += test/programs/lbm.sh
EXTRA_DIST += test/programs/lbm.sh
