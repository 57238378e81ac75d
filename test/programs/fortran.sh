#!/bin/bash
# `use hpfrt` on several rank counts, and what the compiler must refuse.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

for ranks in 1 2 3; do
    OMP_NUM_THREADS=$((ranks == 1 ? 3 : 1)) run $ranks test/fortran/suites "$scratch"
    expect ranks $ranks
    expect failed 0
done
HPFRT_REPORT=text:$scratch/report run 2 test/fortran/suites "$scratch"
for row in 'region  *three steps' 'loop  *neighbours' 'plan  *named in Fortran'; do
    grep -q "$row\$" "$scratch/report" || fail "the report has no $row"
done
refused 'hpf_fill: value is real(real32), not real(real64)' 2 test/fortran/suites --without-stat
refused 'hpf_into: the variable is empty or not contiguous' 1 test/fortran/suites --into-a-row
ulimit -c 0
refused 'holds HPF_INT64, of 8 bytes, but is taken as real(real64)' 1 test/fortran/suites --wrong-field
refused 'is integer(int32), but the loop declares real(real32)' 1 test/fortran/suites --wrong-partial

# compiles STATEMENT
compiles() {
    cat >"$scratch/try.f90" <<END
use hpfrt
type(hpf_map) :: map
type(hpf_array) :: array
type(hpf_scalars) :: set
real, target :: a(20, 3)
real :: untargeted(20, 3)
$1
end
END
    $MPIFC -Ilib/fortran -fsyntax-only "$scratch/try.f90" 2>"$scratch/said"
}

compiles 'call hpf_array_wrap(map, a(1:20:2, :), array); set = hpf_into(a(2, 1), HPF_SUM)' ||
    fail "a section is refused: $(cat "$scratch/said")"
for temporary in 'a + 1' '(a)' 'a([1, 5], :)' 'transpose(a)' untargeted; do
    ! compiles "call hpf_array_wrap(map, $temporary, array)" || fail "$temporary can be wrapped"
done
! compiles 'set = hpf_into(2 * a, HPF_SUM)' || fail "an expression can be reduced into"
