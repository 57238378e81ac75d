#!/bin/bash
# The programs of examples/hpf, each of which checks its own answer, and builds without hpfrt-fc.
built=$PWD/examples/hpf
# shellcheck source=test/fc/compare.sh
. "$srcdir/test/fc/compare.sh"

for name in heat adi elimination sparse; do
    "${MPIFC:?}" -std=f2018 -Wall -Wextra -Werror "$srcdir/examples/hpf/$name.f90" -o serial
    ./serial >expected
    cp "$built/$name" "$name"
    OMP_NUM_THREADS=2 same_as_serial 1 "$name"
    same_as_serial 4 "$name"
done
sed 's/n = 280, steps = 200/n = 24, steps = 12/' "$srcdir/examples/hpf/cube.f90" >cube.f90
"$MPIFC" -std=f2018 -Wall -Wextra -Werror cube.f90 -o serial
./serial >expected
"$fc" --fallback=error cube.f90 -o cube
HPFRT_QUEUE=all HPFRT_REPORT=text:report same_as_serial 2 cube
[ "$(grep -o 'tiled loop.*' report | sort -u | wc -l)" = 2 ] || fail "the cube's nest and its copy do not share tiles"
# shellcheck disable=SC2016
sed -n '/^```fortran$/,/^```$/p' "$srcdir/README.md" | sed '1d;$d' | diff - "$srcdir/examples/hpf/cube.f90" ||
    fail "the README shows another program"

# shellcheck disable=SC2016
sed -n '/^```fortran$/,/^```$/p' "$srcdir/docs/tutorial.md" | sed '1d;$d' >drum.f90
"$fc" -O1 --fallback=error drum.f90 -o drum
run 2 ./drum
expect squares 3.2049E+02

run 3 "$built/himeno" XS 3
expect gosa 6.2297964145e-03 1e-9
run 2 "$built/himeno" XS 3 varied
expect gosa 8.8466188e+01 1e-7
expect pressure_sum 2.9183299e+04 1e-7

sources=("$srcdir"/examples/hpf/implosion/{scheme,flow,capsule,checks,implosion}.f90)
[ "$(cat "${sources[@]}" | grep -ci '^ *!HPF')" -le 12 ] || fail "the implosion has too many directives"
"$MPIFC" -std=f2018 -Wall -Wextra -Werror "${sources[@]}" -o serial
./serial 32 1 >results
expect checks_passed 9
run 2 "$built/implosion/implosion" 32
expect steps 43
expect checks_passed 10
HPFRT_CHECK=1 run 3 "$built/implosion/implosion" 32 1
expect checks_passed 9

# The sweep along z reads whole rows, and a shadow must serve it rather than a copy of the state.
HPFRT_REPORT=json:report run 2 "$built/implosion/implosion" 32 2
python3 - <<'END'
import json
rows = [row for row in json.load(open("report"))["rows"] if "flow.f90" in row["name"]]
copied = sum(row["bytes_local"]["sum"] for row in rows)
assert rows and copied < 3 * 36**3 * 5 * 8, copied
END
