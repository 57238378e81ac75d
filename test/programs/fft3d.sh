#!/bin/bash
# The FFT example checks its whole spectrum against a closed form, and its round trip.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"
fft3d=examples/fft3d/fft3d

run 1 $fft3d --nx 12 --ny 10 --nz 6 --repeats 1
expect check passed

# Odd sides that no grid divides. Schedules are reused, and arrays are copied directly.
HPFRT_TRANSPORT=direct run 4 $fft3d --nx 15 --ny 9 --nz 7 --repeats 1
expect check passed
expect grid "2 x 2"
expect bytes_direct "$(result bytes_sent)"
built=$(result schedules_built)
HPFRT_TRANSPORT=mpi run 4 $fft3d --nx 15 --ny 9 --nz 7 --repeats 5
expect check passed
expect schedules_built "$built"

# A rank with no line in any stage.
run 3 $fft3d --nx 2 --ny 2 --nz 5 --rows 3 --repeats 1
expect check passed

refused "--rows 3: does not divide the 2 ranks" 2 $fft3d --rows 3
refused "--ny 0: not from 1" 1 $fft3d --ny 0
