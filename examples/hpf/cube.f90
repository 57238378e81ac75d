! Heat flows into a cube from one hot face, by 7-point steps.
program cube
  implicit none
  integer, parameter :: n = 280, steps = 200
  double precision :: u(n, n, n), v(n, n, n)
  integer :: i, j, k, step
  !HPF$ DISTRIBUTE u(*, *, BLOCK)
  !HPF$ ALIGN v WITH u

  u = 20
  u(:, :, 1) = 100
  do step = 1, steps
    do k = 2, n - 1
      do j = 2, n - 1
        do i = 2, n - 1
          v(i, j, k) = 0.4d0 * u(i, j, k) + 0.1d0 * (u(i - 1, j, k) + u(i + 1, j, k) &
              + u(i, j - 1, k) + u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1))
        end do
      end do
    end do
    u(2:n - 1, 2:n - 1, 2:n - 1) = v(2:n - 1, 2:n - 1, 2:n - 1)
  end do
  print *, u(n / 2, n / 2, 10)
end program
