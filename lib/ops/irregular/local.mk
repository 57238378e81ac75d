lib_libcore_la_SOURCES += lib/ops/irregular/direct.c lib/ops/irregular/direct.h \
	lib/ops/irregular/distributed_table.c lib/ops/irregular/distributed_table.h \
	lib/ops/irregular/gather_scatter.c lib/ops/irregular/gather_scatter.h \
	lib/ops/irregular/halo.c lib/ops/irregular/halo.h lib/ops/irregular/inspector.c \
	lib/ops/irregular/inspector.h lib/ops/irregular/locate.c lib/ops/irregular/locate.h \
	lib/ops/irregular/migrate.c lib/ops/irregular/migrate.h lib/ops/irregular/subscripts.c \
	lib/ops/irregular/subscripts.h
