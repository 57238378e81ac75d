# HPF_WITH_PETSC
# A baseline for the benchmarks, only on request. PETSc's header refuses an MPI other than its own.
AC_DEFUN([HPF_WITH_PETSC], [
AC_ARG_WITH([petsc],
    [AS_HELP_STRING([--with-petsc=DIR],
                    [also time the PETSc installed in DIR, which must be built on MPICC's MPI])],
    [], [with_petsc=no])
AS_IF([test "x$with_petsc" != xno], [
    AS_IF([test -f "$with_petsc/include/petscdmda.h"], [],
          [AC_MSG_ERROR([--with-petsc=$with_petsc: no include/petscdmda.h there])])
    PETSC_CFLAGS="-isystem $with_petsc/include"
    PETSC_LIBS="-L$with_petsc/lib -R$with_petsc/lib -lpetsc"
    AC_MSG_CHECKING([whether PETSc is real, double and built on the MPI of $CC])
    hpf_saved_cflags=$CFLAGS
    CFLAGS="$CFLAGS $PETSC_CFLAGS"
    AC_COMPILE_IFELSE(
        [AC_LANG_PROGRAM([[#include <petscdmda.h>]],
                         [[_Static_assert(_Generic((PetscScalar)0, double: 1), "");]])],
        [AC_MSG_RESULT([yes])],
        [AC_MSG_RESULT([no])
         AC_MSG_ERROR([cannot use the PETSc in $with_petsc; set MPICC to the one it was built with])])
    CFLAGS=$hpf_saved_cflags
    AC_DEFINE([HAVE_PETSC], [1], [The benchmarks also time PETSc.])
])
AC_SUBST([PETSC_CFLAGS])
AC_SUBST([PETSC_LIBS])
AM_CONDITIONAL([HAVE_PETSC], [test "x$with_petsc" != xno])
HPF_SUMMARY([PETSc], [$with_petsc])
])
