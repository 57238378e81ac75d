! Reductions and broadcast: see hpfrt/reduce.h. A reduction that has begun keeps its results until
! hpf_reduce_end, so that no variable of the caller's is in use meanwhile.
module hpfrt_reductions
  use, intrinsic :: iso_fortran_env, only: int8
  use hpfrt_support
  implicit none
  private
  public :: hpf_operation, hpf_reduction, hpf_scalars, hpf_pending, hpf_reduce, hpf_reduce_dim, &
      hpf_reduce_begin, hpf_reduce_scalars, hpf_reduce_scalars_begin, hpf_reduce_test, &
      hpf_reduce_end, hpf_broadcast, hpf_combine_copies, hpf_into
  ! For the other parts of the module alone.
  public :: operation_address, take_location

  ! The most bytes of an identity or a sought value. Fixed, so that these types need no clean-up.
  integer, parameter :: MOST_BYTES = 256

  type :: hpf_operation
    private
    type(c_operation) :: c = hpf_operation_zero
    integer(c_int64_t) :: identity(MOST_BYTES / 8) = 0
  end type

  type :: hpf_reduction
    private
    type(c_reduction) :: c = hpf_reduction_zero
    type(kept_section) :: section, mask_section, dot_section
    type(hpf_operation) :: operation
    logical :: seeks = .false.
    integer(c_int64_t) :: sought(MOST_BYTES / 8) = 0
  end type

  ! A variable and how to combine it, from hpf_into.
  type :: hpf_scalars
    type(c_scalars) :: c = hpf_scalars_zero
    integer :: indices = 0 ! that its location has room for
  end type

  type :: hpf_pending
    private
    type(c_ptr) :: handle = c_null_ptr
    integer(c_int) :: type = 0
    integer(hpf_index) :: element_size = 0, count = 0
    integer(int8), pointer, contiguous :: values(:) => null()
    integer(hpf_index), pointer, contiguous :: location(:) => null()
  end type

  interface hpf_operation
    module procedure new_operation
  end interface
  interface hpf_reduction
    module procedure new_reduction
  end interface
  interface hpf_into
    module procedure into_by_operation
  end interface
  interface hpf_reduce
    module procedure reduce_array, reduce_one, reduce_list
  end interface
  interface hpf_reduce_scalars
    module procedure reduce_variable, reduce_sets
  end interface

contains

  subroutine keep_value(o, what, value, kept, found)
    type(outcome), intent(inout) :: o
    character(*), intent(in) :: what
    type(*), intent(in), target :: value(..)
    integer(c_int64_t), intent(out), target :: kept(MOST_BYTES / 8)
    type(layout), intent(out) :: found
    kept = 0
    call describe(value, found)
    call check_count(o, what, found%count, 1_hpf_index)
    if (found%element_size > MOST_BYTES) call refuse(o, HPF_ERR_LIMIT, &
        what//' has more than '//decimal(int(MOST_BYTES, hpf_index))//' bytes')
    if (ok(o)) call copy_elements(found, c_loc(kept), .true._c_bool)
  end subroutine

  ! `combine` is a bind(C) subroutine of (earlier, later, argument), the first two of the type of
  ! `identity` and the last a c_ptr by value.
  type(hpf_operation) function new_operation(combine, identity, argument) result(operation)
    external :: combine
    type(*), intent(in), target :: identity(..)
    type(c_ptr), intent(in), optional :: argument
    type(outcome) :: o
    type(layout) :: found
    o = outcome('hpf_operation')
    call keep_value(o, 'identity', identity, operation%identity, found)
    call finish(o%status)
    operation%c = c_operation(c_funloc(combine), c_null_ptr, c_null_ptr, found%element_size, 0)
    if (present(argument)) operation%c%argument = argument
  end function

  ! Null for no operation. It lasts while `operation` stays where it is.
  type(c_ptr) function operation_address(operation)
    type(hpf_operation), intent(inout), target :: operation
    operation%c%identity = c_loc(operation%identity)
    operation_address = c_null_ptr
    if (c_associated(operation%c%combine)) operation_address = c_loc(operation%c)
  end function

  ! A variable of any type, with the caller's operation. Both need the TARGET attribute.
  type(hpf_scalars) function into_by_operation(variable, operation) result(into)
    type(*), intent(in), target, asynchronous :: variable(..)
    type(hpf_operation), pointer, intent(in) :: operation
    type(outcome) :: o
    type(layout) :: found
    o = outcome('hpf_into')
    call describe(variable, found)
    call check_type(o, 'the variable', found, HPF_OPAQUE, int(operation%c%size, hpf_index))
    if (found%count == 0 .or. .not. found%contiguous) call refuse(o, HPF_ERR_ARG, &
        'the variable is empty or not contiguous')
    call finish(o%status)
    into%c = c_scalars(found%address, found%count, HPF_OPAQUE, 0, operation_address(operation), &
        c_null_ptr, HPF_LOCATE_NONE, 0)
  end function

  subroutine take_location(o, location, into)
    type(outcome), intent(inout) :: o
    type(*), intent(in), target :: location(..)
    type(hpf_scalars), intent(inout) :: into
    type(layout) :: found
    call describe(location, found)
    if (found%count == 0 .or. .not. found%contiguous) call refuse(o, HPF_ERR_ARG, &
        'the location is empty or not contiguous')
    into%c%location = found%address
    into%indices = int(min(found%count, int(HPF_MAX_DIMS + 1, hpf_index)))
  end subroutine

  type(hpf_reduction) function new_reduction(array, op, section, mask, mask_section, dot, &
      dot_section, operation, sought, locate, reproducible) result(r)
    type(hpf_array), intent(in) :: array
    integer, intent(in), optional :: op, locate
    type(hpf_range), intent(in), optional :: section(:), mask_section(:), dot_section(:)
    type(hpf_array), intent(in), optional :: mask, dot
    type(hpf_operation), intent(in), optional :: operation
    type(*), intent(in), optional, target :: sought(..)
    logical, intent(in), optional :: reproducible
    type(outcome) :: o
    type(layout) :: found
    type(c_ptr) :: address
    integer(int8), pointer :: bytes(:)
    o = outcome('hpf_reduction')
    r%c%array = array%handle
    r%c%op = given_or(op, 0)
    r%c%mask = handle_of(mask)
    r%c%dot = handle_of(dot)
    r%c%locate = given_or(locate, merge(HPF_LOCATE_FIRST, HPF_LOCATE_NONE, present(sought)))
    r%c%reproducible = flag(reproducible)
    call keep_section(o, 'section', section, ndims_of(array), r%section)
    call keep_section(o, 'mask_section', mask_section, ndims_of(mask), r%mask_section)
    call keep_section(o, 'dot_section', dot_section, ndims_of(dot), r%dot_section)
    if (present(operation)) r%operation = operation
    r%seeks = present(sought)
    if (present(sought)) then
      call keep_value(o, 'sought', sought, r%sought, found)
      call take_element(o, 'sought', sought, array, address)
      if (ok(o)) then
        if (logical_kinds_differ(found%type, c_array_type(array%handle))) then
          call c_f_pointer(address, bytes, [element_bytes(array)])
          r%sought(1) = transfer([bytes, spread(0_int8, 1, 8)], r%sought(1))
        end if
      end if
    end if
    call finish(o%status)
  end function

  type(c_reduction) function linked(r) result(c)
    type(hpf_reduction), intent(inout), target :: r
    c = r%c
    c%section = section_address(r%section)
    c%mask_section = section_address(r%mask_section)
    c%dot_section = section_address(r%dot_section)
    c%operation = operation_address(r%operation)
    if (r%seeks) c%sought = c_loc(r%sought)
  end function

  ! Make room in `pending` for the results, which share one type, and point `c` at it.
  subroutine prepare(o, reductions, c, pending)
    type(outcome), intent(inout) :: o
    type(hpf_reduction), intent(inout), target :: reductions(:)
    type(c_reduction), intent(out) :: c(:)
    type(hpf_pending), intent(out) :: pending
    type(hpf_array) :: array
    integer :: n, type, located
    integer(hpf_index) :: bytes
    pending%count = size(reductions)
    allocate (pending%location(size(reductions) * HPF_MAX_DIMS + 1), source=0_hpf_index)
    located = 0
    do n = 1, size(reductions)
      c(n) = linked(reductions(n))
      array%handle = c(n)%array
      type = c_array_type(array%handle)
      bytes = element_bytes(array)
      if (is_logical(type) .and. c(n)%op == HPF_SUM) then
        type = HPF_INT64
        bytes = 8
      end if
      if (n == 1) then
        pending%type = type
        pending%element_size = bytes
        allocate (pending%values(bytes * size(reductions) + 1), source=0_int8)
      else if (type /= pending%type .or. bytes /= pending%element_size) then
        call refuse(o, HPF_ERR_ARG, 'the results of one list must have one type')
        exit
      end if
      if (.not. reductions(n)%seeks) c(n)%result = c_loc(pending%values(bytes * (n - 1) + 1))
      if (c(n)%locate == HPF_LOCATE_NONE) cycle
      c(n)%location = c_loc(pending%location(located + 2))
      located = located + ndims_of(array)
    end do
    pending%location(1) = located ! how many follow
  end subroutine

  subroutine check_results(o, pending, results, location)
    type(outcome), intent(inout) :: o
    type(hpf_pending), intent(in) :: pending
    type(*), intent(in), optional, target :: results(..)
    type(*), intent(in), optional, target :: location(..)
    type(layout) :: found
    if (.not. associated(pending%location)) return
    if (present(location)) then
      call describe(location, found)
      call check_count(o, 'location', found%count, pending%location(1))
      if (found%type /= HPF_INT32) call check_type(o, 'location', found, HPF_INT64, 8_hpf_index)
    end if
    if (.not. present(results)) return
    call describe(results, found)
    call check_count(o, 'the result', found%count, pending%count)
    if (.not. logical_kinds_differ(found%type, pending%type)) &
        call check_type(o, 'the result', found, pending%type, pending%element_size)
  end subroutine

  ! Default integers will do, as for MAXLOC, if they hold the positions.
  subroutine deliver_location(o, positions, location)
    type(outcome), intent(inout) :: o
    integer(hpf_index), intent(in), contiguous, target :: positions(:)
    type(*), intent(inout), target :: location(..)
    integer(c_int32_t), target :: narrow(size(positions))
    type(layout) :: found
    call describe(location, found)
    if (found%type == HPF_INT64) then
      call copy_elements(found, c_loc(positions), .false._c_bool)
    else if (any(positions > huge(narrow))) then
      call refuse(o, HPF_ERR_LIMIT, 'the location needs integers of kind hpf_index')
    else
      narrow = int(positions, c_int32_t)
      call copy_elements(found, c_loc(narrow), .false._c_bool)
    end if
  end subroutine

  ! Hand over the results if all went well, and free their room.
  subroutine deliver(o, pending, results, location)
    type(outcome), intent(inout) :: o
    type(hpf_pending), intent(inout) :: pending
    type(*), intent(inout), optional, target :: results(..)
    type(*), intent(inout), optional, target :: location(..)
    type(layout) :: found
    if (associated(pending%values)) then
      if (ok(o) .and. present(location)) call deliver_location(o, pending%location(2:), location)
      if (ok(o) .and. present(results)) then
        call describe(results, found)
        call store_values(found, c_loc(pending%values), pending%type)
      end if
      deallocate (pending%values)
    end if
    if (associated(pending%location)) deallocate (pending%location)
  end subroutine

  ! `location` receives the positions of those reductions that locate, one after another.
  subroutine reduce_list(reductions, results, location, stat, errmsg)
    type(hpf_reduction), intent(in) :: reductions(:)
    type(*), intent(inout), optional, target :: results(..)
    type(*), intent(inout), optional, target :: location(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(hpf_reduction), target :: kept(size(reductions))
    type(c_reduction) :: c(size(reductions))
    type(hpf_pending) :: room
    o = outcome('hpf_reduce')
    kept = reductions
    call prepare(o, kept, c, room)
    call check_results(o, room, results, location)
    if (ok(o)) o%status = c_reduce(size(c), c)
    call deliver(o, room, results, location)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine reduce_one(reduction, result, location, stat, errmsg)
    type(hpf_reduction), intent(in) :: reduction
    type(*), intent(inout), optional, target :: result(..)
    type(*), intent(inout), optional, target :: location(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call reduce_list([reduction], result, location, stat, errmsg)
  end subroutine

  subroutine reduce_array(array, op, result, section, mask, dot, reproducible, stat, errmsg)
    type(hpf_array), intent(in) :: array
    integer, intent(in) :: op
    type(*), intent(inout), target :: result(..)
    type(hpf_range), intent(in), optional :: section(:)
    type(hpf_array), intent(in), optional :: mask, dot
    logical, intent(in), optional :: reproducible
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(hpf_reduction) :: reduction
    o = outcome('hpf_reduce')
    reduction = new_reduction(array, op, mask=mask, dot=dot, reproducible=reproducible)
    call keep_section(o, 'section', section, ndims_of(array), reduction%section)
    if (ok(o)) call reduce_list([reduction], result, stat=o%status)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_reduce_dim(dst, reduction, dim, to, stat, errmsg)
    type(hpf_array), intent(in) :: dst
    type(hpf_reduction), intent(in) :: reduction
    integer, intent(in) :: dim
    type(hpf_range), intent(in), optional :: to(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(hpf_reduction), target :: kept
    integer(c_int) :: d
    o = outcome('hpf_reduce_dim')
    kept = reduction
    call check_section(o, 'to', to, ndims_of(dst))
    call take_dim(o, dim, ndims_of(hpf_array(kept%c%array)), d)
    if (ok(o)) o%status = c_reduce_dim(dst%handle, to, linked(kept), d)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_reduce_begin(reductions, pending, stat, errmsg)
    type(hpf_reduction), intent(in) :: reductions(:)
    type(hpf_pending), intent(out) :: pending
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(hpf_reduction), target :: kept(size(reductions))
    type(c_reduction) :: c(size(reductions))
    o = outcome('hpf_reduce_begin')
    kept = reductions
    call prepare(o, kept, c, pending)
    if (ok(o)) o%status = c_reduce_begin(size(c), c, pending%handle)
    if (.not. ok(o)) call deliver(o, pending)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine take_set(o, values, address, op, operation, kept, set)
    type(outcome), intent(inout) :: o
    type(layout), intent(in) :: values
    type(c_ptr), intent(in) :: address
    integer, intent(in), optional :: op
    type(hpf_operation), intent(in), optional :: operation
    type(hpf_operation), intent(out), target :: kept
    type(c_scalars), intent(out) :: set(1)
    if (present(operation)) then
      kept = operation
      call check_type(o, 'values', values, HPF_OPAQUE, int(kept%c%size, hpf_index))
    end if
    set = c_scalars(address, values%count, values%type, given_or(op, 0), operation_address(kept), &
        c_null_ptr, HPF_LOCATE_NONE, 0)
  end subroutine

  subroutine reduce_variable(context, values, op, operation, stat, errmsg)
    type(hpf_context), intent(in) :: context
    type(*), intent(inout), target :: values(..)
    integer, intent(in) :: op
    type(hpf_operation), intent(in), optional :: operation
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(dense_buffer), target :: dense
    type(hpf_operation), target :: kept
    type(c_scalars) :: set(1)
    o = outcome('hpf_reduce_scalars')
    call open_buffer(values, dense)
    call take_set(o, dense%of, dense%address, op, operation, kept, set)
    ! To C, a count of 0 means one value.
    if (ok(o) .and. dense%of%count > 0) o%status = c_reduce_scalars(context%handle, 1, set)
    call close_buffer(dense)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine reduce_sets(context, sets, stat, errmsg)
    type(hpf_context), intent(in) :: context
    type(hpf_scalars), intent(in) :: sets(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer :: n
    call finish(c_reduce_scalars(context%handle, size(sets), [(sets(n)%c, n=1, size(sets))]), &
        stat, errmsg)
  end subroutine

  subroutine hpf_reduce_scalars_begin(context, values, op, pending, operation, stat, errmsg)
    type(hpf_context), intent(in) :: context
    type(*), intent(in), target :: values(..)
    integer, intent(in) :: op
    type(hpf_pending), intent(out) :: pending
    type(hpf_operation), intent(in), optional :: operation
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(layout) :: found
    type(hpf_operation), target :: kept
    type(c_scalars) :: set(1)
    o = outcome('hpf_reduce_scalars_begin')
    call describe(values, found)
    pending%type = found%type
    pending%element_size = found%element_size
    pending%count = found%count
    allocate (pending%values(found%count * found%element_size + 1))
    allocate (pending%location(1), source=0_hpf_index)
    call copy_elements(found, c_loc(pending%values), .true._c_bool)
    call take_set(o, found, c_loc(pending%values), op, operation, kept, set)
    if (ok(o) .and. found%count > 0) o%status = c_reduce_scalars_begin(context%handle, 1, set, &
        pending%handle)
    if (.not. ok(o)) call deliver(o, pending)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_reduce_test(pending, done, stat, errmsg)
    type(hpf_pending), intent(in) :: pending
    logical, intent(out) :: done
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    logical(c_bool) :: over
    over = .false.
    call finish(c_reduce_test(pending%handle, over), stat, errmsg)
    done = over
  end subroutine

  ! If `results` is refused, the reduction is still pending.
  subroutine hpf_reduce_end(pending, results, location, stat, errmsg)
    type(hpf_pending), intent(inout) :: pending
    type(*), intent(inout), optional, target :: results(..)
    type(*), intent(inout), optional, target :: location(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    o = outcome('hpf_reduce_end')
    call check_results(o, pending, results, location)
    if (ok(o)) then
      o%status = c_reduce_end(pending%handle)
      call deliver(o, pending, results, location)
    end if
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_broadcast(context, data, root, stat, errmsg)
    type(hpf_context), intent(in) :: context
    type(*), intent(inout), target :: data(..)
    integer, intent(in) :: root
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(dense_buffer), target :: dense
    call open_buffer(data, dense)
    call finish(c_broadcast(context%handle, dense%address, &
        int(dense%of%count * dense%of%element_size, c_size_t), root), stat, errmsg)
    call close_buffer(dense)
  end subroutine

  subroutine hpf_combine_copies(array, op, stat, errmsg)
    type(hpf_array), intent(in) :: array
    integer, intent(in) :: op
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_combine_copies(array%handle, op), stat, errmsg)
  end subroutine
end module
