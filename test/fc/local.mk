if HAVE_FORTRAN
TESTS += test/fc/programs.sh test/fc/random.sh test/fc/report.sh
endif
EXTRA_DIST += test/fc/compare.sh test/fc/programs.sh test/fc/programs
EXTRA_DIST += test/fc/random.sh test/fc/random_programs.py test/fc/generate.py
EXTRA_DIST += test/fc/report.sh test/fc/report.py

if HAVE_FORTRAN
TESTS += test/fc/command.sh test/fc/errors.sh
endif
EXTRA_DIST += test/fc/command.sh test/fc/errors.sh test/fc/project

if HAVE_FORTRAN
TESTS += test/fc/sets.sh
endif
EXTRA_DIST += test/fc/sets.sh test/fc/sets

if HAVE_FORTRAN
TESTS += test/fc/queue.sh
endif
EXTRA_DIST += test/fc/queue.sh test/fc/queue test/fc/generate_steps.py
