#!/bin/bash
# An installed copy is whole, exports only its own names, and builds C, C++ and Fortran programs far
# from this tree: shared and static, through pkg-config and through CMake.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

build=$PWD
root=$scratch/root
unset MAKEFLAGS
make -s install DESTDIR="$root"
static=$(./libtool --config | sed -n 's/^build_old_libs=//p' | head -n 1)

module=$(find "$root" -name hpfrt.pc | grep .) || fail "hpfrt.pc is not installed"
ask() {
    PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_ALLOW_SYSTEM_CFLAGS=1 PKG_CONFIG_ALLOW_SYSTEM_LIBS=1 \
        PKG_CONFIG_LIBDIR=${module%/*} pkg-config "$@"
}
lib=${module%/pkgconfig/*}
include=$(ask --cflags-only-I hpfrt | sed 's/^-I//; s/ .*//')
read -ra compiler < <(ask --variable=mpicc hpfrt | sed "s,^$root,,")
read -ra cflags < <(ask --cflags hpfrt)
for file in "$lib/libhpfrt.so" "$include/hpfrt.h"; do
    [ -e "$file" ] || fail "${file#"$root"} is not installed"
done
programs=()
if grep -qx 'BUILD_PROGRAMS_TRUE=..' config.log; then
    programs=(hpfrt-explain)
    ! grep -qx 'HAVE_FORTRAN_TRUE=..' config.log || programs+=(hpfrt-fc)
    programs+=(hpfrt-impact3d)
fi
installed=$(find "$root" -path '*/bin/*' -printf '%f\n' | sort | xargs)
[ "$installed" = "${programs[*]}" ] || fail "the programs installed: $installed"
bin=$(find "$root" -type d -name bin)
if [ ${#programs[@]} -gt 0 ]; then
    "$bin/hpfrt-explain" --bounds 10 --ranks 4 | grep -x 'owned_min = 1' || fail "hpfrt-explain does not run"
    LD_LIBRARY_PATH=$lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} run 2 "$bin/hpfrt-impact3d" --version
    expect version "$(ask --modversion hpfrt)"
    for option in hdf5 papi cuda; do
        expect $option "$(grep -qx "HAVE_${option^^}_TRUE=''" config.log && echo yes || echo no)"
    done
fi
! readelf -d "$lib/libhpfrt.so" | grep -iE 'NEEDED.*(blas|blis|mkl|fortran)' ||
    fail "every program would load the BLAS"

# The library exports what the headers declare, and nothing else.
cat "$include"/hpfrt/*.h | tr '\n' ' ' | grep -oP 'HPF_API [^(;#]*?\b\Khpf_\w+(?=\()' |
    sort -u >"$scratch/declared"
nm -D --defined-only "$lib/libhpfrt.so" | awk '{ print $3 }' | sort >"$scratch/exported"
grep -qx hpf_init "$scratch/declared" || fail "found no declarations"
diff "$scratch/declared" "$scratch/exported" || fail "declared (<) and exported (>) names differ"

cd "$scratch"
strict=(-std=c11 -pedantic -Wall -Wextra -Werror "${cflags[@]}")
find "$include/hpfrt" -name '*.h' ! -name 'nest_*' ! -name '*_cuda.h' -print0 |
    xargs -0 "${compiler[@]}" "${strict[@]}" -Wno-pedantic -Wno-unused-command-line-argument \
        -Wno-unused-function -fopenmp -fsyntax-only -x c ||
    fail "a header does not stand alone"
cp "$srcdir"/test/programs/{ring.c,user/*} .

languages=(C CXX)
! grep -qx 'HAVE_FORTRAN_TRUE=..' "$build/config.log" || languages+=(Fortran)
kinds=(shared)
if [ "$static" = yes ]; then
    kinds+=(static)
    # An archive cannot hide its internal names, but they too must keep out of the user's way.
    nm -g --defined-only "$lib/libhpfrt.a" >archived
    # NVTX's are weak, to be shared with the program's own copy.
    ! awk 'NF == 3 && !($2 ~ /[VW]/ && tolower($3) ~ /nvtx/) { print $3 }' archived |
        grep -vE '^(hpfi?_|\.gomp_|__odr_asan)' ||
        fail "libhpfrt.a defines foreign names"
fi

# try FOLDER LANGUAGE KIND: the program is linked as its name says, and gives the right answer.
try() {
    local program=$1/$2-$3 found=static
    readelf -d "$program" >needs
    if grep -q 'NEEDED.*libhpfrt' needs; then
        found=shared
    fi
    [ $found = "$3" ] || fail "$program is $found"
    [ "$2" = Fortran ] || ! grep 'NEEDED.*fort' needs || fail "$program needs Fortran's libraries"
    run 2 "$program"
    if [ "$2" = C ]; then
        expect cells "1 2 1 2 1"
        expect version "$(ask --modversion hpfrt)"
    else
        expect sum 385
        expect ranks 2
    fi
}

# with_pkg_config LANGUAGE MODULE VARIABLE SOURCE FLAGS...: VARIABLE names the compiler.
with_pkg_config() {
    local compiler flags kind
    read -ra compiler < <(ask --variable="$3" "$2" | sed "s,^$root,,")
    read -ra flags < <(ask --cflags "$2")
    "${compiler[@]}" "${flags[@]}" "${@:5}" -Wall -Wextra -Werror -c "$4" -o "$1.o"
    for kind in "${kinds[@]}"; do
        if [ "$kind" = shared ]; then
            read -ra flags < <(ask --libs "$2")
        else
            # The other libraries' folders are not under the staging root.
            read -ra flags < <(ask --static --libs "$2" |
                sed -E "s/-l(hpfrt\w*)/-l:lib\1.a/g; s,-L$root([^ ]*),& -L\1,g")
        fi
        "${compiler[@]}" "$1.o" "${flags[@]}" -o "$1-$kind"
        LD_LIBRARY_PATH=$lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} try . "$1" "$kind"
    done
}

with_pkg_config C hpfrt mpicc ring.c -std=c11 -pedantic
readelf -d C-shared | grep -E "R(UN)?PATH.*${lib#"$root"}[]:]" || fail "a program cannot find the library"
# The archive calls the OpenMP runtime of the compiler that built it, and the others may be gcc's.
if grep -q __kmpc_ < <(nm -D "$lib/libhpfrt.so"); then
    kinds=(shared)
fi
with_pkg_config CXX hpfrt mpicxx squares.cpp -std=c++17 -DMPICH_SKIP_MPICXX -DOMPI_SKIP_MPICXX
[ "${languages[-1]}" != Fortran ] || with_pkg_config Fortran hpfrt-fortran mpifc squares.f90

# The solvers, from both languages.
if [ -e "$lib/libhpfrt_solve.so" ]; then
    ! readelf -d "$lib/libhpfrt.so" | grep 'NEEDED.*fftw' || fail "every program would load FFTW"
    read -ra flags < <(ask --cflags --libs hpfrt-solve)
    "${compiler[@]}" "${strict[@]}" solve.c "${flags[@]}" -o solve
    LD_LIBRARY_PATH=$lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} run 2 ./solve
    expect u -2.000000
    if [ "${languages[-1]}" = Fortran ]; then
        read -ra fortran < <(ask --variable=mpifc hpfrt-fortran | sed "s,^$root,,")
        read -ra flags < <(ask --cflags --libs hpfrt-solve-fortran)
        "${fortran[@]}" "$srcdir/test/solve/fortran.f90" "${flags[@]}" -o solve
        LD_LIBRARY_PATH=$lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} run 2 ./solve
        expect check passed
    fi
fi

# The translator looks under the prefix, so it is told of the staging root.
if [ -e "$bin/hpfrt-fc" ]; then
    "$bin/hpfrt-fc" -I"$(dirname "$(find "$root" -name hpfrt_fc.mod)")" -L"$lib" \
        "$srcdir/examples/hpf/heat.f90" -o translated
    LD_LIBRARY_PATH=$lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} run 2 ./translated
    result amplitude
fi

# The small examples, as the README compiles a program.
mkdir basic
read -ra flags < <(ask --cflags --libs hpfrt-native)
[[ " ${flags[*]} " == *" -O3 "*" -ffp-contract=off "* ]] || fail "hpfrt-native gives ${flags[*]}"
for source in "$srcdir"/examples/basic/*.c; do
    [ "$(wc -l <"$source")" -le 60 ] || fail "$source has more than 60 lines"
    "${compiler[@]}" -Wall -Wextra -Werror "$source" "${flags[@]}" -o "basic/$(basename "$source" .c)"
done
# basic NAME KEY VALUE
basic() {
    LD_LIBRARY_PATH=$lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} run 3 "basic/$1"
    expect "$2" "$3"
}
basic reflect sum 2
basic transpose "b(2, 5)" 502
basic gather "y(1:4)" "49 16 1 64"
basic edge-loop "change(0:3)" "12 0 0 0"
basic sequence total 1.000000000000
basic save-load "b(3, 4)" 304

# configure_project FOLDER LANGUAGES OPTIONS...
configure_project() {
    cmake -S . -B "$1" -Dhpfrt_DIR="$lib/cmake/hpfrt" -DLANGUAGES="${2// /;}" \
        -DKINDS="$(IFS=';' && echo "${kinds[*]}")" "${@:3}"
}

if command -v cmake >/dev/null; then
    configure_project project "${languages[*]}"
    cmake --build project -j 2
    [ "$(cat project/launcher)" = "$(command -v "${launcher[0]}")" ] ||
        fail "CMake chose the launcher $(cat project/launcher)"
    for language in "${languages[@]}"; do
        for kind in "${kinds[@]}"; do
            try project "$language" "$kind"
        done
    done

    if [ -e "$lib/libhpfrt_solve.so" ]; then
        run 2 project/solve
        expect u -2.000000
    fi

    grep -q 'ffp-contract=off' project/CMakeFiles/C-shared.dir/flags.make ||
        fail "hpfrt::native gives no flags"

    # A compiler's plain name, and an MPI without Fortran in a project that needs only C from it.
    configure_project named "C ${languages[2]-}" -DPROGRAMS=C -DMPI_C_COMPILER="${compiler[0]##*/}" \
        -DMPI_Fortran_COMPILER=/bin/false -DMPI_SKIP_GUESSING=ON
    cmake --build named --target C-shared
    try named C shared

    # The same MPI under another path counts as another.
    mkdir other
    header=$(sed -n 's/^MPI_HEADER = //p' "$build/Makefile")
    cp "${header%/*}"/mpi*.h other
    printf '#!/bin/bash\nset -o pipefail\n%s "$@" | sed s,%s,%s,g\n' \
        "${compiler[*]}" "${header%/*}" "$PWD/other" >other/mpicc
    chmod +x other/mpicc
    ! configure_project mixed C -DMPI_FIRST=ON -DMPI_C_COMPILER="$PWD/other/mpicc" >refusal 2>&1 ||
        fail "CMake accepted another MPI"
    grep -q 'built with another MPI' refusal || fail "CMake said: $(cat refusal)"
else
    echo "There is no cmake, so its package was not tried."
fi

make -s -C "$build" uninstall DESTDIR="$root"
left=$(find "$root" ! -type d)
[ -z "$left" ] || fail "uninstall left $left"
