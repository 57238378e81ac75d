#!/bin/bash
# shellcheck source=test/support/programs.sh
source "${srcdir:?}/test/support/programs.sh"

formats=(npy nc)
if grep -q HAVE_HDF5=1 Makefile; then
    formats+=(h5)
fi
# The cube has 24 MiB, in 768 runs. It must go in collective pieces of 4 MiB, which MPI may join.
run 4 test/programs/writes "${formats[@]/#/$scratch/cube.}"
for format in "${formats[@]}"; do
    [ "$(result "${format}_large_writes")" -le 6 ] || fail "too many large writes to the $format file"
    expect "${format}_large_bytes" $((24 << 20))
    expect "${format}_collective_bytes" $((24 << 20)) 0.001
    [ "$(result "${format}_small_writes")" -le 16 ] || fail "too many small writes to the $format file"
    expect "${format}_hinted_creations" 1
    expect "${format}_unhinted_opens" 0
done
