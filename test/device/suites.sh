#!/usr/bin/env bash
# The device suite, and the models' suites with their arrays on the GPU. Skipped without one.
# TEST_JOBS chooses the jobs, and TEST_WRAPPER is a program to run each rank under.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

"${launcher[@]}" -n 1 test/device/probe </dev/null

# The models' suites hold the library itself, so its module of sorts does not lie beside them.
export LD_LIBRARY_PATH=$PWD/.libs:${LD_LIBRARY_PATH-}

# under PROGRAM: a script that runs it under the wrapper.
under() {
    printf '#!/bin/sh\nexec %s %s\n' "${TEST_WRAPPER:-}" "$1" >"$scratch/rank"
    chmod +x "$scratch/rank"
    echo "$scratch/rank"
}

for job in ${TEST_JOBS:-1 2 2-mpi 4 4-nodes-check}; do
    echo "+ $job"
    TEST_PROGRAM=$(under test/device/suites) "$srcdir/test/run-job" "$job"
    for part in halo_random movement_random operations_random indexed/random_lists_match_the_model \
        reduce/sections_reduce_and_fill_as_in_the_model reduce/copies_combine_as_in_the_model; do
        chosen=("CK_RUN_SUITE=${part%/*}")
        [[ $part != */* ]] || chosen+=("CK_RUN_CASE=${part#*/}")
        env "${chosen[@]}" TEST_MEMORY=device TEST_PROGRAM="$(under test/parallel/suites)" \
            "$srcdir/test/run-job" "$job"
    done
done

# The report lays the staging at the door of the call that needed it.
HPFRT_REPORT=text:$scratch/report CK_RUN_SUITE=device_copies CK_RUN_CASE=staging_is_counted \
    TEST_PROGRAM=test/device/suites "$srcdir/test/run-job" 1
grep -qE '^ +0 +800 B +1 +call +hpf_reduce$' "$scratch/report" || fail "$(cat "$scratch/report")"
