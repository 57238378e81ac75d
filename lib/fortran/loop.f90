! Loops, sequences and boundaries: see hpfrt/{loop,sequence,queue,boundary,box}.h. A loop's fields
! and reductions count from 1.
module hpfrt_loops
  use hpfrt_reductions, only: hpf_scalars
  use hpfrt_support
  implicit none
  private
  public :: hpf_use, hpf_reads, hpf_writes, hpf_updates, hpf_scratch_at, &
      hpf_loop, hpf_loop_run, hpf_sequence, &
      hpf_sequence_create, hpf_sequence_run, hpf_sequence_inquire, hpf_sequence_destroy, &
      hpf_array_set_boundary, hpf_boundary_fill, hpf_partial_init, hpf_partial_add, hpf_box_wait, &
      hpf_partial_locates, hpf_box_abort, hpf_loop_defer, hpf_queue_drain, hpf_queue_inquire
  ! For typed.inc alone.
  public :: field_of

  ! The longest name, the longest text of a use, and the room for all the texts of a loop. Fixed, so
  ! that a loop is a plain value that needs no clean-up.
  integer, parameter :: MOST_LETTERS = 255, LONGEST_USE = 2047, ALL_TEXTS = 8192

  type :: hpf_use
    private
    type(c_ptr) :: array
    integer(c_int) :: access
    integer :: length
    character(LONGEST_USE) :: offsets
  end type

  type :: hpf_loop
    private
    type(c_loop) :: c = hpf_loop_zero
    type(kept_section) :: section
    character(MOST_LETTERS + 1) :: name, colours
    ! Where each use's text begins, or 0.
    integer :: start(HPF_MAX_USES)
    character(ALL_TEXTS) :: offsets
  end type

  type :: hpf_sequence
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface hpf_loop
    module procedure new_loop
  end interface

contains

  subroutine check_limit(o, what, count, limit)
    type(outcome), intent(inout) :: o
    character(*), intent(in) :: what
    integer, intent(in) :: count, limit
    if (count > limit) call refuse(o, HPF_ERR_LIMIT, 'more than '//decimal(int(limit, &
        hpf_index))//' '//what)
  end subroutine

  type(hpf_use) function new_use(array, access, at) result(use)
    type(hpf_array), intent(in) :: array
    integer, intent(in) :: access
    character(*), intent(in), optional :: at
    type(outcome) :: o
    o = outcome('hpf_loop')
    use%array = array%handle
    use%access = access
    use%length = 0
    ! C would take it for the end of the list.
    if (.not. c_associated(array%handle)) call refuse(o, HPF_ERR_ARG, 'an array has not been made')
    if (present(at)) then
      call check_limit(o, 'characters of offsets', len_trim(at), LONGEST_USE)
      use%length = min(len_trim(at), LONGEST_USE)
      use%offsets(:use%length) = at
    end if
    call finish(o%status)
  end function

  type(hpf_use) function hpf_reads(array, at)
    type(hpf_array), intent(in) :: array
    character(*), intent(in), optional :: at
    hpf_reads = new_use(array, HPF_READ, at)
  end function

  type(hpf_use) function hpf_writes(array, at)
    type(hpf_array), intent(in) :: array
    character(*), intent(in), optional :: at
    hpf_writes = new_use(array, HPF_WRITE, at)
  end function

  type(hpf_use) function hpf_updates(array, at)
    type(hpf_array), intent(in) :: array
    character(*), intent(in), optional :: at
    hpf_updates = new_use(array, HPF_UPDATE, at)
  end function

  type(hpf_use) function hpf_scratch_at(array, at)
    type(hpf_array), intent(in) :: array
    character(*), intent(in) :: at
    hpf_scratch_at = new_use(array, HPF_SCRATCH, at)
  end function

  ! The rank of the loop's home, which C chooses in the same way.
  integer function home_ndims(uses, home)
    type(hpf_use), intent(in) :: uses(:)
    type(hpf_map), intent(in), optional :: home
    home_ndims = 0
    if (present(home)) then
      home_ndims = map_ndims(home)
    else if (size(uses) > 0) then
      home_ndims = ndims_of(hpf_array(uses(max(findloc(uses%access /= HPF_READ, .true., 1), &
          1))%array))
    end if
  end function

  type(hpf_loop) function new_loop(kernel, uses, reductions, argument, home, section, expand, &
      expand_above, unbound, margin, whole, results_unread, reproducible, name, order, back, &
      colours, takes_steps) result(loop)
    procedure(hpf_kernel) :: kernel
    type(hpf_use), intent(in) :: uses(:)
    type(hpf_scalars), intent(in), optional :: reductions(:)
    type(c_ptr), intent(in), optional :: argument
    type(hpf_map), intent(in), optional :: home
    type(hpf_range), intent(in), optional :: section(:)
    integer, intent(in), optional :: expand(:), expand_above(:)
    logical, intent(in), optional :: unbound(:), margin, whole(:), results_unread, reproducible
    character(*), intent(in), optional :: name, colours
    integer, intent(in), optional :: order(:)
    procedure(hpf_kernel), optional :: back
    logical, intent(in), optional :: takes_steps
    type(outcome) :: o
    integer :: n, ndims, taken
    o = outcome('hpf_loop')
    ndims = home_ndims(uses, home)
    call check_limit(o, 'uses', size(uses), HPF_MAX_USES)
    if (present(reductions)) call check_limit(o, 'reductions', size(reductions), HPF_MAX_REDUCTIONS)
    if (present(reductions)) then
      if (any(reductions%indices /= 0 .and. reductions%indices /= ndims)) call refuse(o, &
          HPF_ERR_ARG, 'a location needs one index for each dimension of the home')
    end if
    if (present(name)) call check_limit(o, 'characters in the name', len_trim(name), MOST_LETTERS)
    if (present(colours)) call check_limit(o, 'characters of colours', len_trim(colours), &
        MOST_LETTERS)
    call check_limit(o, 'characters in the offsets of all uses', sum(uses%length), &
        ALL_TEXTS - HPF_MAX_USES)
    if (present(order)) call check_list(o, 'order', size(order), ndims)
    call keep_section(o, 'section', section, ndims, loop%section)
    call take_widths(o, 'expand', expand, expand_above, ndims, loop%c%expand)
    call take_flags(o, 'unbound', unbound, ndims, loop%c%unbound)
    call take_flags(o, 'whole', whole, ndims, loop%c%whole)
    call finish(o%status)

    loop%c%kernel = c_funloc(kernel)
    taken = 0
    do n = 1, size(uses)
      loop%c%use(n) = c_use(uses(n)%array, uses(n)%access, c_null_ptr, 0)
      associate (length => uses(n)%length)
        loop%start(n) = merge(taken + 1, 0, length > 0)
        loop%offsets(taken + 1:taken + length) = uses(n)%offsets(:length)
        taken = taken + length + 1
        loop%offsets(taken:taken) = c_null_char
      end associate
    end do
    ! C refuses all but -1, 0 and 1.
    if (present(order)) loop%c%order(:ndims) = int(max(min(order(:ndims), 127), -127), c_int8_t)
    if (present(back)) loop%c%back = c_funloc(back)
    loop%colours(1:1) = c_null_char
    if (present(colours)) loop%colours = c_text(colours)
    if (present(reductions)) loop%c%reduction(:size(reductions)) = reductions%c
    if (present(argument)) loop%c%argument = argument
    if (present(home)) loop%c%home = home%handle
    loop%c%takes_steps = flag(takes_steps)
    loop%c%margin = flag(margin)
    loop%c%results_unread = flag(results_unread)
    loop%c%reproducible = flag(reproducible)
    loop%name = c_null_char
    if (present(name)) loop%name = c_text(name)
  end function

  type(c_loop) function linked(loop) result(c)
    type(hpf_loop), intent(in), target :: loop
    integer :: n
    c = loop%c
    if (.not. c_associated(c%kernel)) return
    c%section = section_address(loop%section)
    if (loop%name(1:1) /= c_null_char) c%name = c_loc(loop%name)
    if (loop%colours(1:1) /= c_null_char) c%colours = c_loc(loop%colours)
    do n = 1, HPF_MAX_USES
      if (.not. c_associated(c%use(n)%array)) exit
      if (loop%start(n) > 0) c%use(n)%offsets = c_loc(loop%offsets(loop%start(n):loop%start(n)))
    end do
  end function

  subroutine hpf_loop_run(loop, stat, errmsg)
    type(hpf_loop), intent(in), target :: loop
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_loop_run(linked(loop)), stat, errmsg)
  end subroutine

  subroutine hpf_loop_defer(loop, argument_bytes, stat, errmsg)
    type(hpf_loop), intent(in), target :: loop
    integer(c_size_t), intent(in), optional :: argument_bytes
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    integer(c_size_t) :: bytes
    o = outcome('hpf_loop_defer')
    bytes = 0
    if (present(argument_bytes)) then
      bytes = argument_bytes
    else if (c_associated(loop%c%argument)) then
      call refuse(o, HPF_ERR_ARG, 'the loop has an argument, so give argument_bytes')
    end if
    if (bytes < 0) call refuse(o, HPF_ERR_ARG, 'argument_bytes is negative')
    if (ok(o)) o%status = c_loop_defer(linked(loop), bytes, c_null_funptr)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_queue_drain(context, stat, errmsg)
    type(hpf_context), intent(in) :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_queue_drain(context%handle), stat, errmsg)
  end subroutine

  subroutine hpf_queue_inquire(context, waiting, deferred, tiled)
    type(hpf_context), intent(in) :: context
    integer(c_int64_t), intent(out), optional :: waiting, deferred, tiled
    type(c_queue_info) :: info
    info = c_queue_inquire(context%handle)
    if (present(waiting)) waiting = info%waiting
    if (present(deferred)) deferred = info%deferred
    if (present(tiled)) tiled = info%tiled
  end subroutine

  subroutine hpf_sequence_create(loops, sequence, untiled, steps_per_pass, tile, stat, &
      errmsg, replay)
    type(hpf_loop), intent(in), target :: loops(:)
    type(hpf_sequence), intent(out) :: sequence
    logical, intent(in), optional :: untiled, replay
    integer, intent(in), optional :: steps_per_pass, tile(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_sequence_options) :: options
    integer :: n
    o = outcome('hpf_sequence_create')
    options = c_sequence_options(flag(untiled), given_or(steps_per_pass, 0), 0, &
        flag(replay), 0)
    if (present(tile)) then
      call check_limit(o, 'extents in a tile', size(tile), HPF_MAX_DIMS)
      if (ok(o)) options%tile(:size(tile)) = tile
    end if
    if (ok(o)) o%status = c_sequence_create(size(loops), [(linked(loops(n)), n=1, size(loops))], &
        options, sequence%handle)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_sequence_run(sequence, steps, stat, errmsg)
    type(hpf_sequence), intent(in) :: sequence
    integer, intent(in), optional :: steps
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_sequence_run(sequence%handle, int(given_or(steps, 1), hpf_index)), stat, errmsg)
  end subroutine

  subroutine hpf_sequence_inquire(sequence, tiled, steps_per_pass, tile, shadow_wanted, note)
    type(hpf_sequence), intent(in) :: sequence
    logical, intent(out), optional :: tiled
    integer, intent(out), optional :: steps_per_pass
    integer(hpf_index), intent(out), optional :: tile(HPF_MAX_DIMS)
    type(hpf_width), intent(out), optional :: shadow_wanted(HPF_MAX_DIMS)
    character(:), allocatable, intent(out), optional :: note
    type(c_sequence_info) :: info
    info = c_sequence_inquire(sequence%handle)
    if (present(tiled)) tiled = info%tiled
    if (present(steps_per_pass)) steps_per_pass = info%steps_per_pass
    if (present(tile)) tile = info%tile
    if (present(shadow_wanted)) shadow_wanted = info%shadow_wanted
    if (present(note)) note = text_at(info%note)
  end subroutine

  subroutine hpf_sequence_destroy(sequence, stat, errmsg)
    type(hpf_sequence), intent(inout) :: sequence
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_sequence_destroy(sequence%handle), stat, errmsg)
  end subroutine

  ! Without `dim` and `side`, the rule holds everywhere.
  subroutine hpf_array_set_boundary(array, kind, dim, side, negate, value, kernel, argument, &
      depth, stat, errmsg, section, fold_dim, fold_shift)
    type(hpf_array), intent(in) :: array
    integer, intent(in) :: kind
    integer, intent(in), optional :: dim, side, depth
    logical, intent(in), optional :: negate
    type(*), intent(in), optional, target :: value(..)
    procedure(hpf_kernel), optional :: kernel
    type(c_ptr), intent(in), optional :: argument
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(hpf_range), intent(in), optional :: section(:)
    integer, intent(in), optional :: fold_dim, fold_shift
    type(kept_section), target :: components
    type(c_boundary) :: rule
    integer(c_int) :: d
    o = outcome('hpf_array_set_boundary')
    rule = c_boundary(kind, flag(negate), c_null_ptr, c_null_funptr, c_null_ptr, given_or(depth, &
        0), c_null_ptr, given_or(fold_shift, 0), 0, 0)
    if (present(fold_dim)) call take_dim(o, fold_dim, ndims_of(array), rule%fold_dim)
    call take_dim(o, dim, ndims_of(array), d)
    call keep_section(o, 'section', section, ndims_of(array), components)
    rule%section = section_address(components)
    call take_element(o, 'value', value, array, rule%value)
    if (present(kernel)) rule%kernel = c_funloc(kernel)
    if (present(argument)) rule%argument = argument
    if (ok(o)) o%status = c_array_set_boundary(array%handle, d, given_or(side, HPF_BOTH_SIDES), &
        rule)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_boundary_fill(arrays, width, width_above, stat, errmsg)
    type(hpf_array), intent(in) :: arrays(..)
    integer, intent(in), optional :: width(:), width_above(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(hpf_width), allocatable :: widths(:)
    o = outcome('hpf_boundary_fill')
    associate (handles => handles_of(arrays))
      if (present(width) .or. present(width_above)) then
        allocate (widths(HPF_MAX_DIMS))
        call take_widths(o, 'width', width, width_above, most_ndims(handles), widths)
      end if
      if (ok(o)) o%status = c_boundary_fill(size(handles), handles, widths)
    end associate
    call finish(o%status, stat, errmsg)
  end subroutine

  ! Threads call the rest at the same time.

  recursive function field_of(box, number, type, element_size, rank, memory) result(field)
    type(hpf_box), intent(in) :: box
    integer, intent(in) :: number, type, element_size, rank
    integer, intent(in), optional :: memory
    type(c_field), pointer :: field, fields(:)
    character(160) :: reason
    if (number < 1 .or. number > box%fields) then
      write (reason, '(2(a, i0))') 'hpf_box_pointer: the loop has the uses 1 to ', box%fields, &
          ', and no use ', number
      call hpf_box_abort(box, reason)
    end if
    if (c_associated(box%device) .neqv. given_or(memory, HPF_HOST) == HPF_DEVICE) &
        call hpf_box_abort(box, 'hpf_box_pointer: '//other_memory(c_associated(box%device)))
    call c_f_pointer(box%field, fields, [box%fields])
    field => fields(number)
    if (field%element_size /= element_size .or. misread(field%type, type)) &
        call c_field_abort(box, field, c_text(type_name(type, 0_hpf_index)))
    if (field%ndims /= rank) then
      write (reason, '(3(a, i0))') 'hpf_box_pointer: use ', number, ' has rank ', field%ndims, &
          ', but the pointer has rank ', rank
      call hpf_box_abort(box, reason)
    end if
  end function

  ! Whether one type would misread the values of another, even if their sizes agree.
  pure recursive logical function misread(one, other)
    integer, intent(in) :: one, other
    integer, parameter :: reals(2) = [HPF_FLOAT, HPF_DOUBLE]
    integer, parameter :: complexes(2) = [HPF_FLOAT_COMPLEX, HPF_DOUBLE_COMPLEX]
    misread = one /= HPF_OPAQUE .and. other /= HPF_OPAQUE .and. &
              ((any(reals == one) .neqv. any(reals == other)) .or. &
               (any(complexes == one) .neqv. any(complexes == other)))
  end function

  recursive subroutine check_partial(box, reduction, found)
    type(hpf_box), intent(in) :: box
    integer, intent(in) :: reduction
    type(layout), intent(in) :: found
    integer :: declared
    declared = c_partial_type(box, reduction - 1)
    if (found%type == declared .or. found%type == HPF_OPAQUE .or. declared == HPF_OPAQUE) return
    call hpf_box_abort(box, "the kernel's reduction is "//type_name(found%type, 0_hpf_index)// &
                       ', but the loop declares '//type_name(declared, 0_hpf_index)// &
                       '; give both the same type')
  end subroutine

  recursive subroutine hpf_partial_init(box, reduction, op, value)
    type(hpf_box), intent(in) :: box
    integer, intent(in) :: reduction, op
    type(*), intent(inout), target :: value(..)
    type(dense_buffer), target :: dense
    call open_buffer(value, dense)
    call check_partial(box, reduction, dense%of)
    call c_partial_init(box, reduction - 1, op, int(dense%of%element_size, c_size_t), dense%address)
    call close_buffer(dense)
  end subroutine

  ! `values` holds one contribution, or `count` of them. A reduction with a location needs the
  ! indices of the first in `at`; the others follow along the first dimension.
  recursive subroutine hpf_partial_add(box, reduction, values, count, at)
    type(hpf_box), intent(in) :: box
    integer, intent(in) :: reduction
    type(*), intent(in), target :: values(..)
    integer, intent(in), optional :: count
    integer(hpf_index), intent(in), optional, contiguous :: at(:)
    type(dense_buffer), target :: dense
    call open_buffer(values, dense)
    call check_partial(box, reduction, dense%of)
    if (given_or(count, 1) > dense%of%count) call hpf_box_abort(box, &
        'hpf_partial_add: there are fewer values than count')
    if (.not. present(at)) then
      call c_partial_add(box, reduction - 1, dense%address, int(given_or(count, 1), hpf_index))
      return
    end if
    if (size(at) /= box%ndims) call hpf_box_abort(box, &
        'hpf_partial_add: at needs one index for each dimension of the box')
    call c_partial_add_at(box, reduction - 1, dense%address, int(given_or(count, 1), hpf_index), at)
  end subroutine

  recursive logical function hpf_partial_locates(box, reduction)
    type(hpf_box), intent(in) :: box
    integer, intent(in) :: reduction
    hpf_partial_locates = c_partial_locates(box, reduction - 1)
  end function

  recursive subroutine hpf_box_wait(box)
    type(hpf_box), intent(in) :: box
    call c_box_wait(box)
  end subroutine

  recursive subroutine hpf_box_abort(box, reason)
    type(hpf_box), intent(in) :: box
    character(*), intent(in) :: reason
    call c_box_abort(box, c_text(reason))
  end subroutine
end module
