#!/bin/bash
# The tiling benchmark's own checks, at a size that is no use for timing.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

run 2 bench/tiling --size 48 --sweeps 6 --sweeps-per-pass 4 --periodic --seconds 0.01
expect heat.sweeps_per_pass 4
expect wave.sweeps_per_pass 4
refused 'sweeps must be even' 1 bench/tiling --sweeps 3
