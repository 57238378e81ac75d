! A program that starts MPI itself, and gives XcalableMP only some of its ranks.
program own_mpi
  implicit none
  include 'mpif.h'
  integer :: rank, some, status
  call mpi_init(status)
  call mpi_comm_rank(mpi_comm_world, rank, status)
  call mpi_comm_split(mpi_comm_world, min(rank, 1), rank, some, status)
  if (rank > 0) then
    call xmp_init(some)
    call count_nodes
    call xmp_finalize()
  end if
  call mpi_finalize(status)
end program

subroutine count_nodes
  use xmp_lib
  implicit none
  integer :: count, size, status
  count = 1
  !$xmp reduction (+:count)
  call mpi_comm_size(xmp_get_mpi_comm(), size, status)
  if (xmp_node_num() == 2) print '(a, i0)', 'nodes = ', 10 * count + size
end subroutine
