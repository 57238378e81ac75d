! Regular movement: see hpfrt/assign.h.
module hpfrt_movement
  use hpfrt_support
  implicit none
  private
  public :: hpf_fill_shadow, hpf_get, hpf_put
  public :: hpf_assign, hpf_accumulate, hpf_fill, hpf_split, hpf_join, hpf_transpose, &
      hpf_spread, hpf_cshift, hpf_eoshift, hpf_schedule_assign, hpf_schedule_transpose, &
      hpf_schedule_spread, hpf_schedule_cshift, hpf_schedule_eoshift, hpf_schedule_eoshift_boundary

  type :: kept_shift
    type(c_shift) :: c
    integer(hpf_index), allocatable :: by(:)
  end type

contains

  subroutine hpf_assign(dst, src, to, from, stat, errmsg)
    type(hpf_array), intent(in) :: dst, src
    type(hpf_range), intent(in), optional :: to(:), from(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    o = outcome('hpf_assign')
    call check_section(o, 'to', to, ndims_of(dst))
    call check_section(o, 'from', from, ndims_of(src))
    if (ok(o)) o%status = c_assign(dst%handle, to, src%handle, from)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_accumulate(dst, src, op, to, from, stat, errmsg)
    type(hpf_array), intent(in) :: dst, src
    integer, intent(in) :: op
    type(hpf_range), intent(in), optional :: to(:), from(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    o = outcome('hpf_accumulate')
    call check_section(o, 'to', to, ndims_of(dst))
    call check_section(o, 'from', from, ndims_of(src))
    if (ok(o)) o%status = c_accumulate(dst%handle, to, src%handle, from, op)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_fill(array, value, section, stat, errmsg)
    type(hpf_array), intent(in) :: array
    type(*), intent(in), target :: value(..)
    type(hpf_range), intent(in), optional :: section(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_ptr) :: address
    o = outcome('hpf_fill')
    call check_section(o, 'section', section, ndims_of(array))
    call take_element(o, 'value', value, array, address)
    if (ok(o)) o%status = c_fill(array%handle, section, address)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_get(array, index, value, stat, errmsg)
    type(hpf_array), intent(in) :: array
    integer(hpf_index), intent(in) :: index(:)
    type(*), intent(inout), target :: value(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_ptr) :: address
    type(layout) :: found
    logical, target :: truth ! room for either kind
    o = outcome('hpf_get')
    call check_list(o, 'index', size(index), ndims_of(array))
    call take_element(o, 'value', value, array, address)
    call describe(value, found)
    if (logical_kinds_differ(found%type, c_array_type(array%handle))) then
      if (ok(o)) o%status = c_get(array%handle, index, c_loc(truth))
      if (ok(o)) call store_values(found, c_loc(truth), c_array_type(array%handle))
    else if (ok(o)) then
      o%status = c_get(array%handle, index, address)
    end if
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_put(array, index, value, stat, errmsg)
    type(hpf_array), intent(in) :: array
    integer(hpf_index), intent(in) :: index(:)
    type(*), intent(in), target :: value(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_ptr) :: address
    o = outcome('hpf_put')
    call check_list(o, 'index', size(index), ndims_of(array))
    call take_element(o, 'value', value, array, address)
    if (ok(o)) o%status = c_put(array%handle, index, address)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_fill_shadow(array, value, stat, errmsg)
    type(hpf_array), intent(in) :: array
    type(*), intent(in), target :: value(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_ptr) :: address
    o = outcome('hpf_fill_shadow')
    call take_element(o, 'value', value, array, address)
    if (ok(o)) o%status = c_fill_shadow(array%handle, address)
    call finish(o%status, stat, errmsg)
  end subroutine

  integer(hpf_index) function section_size(array, section) result(elements)
    type(hpf_array), intent(in) :: array
    type(hpf_range), intent(in), optional :: section(:)
    type(hpf_map_info) :: info
    integer(hpf_index) :: ends(2), step
    integer :: d
    info = c_map_inquire(c_array_map(array%handle))
    elements = info%elements
    if (.not. present(section)) return
    elements = 1
    do d = 1, info%ndims
      ends = [section(d)%lo, section(d)%hi]
      where (ends == HPF_ALL%lo) ends = info%bounds(d)%lo
      where (ends == HPF_ALL%hi) ends = info%bounds(d)%hi
      step = merge(1_hpf_index, section(d)%step, section(d)%step == 0)
      elements = elements * max((ends(2) - ends(1) + step) / step, 0_hpf_index)
    end do
  end function

  ! The checks of hpf_split and hpf_join. Only ranks that use their buffer need one of full size.
  subroutine check_buffer(o, buffer, array, section, root, options, stat)
    type(outcome), intent(inout) :: o
    type(layout), intent(in) :: buffer
    type(hpf_array), intent(in) :: array
    type(hpf_range), intent(in), optional :: section(:)
    integer, intent(in) :: root
    type(c_buffer_options), intent(inout) :: options
    integer, intent(in), optional :: stat
    integer :: me
    me = c_context_rank(context_of(array))
    call check_section(o, 'the section', section, ndims_of(array))
    if (any([buffer%type, c_array_type(array%handle)] == HPF_OPAQUE)) then
      call check_element(o, 'the buffer', buffer, array)
    else
      options%type = buffer%type
    end if
    if (ok(o) .and. me >= 0 .and. .not. options%scalar .and. any(root == [me, HPF_EVERY_RANK])) &
        call check_count(o, 'the buffer', buffer%count, section_size(array, section))
    call agree(o, context_of(array), stat)
  end subroutine

  ! Without `root`, every rank has the buffer. A scalar fills the section.
  subroutine hpf_split(dst, buffer, root, to, op, order, stat, errmsg)
    type(hpf_array), intent(in) :: dst
    type(*), intent(in), target :: buffer(..)
    integer, intent(in), optional :: root, op, order
    type(hpf_range), intent(in), optional :: to(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(dense_buffer), target :: dense
    type(c_buffer_options) :: options
    o = outcome('hpf_split')
    options = c_buffer_options(0, given_or(order, 0), given_or(op, 0), flag(rank(buffer) == 0), 0)
    call open_buffer(buffer, dense)
    call check_buffer(o, dense%of, dst, to, given_or(root, HPF_EVERY_RANK), options, stat)
    if (ok(o)) o%status = c_split(dst%handle, to, dense%address, given_or(root, HPF_EVERY_RANK), &
        options)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_join(buffer, src, root, from, op, order, stat, errmsg)
    type(*), intent(inout), target :: buffer(..)
    type(hpf_array), intent(in) :: src
    integer, intent(in), optional :: root, op, order
    type(hpf_range), intent(in), optional :: from(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(dense_buffer), target :: dense
    type(c_buffer_options) :: options
    o = outcome('hpf_join')
    options = c_buffer_options(0, given_or(order, 0), given_or(op, 0), flag(), 0)
    call open_buffer(buffer, dense)
    call check_buffer(o, dense%of, src, from, given_or(root, HPF_EVERY_RANK), options, stat)
    if (ok(o)) o%status = c_join(dense%address, given_or(root, HPF_EVERY_RANK), src%handle, &
        from, options)
    call close_buffer(dense)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_transpose(dst, src, order, stat, errmsg)
    type(hpf_array), intent(in) :: dst, src
    integer, intent(in), optional :: order(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    integer(c_int), allocatable :: taken(:)
    o = outcome('hpf_transpose')
    call take_order(o, order, ndims_of(src), taken)
    if (ok(o)) o%status = c_transpose(dst%handle, src%handle, taken)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_spread(dst, src, dim, stat, errmsg)
    type(hpf_array), intent(in) :: dst, src
    integer, intent(in) :: dim
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    integer(c_int) :: d
    o = outcome('hpf_spread')
    call take_dim(o, dim, ndims_of(dst), d)
    if (ok(o)) o%status = c_spread(dst%handle, src%handle, d)
    call finish(o%status, stat, errmsg)
  end subroutine

  ! As in the intrinsics, `shift` is an integer or an array with one per line, and `dim` is 1 if
  ! absent.
  subroutine take_shift(o, map, shift, dim, kept)
    type(outcome), intent(inout) :: o
    type(c_ptr), intent(in) :: map
    type(*), intent(in), target :: shift(..)
    integer, intent(in), optional :: dim
    type(kept_shift), intent(out), target :: kept
    type(dense_buffer), target :: dense
    type(hpf_map_info) :: info
    integer(c_int32_t), pointer :: short(:)
    integer(hpf_index), pointer :: long(:)
    integer :: d
    kept%c = hpf_shift_zero
    info = c_map_inquire(map)
    call take_dim(o, given_or(dim, 1), info%ndims, kept%c%dim)
    call open_buffer(shift, dense)
    if (dense%of%type /= HPF_INT64) call check_type(o, 'shift', dense%of, HPF_INT32, 4_hpf_index)
    if (rank(shift) > 0) call check_count(o, 'shift', dense%of%count, &
        product(info%bounds%hi - info%bounds%lo + 1, &
                [(d <= info%ndims .and. d /= kept%c%dim + 1, d=1, HPF_MAX_DIMS)]))
    if (.not. ok(o) .or. dense%of%count == 0) return
    if (dense%of%type == HPF_INT32) then
      call c_f_pointer(dense%address, short, [dense%of%count])
      kept%by = short
    else
      call c_f_pointer(dense%address, long, [dense%of%count])
      kept%by = long
    end if
    if (rank(shift) == 0) kept%c%by = kept%by(1)
    if (rank(shift) > 0) kept%c%by_line = c_loc(kept%by)
  end subroutine

  subroutine hpf_cshift(dst, src, shift, dim, stat, errmsg)
    type(hpf_array), intent(in) :: dst, src
    type(*), intent(in), target :: shift(..)
    integer, intent(in), optional :: dim
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(kept_shift), target :: kept
    o = outcome('hpf_cshift')
    call take_shift(o, c_array_map(dst%handle), shift, dim, kept)
    if (ok(o)) o%status = c_cshift(dst%handle, src%handle, kept%c)
    call finish(o%status, stat, errmsg)
  end subroutine

  ! `boundary` is one value; `boundaries` has one per line.
  subroutine hpf_eoshift(dst, src, shift, boundary, dim, boundaries, stat, errmsg)
    type(hpf_array), intent(in) :: dst, src
    type(*), intent(in), target :: shift(..)
    type(*), intent(in), optional, target :: boundary(..)
    integer, intent(in), optional :: dim
    type(hpf_array), intent(in), optional :: boundaries
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(kept_shift), target :: kept
    type(c_shift_boundary) :: ends
    o = outcome('hpf_eoshift')
    ends = c_shift_boundary(c_null_ptr, handle_of(boundaries), 0)
    call take_shift(o, c_array_map(dst%handle), shift, dim, kept)
    call take_element(o, 'boundary', boundary, dst, ends%value)
    if (ok(o)) o%status = c_eoshift(dst%handle, src%handle, kept%c, ends)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_schedule_assign(dst, src, schedule, to, from, stat, errmsg)
    type(hpf_map), intent(in) :: dst, src
    type(hpf_schedule), intent(out) :: schedule
    type(hpf_range), intent(in), optional :: to(:), from(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    o = outcome('hpf_schedule_assign')
    call check_section(o, 'to', to, map_ndims(dst))
    call check_section(o, 'from', from, map_ndims(src))
    if (ok(o)) o%status = c_schedule_assign(dst%handle, to, src%handle, from, schedule%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_schedule_transpose(dst, src, schedule, order, stat, errmsg)
    type(hpf_map), intent(in) :: dst, src
    type(hpf_schedule), intent(out) :: schedule
    integer, intent(in), optional :: order(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    integer(c_int), allocatable :: taken(:)
    o = outcome('hpf_schedule_transpose')
    call take_order(o, order, map_ndims(src), taken)
    if (ok(o)) o%status = c_schedule_transpose(dst%handle, src%handle, taken, schedule%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_schedule_spread(dst, src, dim, schedule, stat, errmsg)
    type(hpf_map), intent(in) :: dst, src
    integer, intent(in) :: dim
    type(hpf_schedule), intent(out) :: schedule
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    integer(c_int) :: d
    o = outcome('hpf_schedule_spread')
    call take_dim(o, dim, map_ndims(dst), d)
    if (ok(o)) o%status = c_schedule_spread(dst%handle, src%handle, d, schedule%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_schedule_cshift(dst, src, shift, schedule, dim, stat, errmsg)
    type(hpf_map), intent(in) :: dst, src
    type(*), intent(in), target :: shift(..)
    type(hpf_schedule), intent(out) :: schedule
    integer, intent(in), optional :: dim
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(kept_shift), target :: kept
    o = outcome('hpf_schedule_cshift')
    call take_shift(o, dst%handle, shift, dim, kept)
    if (ok(o)) o%status = c_schedule_cshift(dst%handle, src%handle, kept%c, schedule%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_schedule_eoshift(dst, src, shift, schedule, dim, stat, errmsg)
    type(hpf_map), intent(in) :: dst, src
    type(*), intent(in), target :: shift(..)
    type(hpf_schedule), intent(out) :: schedule
    integer, intent(in), optional :: dim
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(kept_shift), target :: kept
    o = outcome('hpf_schedule_eoshift')
    call take_shift(o, dst%handle, shift, dim, kept)
    if (ok(o)) o%status = c_schedule_eoshift(dst%handle, src%handle, kept%c, schedule%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_schedule_eoshift_boundary(dst, boundary, shift, schedule, dim, stat, errmsg)
    type(hpf_map), intent(in) :: dst, boundary
    type(*), intent(in), target :: shift(..)
    type(hpf_schedule), intent(out) :: schedule
    integer, intent(in), optional :: dim
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(kept_shift), target :: kept
    o = outcome('hpf_schedule_eoshift_boundary')
    call take_shift(o, dst%handle, shift, dim, kept)
    if (ok(o)) o%status = c_schedule_eoshift_boundary(dst%handle, boundary%handle, kept%c, &
        schedule%handle)
    call finish(o%status, stat, errmsg)
  end subroutine
end module
