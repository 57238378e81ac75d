! Array syntax, WHERE, FORALL and the transformational intrinsics.
program arrays
  implicit none
  integer, parameter :: n = 23, m = 17, wp = selected_real_kind(12)
  real(wp) :: a(n, m), b(n, m), c(m, n), v(n), w(m), square(n, n), plain(n), zero
  real(wp), allocatable :: grown(:)
  integer :: index(n), k(n, m), i, j, shift
  logical :: mask(n, m)
  complex(wp) :: z(n)
  !HPF$ DISTRIBUTE (BLOCK, BLOCK) :: a, square
  !HPF$ ALIGN WITH a :: b, k, mask
  !HPF$ DISTRIBUTE c(CYCLIC, *)
  !HPF$ DISTRIBUTE (BLOCK) :: v, index, grown, z
  !HPF$ DISTRIBUTE w(CYCLIC(2))

  forall (i=1:n, j=1:m) a(i, j) = mod(i * i + 3 * j, 19)
  forall (i=1:n) index(i) = mod(5 * i, n) + 1
  b = 1
  v = [(i, i=1, n)]
  w = a(4, :)
  b(2:n - 1, 2:m - 1) = a(1:n - 2, 2:m - 1) + a(3:n, 2:m - 1) - a(2:n - 1, 3:m)
  a(2:, :) = a(:n - 1, :) + 1
  a(n:1:-2, 3) = a(1:n:2, 4) * 2
  print '(10f7.1)', a, b(:, 5), w
  a = cshift(a, 1, 1) + cshift(cshift(b, -1, 2), 2, 1)
  shift = 7
  b = cshift(a, shift, 2) - eoshift(a, -2, 5.0_wp, 1)
  a = eoshift(b, index(:m) - 9, dim=1)
  c = transpose(a)
  c = c + transpose(b) + spread(w, 2, n)
  print '(10f7.1)', c(3:9:2, :), b(n, :)
  where (a > 3)
    b = a * 2
    a = cshift(a, 1)
  elsewhere(a < -3)
    b = 0
    where (c(1, 1) > a) a = -a
  elsewhere
    b = -b
  end where
  where (b > 10) b = b - sum(w)
  print '(10f8.1)', a + b
  mask = a > b
  k = nint(a)
  print *, sum(a * b), product(w(:4) + 1), maxval(a, mask), minval(k), count(mask), any(mask), all(mask)
  print *, maxloc(a), minloc(b(2:, 3:), mask(2:, 3:)), maxloc(v, 1), findloc(k, 4, back=.true.)
  print *, iany(k), parity(mask), dot_product(v, a(:, 2)), size(pack(a, mask))
  print '(10f8.1)', sum(a, 1), maxval(b, dim=2), sum(a, 2, mask)
  print *, count(mask, 2), any(mask, 1), maxloc(k, 1)
  square = matmul(a, c)
  v = matmul(a, w) + v
  print '(8f10.1)', square(:, 7), v, matmul(v, a)
  grown = pack(a, mask)
  grown = grown(2:) + 1
  print *, size(grown), allocated(grown), sum(grown)
  b = unpack(reshape(square, [n * n]), mask, -a)
  c = reshape(b, [m, n], order=[2, 1])
  print '(8f10.1)', c(2, :), b(:, 2)
  v = v(index)
  v(index) = a(:, 1)
  plain = v
  plain(2:) = plain(2:) + a(:n - 1, 3)
  print '(8f10.1)', plain
  forall (i=1:n, j=1:n, i /= j) square(i, j) = square(j, i) + v(i)
  forall (i=2:n)
    v(i) = v(i - 1) / 2
    a(i, :) = w + v(i)
  end forall
  a = a / a(2, 2) * 0 + a - a(n, m)
  print '(8f10.1)', square(3, :), a(5, :)
  z = cmplx(v, a(:, 1), wp)
  print '(2f14.2)', dot_product(z, z * (0, 1))
  zero = 0
  v = zero / zero
  print *, maxval(v), minval(v(1:0)) > 1e300_wp
  do while (maxval(abs(b)) > 2)
    b = b / 4
  end do
  if (sum(k) < -10**6) then
    print *, 'never'
  else if (k(2, 2) == maxval(k(2:2, 2))) then
    print '(f10.5)', b(1, 1)
  end if
  deallocate (grown)
end program
