! Fortran kernels in loops, sequences and boundaries.
module loops_suite
  use checks
  implicit none
  integer, parameter :: n = 60000 ! enough for threads
contains

  subroutine add_neighbours(box) bind(C)
    type(hpf_box), intent(in) :: box
    integer, pointer :: next(:), u(:), weight
    integer :: most
    call hpf_box_pointer(box, 1, next)
    call hpf_box_pointer(box, 2, u)
    call c_f_pointer(box%argument, weight)
    associate (lo => box%lo(1), hi => box%hi(1))
      next(lo:hi) = u(lo - 1:hi - 1) + weight * u(lo + 1:hi + 1)
      call hpf_partial_init(box, 1, HPF_MAX, most)
      call hpf_partial_add(box, 1, max(most, maxval(next(lo:hi))))
      call hpf_partial_add(box, 2, int(next(lo:hi), int64), count=int(hi - lo + 1))
    end associate
  end subroutine

  subroutine add_step(box) bind(C)
    type(hpf_box), intent(in) :: box
    integer, pointer :: u(:)
    call hpf_box_pointer(box, 1, u)
    u(box%lo(1):box%hi(1)) = u(box%lo(1):box%hi(1)) + int(box%step) + 1
  end subroutine

  subroutine take_next(box) bind(C)
    type(hpf_box), intent(in) :: box
    integer, pointer :: next(:), u(:)
    call hpf_box_pointer(box, 1, next)
    call hpf_box_pointer(box, 2, u)
    next(box%lo(1):box%hi(1)) = u(box%lo(1) + 1:box%hi(1) + 1)
  end subroutine

  ! The first rank alone has the pointer, and the last reads the cell through its shadow.
  subroutine test_stores_through_pointers()
    type(hpf_array) :: u, next
    type(hpf_view) :: layout
    type(hpf_stats) :: before, after
    integer, pointer :: p(:)
    integer :: round, found(24)
    u = made([24], '(BLOCK)', counting(24), shadow=[1])
    next = made([24], '(BLOCK)')
    call hpf_array_set_boundary(u, HPF_PERIODIC)
    call hpf_loop_run(hpf_loop(take_next, [hpf_writes(next), hpf_reads(u, '(1)')]))
    layout = hpf_array_layout(u)
    call check(layout%first(1) == hpf_first(u, 1) .and. .not. c_associated(layout%data), 'layout')
    call hpf_stats_get(world, before)
    call hpf_loop_run(hpf_loop(take_next, [hpf_writes(next), hpf_reads(u, '(1)')]))
    call hpf_stats_get(world, after)
    call check(after%messages_sent == before%messages_sent, 'inquiries take no address')
    nullify (p)
    if (me == 0) call hpf_array_pointer(u, p)
    do round = 1, 4
      if (round == 3) call hpf_array_promise_to_mark(u)
      if (me == 0) p(1) = -round
      if (round >= 3) call hpf_array_mark_written(u)
      call hpf_loop_run(hpf_loop(take_next, [hpf_writes(next), hpf_reads(u, '(1)')]))
      call hpf_join(found, next)
      call check(found(24) == -round, 'a store through a pointer')
    end do
  end subroutine

  ! Every second element of the second row, backwards, of an array that starts with no shadow.
  subroutine test_views_and_growth()
    type(hpf_array) :: u, view, next
    type(hpf_width) :: shadow(HPF_MAX_DIMS)
    integer, pointer :: p(:)
    integer :: found(12), i
    u = made([3, 24], '(*, BLOCK)', counting(72))
    call hpf_array_set_boundary(u, HPF_PERIODIC)
    call hpf_array_grow_shadow(u, shadow=[0, 1])
    call hpf_array_section(u, view, [hpf_range(2, 2), hpf_range(24, 1, -2)], &
                           drop=[.true., .false.], lower=[0_hpf_index], name='row')
    call hpf_array_create(hpf_array_map(view), HPF_INT32, next)
    call hpf_loop_run(hpf_loop(take_next, [hpf_writes(next), hpf_reads(view, '(1)')]))
    call hpf_join(found, next)
    call check(all(found == [(3 * modulo(21 - 2 * i, 24) + 2, i=0, 11)]), 'a loop on a view')
    call hpf_array_inquire(u, shadow=shadow)
    call check(shadow(2)%lo == 2 .and. shadow(2)%hi == 1, 'the shadow has grown')
    call hpf_array_pointer(view, p)
    call check(all([(p(i) == 71 - 6 * i, i=int(hpf_first(view, 1)), int(hpf_last(view, 1)))]), &
               'a pointer to a view')
    call hpf_array_destroy(u, stat=stat, errmsg=message)
    call check(stat == HPF_ERR_STATE .and. index(message, 'row') > 0, 'a parent outlasts its views')
    call hpf_array_destroy(view)
  end subroutine

  subroutine test_loops()
    type(hpf_array) :: u, next
    integer, target :: weight = 2, most
    integer(int64), target :: total
    integer, allocatable :: x(:)
    allocate (x(n))
    x(:) = counting(n)
    u = made([n], '(BLOCK)', x, shadow=[1])
    next = made([n], '(BLOCK)')
    call hpf_array_set_boundary(u, HPF_CONSTANT, side=HPF_LOWER_SIDE, value=5)
    call hpf_array_set_boundary(u, HPF_MIRROR_FACE, 1, HPF_UPPER_SIDE, negate=.true.)
    call hpf_loop_run(hpf_loop(add_neighbours, [hpf_writes(next), hpf_reads(u, at='(-1) (1)')], &
                               [hpf_into(most, HPF_MAX), hpf_into(total, HPF_SUM)], &
                               argument=c_loc(weight), name='neighbours'))
    x(:) = eoshift(x, -1, 5) + 2 * eoshift(x, 1, -n)
    call check_holds(next, x, 'a loop with boundaries')
    call check(most == maxval(x) .and. total == sum(int(x, int64)), 'its reductions')
    call hpf_loop_run(hpf_loop(add_step, [hpf_updates(next), hpf_reads(u, 'star(')], name='bad'), &
                      stat, message)
    call check_refused(HPF_ERR_ARG, 'hpf_loop_run')
  end subroutine

  subroutine carry_up(box) bind(C)
    type(hpf_box), intent(in) :: box
    integer, pointer :: next(:), u(:), increment
    call hpf_box_pointer(box, 1, next)
    call hpf_box_pointer(box, 2, u)
    call c_f_pointer(box%argument, increment)
    next(box%lo(1):box%hi(1)) = u(box%lo(1) - 1:box%hi(1) - 1) + increment
  end subroutine

  ! Each rank passes its own number, so an iteration run by another rank would show.
  subroutine test_tiles()
    type(hpf_array) :: u, v
    type(hpf_sequence) :: sequence
    integer, target :: increment
    integer :: x(20 * ranks), i, sweep
    logical :: tiled
    increment = me
    x = counting(size(x))
    u = made([size(x)], '(BLOCK)', x, shadow=[1])
    v = made([size(x)], '(BLOCK)', shadow=[1])
    call hpf_array_set_boundary(u, HPF_PERIODIC)
    call hpf_array_set_boundary(v, HPF_PERIODIC)
    call hpf_sequence_create( &
        [hpf_loop(carry_up, [hpf_writes(v), hpf_reads(u, at='(-1)')], argument=c_loc(increment)), &
         hpf_loop(carry_up, [hpf_writes(u), hpf_reads(v, at='(-1)')], argument=c_loc(increment))], &
        sequence, steps_per_pass=2, tile=[3])
    call hpf_sequence_inquire(sequence, tiled=tiled)
    call hpf_sequence_run(sequence, 4)
    call hpf_sequence_destroy(sequence)
    do sweep = 1, 8
      x = cshift(x, -1) + [(floor(i / 20.0), i=0, size(x) - 1)]
    end do
    call check(tiled, 'tiles with shadows of one cell')
    call check_holds(u, x, 'tiles with an argument for each rank')
  end subroutine

  subroutine add_argument(box) bind(C)
    type(hpf_box), intent(in) :: box
    integer, pointer :: u(:), amount
    call hpf_box_pointer(box, 1, u)
    call c_f_pointer(box%argument, amount)
    u(box%lo(1):box%hi(1)) = u(box%lo(1):box%hi(1)) + amount
  end subroutine

  subroutine test_deferred_loops()
    use mpi_f08, only: MPI_COMM_WORLD
    type(hpf_context) :: own
    type(hpf_map) :: line
    type(hpf_array) :: u
    type(hpf_loop) :: loop
    integer, target :: step
    integer(c_int64_t) :: waiting, deferred
    integer :: last
    ! The other tests' context has wrapped memory, and so defers nothing.
    call hpf_init(MPI_COMM_WORLD, own)
    call hpf_map_create(own, [100000 * ranks], '(BLOCK)', line)
    call hpf_array_create(line, HPF_INT32, u)
    loop = hpf_loop(add_argument, [hpf_updates(u)], argument=c_loc(step))
    call hpf_loop_defer(loop, stat=stat, errmsg=message)
    call check_refused(HPF_ERR_ARG, 'argument_bytes')
    do step = 1, 4
      call hpf_loop_defer(loop, c_sizeof(step))
    end do
    call hpf_queue_inquire(own, waiting=waiting)
    call check(waiting == 3, 'all runs but the first wait')
    call hpf_queue_drain(own)
    call hpf_queue_inquire(own, waiting, deferred)
    call hpf_get(u, [100000_hpf_index * ranks], last)
    call check(waiting == 0 .and. deferred == 3 .and. last == 10, 'deferred loops')
    call hpf_finalize(own)
  end subroutine

  subroutine test_sequences()
    type(hpf_array) :: u
    type(hpf_sequence) :: sequence
    character(:), allocatable :: note
    integer, pointer :: p(:)
    logical :: tiled
    u = made([6], '(BLOCK)', shadow=[1])
    call hpf_sequence_create([hpf_loop(add_step, [hpf_updates(u)], section=[hpf_range(2, 4)]), &
                              hpf_loop(add_step, [hpf_updates(u)], home=hpf_array_map(u))], &
                             sequence, untiled=.true.)
    call hpf_sequence_inquire(sequence, tiled=tiled, note=note)
    call check(.not. tiled .and. allocated(note), 'an untiled sequence')
    call hpf_profile_begin(world, 'three steps   ')
    call hpf_sequence_run(sequence, 3)
    call hpf_profile_end(world)
    call hpf_profile_end(world, stat, message)
    call check_refused(HPF_ERR_STATE, 'hpf_profile_end')
    call hpf_sequence_destroy(sequence)
    call check_holds(u, [6, 12, 12, 12, 6, 6], 'three steps')
    call hpf_array_set_boundary(u, HPF_COMPUTED, kernel=add_step)
    call hpf_boundary_fill(u, width=[0], width_above=[1])
    call hpf_array_pointer(u, p)
    if (me == 0) call check(p(0) == 0, 'a side that is not filled')
    if (me == ranks - 1) call check(p(7) == 1, 'a computed boundary')
  end subroutine
end module
