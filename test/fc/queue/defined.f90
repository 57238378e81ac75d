! Defined operators and assignments are calls, and these read a variable that changes in each step.
module operations
  implicit none
  integer :: bias = 0
  type cell
    integer :: value
  end type
  interface operator(.biased.)
    module procedure biased
  end interface
  interface operator(+)
    module procedure biased_if
  end interface
  interface assignment(=)
    module procedure set_if, set_cell
  end interface
contains
  pure integer function biased(x)
    integer, intent(in) :: x
    biased = x + bias
  end function

  pure integer function biased_if(x, is_wanted)
    integer, intent(in) :: x
    logical, intent(in) :: is_wanted
    biased_if = merge(x + bias, x, is_wanted)
  end function

  pure subroutine set_if(x, is_wanted)
    real, intent(out) :: x
    logical, intent(in) :: is_wanted
    x = merge(bias, 0, is_wanted)
  end subroutine

  pure subroutine set_cell(to, from)
    type(cell), intent(out) :: to
    type(cell), intent(in) :: from
    to%value = from%value + bias
  end subroutine

  pure integer function by_name(x)
    integer, intent(in) :: x
    by_name = .biased. x
  end function

  pure integer function by_symbol(x)
    integer, intent(in) :: x
    by_symbol = x + .true.
  end function

  pure integer function by_assignment(x)
    integer, intent(in) :: x
    real :: y
    y = .true.
    by_assignment = x + nint(y)
  end function
end module

program defined
  use operations
  implicit none
  integer, parameter :: n = 20
  integer :: u(n), i
  type(cell) :: one, own
  !HPF$ DISTRIBUTE u(BLOCK)

  u = 0
  do while (next())
    forall (i=1:n) u(i) = by_name(u(i))
  end do
  print *, sum(u)
  do while (next())
    forall (i=1:n) u(i) = by_symbol(u(i))
  end do
  print *, sum(u)
  do while (next())
    forall (i=1:n) u(i) = by_assignment(u(i))
  end do
  print *, sum(u)

  bias = 5
  one%value = 1
  do i = 1, n
    u(i) = u(i) + .true.
  end do
  do i = 1, n
    own = one
    u(i) = u(i) + own%value
  end do
  print *, sum(u)
contains
  logical function next()
    bias = mod(bias + 1, 9)
    next = bias > 0
  end function
end program
