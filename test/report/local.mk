check_PROGRAMS += test/report/scenes
test_report_scenes_CFLAGS = $(TEST_CFLAGS)
test_report_scenes_LDADD = lib/libcore.la
TESTS += test/report/reports.sh
EXTRA_DIST += test/report/reports.sh test/report/reports.py
