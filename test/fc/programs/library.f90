! HPF's library and local procedures, against answers that are written out.
program library
  use hpf_library
  implicit none
  logical, parameter :: t = .true., f = .false.
  integer :: v(8), r(8), index(8), base(4), c(2, 3), plain(8), grid(6, 10), i, j
  logical :: m(8), s(8)
  !HPF$ DISTRIBUTE (BLOCK) :: v, r, index, base
  !HPF$ DISTRIBUTE (CYCLIC) :: m, s
  !HPF$ DISTRIBUTE (BLOCK, CYCLIC) :: c, grid
  interface
    extrinsic(hpf_local) subroutine number(part)
      integer, intent(out) :: part(:, :)
      !HPF$ INHERIT part
    end subroutine
  end interface

  v = [3, 1, 4, 1, 5, 9, 2, 6]
  m = [t, f, t, t, f, t, f, t]
  s = [t, t, t, f, f, t, t, t]
  index = [2, 4, 2, 1, 4, 2, 1, 4]
  base = [10, 20, 30, 40]
  c = reshape([7, 2, 2, 9, 7, 1], [2, 3])
  plain = v
  r = sum_prefix(v)
  call check(r, [3, 4, 8, 9, 14, 23, 25, 31])
  call check(sum_suffix(v, mask=m, segment=s, exclusive=.true.), [4, 4, 0, 0, 0, 6, 6, 0])
  call check(sum_prefix(plain, 1, m) + 1, [4, 4, 8, 9, 9, 18, 18, 24])
  call check(copy_prefix(v, segment=s), [3, 3, 3, 1, 1, 9, 9, 9])
  call check(count_prefix(m), [1, 1, 2, 3, 3, 4, 4, 5])
  call check(merge(1, 0, all_suffix(s)), [0, 0, 0, 0, 0, 1, 1, 1])
  call check(sum_scatter(v, base, index), [13, 36, 30, 52])
  call check(sum_scatter(v, base, index, m), [11, 36, 30, 46])
  call check(count_scatter(m, 0 * base, index), [1, 3, 0, 1])
  call check(grade_up(v, 1), [2, 4, 7, 1, 3, 5, 8, 6])
  call check(sort_down(v), [9, 6, 5, 4, 3, 2, 1, 1])
  call check(reshape(grade_down(c), [12]), [2, 2, 1, 1, 1, 3, 2, 1, 1, 2, 2, 3])
  call check([ilen(4), ilen(-4), min(number_of_processors(), 1)], [3, 2, 1])
  call number(grid)
  call check(reshape(grid, [60]), [((600 + 10 * i + j, i=1, 6), j=1, 10)])
contains
  subroutine check(found, expected)
    integer, intent(in) :: found(:), expected(:)
    !HPF$ INHERIT found
    print *, found
    if (any(found /= expected)) error stop 'wrong'
  end subroutine
end program

extrinsic(hpf_local) subroutine number(part)
  use hpf_local_library
  implicit none
  integer, intent(out) :: part(:, :)
  integer :: i, j, global(2)
  !HPF$ INHERIT part
  do j = 1, size(part, 2)
    do i = 1, size(part, 1)
      call local_to_global(part, [i, j], global)
      part(i, j) = 100 * global_size(part, 1) + 10 * global(1) + global(2)
    end do
  end do
end subroutine
