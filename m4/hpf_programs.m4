# HPF_KERNEL_FLAGS
#
# NATIVE_CFLAGS and EXACT_CFLAGS together are the fast way to compile a kernel, which the installed
# hpfrt-native.pc and hpfrt::native pass on.
AC_DEFUN([HPF_KERNEL_FLAGS], [
AC_MSG_CHECKING([how $CC compiles for the processor at hand])
hpf_saved_cflags=$CFLAGS
dnl Left alone, compilers use half of a 512-bit vector. Other processors ignore the width.
for hpf_flags in "-march=native -mprefer-vector-width=512" -mcpu=native -march=native ""; do
    CFLAGS="$hpf_saved_cflags -Werror $hpf_flags"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int some_code;]])], [break])
done
CFLAGS=$hpf_saved_cflags
AC_MSG_RESULT([${hpf_flags:-it cannot}])
AC_SUBST([NATIVE_CFLAGS], ["-O3 $hpf_flags"])
dnl gcc vectorises square roots and selections only without errno and traps, and fused multiply-add
dnl would make results depend on the row length.
AC_SUBST([EXACT_CFLAGS], ["-fno-math-errno -fno-trapping-math -ffp-contract=off"])
])

# HPF_ENABLE_PROGRAMS
#
# After HPF_KERNEL_FLAGS. Gives the conditional BUILD_PROGRAMS, and HOST_CFLAGS.
AC_DEFUN([HPF_ENABLE_PROGRAMS], [
AC_ARG_ENABLE([programs],
    [AS_HELP_STRING([--disable-programs], [leave out the examples, benchmarks and hpfrt-explain])],
    [], [enable_programs=check])
AS_CASE([$enable_programs], [no], [: "${with_popt=no}" "${with_png=no}"],
        [yes], [: "${with_popt=yes}"])
HPF_OPTIONAL([popt], [the examples, benchmarks and hpfrt-explain], [popt], [-lpopt],
             [AC_LANG_PROGRAM([[#include <popt.h>]], [[return !poptStrerror(0);]])])
HPF_OPTIONAL([png], [impact3d's pictures], [libpng], [-lpng],
             [AC_LANG_PROGRAM([[#include <png.h>]], [[png_image_free(0);]])])
AC_ARG_VAR([HOST_CFLAGS],
           [optimisation of the examples and benchmarks @<:@-O3, for this processor@:>@])
AS_IF([test "x$enable_programs" != xno && test -n "$POPT_LIBS"],
      [hpf_programs=yes; : "${HOST_CFLAGS=$NATIVE_CFLAGS}"],
      [hpf_programs=no; : "${HOST_CFLAGS=-O2}"])
AM_CONDITIONAL([BUILD_PROGRAMS], [test $hpf_programs = yes])
HPF_SUMMARY([programs], [$hpf_programs])
])
