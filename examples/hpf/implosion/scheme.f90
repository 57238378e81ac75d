! Harten's second-order TVD scheme for an ideal gas, on rows of cells.
! A row's columns are the density, the three momenta and the energy.
module scheme
  use, intrinsic :: iso_fortran_env, only: wp => real64
  implicit none
  private
  public :: wp, gamma, density, momentum, energy, pressure, face_flux

  real(wp), parameter :: gamma = 5.0_wp / 3
  integer, parameter :: density = 1, momentum(3) = [2, 3, 4], energy = 5
contains
  elemental real(wp) function pressure(rho, mx, my, mz, e)
    real(wp), intent(in) :: rho, mx, my, mz, e
    pressure = (gamma - 1) * (e - (mx**2 + my**2 + mz**2) / (2 * rho))
  end function

  ! The flux through the faces between the rows `left` and `right`. `ratio` is dt / h.
  pure subroutine face_flux(axis, ratio, far_left, left, right, far_right, flux)
    integer, intent(in) :: axis
    real(wp), intent(in) :: ratio
    real(wp), dimension(:, :), intent(in) :: far_left, left, right, far_right
    real(wp), intent(out) :: flux(:, :)
    real(wp), dimension(size(flux, 1), 5) :: l, r, far, before, here, after, mean, phi, f
    real(wp), parameter :: side(5) = [-1, 0, 0, 0, 1]
    real(wp) :: u, v, w, h, c, speed, delta, sigma, beta, gl, gr, mass
    integer :: along(3), i, m

    along = cshift(momentum, axis - 1)
    call primitives(along, left, l)
    call primitives(along, right, r)
    call primitives(along, far_left, far)
    call waves(far, l, before, mean)
    call primitives(along, far_right, far)
    call waves(r, far, after, mean)
    call waves(l, r, here, mean)

    do m = 1, 5
      do i = 1, size(flux, 1)
        speed = mean(i, 1) + side(m) * mean(i, 5)
        delta = 0.1_wp * (abs(mean(i, 1)) + mean(i, 5))
        gl = minmod(before(i, m), here(i, m))
        gr = minmod(here(i, m), after(i, m))
        sigma = (viscosity(speed, delta) - ratio * speed**2) / 2
        ! Where the strength is zero, so are both limited strengths.
        beta = sigma * (gr - gl) / sign(max(abs(here(i, m)), tiny(beta)), here(i, m))
        phi(i, m) = sigma * (gl + gr) - viscosity(speed + beta, delta) * here(i, m)
      end do
    end do

    ! The parentheses pair what a mirror exchanges, so that a symmetric flow stays so.
    do concurrent (i=1:size(flux, 1))
      u = mean(i, 1); v = mean(i, 2); w = mean(i, 3); h = mean(i, 4); c = mean(i, 5)
      mass = (phi(i, 1) + phi(i, 5)) + phi(i, 2)
      f(i, 1) = mass
      f(i, 2) = u * mass + c * (phi(i, 5) - phi(i, 1))
      f(i, 3) = v * mass + phi(i, 3)
      f(i, 4) = w * mass + phi(i, 4)
      f(i, 5) = h * (phi(i, 1) + phi(i, 5)) + u * c * (phi(i, 5) - phi(i, 1)) + &
                phi(i, 2) * (u**2 + v**2 + w**2) / 2 + v * phi(i, 3) + w * phi(i, 4)
    end do
    associate (ml => left(:, along(1)), mr => right(:, along(1)))
      flux(:, density) = ((ml + mr) + f(:, 1)) / 2
      flux(:, along(1)) = (((ml * l(:, 2) + l(:, 5)) + (mr * r(:, 2) + r(:, 5))) + f(:, 2)) / 2
      flux(:, along(2)) = ((ml * l(:, 3) + mr * r(:, 3)) + f(:, 3)) / 2
      flux(:, along(3)) = ((ml * l(:, 4) + mr * r(:, 4)) + f(:, 4)) / 2
    end associate
    flux(:, energy) = ((l(:, 2) * (left(:, energy) + l(:, 5)) + &
                        r(:, 2) * (right(:, energy) + r(:, 5))) + f(:, 5)) / 2
  end subroutine

  ! The density, the velocity along the sweep, the other two, and the pressure.
  pure subroutine primitives(along, row, q)
    integer, intent(in) :: along(3)
    real(wp), intent(in) :: row(:, :)
    real(wp), intent(out) :: q(size(row, 1), 5)
    integer :: m

    q(:, 1) = row(:, density)
    do m = 1, 3
      q(:, 1 + m) = row(:, along(m)) / row(:, density)
    end do
    q(:, 5) = pressure(row(:, density), row(:, 2), row(:, 3), row(:, 4), row(:, energy))
  end subroutine

  ! The strengths of the five waves, and Roe's means: three velocities, enthalpy and sound speed.
  pure subroutine waves(l, r, strength, mean)
    real(wp), contiguous, intent(in) :: l(:, :), r(:, :)
    real(wp), dimension(size(l, 1), 5), intent(out) :: strength, mean
    real(wp) :: rho, wl, wr, u, v, w, h, c, dp, du
    integer :: i

    do concurrent (i=1:size(l, 1))
      rho = sqrt(l(i, 1) * r(i, 1))
      wl = (l(i, 1) + rho) / ((l(i, 1) + r(i, 1)) + 2 * rho)
      wr = (r(i, 1) + rho) / ((l(i, 1) + r(i, 1)) + 2 * rho)
      u = wl * l(i, 2) + wr * r(i, 2)
      v = wl * l(i, 3) + wr * r(i, 3)
      w = wl * l(i, 4) + wr * r(i, 4)
      h = wl * enthalpy(l(i, 1), l(i, 2), l(i, 3), l(i, 4), l(i, 5)) + &
          wr * enthalpy(r(i, 1), r(i, 2), r(i, 3), r(i, 4), r(i, 5))
      c = sqrt((gamma - 1) * (h - (u**2 + v**2 + w**2) / 2))
      dp = (r(i, 5) - l(i, 5)) / c**2
      du = (r(i, 2) - l(i, 2)) * rho / c
      strength(i, 1) = (dp - du) / 2
      strength(i, 2) = (r(i, 1) - l(i, 1)) - dp
      strength(i, 3) = rho * (r(i, 3) - l(i, 3))
      strength(i, 4) = rho * (r(i, 4) - l(i, 4))
      strength(i, 5) = (dp + du) / 2
      mean(i, 1) = u; mean(i, 2) = v; mean(i, 3) = w; mean(i, 4) = h; mean(i, 5) = c
    end do
  end subroutine

  pure real(wp) function enthalpy(rho, u, v, w, p)
    real(wp), intent(in) :: rho, u, v, w, p
    enthalpy = gamma / (gamma - 1) * p / rho + (u**2 + v**2 + w**2) / 2
  end function

  pure real(wp) function minmod(a, b)
    real(wp), intent(in) :: a, b
    minmod = max(min(a, b), min(max(a, b), 0.0_wp))
  end function

  ! The size of a speed, rounded off below `delta` so that no expansion becomes a shock.
  pure real(wp) function viscosity(speed, delta)
    real(wp), intent(in) :: speed, delta
    viscosity = abs(speed) + max(delta - abs(speed), 0.0_wp)**2 / (2 * delta)
  end function
end module
