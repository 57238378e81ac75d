! Multigrid and the Krylov methods: see hpfrt_solve/multigrid.h and krylov.h.
module hpfrt_solve_iterative
  use hpfrt_support
  use hpfrt_solve_raw
  use hpfrt_solve_grids
  use hpfrt_solve_c, only: hpf_iteration_result, hpf_multigrid_info
  implicit none
  private
  public :: hpf_multigrid, hpf_krylov, hpf_iteration_result, hpf_multigrid_info, &
      hpf_operator, hpf_multigrid_create, hpf_multigrid_update, hpf_multigrid_solve, &
      hpf_multigrid_inquire, hpf_multigrid_destroy, hpf_krylov_create, hpf_krylov_solve, &
      hpf_krylov_destroy

  type :: hpf_multigrid
    type(c_ptr) :: handle = c_null_ptr
  end type

  type :: hpf_krylov
    type(c_ptr) :: handle = c_null_ptr
    type(c_ptr), private :: cleanup = c_null_ptr ! of its `operators`
  end type

  abstract interface
    subroutine hpf_operator(out, in)
      import
      implicit none
      type(hpf_array), intent(in) :: out, in
    end subroutine
  end interface

  ! The argument that C hands back to call_apply and call_precondition.
  type :: operators
    procedure(hpf_operator), pointer, nopass :: apply => null(), precondition => null()
  end type

  interface
    integer(c_int) function hpf_cleanup_create(context, release, object, cleanup) bind(C)
      import
      implicit none
      type(c_ptr), value :: context, object
      type(c_funptr), value :: release
      type(c_ptr), intent(out) :: cleanup
    end function

    subroutine hpf_cleanup_run(cleanup) bind(C)
      import
      implicit none
      type(c_ptr), value :: cleanup
    end subroutine
  end interface

contains

  subroutine take_coefficients(o, beta, beta_on_faces, shift, shifts, taken)
    type(outcome), intent(inout) :: o
    type(hpf_array), intent(in), optional :: beta, beta_on_faces(:), shifts
    real(c_double), intent(in), optional :: shift
    type(c_coefficients), intent(out) :: taken
    taken = hpf_coefficients_zero
    taken%beta = handle_of(beta)
    taken%shifts = handle_of(shifts)
    if (present(shift)) taken%shift = shift
    if (.not. present(beta_on_faces)) return
    if (size(beta_on_faces) > HPF_GRID_DIMS) then
      call refuse(o, HPF_ERR_ARG, 'beta_on_faces has more than 3 arrays')
    else
      taken%beta_on_faces(:size(beta_on_faces)) = handles_of(beta_on_faces)
    end if
  end subroutine

  pure type(c_iteration_options) function iteration_of(tolerance, absolute_tolerance, &
      most_iterations, from_zero) result(options)
    real(c_double), intent(in), optional :: tolerance, absolute_tolerance
    integer, intent(in), optional :: most_iterations
    logical, intent(in), optional :: from_zero
    options = hpf_iteration_options_zero
    if (present(tolerance)) options%tolerance = tolerance
    if (present(absolute_tolerance)) options%absolute_tolerance = absolute_tolerance
    options%most_iterations = given_or(most_iterations, 0)
    options%from_zero = flag(from_zero)
  end function

  subroutine hpf_multigrid_create(like, multigrid, axes, beta, beta_on_faces, shift, shifts, &
      least_points, stat, errmsg)
    type(hpf_array), intent(in) :: like
    type(hpf_multigrid), intent(out) :: multigrid
    type(hpf_grid_axis), intent(in), optional, target :: axes(:)
    type(hpf_array), intent(in), optional :: beta, beta_on_faces(:), shifts
    real(c_double), intent(in), optional :: shift
    integer, intent(in), optional :: least_points
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_multigrid_options) :: options
    o = outcome('hpf_multigrid_create')
    options = hpf_multigrid_options_zero
    options%least_points = given_or(least_points, 0)
    call take_axes(o, axes, like, options%axis)
    call take_coefficients(o, beta, beta_on_faces, shift, shifts, options%coefficients)
    call agree(o, context_of(like), stat)
    if (ok(o)) o%status = c_multigrid_create(like%handle, options, multigrid%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_multigrid_update(multigrid, beta, beta_on_faces, shift, shifts, stat, errmsg)
    type(hpf_multigrid), intent(in) :: multigrid
    type(hpf_array), intent(in), optional :: beta, beta_on_faces(:), shifts
    real(c_double), intent(in), optional :: shift
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_coefficients) :: coefficients
    o = outcome('hpf_multigrid_update')
    call take_coefficients(o, beta, beta_on_faces, shift, shifts, coefficients)
    if (ok(o)) o%status = c_multigrid_update(multigrid%handle, coefficients)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_multigrid_solve(multigrid, u, f, tolerance, absolute_tolerance, most_iterations, &
      from_zero, result, stat, errmsg)
    type(hpf_multigrid), intent(in) :: multigrid
    type(hpf_array), intent(in) :: u, f
    real(c_double), intent(in), optional :: tolerance, absolute_tolerance
    integer, intent(in), optional :: most_iterations
    logical, intent(in), optional :: from_zero
    type(hpf_iteration_result), intent(out), optional :: result
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_multigrid_solve(multigrid%handle, u%handle, f%handle, iteration_of(tolerance, &
        absolute_tolerance, most_iterations, from_zero), result), stat, errmsg)
  end subroutine

  type(hpf_multigrid_info) function hpf_multigrid_inquire(multigrid, level) result(info)
    type(hpf_multigrid), intent(in) :: multigrid
    integer, intent(in), optional :: level
    info = c_multigrid_inquire(multigrid%handle, given_or(level, 1) - 1)
  end function

  subroutine hpf_multigrid_destroy(multigrid, stat, errmsg)
    type(hpf_multigrid), intent(inout) :: multigrid
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_multigrid_destroy(multigrid%handle), stat, errmsg)
  end subroutine

  recursive integer(c_int) function call_apply(out, in, argument) result(status) bind(C, name='')
    type(c_ptr), value :: out, in, argument
    type(operators), pointer :: kept
    call c_f_pointer(argument, kept)
    call kept%apply(hpf_array(out), hpf_array(in))
    status = HPF_SUCCESS
  end function

  recursive integer(c_int) function call_precondition(out, in, argument) result(status) &
      bind(C, name='')
    type(c_ptr), value :: out, in, argument
    type(operators), pointer :: kept
    call c_f_pointer(argument, kept)
    call kept%precondition(hpf_array(out), hpf_array(in))
    status = HPF_SUCCESS
  end function

  subroutine free_operators(argument) bind(C, name='')
    type(c_ptr), value :: argument
    type(operators), pointer :: kept
    call c_f_pointer(argument, kept)
    deallocate (kept)
  end subroutine

  subroutine hpf_krylov_create(like, apply, krylov, method, precondition, multigrid, stat, errmsg)
    type(hpf_array), intent(in) :: like
    procedure(hpf_operator) :: apply
    type(hpf_krylov), intent(out) :: krylov
    integer, intent(in), optional :: method
    procedure(hpf_operator), optional :: precondition
    type(hpf_multigrid), intent(in), optional :: multigrid
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_krylov_options) :: options
    type(operators), pointer :: kept
    o = outcome('hpf_krylov_create')
    allocate (kept)
    kept%apply => apply
    options = hpf_krylov_options_zero
    options%method = given_or(method, HPF_CG)
    options%apply = c_funloc(call_apply)
    options%argument = c_loc(kept)
    if (present(precondition)) then
      kept%precondition => precondition
      options%precondition = c_funloc(call_precondition)
    end if
    if (present(multigrid)) options%multigrid = multigrid%handle
    o%status = hpf_cleanup_create(context_of(like), c_funloc(free_operators), options%argument, &
        krylov%cleanup)
    if (.not. ok(o)) deallocate (kept)
    call agree(o, context_of(like), stat)
    if (ok(o)) o%status = c_krylov_create(like%handle, options, krylov%handle)
    if (.not. ok(o)) call hpf_krylov_destroy(krylov)
    call finish(o%status, stat, errmsg)
  end subroutine

  recursive subroutine hpf_krylov_solve(krylov, x, b, tolerance, absolute_tolerance, &
      most_iterations, from_zero, result, stat, errmsg)
    type(hpf_krylov), intent(in) :: krylov
    type(hpf_array), intent(in) :: x, b
    real(c_double), intent(in), optional :: tolerance, absolute_tolerance
    integer, intent(in), optional :: most_iterations
    logical, intent(in), optional :: from_zero
    type(hpf_iteration_result), intent(out), optional :: result
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_krylov_solve(krylov%handle, x%handle, b%handle, iteration_of(tolerance, &
        absolute_tolerance, most_iterations, from_zero), result), stat, errmsg)
  end subroutine

  subroutine hpf_krylov_destroy(krylov, stat, errmsg)
    type(hpf_krylov), intent(inout) :: krylov
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: status
    status = c_krylov_destroy(krylov%handle)
    if (status == HPF_SUCCESS) then
      call hpf_cleanup_run(krylov%cleanup)
      krylov%cleanup = c_null_ptr
    end if
    call finish(status, stat, errmsg)
  end subroutine
end module
