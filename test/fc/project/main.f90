program main
  use field
  implicit none
  integer :: i, j

  forall (i = 1:n, j = 1:n) u(i, j) = i + 7 * j
  call smooth(u)
  call scale(u, n, 3)
  call reverse(u, n * n)
  call smooth(u(2:n:2, :))
  print '(9i6)', u
end program
