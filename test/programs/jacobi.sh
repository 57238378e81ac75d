#!/bin/bash
# The Jacobi benchmark's own checks, at a size that is no use for timing.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

OMP_NUM_THREADS=2 run 1 bench/jacobi --size 37 --sweeps 6 --seconds 0.01
expect verified yes
run 3 bench/jacobi --size 20 --sweeps 10 --sweeps-per-pass 4 --seconds 0.01
expect verified yes
expect sweeps_per_pass 4
refused 'sweeps must be even' 1 bench/jacobi --sweeps 3
