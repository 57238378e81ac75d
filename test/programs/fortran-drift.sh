#!/bin/bash
# The headers and the Fortran modules say the same.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

bind=$srcdir/tools/bind-fortran
plain=$srcdir/lib/fortran/hpfrt_c.f90
library=$PWD/.libs
"$bind" check || fail "the modules have drifted from the headers"
"$srcdir/tools/list-fortran" check || fail "the manual has drifted from the modules"

# The linker's list of calls owes nothing to that tool's reading of the headers.
if [ -e "$library/libhpfrt.so" ]; then
    grep -oP 'HPF_API \w+ \K\w+' "$srcdir/include/hpfrt/extension.h" >"$scratch/for-c"
    nm -D --defined-only "$library/libhpfrt.so" | awk '{ print $3 }' |
        grep -vx 'hpf_init\|hpf_map_comm\|hpf_file_hints' | grep -vxFf "$scratch/for-c" | sort >"$scratch/exported"
    sed -n '/^  interface/,$p' "$plain" | grep -oP '^ +(function|subroutine) \K\w+' | sort |
        diff "$scratch/exported" - || fail "exported (<) and bound (>) calls differ"
fi

# Each compiler lists its own constants, sizes and offsets.
cd "$scratch"
"$bind" probe-c >probe.c
"$bind" probe-fortran >probe.f90
$MPICC -I"$srcdir/include" probe.c -o probe-c
$MPIFC -fsyntax-only "$plain"
$MPIFC -O0 probe.f90 -o probe-fortran
./probe-c >from-c
grep -qx 'hpf_range%step at 16' from-c || fail "the probe lists no offsets"
./probe-fortran | diff from-c - || fail "C (<) and Fortran (>) differ"

# hpfrt_c was not compiled to an object, and needs none.
if [ -e "$library/libhpfrt.so" ]; then
    $MPIFC "$srcdir/test/fortran/plain.f90" -L"$library" -Wl,-rpath,"$library" -lhpfrt -o plain
    run 2 ./plain
    expect sum 30.0
    ! readelf -d "$library/libhpfrt.so" | grep gfortran || fail "libhpfrt needs libgfortran"
fi
