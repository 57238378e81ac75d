#!/bin/bash
# Every program of bench/remap moves the right data, on sides that no block divides.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

run 2 bench/remap --sizes 3,171 --eight-sizes 45 --seconds 0 >/dev/null
expect check passed
result cyclic7to11.n171.mpi_ratio_to_best
refused "--case" 1 bench/remap --case nothing
