! XcalableMP whose directives only divide the work, so that it prints what its serial form does.
module fields
  implicit none
  integer, parameter :: n = 23, m = 70
  !$xmp nodes p(*)
  !$xmp template blocks(-1:n + 2), rounds(n), triples(n + 3)
  !$xmp distribute blocks(block) onto p
  !$xmp distribute rounds(cyclic) onto p
  !$xmp distribute triples(cyclic(3)) onto p
  integer :: a(n), b(n), c(n) = 7, d(n), e(2, n)
  !$xmp align (i) with blocks(i) :: a, b
  !$xmp align c(i) with rounds(i)
  !$xmp align d(i) with triples(i + 3)
  !$xmp align e(*, i) with rounds(i)
  !$xmp shadow a(2:1)
contains
  subroutine show(name, values)
    character(*), intent(in) :: name
    integer, intent(in) :: values(:)
    !$xmp task on p(1)
    print '(a, *(1x, i0))', name, values
    !$xmp end task
  end subroutine

  subroutine add_index(x)
    integer, intent(inout) :: x(n)
    integer :: i
    !$xmp align x(i) with blocks(i)
    !$xmp loop on blocks(i)
    do i = 1, n
      x(i) = x(i) + i
    end do
  end subroutine
end module

program serial
  use fields
  implicit none
  call loops
  call reductions
  call extremes
  call assignments
  call pointers
  call divisions
contains
  subroutine loops
    integer :: i, k, all(n), total
    !$xmp loop on blocks(i)
    do i = 1, n
      a(i) = mod(7 * i * i, 31)
      b(i) = 0
    end do
    !$xmp reflect (a)
    !$xmp loop on blocks(i)
    do i = n - 1, 3, -2
      b(i) = a(i - 2) - 3 * a(i + 1)
    end do
    call add_index(b)
    !$xmp gmove
    all = b
    call show('stencil', all)

    !$xmp loop on triples(i + 3)
    do i = n, 1, -1
      d(i) = 100 + i
    end do
    !$xmp loop on triples(3 + i)
    do 10 i = 2, n, 5
      if (i == 12) cycle
      d(i) = -d(i)
10  continue
    !$xmp gmove
    all = d
    call show('cyclic', all)

    total = 0
    !$xmp loop (i) on blocks(i) reduction(+:total)
    do k = 1, n, 4
      do i = k, n
        total = total + k * a(i)
      end do
    end do
    !$xmp loop on rounds(n + 1 - i) reduction(+:total)
    do i = 1, n
      total = total + i * c(n + 1 - i)
    end do
    call show('triangle and mirror', [total])
  end subroutine

  subroutine reductions
    integer :: i, s, t, most, least, ands, ors, xors, counts(0:2)
    logical :: every, some, even, odd
    complex :: z
    s = 1000; t = 3; most = -1; least = 99; ands = -1; ors = 64; xors = 5; counts = [1, 2, 3]
    every = .true.; some = .false.; even = .false.; odd = .true.; z = (1, 2)
    !$xmp loop on blocks(i) reduction(+:s, counts, z) reduction(*:t) reduction(max:most) &
    !$xmp   reduction(min:least) reduction(iand:ands) reduction(ior:ors) reduction(ieor:xors)
    do i = 1, n
      s = s + a(i)
      counts(mod(a(i), 3)) = counts(mod(a(i), 3)) + 1
      if (mod(i, 6) == 0) t = t * i
      most = max(most, a(i))
      least = min(least, a(i))
      ands = iand(ands, a(i) + 96)
      ors = ior(ors, i)
      xors = ieor(xors, a(i))
    end do
    !$xmp loop on blocks(i) reduction(.and.:every) reduction(.or.:some) reduction(.eqv.:even) &
    !$xmp   reduction(.neqv.:odd) reduction(-:z)
    do i = 1, n
      every = every .and. i /= 20
      some = some .or. i == 20
      even = even .eqv. mod(i, 8) /= 0
      odd = odd .neqv. mod(i, 8) == 0
      z = z - cmplx(i, 1)
    end do
    call show('reductions', [s, t, most, least, ands, ors, xors, counts, nint(z%re), nint(z%im), &
                             merge(1, 0, [every, some, even, odd])])
  end subroutine

  subroutine extremes
    integer :: i, k, high, low, at(4)
    integer :: first_i, first_k, last_i
    !$xmp loop on rounds(i)
    do i = 1, n
      e(:, i) = [mod(i, 7), mod(3 * i, 7)]
    end do
    high = -1; low = 9; first_i = 0; first_k = 0; last_i = 0
    !$xmp loop on rounds(i) reduction(firstmax:high/first_i, first_k/) &
    !$xmp   reduction(lastmin:low/last_i/)
    do k = 2, 1, -1
      do i = n, 1, -1
        if (e(k, i) > high) then
          high = e(k, i)
          first_i = i
          first_k = k
        end if
        if (e(k, i) > low) cycle
        low = e(k, i)
        last_i = i
      end do
    end do
    at = [first_i, first_k, last_i, high - low]
    call show('extremes', at)
  end subroutine

  subroutine assignments
    integer :: all(n), one, i, long(130)
    real :: converted(5)
    !$xmp template many(130)
    !$xmp distribute many(cyclic) onto p
    !$xmp align long(i) with many(i)
    all = [(i * i, i=1, n)]
    !$xmp array on rounds(3:n:2)
    c(3:n:2) = max(e(1, 3:n:2), 2) * all(1:n - 2:2)
    !$xmp array on blocks(3:n - 1)
    b(3:n - 1) = abs(b(3:n - 1)) + a(1:n - 3)
    !$xmp gmove
    d(n:12:-1) = c(2:13)
    !$xmp gmove
    d(1:4) = b(n - 1)
    !$xmp gmove
    d(5:7) = all(10:12)
    !$xmp gmove
    one = b(9)
    !$xmp gmove
    converted = d(10:14)
    !$xmp gmove
    all = d
    call show('assignments', [all, one, nint(converted)])
    ! On up to 6 nodes, indices that are 60 apart lie together.
    !$xmp loop on many(i)
    do i = 1, 130
      long(i) = i
    end do
    !$xmp array on many(61:130)
    long(61:) = long(:70)
    !$xmp gmove
    all = long(108:)
    call show('overlap', all)
  end subroutine

  subroutine pointers
    integer, pointer :: now(:), next(:), spare(:)
    integer :: i, step, all(9)
    !$xmp template t(:)
    !$xmp distribute t(block) onto p
    !$xmp align (i) with t(i) :: now, next, spare
    !$xmp shadow (1) :: now, next, spare
    !$xmp template_fix t(9)
    allocate (now(9), next(9))
    now = 1
    next = 1
    do step = 1, 4
      !$xmp reflect (now)
      !$xmp loop on t(i)
      do i = 2, 9
        next(i) = now(i - 1) + now(i)
      end do
      spare => now
      now => next
      next => spare
    end do
    !$xmp gmove
    all = now
    call show('pointers', [all, size(now), merge(1, 0, associated(next, spare))])
    deallocate (now, next)
  end subroutine

  ! More than one strip of iterations, whose divisions go first.
  subroutine divisions
    real(8) :: q(2, m + 1, n), f(m, n), left, right, mean, speed, offset
    integer :: i, j, bits
    !$xmp align q(*, *, j) with blocks(j)
    !$xmp align f(*, j) with blocks(j)
    !$xmp loop on blocks(j)
    do j = 1, n
      do i = 1, m + 1
        q(:, i, j) = [1 + mod(i * j, 5), mod(i + j, 7) - 3]
      end do
    end do
    offset = 3
    !$xmp loop on blocks(j)
    do j = 1, n
      do i = 1, m
        left = q(2, i, j) / q(1, i, j)
        right = q(2, i + 1, j) / q(1, i + 1, j)
        if (left > right) then
          f(i, j) = left
        else
          f(i, j) = j
        end if
        mean = (left + right) / offset
        speed = sqrt(abs(mean) / i)
        f(i, j) = f(i, j) / (1 + speed)
      end do
    end do
    bits = 0
    !$xmp loop on blocks(j) reduction(ieor:bits)
    do j = 1, n
      do i = 1, m
        bits = ieor(bits, nint(1d5 * f(i, j)) + i)
      end do
    end do
    call show('divisions', [bits])
  end subroutine
end program
