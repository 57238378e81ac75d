#!/usr/bin/env bash
# The flow example on the GPU: the host's results, and no array on its way there. Skipped without one.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

"${launcher[@]}" -n 1 test/device/probe </dev/null

moved_in_steps() {
    "${PYTHON:-/usr/bin/python3}" -c 'import json, sys
step, = (row for row in json.load(sys.stdin)["rows"] if row["name"] == "step")
print(step["bytes_from_device"]["sum"] + step["arrays_staged"]["sum"])' <"$scratch/report"
}

program=examples/flow/flow
for problem in decay channel; do
    options=(--problem "$problem" --size 20 --steps 4)
    run 1 $program "${options[@]}"
    energy=$(result energy)
    for solver in fft multigrid; do
        HPFRT_REPORT=json:$scratch/report run 1 $program "${options[@]}" --solver $solver --device
        expect energy "$energy" 1e-7
        [ "$(moved_in_steps)" = 0 ] || fail "with $solver, the steps move arrays to the host"
    done
    run 2 $program "${options[@]}" --solver multigrid --device
    expect energy "$energy" 1e-7
done
