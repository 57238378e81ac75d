#!/usr/bin/env bash
# Translated programs give the host's answers on a GPU, and Himeno's arrays stay there.
# Skipped without a GPU, or without a compiler that offloads to it.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

[ -x test/device/implosion-hpf-openacc ] || exit 77
"${launcher[@]}" -n 1 test/device/probe </dev/null
# The driver's compiler would fuse multiply-adds, and Himeno's residual would show that.
export GOMP_NVPTX_JIT=${GOMP_NVPTX_JIT--O0}

# crossed: the bytes that the last run's report saw go between the two memories, and its staged arrays.
crossed() {
    python3 -c 'import json, sys
row = json.load(open(sys.argv[1]))["rows"][0]
assert row["name"] == "whole run"
print(sum(row[key]["sum"] for key in ("bytes_to_device", "bytes_from_device", "arrays_staged")))' \
        "$scratch/report"
}

export HPFRT_REPORT=json:$scratch/report
for ranks in 1 2; do
    for set in openacc target; do
        run $ranks test/device/himeno-hpf-$set XS 3 varied 2>"$scratch/messages"
        ! grep 'the nests run on the host' "$scratch/messages" || fail "$set found no GPU"
        expect gosa 8.8466188188E+01 1e-9
        expect pressure_sum 2.9183299210E+04 1e-9
        [ "$(crossed)" = 0 ] || fail "arrays of Himeno crossed to the host"
    done
    run $ranks test/device/implosion-hpf-openacc 32
    expect checks_passed 10
    [ "$(crossed)" -gt 0 ] || fail "the report does not show the implosion's staged nests"
done
