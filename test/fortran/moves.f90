! Halos, plans, regular and irregular movement and files, against Fortran's own intrinsics.
module moves_suite
  use checks
  implicit none
contains

  subroutine test_buffers()
    type(hpf_array) :: a
    integer :: x(20, 3), y(20, 3), none(0), i
    x = reshape(counting(60), shape(x))
    a = made([10, 3], '(BLOCK, *)')
    call hpf_split(a, x(1:20:2, :), root=0)
    call check_holds(a, [(i, i=1, 59, 2)], 'a strided source with a dimension above')
    y = 0
    call hpf_join(y(20:2:-2, :), a)
    call check(all(y(20:2:-2, :) == x(1::2, :)) .and. all(y(1::2, :) == 0), 'a strided target')
    if (me == 0) call hpf_join(y(1, :), a, root=0, from=[hpf_range(2, 2), HPF_ALL])
    if (me /= 0) call hpf_join(none, a, root=0, from=[hpf_range(2, 2), HPF_ALL])
    if (me == 0) call check(all(y(1, :) == x(3, :)), 'a row at the root')
    call hpf_split(a, 1.0_real64, op=HPF_SUM)
    call check_holds(a, 2 * counting(30), 'a scalar of another type is added')
    call hpf_split(a, x(:9, :), root=ranks - 1, stat=stat, errmsg=message)
    call check_refused(HPF_ERR_SHAPE, 'hpf_split: the buffer has 27 elements, not 30')
    call hpf_assign(a, a, to=[HPF_ALL], stat=stat, errmsg=message)
    call check_refused(HPF_ERR_SHAPE, 'to has 1 elements, not 2')
    y = me
    call hpf_broadcast(world, y(2, :), ranks - 1)
    call check(all(y(2, :) == ranks - 1) .and. all(y(3, :) == me), 'broadcast of a row')
  end subroutine

  subroutine test_elements()
    type(hpf_array) :: a
    integer :: x(4, 6), found(4, 6), value
    integer(hpf_index) :: i, j
    x = reshape(counting(24), shape(x))
    a = made([4, 6], '(*, CYCLIC(2))', counting(24))
    found = 0
    do j = 1, 6
      do i = 1, 4
        call hpf_get(a, [i, j], found(i, j))
        if (i == j) call hpf_put(a, [i, j], -found(i, j))
        if (i == j) x(i, j) = -x(i, j)
      end do
    end do
    call check(all(found == abs(x)), 'every rank gets each element')
    call check_holds(a, flat(x), 'a diagonal is put')
    call hpf_get(a, [5_hpf_index, 1_hpf_index], value, stat, message)
    call check_refused(HPF_ERR_ARG, 'hpf_get')
    call hpf_put(a, [1_hpf_index], 0, stat, message)
    call check_refused(HPF_ERR_SHAPE, 'index has 1 elements, not 2')
    call hpf_put(a, [1_hpf_index, 1_hpf_index], 0.5_real64, stat, message)
    call check_refused(HPF_ERR_ARG, 'hpf_put: value is')
    call check_holds(a, flat(x), 'a refused put stores nothing')
  end subroutine

  subroutine run(schedule, dst, src, op)
    type(hpf_schedule), intent(inout) :: schedule
    type(hpf_array), intent(in) :: dst
    type(hpf_array), intent(in), optional :: src
    integer, intent(in), optional :: op
    type(hpf_plan) :: plan
    call hpf_plan_create(world, plan)
    call hpf_plan_add(plan, schedule, dst, src, op)
    call hpf_plan_run(plan)
    call hpf_plan_destroy(plan)
    call hpf_schedule_destroy(schedule)
  end subroutine

  subroutine test_intrinsics()
    type(hpf_array) :: a, b, t, line
    type(hpf_map) :: ma, mb
    type(hpf_schedule) :: s
    integer :: x(4, 6)
    x = reshape(counting(24), shape(x))
    a = made([4, 6], '(*, BLOCK)', counting(24))
    b = made([4, 6], '(CYCLIC, *)')
    t = made([6, 4], '(BLOCK, *)')
    line = made([4], '(BLOCK)', counting(4))
    ma = hpf_array_map(a)
    mb = hpf_array_map(b)
    call hpf_assign(b, a, from=[hpf_range(4, 1, -1), HPF_ALL])
    call hpf_accumulate(b, a, HPF_SUM)
    call check_holds(b, flat(x(4:1:-1, :) + x), 'assign and accumulate')
    call hpf_transpose(t, a, order=[2, 1])
    call check_holds(t, flat(transpose(x)), 'transpose')
    call hpf_spread(b, line, 2)
    call check_holds(b, flat(spread(counting(4), 2, 6)), 'spread')
    call hpf_cshift(b, a, [1, -2, 0, 7], dim=2)
    call check_holds(b, flat(cshift(x, [1, -2, 0, 7], 2)), 'cshift by line')
    call hpf_eoshift(b, a, -1_int64, boundary=9)
    call check_holds(b, flat(eoshift(x, -1, 9)), 'eoshift')
    call hpf_eoshift(b, a, 1, dim=2, boundaries=line)
    call check_holds(b, flat(eoshift(x, 1, counting(4), 2)), 'eoshift with a boundary per line')
    call hpf_cshift(b, a, [1, 2], dim=2, stat=stat, errmsg=message)
    call check_refused(HPF_ERR_SHAPE, 'shift has 2 elements, not 4')

    call hpf_schedule_assign(mb, ma, s)
    call run(s, b, a)
    call check_holds(b, flat(x), 'the schedule of an assignment')
    call hpf_schedule_transpose(hpf_array_map(t), ma, s)
    call run(s, t, a, HPF_SUM)
    call check_holds(t, flat(2 * transpose(x)), 'the schedule of a transpose')
    call hpf_schedule_spread(mb, hpf_array_map(line), 2, s)
    call run(s, b, line)
    call check_holds(b, flat(spread(counting(4), 2, 6)), 'the schedule of a spread')
    call hpf_schedule_cshift(mb, ma, 2, s, dim=2)
    call run(s, b, a)
    call check_holds(b, flat(cshift(x, 2, 2)), 'the schedule of a cshift')
    call hpf_schedule_eoshift(mb, ma, -2, s, dim=2)
    call run(s, b, a)
    call hpf_schedule_eoshift_boundary(mb, hpf_array_map(line), -2, s, dim=2)
    call run(s, b, line)
    call check_holds(b, flat(eoshift(x, -2, counting(4), 2)), 'the schedules of an eoshift')
  end subroutine

  subroutine test_halos()
    type(hpf_array) :: a(2)
    type(hpf_stencil) :: left(1)
    type(hpf_schedule) :: s, back
    type(hpf_plan) :: plan
    type(hpf_stats) :: before, after
    integer, pointer :: p(:), q(:)
    integer :: n, lo, hi
    logical :: done
    do n = 1, 2
      a(n) = made([4 * ranks], '(BLOCK)', counting(4 * ranks), shadow=[2])
    end do
    call hpf_array_pointer(a(1), p)
    call hpf_array_pointer(a(2), q)
    lo = 4 * me + 1
    hi = lo + 3
    call hpf_reflect([a(1), a(2)], width=[0], width_above=[1], offset_above=[1], periodic=[.true.])
    call check(all([p(hi + 2), q(hi + 2)] == mod(hi + 1, 4 * ranks) + 1) .and. &
               all([p(hi + 1), p(lo - 1)] == 0), 'widths and offsets')
    left(1) = hpf_stencil(reshape([-1], [1, 1]), [.true.])
    call hpf_reflect_stencils(a(:1), left)
    call hpf_schedule_stencil(hpf_array_map(a(2)), left(1), s)
    call run(s, a(2))
    call check(all([p(lo - 1), q(lo - 1)] == modulo(lo - 2, 4 * ranks) + 1), 'stencils')

    call hpf_schedule_reflect(hpf_array_map(a(1)), [1], s, periodic=[.true.])
    call hpf_plan_create(world, plan)
    call hpf_plan_set_name(plan, 'named in Fortran')
    call hpf_plan_add(plan, s, a(1))
    call hpf_stats_get(world, before)
    call hpf_plan_commit(plan)
    call hpf_stats_get(world, after)
    call hpf_plan_begin(plan)
    done = .false.
    do while (.not. done)
      call hpf_plan_test(plan, done)
    end do
    call hpf_plan_end(plan)
    call check(p(hi + 1) == mod(hi, 4 * ranks) + 1, 'a plan')
    call check(after%plans_built == before%plans_built + 1, 'the counters')
    call hpf_plan_end(plan, stat, message)
    call check_refused(HPF_ERR_STATE, 'hpf_plan_end')
    call hpf_reduce_shadow(a(1), HPF_SUM, width=[1], periodic=[.true.])
    call hpf_schedule_reverse(s, back)
    call run(back, a(1), op=HPF_SUM)
    call check(all(p(lo:hi) == [3 * lo, lo + 1, lo + 2, 3 * hi]), 'shadows are added back')
  end subroutine

  subroutine test_irregular()
    type(hpf_array) :: a, b, index, ghosted
    type(hpf_irregular_halo) :: halo
    type(hpf_schedule) :: s
    type(hpf_items) :: arrived
    integer(hpf_index), allocatable :: ghosts(:)
    integer(hpf_index) :: local(2)
    integer, pointer :: p(:), items(:, :)
    integer, parameter :: picks(6) = [6, 1, 1, 4, 2, 6]
    a = made([6], '(BLOCK)', 10 * counting(6))
    b = made([6], '(CYCLIC)')
    index = made([6], '(CYCLIC)', picks)
    call hpf_gather(b, made([2, 6], '(*, BLOCK)', counting(12)), [hpf_array(), index], &
                    constant=[2_hpf_index, 0_hpf_index])
    call check_holds(b, 2 * picks, 'gather from a row')
    call hpf_gather(b, a, index, section=[hpf_range(1, 2)], index_section=[hpf_range(4, 5)])
    call check_holds(b, [40, 20, 2 * picks(3:)], 'gather into a section')
    call hpf_schedule_gather(hpf_array_map(b), hpf_array_map(a), index, s)
    call run(s, b, a)
    call check_holds(b, 10 * picks, 'the schedule of a gather')
    call hpf_scatter(a, b, index, HPF_SUM)
    call hpf_schedule_scatter(hpf_array_map(a), hpf_array_map(b), index, s)
    call run(s, a, b, HPF_SUM)
    call check_holds(a, [50, 60, 30, 120, 50, 300], 'scatter, twice')

    call hpf_irregular_halo_create(hpf_array_map(a), [1_hpf_index, 6_hpf_index], halo, local)
    call hpf_irregular_halo_ghosts(halo, ghosts)
    call check(size(ghosts) == count([me /= 0, me /= ranks - 1]), 'ghosts')
    call hpf_array_create(hpf_array_map(a), HPF_INT32, ghosted, irregular_halo=halo)
    call hpf_irregular_halo_destroy(halo)
    call hpf_assign(ghosted, a)
    call hpf_schedule_irregular_halo(ghosted, s)
    call run(s, ghosted)
    call hpf_array_pointer(ghosted, p, local=.true.)
    call check(all(p(local) == [50, 300]), 'local indices of ghosts')
    call hpf_fill_shadow(ghosted, -1)
    call check(count(p == -1) == size(ghosts), 'ghosts are set')

    call hpf_migrate(hpf_array_map(a), reshape([me, 7], [2, 1]), reshape([6_hpf_index], [1, 1]), &
                     arrived)
    call check(arrived%count == merge(ranks, 0, me == ranks - 1), 'items arrive')
    if (arrived%count > 0) then
      call c_f_pointer(arrived%data, items, [2_hpf_index, arrived%count])
      call check(all(items(1, :) == counting(ranks) - 1 .and. items(2, :) == 7), 'the items')
    end if
    call hpf_items_free(arrived)
  end subroutine

  subroutine test_files(folder)
    character(*), intent(in) :: folder
    type(hpf_array) :: a, b
    type(hpf_file) :: file
    type(hpf_stored_array) :: stored
    real(real64) :: times(2, 2)
    character(8) :: text
    a = made([4, 6], '(*, BLOCK)', counting(24))
    b = made([4, 6], '(CYCLIC, *)', type=HPF_DOUBLE)
    call hpf_save(folder//'/a.npy   ', a)
    call hpf_load(b, folder//'/a.npy', convert=.true.)
    call check_holds(b, counting(24), 'save and load')
    call hpf_file_create(world, folder//'/a.npy', file)
    call hpf_file_write(file, a, from=[HPF_ALL, hpf_range(1, 2)])
    call hpf_file_discard(file)
    call hpf_file_open(world, folder//'/a.npy', file)
    call hpf_file_inquire(file, stored)
    call hpf_file_close(file)
    call check(all(stored%extent(:2) == [4, 6]), 'a discarded file replaces nothing')
    call hpf_load(a, folder//'/missing.npy', stat=stat, errmsg=message)
    call check_refused(HPF_ERR_IO, 'missing.npy')

    call hpf_file_create(world, folder//'/a.h5', file, no_xdmf=.true., stat=stat)
    if (stat == HPF_ERR_UNSUPPORTED) return
    times = reshape([1, 2, 3, 4], shape(times))
    call hpf_file_write(file, a, 'rho')
    call hpf_file_write_attribute(file, 'times', times(1, :), owner='rho')
    call hpf_file_write_text(file, 'title', 'plate')
    call hpf_file_close(file)
    call hpf_fill(a, 0)
    call hpf_file_open(world, folder//'/a.h5', file)
    call hpf_file_read(a, file, 'rho', stat=stat, errmsg=message, stored_order=7)
    call check_refused(HPF_ERR_ARG, 'storage order')
    call hpf_file_read(a, file, 'rho', stored_order=HPF_LAST_FASTEST)
    call hpf_file_read_attribute(file, 'times', times(2, :), owner='rho')
    call hpf_file_read_text(file, 'title', text)
    call hpf_file_close(file)
    call check_holds(a, counting(24), 'HDF5')
    call check(all(times(2, :) == [1, 3]) .and. text == 'plate', 'attributes')
  end subroutine
end module
