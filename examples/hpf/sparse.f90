! Conjugate gradients on a sparse matrix that holds a fixed number of entries for each row.
! The product reads the vector through an array of column numbers.
program sparse
  use, intrinsic :: iso_fortran_env, only: wp => real64
  implicit none
  integer, parameter :: n = 2000, width = 5, reach(width) = [0, 1, -1, 613, -613]
  real(wp) :: entries(width, n), squared, previous, length
  real(wp), dimension(n) :: x, residual, p, q, exact
  integer :: column(width, n), i, k, iterations
  !HPF$ DISTRIBUTE x(BLOCK)
  !HPF$ ALIGN (i) WITH x(i) :: residual, p, q, exact
  !HPF$ ALIGN (*, i) WITH x(i) :: entries, column

  ! A ring with chords. The matrix is symmetric, and its diagonal dominates.
  do i = 1, n
    do k = 1, width
      column(k, i) = modulo(i - 1 + reach(k), n) + 1
      entries(k, i) = merge(12, -1 - mod(i + column(k, i), 2), k == 1)
    end do
    exact(i) = mod(i * i, 17)
  end do
  p = exact
  call multiply

  x = 0
  residual = q
  p = residual
  squared = dot_product(residual, residual)
  do iterations = 1, 100
    call multiply
    length = squared / dot_product(p, q)
    x = x + length * p
    residual = residual - length * q
    previous = squared
    squared = dot_product(residual, residual)
    if (squared < 1e-18_wp) exit
    p = residual + squared / previous * p
  end do

  print '(a, i0)', 'iterations = ', iterations
  print '(a, f0.4)', 'sum = ', sum(x)
  if (.not. all(abs(x - exact) < 1e-8_wp)) error stop 'that is not the solution'
contains
  subroutine multiply
    integer :: i, k

    do i = 1, n
      q(i) = 0
      do k = 1, width
        q(i) = q(i) + entries(k, i) * p(column(k, i))
      end do
    end do
  end subroutine
end program
