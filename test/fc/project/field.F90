module field
  implicit none
  integer, parameter :: n = SIZE
  integer :: u(n, n)
!HPF$ DISTRIBUTE u(BLOCK, BLOCK)
contains
  subroutine smooth(v)
    integer, intent(inout) :: v(:, :)
!HPF$ INHERIT v
    v = mod(cshift(v, 1, 1) + eoshift(v, -1, 0, 2) + 3 * v, 1000)
  end subroutine
end module
