#!/bin/bash
# Random programs print what their serial forms print.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

python3 -B "$srcdir/test/fc/random_programs.py" 1 1 50 1 4
python3 -B "$srcdir/test/fc/random_programs.py" 2 1 50 2 3
