lib_libcore_la_SOURCES += lib/plan/host/apply_choice.c lib/plan/host/bind.c \
	lib/plan/host/executor.c lib/plan/host/faces.c lib/plan/host/faces.h \
	lib/plan/host/handshake.c lib/plan/host/host.h lib/plan/host/interleave_packs.c \
	lib/plan/host/internal.h lib/plan/host/mpi_transfer.c lib/plan/host/route.c \
	lib/plan/host/route.h lib/plan/host/transfer.c lib/plan/host/tuning.c
