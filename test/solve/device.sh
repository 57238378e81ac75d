#!/bin/bash
# The direct solvers' suites with their arrays on the GPU. Skipped without one.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

"${launcher[@]}" -n 1 test/device/probe </dev/null
for job in 1 2; do
    for suite in fft lines poisson direct_refusals; do
        CK_RUN_SUITE=$suite TEST_MEMORY=device TEST_PROGRAM=test/solve/suites "$srcdir/test/run-job" $job
    done
done
