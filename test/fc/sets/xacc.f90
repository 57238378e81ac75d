! XcalableACC: diffusion on a ring of columns, with its data and loops marked for a GPU.
module ring
  implicit none
  integer, parameter :: m = 10, n = 12
  !$xmp nodes p(*)
  !$xmp template t(n)
  !$xmp distribute t(block) onto p
  integer :: u(m, n), v(m, n)
  !$xmp align (*, j) with t(j) :: u, v
  !$xmp shadow u(0, 1)
  !$acc declare create(v)
contains
  integer function own_total() result(total)
    integer :: i, j
    total = 0
    !$xmp loop (j) on t(j)
    !$acc parallel loop collapse(2) reduction(+:total) present(u)
    do j = 1, n ! GPU
      do i = 1, m
        total = total + u(i, j)
      end do
    end do
  end function

  integer function seven()
    seven = 7 + 0 * own_total()
  end function
end module

program xacc
  use ring
  implicit none
  integer :: i, j, step, total, column(m)

  !$xmp loop (j) on t(j)
  do j = 1, n
    do i = 1, m
      u(i, j) = mod(i * j * j, 23)
    end do
  end do

  !$acc data copy(u)
  do step = 1, 4
    !$xmp reflect (u) acc
    !$xmp loop (j) on t(j)
    !$acc parallel loop collapse(2)
    do j = 2, n - 1 ! GPU
      do i = 1, m
        v(i, j) = mod(u(i, j - 1) + 2 * u(i, j) + 3 * u(i, j + 1), 101)
      end do
    end do
    !$acc kernels
    !$xmp loop (j) on t(j)
    do j = 2, n - 1 ! GPU
      do i = 1, m
        u(i, j) = v(i, j)
      end do
    end do
    !$acc end kernels
    !$xmp gmove acc
    u(:, 1) = v(:, n - 1)

    ! One node changes its part on the host, which the next reflect must see.
    !$acc update self(u)
    !$xmp task on t(6)
    u(step, 6) = seven() ! host
    !$xmp end task
    !$acc update device(u)
  end do
  total = own_total()
  !$xmp reduction (+:total) acc
  !$acc end data

  !$xmp gmove
  column(:) = u(:, 7)
  !$xmp task on p(1)
  print '(11(i0, 1x))', total, column
  !$xmp end task
end program
