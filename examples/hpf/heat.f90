! Heat in a square with cold edges, by explicit steps in array syntax.
! The start is one Fourier mode, which each step multiplies by a known factor.
program heat
  use, intrinsic :: iso_fortran_env, only: wp => real64
  implicit none
  integer, parameter :: n = 127, steps = 50
  real(wp), parameter :: ratio = 0.2_wp, angle = acos(-1.0_wp) / (n + 1)
  real(wp) :: t(0:n + 1, 0:n + 1), change(n, n), decay
  integer :: i, j, step
  !HPF$ DISTRIBUTE t(BLOCK, BLOCK)
  !HPF$ ALIGN change(i, j) WITH t(i, j)

  t = 0
  do concurrent (i=1:n, j=1:n)
    t(i, j) = sin(angle * i) * sin(3 * angle * j)
  end do
  do step = 1, steps
    change = t(:n - 1, 1:n) + t(2:, 1:n) + t(1:n, :n - 1) + t(1:n, 2:) - 4 * t(1:n, 1:n)
    t(1:n, 1:n) = t(1:n, 1:n) + ratio * change
  end do

  decay = (1 - 2 * ratio * (2 - cos(angle) - cos(3 * angle)))**steps
  print '(a, f12.10)', 'amplitude = ', maxval(abs(t))
  if (.not. abs(maxval(abs(t)) - decay) < 1e-12_wp) error stop 'the mode has not decayed as it should'
end program
