! The FFT, the line solves and the Poisson solver: see fft.h, lines.h and poisson.h in hpfrt_solve.
module hpfrt_solve_direct
  use hpfrt_support
  use hpfrt_solve_raw
  use hpfrt_solve_grids
  implicit none
  private
  public :: hpf_fft, hpf_fft_factor, hpf_fft_create, hpf_fft_create_spectrum, hpf_fft_forward, &
      hpf_fft_backward, hpf_fft_gain, hpf_fft_modes, hpf_fft_wavenumbers, hpf_fft_destroy
  public :: hpf_lines, hpf_band, hpf_lines_create, hpf_lines_solve, hpf_lines_destroy
  public :: hpf_poisson, hpf_poisson_create, hpf_poisson_solve, hpf_poisson_destroy

  type :: hpf_fft
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: hpf_lines
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: hpf_poisson
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! The factors of one dimension's modes, if it has any.
  type :: hpf_fft_factor
    real(c_double), allocatable :: by_mode(:)
  end type

  type :: hpf_band
    real(c_double) :: constant = 0
    real(c_double), allocatable :: by_row(:)
    type(hpf_array) :: by_element
  end type

contains

  subroutine hpf_fft_create(like, fft, kinds, transposed, overwrite, estimate, stat, errmsg)
    type(hpf_array), intent(in) :: like
    type(hpf_fft), intent(out) :: fft
    integer, intent(in), optional :: kinds(:)
    logical, intent(in), optional :: transposed, overwrite, estimate
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_fft_options) :: options
    o = outcome('hpf_fft_create')
    options = hpf_fft_options_zero
    if (present(kinds)) then
      call check_list(o, 'kinds', size(kinds), ndims_of(like))
      if (ok(o)) options%kind(:ndims_of(like)) = kinds(:ndims_of(like))
    end if
    options%transposed = flag(transposed)
    options%overwrite = flag(overwrite)
    options%estimate = flag(estimate)
    if (ok(o)) o%status = c_fft_create(like%handle, options, fft%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_fft_create_spectrum(fft, spectrum, name, stat, errmsg)
    type(hpf_fft), intent(in) :: fft
    type(hpf_array), intent(out) :: spectrum
    character(*), intent(in), optional :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: text
    call keep_text(name, text)
    call finish(c_fft_create_spectrum(fft%handle, text, spectrum%handle), stat, errmsg)
  end subroutine

  subroutine hpf_fft_forward(fft, spectrum, field, stat, errmsg)
    type(hpf_fft), intent(in) :: fft
    type(hpf_array), intent(in) :: spectrum, field
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_fft_forward(fft%handle, spectrum%handle, field%handle), stat, errmsg)
  end subroutine

  subroutine hpf_fft_backward(fft, field, spectrum, scale, factors, stat, errmsg)
    type(hpf_fft), intent(in) :: fft
    type(hpf_array), intent(in) :: field, spectrum
    real(c_double), intent(in), optional :: scale
    type(hpf_fft_factor), intent(in), optional, target :: factors(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_fft_filter), allocatable :: filter
    integer :: d
    o = outcome('hpf_fft_backward')
    if (present(scale) .or. present(factors)) filter = hpf_fft_filter_zero
    if (present(scale)) filter%scale = scale
    if (present(factors)) then
      call check_list(o, 'factors', size(factors), ndims_of(spectrum))
      do d = 1, min(size(factors), HPF_MAX_DIMS)
        if (.not. allocated(factors(d)%by_mode)) cycle
        call check_count(o, 'by_mode', size(factors(d)%by_mode, kind=hpf_index), &
            hpf_fft_modes(fft, d))
        if (ok(o)) filter%factor(d) = c_loc(factors(d)%by_mode)
      end do
    end if
    if (ok(o)) o%status = c_fft_backward(fft%handle, field%handle, spectrum%handle, filter)
    call finish(o%status, stat, errmsg)
  end subroutine

  real(c_double) function hpf_fft_gain(fft)
    type(hpf_fft), intent(in) :: fft
    hpf_fft_gain = c_fft_gain(fft%handle)
  end function

  integer(hpf_index) function hpf_fft_modes(fft, dim)
    type(hpf_fft), intent(in) :: fft
    integer, intent(in) :: dim
    hpf_fft_modes = c_fft_modes(fft%handle, dim - 1)
  end function

  subroutine hpf_fft_wavenumbers(fft, dim, spacing, wavenumbers, stat, errmsg)
    type(hpf_fft), intent(in) :: fft
    integer, intent(in) :: dim
    real(c_double), intent(in) :: spacing
    real(c_double), allocatable, intent(out) :: wavenumbers(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    integer(c_int) :: taken
    integer :: d
    o = outcome('hpf_fft_wavenumbers')
    call take_dim(o, dim, count([(hpf_fft_modes(fft, d) > 0, d=1, HPF_MAX_DIMS)]), taken)
    allocate (wavenumbers(hpf_fft_modes(fft, dim)))
    if (ok(o)) o%status = c_fft_wavenumbers(fft%handle, taken, spacing, wavenumbers)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_fft_destroy(fft, stat, errmsg)
    type(hpf_fft), intent(inout) :: fft
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_fft_destroy(fft%handle), stat, errmsg)
  end subroutine

  subroutine hpf_lines_create(like, dim, bands, lines, cyclic, stat, errmsg)
    type(hpf_array), intent(in) :: like
    integer, intent(in) :: dim
    type(hpf_band), intent(in), target :: bands(:)
    type(hpf_lines), intent(out) :: lines
    logical, intent(in), optional :: cyclic
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_line_system) :: system
    type(hpf_map_info) :: info
    integer :: j
    o = outcome('hpf_lines_create')
    system = hpf_line_system_zero
    info = c_map_inquire(c_array_map(like%handle))
    call take_dim(o, dim, info%ndims, system%dim)
    if (size(bands) /= 3 .and. size(bands) /= 5) call refuse(o, HPF_ERR_ARG, &
        'a system has 3 or 5 bands, not '//decimal(size(bands, kind=hpf_index)))
    system%bands = size(bands)
    system%cyclic = flag(cyclic)
    do j = 1, size(bands)
      if (.not. ok(o) .or. info%ndims == 0) exit
      system%band(j)%constant = bands(j)%constant
      system%band(j)%by_element = bands(j)%by_element%handle
      if (.not. allocated(bands(j)%by_row)) cycle
      call check_count(o, 'by_row', size(bands(j)%by_row, kind=hpf_index), &
          info%bounds(dim)%hi - info%bounds(dim)%lo + 1)
      if (ok(o)) system%band(j)%by_row = c_loc(bands(j)%by_row)
    end do
    if (ok(o)) o%status = c_lines_create(like%handle, system, lines%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  ! Without `b`, x holds it.
  subroutine hpf_lines_solve(lines, x, b, stat, errmsg)
    type(hpf_lines), intent(in) :: lines
    type(hpf_array), intent(in) :: x
    type(hpf_array), intent(in), optional :: b
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_lines_solve(lines%handle, x%handle, merge(handle_of(b), x%handle, present(b))), &
        stat, errmsg)
  end subroutine

  subroutine hpf_lines_destroy(lines, stat, errmsg)
    type(hpf_lines), intent(inout) :: lines
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_lines_destroy(lines%handle), stat, errmsg)
  end subroutine

  subroutine hpf_poisson_create(like, poisson, axes, shift, estimate, stat, errmsg)
    type(hpf_array), intent(in) :: like
    type(hpf_poisson), intent(out) :: poisson
    type(hpf_grid_axis), intent(in), optional, target :: axes(:)
    real(c_double), intent(in), optional :: shift
    logical, intent(in), optional :: estimate
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_poisson_options) :: options
    o = outcome('hpf_poisson_create')
    options = hpf_poisson_options_zero
    call take_axes(o, axes, like, options%axis)
    if (present(shift)) options%shift = shift
    options%estimate = flag(estimate)
    if (ok(o)) o%status = c_poisson_create(like%handle, options, poisson%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  ! Without `f`, u holds it.
  subroutine hpf_poisson_solve(poisson, u, f, singular, mean, stat, errmsg)
    type(hpf_poisson), intent(in) :: poisson
    type(hpf_array), intent(in) :: u
    type(hpf_array), intent(in), optional :: f
    logical, intent(out), optional :: singular
    real(c_double), intent(out), optional :: mean
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_poisson_result) :: done
    done = hpf_poisson_result_zero
    call finish(c_poisson_solve(poisson%handle, u%handle, merge(handle_of(f), u%handle, &
        present(f)), done), stat, errmsg)
    if (present(singular)) singular = done%singular
    if (present(mean)) mean = done%mean
  end subroutine

  subroutine hpf_poisson_destroy(poisson, stat, errmsg)
    type(hpf_poisson), intent(inout) :: poisson
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_poisson_destroy(poisson%handle), stat, errmsg)
  end subroutine
end module
