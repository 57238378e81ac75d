#!/bin/bash
# Ranks that disagree are stopped and named, on every transport. A slow rank is left alone.
# The jobs mostly wait, so several run at once.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

jobs=()
finish_jobs() {
    local failed=0
    for job in "${jobs[@]}"; do
        wait "$job" || failed=1
    done
    jobs=()
    return $failed
}

# in_background COMMAND...: with a scratch folder of its own.
in_background() {
    scratch=$(mktemp -d -p "$scratch") "$@" &
    jobs+=($!)
    ((${#jobs[@]} < 4)) || finish_jobs
}

# stops RANKS MISTAKE PATTERN
stops() {
    refused "$3" "$1" test/faults/disagree "$2"
    ! grep -q '^sum' "$scratch/refusal" || fail "$2 went on after the mistake"
}

goes_on() {
    run "$1" test/faults/disagree "$2"
    expect sum 64
}

launcher=(timeout 60 "${launcher[@]}")
in_background stops 2 skip "rank 0 is in hpf_loop_run of forth.*rank 1 is in hpf_loop_run of back"
in_background stops 3 skip_local "ranks 0, 1 are in hpf_reflect of 'u' (.*after hpf_loop_run).*rank 2 is in hpf_reflect of 'u' (.*after hpf_fill)"
in_background stops 2 others_busy "rank 0 is in hpf_loop_run.*rank 1 is in hpf_reflect"
in_background stops 2 others_far_ahead "rank 0 is in hpf_reflect of 'v'.*rank 1 is in hpf_reflect of 'u'"
in_background stops 2 pending "ranks 0, 1 are in hpf_reduce_end"
in_background stops 2 bad_loop "rank 1 is in hpf_loop_run.*which fails: .*kernel is NULL"
in_background stops 3 task "wait for each other in different contexts.*rank 2 is in hpf_barrier"
in_background goes_on 3 slow_task
HPFRT_TRANSPORT=direct in_background stops 2 other_array "rank 0 is in hpf_reflect of 'u'.*rank 1 is in hpf_reflect of 'v'"
export HPFRT_TRANSPORT=mpi
in_background stops 2 steps "ranks 0, 1 are in hpf_sequence_run"
in_background stops 2 polling "rank 0 is in a plan's exchange of 'u'.*rank 1 is in a plan's exchange of 'v'"
in_background goes_on 3 slow
export HPFRT_WAIT=block
in_background stops 2 reduce_alone "rank 0 is in hpf_reflect.*rank 1 is in hpf_reduce"
in_background stops 2 other_root "ranks 0, 1 are in hpf_broadcast"
finish_jobs
