! Arrays: see hpfrt/array.h and hpfrt/remap.h. The calls that need a type are in typed.inc.
module hpfrt_arrays
  use hpfrt_support
  implicit none
  private
  public :: hpf_array_create, hpf_array_destroy, hpf_array_inquire, hpf_array_view, &
      hpf_array_at, hpf_array_map, hpf_array_type, hpf_first, hpf_last, hpf_array_mark_written, &
      hpf_array_layout, hpf_array_promise_to_mark, hpf_array_section, hpf_array_grow_shadow, &
      hpf_shared_alloc, hpf_shared_free, hpf_redistribute, hpf_realign
  ! For typed.inc alone.
  public :: wrap_layout, rebind_layout, stored_bounds

contains

  subroutine take_options(o, map, shadow, shadow_above, shadow_when_empty, irregular_halo, &
      irregular_dim, options)
    type(outcome), intent(inout) :: o
    type(hpf_map), intent(in) :: map
    integer, intent(in), optional :: shadow(:), shadow_above(:), irregular_dim
    logical, intent(in), optional :: shadow_when_empty
    type(hpf_irregular_halo), intent(in), optional :: irregular_halo
    type(c_array_options), intent(out) :: options
    options = hpf_array_options_zero
    call take_widths(o, 'shadow', shadow, shadow_above, map_ndims(map), options%shadow)
    call take_dim(o, given_or(irregular_dim, 1), map_ndims(map), options%irregular_dim)
    options%shadow_when_empty = flag(shadow_when_empty)
    if (present(irregular_halo)) options%irregular_halo = irregular_halo%handle
  end subroutine

  ! Dense unless `padded`: a padded array is copied in and out of an explicit-shape dummy, which
  ! would erase a halo that arrives meanwhile.
  subroutine hpf_array_create(map, type, array, shadow, shadow_above, name, order, memory, &
      element_size, padded, shadow_when_empty, irregular_halo, irregular_dim, stat, errmsg)
    type(hpf_map), intent(in) :: map
    integer, intent(in) :: type
    type(hpf_array), intent(out) :: array
    integer, intent(in), optional :: shadow(:), shadow_above(:), order, memory, element_size, &
        irregular_dim
    character(*), intent(in), optional :: name
    logical, intent(in), optional :: padded, shadow_when_empty
    type(hpf_irregular_halo), intent(in), optional :: irregular_halo
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_array_options) :: options
    character(:), allocatable, target :: kept_name
    o = outcome('hpf_array_create')
    call take_options(o, map, shadow, shadow_above, shadow_when_empty, irregular_halo, &
        irregular_dim, options)
    call keep_text(name, kept_name)
    if (present(name)) options%name = c_loc(kept_name)
    options%order = given_or(order, HPF_FIRST_FASTEST)
    options%memory = given_or(memory, HPF_HOST)
    options%element_size = given_or(element_size, 0)
    options%dense = .not. flag(padded)
    if (ok(o)) o%status = c_array_create(map%handle, type, options, array%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine check_stored_shape(o, data, array)
    type(outcome), intent(inout) :: o
    type(layout), intent(in) :: data
    type(hpf_array), intent(in) :: array
    type(hpf_view) :: view
    integer(hpf_index) :: stored(HPF_MAX_DIMS)
    integer :: d
    view = c_array_layout(array%handle)
    stored = view%shadow%lo + view%count + view%shadow%hi
    if (any(stored == 0)) return
    do d = 1, view%ndims
      if (data%extent(d) /= stored(d)) call refuse(o, HPF_ERR_SHAPE, 'dimension '// &
          decimal(int(d, hpf_index))//' of data has '//decimal(data%extent(d))// &
          ' elements, but the part and its shadow have '//decimal(stored(d)))
    end do
  end subroutine

  subroutine take_strides(o, data, ndims, stride)
    type(outcome), intent(inout) :: o
    type(layout), intent(in) :: data
    integer, intent(in) :: ndims
    integer(hpf_index), intent(out) :: stride(HPF_MAX_DIMS)
    call check_target(o, data)
    stride = data%step(:HPF_MAX_DIMS) / data%element_size
    call check_list(o, 'the shape of data', data%rank, ndims)
    if (any(mod(data%step, data%element_size) /= 0)) call refuse(o, HPF_ERR_ARG, &
        'the strides of data are not whole elements')
  end subroutine

  subroutine wrap_layout(map, data, array, shadow, shadow_above, name, shadow_when_empty, &
      irregular_halo, irregular_dim, memory, stat, errmsg)
    type(hpf_map), intent(in) :: map
    type(layout), intent(in) :: data
    type(hpf_array), intent(out) :: array
    integer, intent(in), optional :: shadow(:), shadow_above(:), irregular_dim, memory
    character(*), intent(in), optional :: name
    logical, intent(in), optional :: shadow_when_empty
    type(hpf_irregular_halo), intent(in), optional :: irregular_halo
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_array_options) :: options
    character(:), allocatable, target :: kept_name
    integer(hpf_index) :: stride(HPF_MAX_DIMS)
    o = outcome('hpf_array_wrap')
    call take_options(o, map, shadow, shadow_above, shadow_when_empty, irregular_halo, &
        irregular_dim, options)
    call keep_text(name, kept_name)
    if (present(name)) options%name = c_loc(kept_name)
    options%memory = given_or(memory, HPF_HOST)
    call take_strides(o, data, map_ndims(map), stride)
    call agree(o, c_map_context(map%handle), stat)
    if (ok(o)) o%status = c_array_wrap(map%handle, data%type, options, data%address, stride, &
        array%handle)
    if (ok(o)) then
      call check_stored_shape(o, data, array)
      call agree(o, c_map_context(map%handle), stat)
      if (.not. ok(o)) call hpf_array_destroy(array)
    end if
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine rebind_layout(array, data, stat, errmsg)
    type(hpf_array), intent(in) :: array
    type(layout), intent(in) :: data
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(hpf_view) :: view
    integer(hpf_index) :: stride(HPF_MAX_DIMS)
    o = outcome('hpf_array_rebind')
    view = c_array_layout(array%handle)
    call take_strides(o, data, view%ndims, stride)
    call check_element(o, 'data', data, array)
    call check_stored_shape(o, data, array)
    if (data%count > 0 .and. any(data%extent(:HPF_MAX_DIMS) > 1 .and. stride /= view%stride)) &
        call refuse(o, HPF_ERR_SHAPE, 'data has other strides than the array')
    if (ok(o)) o%status = c_array_rebind(array%handle, data%address)
    call finish(o%status, stat, errmsg)
  end subroutine

  ! The bounds of a pointer of the given type and rank to this rank's part.
  subroutine stored_bounds(o, array, type, rank, local, memory, view, bounds)
    type(outcome), intent(inout) :: o
    type(hpf_array), intent(in) :: array
    integer, intent(in) :: type, rank
    logical, intent(in), optional :: local
    integer, intent(in), optional :: memory
    type(hpf_view), intent(out) :: view
    type(hpf_bounds), intent(out) :: bounds(HPF_MAX_DIMS)
    type(c_field) :: global
    type(c_array_options) :: options
    integer(hpf_index) :: first(HPF_MAX_DIMS)
    integer(c_int) :: stored_type
    stored_type = c_array_type(array%handle)
    view = c_array_view(array%handle)
    global = c_array_field(array%handle)
    options = c_array_options_of(array%handle)
    if (view%ndims == 0) call refuse(o, HPF_ERR_ARG, 'the array has not been made')
    if (type == HPF_LOGICAL .and. logical_kinds_differ(type, stored_type)) &
        call refuse(o, HPF_ERR_ARG, 'a pointer of default LOGICAL needs an array of HPF_LOGICAL')
    if (type /= stored_type) call refuse(o, HPF_ERR_ARG, 'the pointer is '// &
        type_name(type, 0_hpf_index)//', not '//type_name(stored_type, element_bytes(array)))
    if (options%memory /= given_or(memory, HPF_HOST)) &
        call refuse(o, HPF_ERR_ARG, trim(other_memory(options%memory == HPF_DEVICE)))
    call check_list(o, 'the shape of the pointer', rank, view%ndims)
    first = 1
    if (.not. flag(local)) then
      first = view%first
      if (global%ndims == 0) &
          call refuse(o, HPF_ERR_SHAPE, 'the stored indices are not consecutive: pass local=.true.')
    end if
    bounds%lo = first - view%shadow%lo
    bounds%hi = first + view%count - 1 + view%shadow%hi
  end subroutine

  ! `drop` has a flag for each dimension of the array, and `lower` a bound for each that is left.
  subroutine hpf_array_section(array, view, section, drop, lower, name, stat, errmsg)
    type(hpf_array), intent(in) :: array
    type(hpf_array), intent(out) :: view
    type(hpf_range), intent(in), optional :: section(:)
    logical, intent(in), optional :: drop(:)
    integer(hpf_index), intent(in), optional :: lower(:)
    character(*), intent(in), optional :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_section_options) :: options
    character(:), allocatable, target :: kept_name
    integer(hpf_index), target :: kept_lower(HPF_MAX_DIMS)
    o = outcome('hpf_array_section')
    options = hpf_section_options_zero
    call check_section(o, 'section', section, ndims_of(array))
    call take_flags(o, 'drop', drop, ndims_of(array), options%drop)
    call keep_text(name, kept_name)
    if (present(name)) options%name = c_loc(kept_name)
    if (present(lower)) then
      call check_list(o, 'lower', size(lower), ndims_of(array) - count(options%drop))
      if (ok(o)) kept_lower(:min(size(lower), HPF_MAX_DIMS)) = lower(:min(size(lower), HPF_MAX_DIMS))
      options%lower = c_loc(kept_lower)
    end if
    if (ok(o)) o%status = c_array_section(array%handle, section, options, view%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_array_grow_shadow(array, shadow, shadow_above, stat, errmsg)
    type(hpf_array), intent(in) :: array
    integer, intent(in), optional :: shadow(:), shadow_above(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(hpf_width) :: least(HPF_MAX_DIMS)
    o = outcome('hpf_array_grow_shadow')
    least = hpf_width(0, 0)
    call take_widths(o, 'shadow', shadow, shadow_above, ndims_of(array), least)
    if (ok(o)) o%status = c_array_grow_shadow(array%handle, least)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_array_destroy(array, stat, errmsg)
    type(hpf_array), intent(inout) :: array
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_array_destroy(array%handle), stat, errmsg)
  end subroutine

  subroutine hpf_array_inquire(array, name, shadow, order, memory, element_size, padded)
    type(hpf_array), intent(in) :: array
    character(:), allocatable, intent(out), optional :: name
    type(hpf_width), intent(out), optional :: shadow(HPF_MAX_DIMS)
    integer, intent(out), optional :: order, memory, element_size
    logical, intent(out), optional :: padded
    type(c_array_options) :: options
    options = c_array_options_of(array%handle)
    if (present(name)) name = text_at(options%name)
    if (present(shadow)) shadow = options%shadow
    if (present(order)) order = options%order
    if (present(memory)) memory = options%memory
    if (present(element_size)) element_size = int(options%element_size)
    if (present(padded)) padded = .not. options%dense
  end subroutine

  type(hpf_view) function hpf_array_view(array)
    type(hpf_array), intent(in) :: array
    hpf_array_view = c_array_view(array%handle)
  end function

  type(hpf_view) function hpf_array_layout(array)
    type(hpf_array), intent(in) :: array
    hpf_array_layout = c_array_layout(array%handle)
  end function

  ! This rank's lowest and highest index in a dimension where its indices are consecutive.
  type(hpf_bounds) function owned(name, array, dim)
    character(*), intent(in) :: name
    type(hpf_array), intent(in) :: array
    integer, intent(in) :: dim
    type(outcome) :: o
    type(hpf_view) :: view
    type(hpf_map_info) :: info
    integer(c_int) :: d
    o = outcome(name)
    view = c_array_layout(array%handle)
    info = c_map_inquire(c_array_map(array%handle))
    if (view%ndims == 0) call refuse(o, HPF_ERR_ARG, 'the array has not been made')
    call take_dim(o, dim, view%ndims, d)
    call finish(o%status)
    if (.not. info%contiguous(dim)) call refuse(o, HPF_ERR_SHAPE, &
        'the indices are not consecutive; hpf_map_indices lists them')
    call finish(o%status)
    owned = hpf_bounds(view%first(dim), view%first(dim) + view%count(dim) - 1)
  end function

  integer(hpf_index) function hpf_first(array, dim)
    type(hpf_array), intent(in) :: array
    integer, intent(in) :: dim
    type(hpf_bounds) :: bounds
    bounds = owned('hpf_first', array, dim)
    hpf_first = bounds%lo
  end function

  integer(hpf_index) function hpf_last(array, dim)
    type(hpf_array), intent(in) :: array
    integer, intent(in) :: dim
    type(hpf_bounds) :: bounds
    bounds = owned('hpf_last', array, dim)
    hpf_last = bounds%hi
  end function

  type(c_ptr) function hpf_array_at(array, index)
    type(hpf_array), intent(in) :: array
    integer(hpf_index), intent(in) :: index(:)
    type(outcome) :: o
    o = outcome('hpf_array_at')
    call check_list(o, 'index', size(index), ndims_of(array))
    call finish(o%status)
    hpf_array_at = c_array_at(array%handle, index)
  end function

  type(hpf_map) function hpf_array_map(array)
    type(hpf_array), intent(in) :: array
    hpf_array_map%handle = c_array_map(array%handle)
  end function

  integer function hpf_array_type(array)
    type(hpf_array), intent(in) :: array
    hpf_array_type = c_array_type(array%handle)
  end function

  subroutine hpf_array_promise_to_mark(array, stat, errmsg)
    type(hpf_array), intent(in) :: array
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_array_promise_to_mark(array%handle), stat, errmsg)
  end subroutine

  subroutine hpf_array_mark_written(array, stat, errmsg)
    type(hpf_array), intent(in) :: array
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_array_mark_written(array%handle), stat, errmsg)
  end subroutine

  subroutine hpf_shared_alloc(context, bytes, memory, stat, errmsg)
    type(hpf_context), intent(in) :: context
    integer(c_size_t), intent(in) :: bytes
    type(c_ptr), intent(out) :: memory
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_shared_alloc(context%handle, bytes, memory), stat, errmsg)
  end subroutine

  subroutine hpf_shared_free(context, memory, stat, errmsg)
    type(hpf_context), intent(in) :: context
    type(c_ptr), intent(in) :: memory
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_shared_free(context%handle, memory), stat, errmsg)
  end subroutine

  type(c_remap_options) function capped(memory_cap)
    integer(c_size_t), intent(in), optional :: memory_cap
    capped = hpf_remap_options_zero
    if (present(memory_cap)) capped%memory_cap = memory_cap
  end function

  subroutine hpf_redistribute(to, from, memory_cap, stat, errmsg)
    type(hpf_map), intent(in) :: to, from
    integer(c_size_t), intent(in), optional :: memory_cap
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_redistribute(to%handle, from%handle, capped(memory_cap)), stat, errmsg)
  end subroutine

  subroutine hpf_realign(array, map, memory_cap, stat, errmsg)
    type(hpf_array), intent(in) :: array
    type(hpf_map), intent(in) :: map
    integer(c_size_t), intent(in), optional :: memory_cap
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_realign(array%handle, map%handle, capped(memory_cap)), stat, errmsg)
  end subroutine
end module
