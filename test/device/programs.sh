#!/usr/bin/env bash
# With --device, the programs pass their checks and give the host's bits. Skipped without a GPU.
# TEST_WRAPPER is a program to run each rank under.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

"${launcher[@]}" -n 1 test/device/probe </dev/null
read -ra wrapper <<<"${TEST_WRAPPER:-}"
decks=$srcdir/examples/cloverleaf/decks

# on_host PROGRAM ARGUMENTS...: the run that the next ones repeat.
on_host() {
    program=("examples/$1/$1" "${@:2}")
    run 1 "${program[@]}"
    wanted=$(grep -E '^(state_checksum|checksum|steps|time|checks_passed|mean_velocity|drag|wall_friction) ' "$scratch/results")
}

# on_device RANKS MORE_ARGUMENTS...
on_device() {
    run "$1" "${wrapper[@]}" "${program[@]}" --device "${@:2}"
    while read -r key _ value; do
        expect "$key" "$value"
    done <<<"$wanted"
}

on_host himeno --size S --iterations 3
on_device 1
expect gosa 3.2967939308e-03 1e-9
on_host himeno --size XS --data varied --iterations 3
on_device 2 --distribute '(*,*,BLOCK)'
on_device 4 --distribute '(BLOCK,BLOCK,*)'
expect gosa 8.8466188e+01 1e-7

on_host cloverleaf --input "$decks/oblong.in"
on_device 1
on_device 2 --distribute '(BLOCK, *)'
on_device 4 --distribute '(BLOCK, BLOCK) ONTO (2, 2)'
expect kinetic_energy 1.72600427688557 1e-10
on_host cloverleaf --input "$decks/problem1.in"
on_device 4 --distribute '(*, BLOCK)' # one rank has nodes but no cells, and one has nothing
expect kinetic_energy 1.82280367310258 1e-10

on_host impact3d --size 32
on_device 1
expect kinetic_energy 1.19158301059 1e-8
# Lines of 38, 37 and 1 cells, in bundles that are not full.
on_host impact3d --size 38 --steps 4
HPFRT_TRANSPORT=mpi on_device 2 --distribute '(GEN_BLOCK(1,37),*,*)' --communication manual
on_device 4 --distribute '(BLOCK,*,BLOCK)'
# Open and periodic sides.
on_host impact3d --problem noh --size 200 --axis y
on_device 1
on_host impact3d --problem sound-wave --size 16
on_device 2

program=(examples/detect/detect --blocks 2)
run 1 "${program[@]}"
wanted=$(grep -E '^(peak_intensity|checks_passed) ' "$scratch/results")
on_device 1
on_device 2 --distribute '(BLOCK, *)'

if [ -x examples/matmul/matmul ]; then
    on_host matmul --m 370 --n 230 --k 290
    on_device 1
    on_device 4
fi

# A thread for each line, unlike those above; on 132 multiprocessors, but for the last sheets.
on_host impact3d --size 232 --steps 2
on_device 1

# One rank replays a graph. The sums are reproducible.
on_host lbm --nx 34 --ny 12 --nz 10 --radius 3 --steps 130
on_device 1
on_device 2

run 1 "${wrapper[@]}" bench/hpfbench/n-body --device --bodies 256
expect checks_passed 17
run 2 "${wrapper[@]}" bench/hpfbench/n-body --device --bodies 9 --variant spread --steps 10
expect checks_passed 12
