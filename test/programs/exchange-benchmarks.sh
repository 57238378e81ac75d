#!/bin/bash
# Every program of bench/halo and bench/schedule moves the right data. Nothing here is timed.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

run 1 bench/halo --edges 2,5 --seconds 0 --all-transports
expect check passed
run 2 bench/halo --edges 7 --seconds 0 --all-transports
result edge7.axis2.in_place.microseconds
result hpfrt_wrapped.geometric_mean
result hpfrt_to_any_window.geometric_mean
run 3 bench/halo --edges 4 --axes 1 --seconds 0
expect check passed

# A layer of the five fields is 5 * 4 * 4 * 8 = 640 bytes. Four are needed; the shifts ask for six.
run 2 bench/schedule --edge 4 --build-edge 4 --axes 1 --seconds 0
for counts in "cached_call 1 2560" "field_by_field 5 2560" "stencil 1 2560" "shift_by_shift 4 3840"; do
    read -r form messages bytes <<<"$counts"
    expect "hpfrt.axis1.$form.messages" "$messages"
    expect "hpfrt_mpi.axis1.$form.bytes" "$bytes"
done

refused "--edges 8,x: not a list" 1 bench/halo --edges 8,x
refused "--axes 3: not a list" 1 bench/halo --axes 3
refused "--seconds -1" 1 bench/halo --seconds -1
refused "--edge 1: not from 2" 1 bench/schedule --edge 1

# It checks the cells of every schedule that it builds.
run 1 bench/scale --seconds 0
expect grid.million.pieces 26
