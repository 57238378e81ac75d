#!/bin/bash
# Both forms of every idiom give the same answers.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

run 2 bench/idioms --small --seconds 0 >/dev/null
expect check passed
refused "no idiom" 1 bench/idioms --case nothing
