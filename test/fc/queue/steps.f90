! Time loops whose nests lie behind calls and in other files.
program steps
  use laws
  implicit none
  type weights
    integer, allocatable :: of_row(:)
  end type
  integer, parameter :: n = 20
  integer :: u(n, n), v(n, n), row(n), step, counted, i, j
  integer, target :: amount
  integer, pointer :: same
  type(weights) :: w
  !HPF$ DISTRIBUTE (*, BLOCK) :: u, v

  forall (i=1:n, j=1:n) u(i, j) = i + 7 * j
  v = u
  counted = 0
  do step = 1, 12
    call sweep(v, u, n, step)
    call count_step(counted)
    call sweep(u, v, n, counted)
  end do
  print *, sum(u), sum(v)

  ! Each of these reads something that changes while it would wait.
  allocate (w%of_row(n))
  same => amount
  do step = 1, 6
    bias = step
    u = u + 1
    forall (i=1:n, j=1:n) v(i, j) = biased(u(i, j) + v(i, j))
  end do
  do step = 1, 6
    row = step
    call add_row(u, n, row)
  end do
  do step = 1, 6
    w%of_row = step
    forall (i=1:n, j=1:n) u(i, j) = u(i, j) + w%of_row(j)
  end do
  do step = 1, 6
    amount = step
    v = v + same
  end do
  print *, sum(u), sum(v)
end program
