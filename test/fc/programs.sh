#!/bin/bash
# Each program in programs/ prints what its serial form prints.
# shellcheck source=test/fc/compare.sh
. "$srcdir/test/fc/compare.sh"

for source in "$srcdir"/test/fc/programs/*.f*; do
    compare "$source"
done

# The nests that must be parallel are, or the answers above would prove little.
for listing in nests.lst arrays.lst; do
    grep -q '^S  serial *0$' $listing || fail "$listing has a serial statement"
done
grep -q '^O  pipelined *2$' nests.lst || fail "the recurrences are not pipelined"
[ "$(grep -c 'parallel in i; home b(i)$' work_arrays.lst)" = 2 ] ||
    fail "a work array keeps a loop serial"
