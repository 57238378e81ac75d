#!/bin/bash
# configure's search for CUDA, with an nvcc that is a script outside its toolkit.
# shellcheck source=test/support/programs.sh
. "$srcdir/test/support/programs.sh"

[ -n "$NVCC" ] || exit 77
real=$(command -v "$NVCC")
unset NVCC NVCCFLAGS CUDA_RUNTIME
cd "$scratch"
mkdir bin
cat >configure.ac <<'END'
AC_INIT([trial], [1])
AC_PROG_CC
HPF_WITH_CUDA
AC_CONFIG_FILES([found])
AC_OUTPUT
END
printf '%s\n' 'nvcc = @NVCC@' 'runtime = @CUDA_RUNTIME@' 'flags = @LIBRARY_NVCCFLAGS@' \
    'flags = @CUB_NVCCFLAGS@' 'flags = @NVCCFLAGS@' >found.in
aclocal -I "$srcdir/m4"
autoconf

# wrap_nvcc FILTER: the script on the path, whose messages pass through FILTER.
wrap_nvcc() {
    printf '#!/bin/bash\nset -o pipefail\n"%s" "$@" 2>&1 | %s\n' "$real" "$1" >bin/nvcc
    chmod +x bin/nvcc
}
configure() {
    PATH=$scratch/bin:$PATH ./configure CC="$MPICC" "$@" >said 2>&1
}

wrap_nvcc cat
configure || fail "configure said: $(cat said)"
grep -qFx "nvcc = $scratch/bin/nvcc" found || fail "the script was not taken: $(cat found)"
[ "$(grep -c '^flags = .*sm_80.*sm_90' found)" = 3 ] || fail "an A100 lacks code: $(cat found)"
echo 'int main() { return cudaDeviceSynchronize(); }' >program.cu
bin/nvcc -c program.cu
read -ra link <<<"$MPICC program.o $(sed -n 's/^runtime = //p' found)"
"${link[@]}" || fail "a program does not link with: $(cat found)"

# A runtime that cannot be linked must show now, and not half-way through the build.
mkdir broken
echo 'not an archive' >broken/libcudart_static.a
wrap_nvcc "sed 's|LIBRARIES=|& -L$scratch/broken|'"
configure || fail "configure said: $(cat said)"
grep -qx 'nvcc = ' found || fail "a broken toolkit was taken: $(cat found)"
! configure --with-cuda || fail "--with-cuda took a broken toolkit"
grep -q 'found no nvcc that works' said || fail "configure said: $(cat said)"
