lib_libcore_la_SOURCES += lib/tune/choice.c lib/tune/choice.h lib/tune/file_format.c \
	lib/tune/file_format.h lib/tune/plan_search.c lib/tune/plan_search.h lib/tune/tuner.c \
	lib/tune/tuner.h
