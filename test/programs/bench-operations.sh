#!/bin/bash
# Every program of bench/operations gets the right results, at sizes that nothing divides.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

run 2 bench/operations --elements 70001 --keys 300007 --side 301 --seconds 0 >/dev/null
expect check passed
result sum.reproducible_cost
refused "--case" 1 bench/operations --case nothing
