#!/bin/bash
# What cannot be translated is refused with its place, its line and its cause.
# shellcheck source=test/fc/compare.sh
. "$srcdir/test/fc/compare.sh"

# rejected FILE PLACE CAUSE [OPTION...]: a place is line:column.
rejected() {
    local status=0
    "$fc" --translate-only "${@:4}" "$1" 2>said || status=$?
    [ $status -eq 1 ] || fail "$3: the status is $status, and it said: $(cat said)"
    grep -qe "^$1:$2: error: .*$3" said || fail "not $1:$2, $3, but: $(cat said)"
}

# wrong PLACE CAUSE LINE...: the lines of a program, from its third.
wrong() {
    printf '%s\n' 'program p' 'real a(8), b(8, 8), x' "${@:3}" 'end' >p.f90
    rejected p.f90 "$1" "$2"
}

block='!HPF$ DISTRIBUTE a(BLOCK)'
wrong '3:[0-9]*' "'c' is not declared as an array" '!HPF$ DISTRIBUTE c(BLOCK)'
wrong '3:[0-9]*' "'b' has 2 dimensions, but the directive gives 1" '!HPF$ DISTRIBUTE b(BLOCK)'
wrong 3:20 'expected \*, BLOCK, CYCLIC' '!HPF$ DISTRIBUTE a(BLOCKS)'
grep -qxF '    3 | !HPF$ DISTRIBUTE a(BLOCKS)' said || fail "the line is not shown"
grep -qxF '      |                    ^' said || fail "the column is not marked"
wrong '3:[0-9]*' "no PROCESSORS directive declares 'q'" "$block ONTO q"
wrong '3:[0-9]*' 'aligned with itself' '!HPF$ ALIGN a(i) WITH a(i)'
wrong '4:[0-9]*' 'both distributed and aligned' "$block" '!HPF$ ALIGN a(i) WITH b(i, 1)'
wrong '4:[0-9]*' 'not DYNAMIC' "$block" '!HPF$ REDISTRIBUTE a(CYCLIC)'
wrong '4:[0-9]*' "'a' has 1 dimensions, but 2 subscripts" "$block" 'a(1, 2) = 0'
wrong '[34]:[0-9]*' 'EQUIVALENCE of the mapped array' "$block" 'equivalence (a(1), x)'
wrong '[34]:[0-9]*' 'INDEPENDENT must come just before' '!HPF$ INDEPENDENT' 'x = 1'
wrong '3:[0-9]*' 'coarrays are not supported' 'real c[*]'
wrong '[34]:[0-9]*' "needs its 'end do'" 'do i = 1, 8'
wrong 3:19 'this parenthesis is not closed' '!HPF$ DISTRIBUTE a(BLOCK'
wrong '3:[0-9]*' 'has no end' "print *, 'open"
wrong 3:9 'cannot open the included file absent.h' "include 'absent.h'"
wrong 3:9 'include one another over 200 deep' "include 'p.f90'"
wrong 3:1 'needs the preprocessor' '#define N 8'
wrong '3:[0-9]*' "this bound of 'c' does not go with" 'real c(:, 8)'
wrong '4:[0-9]*' "'c' needs bounds, or must be ALLOCATABLE" 'real c(:)' '!HPF$ DISTRIBUTE c(BLOCK)'
printf '%s\n' 'module m' 'nonsense' 'use m' end >p.f90
rejected p.f90 3:1 'USE must come before'

echo 'program p' >p.f
rejected p.f 1:1 'for free form, name the file .f90'
printf '%s\n' 'real a(8)' "$block" 'a = 1' 'call unknown(transfer(a, 1, 8))' end >p.f90
"$fc" --translate-only p.f90 2>said
grep -q '^p.f90:4:[0-9]*: warning: ' said || fail "no warning of a whole copy: $(cat said)"
rejected p.f90 '4:[0-9]*' 'which --fallback=error forbids' --fallback=error

# The limits.
repeated() { awk -v times="$1" -v text="$2" 'BEGIN { while (times-- > 0) printf text }'; }
wrong '3:[0-9]*' 'nested at most 200 deep' "x = $(repeated 5000 '(')1$(repeated 5000 ')')"
wrong '3:[0-9]*' 'chain at most 4000 operations' "x = 1$(repeated 50000 +x)"
wrong '[0-9]*:[0-9]*' 'nested at most 200 deep' "$(repeated 5000 'if (x > 0) then\n')"
printf 'e\0n\0d\0' >p.f90
"$fc" --translate-only p.f90 2>said && fail "UTF-16 was translated"
grep -q 'save it as UTF-8' said || fail "UTF-16: $(cat said)"

# The compiler's own errors name the user's file and line.
printf '%s\n' 'implicit none' 'real a(8)' "$block" 'a = 1' 'undeclared = sum(a)' end >p.f90
"$fc" -c p.f90 2>said && fail "an undeclared variable was compiled"
grep -q '^p.f90:5:' said || fail "the compiler said: $(cat said)"
