#!/bin/bash
# Each directive set of --nest gives the serial program's output, with or without a GPU.
# shellcheck source=test/fc/compare.sh
. "$srcdir/test/fc/compare.sh"
cp "$srcdir"/test/fc/sets/* .
# A gfortran that was built without offloading does not know these options.
"${MPIFC:?}" -foffload-options=nvptx-none=-O -fsyntax-only large.f90 || exit 77

"$MPIFC" -w formulas.f90 nests.f90 -o serial
./serial >expected

# listed NAME LETTER COMMENT: the lines with that comment, and no others, have the letter in the margin.
listed() {
    diff <(grep -n "! $3\$" "$1.f90" | cut -d: -f1) \
        <(awk -v letter="$2" '$2 ~ "^" letter && /! (GPU|host)$/ { print $1 }' "$1.lst") ||
        fail "the lines of $1.f90 marked $3 are not those listed as $2"
}

for set in openmp openacc target; do
    echo "+ $set"
    "$fc" -w -O1 --nest=$set -c formulas.f90
    "$fc" -w -O1 --nest=$set --listing --emit nests.f90 formulas.o -o $set
    same_as_serial 2 $set
    OMP_NUM_THREADS=3 same_as_serial 1 $set
    # Without a GPU, this still keeps two copies of each array and stages between them.
    HPFRT_CHECK=1 same_as_serial 3 $set
    if [ $set = openmp ]; then
        # shellcheck disable=SC2016
        grep -q '^ *!$omp simd private(k, work, t)' nests.hpf.f90 || fail "no private variables"
    elif [ $set = target ]; then
        grep -q 'need over 128 bytes of stack' nests.lst || fail "a large stack goes to the GPU"
    else
        listed nests H host
        listed nests '[POL]' GPU
    fi
done

"$MPIFC" xacc.f90 -o serial
./serial >expected
"$fc" -xacc --listing xacc.f90 -o xacc
same_as_serial 2 xacc
HPFRT_CHECK=1 same_as_serial 2 xacc
HPFRT_CHECK=1 same_as_serial 5 xacc
listed xacc H host
listed xacc P GPU

# A module that was compiled with another set has no code for the GPU.
"$fc" -c formulas.f90
"$fc" -w -fopenacc --translate-only --listing nests.f90
grep -q "STAGED on the host, as it calls 'folded', which is not known" nests.lst ||
    fail "a nest for the GPU calls a procedure of the host's"

# The printed template is the set, also as another system saves it.
"$fc" -w --nest=openacc --translate-only nests.f90
mv nests.hpf.f90 built-in.f90
{ printf '\xef\xbb\xbf'; "$fc" --nest=openacc --print-nest | sed 's/$/\r/; s/{depth-1}/{Depth - 1}/'; } >saved
"$fc" -w --nest=saved --translate-only nests.f90
cmp built-in.f90 nests.hpf.f90

# Large local arrays must not move to the stack, as they do under -fopenmp.
"$fc" --nest=own.nest --emit large.f90 -o large
# shellcheck disable=SC2016
[ "$(grep -c '^ *!$omp parallel do collapse(2) schedule(static, 1) reduction(+:s) reduction(max:m)' \
    large.hpf.f90)" = 1 ] || fail "the user's template is not filled in"
(ulimit -s 8192 && OMP_NUM_THREADS=2 run 2 ./large)
expect totals '54 9'
sed -i 's/reduction({reductions})//' own.nest
"$fc" --nest=own.nest --translate-only --listing large.f90
grep -q "no directives, as 's' needs {reductions} in the template" large.lst ||
    fail "a reduction is left to a template without them"

# rejects MESSAGE LINE...
rejects() {
    printf '%s\n' "${@:2}" >bad
    if "$fc" --nest=bad --print-nest 2>message >/dev/null; then
        fail "accepted: $(cat bad)"
    fi
    grep -qF "$1" message || fail "expected '$1', got: $(cat message)"
}
rejects 'no section [nest]' '# nothing'
rejects 'bad:1:1: error: expected a heading' '{loops}'
rejects 'expected [options]' '[loop]'
rejects 'began on line 1' '[nest]' '{loops}' '[nest]'
rejects 'needs a line with {loops}' '[nest]' '{outer loops}'
rejects '{loops} once' '[nest]' '{loops}' '{loops}'
rejects 'a line of its own' '[nest]' 'x {loops}'
rejects 'bad:2:5: error: expected {depth}' '[nest]' '!x y{deep}' '{loops}'
rejects 'expected {depth}' '[nest]' '!x {depth' '{loops}'
rejects 'its own clause' '[nest]' '!x firstprivate({read}, {private})' '{loops}'
rejects 'no value in this section' '[nest]' '{loops}' '[routine]' '!x {depth}'
rejects '0 for a single loop' '[nest]' '!x {depth-1}' '{loops}'
rejects 'either {arrays} or {addresses}' '[nest]' '{loops}' '[device]' 'continue'
rejects 'there may be no GPU' '[nest]' '!x {arrays}' '{loops}' '[device]' 'continue'
rejects 'not plain ASCII' '[nest]' $'!\xc2\xa0x' '{loops}'
rejects 'number of bytes' '[stack]' '1 KiB'
rejects 'own or library' '[threads]' 'many'
rejects 'take no quotes' '[options]' '-I"a b"'
if "$fc" --nest=cuda large.f90 2>message; then
    fail "an unknown set is accepted"
fi
grep -q 'serial, openmp, openacc, target or a file' message || fail "it said: $(cat message)"
