#!/bin/bash
# Every program of the benchmark computes the same bits, which it checks before timing them.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

run 2 bench/impact3d --by-hand 10,36 --manual 12 --scalar 12 --scaling 12 --memory 12 \
    --roofline 12 --seconds 0
for key in {by-hand.36,manual.12,scalar.12,memory.12}.ratio scaling.12.{threads,ranks}_ratio \
    roofline.12.share_of_{peak,divider,memory}; do
    result "$key"
done
refused '--by-hand 7: not even' 1 bench/impact3d --by-hand 7
