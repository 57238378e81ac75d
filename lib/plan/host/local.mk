lib_libcore_la_SOURCES += lib/plan/host/apply_choice.c lib/plan/host/bind.c \
	lib/plan/host/handshake.c lib/plan/host/interleave_packs.c lib/plan/host/mpi_transfer.c \
	lib/plan/host/mpi_transfer.h lib/plan/host/route.c lib/plan/host/route.h \
	lib/plan/host/transfer.c lib/plan/host/tuning.c lib/plan/host/tuning.h
