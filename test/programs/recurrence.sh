#!/bin/bash
# The recurrence benchmark's own checks, at sizes that are no use for timing.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

OMP_NUM_THREADS=2 run 1 bench/recurrence --size 301 --seconds 0.01
expect verified yes
run 3 bench/recurrence --size 200 --seconds 0.01
expect verified yes
refused 'size must be' 1 bench/recurrence --size 0
