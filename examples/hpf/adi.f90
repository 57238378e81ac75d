! Heat in a square by alternating implicit directions (Peaceman and Rachford).
! Each half step solves a tridiagonal system along every line; those along j cross the ranks.
program adi
  use, intrinsic :: iso_fortran_env, only: wp => real64
  implicit none
  integer, parameter :: n = 127, steps = 10
  real(wp), parameter :: r = 2, angle = acos(-1.0_wp) / (n + 1)
  real(wp), dimension(0:n + 1, 0:n + 1) :: t, half
  real(wp) :: pivot(0:n), rates(2), decay
  integer :: i, j, step
  !HPF$ DISTRIBUTE (*, BLOCK) :: t, half

  ! All lines have the matrix (-r, 1 + 2r, -r). These are the reciprocals of its pivots.
  pivot(0) = 0
  do i = 1, n
    pivot(i) = 1 / (1 + 2 * r - r**2 * pivot(i - 1))
  end do
  t = 0
  half = 0
  do concurrent (i=1:n, j=1:n)
    t(i, j) = sin(angle * i) * sin(3 * angle * j)
  end do

  do step = 1, steps
    do j = 1, n
      do i = 1, n
        half(i, j) = (t(i, j) + r * (t(i, j - 1) - 2 * t(i, j) + t(i, j + 1)) + r * half(i - 1, j)) * pivot(i)
      end do
      do i = n, 1, -1
        half(i, j) = half(i, j) + r * pivot(i) * half(i + 1, j)
      end do
    end do
    do j = 1, n
      do i = 1, n
        t(i, j) = (half(i, j) + r * (half(i - 1, j) - 2 * half(i, j) + half(i + 1, j)) + r * t(i, j - 1)) * pivot(j)
      end do
    end do
    do j = n, 1, -1
      do i = 1, n
        t(i, j) = t(i, j) + r * pivot(j) * t(i, j + 1)
      end do
    end do
  end do

  rates = 2 * r * (1 - cos([angle, 3 * angle]))
  decay = product((1 - rates) / (1 + rates))**steps
  print '(a, f12.10)', 'amplitude = ', maxval(abs(t))
  if (.not. abs(maxval(abs(t)) - decay) < 1e-12_wp) error stop 'the mode has not decayed as it should'
end program
