#!/bin/bash
# XcalableMP: programs against their serial forms or known values, and what is refused.
# shellcheck disable=SC2016 # directives have a dollar sign
# shellcheck source=test/fc/compare.sh
. "$srcdir/test/fc/compare.sh"
sources=$srcdir/test/fc/xmp

"${MPIFC:?}" -std=f2018 -Wall -Wextra -Werror "$srcdir/examples/xmp/wave.f90" -o serial
./serial >expected
"$fc" "$srcdir/examples/xmp/wave.f90" -o wave
same_as_serial 3 wave

"$MPIFC" -w "$sources/serial.f90" -o serial
./serial >expected
"$fc" -w -fcheck=bounds --listing --emit "$sources/serial.f90" -o parallel
for ranks in 1 2 4 5; do
    same_as_serial $ranks parallel
done
OMP_NUM_THREADS=3 same_as_serial 2 parallel
[ "$(grep -c '>>> parallel in' serial.lst)" -ge 8 ] || fail "too few loops are parallel nests"
grep -q 'hpff_strip' serial.hpf.f90 || fail "no divisions were taken out of their loop"
"$fc" -w --fallback=all "$sources/serial.f90" -o slow
same_as_serial 3 slow

"$fc" -w -c "$sources/checks.f90"
"$fc" -w -c "$sources/callee.f"
"$fc" -w "$sources/nodes.f90" checks.o callee.o -o nodes
run 4 ./nodes
expect reported_by 3

"$fc" -w "$sources/own_mpi.f90" -o own_mpi
run 3 ./own_mpi
expect nodes 22

"$fc" -w "$sources/faults.f90" -o faults
refused 'faults.f90:7: NODES needs 2 nodes, but the job has 1' 1 ./faults none
refused "faults.f90:20: node 1 uses index 8 in dimension 1 of 'a', which it does not" 2 ./faults element
refused "faults.f90:23: node 1 uses index 6 in dimension 1 of 'a'" 2 ./faults nest
refused "faults.f90:29: node 1 uses index 6 in dimension 1 of 'a'" 2 ./faults ordered
refused "'open' is used before its TEMPLATE_FIX" 2 ./faults unfixed
refused "the blocks of 'open' hold 7 of its 8 indices" 2 ./faults sizes
refused "'late' lands on 1:8 of a template with the bounds 1:7" 2 ./faults outside
refused "a task communicates 'a', which lies on other nodes too" 2 ./faults task
refused 'the subscript 1:3 is outside the bounds 1:2' 2 ./faults node
refused 'the left side of this GMOVE has elements outside its task' 2 ./faults gmove
refused 'is in hpf_finalize' 2 ./faults stop
refused 'ERROR STOP alone' 2 ./faults error

# wrong LINE CAUSE TEXT...: the lines of a program, from its eighth.
wrong() {
    printf '%s\n' 'real a(8), c(8), x(8)' '!$xmp nodes p(2)' '!$xmp template t(8), r(8)' \
        '!$xmp distribute t(block) onto p' '!$xmp distribute r(cyclic) onto p' \
        '!$xmp align a(i) with t(i)' '!$xmp align c(i) with r(i)' "${@:3}" 'end' >p.f90
    if "$fc" --translate-only p.f90 2>said; then fail "accepted: ${*:3}"; fi
    grep -qe "^p.f90:$1:[0-9]*: error: .*$2" said || fail "not line $1, $2, but: $(cat said)"
}

wrong 8 'coarrays are not supported' 'real y[*]'
wrong 8 "'local_alias' belongs to the local view" '!$xmp local_alias x => a'
wrong 8 'this is XMP/C' '#pragma xmp barrier'
wrong 8 'square brackets are XMP/C' '!$xmp barrier on p[0]'
wrong 8 "is HPF's, but that on line 2 is XcalableMP's" '!HPF$ DISTRIBUTE x(BLOCK)'
wrong 8 'distributes only templates' '!$xmp distribute x(block) onto p'
wrong 8 'a shadow in a cyclic dimension' '!$xmp shadow c(1)'
wrong 8 'mapped components are not supported' '!$xmp align s%y(i) with t(i)'
wrong 9 "'u' is distributed in 2 dimensions, but 'p' has 1" '!$xmp template u(4, 4)' \
    '!$xmp distribute u(block, block) onto p'
wrong 8 "'reflekt' is no directive" '!$xmp reflekt (a)'
wrong 8 "'x' is not the name of an aligned array" '!$xmp reflect (x)'
wrong 8 'must come just before a DO' '!$xmp loop on t(i)' 'x = 0'
wrong 8 "no subscript of 't' has an index" '!$xmp loop on t(j)' 'do i = 1, 8' 'end do'
wrong 8 "the reduction 'iand' does not take the type" '!$xmp reduction (iand:x)'
wrong 9 "needs its 'end task'" '!$xmp task on p(1)'
wrong 9 'this leaves the task' '!$xmp task on p(1)' 'go to 1' '!$xmp end task' '1 continue'
wrong 9 'GMOVE takes a plain copy' '!$xmp gmove' 'x = a + 1'
wrong 15 'has pointer or allocatable components' 'type base' 'real, allocatable :: v(:)' 'end type' \
    'type, extends(base) :: more' 'end type' 'type(more) y' 'x = 0' '!$xmp bcast (y)'
wrong 8 'needs ARRAY or GMOVE' 'x = c'
wrong 9 'takes scalars, sections and elemental functions' '!$xmp array on t' 'a = cshift(a, 1)'
wrong 8 'takes whole aligned arrays' 'call xmp_sort_up(a, x)'

echo '#pragma xmp nodes p[2]' >p.c
if "$fc" -c p.c 2>said; then fail "XMP/C was compiled as plain C"; fi
grep -q '^p.c:1:1: error: this is XMP/C' said || fail "XMP/C is not named: $(cat said)"
