#!/bin/bash
# Nests that wait in the queue give the serial results, and run before whatever could tell.
built=$PWD
# shellcheck source=test/fc/compare.sh
. "$srcdir/test/fc/compare.sh"
sources=$srcdir/test/fc/queue
export HPFRT_QUEUE=all HPFRT_REPORT=text:report

# calls PATTERN: the calls of the report's first row that matches.
calls() {
    awk -v row="$1" '$0 ~ row { print $1; exit }' report
}

"${MPIFC:?}" -w "$sources"/{laws,sweep,steps}.f90 -o serial
./serial >expected
for name in laws sweep steps; do
    "$fc" -w --listing -c "$sources/$name.f90"
done
[ "$(cat sweep.lst steps.lst | grep -o "never tiled: '[a-z]*" | cut -d"'" -f2 | xargs)" = 'row biased w same' ] ||
    fail "the listings name other obstacles"
"$fc" laws.o sweep.o steps.o -o steps
for ranks in 1 3; do
    same_as_serial $ranks steps
done
[ "$(calls 'tiled loop +sweep.f90:6')" -ge 20 ] || fail "all sweeps but the first few should be tiled"

"$fc" -w --no-queue "$sources"/{laws,sweep,steps}.f90 -o steps
same_as_serial 1 steps
[ -z "$(calls 'tiled loop')" ] || fail "--no-queue has tiled a nest"

"$MPIFC" "$sources/defined.f90" -o serial
./serial >expected
"$fc" -w "$sources/defined.f90" -o defined
same_as_serial 2 defined

"$MPIFC" -c "$sources/foreign.f90"
"$fc" -w "$sources/drains.f90" foreign.o -o drains
run 2 ./drains
[ "$(calls ' sequence ')" = 10 ] || fail "$(calls ' sequence ') drains instead of 10"
[ "$(calls 'tiled loop')" = 30 ] || fail "nests wait after a call of MPI"

unset HPFRT_REPORT
cd "$built"
python3 -B "$srcdir/test/fc/random_programs.py" --steps 1 2 20 1 3
