! Nests of each kind that a directive set surrounds, between nests that must stay on the host. A
! comment names what the listing must say of its line.
program nests
  use formulas
  implicit none
  integer, parameter :: m = 9, n = 14
  integer :: a(m, n), b(m, n), c(m, n), v(n), table(m), corners(n), counts(0:3), work(3)
  real(8) :: x(m, n)
  !HPF$ DISTRIBUTE a(*, BLOCK)
  !HPF$ ALIGN WITH a :: b, x
  !HPF$ DISTRIBUTE c(BLOCK, CYCLIC(3))
  !HPF$ DISTRIBUTE v(BLOCK)
  type(line) :: ramp
  integer :: i, j, k, t, step, total, most, least, both, either, odd
  integer(8) :: product
  logical :: every, some
  complex(8) :: z

  table = [(i * i, i=1, m)]
  ramp = line(3, 4)
  do j = 1, n ! GPU
    do i = 1, m
      a(i, j) = folded(table(i) * j + ramp%slope * i + ramp%height)
    end do
  end do
  b = 0 ! GPU
  v = 1 ! GPU

  do step = 1, 3
    !HPF$ INDEPENDENT
    do j = 2, n - 1 ! GPU
      !HPF$ INDEPENDENT, NEW(work, t)
      do i = 1, m
        do k = -1, 1
          work(k + 2) = weight(k) * a(i, j + k)
        end do
        t = sum(work) + scaled(i)
        if (mod(t, 5) == 0) cycle
        b(i, j) = mod(t + b(i, j), 97)
      end do
    end do
    do j = 2, n ! host
      a(:, j) = mod(biased(b(1, j - 1)) + middle(b(:, j)) + a(:, j), 89)
    end do
    do j = 1, n ! GPU
      call rotate(a(:, j))
      corners(j) = a(1, j) - b(m, j)
    end do
    do j = 2, n ! host
      v(j) = mod(v(j - 1) + v(j) * step, 101)
    end do
    v(3) = a(2, n - step)
    c = cshift(a, step, 2) + b ! GPU
    do 20 j = n, 1, -2 ! GPU
      do 10 i = 1, min(j, m)
        if (c(i, j) > 90) go to 10
        a(i, j) = mod(c(i, j) + v(j), 83)
10    continue
20  continue
    do i = 2, m ! GPU
      do j = 1, n
        b(i, j) = mod(b(i - 1, j) + a(i, j), 79)
      end do
    end do
    do j = 2, n ! GPU
      do i = 1, m
        a(i, j) = mod(a(i, j - 1) + a(i, j) * i, 73)
      end do
    end do
    do i = 2, m ! GPU
      do j = i, n
        b(i, j) = mod(b(i - 1, j) + b(i, j) + j, 71)
      end do
    end do
    print '(*(i0, :, 1x))', sum(a), sum(b), sum(c), sum(v), corners ! GPU
  end do

  total = 5; most = 0; least = 1000; both = -1; either = 0; odd = 0; product = 3
  every = .true.; some = .false.; z = 1
  do j = 1, n ! GPU
    do i = 1, m
      total = total - a(i, j)
      most = max(most, a(i, j) + b(i, j))
      if (a(i, j) + j < least) least = a(i, j) + j
      both = iand(both, ior(a(i, j), 5))
      either = ior(either, iand(a(i, j), 22))
      odd = ieor(odd, b(i, j))
    end do
  end do
  do j = 1, n ! GPU
    product = product * (1 + mod(v(j), 3))
    every = every .and. v(j) >= 0
    some = some .or. v(j) > 50
    z = z + cmplx(v(j), j, 8)
  end do
  print '(7(i0, 1x), 2l2, 2f8.1)', total, most, least, both, either, odd, product, every, some, z

  do j = n, 2, -3 ! GPU
    do i = 1, m, 2
      t = a(i, j) + 100 * j
      b(i, j) = mod(t, 7)
    end do
  end do
  print '(i0)', t

  a = a / 2 ! GPU
  do j = 1, n ! GPU
    v(j) = doubled(v(j)) / 2
  end do
  counts = 0
  do j = 1, n ! host
    do k = 0, 3
      counts(k) = counts(k) + count(mod(a(:, j), 4) == k)
    end do
  end do
  do j = 1, n ! host
    if (v(j) > 30) t = j
  end do
  x = sqrt(1d0 + a) + sin(1d0 * b) * exp(-0.1d0 * a) + (1d0 + b)**0.3d0 + 2**mod(a, 3) ! GPU
  print '(5(i0, 1x), f0.6)', counts, t, sum(x) ! GPU
  print '(9i4)', a, b
contains
  pure integer function scaled(k)
    integer, intent(in) :: k
    scaled = 7 * k
  end function
end program
