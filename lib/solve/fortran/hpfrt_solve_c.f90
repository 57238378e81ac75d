! Written by tools/bind-fortran from the C headers. Do not edit.

! The C interface as it is.
module hpfrt_solve_c
  use hpfrt_c
  implicit none
  private
  public :: HPF_GRID_DIMS, HPF_MAX_BANDS, HPF_FOURIER, HPF_NO_TRANSFORM, HPF_COSINE_1, &
      HPF_COSINE_2, HPF_COSINE_3, HPF_COSINE_4, HPF_SINE_1, HPF_SINE_2, HPF_SINE_3, &
      HPF_SINE_4, HPF_HARTLEY, HPF_WRAPPED, HPF_DIRICHLET, HPF_NEUMANN, HPF_CELL_CENTRED, &
      HPF_NODE_CENTRED, HPF_CG, HPF_BICGSTAB, hpf_linear_operator, hpf_fft_options_zero, &
      hpf_fft_filter_zero, hpf_grid_axis_zero, hpf_iteration_options_zero, &
      hpf_iteration_result_zero, hpf_coefficients_zero, hpf_multigrid_options_zero, &
      hpf_multigrid_info_zero, hpf_krylov_options_zero, hpf_band_zero, &
      hpf_line_system_zero, hpf_poisson_options_zero, hpf_poisson_result_zero, &
      hpf_fft_create, hpf_fft_create_spectrum, hpf_fft_forward, hpf_fft_backward, &
      hpf_fft_gain, hpf_fft_modes, hpf_fft_wavenumbers, hpf_fft_destroy, &
      hpf_multigrid_create, hpf_multigrid_update, hpf_multigrid_solve, &
      hpf_multigrid_inquire, hpf_multigrid_destroy, hpf_krylov_create, hpf_krylov_solve, &
      hpf_krylov_destroy, hpf_lines_create, hpf_lines_solve, hpf_lines_destroy, &
      hpf_poisson_create, hpf_poisson_solve, hpf_poisson_destroy, hpf_fft_options, &
      hpf_fft_filter, hpf_grid_axis, hpf_iteration_options, hpf_iteration_result, &
      hpf_coefficients, hpf_multigrid_options, hpf_multigrid_info, hpf_krylov_options, &
      hpf_band, hpf_line_system, hpf_poisson_options, hpf_poisson_result

  integer(c_int), parameter :: HPF_GRID_DIMS = 3
  integer(c_int), parameter :: HPF_MAX_BANDS = 5
  integer(c_int), parameter :: HPF_FOURIER = 0
  integer(c_int), parameter :: HPF_NO_TRANSFORM = 1
  integer(c_int), parameter :: HPF_COSINE_1 = 2
  integer(c_int), parameter :: HPF_COSINE_2 = 3
  integer(c_int), parameter :: HPF_COSINE_3 = 4
  integer(c_int), parameter :: HPF_COSINE_4 = 5
  integer(c_int), parameter :: HPF_SINE_1 = 6
  integer(c_int), parameter :: HPF_SINE_2 = 7
  integer(c_int), parameter :: HPF_SINE_3 = 8
  integer(c_int), parameter :: HPF_SINE_4 = 9
  integer(c_int), parameter :: HPF_HARTLEY = 10
  integer(c_int), parameter :: HPF_WRAPPED = 0
  integer(c_int), parameter :: HPF_DIRICHLET = 1
  integer(c_int), parameter :: HPF_NEUMANN = 2
  integer(c_int), parameter :: HPF_CELL_CENTRED = 0
  integer(c_int), parameter :: HPF_NODE_CENTRED = 1
  integer(c_int), parameter :: HPF_CG = 0
  integer(c_int), parameter :: HPF_BICGSTAB = 1

  type, bind(C) :: hpf_fft_options
    integer(c_int) :: kind(HPF_MAX_DIMS)
    logical(c_bool) :: transposed
    logical(c_bool) :: overwrite
    logical(c_bool) :: estimate
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_fft_options), parameter :: hpf_fft_options_zero = hpf_fft_options(0, .false., &
      .false., .false., 0)

  type, bind(C) :: hpf_fft_filter
    real(c_double) :: scale
    type(c_ptr) :: factor(HPF_MAX_DIMS)
    integer(c_int64_t) :: reserved(4)
  end type
  type(hpf_fft_filter), parameter :: hpf_fft_filter_zero = hpf_fft_filter(0, c_null_ptr, &
      0)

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

  type, bind(C) :: hpf_iteration_options
    real(c_double) :: tolerance
    real(c_double) :: absolute_tolerance
    integer(c_int) :: most_iterations
    logical(c_bool) :: from_zero
    integer(c_int64_t) :: reserved(6)
  end type
  type(hpf_iteration_options), parameter :: hpf_iteration_options_zero = &
      hpf_iteration_options(0, 0, 0, .false., 0)

  type, bind(C) :: hpf_iteration_result
    integer(c_int) :: iterations
    real(c_double) :: residual
    logical(c_bool) :: singular
    real(c_double) :: mean
    integer(c_int64_t) :: reserved(4)
  end type
  type(hpf_iteration_result), parameter :: hpf_iteration_result_zero = &
      hpf_iteration_result(0, 0, .false., 0, 0)

  type, bind(C) :: hpf_coefficients
    type(c_ptr) :: beta
    type(c_ptr) :: beta_on_faces(HPF_GRID_DIMS)
    real(c_double) :: shift
    type(c_ptr) :: shifts
    integer(c_int64_t) :: reserved(4)
  end type
  type(hpf_coefficients), parameter :: hpf_coefficients_zero = &
      hpf_coefficients(c_null_ptr, c_null_ptr, 0, c_null_ptr, 0)

  type, bind(C) :: hpf_multigrid_options
    type(hpf_grid_axis) :: axis(HPF_GRID_DIMS)
    type(hpf_coefficients) :: coefficients
    integer(hpf_index) :: least_points
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_multigrid_options), parameter :: hpf_multigrid_options_zero = &
      hpf_multigrid_options(hpf_grid_axis_zero, hpf_coefficients_zero, 0, 0)

  type, bind(C) :: hpf_multigrid_info
    integer(c_int) :: levels
    integer(c_int) :: ranks
    integer(hpf_index) :: extent(HPF_GRID_DIMS)
    integer(c_int64_t) :: reserved(4)
  end type
  type(hpf_multigrid_info), parameter :: hpf_multigrid_info_zero = hpf_multigrid_info(0, &
      0, 0, 0)

  type, bind(C) :: hpf_krylov_options
    integer(c_int) :: method
    type(c_funptr) :: apply
    type(c_funptr) :: precondition
    type(c_ptr) :: argument
    type(c_ptr) :: multigrid
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_krylov_options), parameter :: hpf_krylov_options_zero = hpf_krylov_options(0, &
      c_null_funptr, c_null_funptr, c_null_ptr, c_null_ptr, 0)

  type, bind(C) :: hpf_band
    real(c_double) :: constant
    type(c_ptr) :: by_row
    type(c_ptr) :: by_element
    integer(c_int64_t) :: reserved(2)
  end type
  type(hpf_band), parameter :: hpf_band_zero = hpf_band(0, c_null_ptr, c_null_ptr, 0)

  type, bind(C) :: hpf_line_system
    integer(c_int) :: dim
    integer(c_int) :: bands
    type(hpf_band) :: band(HPF_MAX_BANDS)
    logical(c_bool) :: cyclic
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_line_system), parameter :: hpf_line_system_zero = hpf_line_system(0, 0, &
      hpf_band_zero, .false., 0)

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
    function hpf_linear_operator(out, in, argument) bind(C)
      import
      implicit none
      type(c_ptr), value :: out
      type(c_ptr), value :: in
      type(c_ptr), value :: argument
      integer(c_int) :: hpf_linear_operator
    end function

  end interface

  interface
    function hpf_fft_create(like, options, fft) bind(C)
      import
      implicit none
      type(c_ptr), value :: like
      type(hpf_fft_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: fft
      integer(c_int) :: hpf_fft_create
    end function

    function hpf_fft_create_spectrum(fft, name, spectrum) bind(C)
      import
      implicit none
      type(c_ptr), value :: fft
      character(kind=c_char), intent(in), optional :: name(*)
      type(c_ptr), intent(inout), optional :: spectrum
      integer(c_int) :: hpf_fft_create_spectrum
    end function

    function hpf_fft_forward(fft, spectrum, field) bind(C)
      import
      implicit none
      type(c_ptr), value :: fft
      type(c_ptr), value :: spectrum
      type(c_ptr), value :: field
      integer(c_int) :: hpf_fft_forward
    end function

    function hpf_fft_backward(fft, field, spectrum, filter) bind(C)
      import
      implicit none
      type(c_ptr), value :: fft
      type(c_ptr), value :: field
      type(c_ptr), value :: spectrum
      type(hpf_fft_filter), intent(in), optional :: filter
      integer(c_int) :: hpf_fft_backward
    end function

    function hpf_fft_gain(fft) bind(C)
      import
      implicit none
      type(c_ptr), value :: fft
      real(c_double) :: hpf_fft_gain
    end function

    function hpf_fft_modes(fft, dim) bind(C)
      import
      implicit none
      type(c_ptr), value :: fft
      integer(c_int), value :: dim
      integer(hpf_index) :: hpf_fft_modes
    end function

    function hpf_fft_wavenumbers(fft, dim, spacing, wavenumbers) bind(C)
      import
      implicit none
      type(c_ptr), value :: fft
      integer(c_int), value :: dim
      real(c_double), value :: spacing
      real(c_double), intent(inout), optional :: wavenumbers(*)
      integer(c_int) :: hpf_fft_wavenumbers
    end function

    function hpf_fft_destroy(fft) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: fft
      integer(c_int) :: hpf_fft_destroy
    end function

    function hpf_multigrid_create(like, options, multigrid) bind(C)
      import
      implicit none
      type(c_ptr), value :: like
      type(hpf_multigrid_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: multigrid
      integer(c_int) :: hpf_multigrid_create
    end function

    function hpf_multigrid_update(multigrid, coefficients) bind(C)
      import
      implicit none
      type(c_ptr), value :: multigrid
      type(hpf_coefficients), intent(in), optional :: coefficients
      integer(c_int) :: hpf_multigrid_update
    end function

    function hpf_multigrid_solve(multigrid, u, f, options, result) bind(C)
      import
      implicit none
      type(c_ptr), value :: multigrid
      type(c_ptr), value :: u
      type(c_ptr), value :: f
      type(hpf_iteration_options), intent(in), optional :: options
      type(hpf_iteration_result), intent(inout), optional :: result
      integer(c_int) :: hpf_multigrid_solve
    end function

    function hpf_multigrid_inquire(multigrid, level) bind(C)
      import
      implicit none
      type(c_ptr), value :: multigrid
      integer(c_int), value :: level
      type(hpf_multigrid_info) :: hpf_multigrid_inquire
    end function

    function hpf_multigrid_destroy(multigrid) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: multigrid
      integer(c_int) :: hpf_multigrid_destroy
    end function

    function hpf_krylov_create(like, options, krylov) bind(C)
      import
      implicit none
      type(c_ptr), value :: like
      type(hpf_krylov_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: krylov
      integer(c_int) :: hpf_krylov_create
    end function

    function hpf_krylov_solve(krylov, x, b, options, result) bind(C)
      import
      implicit none
      type(c_ptr), value :: krylov
      type(c_ptr), value :: x
      type(c_ptr), value :: b
      type(hpf_iteration_options), intent(in), optional :: options
      type(hpf_iteration_result), intent(inout), optional :: result
      integer(c_int) :: hpf_krylov_solve
    end function

    function hpf_krylov_destroy(krylov) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: krylov
      integer(c_int) :: hpf_krylov_destroy
    end function

    function hpf_lines_create(like, system, lines) bind(C)
      import
      implicit none
      type(c_ptr), value :: like
      type(hpf_line_system), intent(in), optional :: system
      type(c_ptr), intent(inout), optional :: lines
      integer(c_int) :: hpf_lines_create
    end function

    function hpf_lines_solve(lines, x, b) bind(C)
      import
      implicit none
      type(c_ptr), value :: lines
      type(c_ptr), value :: x
      type(c_ptr), value :: b
      integer(c_int) :: hpf_lines_solve
    end function

    function hpf_lines_destroy(lines) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: lines
      integer(c_int) :: hpf_lines_destroy
    end function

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
