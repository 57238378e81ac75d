# shellcheck shell=bash
# For tests of whole programs, which run from the build folder.
set -euo pipefail

srcdir=${srcdir:?must name the top of the source}
export OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive
# Sequences tile only arrays that outgrow the cache.
export HPFRT_TILE_CACHE=8
read -ra launcher <<<"${MPIEXEC:-mpiexec.mpich}"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAIL: $*" >&2
    exit 1
}

# run RANKS PROGRAM ARGUMENTS...: it must succeed. Its results stay for `result`.
run() {
    echo "+ $*"
    "${launcher[@]}" -n "$@" </dev/null | tee "$scratch/results" || fail "$* did not succeed"
}

# refused PATTERN RANKS PROGRAM ARGUMENTS...: it must fail, and say PATTERN.
refused() {
    local pattern=$1
    shift
    if "${launcher[@]}" -n "$@" </dev/null >"$scratch/refusal" 2>&1; then
        fail "$* succeeded"
    fi
    grep -qe "$pattern" "$scratch/refusal" || fail "$* said: $(cat "$scratch/refusal")"
}

# result KEY: the value that the last run printed.
result() {
    sed -n "s/^$1 = //p" "$scratch/results" | grep . || fail "no result called $1"
}

# expect KEY VALUE [RELATIVE_TOLERANCE]
expect() {
    local found
    found=$(result "$1")
    if [ $# -eq 2 ]; then
        [ "$found" = "$2" ] || fail "$1 is $found, not $2"
    else
        [[ $found =~ ^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$ ]] || fail "$1 is $found, not a number"
        awk -v a="$found" -v b="$2" -v t="$3" 'BEGIN { exit !((a - b) ^ 2 <= (t * b) ^ 2) }' ||
            fail "$1 is $found, not within $3 of $2"
    fi
}
