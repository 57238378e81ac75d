! Handles, and what every wrapper needs: checks, texts, sections and ordinary variables.
module hpfrt_support
  use hpfrt_raw
  use, intrinsic :: iso_fortran_env, only: int8
  implicit none

  ! Each holds the C handle, which mixed programs may read and set.
  type :: hpf_context
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: hpf_map
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: hpf_array
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: hpf_schedule
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: hpf_irregular_halo
    type(c_ptr) :: handle = c_null_ptr
  end type

  ! How a call is going. The first failure stands.
  type :: outcome
    character(32) :: name
    integer(c_int) :: status = HPF_SUCCESS
  end type

  ! An optional section, kept where C can point at it.
  type :: kept_section
    integer :: ndims = -1
    type(hpf_range) :: range(HPF_MAX_DIMS) = HPF_ALL
  end type

  ! A variable of any type and shape: see descriptors.c.
  type, bind(C) :: layout
    type(c_ptr) :: address
    integer(hpf_index) :: count, element_size
    integer(hpf_index) :: extent(15), step(15)
    integer(c_int) :: type, rank
    logical(c_bool) :: contiguous
  end type

  ! A variable's elements end to end at `address`: in place if they are so, or else in a copy.
  type :: dense_buffer
    type(layout) :: of
    type(c_ptr) :: address = c_null_ptr
    integer(int8), allocatable :: copy(:)
  end type

  ! For a value that is given in the other kind of LOGICAL than an array's.
  logical, target, protected :: wide_truths(0:1) = [.false., .true.]
  logical(c_bool), target, protected :: narrow_truths(0:1) = [.false._c_bool, .true._c_bool]

  interface
    subroutine describe(variable, described) bind(C, name='hpfi_fortran_describe')
      import
      implicit none
      type(*), target :: variable(..)
      type(layout), intent(out) :: described
    end subroutine

    subroutine copy_elements(variable, dense, to_dense) bind(C, name='hpfi_fortran_copy')
      import
      implicit none
      type(layout), intent(in) :: variable
      type(c_ptr), value :: dense
      logical(c_bool), value :: to_dense
    end subroutine

    pure function strlen(text) bind(C)
      import
      implicit none
      type(c_ptr), value :: text
      integer(c_size_t) :: strlen
    end function
  end interface

contains

  pure logical function ok(o)
    type(outcome), intent(in) :: o
    ok = o%status == HPF_SUCCESS
  end function

  subroutine refuse(o, status, reason)
    type(outcome), intent(inout) :: o
    integer(c_int), intent(in) :: status
    character(*), intent(in) :: reason
    if (ok(o)) o%status = c_agree(c_null_ptr, status, c_text(trim(o%name)//': '//reason))
  end subroutine

  ! After checks that can fail on one rank alone. Without `stat` that rank ends the job, so the
  ! others need not be told.
  subroutine agree(o, context, stat)
    type(outcome), intent(inout) :: o
    type(c_ptr), intent(in) :: context
    integer, intent(in), optional :: stat
    if (present(stat)) then
      o%status = c_agree(context, o%status, c_text(text_at(c_last_error())))
    else
      call finish(o%status)
    end if
  end subroutine

  ! As Fortran's own statements do: without `stat` a failure is fatal, and success leaves `errmsg`.
  recursive subroutine finish(status, stat, errmsg)
    integer(c_int), intent(in) :: status
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    if (present(stat)) stat = status
    if (status == HPF_SUCCESS) return
    if (.not. present(stat)) call c_abort(status)
    if (present(errmsg)) errmsg = text_at(c_last_error())
  end subroutine

  pure function c_text(text)
    character(*), intent(in) :: text
    character(len_trim(text) + 1, c_char) :: c_text
    c_text = trim(text)//c_null_char
  end function

  ! Left unallocated, `kept` is an absent argument in its turn.
  subroutine keep_text(text, kept)
    character(*), intent(in), optional :: text
    character(:), allocatable, intent(out) :: kept
    if (present(text)) kept = c_text(text)
  end subroutine

  function text_at(address) result(text)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: text
    character(kind=c_char), pointer :: letters(:)
    text = ''
    if (.not. c_associated(address)) return
    call c_f_pointer(address, letters, [strlen(address)])
    text = transfer(letters, repeat(' ', size(letters)))
  end function

  pure function decimal(number) result(text)
    integer(hpf_index), intent(in) :: number
    character(:), allocatable :: text
    character(20) :: digits
    write (digits, '(i0)') number
    text = trim(digits)
  end function

  pure logical(c_bool) function flag(given)
    logical, intent(in), optional :: given
    flag = .false.
    if (present(given)) flag = logical(given, c_bool)
  end function

  pure integer(c_int) function given_or(given, default)
    integer, intent(in), optional :: given
    integer, intent(in) :: default
    given_or = default
    if (present(given)) given_or = given
  end function

  type(c_ptr) function handle_of(array)
    type(hpf_array), intent(in), optional :: array
    handle_of = c_null_ptr
    if (present(array)) handle_of = array%handle
  end function

  ! Of one array or a list of them.
  function handles_of(arrays) result(handles)
    type(hpf_array), intent(in) :: arrays(..)
    type(c_ptr), allocatable :: handles(:)
    integer :: n
    select rank (arrays)
    rank (0)
      handles = [arrays%handle]
    rank (1)
      ! Here gfortran 12 gives an array constructor a lower bound of 0.
      handles = [(arrays(n)%handle, n=lbound(arrays, 1), ubound(arrays, 1))]
    rank default
      call finish(c_agree(c_null_ptr, HPF_ERR_ARG, c_text('a list of arrays has one dimension')))
    end select
  end function

  ! 0 for a null handle or an absent array, which C then deals with.
  integer function ndims_of(array)
    type(hpf_array), intent(in), optional :: array
    type(hpf_view) :: view
    view = c_array_layout(handle_of(array))
    ndims_of = view%ndims
  end function

  integer function most_ndims(handles)
    type(c_ptr), intent(in) :: handles(:)
    integer :: n
    most_ndims = maxval([0, (ndims_of(hpf_array(handles(n))), n=1, size(handles))])
  end function

  integer function map_ndims(map)
    type(hpf_map), intent(in) :: map
    type(hpf_map_info) :: info
    info = c_map_inquire(map%handle)
    map_ndims = info%ndims
  end function

  type(c_ptr) function context_of(array)
    type(hpf_array), intent(in) :: array
    context_of = c_map_context(c_array_map(array%handle))
  end function

  subroutine check_count(o, what, found, wanted)
    type(outcome), intent(inout) :: o
    character(*), intent(in) :: what
    integer(hpf_index), intent(in) :: found, wanted
    if (found /= wanted) call refuse(o, HPF_ERR_SHAPE, &
        what//' has '//decimal(found)//' elements, not '//decimal(wanted))
  end subroutine

  ! C reads one entry per dimension, however many there are.
  subroutine check_list(o, what, length, ndims)
    type(outcome), intent(inout) :: o
    character(*), intent(in) :: what
    integer, intent(in) :: length, ndims
    if (ndims > 0) call check_count(o, what, int(length, hpf_index), int(ndims, hpf_index))
  end subroutine

  subroutine check_section(o, what, section, ndims)
    type(outcome), intent(inout) :: o
    character(*), intent(in) :: what
    type(hpf_range), intent(in), optional :: section(:)
    integer, intent(in) :: ndims
    if (present(section)) call check_list(o, what, size(section), ndims)
  end subroutine

  ! The number in C of a dimension; that of all dimensions if it is absent.
  subroutine take_dim(o, dim, ndims, taken)
    type(outcome), intent(inout) :: o
    integer, intent(in), optional :: dim
    integer, intent(in) :: ndims
    integer(c_int), intent(out) :: taken
    taken = given_or(dim, HPF_NO_DIM + 1) - 1
    if (.not. present(dim) .or. ndims == 0) return
    if (dim < 1 .or. dim > ndims) call refuse(o, HPF_ERR_ARG, 'dimension '// &
        decimal(int(dim, hpf_index))//' is not from 1 to '//decimal(int(ndims, hpf_index)))
  end subroutine

  ! A permutation of the dimensions, left unallocated if it is absent.
  subroutine take_order(o, order, ndims, taken)
    type(outcome), intent(inout) :: o
    integer, intent(in), optional :: order(:)
    integer, intent(in) :: ndims
    integer(c_int), allocatable, intent(out) :: taken(:)
    integer :: d
    if (.not. present(order)) return
    call check_list(o, 'order', size(order), ndims)
    allocate (taken(size(order)))
    do d = 1, size(order)
      call take_dim(o, order(d), ndims, taken(d))
    end do
  end subroutine

  subroutine take_flags(o, what, given, ndims, flags)
    type(outcome), intent(inout) :: o
    character(*), intent(in) :: what
    logical, intent(in), optional :: given(:)
    integer, intent(in) :: ndims
    logical(c_bool), intent(out) :: flags(HPF_MAX_DIMS)
    flags = .false.
    if (.not. present(given)) return
    call check_list(o, what, size(given), ndims)
    if (ok(o)) flags(:ndims) = logical(given(:ndims), c_bool)
  end subroutine

  ! `both` holds for both sides, unless `above` is there for the upper one.
  subroutine take_widths(o, what, both, above, ndims, widths)
    type(outcome), intent(inout) :: o
    character(*), intent(in) :: what
    integer, intent(in), optional :: both(:), above(:)
    integer, intent(in) :: ndims
    type(hpf_width), intent(out) :: widths(HPF_MAX_DIMS)
    integer :: d
    widths = hpf_width(0, 0)
    if (present(both)) call check_list(o, what, size(both), ndims)
    if (present(above)) call check_list(o, what//'_above', size(above), ndims)
    if (.not. ok(o)) return
    do d = 1, ndims
      if (present(both)) widths(d) = hpf_width(both(d), both(d))
      if (present(above)) widths(d)%hi = above(d)
    end do
  end subroutine

  subroutine keep_section(o, what, section, ndims, kept)
    type(outcome), intent(inout) :: o
    character(*), intent(in) :: what
    type(hpf_range), intent(in), optional :: section(:)
    integer, intent(in) :: ndims
    type(kept_section), intent(out) :: kept
    if (.not. present(section)) return
    call check_section(o, what, section, ndims)
    kept%ndims = min(size(section), HPF_MAX_DIMS)
    kept%range(:kept%ndims) = section(:kept%ndims)
  end subroutine

  type(c_ptr) function section_address(kept)
    type(kept_section), intent(in), target :: kept
    section_address = c_null_ptr
    if (kept%ndims >= 0) section_address = c_loc(kept%range)
  end function

  ! For `cloud%charge` or `z%im`, gfortran 12 hands a pointer dummy the descriptor of the whole
  ! elements. An assumed type lets that show, and the layout then gets a type of 0.
  subroutine describe_target(variable, found)
    type(*), target :: variable(..)
    type(layout), intent(inout) :: found
    integer(c_int) :: declared
    declared = found%type
    call describe(variable, found)
    if (found%type /= declared) found%type = 0
  end subroutine

  subroutine check_target(o, found)
    type(outcome), intent(inout) :: o
    type(layout), intent(in) :: found
    if (found%type == 0) call refuse(o, HPF_ERR_ARG, &
        'the compiler cannot pass these components in place; pass a pointer to them')
  end subroutine

  recursive subroutine open_buffer(variable, buffer)
    type(*), target :: variable(..)
    type(dense_buffer), intent(out), target :: buffer
    call describe(variable, buffer%of)
    buffer%address = buffer%of%address
    if (buffer%of%contiguous) return
    allocate (buffer%copy(buffer%of%count * buffer%of%element_size))
    buffer%address = c_loc(buffer%copy)
    call copy_elements(buffer%of, buffer%address, .true._c_bool)
  end subroutine

  ! Only for a buffer that was stored to.
  recursive subroutine close_buffer(buffer)
    type(dense_buffer), intent(in) :: buffer
    if (allocated(buffer%copy)) call copy_elements(buffer%of, buffer%address, .false._c_bool)
  end subroutine

  function type_name(type, bytes) result(name)
    integer(c_int), intent(in) :: type
    integer(hpf_index), intent(in) :: bytes
    character(:), allocatable :: name
    character(*), parameter :: names(HPF_BOOL) = [character(15) :: 'integer(int8)', &
        'integer(int16)', 'integer(int32)', 'integer(int64)', 'real(real32)', 'real(real64)', &
        'complex(real32)', 'complex(real64)', 'logical(c_bool)']
    name = 'an opaque type of '//decimal(bytes)//' bytes'
    if (type >= 1 .and. type <= size(names)) name = trim(names(type))
    if (type == HPF_LOGICAL) name = 'logical'
  end function

  ! Host code would crash on a pointer to a device's memory, so the caller must ask for one.
  pure function other_memory(on_device) result(text)
    logical, intent(in) :: on_device
    character(80) :: text
    text = 'the array is on the host, but memory=HPF_DEVICE was given'
    if (on_device) text = 'the array is on a device; device code may pass memory=HPF_DEVICE'
  end function

  pure recursive logical function is_logical(type)
    integer(c_int), intent(in) :: type
    is_logical = type == HPF_BOOL .or. type == HPF_LOGICAL
  end function

  pure logical function logical_kinds_differ(one, other)
    integer(c_int), intent(in) :: one, other
    logical_kinds_differ = is_logical(one) .and. is_logical(other) .and. one /= other
  end function

  ! From consecutive values of one kind of LOGICAL to those of the other, which is `to_type`.
  subroutine convert_logicals(to, to_type, from, count)
    type(c_ptr), intent(in) :: to, from
    integer(c_int), intent(in) :: to_type
    integer(hpf_index), intent(in) :: count
    logical, pointer :: wide(:)
    logical(c_bool), pointer :: narrow(:)
    if (to_type == HPF_LOGICAL) then
      call c_f_pointer(to, wide, [count])
      call c_f_pointer(from, narrow, [count])
      wide = narrow
    else
      call c_f_pointer(to, narrow, [count])
      call c_f_pointer(from, wide, [count])
      narrow = logical(wide, c_bool)
    end if
  end subroutine

  ! Store consecutive values of `type` to a variable, which may have the other kind of LOGICAL.
  subroutine store_values(variable, values, type)
    type(layout), intent(in) :: variable
    type(c_ptr), intent(in) :: values
    integer(c_int), intent(in) :: type
    logical, allocatable, target :: converted(:)
    if (.not. logical_kinds_differ(variable%type, type)) then
      call copy_elements(variable, values, .false._c_bool)
    else if (variable%count > 0) then
      allocate (converted(variable%count))
      call convert_logicals(c_loc(converted), variable%type, values, variable%count)
      call copy_elements(variable, c_loc(converted), .false._c_bool)
    end if
  end subroutine

  ! Any type of the right size may stand for HPF_OPAQUE.
  subroutine check_type(o, what, found, type, bytes)
    type(outcome), intent(inout) :: o
    character(*), intent(in) :: what
    type(layout), intent(in) :: found
    integer(c_int), intent(in) :: type
    integer(hpf_index), intent(in) :: bytes
    if (type == 0) return
    if (found%element_size == bytes .and. (found%type == type .or. type == HPF_OPAQUE)) return
    call refuse(o, HPF_ERR_ARG, what//' is '//type_name(found%type, found%element_size)// &
                ', not '//type_name(type, bytes))
  end subroutine

  integer(hpf_index) function element_bytes(array)
    type(hpf_array), intent(in) :: array
    type(c_array_options) :: options
    options = c_array_options_of(array%handle)
    element_bytes = options%element_size
  end function

  subroutine check_element(o, what, found, array)
    type(outcome), intent(inout) :: o
    character(*), intent(in) :: what
    type(layout), intent(in) :: found
    type(hpf_array), intent(in) :: array
    call check_type(o, what, found, c_array_type(array%handle), element_bytes(array))
  end subroutine

  ! The address of a scalar that must have the type of an array's elements; null if it is absent.
  ! It is only for reading, since the other kind of LOGICAL gives the address of a constant.
  subroutine take_element(o, what, value, array, address)
    type(outcome), intent(inout) :: o
    character(*), intent(in) :: what
    type(*), intent(in), optional, target :: value(..)
    type(hpf_array), intent(in) :: array
    type(c_ptr), intent(out) :: address
    type(layout) :: found
    logical, pointer :: wide
    logical(c_bool), pointer :: narrow
    address = c_null_ptr
    if (.not. present(value)) return
    call describe(value, found)
    call check_count(o, what, found%count, 1_hpf_index)
    address = found%address
    if (.not. logical_kinds_differ(found%type, c_array_type(array%handle))) then
      call check_element(o, what, found, array)
    else if (ok(o) .and. found%type == HPF_LOGICAL) then
      call c_f_pointer(address, wide)
      address = c_loc(narrow_truths(merge(1, 0, wide)))
    else if (ok(o)) then
      call c_f_pointer(address, narrow)
      address = c_loc(wide_truths(merge(1, 0, narrow)))
    end if
  end subroutine
end module
