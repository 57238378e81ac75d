! The plain compiler builds this, so it needs whole arrays.
subroutine reverse(v, count)
  implicit none
  integer, intent(in) :: count
  integer, intent(inout) :: v(count)
  v = v(count:1:-1)
end subroutine
