#!/bin/bash
# Multigrid and the Krylov methods from Fortran.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

run 2 test/solve/iterative
