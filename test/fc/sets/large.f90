program large
  implicit none
  integer :: a(9, 2), unmapped(3000000), i, j, s, m
  !HPF$ DISTRIBUTE a(BLOCK, *)

  unmapped = 1
  a = 3
  a(9, 2) = 9
  a(1, 1) = -3
  s = 0
  m = 0
  do j = 1, 2
    do i = 1, 9
      s = s + a(i, j) * unmapped(i)
      m = max(m, a(i, j))
    end do
  end do
  print '(a, i0, 1x, i0)', 'totals = ', s, m
end program
