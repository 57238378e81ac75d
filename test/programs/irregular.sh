#!/bin/bash
# Every program of bench/irregular gathers and adds the right values.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

run 3 bench/irregular --side 7 --seconds 0 >/dev/null
expect check passed
result shuffled.scatter.ratio_to_by_hand
refused "--pattern" 1 bench/irregular --pattern nothing
