if HAVE_FORTRAN
TESTS += test/fc/programs.sh
endif
EXTRA_DIST += test/fc/compare.sh test/fc/programs.sh test/fc/programs
