! Loops that look more independent than they are, and sections that look like others.
module shared
  implicit none
  integer, parameter :: n = 12
  integer :: scale = 1, table(0:n) = 0, weights(n)
  !HPF$ DISTRIBUTE weights(CYCLIC)
contains
  pure integer function scaled(i)
    integer, intent(in) :: i
    scaled = scale * i
  end function

  pure integer function previous(i)
    integer, intent(in) :: i
    previous = table(i - 1)
  end function

  pure integer function by_way_of(i)
    integer, intent(in) :: i
    by_way_of = weight(i) + 1
  end function

  pure integer function weight(i)
    integer, intent(in) :: i
    weight = weights(i)
  end function

  pure integer function two_columns(x)
    integer, intent(in) :: x(n, 2)
    two_columns = sum(x(:, 1) * x(:, 2))
  end function

  pure integer function long_column(x)
    integer, intent(in) :: x(2 * n)
    long_column = sum(x)
  end function

  pure subroutine add_next(x, length)
    integer, intent(in) :: length
    integer, intent(inout) :: x(length)
    x(length) = x(length) + x(1)
  end subroutine

  recursive subroutine add_reversed(x, y, depth)
    integer, intent(inout) :: x(:)
    integer, intent(in) :: y(:), depth
    integer :: i
    !HPF$ INHERIT x, y
    do i = 2, size(x)
      x(i) = x(i) + y(size(y) + 2 - i)
    end do
    if (depth > 0) call add_reversed(x(size(x):3:-2), y(2:), depth - 1)
  end subroutine

  ! It has a whole copy of its first argument while that array's parts change too.
  subroutine half_mapped(plain, x)
    integer, intent(inout) :: plain(:), x(:)
    !HPF$ INHERIT x
    x = x + 1
    plain = plain + x
    call add_reversed(plain, x, 0)
    plain(1) = sum(plain)
  end subroutine

  ! The argument is one half of an array whose other half it reaches by name.
  subroutine lower_half(plain)
    integer, intent(inout) :: plain(n / 2)
    weights(7:) = weights(7:) + 1
    plain = plain + weights(7:)
    weights(7:) = weights(7:) + plain
    plain = plain + 1
  end subroutine
end module

program hazards
  use shared
  implicit none
  integer :: a(n, n), board(n, n), v(n), w(n), x(n, 3, 2), z(n, 3, 2), i, j, m, last, length
  !HPF$ DISTRIBUTE a(*, BLOCK)
  !HPF$ DISTRIBUTE board(BLOCK, BLOCK)
  !HPF$ DISTRIBUTE (BLOCK) :: v, w
  !HPF$ DISTRIBUTE x(BLOCK, CYCLIC(2), CYCLIC)
  !HPF$ DISTRIBUTE z(CYCLIC, *, BLOCK)

  a = reshape([(mod(i * i, 19), i=1, n * n)], shape(a))
  v = [(i + 1, i=1, n)]
  weights = 3 * v

  ! A function sees what the loop stores to a module's variables.
  do i = 1, n
    scale = v(i)
    w(i) = scaled(i)
  end do
  print *, w, scale
  do i = 1, n
    table(i) = previous(i) + v(i)
  end do
  print *, table
  do i = 1, n
    scale = scale + v(i)
    w(i) = scaled(2)
  end do
  print *, w, scale
  do i = 1, n
    w(i) = by_way_of(n + 1 - i)
  end do
  print *, w

  ! An element starts a sequence that runs on into the next column.
  do j = 1, n - 1
    w(j) = two_columns(a(1, j))
  end do
  print *, w
  do j = 1, n - 1
    w(j) = long_column(a(1, j))
  end do
  print *, w
  length = n + 1
  do j = 1, n - 1
    call add_next(a(1, j), length)
  end do
  print *, a(1, :)

  ! HPFRT_CHECK runs such a box twice, which must not show in an unmapped array.
  do j = 2, n
    w(j) = v(j - 1)
  end do
  do j = 1, n
    table(j) = 2 * table(j) + v(j) + a(1, 2)
  end do
  print *, table

  ! Two arguments that are interleaved in memory, or that begin with the same element.
  call add_reversed(a(1, :), a(2, :), 1)
  call add_reversed(a(4, n:1:-1), a(3, :), 2)
  call add_reversed(a(1, :), a(:, 1), 0)
  call add_reversed(v(1::2), v(2::2), 0)
  print *, a(:4, :), v
  call half_mapped(a(5, :), a(6, :))
  call half_mapped(v(:6), v(7:))
  print *, a(5:6, :), v
  call lower_half(weights(:6))
  print *, weights

  ! Diagonals.
  board = a
  do i = 1, n
    board(i, i) = board(i, i) + i
  end do
  forall (i=1:n) board(i, n + 1 - i) = board(i, i) - board(n + 1 - i, i)
  do i = 1, n
    board(i, 2) = i
    w(i) = board(i, i)
  end do
  do i = 1, n
    board(i, i) = board(i, i) + w(i)
    board(i, 1) = board(i, 1) + 1
  end do
  m = 0
  do i = 1, n
    m = m + i * board(i, i)
  end do
  print *, m, board

  ! A jump leaves a loop whose index is needed afterwards.
  m = 0
  columns: do j = 1, n
    do m = 1, n
      if (a(m, j) + j > 22) cycle columns
    end do
  end do columns
  print *, m
  last = 0
  do j = 1, n
    do last = 1, n
      if (a(last, j) + j > 22) go to 10
    end do
10  w(j) = j
  end do
  print *, last

  ! Rows and planes as the factors of a product, and as its result.
  x = 1
  z = 2
  x(:, 2, 1) = v
  print *, matmul(a(:, :4), a(3, 5:8)), matmul(x(:, 2, 1), a), matmul(x(2, :, 1:1), z(4:4, :, 2))
  z(5, :, 1) = matmul(a(1:3, :), x(:, 2, 1))
  z(6, :, 2:2) = matmul(a(1:3, :), x(:, 2:2, 1))

  ! Two stores at different fixed places in cyclic dimensions.
  do i = 1, n
    x(i, 1, 2) = i
    z(i, 2, 1) = z(i, 2, 1) + i
  end do
  print *, x, z
end program
