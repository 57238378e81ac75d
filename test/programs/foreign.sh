#!/bin/bash
# shellcheck source=test/support/programs.sh
source "${srcdir:?}/test/support/programs.sh"

# Debian's h5py and netCDF4 belong to Debian's Python, which need not be the first on the path.
"${PYTHON:-/usr/bin/python3}" "$srcdir/test/programs/foreign.py" "$scratch" "${launcher[@]}"
