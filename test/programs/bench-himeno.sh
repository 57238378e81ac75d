#!/bin/bash
# Every program of the benchmark computes the same bits, which it checks before timing them.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

run 2 bench/himeno --sizes XS --data varied --seconds 0
result XS.untiled.ratio
result XS.tiled.ratio
refused '--sizes XXL: not one of' 1 bench/himeno --sizes M,XXL
