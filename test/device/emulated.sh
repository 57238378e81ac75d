#!/usr/bin/env bash
# With the host as their GPU: the loops of solver_loops.c, HPF's operations, and the GPU's part of the
# report.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

export TEST_PROGRAM=test/device/emulated
[ -x $TEST_PROGRAM ] || exit 77
export LD_LIBRARY_PATH=$PWD/test/device/emulator${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
CK_RUN_SUITE=device_solver_loops "$srcdir/test/run-job" 1
"$srcdir/test/run-job" 2
CK_RUN_SUITE=operations_random TEST_MEMORY=device TEST_PROGRAM=test/parallel/suites \
    "$srcdir/test/run-job" 2
CK_RUN_CASE=lines_go_there_and_back_through_scratch "$srcdir/test/run-job" 3-mpi

export CK_RUN_CASE=graphs_replay_the_steps_of_a_sequence
HPFRT_REPORT=json:$scratch/report HPFRT_TRACE=$scratch/trace \
    NVTX_INJECTION64_PATH=$PWD/test/device/emulator/libcuda.so.1 "$srcdir/test/run-job" 1 >"$scratch/ranges"
"${PYTHON:-/usr/bin/python3}" "$srcdir/test/device/gpu_times.py" "$scratch/report" "$scratch/trace"
counts=$(for line in 'open spread$' 'open ' 'close$'; do grep -c "^$line" "$scratch/ranges"; done | xargs)
[ "$counts" = "103 206 206" ] || fail "the ranges number $counts"
