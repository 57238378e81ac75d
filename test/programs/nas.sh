#!/bin/bash
# Each NAS port meets NASA's values for class S: on one rank, on a number that divides no extent,
# and without the library.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

# verifies PORT CHECKS: and it makes that many comparisons.
verifies() {
    for launch in "1 serial/$1" "1 $1" "3 $1"; do
        run "${launch% *}" "bench/nas/${launch#* }" --class S
        expect checks "$2"
        expect verified yes
    done
}

# Beyond NASA's values: two counts of EP, and the first norm of MG, which is sqrt(20 / 32^3).
verifies ep 5
expect q0 6140517
expect q5 17
verifies is 51
verifies cg 1
verifies sp 10
verifies bt 10
verifies lu 11
verifies mg 1
expect first_norm 0.02470529422007 1e-12
if [ -e bench/nas/ft ]; then # it needs FFTW
    verifies ft 6
fi
OMP_NUM_THREADS=2 run 2 bench/nas/is # four shares of keys
expect verified yes
refused "run it on one rank" 2 bench/nas/serial/ep
refused "--class C: not one of S, W, A, B" 2 bench/nas/ep --class C
