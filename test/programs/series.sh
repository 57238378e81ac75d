#!/bin/bash
# shellcheck source=test/support/programs.sh
source "${srcdir:?}/test/support/programs.sh"

# Debian's netCDF4 and xarray belong to Debian's Python, which need not be the first on the path.
"${PYTHON:-/usr/bin/python3}" "$srcdir/test/programs/series.py" "$scratch" "${launcher[@]}"
