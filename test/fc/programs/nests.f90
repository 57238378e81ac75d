! DO nests of every class, with the scalars that they leave behind.
program nests
  implicit none
  integer, parameter :: n = 37, m = 29
  integer(8) :: a(n, m), b(0:n + 1, 0:m + 1), c(m, n), x(m), fine(2 * n), coarse(n), total, t, best
  integer(8) :: row(m), work(n), counts(0:6)
  integer :: i, j, k, at_i, at_j, last, step
  logical :: found
  !HPF$ TEMPLATE cells(0:n + 1, 0:m + 1)
  !HPF$ DISTRIBUTE cells(BLOCK, BLOCK)
  !HPF$ ALIGN (i, j) WITH cells(i, j) :: a, b
  !HPF$ DISTRIBUTE c(*, CYCLIC(3))
  !HPF$ ALIGN x(j) WITH cells(*, j)
  !HPF$ DISTRIBUTE (BLOCK) :: fine, coarse

  do j = 0, m + 1
    do i = 0, n + 1
      b(i, j) = mod(i * 7 + j * j, 23)
    end do
  end do
  print *, 'indices', i, j
  do j = 1, m
    x(j) = j
  end do
  do step = 1, 3
    do j = 1, m
      do i = 1, n
        t = b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i + 1, j + 1)
        a(i, j) = mod(t * x(j), 101_8)
      end do
    end do
    do j = m, 1, -1
      do i = 1, n
        b(i, j) = a(i, j)
      end do
    end do
  end do
  call show('stencil')
  print *, 'last value', t

  do j = 1, m
    do i = 1, n
      c(j, i) = a(i, j) + a(3, j) + a(i, m)
    end do
  end do
  call show('transposed')

  do j = 1, m
    do i = j, n, 2
      a(i, j) = a(i, j) + i
    end do
  end do
  call show('triangle')

  do j = 2, m
    do i = 2, n
      a(i, j) = mod(a(i - 1, j) + a(i, j - 1) - a(i - 1, j - 1) + a(i, j), 1009_8)
    end do
  end do
  call show('recurrence')

  do j = m - 1, 1, -1
    do i = 1, n
      a(i, j) = mod(a(i, j + 1) * 3 + a(i, j), 1009_8)
    end do
  end do
  call show('backwards')

  do i = 1, n
    b(i, 0) = b(i, m)
    b(i, m + 1) = b(i, 1)
  end do
  call show('periodic')

  !HPF$ INDEPENDENT, NEW(work)
  do j = 1, m
    do i = 1, n
      work(i) = a(i, j)
    end do
    do i = 1, n
      a(i, j) = work(n + 1 - i) + i
    end do
  end do
  call show('work array')

  do k = 0, 1
    !HPF$ INDEPENDENT
    do j = 1, m
      !HPF$ INDEPENDENT
      do i = 1 + mod(j + k, 2), n, 2
        b(i, j) = mod(b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i, j + 1), 97_8)
      end do
    end do
  end do
  call show('red and black')

  total = 5
  best = -1
  counts = 0
  row = 1
  last = 0
  found = .false.
  do j = 1, m
    do i = 1, n
      total = total + a(i, j) * 2 - b(i, j)
      counts(mod(b(i, j), 7_8)) = counts(mod(b(i, j), 7_8)) + 1
      row(j) = row(j) + b(i, j)
      found = found .or. b(i, j) == 5
      if (b(i, j) == 3) last = 100 * i + j
      if (b(i, j) > best) then
        best = b(i, j)
        at_i = i
        at_j = j
      end if
    end do
  end do
  print *, 'reduced', total, counts, row, found, last, best, at_i, at_j

  do i = 1, 2 * n
    fine(i) = i * i
  end do
  do i = 1, n
    coarse(i) = fine(2 * i - 1) + 2 * fine(2 * i)
  end do
  do i = 1, n
    fine(2 * i - 1) = coarse(i)
    fine(2 * i) = coarse(n + 1 - i)
  end do
  do i = 0, n + 1
    if (i >= 1 .and. i <= n) coarse(i) = coarse(i) + i
  end do
  print *, 'grids', fine, coarse

  do k = 1, 5
    do j = k + 1, m
      t = a(k, j)
      do i = k + 1, n
        a(i, j) = mod(a(i, j) + a(i, k) * t, 1009_8)
      end do
    end do
  end do
  call show('elimination')

  do concurrent(i=1:n, j=1:m, i /= j)
    a(i, j) = a(i, j) + c(j, i)
  end do
  call show('concurrent')
contains
  subroutine show(what)
    character(*), intent(in) :: what
    integer :: i, j
    integer(8) :: check
    check = 0
    do j = 1, m
      do i = 1, n
        check = check + (i + 41 * j) * (a(i, j) + 3 * b(i, j - 1) + 5 * b(i, j + 1))
      end do
    end do
    print *, what, check, a(2, 3), b(n, m)
  end subroutine
end program
