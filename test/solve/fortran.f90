! The direct solvers through `use hpfrt_solve`, on one wave that all three know.
program direct_solvers
  use, intrinsic :: iso_c_binding
  use mpi_f08
  use hpfrt
  use hpfrt_solve
  implicit none
  integer, parameter :: m = 8, n = 6
  real(c_double), parameter :: pi = acos(-1d0)
  type(hpf_context) :: context
  type(hpf_map) :: map
  type(hpf_array) :: u, f
  real(c_double) :: wave(m, n), along(2)
  integer :: i, j, stat
  character(200) :: errmsg

  call MPI_Init()
  call hpf_init(MPI_COMM_WORLD, context)
  call hpf_map_create(context, [m, n], '(*, BLOCK)', map)
  call hpf_array_create(map, HPF_DOUBLE, u)
  call hpf_array_create(map, HPF_DOUBLE, f)
  wave = reshape([((sin(2 * pi * i / m) * cos(pi * (j - 0.5d0) / n), i=1, m), j=1, n)], [m, n])
  along = 2 - 2 * cos([2 * pi / m, pi / n])
  call transform()
  call solve_lines()
  call solve_poisson()
  if (hpf_context_rank(context) == 0) print '(a)', 'check = passed'
  call hpf_finalize(context)
  call MPI_Finalize()

contains

  subroutine expect(factor, what)
    real(c_double), intent(in) :: factor
    character(*), intent(in) :: what
    real(c_double) :: found(m, n)
    call hpf_join(found, u)
    if (.not. all(abs(found - factor * wave) < 1d-12)) error stop what
  end subroutine

  subroutine transform()
    type(hpf_fft) :: fft
    type(hpf_array) :: spectrum
    type(hpf_fft_factor) :: factors(2)
    call hpf_fft_create(f, fft, kinds=[HPF_FOURIER, HPF_COSINE_2], transposed=.true.)
    call hpf_fft_create_spectrum(fft, spectrum, 'spectrum')
    if (hpf_fft_modes(fft, 1) /= m / 2 + 1) error stop 'modes'
    call hpf_fft_wavenumbers(fft, 2, 0.5d0, factors(2)%by_mode)
    call hpf_split(f, wave)
    call hpf_fft_forward(fft, spectrum, f)
    call hpf_fft_backward(fft, u, spectrum, scale=1 / hpf_fft_gain(fft), factors=factors)
    call expect(2 * pi / n, 'a filter')
    factors(1)%by_mode = [1d0]
    call hpf_fft_backward(fft, u, spectrum, factors=factors, stat=stat, errmsg=errmsg)
    if (stat /= HPF_ERR_SHAPE .or. index(errmsg, 'by_mode has 1 ') == 0) error stop 'short factors'
    call hpf_fft_destroy(fft)
  end subroutine

  subroutine solve_lines()
    type(hpf_lines) :: lines
    type(hpf_band) :: bands(3)
    bands(1)%constant = -1
    bands(2)%by_row = [2, (3, i=2, n - 1), 2]
    bands(3)%by_element = f
    call hpf_fill(f, -1d0)
    call hpf_lines_create(u, 2, bands, lines)
    call hpf_split(u, wave)
    call hpf_lines_solve(lines, u)
    call expect(1 / (1 + along(2)), 'lines')
    call hpf_lines_destroy(lines)
    call hpf_lines_create(u, 1, bands, lines, cyclic=.true., stat=stat, errmsg=errmsg)
    if (stat /= HPF_ERR_SHAPE .or. index(errmsg, 'by_row has 6 ') == 0) error stop 'a short band'
  end subroutine

  subroutine solve_poisson()
    type(hpf_poisson) :: poisson
    type(hpf_grid_axis) :: axes(2)
    logical :: singular
    real(c_double) :: mean
    axes(2) = hpf_grid_axis(HPF_NEUMANN, HPF_NEUMANN, nodes=[(0.5d0 * j, j=0, n)])
    call hpf_poisson_create(u, poisson, axes)
    call hpf_split(f, wave + 7)
    call hpf_poisson_solve(poisson, u, f, singular, mean)
    if (.not. (singular .and. abs(mean - 7) < 1d-12)) error stop 'the mean'
    call expect(-1 / (along(1) + 4 * along(2)), 'Poisson')
    call hpf_poisson_destroy(poisson)
  end subroutine
end program
