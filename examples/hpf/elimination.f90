! Gauss-Jordan elimination with partial pivoting. The columns are dealt out in turn, so that all
! ranks stay busy as the work shrinks. The last column is the right side, and becomes the solution.
program elimination
  use, intrinsic :: iso_fortran_env, only: wp => real64
  implicit none
  integer, parameter :: n = 48
  real(wp) :: a(n, n + 1), column(n), exact(n), t
  integer :: i, j, k, p, exchanges
  !HPF$ DISTRIBUTE a(*, CYCLIC(4))

  do concurrent (i=1:n, j=1:n)
    a(i, j) = sin(real(i * i * j + j * j, wp))
  end do
  exact = [(j, j=1, n)]
  a(:, n + 1) = matmul(a(:, :n), exact)

  exchanges = 0
  do k = 1, n
    column = a(:, k)
    p = k - 1 + maxloc(abs(column(k:)), 1)
    if (p /= k) exchanges = exchanges + 1
    t = column(p)
    column(p) = column(k)
    column(k) = t
    do j = k + 1, n + 1
      t = a(p, j) / column(k)
      a(p, j) = a(k, j)
      a(:, j) = a(:, j) - t * column
      a(k, j) = t
    end do
  end do

  print '(a, i0)', 'exchanges = ', exchanges
  print '(a, f0.6)', 'last_unknown = ', a(n, n + 1)
  if (.not. all(abs(a(:, n + 1) - exact) < 1e-9_wp)) error stop 'that is not the solution'
end program
