! What translated programs use: the calls of calls.h, and intrinsics under names that no variable of
! the program can hide.
module hpfrt_fc_intrinsics
  implicit none
  intrinsic :: allocated, associated, conjg, huge, iand, ieor, int, ior, is_contiguous, &
      kind, lbound, len, loc, logical, max, merge, min, present, size, sizeof, sum, trim, ubound
end module

module hpfrt_fc_calls
  use iso_c_binding
  implicit none
  private
  public :: hpff_start, hpff_finish, hpff_ranks, hpff_rank, hpff_is_root, hpff_local, &
      hpff_common, hpff_create, hpff_template, hpff_dummy, hpff_free, hpff_initialise, &
      hpff_distribute, hpff_align, hpff_bound, hpff_whole, hpff_pass, hpff_unpin, hpff_get, &
      hpff_put, hpff_operand, hpff_operate, hpff_join, hpff_locate, hpff_nest, hpff_loop, &
      hpff_use, hpff_integers, hpff_read, hpff_read_strided, hpff_merged, hpff_reduced, &
      hpff_select, hpff_selected, hpff_run, hpff_share, hpff_stream, hpff_slab, hpff_serve, &
      hpff_fail, hpff_part, hpff_key_of_part, hpff_local_to_global, hpff_global_to_local
  public :: hpff_offload, hpff_want_gpu, hpff_finish_in_error
  public :: hpff_defer, hpff_may_wait, hpff_drain, hpff_stop_deferring

  logical(c_bool), bind(C) :: hpff_may_wait = .false.

  interface
    subroutine hpff_start(version) bind(C)
      import
      implicit none
      integer(c_int), value :: version
    end subroutine

    subroutine hpff_finish() bind(C)
      implicit none
    end subroutine

    subroutine hpff_finish_in_error() bind(C)
      implicit none
    end subroutine

    pure function hpff_ranks() bind(C)
      import
      implicit none
      integer(c_int) :: hpff_ranks
    end function

    pure function hpff_rank() bind(C)
      import
      implicit none
      integer(c_int) :: hpff_rank
    end function

    function hpff_is_root() bind(C)
      import
      implicit none
      logical(c_bool) :: hpff_is_root
    end function

    subroutine hpff_local(change) bind(C)
      import
      implicit none
      integer(c_int), value :: change
    end subroutine

    subroutine hpff_common(block_name, unit, signature) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: block_name(*)
      character(kind=c_char), intent(in) :: unit(*)
      integer(c_int64_t), value :: signature
    end subroutine

    function hpff_create(name, type_class, size, ndims, bounds) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: type_class
      integer(c_int), value :: size
      integer(c_int), value :: ndims
      integer(c_int64_t), intent(in) :: bounds(*)
      type(c_ptr) :: hpff_create
    end function

    function hpff_template(name, ndims, bounds) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: ndims
      integer(c_int64_t), intent(in) :: bounds(*)
      integer(c_int64_t) :: hpff_template
    end function

    function hpff_dummy(name, type_class, array, lower) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: type_class
      type(*), intent(in) :: array(..)
      integer(c_int64_t), intent(in) :: lower(*)
      integer(c_int64_t) :: hpff_dummy
    end function

    subroutine hpff_free(key) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
    end subroutine

    subroutine hpff_initialise(key, block_name) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      character(kind=c_char), intent(in) :: block_name(*)
    end subroutine

    subroutine hpff_distribute(key, formats, tables, onto) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int64_t), intent(in) :: formats(*)
      integer(c_int64_t), intent(in) :: tables(*)
      integer(c_int64_t), intent(in) :: onto(*)
    end subroutine

    subroutine hpff_align(key, target, with) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int64_t), value :: target
      integer(c_int64_t), intent(in) :: with(*)
    end subroutine

    pure function hpff_bound(key, dim, side) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int), value :: dim
      integer(c_int), value :: side
      integer(c_int64_t) :: hpff_bound
    end function

    subroutine hpff_whole(key, mode) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int), value :: mode
    end subroutine

    subroutine hpff_pass(key, mode, marker) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int), value :: mode
      character(kind=c_char), intent(in) :: marker(*)
    end subroutine

    subroutine hpff_unpin(count) bind(C)
      import
      implicit none
      integer(c_int), value :: count
    end subroutine

    subroutine hpff_get(key, index, value) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int64_t), intent(in) :: index(*)
      type(*), intent(inout) :: value
    end subroutine

    subroutine hpff_put(key, index, value) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int64_t), intent(in) :: index(*)
      type(*), intent(in) :: value
    end subroutine

    subroutine hpff_operand(key, section) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int64_t), intent(in) :: section(*)
    end subroutine

    subroutine hpff_operate(name, operation, count, arguments) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: operation
      integer(c_int), value :: count
      integer(c_int64_t), intent(in) :: arguments(*)
    end subroutine

    subroutine hpff_join(variable) bind(C)
      import
      implicit none
      type(*), intent(inout) :: variable(..)
    end subroutine

    subroutine hpff_locate(op, back, location) bind(C)
      import
      implicit none
      integer(c_int), value :: op
      logical(c_bool), value :: back
      integer(c_int64_t), intent(inout) :: location(*)
    end subroutine

    subroutine hpff_nest(name, body, one_thread) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: name(*)
      integer(c_intptr_t), value :: body
      logical(c_bool), value :: one_thread
    end subroutine

    subroutine hpff_loop(lo, hi, step, order) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: lo
      integer(c_int64_t), value :: hi
      integer(c_int64_t), value :: step
      integer(c_int), value :: order
    end subroutine

    subroutine hpff_want_gpu(choose) bind(C)
      import
      implicit none
      integer(c_intptr_t), value :: choose
    end subroutine

    function hpff_offload(choose) bind(C)
      import
      implicit none
      integer(c_intptr_t), value :: choose
      integer(c_int64_t) :: hpff_offload
    end function

    subroutine hpff_use(key, mode, rank, terms, subscripts) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int), value :: mode
      integer(c_int), value :: rank
      integer(c_int), value :: terms
      integer(c_int64_t), intent(in) :: subscripts(*)
    end subroutine

    subroutine hpff_integers(count, values) bind(C)
      import
      implicit none
      integer(c_int), value :: count
      integer(c_int64_t), intent(in) :: values(*)
    end subroutine

    subroutine hpff_read(variable, bytes) bind(C)
      import
      implicit none
      integer(c_intptr_t), value :: variable
      integer(c_size_t), value :: bytes
    end subroutine

    subroutine hpff_read_strided(variable) bind(C)
      import
      implicit none
      type(*), intent(in) :: variable(..)
    end subroutine

    subroutine hpff_merged(variable, bytes) bind(C)
      import
      implicit none
      integer(c_intptr_t), value :: variable
      integer(c_size_t), value :: bytes
    end subroutine

    subroutine hpff_reduced(variable, bytes, type_class, size, op) bind(C)
      import
      implicit none
      integer(c_intptr_t), value :: variable
      integer(c_size_t), value :: bytes
      integer(c_int), value :: type_class
      integer(c_int), value :: size
      integer(c_int), value :: op
    end subroutine

    subroutine hpff_select(selection, type_class) bind(C)
      import
      implicit none
      integer(c_int), value :: selection
      integer(c_int), value :: type_class
    end subroutine

    subroutine hpff_selected(variable, bytes) bind(C)
      import
      implicit none
      integer(c_intptr_t), value :: variable
      integer(c_size_t), value :: bytes
    end subroutine

    subroutine hpff_run() bind(C)
      implicit none
    end subroutine

    subroutine hpff_defer() bind(C)
      implicit none
    end subroutine

    subroutine hpff_drain(marker) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: marker(*)
    end subroutine

    subroutine hpff_stop_deferring() bind(C)
      implicit none
    end subroutine

    subroutine hpff_share(variable) bind(C)
      import
      implicit none
      type(*), intent(inout) :: variable(..)
    end subroutine

    subroutine hpff_stream(key, mode) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int), value :: mode
    end subroutine

    function hpff_slab(key, last) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int64_t), value :: last
      integer(c_int64_t) :: hpff_slab
    end function

    subroutine hpff_serve() bind(C)
      implicit none
    end subroutine

    subroutine hpff_fail(place, message) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      character(kind=c_char), intent(in) :: message(*)
    end subroutine

    function hpff_part(key, extents) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int64_t), intent(inout) :: extents(*)
      type(c_ptr) :: hpff_part
    end function

    pure function hpff_key_of_part(address) bind(C)
      import
      implicit none
      integer(c_intptr_t), value :: address
      integer(c_int64_t) :: hpff_key_of_part
    end function

    subroutine hpff_local_to_global(key, index) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int64_t), intent(inout) :: index(*)
    end subroutine

    function hpff_global_to_local(key, index) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int64_t), intent(inout) :: index(*)
      logical(c_bool) :: hpff_global_to_local
    end function
  end interface
end module

module hpfrt_fc
  use hpfrt_fc_calls
  use hpfrt_fc_intrinsics, only: hpff_allocated=>allocated, hpff_associated=>associated, &
      hpff_conjg=>conjg, hpff_huge=>huge, hpff_iand=>iand, hpff_ieor=>ieor, hpff_int=>int, &
      hpff_ior=>ior, hpff_is_contiguous=>is_contiguous, hpff_lbound=>lbound, hpff_len=>len, &
      hpff_loc=>loc, hpff_logical=>logical, hpff_max=>max, hpff_merge=>merge, hpff_min=>min, &
      hpff_present=>present, hpff_size=>size, hpff_sizeof=>sizeof, hpff_sum=>sum, &
      hpff_kind=>kind, hpff_trim=>trim, hpff_ubound=>ubound
  use iso_c_binding, only: hpff_associate => c_f_pointer, hpff_nul => c_null_char, &
      hpff_pointer => c_ptr
  implicit none

  ! The bounds of the array that is being made, and other short lists on their way.
  integer(8) :: hpff_bounds(14)
  type(hpff_pointer) :: hpff_address
  character(256) :: hpff_message

  interface hpff_global_size
    module procedure hpff_global_elements, hpff_global_extent
  end interface
  interface hpff_global_lbound
    module procedure hpff_global_lbounds, hpff_global_lbound_of
  end interface
  interface hpff_global_ubound
    module procedure hpff_global_ubounds, hpff_global_ubound_of
  end interface
contains
  function hpff_extents(rank) result(extents)
    integer, intent(in) :: rank
    integer(8) :: extents(rank)
    extents = max(hpff_bounds(rank + 1:2 * rank) - hpff_bounds(:rank) + 1, 0_8)
  end function

  pure function hpff_global_lbounds(part, rank) result(bounds)
    integer(8), intent(in) :: part
    integer, intent(in) :: rank
    integer :: bounds(rank), d
    bounds = [(int(hpff_bound(hpff_key_of_part(part), d, 0)), d=1, rank)]
  end function

  pure integer function hpff_global_lbound_of(part, rank, dim) result(bound)
    integer(8), intent(in) :: part
    integer, intent(in) :: rank, dim
    bound = int(hpff_bound(hpff_key_of_part(part), min(dim, rank), 0))
  end function

  pure function hpff_global_ubounds(part, rank) result(bounds)
    integer(8), intent(in) :: part
    integer, intent(in) :: rank
    integer :: bounds(rank), d
    bounds = [(int(hpff_bound(hpff_key_of_part(part), d, 1)), d=1, rank)]
  end function

  pure integer function hpff_global_ubound_of(part, rank, dim) result(bound)
    integer(8), intent(in) :: part
    integer, intent(in) :: rank, dim
    bound = int(hpff_bound(hpff_key_of_part(part), min(dim, rank), 1))
  end function

  pure integer function hpff_global_extent(part, rank, dim) result(extent)
    integer(8), intent(in) :: part
    integer, intent(in) :: rank, dim
    extent = hpff_global_ubound_of(part, rank, dim) - hpff_global_lbound_of(part, rank, dim) + 1
  end function

  pure integer function hpff_global_elements(part, rank) result(elements)
    integer(8), intent(in) :: part
    integer, intent(in) :: rank
    elements = product(hpff_global_ubounds(part, rank) - hpff_global_lbounds(part, rank) + 1)
  end function

  ! Each rank's generator starts from a seed of its own, so all take the root's.
  subroutine hpff_share_seed()
    integer, allocatable :: seed(:)
    integer :: length
    call random_seed(size=length)
    allocate (seed(length))
    call random_seed(get=seed)
    call hpff_share(seed)
    call random_seed(put=seed)
  end subroutine

  integer(1) function hpff_element_i1(key, index) result(value)
    integer(8), intent(in) :: key, index(*)
    call hpff_get(key, index, value)
  end function

  integer(2) function hpff_element_i2(key, index) result(value)
    integer(8), intent(in) :: key, index(*)
    call hpff_get(key, index, value)
  end function

  integer(4) function hpff_element_i4(key, index) result(value)
    integer(8), intent(in) :: key, index(*)
    call hpff_get(key, index, value)
  end function

  integer(8) function hpff_element_i8(key, index) result(value)
    integer(8), intent(in) :: key, index(*)
    call hpff_get(key, index, value)
  end function

  real(4) function hpff_element_r4(key, index) result(value)
    integer(8), intent(in) :: key, index(*)
    call hpff_get(key, index, value)
  end function

  real(8) function hpff_element_r8(key, index) result(value)
    integer(8), intent(in) :: key, index(*)
    call hpff_get(key, index, value)
  end function

  complex(4) function hpff_element_c4(key, index) result(value)
    integer(8), intent(in) :: key, index(*)
    call hpff_get(key, index, value)
  end function

  complex(8) function hpff_element_c8(key, index) result(value)
    integer(8), intent(in) :: key, index(*)
    call hpff_get(key, index, value)
  end function

  logical(1) function hpff_element_l1(key, index) result(value)
    integer(8), intent(in) :: key, index(*)
    call hpff_get(key, index, value)
  end function

  logical(2) function hpff_element_l2(key, index) result(value)
    integer(8), intent(in) :: key, index(*)
    call hpff_get(key, index, value)
  end function

  logical(4) function hpff_element_l4(key, index) result(value)
    integer(8), intent(in) :: key, index(*)
    call hpff_get(key, index, value)
  end function

  logical(8) function hpff_element_l8(key, index) result(value)
    integer(8), intent(in) :: key, index(*)
    call hpff_get(key, index, value)
  end function
end module
