#!/bin/bash
# The flow example: an exact vortex, the laminar channel, and the same results on any ranks.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

program=examples/flow/flow

at_most() {
    awk -v a="$(result "$1")" -v b="$2" 'BEGIN { exit !(a ~ /^[0-9]/ && a + 0 <= b + 0) }' ||
        fail "$1 is over $2"
}

run 1 $program --problem decay --size 32 --end-time 0.5
fine=$(result error)
run 1 $program --problem decay --size 16 --end-time 0.5
expect error "$(awk -v e="$fine" 'BEGIN { print 4 * e }')" 0.05
at_most divergence 1e-12
error=$(result error)
same() {
    run "$1" $program --problem decay --size 16 --end-time 0.5 "${@:2}"
    expect error "$error"
}
same 2 --solver multigrid
same 3 --distribute '(GEN_BLOCK(1, 0, 15), *, *)'
same 4 --distribute '(BLOCK, *, BLOCK)' --series "$scratch/flow.nc" --records 2
[ "$(head -c 3 "$scratch/flow.nc")" = CDF ] || fail "the series is not NetCDF"
grep -q '"velocity"' "$scratch/flow.xdmf2" || fail "the series has no vector"

# At first the Taylor-Green vortex has the energy exp(-6 nu t) / 8.
run 1 $program --problem taylor-green --size 24 --end-time 0.1 --viscosity 0.1
expect energy 0.11772 1e-3

# Between these walls, the steady flow's mean is 1 + 2 / n^2.
run 1 $program --problem channel --size 6 --end-time 10 --viscosity 1
expect bulk_velocity 1.0555556 1e-7
run 1 $program --problem channel --size 13 --steps 3
energy=$(result energy)
run 2 $program --problem channel --size 13 --steps 3 --solver multigrid
expect energy "$energy" 1e-7
at_most divergence 1e-9

refused 'not one of decay, channel, taylor-green' 1 $program --problem jet
refused '--end-time and --viscosity' 1 $program --end-time nan
