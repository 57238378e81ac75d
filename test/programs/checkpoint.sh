#!/bin/bash
# shellcheck source=test/support/programs.sh
source "${srcdir:?}/test/support/programs.sh"
impact3d=examples/impact3d/impact3d
saved=$scratch/state.h5

run 1 $impact3d --size 16 --steps 11 --series "$scratch/whole.nc" --series-every 2
whole=$(result state_checksum)
run 2 $impact3d --size 16 --steps 5 --checkpoint "$saved" --checkpoint-every 2
# A job that was killed has written records past its last checkpoint.
run 1 $impact3d --size 16 --steps 8 --series "$scratch/resumed.nc" --series-every 2
run 3 $impact3d --steps 11 --restart "$saved" --distribute '(BLOCK, BLOCK, *)' \
    --series "$scratch/resumed.nc" --series-every 2
cmp "$scratch/whole.nc" "$scratch/resumed.nc" || fail "the resumed series differs"
ncdump -v step "$scratch/resumed.nc" >"$scratch/dump"
for line in 'double density(time, z, y, x) ;' 'step = 0, 2, 4, 6, 8, 10 ;'; do
    grep -qF "$line" "$scratch/dump" || fail "the series lacks $line"
done
expect steps 11
expect state_checksum "$whole"
[ -s "$scratch/state.xdmf" ] || fail "no .xdmf file"

# Every format version that was ever released must go on opening.
run 2 $impact3d --steps 2 --restart "$srcdir/test/stored/checkpoint-1.h5"
expect state_checksum efa5cdbbb38efef8
expect time 0.1226502946814 1e-12

refused 'the checkpoint is of .*--size 16' 2 $impact3d --size 32 --restart "$saved"
refused 'No such file' 2 $impact3d --size 16 --checkpoint "$scratch/missing/state.h5"
head -c 20000 "$saved" >"$scratch/short.h5"
refused 'short.h5.*truncated' 2 $impact3d --restart "$scratch/short.h5"
printf damaged | dd of="$saved" bs=1 seek=100000 conv=notrunc status=none
refused 'damaged' 2 $impact3d --restart "$saved"
