! Each call of three steps is followed by something that must drain the queue, so the report shows a
! run of a sequence for each.
program drains
  implicit none
  integer :: u(40), v(40), ticks, status, rank
  real :: seconds
  integer, external :: foreign_function
  double precision, external :: mpi_wtime
  !HPF$ DISTRIBUTE (BLOCK) :: u, v

  u = 1
  call advance(1)
  call advance(3)
  call system_clock(ticks)
  call advance(3)
  call cpu_time(seconds)
  call advance(3)
  seconds = real(mpi_wtime())
  call advance(3)
  print *, 'a line'
  call advance(3)
  call foreign_subroutine()
  call advance(3)
  if (foreign_function() == 0) stop 1
  call advance(3)
  ticks = 0
  do while (foreign_function() > ticks)
    ticks = ticks + 1
    call advance(3)
  end do
  call advance(3)
  ! From here on the ranks may differ, so nothing waits.
  call foreign_world(status)
  call advance(3)
  call mpi_comm_rank(status, rank, ticks)
  call advance(3)
  if (rank == 0) call foreign_subroutine()
  call advance(3)
  print *, sum(u)
contains
  subroutine advance(steps)
    integer :: steps, step
    do step = 1, steps
      v = u + 1
      u = v + 1
    end do
  end subroutine
end program
