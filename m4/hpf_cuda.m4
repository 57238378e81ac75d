# HPF_WITH_CUDA
#
# Looks for an nvcc whose objects $CC can link. Gives NVCC, NVCCFLAGS, the conditional HAVE_CUDA, and
# CUDA_RUNTIME for programs with kernels of their own. The library links nothing of CUDA, and
# CUDA_CPPFLAGS only lets it check its declarations against cuda.h.
AC_DEFUN([HPF_WITH_CUDA], [
AC_ARG_WITH([cuda],
    [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [arrays on a GPU @<:@if nvcc is found@:>@])],
    [], [with_cuda=check])
AC_ARG_VAR([NVCC], [the CUDA compiler])
AC_ARG_VAR([NVCCFLAGS], [the GPUs to compile for @<:@-arch=compute_75 -code=compute_75,sm_90@:>@])
: "${NVCCFLAGS=-arch=compute_75 -code=compute_75,sm_90}"
AS_CASE([$with_cuda], [no], [NVCC=], [yes|check], [AC_PATH_PROG([NVCC], [nvcc])],
        [NVCC=$with_cuda/bin/nvcc])
AS_IF([test -n "$NVCC"], [
    AC_MSG_CHECKING([whether $NVCC builds kernels])
    cat >conftest-kernel.cu <<END
__global__ void kernel(const __grid_constant__ int unused) {}
extern "C" void launch() { kernel<<<1, 1>>>(0); }
END
    dnl nvcc may be a script far from its toolkit, so only it can say where the runtime is.
    hpf_cuda_folders=$($NVCC --dryrun conftest-kernel.cu 2>&1 | sed -n 's/^.. LIBRARIES=//p' | xargs)
    CUDA_RUNTIME="$hpf_cuda_folders -lcudart_static -lstdc++ -lrt -lpthread -ldl"
    CUDA_LIBDIR=${hpf_cuda_folders##*-L}
    CUDA_CPPFLAGS=$($NVCC --dryrun conftest-kernel.cu 2>&1 | sed -n 's/^.. INCLUDES=//p' | xargs |
        sed 's/\(^\| \)-I/\1-isystem /g')
    hpf_cuda=no
    hpf_saved_libs=$LIBS
    LIBS="conftest-kernel.o $CUDA_RUNTIME $LIBS"
    AS_IF([AM_RUN_LOG([$NVCC -std=c++17 $NVCCFLAGS -c conftest-kernel.cu])],
          [AC_LINK_IFELSE([AC_LANG_PROGRAM([[void launch(void);]], [[launch();]])], [hpf_cuda=yes])])
    LIBS=$hpf_saved_libs
    rm -f conftest-kernel.*
    AC_MSG_RESULT([$hpf_cuda])
    AS_IF([test $hpf_cuda = no], [NVCC= CUDA_RUNTIME= CUDA_CPPFLAGS=])
])
AS_IF([test -z "$NVCC"], [AS_CASE([$with_cuda], [no|check], [],
    [AC_MSG_ERROR([--with-cuda=$with_cuda: found no nvcc that works; see config.log])])])
AC_SUBST([CUDA_RUNTIME])
AC_SUBST([CUDA_CPPFLAGS])
AC_SUBST([CUDA_LIBDIR])
AM_CONDITIONAL([HAVE_CUDA], [test -n "$NVCC"])
HPF_SUMMARY([cuda], [${NVCC:-no, so without arrays on a GPU}])
])
