#!/bin/bash
# Libraries that were built for one prefix install under another, as after ./quickstart.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

# A copy of what linking needs, since other tests are using the build folder.
build=$scratch/build
mkdir "$build"
linked=(lib/fortran lib/fc lib/solve/fortran lib/device/ops/{.libs/,}radix_sort.{lo,o})
mapfile -t up_to_date < <(find "${linked[@]}" -name '*.lo' 2>/dev/null)
mapfile -t parts < <(find .libs lib/.libs lib/solve/{.libs,libsolve.la} "${linked[@]}" ! -type d \
    \( -name 'lib*' -o -name '*.lo' -o -name '*.o' \) 2>/dev/null)
cp -a --parents libtool libhpfrt*.la lib/libcore.la lib/installed-in "${parts[@]}" "$build"
# This line is all that configure --prefix changes in it.
sed "s,^prefix = .*,prefix = $scratch/other,; s,^libdir = .*,libdir = \${prefix}/lib," Makefile \
    >"$build/Makefile"

unset MAKEFLAGS
up_to_date+=(lib/libcore.la lib/solve/libsolve.la lib/{fortran/hpfrt,fc/hpfrt_fc}.mod config.status)
up_to_date+=("$(sed -n 's/^srcdir = //p' Makefile)/Makefile.in")
make -s -C "$build" "${up_to_date[@]/#/--old-file=}" install-libLTLIBRARIES
for library in "$scratch"/other/lib/*.la; do
    grep -qx "libdir='$scratch/other/lib'" "$library" || fail "$library names another folder"
done

# The translator has the libraries' folder compiled in.
if [ -x tools/fc/hpfrt-fc ]; then
    make -n --what-if=lib/installed-in tools/fc/hpfrt-fc >"$scratch/commands"
    grep -q 'tools/fc/main\.c' "$scratch/commands" || fail "hpfrt-fc would keep the old prefix"
fi
