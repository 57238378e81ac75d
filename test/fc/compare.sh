# shellcheck shell=bash
# For tests that compare a translated program with its serial form.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

fc=$PWD/tools/fc/hpfrt-fc
cd "$scratch" || exit

# same_as_serial RANKS PROGRAM: it must print what ./serial printed into `expected`.
same_as_serial() {
    "${launcher[@]}" -n "$1" "./$2" </dev/null >found || fail "$2 failed on $1 ranks"
    diff expected found || fail "$2 on $1 ranks differs from the serial program"
}

# compare SOURCE...: on 1 to 4 ranks, on threads, under the checks, and by the fallback alone.
compare() {
    echo "+ $*"
    # Where the source is standard Fortran, the translator has no part in the answer.
    "${MPIFC:?}" -w -std=legacy "$@" -o serial 2>/dev/null || "$fc" --serial -w "$@" -o serial
    ./serial >expected
    [ -s expected ] || fail "$* printed nothing"
    "$fc" -w --listing "$@" -o parallel
    for ranks in 1 2 3; do
        same_as_serial $ranks parallel
    done
    HPFRT_QUEUE=all same_as_serial 4 parallel
    OMP_NUM_THREADS=3 same_as_serial 1 parallel
    HPFRT_CHECK=1 same_as_serial 3 parallel
    "$fc" -w --fallback=all "$@" -o slow
    same_as_serial 3 slow
}
