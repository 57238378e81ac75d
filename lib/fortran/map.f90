! Making maps: see hpfrt/map.h. Bounds are a list of hpf_bounds, or of extents for indices from 1.
module hpfrt_maps
  use hpfrt_support
  implicit none
  private
  public :: hpf_range, hpf_dim_format, hpf_subscript, hpf_map_create, hpf_map_align, &
      hpf_map_from_local, hpf_map_from_owners, hpf_map_balance, hpf_map_destroy

  type :: hpf_dim_format
    integer :: format = HPF_COLLAPSED, parts = 0
    integer(hpf_index) :: block = 0
    integer :: first = 0
    integer(hpf_index), allocatable :: sizes(:)
    integer(c_int), allocatable :: owners(:)
  end type

  type :: hpf_subscript
    integer :: kind = HPF_ALIGN_DIM, dim = 1
    integer(hpf_index) :: stride = 1, offset = 0
  end type

  ! The step may be left out.
  interface hpf_range
    module procedure range_of_integers, range_of_indices
  end interface
  interface hpf_map_create
    module procedure create_on_bounds, create_on_extents, create_from_formats
  end interface
  interface hpf_map_align
    module procedure align_bounds, align_extents, align_by_subscripts
  end interface

contains

  pure type(hpf_range) function range_of_integers(lo, hi) result(range)
    integer, intent(in) :: lo, hi
    range = range_of_indices(int(lo, hpf_index), int(hi, hpf_index))
  end function

  pure type(hpf_range) function range_of_indices(lo, hi) result(range)
    integer(hpf_index), intent(in) :: lo, hi
    range%lo = lo
    range%hi = hi
    range%step = 1
  end function

  elemental type(hpf_bounds) function from_one(extent)
    integer, intent(in) :: extent
    from_one = hpf_bounds(1, extent)
  end function

  subroutine create_on_bounds(context, bounds, distribution, map, stat, errmsg)
    type(hpf_context), intent(in) :: context
    type(hpf_bounds), intent(in) :: bounds(:)
    character(*), intent(in) :: distribution
    type(hpf_map), intent(out) :: map
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_map_create(context%handle, size(bounds), bounds, c_text(distribution), &
        map%handle), stat, errmsg)
  end subroutine

  subroutine create_on_extents(context, extents, distribution, map, stat, errmsg)
    type(hpf_context), intent(in) :: context
    integer, intent(in) :: extents(:)
    character(*), intent(in) :: distribution
    type(hpf_map), intent(out) :: map
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call create_on_bounds(context, from_one(extents), distribution, map, stat, errmsg)
  end subroutine

  subroutine take_format(o, given, bounds, taken)
    type(outcome), intent(inout) :: o
    type(hpf_dim_format), intent(in), target :: given
    type(hpf_bounds), intent(in) :: bounds
    type(c_dim_format), intent(out) :: taken
    taken = c_dim_format(given%format, given%parts, given%block, given%first, c_null_ptr, &
        c_null_ptr, 0)
    if (allocated(given%sizes)) then
      if (given%parts == 0) taken%parts = size(given%sizes)
      call check_list(o, 'sizes', size(given%sizes), taken%parts)
      if (size(given%sizes) > 0) taken%sizes = c_loc(given%sizes)
    end if
    if (allocated(given%owners)) then
      call check_count(o, 'owners', size(given%owners, kind=hpf_index), &
          max(bounds%hi - bounds%lo + 1, 0_hpf_index))
      if (size(given%owners) > 0) taken%owners = c_loc(given%owners)
    end if
  end subroutine

  subroutine create_from_formats(context, bounds, formats, map, ranks, stat, errmsg)
    type(hpf_context), intent(in) :: context
    type(hpf_bounds), intent(in) :: bounds(:)
    type(hpf_dim_format), intent(in), target :: formats(:)
    type(hpf_map), intent(out) :: map
    integer, intent(in), optional :: ranks(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_distribution) :: distribution
    integer(c_int), allocatable, target :: listed(:)
    integer :: d
    o = outcome('hpf_map_create')
    distribution = hpf_distribution_zero
    call check_list(o, 'formats', size(formats), size(bounds))
    do d = 1, min(size(formats), size(bounds), HPF_MAX_DIMS)
      call take_format(o, formats(d), bounds(d), distribution%dim(d))
    end do
    if (present(ranks)) then
      listed = [ranks, 0] ! c_loc needs an element
      distribution%ranks = c_loc(listed)
      distribution%rank_count = size(ranks)
    end if
    call agree(o, context%handle, stat)
    if (ok(o)) o%status = c_map_create_struct(context%handle, size(bounds), bounds, &
        distribution, map%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine align_bounds(target, bounds, alignment, map, stat, errmsg)
    type(hpf_map), intent(in) :: target
    type(hpf_bounds), intent(in) :: bounds(:)
    character(*), intent(in) :: alignment
    type(hpf_map), intent(out) :: map
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_map_align(target%handle, size(bounds), bounds, c_text(alignment), map%handle), &
        stat, errmsg)
  end subroutine

  subroutine align_extents(target, extents, alignment, map, stat, errmsg)
    type(hpf_map), intent(in) :: target
    integer, intent(in) :: extents(:)
    character(*), intent(in) :: alignment
    type(hpf_map), intent(out) :: map
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call align_bounds(target, from_one(extents), alignment, map, stat, errmsg)
  end subroutine

  subroutine align_by_subscripts(target, bounds, with, map, stat, errmsg)
    type(hpf_map), intent(in) :: target
    type(hpf_bounds), intent(in) :: bounds(:)
    type(hpf_subscript), intent(in) :: with(:)
    type(hpf_map), intent(out) :: map
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_alignment) :: alignment
    integer :: d
    o = outcome('hpf_map_align')
    alignment = hpf_alignment_zero
    call check_list(o, 'with', size(with), map_ndims(target))
    do d = 1, min(size(with), HPF_MAX_DIMS)
      alignment%with(d) = c_subscript(with(d)%kind, 0, 0, with(d)%offset)
      if (with(d)%kind /= HPF_ALIGN_DIM) cycle
      alignment%with(d)%stride = with(d)%stride
      call take_dim(o, with(d)%dim, size(bounds), alignment%with(d)%dim)
    end do
    if (ok(o)) o%status = c_map_align_struct(target%handle, size(bounds), bounds, alignment, &
        map%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_map_from_local(context, mine, map, stat, errmsg)
    type(hpf_context), intent(in) :: context
    type(hpf_bounds), intent(in) :: mine(:)
    type(hpf_map), intent(out) :: map
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_map_from_local(context%handle, size(mine), mine, map%handle), stat, errmsg)
  end subroutine

  subroutine hpf_map_balance(weights, map, stat, errmsg)
    type(hpf_array), intent(in) :: weights
    type(hpf_map), intent(out) :: map
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_map_balance(weights%handle, map%handle), stat, errmsg)
  end subroutine

  subroutine hpf_map_from_owners(owners, map, stat, errmsg)
    type(hpf_array), intent(in) :: owners
    type(hpf_map), intent(out) :: map
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_map_from_owners(owners%handle, map%handle), stat, errmsg)
  end subroutine

  subroutine hpf_map_destroy(map, stat, errmsg)
    type(hpf_map), intent(inout) :: map
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_map_destroy(map%handle), stat, errmsg)
  end subroutine
end module
