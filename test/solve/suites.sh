#!/bin/bash
# The suites of libhpfrt_solve, on a few of the jobs that test/run-job knows.
set -euo pipefail

for job in 1 2 3-mpi 4-check; do
    TEST_PROGRAM=test/solve/suites "${srcdir:?}/test/run-job" "$job"
done
