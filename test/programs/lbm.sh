#!/bin/bash
# The lattice Boltzmann example: Poiseuille's parabola, the balance of forces on a sphere, and the
# same bits on any ranks as in plain C.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

program=examples/lbm/lbm
empty=(--nx 4 --ny 10 --nz 4 --radius 0 --check)
sphere=(--nx 14 --ny 10 --nz 9 --radius 2.6 --viscosity 0.2)

# Eight cells between the walls have the mean velocity F (8^2 + 1/2) / (12 nu).
run 1 $program "${empty[@]}" --steps 1600
expect checks_passed 2
expect mean_velocity 5.375e-4 1e-8
refused 'check.parabola = FAILED' 1 $program "${empty[@]}" --steps 400

run 1 $program "${sphere[@]}" --steps 1000 --check
expect checks_passed 1

run 1 $program "${sphere[@]}" --steps 30 --untiled
drag=$(result drag) velocity=$(result mean_velocity)
awk -v drag="$drag" 'BEGIN { exit !(drag > 1e-4) }' || fail "the sphere's drag is $drag"
OMP_NUM_THREADS=2 run 4 $program "${sphere[@]}" --steps 30 --distribute '(BLOCK, *, BLOCK)'
expect drag "$drag"
expect mean_velocity "$velocity"

run 3 bench/lbm --size 14 --steps 4 --seconds 0.01
expect verified yes
refused 'too fast for the lattice' 1 $program "${sphere[@]}" --steps 200 --force 0.1
refused 'the sphere must fit' 1 $program --radius 30
