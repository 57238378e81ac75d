! Written by tools/bind-fortran from the C headers. Do not edit.

! The C interface as it is.
module hpfrt_solve_c
  use hpfrt_c
  implicit none
  private
  public :: HPF_GRID_DIMS, HPF_WRAPPED, HPF_DIRICHLET, HPF_NEUMANN, HPF_CELL_CENTRED, &
      HPF_NODE_CENTRED, hpf_grid_axis_zero, hpf_poisson_options_zero, &
      hpf_poisson_result_zero, hpf_poisson_create, hpf_poisson_solve, hpf_poisson_destroy, &
      hpf_grid_axis, hpf_poisson_options, hpf_poisson_result

  integer(c_int), parameter :: HPF_GRID_DIMS = 3
  integer(c_int), parameter :: HPF_WRAPPED = 0
  integer(c_int), parameter :: HPF_DIRICHLET = 1
  integer(c_int), parameter :: HPF_NEUMANN = 2
  integer(c_int), parameter :: HPF_CELL_CENTRED = 0
  integer(c_int), parameter :: HPF_NODE_CENTRED = 1

  type, bind(C) :: hpf_grid_axis
    integer(c_int) :: lower
    integer(c_int) :: upper
    integer(c_int) :: centring
    real(c_double) :: spacing
    type(c_ptr) :: nodes
    integer(c_int64_t) :: reserved(4)
  end type
  type(hpf_grid_axis), parameter :: hpf_grid_axis_zero = hpf_grid_axis(0, 0, 0, 0, &
      c_null_ptr, 0)

  type, bind(C) :: hpf_poisson_options
    type(hpf_grid_axis) :: axis(HPF_GRID_DIMS)
    real(c_double) :: shift
    logical(c_bool) :: estimate
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_poisson_options), parameter :: hpf_poisson_options_zero = &
      hpf_poisson_options(hpf_grid_axis_zero, 0, .false., 0)

  type, bind(C) :: hpf_poisson_result
    logical(c_bool) :: singular
    real(c_double) :: mean
    integer(c_int64_t) :: reserved(4)
  end type
  type(hpf_poisson_result), parameter :: hpf_poisson_result_zero = &
      hpf_poisson_result(.false., 0, 0)

  abstract interface
  end interface

  interface
    function hpf_poisson_create(like, options, poisson) bind(C)
      import
      implicit none
      type(c_ptr), value :: like
      type(hpf_poisson_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: poisson
      integer(c_int) :: hpf_poisson_create
    end function

    function hpf_poisson_solve(poisson, u, f, result) bind(C)
      import
      implicit none
      type(c_ptr), value :: poisson
      type(c_ptr), value :: u
      type(c_ptr), value :: f
      type(hpf_poisson_result), intent(inout), optional :: result
      integer(c_int) :: hpf_poisson_solve
    end function

    function hpf_poisson_destroy(poisson) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: poisson
      integer(c_int) :: hpf_poisson_destroy
    end function
  end interface
end module

! What `use hpfrt_solve` passes on unchanged.
module hpfrt_solve_shared
  use hpfrt_solve_c, only: HPF_GRID_DIMS
  use hpfrt_solve_c, only: HPF_WRAPPED
  use hpfrt_solve_c, only: HPF_DIRICHLET
  use hpfrt_solve_c, only: HPF_NEUMANN
  use hpfrt_solve_c, only: HPF_CELL_CENTRED
  use hpfrt_solve_c, only: HPF_NODE_CENTRED
  implicit none
end module

! With c_ for hpf_ in calls and structs.
module hpfrt_solve_raw
  use hpfrt_solve_c, c_poisson_create => hpf_poisson_create, &
      c_poisson_solve => hpf_poisson_solve, c_poisson_destroy => hpf_poisson_destroy, &
      c_grid_axis => hpf_grid_axis, c_poisson_options => hpf_poisson_options, &
      c_poisson_result => hpf_poisson_result
  implicit none
end module
