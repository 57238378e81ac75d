! A user's program with directives: the squares of 1 to 10, and their sum.
program directives
  implicit none
  integer :: a(10), i
  !HPF$ DISTRIBUTE a(BLOCK)

  do i = 1, 10
    a(i) = i**2
  end do
  print '(a, i0)', 'sum = ', sum(a), 'ranks = ', number_of_processors()
end program directives
