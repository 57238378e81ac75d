subroutine sweep(to, from, n, step)
  use laws
  implicit none
  integer :: n, step, to(n, n), from(n, n), i, j
  !HPF$ INHERIT to, from
  do j = 2, n - 1
    do i = 2, n - 1
      to(i, j) = mixed(from(i - 1, j) + from(i, j + 1), step)
    end do
  end do
end subroutine

! Its array is longer than it says.
subroutine add_row(to, n, row)
  implicit none
  integer :: n, to(n, n), row(1), i, j
  !HPF$ INHERIT to
  do j = 1, n
    do i = 1, n
      to(i, j) = mod(to(i, j) + row(i), 1009)
    end do
  end do
end subroutine

subroutine count_step(steps)
  integer :: steps
  steps = steps + 1
end subroutine
