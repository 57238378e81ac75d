! A wave on a membrane with fixed edges, in XcalableMP, by the leapfrog scheme.
! The start is one standing mode, whose amplitude after any step is known.
program wave
  use, intrinsic :: iso_fortran_env, only: wp => real64
  implicit none
  integer, parameter :: n = 200, steps = 150
  real(wp), parameter :: courant2 = 0.25_wp, angle = acos(-1.0_wp) / (n + 1)
  real(wp) :: u(0:n + 1, 0:n + 1), v(0:n + 1, 0:n + 1), turn, error
  integer :: i, j, step
  !$xmp nodes p(*)
  !$xmp template t(0:n + 1)
  !$xmp distribute t(block) onto p
  !$xmp align (*, j) with t(j) :: u, v
  !$xmp shadow u(0, 1)

  turn = acos(1 - courant2 * (2 - cos(angle) - cos(2 * angle)))
  !$xmp loop on t(j)
  do j = 0, n + 1
    do i = 0, n + 1
      u(i, j) = mode(i, j)
      v(i, j) = mode(i, j) * (1 - cos(turn))
    end do
  end do

  do step = 1, steps
    !$xmp reflect (u)
    !$xmp loop on t(j)
    do j = 1, n
      do i = 1, n
        v(i, j) = v(i, j) + &
            courant2 * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j))
      end do
    end do
    !$xmp loop on t(j)
    do j = 1, n
      do i = 1, n
        u(i, j) = u(i, j) + v(i, j)
      end do
    end do
  end do

  error = 0
  !$xmp loop on t(j) reduction(max:error)
  do j = 1, n
    do i = 1, n
      error = max(error, abs(u(i, j) - mode(i, j) * cos(steps * turn)))
    end do
  end do
  if (.not. error < 1e-10_wp) error stop 'the mode has not swung as it should'
  !$xmp task on t(n / 4)
  print '(a, f13.10)', 'height = ', u(n / 2, n / 4)
  !$xmp end task
contains
  pure real(wp) function mode(i, j)
    integer, intent(in) :: i, j
    mode = sin(angle * i) * sin(2 * angle * j)
  end function
end program
