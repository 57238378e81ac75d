module laws
  implicit none
  integer :: bias = 0
contains
  pure integer function mixed(x, y)
    integer, intent(in) :: x, y
    mixed = wrapped(3 * x + y)
  end function

  pure integer function wrapped(x)
    integer, intent(in) :: x
    wrapped = mod(x, 1009)
  end function

  ! A nest that calls this cannot wait, since `bias` changes.
  pure integer function biased(x)
    integer, intent(in) :: x
    biased = wrapped(x + offset())
  end function

  pure integer function offset()
    offset = bias
  end function
end module
