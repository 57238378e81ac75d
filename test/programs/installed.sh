#!/bin/bash
# With the copy of libhpfrt that PATH, pkg-config and CMake find, a user's programs build and run: in C,
# in Fortran and with directives. tools/check-packages runs this.
MPIEXEC=$(pkg-config --variable=mpiexec hpfrt)
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

cd "$scratch"
cp "$srcdir"/test/programs/{ring.c,user/*} .
translator=$(pkg-config --variable=translator hpfrt-fortran)

# try FOLDER: its three programs give the right answers.
try() {
    run 2 "$1/C-shared"
    expect cells "1 2 1 2 1"
    expect version "$(pkg-config --modversion hpfrt)"
    for program in Fortran-shared directives; do
        run 2 "$1/$program"
        expect sum 385
        expect ranks 2
    done
}

read -ra flags < <(pkg-config --cflags --libs hpfrt-native)
"$(pkg-config --variable=mpicc hpfrt)" ring.c "${flags[@]}" -o C-shared
read -ra flags < <(pkg-config --cflags --libs hpfrt-fortran hpfrt-native)
"$(pkg-config --variable=mpifc hpfrt-fortran)" squares.f90 "${flags[@]}" -o Fortran-shared
"$translator" directives.f90 -o directives
try .

cmake -S . -B project -DLANGUAGES='C;Fortran' -DKINDS=shared
cmake --build project
FC=$translator cmake -S . -B translated -DLANGUAGES=Fortran -DDIRECTIVES=ON
cmake --build translated
cp translated/directives project
try project

run 2 hpfrt-impact3d --problem sod
hpfrt-explain --bounds 10 --ranks 4 | grep -x 'owned_min = 1'
