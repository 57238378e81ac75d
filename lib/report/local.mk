lib_libcore_la_SOURCES += lib/report/advice.c lib/report/advice.h lib/report/collect.c \
	lib/report/collect.h lib/report/counters.h lib/report/destination.c lib/report/formats.h \
	lib/report/html.c lib/report/internal.h lib/report/json.c lib/report/options.c \
	lib/report/options.h lib/report/pictures.c lib/report/quote.c lib/report/quote.h \
	lib/report/reporter.c lib/report/reporter.h lib/report/source.c lib/report/summary.c \
	lib/report/summary.h lib/report/tables.c lib/report/tables.h lib/report/text.c \
	lib/report/topics.h lib/report/trace.c
if HAVE_PAPI
lib_libcore_la_SOURCES += lib/report/counters.c
lib_libcore_la_CPPFLAGS += $(PAPI_CFLAGS)
lib_libcore_la_LIBADD += $(PAPI_LIBS)
else
lib_libcore_la_SOURCES += lib/report/no_counters.c
endif
