! For drains.f90, and not translated.
subroutine foreign_subroutine()
end subroutine

integer function foreign_function()
  foreign_function = 1
end function

subroutine foreign_world(communicator)
  use mpi
  integer :: communicator
  communicator = MPI_COMM_WORLD
end subroutine
