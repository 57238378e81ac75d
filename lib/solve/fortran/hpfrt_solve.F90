! `use hpfrt_solve`: see docs/solvers.md. This one file compiles all of its parts, in order,
! after hpfrt_solve_c.f90.
#include "names.f90"
#include "grid.f90"
#include "direct.f90"
#include "iterative.f90"

module hpfrt_solve
  use hpfrt_solve_shared
  use hpfrt_solve_grids, only: hpf_grid_axis
  use hpfrt_solve_direct
  use hpfrt_solve_iterative
  implicit none
end module

! gfortran 12 looks each C name up in the last module that uses it, and warns if a wrapper is there.
module hpfrt_solve_last
  use hpfrt_solve_raw
  implicit none
  private
end module
