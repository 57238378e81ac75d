#!/bin/bash
# The implosion: its tables, the same bits however it is run, its picture, and bad options.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

program=examples/impact3d/impact3d
image=(--image "$scratch/slice.png")
! grep -qsx 'PNG_LIBS = *' Makefile || image=()

run 2 $program --size 32 "${image[@]}"
expect steps 43
expect kinetic_energy 1.19158301059 1e-8
expect central_pressure 136.123886358 1e-8
expect mass 22.774564957039 1e-12
expect checks_passed 11
schedules=$(result schedules_built)
# The signature, then a header for 512 x 512 pixels.
[ ${#image[@]} -eq 0 ] || [ "$(od -An -tx1 -N24 "$scratch/slice.png" | tr -d ' \n')" = \
    89504e470d0a1a0a0000000d494844520000020000000200 ] || fail "the image is not the PNG expected"

run 2 $program --size 32 --steps 1
expect kinetic_energy 0.0832645282388 1e-8
expect checks_passed 10
run 2 $program --size 32 --steps 2
expect schedules_built "$schedules"

# Rows of 38 cells, and their parts, end in every kind of partial vector.
small=(--size 38 --steps 4)
run 1 $program "${small[@]}"
checksum=$(result state_checksum)
same() {
    run "$1" $program "${small[@]}" "${@:2}"
    expect state_checksum "$checksum"
}
OMP_NUM_THREADS=3 same 1
HPFRT_TRANSPORT=mpi same 3 --distribute '(BLOCK,*,*)'
HPFRT_TRANSPORT=mailbox same 3 --distribute '(*,GEN_BLOCK(1,0,37),*)'
HPFRT_CHECK=1 same 2 --distribute '(*,*,*)'
same 4 --distribute '(BLOCK,*,BLOCK)'
bytes=$(result bytes_sent)
messages=$(result messages_sent)
same 4 --distribute '(BLOCK,*,BLOCK)' --communication manual
expect bytes_sent "$bytes"
expect messages_sent "$messages"
# Rank 0 sends 2 layers of 19 x 38 cells, of 5 doubles, to 2 neighbours in each of 4 steps.
expect bytes_sent $((2 * 19 * 38 * 5 * 8 * 2 * 4))
expect messages_sent $((2 * 4))

# Arrays this large have their walls filled slab by slab, unless the program fills them itself.
run 1 $program --size 78 --steps 2 --communication manual
checksum=$(result state_checksum)
OMP_NUM_THREADS=2 run 1 $program --size 78 --steps 2
expect state_checksum "$checksum"

refused 'check.positive = FAILED' 2 $program --size 16 --courant 3
refused '--size 33: implosion needs an even size' 1 $program --size 33
refused '--end-time -1' 1 $program --end-time -1
refused '--problem sad: not one of implosion, sod' 1 $program --problem sad
refused 'No such file or directory\|without libpng' 2 $program --size 8 --image "$scratch/nowhere/slice.png"
refused 'CYCLIC' 1 $program --size 8 --distribute '(*,*,CYCLIC)'
