! The gas in the cube [-1,1]^3 with walls, and one step in time. All the directives are here.
module flow
  use scheme
  implicit none
  private
  public :: n, h, u, allocate_flow, stable_step, advance

  real(wp), parameter :: courant = 0.6_wp
  integer :: n
  real(wp) :: h
  ! By (i, component, j, k), with two layers of cells behind each wall.
  real(wp), allocatable :: u(:, :, :, :), flux(:, :, :, :)
  !HPF$ DISTRIBUTE u(*, *, *, BLOCK)
  !HPF$ ALIGN flux(*, *, j, k) WITH u(*, *, j, k)
contains
  subroutine allocate_flow(cells)
    integer, intent(in) :: cells

    n = cells
    h = 2.0_wp / n
    allocate (u(-1:n + 2, 5, -1:n + 2, -1:n + 2), flux(0:n, 5, 0:n, 0:n))
    u = 0
    flux = 0
  end subroutine

  ! It stops the program if a density or a pressure is not positive.
  real(wp) function stable_step()
    real(wp) :: fastest, rho, p
    integer :: i, j, k, unphysical

    fastest = 0
    unphysical = 0
    do k = 1, n
      do j = 1, n
        do i = 1, n
          rho = u(i, density, j, k)
          p = pressure(rho, u(i, 2, j, k), u(i, 3, j, k), u(i, 4, j, k), u(i, energy, j, k))
          if (.not. (rho > 0 .and. p > 0)) unphysical = unphysical + 1
          fastest = max(fastest, sqrt(gamma * p / rho) + &
                        max(abs(u(i, 2, j, k)), abs(u(i, 3, j, k)), abs(u(i, 4, j, k))) / rho)
        end do
      end do
    end do
    if (unphysical > 0) error stop 'a density or a pressure is not positive'
    stable_step = courant * h / fastest
  end function

  ! Every other step takes the axes backwards, which makes a pair of steps second order.
  subroutine advance(step, dt)
    integer, intent(in) :: step
    real(wp), intent(in) :: dt
    integer :: turn, axis

    do turn = 1, 3
      axis = merge(turn, 4 - turn, mod(step, 2) == 1)
      call mirror_at_walls(axis)
      call sweep(axis, dt / h)
    end do
  end subroutine

  subroutine mirror_at_walls(axis)
    integer, intent(in) :: axis
    real(wp) :: parity(5)
    integer :: d, j, k, m

    parity = 1
    parity(momentum(axis)) = -1
    select case (axis)
    case (1)
      do k = 1, n
        do j = 1, n
          do d = 1, 2
            u(1 - d, :, j, k) = parity * u(d, :, j, k)
            u(n + d, :, j, k) = parity * u(n + 1 - d, :, j, k)
          end do
        end do
      end do
    case (2)
      do k = 1, n
        do d = 1, 2
          do m = 1, 5
            u(1:n, m, 1 - d, k) = parity(m) * u(1:n, m, d, k)
            u(1:n, m, n + d, k) = parity(m) * u(1:n, m, n + 1 - d, k)
          end do
        end do
      end do
    case (3)
      do d = 1, 2
        u(:, :, 1:n, 1 - d) = u(:, :, 1:n, d)
        u(:, :, 1:n, n + d) = u(:, :, 1:n, n + 1 - d)
        u(:, momentum(3), 1:n, 1 - d) = -u(:, momentum(3), 1:n, 1 - d)
        u(:, momentum(3), 1:n, n + d) = -u(:, momentum(3), 1:n, n + d)
      end do
    end select
  end subroutine

  ! A cell's flux is that through its upper face along the axis, whose unit vector is (x, y, z).
  subroutine sweep(axis, ratio)
    integer, intent(in) :: axis
    real(wp), intent(in) :: ratio
    integer :: x, y, z, i, j, k, m

    x = merge(1, 0, axis == 1)
    y = merge(1, 0, axis == 2)
    z = merge(1, 0, axis == 3)
    do k = 1 - z, n
      do j = 1 - y, n
        call face_flux(axis, ratio, u(1 - 2 * x:n - x, :, j - y, k - z), u(1 - x:n, :, j, k), &
                       u(1:n + x, :, j + y, k + z), u(1 + x:n + 2 * x, :, j + 2 * y, k + 2 * z), &
                       flux(1 - x:n, :, j, k))
      end do
    end do
    do k = 1, n
      do j = 1, n
        do m = 1, 5
          do i = 1, n
            u(i, m, j, k) = u(i, m, j, k) - ratio * (flux(i, m, j, k) - flux(i - x, m, j - y, k - z))
          end do
        end do
      end do
    end do
  end subroutine
end module
