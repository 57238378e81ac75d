! The implosion of examples/impact3d as a serial program: implosion [SIZE [STEPS]]
program implosion
  use, intrinsic :: iso_fortran_env, only: int64
  use scheme, only: wp
  use flow
  use capsule
  use checks
  implicit none
  real(wp), parameter :: end_time = 0.5_wp
  real(wp) :: time, dt, seconds
  integer :: cells, most_steps, steps
  integer(int64) :: began, ended, rate
  type(figures) :: start, now

  cells = argument(1, 32)
  most_steps = argument(2, huge(1))
  if (cells < 2 .or. cells > 2**15 .or. mod(cells, 2) /= 0) error stop 'SIZE must be even, from 2 to 32768'
  call allocate_flow(cells)
  call set_capsule()
  start = survey()

  time = 0
  steps = 0
  dt = stable_step()
  call system_clock(began, rate)
  do while (time < end_time .and. steps < most_steps)
    steps = steps + 1
    call advance(steps, min(dt, end_time - time))
    time = min(time + dt, end_time)
    dt = stable_step()
  end do
  call system_clock(ended)
  seconds = real(max(ended - began, 1_int64), wp) / real(rate, wp)

  now = survey()
  print '(a, " = ", g0)', 'steps', steps, 'time', time, 'kinetic_energy', now%kinetic_energy, &
    'central_pressure', now%central_pressure, 'ripple_amplitude', now%ripple_amplitude, &
    'mass', now%mass, 'total_energy', now%total_energy
  print '(a, " = ", g0.4)', 'seconds', seconds, 'cell_steps_per_second', real(n, wp)**3 * steps / seconds
  call check_run(n, steps, time, start, now, asymmetry())
contains
  integer function argument(place, default)
    integer, intent(in) :: place, default
    character(32) :: word
    integer :: status

    argument = default
    if (command_argument_count() < place) return
    call get_command_argument(place, word)
    read (word, '(i32)', iostat=status) argument
    if (status /= 0 .or. argument < 0) error stop 'usage: implosion [SIZE [STEPS]]'
  end function
end program
