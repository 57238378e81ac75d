# HPF_WITH_CBLAS
#
# Chooses the shared library that hpf_matmul loads, and defines HAVE_CBLAS_FILE as its name.
AC_DEFUN([HPF_WITH_CBLAS], [
AC_ARG_WITH([cblas],
    [AS_HELP_STRING([--with-cblas@<:@=FILE@:>@],
                    [the shared CBLAS that hpf_matmul loads @<:@if one is found@:>@])],
    [], [with_cblas=check])
dnl The reference BLAS is taken only by name, as the library's own loops are no slower.
AS_CASE([$with_cblas], [no], [hpf_files=], [yes|check],
        [hpf_files="libopenblas.so.0 libflexiblas.so.3 libmkl_rt.so libblis.so.4"],
        [hpf_files=$with_cblas])
AC_MSG_CHECKING([for a CBLAS])
hpf_cblas=no
for hpf_file in $hpf_files; do
    AC_RUN_IFELSE(
        [AC_LANG_PROGRAM([[#include <dlfcn.h>]],
                         [[void *library = dlopen("$hpf_file", RTLD_LAZY);
                           return !library || !dlsym(library, "cblas_zgemm");]])],
        [hpf_cblas=$hpf_file; break], [],
        [test "x$hpf_file" != "x$with_cblas" || hpf_cblas=$hpf_file])
done
AC_MSG_RESULT([$hpf_cblas])
AS_IF([test "x$hpf_cblas" != xno],
      [AC_DEFINE_UNQUOTED([HAVE_CBLAS_FILE], ["$hpf_cblas"], [The CBLAS that hpf_matmul loads.])],
      [AS_CASE([$with_cblas], [no|check], [],
               [AC_MSG_ERROR([cannot load a CBLAS from $hpf_files; see config.log])])
       hpf_cblas="no, so hpf_matmul uses the library's own loops"])
HPF_SUMMARY([CBLAS], [$hpf_cblas])
])
