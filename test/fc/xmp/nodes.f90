! What only a parallel run shows, on four nodes: who runs what, tasks, and what shadows hold.
module grid
  implicit none
  !$xmp nodes p(4), square(2, *), pair(2) = p(1:2), others(2) = square(:, 2)
  !$xmp template t(8), plane(4, 4), near(6), far(6)
  !$xmp distribute t(block) onto p
  !$xmp distribute plane(block, block) onto square
  !$xmp distribute near(block) onto pair
  !$xmp distribute far(cyclic) onto others
  integer :: me, here(6), there(6)
  !$xmp align here(i) with near(i)
  !$xmp align there(i) with far(i)
end module

program nodes
  use grid
  implicit none
  include 'xmp_lib.h'
  integer :: n, width, step
  me = xmp_node_num()
  do n = 0, 14
    do width = 1, 4
      do step = -5, 5
        if (step /= 0) call owners(n, width, step)
      end do
    end do
  end do
  call own_scalars
  call tasks
  call shadows
  call margins
  call one_sided
  call arguments
  call intrinsics
  call inquiries
  if (me == 3) call report(xmp_all_node_num())
contains
  subroutine owners(n, width, step)
    integer, intent(in) :: n, width, step
    integer :: i, lo, hi, sizes(4), ran(3, n), due(3, n)
    !$xmp template blocks(n), rounds(-2:n), given(:)
    !$xmp distribute blocks(block) onto p
    !$xmp distribute rounds(cyclic(width)) onto p
    !$xmp distribute given(gblock(*)) onto p
    sizes = [width, 0, 2, n]
    !$xmp template_fix (gblock(sizes)) given(n)
    lo = merge(2, n, step > 0)
    hi = merge(n, 1, step > 0)
    ran = 0
    due = 0
    do i = lo, hi, step
      due(:, i) = merge(1, 0, me == 1 + [(i - 1) / ((n + 3) / 4), mod((i + 1) / width, 4), &
                                         merge(0, merge(2, 3, i <= width + 2), i <= width)])
    end do
    !$xmp loop on blocks(i)
    do i = lo, hi, step
      ran(1, i) = ran(1, i) + 1
    end do
    !$xmp loop on rounds(i - 1)
    do i = lo, hi, step
      ran(2, i) = ran(2, i) + 1
    end do
    !$xmp loop on given(i)
    do i = lo, hi, step
      ran(3, i) = ran(3, i) + 1
    end do
    call check(all(ran == due), 'the owners of iterations')
  end subroutine

  subroutine own_scalars
    integer :: a(8), i, partial, last, seen(8)
    !$xmp align a(i) with t(i)
    partial = me
    seen = 0
    !$xmp loop on t(i)
    do i = 1, 8
      a(i) = me * i
      partial = partial + i
      last = a(i)
      seen(i) = 1
    end do
    call check(partial == 5 * me - 1 .and. last == 2 * me * me .and. sum(seen) == 2, 'own scalars')
    !$xmp reduction (+:partial) on square(*, :) async(1)
    !$xmp wait_async (1)
    call check(partial == merge(18, 28, mod(me, 2) == 1), 'a reduction in each row')
    seen = 0
    !$xmp array on t
    seen = a
    call check(sum(seen) == me * (4 * me - 1), 'ARRAY with an unmapped left side')
  end subroutine

  subroutine tasks
    integer :: i, j, x, a(4, 4), column(4)
    character(4) :: word
    !$xmp align a(i, j) with plane(i, j)
    !$xmp align column(j) with plane(*, j)
    x = 10 * me
    write (word, '(i4)') me
    !$xmp tasks
    !$xmp task on p(4:2:-2)
    call check(xmp_num_nodes() == 2 .and. xmp_node_num() == 3 - me / 2, 'the numbers in a task')
    !$xmp bcast (x, word)
    !$xmp end task
    !$xmp task on p(1:3:2)
    call sum_on_executing_nodes(x)
    !$xmp barrier
    !$xmp end task
    !$xmp end tasks
    call check(x == merge(40, 1 + 2 + 3 + 4 + 5, mod(me, 2) == 0), 'the results of tasks')
    call check((word == '   4') .eqv. mod(me, 2) == 0, 'a broadcast of characters')
    x = me
    !$xmp bcast (x) from t(5) on p(2:4)
    call check(x == merge(1, 3, me == 1), 'a broadcast from an owner')
    x = 0
    !$xmp task on p(2:3)
    !$xmp loop on t(i) reduction(+:x)
    do i = 3, 6
      x = x + i
    end do
    !$xmp end task
    call check(x == merge(18, 0, me == 2 .or. me == 3), 'a reduction of a loop in a task')
    !$xmp loop on square(:, j)
    do j = 1, 2
      x = j
      !$xmp reduction (+:x)
    end do
    call check(x == 2 * ((me + 1) / 2), 'a loop on nodes')
    !$xmp loop (j) on plane(:, j)
    do j = 1, 4
      x = 0
      !$xmp loop (i) on plane(i, j) reduction(+:x)
      do i = 1, 4
        a(i, j) = i * j
        x = x + a(i, j)
      end do
      column(j) = x
    end do
    !$xmp reduction (+:column) on square(:, *)
    !$xmp task on plane(:, 3)
    call check(column(3) == 60, 'nested loops, and a reduction of copies')
    !$xmp end task
  end subroutine

  subroutine shadows
    integer :: a(8), b(8), whole(8), c(4, 4), i, j, lo, wrong
    !$xmp align (i) with t(i) :: a, b, whole
    !$xmp align c(i, j) with plane(i, j)
    !$xmp shadow a(1)
    !$xmp shadow whole(*)
    !$xmp shadow c(1, 1)
    lo = 2 * me - 1
    a = -1
    !$xmp loop on t(i)
    do i = 1, 8
      a(i) = i
      whole(i) = i
    end do
    !$xmp reflect (a) width(0:1)
    call check(a(lo - 1) == -1 .and. a(lo + 2) == merge(-1, lo + 2, me == 4), 'one side')
    !$xmp reflect (a) width(/periodic/1) acc
    !$xmp array on t
    a = 0
    !$xmp loop on t(i)
    do i = 1, 8
      b(i) = a(i - 1)
    end do
    call check(b(lo) == modulo(lo - 2, 8) + 1 .and. b(lo + 1) == 0, 'a shadow keeps its values')
    !$xmp reflect (whole)
    call check(sum(whole) == 36, 'a full shadow')

    c = 1
    !$xmp reduce_shadow (c) width(/periodic/1, /periodic/1) orthogonal
    !$xmp task on plane(2, 3)
    call check(c(2, 3) == 3, 'faces are added')
    !$xmp end task
    c = 1
    !$xmp reduce_shadow (c)
    !$xmp task on plane(2, 3)
    call check(c(2, 3) == 4 .and. c(1, 3) == 2 .and. c(1, 4) == 1, 'corners are added')
    !$xmp end task
    c = 0
    !$xmp array on plane
    c = me
    !$xmp reflect (c) orthogonal
    if (me == 1) call check(c(3, 2) == 2 .and. c(3, 3) == 0, 'no corners')
    !$xmp reflect (c) width(1, 0)
    !$xmp reflect (c) width(0, 1)
    wrong = 0
    !$xmp loop on plane(i, j) expand(1, 1) reduction(+:wrong)
    do j = 1, 4
      do i = 1, 4
        if (c(i, j) /= 1 + (i - 1) / 2 + 2 * ((j - 1) / 2)) wrong = wrong + 1
      end do
    end do
    call check(wrong == 0, 'corners, one dimension at a time')
  end subroutine

  subroutine margins
    integer :: i, j, inner, ring, beyond
    !$xmp template wide(10, 10)
    !$xmp distribute wide(block, block) onto square
    inner = 0; ring = 0; beyond = 0
    !$xmp loop on wide(i, j) expand(-1, -1:-2)
    do j = 1, 10
      do i = 1, 10
        inner = inner + 1
      end do
    end do
    !$xmp loop on wide(i, j) margin(-1, -1:-2)
    do j = 1, 10
      do i = 10, 1, -1
        ring = ring + 1
      end do
    end do
    !$xmp loop on wide(i, j) margin(/unbound/1, 2)
    do j = 1, 10
      do i = 1, 10
        beyond = beyond + 1
      end do
    end do
    call check(inner == 6 .and. ring == 19 .and. beyond == 7 * 7 - 25, 'EXPAND and MARGIN')
  end subroutine

  subroutine one_sided
    integer :: i, all_of_it(6), two(2)
    here = 0
    !$xmp loop on far(i)
    do i = 1, 6
      there(i) = 10 * i
    end do
    !$xmp barrier
    !$xmp task on pair
    !$xmp gmove in
    here(2:6) = there(5:1:-1)
    !$xmp gmove in
    two = there(5:6)
    call check(all(two == [50, 60]), 'GMOVE IN to a variable')
    !$xmp gmove out
    there(1:3) = here(3:5)
    !$xmp gmove out
    there(5:6) = 9
    !$xmp end task
    !$xmp barrier
    !$xmp gmove
    all_of_it = there
    call check(all(all_of_it == [40, 30, 20, 40, 9, 9]), 'GMOVE IN and OUT')
  end subroutine

  subroutine arguments
    integer :: a(8), b(3, 8), lo
    !$xmp align a(i) with t(i)
    !$xmp align b(*, i) with t(i)
    !$xmp shadow a(1)
    lo = 2 * me - 1
    call number_elements(a, 4)
    call check(a(lo) == 2 .and. a(lo + 2) == 4, 'a plain procedure gets the part and its shadow')
    call number_elements(b(1, lo), 6)
    call check(all(b(:, lo + 1) == [4, 5, 6]), 'an element starts a sequence')
    call negate(a)
    call check(a(lo + 1) == -3 .and. a(lo + 2) == merge(4, -2, me == 4), 'a dummy in another file')
    call as_vector(b)
    call check(b(2, lo + 1) == 6 * me - 1, 'a dummy of another shape')
  end subroutine

  subroutine intrinsics
    integer :: a(4, 4), b(4, 4), c(4, 4), v(8), w(8), at(8), i, j
    integer :: square_of(4, 4), got(4, 4), row(8)
    logical :: odd(4, 4)
    !$xmp align (i, j) with plane(i, j) :: a, b, c, odd
    !$xmp align (i) with t(i) :: v, w, at
    square_of = reshape([(mod(5 * i, 16), i=1, 16)], [4, 4])
    !$xmp gmove
    a = square_of
    call xmp_transpose(b, a, 0)
    call xmp_matmul(xmp_desc_of(c), xmp_desc_of(a), xmp_desc_of(b))
    !$xmp gmove
    got = c
    call check(all(got == matmul(square_of, transpose(square_of))), 'transpose and matmul')
    !$xmp loop on plane(i, j)
    do j = 1, 4
      do i = 1, 4
        odd(i, j) = mod(a(i, j), 2) == 1
      end do
    end do
    call xmp_pack(v, a, odd)
    call xmp_sort_down(v, w)
    row = [8, 1, 7, 2, 6, 3, 5, 4]
    !$xmp gmove
    at = row
    call xmp_gather(v, w, at)
    !$xmp gmove
    row = v
    call check(all(row == [1, 15, 3, 13, 5, 11, 7, 9]), 'pack, sort and gather')
    call xmp_scatter(w, v, at)
    call xmp_sort_up(w, at)
    call xmp_unpack(a, at, odd)
    call xmp_pack(v, w)
    !$xmp gmove
    got = a
    !$xmp gmove
    row = v
    call check(all(got(1:3:2, 4) == [13, 15]) .and. row(2) == 13, 'scatter and unpack')
  end subroutine

  subroutine inquiries
    integer :: a(2:6), answer(12), sizes(2), lb(2), ub(2), st(2), status(17), xmp_num_nodes
    logical :: fixed, replicated
    type(xmp_desc) :: template, onto, parent
    !$xmp template uneven(9, 2)
    !$xmp distribute uneven(gblock([7, 2]), cyclic) onto square
    !$xmp align a(i) with uneven(i + 3, *)
    !$xmp shadow a(1:2)
    status(1) = xmp_align_template(xmp_desc_of(a), template)
    status(2) = xmp_dist_nodes(template, onto)
    status(3) = xmp_nodes_index(onto, 2, answer(1))
    status(4) = xmp_nodes_size(onto, 2, answer(2))
    status(5) = xmp_template_ubound(template, 1, answer(3))
    status(6) = xmp_dist_format(template, 1, answer(4))
    status(7) = xmp_dist_blocksize(template, 2, answer(5))
    status(8) = xmp_dist_axis(template, 2, answer(6))
    status(9) = xmp_align_offset(xmp_desc_of(a), 1, answer(7))
    status(10) = xmp_array_ushadow(xmp_desc_of(a), 1, answer(8))
    status(11) = xmp_array_lbound(xmp_desc_of(a), 1, answer(9))
    status(12) = xmp_array_gtol(xmp_desc_of(a), 1, 6, answer(10))
    status(13) = xmp_nodes_attr(xmp_desc_of(others), answer(11))
    status(14) = xmp_dist_gblockmap(template, 1, sizes)
    status(15) = xmp_nodes_equiv(xmp_desc_of(others), parent, lb, ub, st)
    status(16) = xmp_template_fixed(template, fixed)
    status(17) = xmp_align_replicated(xmp_desc_of(a), 2, replicated)
    call check(all(status == 0) .and. fixed .and. replicated, 'the inquiries succeed')
    call check(all(answer(:11) == [(me + 1) / 2, 2, 9, xmp_gblock, 1, 2, 3, 2, 2, 2, &
                                   xmp_equivalence_nodes]), 'the inquiries')
    call check(all([sizes, lb, ub, st] == [7, 2, 1, 2, 2, 2, 1, 1]), 'inquiries with lists')
    call check(xmp_nodes_size(onto, 3, answer(12)) < 0, 'a dimension that is not there')
    call check(xmp_dist_gblockmap(template, 2, sizes) < 0, 'a dimension without sizes')
    call check(xmp_num_nodes() == xmp_all_num_nodes() .and. xmp_wtick() > 0, 'the system')
  end subroutine
end program

subroutine sum_on_executing_nodes(total)
  implicit none
  integer, intent(out) :: total
  integer :: a(6), i
  !$xmp nodes q(*) = *
  !$xmp template t(6)
  !$xmp distribute t(block) onto q
  !$xmp align a(i) with t(i)
  !$xmp shadow a(1:0)
  !$xmp loop on t(i)
  do i = 1, 6
    a(i) = i
  end do
  !$xmp reflect (a)
  total = 0
  !$xmp loop on t(i) reduction(+:total)
  do i = 2, 6
    total = total + a(i - 1)
  end do
end subroutine

subroutine as_vector(x)
  implicit none
  integer, intent(out) :: x(24)
  integer :: i
  !$xmp nodes p(4)
  !$xmp template t(24)
  !$xmp distribute t(block) onto p
  !$xmp align x(i) with t(i)
  !$xmp loop on t(i)
  do i = 1, 24
    x(i) = i
  end do
end subroutine
