! The body of a module with the calls that need an element type. hpfrt.F90 includes it once for
! each, with ELEMENT, ELEMENT_TYPE and POINT defined.
!
! Memory that the library keeps using is a POINTER, INTENT(IN) dummy. The compiler then passes a
! variable with the TARGET attribute as it lies, and refuses whatever would need a temporary.
! gfortran refuses vector subscripts only if the dummy is ASYNCHRONOUS too.
  use hpfrt_arrays, only: wrap_layout, rebind_layout, stored_bounds
  use hpfrt_loops, only: field_of
  use hpfrt_reductions, only: hpf_scalars, take_location
  use hpfrt_scalapack, only: wrap_matrix
  use hpfrt_support
  implicit none
  private
  public :: hpf_array_pointer, hpf_box_pointer, hpf_array_wrap, hpf_array_rebind, &
      hpf_scalapack_wrap, hpf_into

  interface hpf_array_pointer
    module procedure array_pointer_1, array_pointer_2, array_pointer_3, array_pointer_4
    module procedure array_pointer_5, array_pointer_6, array_pointer_7
  end interface
  interface hpf_box_pointer
    module procedure box_pointer_1, box_pointer_2, box_pointer_3, box_pointer_4
    module procedure box_pointer_5, box_pointer_6, box_pointer_7
  end interface
  interface hpf_array_wrap
    module procedure array_wrap
  end interface
  interface hpf_array_rebind
    module procedure array_rebind
  end interface
  interface hpf_scalapack_wrap
    module procedure scalapack_wrap
  end interface
  interface hpf_into
    module procedure into
  end interface

#ifdef NOT_INTEROPERABLE
  interface
    subroutine point_in_c(p, base, bounds, stride) bind(C, name='hpfi_fortran_point_logical')
      import
      implicit none
      integer(c_int32_t), pointer, intent(inout) :: p(..)
      type(c_ptr), value :: base
      type(hpf_bounds), intent(in) :: bounds(*)
      integer(hpf_index), intent(in) :: stride(*)
    end subroutine
  end interface
  abstract interface
    subroutine point_element(p, base, bounds, stride)
      import
      implicit none
      ELEMENT, pointer, intent(inout) :: p(..)
      type(c_ptr), intent(in) :: base
      type(hpf_bounds), intent(in) :: bounds(*)
      integer(hpf_index), intent(in) :: stride(*)
    end subroutine
  end interface
#else
  interface
    subroutine POINT(p, base, bounds, stride) bind(C)
      import
      implicit none
      ELEMENT, pointer, intent(inout) :: p(..)
      type(c_ptr), value :: base
      type(hpf_bounds), intent(in) :: bounds(*)
      integer(hpf_index), intent(in) :: stride(*)
    end subroutine
  end interface
#endif

contains

#ifdef NOT_INTEROPERABLE
  ! Default LOGICAL cannot be passed to C, so its pointer goes there as one to integers of its size.
  recursive subroutine POINT(p, base, bounds, stride)
    ELEMENT, pointer, intent(inout) :: p(..)
    type(c_ptr), intent(in) :: base
    type(hpf_bounds), intent(in) :: bounds(*)
    integer(hpf_index), intent(in) :: stride(*)
    procedure(point_element), pointer :: retyped
    type(c_funptr) :: address
    address = c_funloc(point_integers)
    call c_f_procpointer(address, retyped)
    call retyped(p, base, bounds, stride)
  end subroutine

  recursive subroutine point_integers(p, base, bounds, stride)
    integer(c_int32_t), pointer, intent(inout) :: p(..)
    type(c_ptr), intent(in) :: base
    type(hpf_bounds), intent(in) :: bounds(*)
    integer(hpf_index), intent(in) :: stride(*)
    call point_in_c(p, base, bounds, stride)
  end subroutine
#endif

  ! This rank's part with its shadows, by global indices; with `local`, owned indices count from 1.
  subroutine array_pointer(array, p, local, memory, stat, errmsg)
    type(hpf_array), intent(in) :: array
    ELEMENT, pointer, intent(inout) :: p(..)
    logical, intent(in), optional :: local
    integer, intent(in), optional :: memory
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(hpf_view) :: view
    type(hpf_bounds) :: bounds(HPF_MAX_DIMS)
    o = outcome('hpf_array_pointer')
    call stored_bounds(o, array, ELEMENT_TYPE, rank(p), local, memory, view, bounds)
    if (ok(o)) call POINT(p, view%base, bounds, view%stride)
    call finish(o%status, stat, errmsg)
  end subroutine

  ! In a kernel: the array of the loop's use number `field`, by global indices.
  recursive subroutine box_pointer(box, field, p, memory)
    type(hpf_box), intent(in) :: box
    integer, intent(in) :: field
    integer, intent(in), optional :: memory
    ELEMENT, pointer, intent(inout) :: p(..)
    ELEMENT :: element
    type(c_field), pointer :: found
    found => field_of(box, field, ELEMENT_TYPE, storage_size(element) / 8, rank(p), memory)
    call POINT(p, found%base, found%stored, found%stride)
  end subroutine

#define SHAPE :
#define ARRAY_POINTER array_pointer_1
#define BOX_POINTER box_pointer_1
#include "ranked.inc"
#define SHAPE :, :
#define ARRAY_POINTER array_pointer_2
#define BOX_POINTER box_pointer_2
#include "ranked.inc"
#define SHAPE :, :, :
#define ARRAY_POINTER array_pointer_3
#define BOX_POINTER box_pointer_3
#include "ranked.inc"
#define SHAPE :, :, :, :
#define ARRAY_POINTER array_pointer_4
#define BOX_POINTER box_pointer_4
#include "ranked.inc"
#define SHAPE :, :, :, :, :
#define ARRAY_POINTER array_pointer_5
#define BOX_POINTER box_pointer_5
#include "ranked.inc"
#define SHAPE :, :, :, :, :, :
#define ARRAY_POINTER array_pointer_6
#define BOX_POINTER box_pointer_6
#include "ranked.inc"
#define SHAPE :, :, :, :, :, :, :
#define ARRAY_POINTER array_pointer_7
#define BOX_POINTER box_pointer_7
#include "ranked.inc"

  type(layout) function layout_of(data) result(found)
    ELEMENT, pointer, intent(in), asynchronous :: data(..)
    ELEMENT :: element
    found = layout(c_null_ptr, 0, storage_size(element) / 8, 0, 0, ELEMENT_TYPE, rank(data), &
        flag(.true.))
    if (associated(data)) call describe_target(data, found)
  end function

  ! `data` has the shape of this rank's part with its shadows, and any strides.
  subroutine array_wrap(map, data, array, shadow, shadow_above, name, shadow_when_empty, &
      irregular_halo, irregular_dim, memory, stat, errmsg)
    type(hpf_map), intent(in) :: map
    ELEMENT, pointer, intent(in), asynchronous :: data(..)
    type(hpf_array), intent(out) :: array
    integer, intent(in), optional :: shadow(:), shadow_above(:), irregular_dim, memory
    character(*), intent(in), optional :: name
    logical, intent(in), optional :: shadow_when_empty
    type(hpf_irregular_halo), intent(in), optional :: irregular_halo
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call wrap_layout(map, layout_of(data), array, shadow, shadow_above, name, shadow_when_empty, &
        irregular_halo, irregular_dim, memory, stat, errmsg)
  end subroutine

  subroutine array_rebind(array, data, stat, errmsg)
    type(hpf_array), intent(in) :: array
    ELEMENT, pointer, intent(in), asynchronous :: data(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call rebind_layout(array, layout_of(data), stat, errmsg)
  end subroutine

  subroutine scalapack_wrap(context, data, descriptor, grid, array, name, stat, errmsg)
    type(hpf_context), intent(in) :: context
    ELEMENT, pointer, intent(in), asynchronous :: data(..)
    integer, intent(in) :: descriptor(HPF_DESCRIPTOR_LENGTH)
    type(hpf_blacs_grid), intent(in) :: grid
    type(hpf_array), intent(out) :: array
    character(*), intent(in), optional :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call wrap_matrix(context, layout_of(data), descriptor, grid, array, name, stat, errmsg)
  end subroutine

  ! A variable that a loop, or hpf_reduce_scalars, reduces into.
  type(hpf_scalars) function into(variable, op, location, locate)
    ELEMENT, pointer, intent(in), asynchronous :: variable(..)
    integer, intent(in) :: op
    integer(hpf_index), pointer, intent(in), asynchronous, optional :: location(:)
    integer, intent(in), optional :: locate
    type(outcome) :: o
    type(layout) :: found
    o = outcome('hpf_into')
    found = layout_of(variable)
    call check_target(o, found)
    if (found%count == 0 .or. .not. found%contiguous) call refuse(o, HPF_ERR_ARG, &
        'the variable is empty or not contiguous')
    into%c = c_scalars(found%address, found%count, ELEMENT_TYPE, op, c_null_ptr, c_null_ptr, &
        given_or(locate, merge(HPF_LOCATE_FIRST, HPF_LOCATE_NONE, present(location))), 0)
    if (present(location)) call take_location(o, location, into)
    call finish(o%status)
  end function
#undef ELEMENT
#undef ELEMENT_TYPE
#undef POINT
#undef NOT_INTEROPERABLE
