! The checks of examples/impact3d: conservation, symmetry, and the figures of a separate program.
module checks
  use scheme, only: wp
  use capsule, only: figures
  implicit none
  private
  public :: check_run

  type recorded
    integer :: size, steps
    real(wp) :: time, kinetic_energy, central_pressure, ripple_amplitude
  end type
  type(recorded), parameter :: table(8) = [ &
    recorded(32, 0, 0, 0, 0.1_wp, -0.06500975027_wp), &
    recorded(32, 1, 0.0129903810568_wp, 0.0832645282388_wp, 0.1_wp, -0.06525166828_wp), &
    recorded(32, 20, 0.22599054266_wp, 3.46592922161_wp, 0.100000006694_wp, -0.05410298825_wp), &
    recorded(32, 43, 0.5_wp, 1.19158301059_wp, 136.123886358_wp, -0.09575039946_wp), &
    recorded(64, 20, 0.116037131302_wp, 1.97651037404_wp, 0.1_wp, -0.05589174135_wp), &
    recorded(64, 87, 0.5_wp, 2.08087734180_wp, 168.132445981_wp, -0.04339914695_wp), &
    recorded(128, 20, 0.0603458307256_wp, 1.07968939917_wp, 0.1_wp, -0.05685301801_wp), &
    recorded(128, 184, 0.5_wp, 2.70281501918_wp, 155.776197687_wp, -0.02235650251_wp)]
  ! For the sizes 32, 64 and 128.
  real(wp), parameter :: mass(3) = [22.774564957039_wp, 22.783303779221_wp, 22.783386392365_wp]
  real(wp), parameter :: total(3) = [98.620113278247_wp, 98.621563272974_wp, 98.621212810467_wp]

  integer :: passed = 0, failed = 0
contains
  subroutine check_run(n, steps, time, start, now, asymmetry)
    integer, intent(in) :: n, steps
    real(wp), intent(in) :: time, asymmetry
    type(figures), intent(in) :: start, now
    real(wp), parameter :: digits = 1e-8_wp, rounding = 1e-12_wp
    integer :: r

    call check('conserved.mass', now%mass, start%mass, rounding)
    call check('conserved.energy', now%total_energy, start%total_energy, rounding)
    call check('symmetric', 1 + asymmetry, 1.0_wp, rounding)
    do r = 1, size(table)
      if (table(r)%size /= n) cycle
      if (time >= 0.5_wp .and. table(r)%time >= 0.5_wp) then
        call check('table.steps', real(steps, wp), real(table(r)%steps, wp), 0.0_wp)
      else if (table(r)%steps /= steps) then
        cycle
      end if
      call check('table.time', time, table(r)%time, digits)
      call check('table.kinetic_energy', now%kinetic_energy, table(r)%kinetic_energy, digits)
      call check('table.central_pressure', now%central_pressure, table(r)%central_pressure, digits)
      call check('table.ripple_amplitude', now%ripple_amplitude, table(r)%ripple_amplitude, digits)
      call check('table.mass', now%mass, mass(trailz(n) - 4), digits)
      call check('table.total_energy', now%total_energy, total(trailz(n) - 4), digits)
    end do
    print '(a, i0)', 'checks_passed = ', passed
    if (failed > 0) error stop 'a check failed'
  end subroutine

  subroutine check(name, found, expected, tolerance)
    character(*), intent(in) :: name
    real(wp), intent(in) :: found, expected, tolerance

    if (abs(found - expected) <= tolerance * abs(expected)) then
      passed = passed + 1
    else
      failed = failed + 1
      print '(3a, g0, a, g0)', 'check.', name, ' = FAILED: ', found, ', not ', expected
    end if
  end subroutine
end module
