! The problem: hot gas drives a dense shell, rippled on its inner surface, onto light fuel.
module capsule
  use scheme
  use flow
  implicit none
  private
  public :: figures, set_capsule, survey, asymmetry

  type figures
    real(wp) :: kinetic_energy, central_pressure, ripple_amplitude, mass, total_energy
  end type
contains
  pure real(wp) function centre(i)
    integer, intent(in) :: i
    centre = real(2 * i - 1 - n, wp) / n
  end function

  pure real(wp) function radius(i, j, k)
    integer, intent(in) :: i, j, k
    radius = sqrt(centre(i)**2 + centre(j)**2 + centre(k)**2)
  end function

  ! The real spherical harmonic of degree 6 and order 4.
  pure real(wp) function ripple(i, j, k)
    integer, intent(in) :: i, j, k
    real(wp) :: s(3)

    s = [centre(i), centre(j), centre(k)] / radius(i, j, k)
    ripple = 3 * sqrt(91 / acos(-1.0_wp)) / 32 * (11 * s(3)**2 - 1) * &
             (s(1)**4 - 6 * s(1)**2 * s(2)**2 + s(2)**4)
  end function

  pure real(wp) function smooth_step(distance)
    real(wp), intent(in) :: distance
    smooth_step = (1 + tanh(distance / 0.02_wp)) / 2
  end function

  subroutine set_capsule()
    real(wp) :: beyond_fuel, beyond_shell
    integer :: i, j, k

    do k = 1, n
      do j = 1, n
        do i = 1, n
          beyond_fuel = smooth_step(radius(i, j, k) - 0.5_wp * (1 + 0.05_wp * ripple(i, j, k)))
          beyond_shell = smooth_step(radius(i, j, k) - 0.7_wp)
          u(i, density, j, k) = 1 + 9 * beyond_fuel - 8 * beyond_shell
          u(i, energy, j, k) = (0.1_wp + 9.9_wp * beyond_shell) / (gamma - 1)
        end do
      end do
    end do
  end subroutine

  ! Adding up each row first keeps the rounding of the sums small.
  type(figures) function survey()
    real(wp) :: kinetic, central, amplitude, mass, total
    integer :: i, j, k

    kinetic = 0; central = 0; amplitude = 0; mass = 0; total = 0
    do k = 1, n
      do j = 1, n
        mass = mass + sum(u(1:n, density, j, k))
        total = total + sum(u(1:n, energy, j, k))
        kinetic = kinetic + sum(sum(u(1:n, 2:4, j, k)**2, 2) / u(1:n, density, j, k)) / 2
        do i = 1, n
          if (radius(i, j, k) < 0.8_wp) amplitude = amplitude + u(i, density, j, k) * ripple(i, j, k)
          if (radius(i, j, k) < h) central = central + &
            pressure(u(i, density, j, k), u(i, 2, j, k), u(i, 3, j, k), u(i, 4, j, k), u(i, energy, j, k))
        end do
      end do
    end do
    survey = figures(kinetic * h**3, central / 8, amplitude * h**3, mass * h**3, total * h**3)
  end function

  ! The greatest relative difference between a density and its mirror image along any axis.
  real(wp) function asymmetry()
    asymmetry = max(maxval(abs(u(n:1:-1, density, 1:n, 1:n) / u(1:n, density, 1:n, 1:n) - 1)), &
                    maxval(abs(u(1:n, density, n:1:-1, 1:n) / u(1:n, density, 1:n, 1:n) - 1)), &
                    maxval(abs(u(1:n, density, 1:n, n:1:-1) / u(1:n, density, 1:n, 1:n) - 1)))
  end function
end module
