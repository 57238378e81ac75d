#!/bin/bash
# The report shows a translated program's source.
# shellcheck source=test/fc/compare.sh
. "$srcdir/test/fc/compare.sh"

python3 "$srcdir/test/fc/report.py" "$fc" "${launcher[@]}"
