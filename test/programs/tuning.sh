#!/bin/bash
# The tuning file, as a user meets it.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

file=$scratch/tuning
export HPFRT_TUNE=0 HPFRT_TRANSPORT=auto HPFRT_WAIT=poll

# heat [WARNING]: the answer never changes, and the warning is given once.
heat() {
    run 2 examples/heat/heat 2>"$scratch/said"
    expect hottest "$hottest"
    sed -i '/libhpfrt/!d' "$scratch/said" # MPI may have warnings of its own
    if [ "$(wc -l <"$scratch/said")" -ne $# ] || grep -qv "${1:-}" "$scratch/said"; then
        fail "expected '${1:-}', and heard: $(cat "$scratch/said")"
    fi
}

# leaves_alone COMMAND...: it must not write the file.
leaves_alone() {
    local before
    before=$(stat -c '%i %s %y' "$file")
    "$@"
    [ "$(stat -c '%i %s %y' "$file")" = "$before" ] || fail "$* wrote the file"
}

is_whole() {
    [[ $(cat "$file") == 'hpfrt-tuning 1'*'plan '*' ranks=2 '*end ]] || fail "the file holds: $(cat "$file")"
}

run 2 examples/heat/heat
hottest=$(result hottest)
HPFRT_TUNE=yes refused 'HPFRT_TUNE is' 1 examples/heat/heat

export HPFRT_TUNE_FILE=$file
heat 'cannot read it'
[ ! -e "$file" ] || fail "a run that does not tune made the file"
export HPFRT_TUNE=1
heat
is_whole
leaves_alone heat
machine=$(grep '^machine ' "$file")

# The sample of format 1 must open in every release, and still name this program's plan.
sample=$srcdir/test/stored/tuning-1.txt
cp "$sample" "$file"
HPFRT_TUNE=0 leaves_alone heat 'is ignored: it is stale'
{
    printf '\357\273\277'
    awk -v machine="$machine" '{ printf "%s\r\n", /^machine / ? machine : $0 }' "$sample"
} >"$file"
leaves_alone heat
# Its sequence had deep shadows, so it is another than today's; under today's key, its choices apply.
jacobi() {
    HPFRT_TUNE=0 HPFRT_TILE_CACHE=32 run 2 bench/jacobi --size 20 --sweeps 10 --seconds 0.01
    expect verified yes
}
jacobi
expect sweeps_per_pass 2
sed 's/^sequence [0-9a-f]*/sequence bba23b361301a64e/' "$file" >"$scratch/rekeyed"
HPFRT_TUNE_FILE=$scratch/rekeyed jacobi
expect sweeps_per_pass 10
expect tile '20 x 15 x 4'

# New results join the old ones in a new file, so a reader of the old one is not disturbed.
cp "$file" "$scratch/copy"
ln "$file" "$scratch/link"
run 3 examples/heat/heat
is_whole
cmp "$scratch/link" "$scratch/copy" || fail "the file was written in place"
[ "$(grep -c '^plan ' "$file")" -gt "$(grep -c '^plan ' "$sample")" ] || fail "nothing was added"
[ "$(grep -cxFf <(grep -E '^(plan|sequence) ' "$sample") "$file")" -eq 2 ] || fail "results were lost"

# A stale or damaged file is measured afresh.
cp "$sample" "$file"
heat 'is ignored: it is stale'
grep -qxF "$machine" "$file" || fail "the stale file stayed"
sed -i '$d' "$file"
heat "stops before the line 'end'"
is_whole

# What is not ours to replace stays.
echo 'hpfrt-tuning 2' >"$file"
leaves_alone heat 'left as it is: it has format 2'
truncate -s 0 "$file"
truncate -s 1T "$file"
leaves_alone heat 'left as it is: it is not a tuning file'
rm "$file"
mkfifo "$file"
leaves_alone heat 'not a plain file'
HPFRT_TUNE_FILE=$scratch/absent/tuning heat 'was not written: cannot create it'
[ -z "$(find "$scratch" -name '*.partial')" ] || fail "a partial file was left"

# The benchmark's own checks, at a size that is no use for timing.
run 2 bench/tune --case halo --sizes 8 --seconds 0
result halo.mpi.edge8.axis0.tuned.ratio
HPFRT_TILE_CACHE=32 run 1 bench/tune --case waves --sizes 16 --seconds 0
result waves.n16.default.ratio
