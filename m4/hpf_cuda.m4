# HPF_WITH_CUDA
#
# Looks for an nvcc whose objects $CC can link. Gives NVCC, NVCCFLAGS, the conditional HAVE_CUDA, and
# CUDA_RUNTIME for programs with kernels of their own. The library links nothing of CUDA. It loads
# CUBLAS_FILE, from CUDA_LIBDIR if need be, and CUDA_CPPFLAGS lets it check its declarations.
AC_DEFUN([HPF_WITH_CUDA], [
AC_ARG_WITH([cuda],
    [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [arrays on a GPU @<:@if nvcc is found@:>@])],
    [], [with_cuda=check])
AC_ARG_VAR([NVCC], [the CUDA compiler])
AC_ARG_VAR([NVCCFLAGS], [the GPUs to compile for @<:@those of compute capability 7.5 and later@:>@])
AS_CASE([$with_cuda], [no], [NVCC=], [yes|check], [AC_PATH_PROG([NVCC], [nvcc])],
        [NVCC=$with_cuda/bin/nvcc])
AS_IF([test -n "$NVCC"], [
    dnl Machine code serves the GPUs of its major version. For any other the driver compiles the
    dnl PTX, which fails if it is older than the toolkit. One PTX for all saves time, but CUB
    dnl chooses its tuning by it. The programs and tests make do with two kinds of GPU.
    LIBRARY_NVCCFLAGS=$NVCCFLAGS
    CUB_NVCCFLAGS=$NVCCFLAGS
    AS_IF([test -z "${NVCCFLAGS+set}"], [
        LIBRARY_NVCCFLAGS='-arch=compute_75 -code=compute_75'
        NVCCFLAGS=$LIBRARY_NVCCFLAGS,sm_80,sm_90
        CUB_NVCCFLAGS=-gencode=arch=compute_75,code=compute_75
        for hpf_gpu in $($NVCC --list-gpu-code 2>&1 | sed -En 's/^sm_(75|80|90|100|120)$/\1/p'); do
            LIBRARY_NVCCFLAGS=$LIBRARY_NVCCFLAGS,sm_$hpf_gpu
            hpf_ptx=$((hpf_gpu < 90 ? hpf_gpu : 90))
            CUB_NVCCFLAGS="$CUB_NVCCFLAGS -gencode=arch=compute_$hpf_ptx,code=sm_$hpf_gpu"
        done
    ])
    AC_MSG_CHECKING([whether $NVCC is of CUDA 12.2 or later, and builds kernels])
    cat >conftest-kernel.cu <<END
static_assert(__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1202, "CUDA 12.2 is needed");
__global__ void kernel(const __grid_constant__ int unused) {}
extern "C" void launch() { kernel<<<1, 1>>>(0); }
END
    dnl nvcc may be a script far from its toolkit, so only it can say where the runtime is.
    hpf_cuda_folders=$($NVCC --dryrun conftest-kernel.cu 2>&1 | sed -n 's/^.. LIBRARIES=//p' | xargs)
    CUDA_RUNTIME="$hpf_cuda_folders -lcudart_static -lstdc++ -lrt -lpthread -ldl"
    CUDA_LIBDIR=${hpf_cuda_folders##*-L}
    CUBLAS_FILE=libcublas.so.$($NVCC --version | sed -n 's/.*release \([[0-9]]*\).*/\1/p')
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
AC_SUBST([CUBLAS_FILE])
AC_SUBST([CUB_NVCCFLAGS])
AC_SUBST([LIBRARY_NVCCFLAGS])
AM_CONDITIONAL([HAVE_CUDA], [test -n "$NVCC"])
AM_CONDITIONAL([HAVE_CUBLAS], [test -n "$NVCC" && test -e "$CUDA_LIBDIR/libcublas.so"])
HPF_SUMMARY([cuda], [${NVCC:-no, so without arrays on a GPU}])
])
