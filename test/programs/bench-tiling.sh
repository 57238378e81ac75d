#!/bin/bash
# The tiling benchmark's own checks, at a size that is no use for timing.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

run 2 bench/tiling --case all --size 40 --sweeps 6 --sweeps-per-pass 4 --seconds 0
expect heat.sweeps_per_pass 4
expect wave.sweeps_per_pass 4
expect plate_cut_rows.sweeps_per_pass 4
refused 'no case' 1 bench/tiling --case cold
refused 'sweeps must be even' 1 bench/tiling --sweeps 3
