! The Himeno benchmark as a serial program: himeno [XS|S|M|L|XL [ITERATIONS [varied]]]
! `varied` gives all 19 points of the stencil a weight, where the standard data leave out 12.
program himeno
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
  real, parameter :: omega = 0.8
  real, allocatable, dimension(:, :, :) :: p, next, source, fluid
  real, allocatable, dimension(:, :, :, :) :: a, b, c
  !HPF$ DISTRIBUTE p(*, *, BLOCK)
  !HPF$ ALIGN WITH p :: next, source, fluid
  !HPF$ ALIGN (i, j, k, *) WITH p(i, j, k) :: a, b, c
  character(8) :: word
  integer :: n, iterations, iteration, status
  integer(int64) :: began, ended, rate
  real(real64) :: gosa, seconds

  call get_command_argument(1, word)
  n = 16 * 2**findloc(['XS', 'S ', 'M ', 'L ', 'XL'], merge(word, 'XS      ', word /= ''), 1)
  call get_command_argument(2, word)
  if (word == '') word = '3'
  read (word, '(i8)', iostat=status) iterations
  call get_command_argument(3, word)
  if (n == 16 .or. status /= 0 .or. iterations < 1 .or. (word /= '' .and. word /= 'varied')) &
    error stop 'usage: himeno [XS|S|M|L|XL [ITERATIONS [varied]]]'

  allocate (p(0:2 * n - 1, 0:n - 1, 0:n - 1))
  allocate (next, source, fluid, mold=p)
  allocate (a(0:2 * n - 1, 0:n - 1, 0:n - 1, 0:3))
  allocate (b(0:2 * n - 1, 0:n - 1, 0:n - 1, 0:2), c(0:2 * n - 1, 0:n - 1, 0:n - 1, 0:2))
  if (word == 'varied') then
    call set_varied_data()
  else
    call set_standard_data()
  end if

  ! The first iteration is a rehearsal.
  call relax()
  call system_clock(began, rate)
  do iteration = 2, iterations
    call relax()
  end do
  call system_clock(ended)
  seconds = real(max(ended - began, 1_int64), real64) / real(rate, real64)

  print '(a, es16.10)', 'gosa = ', gosa, 'pressure_sum = ', sum(real(p, real64))
  print '(a, g0.5)', 'mflops = ', 34d-6 * (2 * n - 2) * (n - 2)**2 * (iterations - 1) / seconds
contains
  subroutine set_standard_data()
    integer :: i, j, k

    do k = 0, n - 1
      do j = 0, n - 1
        do i = 0, 2 * n - 1
          p(i, j, k) = real(k * k) / real((n - 1)**2)
        end do
      end do
    end do
    a(:, :, :, 0:2) = 1
    a(:, :, :, 3) = 1.0 / 6
    b = 0
    c = 1
    source = 0
    fluid = 1
  end subroutine

  subroutine set_varied_data()
    integer :: i, j, k, m, h

    do k = 0, n - 1
      do j = 0, n - 1
        do i = 0, 2 * n - 1
          h = 3 * k + 5 * j + 7 * i
          p(i, j, k) = mod(k * j + 2 * j * i + 3 * i * k, 17) / 16.0
          do m = 0, 2
            a(i, j, k, m) = 1 + mod(h + 11 * m, 16) / 64.0
            b(i, j, k, m) = (mod(h + 11 * (m + 3), 16) - 8) / 64.0
            c(i, j, k, m) = 1 - mod(h + 11 * (m + 6), 16) / 64.0
          end do
          a(i, j, k, 3) = (32 + mod(h + 99, 16)) / 256.0
          source(i, j, k) = mod(h + 110, 16) / 256.0
          fluid(i, j, k) = merge(0, 1, mod(k + 2 * j + 3 * i, 11) == 0)
        end do
      end do
    end do
  end subroutine

  subroutine relax()
    real :: s, r
    integer :: i, j, k

    gosa = 0
    do k = 1, n - 2
      do j = 1, n - 2
        do i = 1, 2 * n - 2
          s = a(i, j, k, 0) * p(i, j, k + 1) + a(i, j, k, 1) * p(i, j + 1, k) + a(i, j, k, 2) * p(i + 1, j, k) &
              + b(i, j, k, 0) * (p(i, j + 1, k + 1) - p(i, j - 1, k + 1) - p(i, j + 1, k - 1) + p(i, j - 1, k - 1)) &
              + b(i, j, k, 1) * (p(i + 1, j + 1, k) - p(i + 1, j - 1, k) - p(i - 1, j + 1, k) + p(i - 1, j - 1, k)) &
              + b(i, j, k, 2) * (p(i + 1, j, k + 1) - p(i + 1, j, k - 1) - p(i - 1, j, k + 1) + p(i - 1, j, k - 1)) &
              + c(i, j, k, 0) * p(i, j, k - 1) + c(i, j, k, 1) * p(i, j - 1, k) + c(i, j, k, 2) * p(i - 1, j, k) &
              + source(i, j, k)
          r = (s * a(i, j, k, 3) - p(i, j, k)) * fluid(i, j, k)
          next(i, j, k) = p(i, j, k) + omega * r
          gosa = gosa + real(r, real64)**2
        end do
      end do
    end do
    p(1:2 * n - 2, 1:n - 2, 1:n - 2) = next(1:2 * n - 2, 1:n - 2, 1:n - 2)
  end subroutine
end program
