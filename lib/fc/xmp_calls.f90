! What XcalableMP's directives become: the calls of xmp_calls.h.
module hpfrt_fc_xmp
  use iso_c_binding
  implicit none
  private
  public :: hpff_nodes, hpff_nodes_in, hpff_owners_of, hpff_owns, hpff_begin_task, hpff_next_task, &
      hpff_end_task, hpff_onto, hpff_fix, hpff_node_dummy, hpff_hold, hpff_own_part, &
      hpff_passed_part, hpff_own_index, hpff_own_range, hpff_reach, hpff_iterations, &
      hpff_margin, hpff_next, hpff_next_run, hpff_on_node, hpff_limit, hpff_barrier, &
      hpff_bcast, hpff_reduction, hpff_set_aside, hpff_take_back, hpff_extreme, &
      hpff_reflect, hpff_gmove, hpff_gmove_here, hpff_start_on, hpff_node_number, &
      hpff_node_count, hpff_node_comm, hpff_ask_nodes, hpff_ask_mapping, hpff_descriptor, &
      hpff_gmove_there, hpff_pack, hpff_executing_among

  ! The program knows it as xmp_desc.
  type :: hpff_descriptor
    logical :: is_nodes = .false.
    integer(8) :: key = 0
  end type

  interface
    function hpff_nodes(place, ndims, extents, of, count, subscripts) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int), value :: ndims, count
      integer(c_int64_t), intent(in) :: extents(*), subscripts(*)
      integer(c_int64_t), value :: of
      integer(c_int64_t) :: hpff_nodes
    end function

    function hpff_nodes_in(place, nodes, count, subscripts) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: nodes
      integer(c_int), value :: count
      integer(c_int64_t), intent(in) :: subscripts(*)
      integer(c_int64_t) :: hpff_nodes_in
    end function

    function hpff_owners_of(place, key, subscripts) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: key
      integer(c_int64_t), intent(in) :: subscripts(*)
      integer(c_int64_t) :: hpff_owners_of
    end function

    function hpff_owns(place, key, subscripts) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: key
      integer(c_int64_t), intent(in) :: subscripts(*)
      logical(c_bool) :: hpff_owns
    end function

    function hpff_executing_among(set) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: set
      integer(c_int64_t) :: hpff_executing_among
    end function

    function hpff_begin_task(set) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: set
      logical(c_bool) :: hpff_begin_task
    end function

    function hpff_next_task(set) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: set
      logical(c_bool) :: hpff_next_task
    end function

    subroutine hpff_end_task() bind(C)
      implicit none
    end subroutine

    subroutine hpff_onto(place, key, nodes, is_fixed) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: key, nodes
      logical(c_bool), value :: is_fixed
    end subroutine

    subroutine hpff_fix(place, key, count, bounds) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: key
      integer(c_int), value :: count
      integer(c_int64_t), intent(in) :: bounds(*)
    end subroutine

    function hpff_node_dummy(name, type_class, array, lower) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int), value :: type_class
      type(*), intent(in) :: array(..)
      integer(c_int64_t), intent(in) :: lower(*)
      integer(c_int64_t) :: hpff_node_dummy
    end function

    function hpff_hold(place, key, target, shadow) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: key, target
      integer(c_int64_t), intent(in) :: shadow(*)
      integer(c_int64_t) :: hpff_hold
    end function

    function hpff_own_part(place, key, mode, bounds) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: key
      integer(c_int), value :: mode
      integer(c_int64_t), intent(inout) :: bounds(*)
      type(c_ptr) :: hpff_own_part
    end function

    function hpff_passed_part(place, key, marker, bounds) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*), marker(*)
      integer(c_int64_t), value :: key
      integer(c_int64_t), intent(inout) :: bounds(*)
      type(c_ptr) :: hpff_passed_part
    end function

    pure function hpff_own_index(place, key, dim, index) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: key, index
      integer(c_int), value :: dim
      integer(c_int64_t) :: hpff_own_index
    end function

    pure function hpff_own_range(place, key, dim, lo, hi, step) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: key, lo, hi, step
      integer(c_int), value :: dim
      integer(c_int64_t) :: hpff_own_range
    end function

    subroutine hpff_reach(place, key, dim, iterations, offset) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: key, offset
      integer(c_int), value :: dim
      integer(c_int64_t), intent(in) :: iterations(*)
    end subroutine

    subroutine hpff_iterations(place, key, dim, loop, iterations) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: key
      integer(c_int), value :: dim
      integer(c_int64_t), intent(in) :: loop(*)
      integer(c_int64_t), intent(inout) :: iterations(*)
    end subroutine

    subroutine hpff_margin(iterations, in_expanded, in_owned) bind(C)
      import
      implicit none
      integer(c_int64_t), intent(inout) :: iterations(*)
      logical(c_bool), value :: in_expanded, in_owned
    end subroutine

    function hpff_next(iterations) bind(C)
      import
      implicit none
      integer(c_int64_t), intent(inout) :: iterations(*)
      logical(c_bool) :: hpff_next
    end function

    function hpff_next_run(key, dim, triplet, in_shadow, run) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      integer(c_int), value :: dim
      integer(c_int64_t), intent(in) :: triplet(*)
      logical(c_bool), value :: in_shadow
      integer(c_int64_t), intent(inout) :: run(*)
      logical(c_bool) :: hpff_next_run
    end function

    subroutine hpff_on_node() bind(C)
      implicit none
    end subroutine

    subroutine hpff_limit(loop, iterations) bind(C)
      import
      implicit none
      integer(c_int), value :: loop
      integer(c_int64_t), intent(in) :: iterations(*)
    end subroutine

    subroutine hpff_barrier(set) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: set
    end subroutine

    subroutine hpff_bcast(place, variable, from, set) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      type(*), intent(inout) :: variable(..)
      integer(c_int64_t), value :: from, set
    end subroutine

    subroutine hpff_reduction(place, variable, op, set) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      type(*), intent(inout) :: variable(..)
      integer(c_int), value :: op
      integer(c_int64_t), value :: set
    end subroutine

    subroutine hpff_set_aside(place, variable, op) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      type(*), intent(inout) :: variable(..)
      integer(c_int), value :: op
    end subroutine

    subroutine hpff_take_back(variable, op) bind(C)
      import
      implicit none
      type(*), intent(inout) :: variable(..)
      integer(c_int), value :: op
    end subroutine

    function hpff_extreme(place, variable, selection, count, iteration, set) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      type(*), intent(inout) :: variable(..)
      integer(c_int), value :: selection, count
      integer(c_int64_t), intent(in) :: iteration(*)
      integer(c_int64_t), value :: set
      integer(c_int64_t) :: hpff_extreme
    end function

    subroutine hpff_reflect(place, count, keys, ndims, widths, orthogonal, adds) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int), value :: count, ndims
      integer(c_int64_t), intent(in) :: keys(*), widths(*)
      logical(c_bool), value :: orthogonal, adds
    end subroutine

    subroutine hpff_gmove(place, to, to_section, from, from_section, is_out) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: to, from
      integer(c_int64_t), intent(in) :: to_section(*), from_section(*)
      logical(c_bool), value :: is_out
    end subroutine

    subroutine hpff_gmove_here(place, variable, from, section) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      type(*), intent(inout) :: variable(..)
      integer(c_int64_t), value :: from
      integer(c_int64_t), intent(in) :: section(*)
    end subroutine

    subroutine hpff_gmove_there(place, to, section, variable) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: to
      integer(c_int64_t), intent(in) :: section(*)
      type(*), intent(in) :: variable(..)
    end subroutine

    subroutine hpff_pack(place, to, from, mask, unpacks) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in) :: place(*)
      integer(c_int64_t), value :: to, from, mask
      logical(c_bool), value :: unpacks
    end subroutine

    subroutine hpff_start_on(comm) bind(C)
      import
      implicit none
      integer(c_int), value :: comm
    end subroutine

    pure function hpff_node_number() bind(C)
      import
      implicit none
      integer(c_int) :: hpff_node_number
    end function

    pure function hpff_node_count() bind(C)
      import
      implicit none
      integer(c_int) :: hpff_node_count
    end function

    function hpff_node_comm() bind(C)
      import
      implicit none
      integer(c_int) :: hpff_node_comm
    end function

    function hpff_ask_nodes(nodes, question, dim, answer) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: nodes
      character(kind=c_char), intent(in) :: question(*)
      integer(c_int), value :: dim
      integer(c_int64_t), intent(inout) :: answer
      integer(c_int) :: hpff_ask_nodes
    end function

    function hpff_ask_mapping(key, question, dim, answer) bind(C)
      import
      implicit none
      integer(c_int64_t), value :: key
      character(kind=c_char), intent(in) :: question(*)
      integer(c_int), value :: dim
      integer(c_int64_t), intent(inout) :: answer
      integer(c_int) :: hpff_ask_mapping
    end function
  end interface
end module
