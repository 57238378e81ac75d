! This file has no directive, and is compiled by itself. Each node must still do its own output.
subroutine check(is_right, name)
  implicit none
  logical, intent(in) :: is_right
  character(*), intent(in) :: name
  if (is_right) return
  print *, 'wrong: ', name
  error stop
end subroutine

subroutine report(node)
  implicit none
  integer, intent(in) :: node
  print '(a, i0)', 'reported_by = ', node
end subroutine

subroutine number_elements(x, count)
  implicit none
  integer, intent(in) :: count
  integer, intent(out) :: x(count)
  integer :: i
  x = [(i, i=1, count)]
end subroutine
