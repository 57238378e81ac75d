! Unmapped arrays in parallel loops: which are each iteration's own, and which carry values.
program work_arrays
  implicit none
  integer, parameter :: n = 23
  integer :: a(3, n), b(n), whole(3), pieces(3, 2), carried(3), diagonal(2, 2), unset(n), i, m
  integer :: pieces_of(-1:13, 0:12) = 3
!HPF$ DISTRIBUTE a(*, BLOCK)
!HPF$ ALIGN b(i) WITH a(*, i)

  forall (m = 1:3, i = 1:n) a(m, i) = m * i + mod(i, 4)
  do i = 1, n
    whole = a(:, i)
    b(i) = whole(1) * whole(3) - whole(2)
  end do
  print *, b
  do i = 1, n
    do m = 1, 3
      pieces(m, 1) = a(m, i)
    end do
    pieces(1:2, 2) = i
    pieces(3, 2) = b(i)
    pieces(2, 1) = pieces(2, 1) - pieces(3, 2)
    b(i) = sum(pieces)
  end do
  print *, b
  ! These two are not assigned in full before they are read.
  carried = 1
  do i = 1, n
    do m = 1, 2
      carried(m) = a(m, i)
    end do
    b(i) = sum(carried)
    carried(3) = i
  end do
  print *, b
  diagonal = 0
  do i = 1, n
    do m = 1, 2
      diagonal(m, m) = a(m, i)
    end do
    b(i) = sum(diagonal)
    diagonal(1, 2) = i
  end do
  print *, b
  ! Before the loop it holds whatever each rank's memory did.
  call leave_rubbish(unset)
  do i = 1, n
    unset(i) = b(i) + 1
  end do
  print *, unset
  ! An unmapped operand whose extent the compiler must work out.
  m = 2
  b(1:2) = b(3:4) + sum(pieces_of(m:m - 2:-2, 2:2), dim=2)
  print *, b
contains
  subroutine leave_rubbish(values)
    integer, intent(out) :: values(n)
    integer :: own(n)
    own = int(mod(loc(own) / 4096, 1000_8))
    values = own
  end subroutine
end program
