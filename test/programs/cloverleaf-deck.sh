#!/bin/bash
# The deck reader: every spelling of a deck gives the same fields, and a bad deck names its line.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

program=examples/cloverleaf/serial
deck=$scratch/deck.in
gas='state 1 density=0.2 energy=1.0'
region='state 2 density=1.0 energy=2.5 xvel=-0.25 geometry=rectangle xmin=0.0 xmax=5.0 ymin=0.0 ymax=3.0'
mesh='x_cells=12 y_cells=7 xmax=10.0 ymax=8.0 max_timestep=0.04 end_step=6'
plain="*clover\n$gas\n$region\n$mesh\n*endclover\n"

# try TEXT: run a deck given with printf's escapes.
try() {
    printf '%b' "$1" >"$deck"
    $program --input "$deck" >"$scratch/results" 2>"$scratch/said"
}

said() {
    grep -qF -e "$1" "$scratch/said" || fail "wanted \"$1\", got: $(cat "$scratch/said")"
}

# same TEXT [WARNING]: it reads like the plain deck, in silence unless a warning is named.
same() {
    try "$1" || fail "$1: $(cat "$scratch/said")"
    expect checksum "$reference"
    if [ $# -eq 2 ]; then said "$2"; else [ ! -s "$scratch/said" ] || fail "$(cat "$scratch/said")"; fi
}

bad() {
    ! try "$1" || fail "this deck ran: $1"
    said "$2"
}

# with LINE: the plain deck with one more line, the fifth.
with() {
    printf '%s\n' '*clover' "$gas" "$region" "$mesh" "$1" '*endclover'
}

try "$plain"
reference=$(result checksum)
try "$(with 'timestep_rise=0.3')"
[ "$(result checksum)" != "$reference" ] || fail "the checksum does not follow the deck"

same "\xef\xbb\xbf${plain//\\n/\\r\\n}"
same "${plain//\\n/\\r}"
same "*CLOVER ignored\n\n${region^^}\n\t${gas//=/,}\xc2\xa0\0\n${mesh//=/ = } ! x_cells=3\n; y_cells=3"
same "*clover\n$gas\n${region// /\\xc2\\xa0}\n$mesh"
same "x_cells=3\n*other\n*clover\n$gas\n$region\n$mesh\n*inner\ny_cells=3\n*endinner\n*endclover\nx_cells=4"
same "*select: a\n*clover\n$gas\n$region\n*a\n$mesh\n*enda\n*endclover\n*clover\nx_cells=3"
same "*clover\n$gas\n${region/ xmin/ \\\\ dropped\\n xmin}\n${mesh/=12/\\n\\n12}"
same "$(with 'xmax=+10 ymax=.8d1 max_timestep=4.0-2 timestep_rise=15E-1 initial_timestep=1.e-1')"
same "$(with 'x_cells=5 x_cells=+12 tiles_per_chunk 4 profiler_on use_c_kernels')"
same "$(with 'x_cells=5 profiler_on=1 use_c_kernels 0 x_cells=12')"
same "$(with 'test_problem 66')" "line 5: warning: test_problem 66 is not one of 1 to 5"
expect checks_passed 0
same "$(with 'test_problem -1')" "so the result is not checked"
same "$(with 'x_cell=20')" "line 5: warning: 'x_cell' is no keyword"
same "$(with '# end_step=6')" "line 5: warning: '#' begins no comment"
same "$(with 'end_step=00000069')" "line 5: warning: an integer has at most 7 characters"
same "$(with "$(printf '%100s' '')x_cells=3")" "line 5: warning: 'x_cells 3' lies past column 100"
same "${plain/$gas/$gas x_cells=3}" "line 2: warning: 'x_cells' is no keyword of a state"

try "*clover\n$gas\n"
expect mass 2000 1e-14
expect steps 14

# A point paints the one cell whose corner it names, after the shift by a hundredth of a cell.
try "*clover\n$gas\nstate 2 density=1 energy=0.2 geometry=point xmin=-0.1 ymin=-0.1\nend_step=1"
expect mass 2080 1e-14
# A region beyond a wall sets the velocity of the wall's nodes: 10 cells of 0.5 * 20 * (2^2 / 2).
try "*clover\n$gas\nstate 2 density=9 yvel=2 geometry=rectangle xmin=-10 xmax=0 ymin=0 ymax=100"
read -r _ _ _ mass _ _ _ kinetic _ < <(result summary)
[ "$mass $kinetic" = "2.0000e+03 2.0000e+02" ] || fail "mass $mass, kinetic energy $kinetic"

bad "$(with 'x_cells=4.0')" "line 5: x_cells needs an integer, not '4.0'"
bad "$(with 'y_cells=0')" "line 5: y_cells must be positive"
bad "$(with 'xmax=1.0.0')" "line 5: xmax needs a finite number"
bad "$(with 'xmax=1e999')" "line 5: xmax needs a finite number"
bad "$(with 'xmax=2,5')" "line 5: the number 5 belongs to no keyword"
bad "$(with 'xmin=\xe2\x88\x921.0')" "line 5: write a minus sign"
bad "$(with 'xmax=-1')" "line 5: xmax (-1) must be above xmin (0)"
bad "$(with 'end_time')" "line 5: end_time has no value"
bad "$(with 'profiler_on=1 xmax=2,5')" "line 5: the number 5 belongs to no keyword"
bad "$(with "$(printf '%94s' '')xmax=10.0")" "line 5: a line ends at column 100"
bad "$(with "$gas")" "line 5: state 1 was already defined on line 2"
bad "$(with 'state 0')" "line 5: states are numbered from 1"
bad "$(with "${region/2/4}")" "line 5: there is a state 4 but no state 3"
bad "$(with 'state 3 density=1')" "line 5: state 3 has no geometry"
bad "$(with 'state 3 density=0')" "line 5: density must be positive"
bad "$(with 'state 3 density=1 geometry=square')" "line 5: geometry is rectangle, circle or point"
bad "$(with 'state 3 density=1 geometry=circle xmin=1 ymin=1')" "line 5: state 3 has no radius"
bad "$(with '*endother')" "line 5: *endother does not close *clover"
bad "*clover\n$mesh\n" "defines no state"
bad "$gas\n" "no line begins with *clover"
bad "\xff\xfe*\0c\0" "this is UTF-16"
bad "$(with 'max_timestep=1e-8')" "small timestep"
head -c 1048577 /dev/zero | tr '\0' '\n' >"$deck"
! $program --input "$deck" 2>"$scratch/said" || fail "a deck past the limit ran"
said "at most 1048576 bytes"
