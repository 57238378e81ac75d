! Default LOGICAL, against Fortran's own intrinsics.
module logicals_suite
  use checks
  implicit none
  private
  public :: test_logicals

  integer, parameter :: rows = 7, columns = 9, cells = rows * columns
  integer :: numbers(rows, columns)
  logical :: m(rows, columns), other(rows, columns)

contains

  type(hpf_array) function holding(values, type, distribution) result(array)
    logical, intent(in) :: values(:, :)
    integer, intent(in) :: type
    character(*), intent(in) :: distribution
    array = made(shape(values), distribution, type=type)
    call hpf_split(array, values)
  end function

  subroutine check_truths(array, values, what)
    type(hpf_array), intent(in) :: array
    logical, intent(in) :: values(:, :)
    character(*), intent(in) :: what
    logical :: wide(size(values, 1), size(values, 2))
    logical(c_bool) :: narrow(size(values, 1), size(values, 2))
    wide = .not. values
    narrow = logical(wide, c_bool)
    call hpf_join(wide, array)
    call hpf_join(narrow, array)
    call check(all(wide .eqv. values) .and. all(logical(narrow) .eqv. values), what)
  end subroutine

  subroutine test_values(type)
    integer, intent(in) :: type
    type(hpf_array) :: a, b
    logical :: expected(rows, columns), truth
    logical(c_bool) :: narrow
    a = holding(m, type, '(*, BLOCK)')
    expected = m
    call hpf_fill(a, .true., [hpf_range(1, 2), HPF_ALL])
    call hpf_fill(a, .false._c_bool, [hpf_range(3, 3), HPF_ALL])
    call hpf_put(a, [3_hpf_index, 9_hpf_index], .true.)
    expected(1:2, :) = .true.
    expected(3, :) = .false.
    expected(3, 9) = .true.
    call check_truths(a, expected, 'fill and put of logicals')
    truth = .false.
    narrow = .true.
    call hpf_get(a, [3_hpf_index, 9_hpf_index], truth)
    call hpf_get(a, [3_hpf_index, 1_hpf_index], narrow)
    call check(truth .and. .not. narrow, 'get of logicals')

    b = holding(other, HPF_BOOL + HPF_LOGICAL - type, '(CYCLIC, *)')
    call hpf_assign(a, b)
    call check_truths(a, other, 'assignment between the kinds')
    call hpf_split(b, m)
    call hpf_accumulate(a, b, HPF_LOGICAL_XOR)
    call check_truths(a, m .neqv. other, 'accumulation between the kinds')
    call hpf_eoshift(a, b, 2, dim=2, boundary=.true.)
    call check_truths(a, eoshift(m, 2, .true., 2), 'EOSHIFT of logicals')
    call hpf_fill(a, 1, stat=stat, errmsg=message)
    call check_refused(HPF_ERR_ARG, 'not logical')
  end subroutine

  subroutine test_reductions_of(type)
    integer, intent(in) :: type
    type(hpf_array) :: a, b, counts, lines, product
    logical :: truths(3)
    integer(int64) :: total
    integer :: location(2), i
    a = holding(m, type, '(*, BLOCK)')
    b = holding(other, type, '(BLOCK, *)')
    call hpf_reduce([hpf_reduction(a, HPF_LOGICAL_OR), hpf_reduction(a, HPF_LOGICAL_AND), &
                     hpf_reduction(a, HPF_LOGICAL_XOR)], truths)
    call check(all(truths .eqv. [any(m), all(m), parity(m)]), 'ANY, ALL and PARITY')
    call hpf_reduce(a, HPF_LOGICAL_OR, truths(1), dot=b)
    call check(truths(1) .eqv. any(m .and. other), 'a dot product of logicals')
    call hpf_reduce(a, HPF_SUM, total, mask=b)
    call check(total == count(m .and. other), 'COUNT')
    call hpf_reduce(hpf_reduction(a, sought=.true.), location=location)
    call check(all(location == findloc(m, .true.)), 'FINDLOC of a logical')
    counts = made([rows], '(BLOCK)')
    call hpf_reduce_dim(counts, hpf_reduction(a, HPF_SUM), 2)
    call check_holds(counts, count(m, 2), 'COUNT along a dimension')
    lines = made([columns, 1], '(BLOCK, *)', type=HPF_LOGICAL)
    call hpf_reduce_dim(lines, hpf_reduction(a, HPF_LOGICAL_XOR), 1)
    call check_truths(lines, reshape(parity(m, 1), [columns, 1]), 'PARITY along a dimension')
    counts = made([rows, columns], '(BLOCK, *)')
    call hpf_scan(counts, a, HPF_SUM, dim=2)
    call check_holds(counts, [(count(m(:, :i), 2), i=1, columns)], 'COUNT_PREFIX')
    call hpf_scan(b, a, HPF_LOGICAL_XOR, dim=2)
    call check_truths(b, reshape([(parity(m(:, :i), 2), i=1, columns)], shape(m)), 'PARITY_PREFIX')
    product = made([rows, rows], '(BLOCK, *)', type=type)
    call hpf_matmul(product, a, holding(transpose(other), HPF_LOGICAL, '(*, BLOCK)'))
    call check_truths(product, matmul(m, transpose(other)), 'MATMUL of logicals')
  end subroutine

  subroutine test_masks(distribution)
    character(*), intent(in) :: distribution
    type(hpf_array) :: a, mask, b, list, index
    integer :: total, location(2), i, expected(cells)
    logical :: selected(cells)
    a = made([rows, columns], '(*, BLOCK)', flat(numbers))
    b = made([rows, columns], '(*, BLOCK)')
    mask = holding(m, HPF_LOGICAL, distribution)
    selected = reshape(m, [cells])
    call hpf_reduce(a, HPF_SUM, total, mask=mask)
    call check(total == sum(numbers, m), 'a masked sum')
    call hpf_reduce(hpf_reduction(a, HPF_MIN, mask=mask, locate=HPF_LOCATE_FIRST), total, location)
    call check(all(location == minloc(numbers, m)), 'a masked MINLOC')
    list = made([rows], '(BLOCK)')
    call hpf_reduce_dim(list, hpf_reduction(a, HPF_SUM, mask=mask), 2)
    call check_holds(list, sum(numbers, 2, m), 'a masked sum along a dimension')
    call hpf_scan(b, a, HPF_SUM, mask=mask)
    expected = flat(numbers)
    call check_holds(b, [(sum(expected(:i), selected(:i)), i=1, cells)], 'a masked scan')
    call hpf_scan(b, a, HPF_SUM, segment=mask)
    do i = 2, cells
      if (selected(i) .eqv. selected(i - 1)) expected(i) = expected(i) + expected(i - 1)
    end do
    call check_holds(b, expected, 'a segmented scan')
    list = made([count(m)], '(BLOCK)')
    call hpf_pack(list, a, mask)
    call check_holds(list, pack(numbers, m), 'PACK')
    call hpf_fill(b, -1)
    call hpf_unpack(b, list, mask)
    call check_holds(b, flat(merge(numbers, -1, m)), 'UNPACK')

    list = made([cells], '(BLOCK)', 10 * counting(cells))
    index = made([rows, columns], '(*, BLOCK)', flat(merge(numbers, 0, m)))
    call hpf_fill(b, -1)
    call hpf_gather(b, list, [index], mask=mask)
    call check_holds(b, flat(merge(10 * numbers, -1, m)), 'a masked gather')
    list = made([1], '(BLOCK)')
    call hpf_fill(index, 1)
    call hpf_scatter(list, mask, [index], op=HPF_SUM)
    call check_holds(list, [count(m)], 'COUNT_SCATTER')
  end subroutine

  subroutine spread_truth(box) bind(C)
    type(hpf_box), intent(in) :: box
    logical, pointer :: next(:, :), now(:, :)
    call hpf_box_pointer(box, 1, next)
    call hpf_box_pointer(box, 2, now)
    associate (i => box%lo(1), last_i => box%hi(1), j => box%lo(2), last_j => box%hi(2))
      next(i:last_i, j:last_j) = now(i:last_i, j - 1:last_j - 1) .or. now(i:last_i, j:last_j)
      call hpf_partial_add(box, 1, all(next(i:last_i, j:last_j)))
    end associate
  end subroutine

  subroutine test_memory()
    type(hpf_array) :: a, next, wrapped
    type(hpf_map) :: map
    logical, pointer :: p(:, :)
    logical, target :: own(2 * rows, columns), every
    logical :: mine(2)
    integer :: first, last
    a = made([rows, columns], '(*, BLOCK)', type=HPF_LOGICAL, shadow=[0, 1])
    next = made([rows, columns], '(*, BLOCK)', type=HPF_LOGICAL)
    call hpf_array_pointer(a, p)
    first = int(hpf_first(a, 2))
    last = int(hpf_last(a, 2))
    if (first <= last) p(:, first:last) = m(:, first:last)
    call check_truths(a, m, 'a pointer to logicals')
    call hpf_array_set_boundary(a, HPF_CONSTANT, value=.true.)
    every = .true.
    call hpf_loop_run(hpf_loop(spread_truth, [hpf_writes(next), hpf_reads(a, at='(0, -1:0)')], &
                               reductions=[hpf_into(every, HPF_LOGICAL_AND)]))
    call check_truths(next, m .or. eoshift(m, -1, .true., 2), 'a loop on logicals')
    call check(every .eqv. all(m .or. eoshift(m, -1, .true., 2)), 'a loop reduces a logical')
    ! What the pointer points to is known as logical in its turn.
    call hpf_array_pointer(next, p)
    call hpf_map_from_local(world, [hpf_bounds(1, rows), hpf_bounds(first, last)], map)
    call hpf_array_wrap(map, p, wrapped)
    call check(hpf_array_type(wrapped) == HPF_LOGICAL, 'the type of a pointer to logicals')

    own = .false.
    call hpf_array_wrap(map, own(::2, first:last), wrapped)
    call hpf_assign(wrapped, a)
    call check(all(own(::2, first:last) .eqv. m(:, first:last)) .and. .not. any(own(2::2, :)), &
               'wrapped logicals')
    call hpf_array_pointer(wrapped, p)
    call check(all(p .eqv. m(:, first:last)), 'a strided pointer to logicals')
    call hpf_array_destroy(wrapped)
    mine = [me == 0, .false.]
    call hpf_reduce_scalars(world, mine, HPF_LOGICAL_OR)
    call check(mine(1) .and. .not. mine(2), 'logical variables')
    call hpf_array_pointer(holding(m, HPF_BOOL, '(*, BLOCK)'), p, stat=stat, errmsg=message)
    call check_refused(HPF_ERR_ARG, 'needs an array of HPF_LOGICAL')
  end subroutine

  subroutine test_in_files(folder)
    character(*), intent(in) :: folder
    type(hpf_array) :: a, b
    type(hpf_file) :: file
    type(hpf_stored_array) :: stored
    logical :: flags(2)
    logical(c_bool) :: narrow(2)
    a = holding(m, HPF_LOGICAL, '(*, BLOCK)')
    b = holding(other, HPF_LOGICAL, '(CYCLIC, *)')
    call hpf_save(folder//'/m.npy', a)
    call hpf_file_open(world, folder//'/m.npy', file)
    call hpf_file_inquire(file, stored)
    call hpf_file_read(b, file)
    call hpf_file_close(file)
    call check(stored%type == HPF_BOOL, 'logicals are saved as booleans')
    call check_truths(b, m, 'logicals in a file')
    call hpf_file_create(world, folder//'/m.h5', file, stat=stat)
    if (stat == HPF_ERR_UNSUPPORTED) return
    call hpf_file_write_attribute(file, 'flags', [.true., .false.])
    call hpf_file_close(file)
    call hpf_file_open(world, folder//'/m.h5', file)
    call hpf_file_read_attribute(file, 'flags', flags)
    call hpf_file_read_attribute(file, 'flags', narrow)
    call hpf_file_close(file)
    call check(flags(1) .and. narrow(1) .and. .not. (flags(2) .or. narrow(2)), 'a logical attribute')
  end subroutine

  subroutine test_logicals(folder)
    character(*), intent(in) :: folder
    numbers = reshape(mod(17 * counting(cells), cells) + 1, shape(numbers))
    m = mod(numbers, 5) < 2
    other = mod(numbers, 7) == 3
    call test_values(HPF_LOGICAL)
    call test_values(HPF_BOOL)
    call test_reductions_of(HPF_LOGICAL)
    call test_reductions_of(HPF_BOOL)
    call test_masks('(*, BLOCK)')
    call test_masks('(CYCLIC, *)')
    call test_memory()
    call test_in_files(folder)
  end subroutine
end module
