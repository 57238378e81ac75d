lib_libcore_la_SOURCES += lib/map/adopt.c lib/map/alignment.c lib/map/alignment.h \
	lib/map/block_cyclic.c lib/map/block_cyclic.h lib/map/create.c lib/map/derive.c \
	lib/map/derive.h lib/map/dim.c lib/map/dim.h lib/map/directory.c lib/map/directory.h \
	lib/map/equal.c lib/map/equal.h lib/map/grid.c lib/map/internal.h lib/map/map.c \
	lib/map/map.h lib/map/parse_alignment.c lib/map/parse_distribution.c lib/map/partition.c \
	lib/map/partition.h lib/map/print.c lib/map/rank_list.c lib/map/rank_list.h \
	lib/map/region.c lib/map/region.h lib/map/scanner.c lib/map/scanner.h lib/map/span.c \
	lib/map/span.h lib/map/template.c lib/map/template.h lib/map/translate.c \
	lib/map/translate.h lib/map/window.c
