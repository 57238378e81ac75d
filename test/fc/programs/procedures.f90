! Modules, allocatable arrays, dummy arguments of every kind, and remapping.
module fields
  implicit none
  private
  public :: u, v, levels, n, grid, setup, smooth, total, weight, point
  integer, parameter :: n = 19, long = selected_int_kind(15)
  type point
    integer :: x, y
  end type
  integer(long), allocatable :: u(:, :), v(:, :)
  integer(long) :: levels(n, n, 3) = 2
  !HPF$ PROCESSORS grid(2, 2)
  !HPF$ DISTRIBUTE u(BLOCK, BLOCK) ONTO grid
  !HPF$ ALIGN v(i, j) WITH u(j, i)
  !HPF$ DISTRIBUTE levels(*, BLOCK, *)
  !HPF$ DYNAMIC u
contains
  subroutine setup(rows)
    integer, intent(in) :: rows
    integer :: i, j, status
    allocate (v(n, 0:rows), u(0:rows, n), stat=status)
    print *, 'allocated', status, lbound(u), ubound(v)
    do j = 1, n
      do i = 0, rows
        u(i, j) = weight(i, j)
      end do
    end do
    v = transpose(u)
  end subroutine

  pure integer function weight(i, j)
    integer, intent(in) :: i, j
    weight = mod(i * i + 5 * j, 13)
  end function

  subroutine smooth(x, factor)
    integer(long), intent(inout) :: x(:, :)
    integer(long), intent(in), optional :: factor(:, :)
    integer(long) :: old(size(x, 1), size(x, 2))
    !HPF$ INHERIT x, factor
    !HPF$ ALIGN old(i, j) WITH x(i, j)
    old = x + cshift(x, 1, 2)
    x(2:, :) = mod(old(:size(x, 1) - 1, :) + x(2:, :), 1000_long)
    if (.not. present(factor)) return
    x = x * factor
  end subroutine

  integer(long) function total(x)
    integer(long), intent(in) :: x(:, :)
    integer :: i, j
    !HPF$ DISTRIBUTE x(CYCLIC, *)
    total = 0
    do j = 1, size(x, 2)
      do i = 1, size(x, 1)
        total = total + x(i, j) * (i + 3 * j)
      end do
    end do
  end function
end module

program procedures
  use fields, only: field => u, v, levels, n, setup, smooth, total, point
  implicit none
  integer(8) :: plain(4, 5), line(40), sums(40)
  integer :: owners(40), index(40), i, k, sizes(3)
  type(point) :: corner
  external :: scale_vector, count_calls
  !HPF$ DISTRIBUTE (BLOCK), DYNAMIC :: line
  !HPF$ ALIGN WITH line :: index
  !HPF$ DISTRIBUTE sums(CYCLIC)

  call setup(24)
  call smooth(field)
  call smooth(field(3:20, 2:9))
  call smooth(field(20:2:-3, ::2), field(0:6, 1:10) + 1)
  print *, total(field), total(v), total(field + 1), total(field(::2, :))
  do k = 1, 3
    levels(:, :, k) = levels(:, :, k) + field(1:n, :) * k
    call smooth(levels(:, :, k))
  end do
  call smooth(levels(:, :, 1), levels(:, :, 3))
  call smooth(levels(4, :, :))
  print *, sum(levels), total(levels(:, :, 1))
  !HPF$ REDISTRIBUTE field(CYCLIC(2), *)
  call smooth(field)
  print *, total(field), total(v)
  plain = reshape([(i, i=1, 20)], shape(plain))
  call smooth(plain)
  call smooth(plain(2:3, :))
  print *, plain

  owners = [(mod(i * i, 3) + 1, i=1, 40)]
  sizes = [30, 0, 10]
  do i = 1, 40
    line(i) = i
    index(i) = mod(7 * i, 11) + 1
  end do
  !HPF$ REDISTRIBUTE line(INDIRECT(owners))
  call scale_vector(line, 40, 3)
  !HPF$ REDISTRIBUTE line(GEN_BLOCK(sizes))
  call scale_vector(line(5:30:5), 6, 2)
  call scale_vector(line(11), 9, 5)
  call scale_vector(levels(:, :, 2), n * n, 2)
  sums = 0
  do k = 1, 2
    do i = 1, 40
      sums(index(i)) = sums(index(i)) + line(i)
    end do
    do i = 1, 40
      line(i) = line(i) + sums(index(i))
    end do
  end do
  call swap(line(1), line(40))
  corner = point(2, 7)
  do i = corner%x, corner%y
    line(i) = line(i) + twice(i) * corner%y
  end do
  print *, line, sums(:12), sum(levels)
  call count_calls
  call count_calls
  deallocate (field, v)
  print *, allocated(field)
contains
  subroutine swap(a, b)
    integer(8), intent(inout) :: a, b
    integer(8) :: t
    t = a
    a = b
    b = t
  end subroutine

  pure integer function twice(i)
    integer, intent(in) :: i
    twice = 2 * i + k
  end function
end program

subroutine scale_vector(x, length, factor)
  implicit none
  integer, intent(in) :: length, factor
  integer(8), intent(inout) :: x(0:length - 1)
  integer :: i
  !HPF$ DISTRIBUTE x(BLOCK)
  do i = 0, length - 1
    x(i) = x(i) * factor + i
  end do
end subroutine

subroutine count_calls
  implicit none
  integer, save :: seen(9) = [1, 2, 3, 4, 5, 6, 7, 8, 9]
  !HPF$ DISTRIBUTE seen(BLOCK)
  seen = seen + 1
  print *, seen
end subroutine
