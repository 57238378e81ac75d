! Procedures that nests in another file call.
module formulas
  implicit none
  type line
    integer :: slope, height
  end type
  integer :: bias = 3
  integer, parameter :: weight(-1:1) = [2, 5, 3]
contains
  elemental integer function folded(x)
    integer, intent(in) :: x
    folded = modulo(twice(x), 1009)
  end function

  pure integer function twice(x)
    integer, intent(in) :: x
    twice = 2 * x
  end function

  pure integer function doubled(x)
    integer, intent(in) :: x
    integer :: multiples(600), i
    do i = 1, size(multiples)
      multiples(i) = i * x
    end do
    doubled = multiples(3 + mod(x, 590)) - multiples(1 + mod(x, 590))
  end function

  pure subroutine rotate(row)
    integer, intent(inout) :: row(:)
    integer :: kept(2), i
    kept = row(1:2)
    do i = 3, size(row)
      row(i - 2) = row(i)
    end do
    row(size(row) - 1:) = kept
  end subroutine

  ! These two stay on the host.
  pure integer function biased(x)
    integer, intent(in) :: x
    biased = x + bias
  end function

  pure integer function middle(row)
    integer, intent(in) :: row(:)
    integer :: copy(size(row))
    copy = row
    middle = copy(size(row) / 2)
  end function
end module
