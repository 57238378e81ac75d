! Maps, pointers, wrapping, remapping, tasks and ScaLAPACK.
module storage_suite
  use mpi_f08
  use checks
  implicit none
contains

  subroutine test_maps()
    type(hpf_map) :: text, struct, aligned, again, template
    type(hpf_map_info) :: info
    type(hpf_template_info) :: mapping
    type(hpf_dim_format) :: formats(1)
    character(:), allocatable :: spelt
    integer :: r
    call hpf_map_create(world, [4, 12], '(*, CYCLIC(2))', text)
    call hpf_map_create(world, [hpf_bounds(1, 4), hpf_bounds(1, 12)], &
                        [hpf_dim_format(), hpf_dim_format(HPF_CYCLIC, block=2)], struct)
    call check(hpf_map_equal(text, struct), 'formats say what the text says')
    info = hpf_map_inquire(text)
    call check(info%elements == 48 .and. info%grid_dim(1) == 2, 'grid_dim counts from 1')
    call hpf_map_align(text, [6], '(i) WITH (3, 2*i)', aligned)
    call hpf_map_align(text, [hpf_bounds(1, 6)], [hpf_subscript(HPF_ALIGN_CONSTANT, offset=3), &
                                                  hpf_subscript(dim=1, stride=2)], again)
    call check(hpf_map_equal(aligned, again), 'subscripts say what the text says')
    call check(hpf_context_size(hpf_map_context(aligned)) == hpf_context_size(world), 'its context')
    mapping = hpf_map_inquire_template(aligned)
    call check(mapping%axis_of(1) == 2 .and. all(mapping%axis(:2)%dim == [0, 1]), 'the mapping')
    call hpf_map_template(aligned, template)
    call hpf_map_text(template, spelt)
    call hpf_map_create(world, [4, 12], spelt, again)
    call check(hpf_map_equal(again, text) .and. index(spelt, c_null_char) == 0, 'template text')

    formats(1)%format = HPF_GEN_BLOCK
    formats(1)%sizes = [(2_hpf_index, r=1, ranks)]
    call hpf_map_create(world, [hpf_bounds(1, 2 * ranks)], formats, struct, &
                        ranks=[(ranks - r, r=1, ranks)])
    call hpf_map_owner(struct, [1_hpf_index], r)
    call check(r == ranks - 1, 'sizes and a list of ranks')
    call hpf_map_create(world, [4], '(BLOK)', again, stat, message)
    call check_refused(HPF_ERR_ARG, 'hpf_map_create')
    call check(.not. c_associated(again%handle), 'a failure leaves no map')
    call check(index(hpf_last_error(), 'hpf_map_create') == 1, 'the last error')
  end subroutine

  subroutine test_inquiry()
    type(hpf_map) :: map, spread
    type(hpf_part) :: part
    type(hpf_stretch), allocatable :: stretches(:)
    type(hpf_bounds), allocatable :: blocks(:)
    type(MPI_Comm) :: comm
    integer(hpf_index), allocatable :: mine(:)
    integer(hpf_index) :: local(1), global(1), locals(1, 2)
    integer :: rank, owners(2), i
    call hpf_map_create(world, [12], '(CYCLIC)', map)
    call hpf_map_part(map, part)
    call hpf_map_indices(map, 1, mine)
    call check(part%elements == 12 / ranks .and. all(mine == [(i, i=me + 1, 12, ranks)]), 'indices')
    call hpf_map_to_local(map, mine(2:2), local)
    call hpf_map_to_global(map, [1_hpf_index], global, rank=ranks - 1)
    call check(local(1) == 2 .and. global(1) == ranks, 'local indices count from 1')
    call hpf_map_stretches(map, 1, HPF_ALL, stretches)
    call check(minval(stretches%local%lo) == 1 .and. maxval(stretches%local%hi) == 12 / ranks, &
               'stretches')
    call hpf_map_blocks(map, 1, blocks)
    call check(blocks(1)%lo == 1 .and. blocks(size(blocks))%hi == 12 / ranks, 'blocks')
    call hpf_map_rank_at(map, [ranks - 1], rank)
    call check(rank == ranks - 1, 'rank at coordinates')
    call hpf_map_comm(map, comm)
    call MPI_Comm_size(comm, rank)
    call check(rank == ranks, 'a communicator of the grid')
    call MPI_Comm_free(comm)
    call hpf_map_comm(map, comm%MPI_VAL, along=[.false.])
    call MPI_Comm_size(comm, rank)
    call check(rank == 1, 'an integer communicator along no axis')
    call MPI_Comm_free(comm)
    call hpf_map_from_owners(made([12], '(BLOCK)', mod(counting(12) - 1, ranks)), spread)
    call hpf_map_locate(spread, reshape([1_hpf_index, 12_hpf_index], [1, 2]), owners, locals)
    call check(all(owners == [0, ranks - 1]) .and. all(locals(1, :) == [1, 12 / ranks]), 'locate')
    call hpf_map_indices(map, 0, mine, stat=stat, errmsg=message)
    call check_refused(HPF_ERR_ARG, 'dimension 0 is not from 1 to 1')
  end subroutine

  subroutine test_pointers()
    type(hpf_map) :: map
    type(hpf_array) :: a, padded
    type(hpf_view) :: view
    type(hpf_width) :: shadow(HPF_MAX_DIMS)
    real(real64), pointer :: p(:, :), q(:, :), line(:)
    integer, pointer :: whole(:)
    character(:), allocatable :: name
    integer :: i, j
    call hpf_map_create(world, [hpf_bounds(-4, 6), hpf_bounds(0, 11)], '(*, BLOCK)', map)
    call hpf_array_create(map, HPF_DOUBLE, a, shadow=[0, 1], shadow_above=[0, 2], name='rho  ')
    call hpf_array_pointer(a, p)
    call check(all(lbound(p) == [-4, 12 / ranks * me - 1]) .and. &
               all(ubound(p) == [6, 12 / ranks * (me + 1) + 1]), 'global bounds with shadows')
    call check(is_contiguous(p), 'dense by default')
    do concurrent (i=-4:6, j=int(hpf_first(a, 2)):int(hpf_last(a, 2)))
      p(i, j) = 100 * i + j
    end do
    call hpf_reflect(a, periodic=[.false., .true.])
    call check(all(p(3, :) == [(300 + modulo(j, 12), j=lbound(p, 2), ubound(p, 2))]), 'shadows')
    call c_f_pointer(hpf_array_at(a, [2_hpf_index, hpf_last(a, 2)]), line, [1])
    call check(line(1) == 200 + hpf_last(a, 2), 'the address of an element')
    call hpf_array_inquire(a, name=name, shadow=shadow)
    view = hpf_array_view(a)
    call check(len(name) == 3 .and. shadow(2)%hi == 2 .and. view%count(1) == 11, 'options, view')

    call hpf_array_create(hpf_array_map(a), hpf_array_type(a), padded, padded=.true., &
                          order=HPF_LAST_FASTEST)
    call hpf_assign(padded, a)
    call hpf_array_pointer(padded, q)
    call check(all(q == p(:, lbound(q, 2):ubound(q, 2))), 'a pointer to padded rows')
    call hpf_array_pointer(a, line, stat=stat, errmsg=message)
    call check_refused(HPF_ERR_SHAPE, 'the shape of the pointer')
    call hpf_array_pointer(a, whole, stat=stat, errmsg=message)
    call check_refused(HPF_ERR_ARG, 'the pointer is integer(int32), not real(real64)')
    call hpf_array_destroy(a)

    a = made([12], '(CYCLIC)', counting(12))
    call hpf_array_pointer(a, whole, local=.true.)
    call check(lbound(whole, 1) == 1 .and. all(whole == [(i, i=me + 1, 12, ranks)]), 'local bounds')
    call hpf_array_pointer(a, whole, stat=stat, errmsg=message)
    if (ranks > 1) call check_refused(HPF_ERR_SHAPE, 'local=.true.')
    call hpf_array_pointer(made([1], '(BLOCK)'), whole)
    call check(associated(whole) .and. size(whole) == merge(1, 0, me == 0), 'an empty part')
  end subroutine

  subroutine test_types()
    integer(int8), pointer :: i8(:)
    integer(int16), pointer :: i16(:)
    integer(int64), pointer :: i64(:, :, :, :, :, :, :)
    real(real32), pointer :: r32(:)
    complex(real32), pointer :: c32(:)
    complex(real64), pointer :: c64(:)
    logical(c_bool), pointer :: truth(:)
    call hpf_array_pointer(made([2], '(*)', [3, 4], HPF_INT8), i8)
    call hpf_array_pointer(made([2], '(*)', [3, 4], HPF_INT16), i16)
    call hpf_array_pointer(made([1, 1, 1, 1, 1, 1, 2], '(*,*,*,*,*,*,*)', [3, 4], HPF_INT64), i64)
    call hpf_array_pointer(made([2], '(*)', [3, 4], HPF_FLOAT), r32)
    call hpf_array_pointer(made([2], '(*)', [3, 4], HPF_FLOAT_COMPLEX), c32)
    call hpf_array_pointer(made([2], '(*)', [3, 4], HPF_DOUBLE_COMPLEX), c64)
    call hpf_array_pointer(mask_of(spread(.true., 1, 6)), truth)
    call check(all([i8(2) == 4, i16(2) == 4, i64(1, 1, 1, 1, 1, 1, 2) == 4, r32(2) == 4, &
                    c32(2) == 4, c64(2) == 4, logical(all(truth))]), 'a pointer of each type')
  end subroutine

  subroutine test_wrapping()
    type(hpf_map) :: map
    type(hpf_array) :: a
    type(c_ptr) :: memory
    integer, target :: x(20, 3), y(20, 3)
    integer, pointer :: p(:, :)
    x = reshape(counting(60), shape(x))
    y = -x
    call hpf_map_from_local(world, [hpf_bounds(1, 10), hpf_bounds(3 * me + 1, 3 * me + 3)], map)
    call hpf_array_wrap(map, x(1:20:2, :), a)
    call check_holds(a, flat(spread(2 * counting(30) - 1, 2, ranks)), 'a wrapped section')
    call hpf_array_rebind(a, y(2:20:2, :))
    call hpf_fill(a, 7)
    call check(all(y(2::2, :) == 7) .and. all(y(1::2, :) == -x(1::2, :)), 'stores to a section')
    call hpf_array_rebind(a, y(:10, :), stat, message)
    call check_refused(HPF_ERR_SHAPE, 'other strides')
    call hpf_array_wrap(map, x(10:1:-1, 3:1:-1), a)
    call hpf_array_pointer(a, p)
    call check(all(p == x(10:1:-1, 3:1:-1)), 'negative strides')
    call hpf_array_wrap(map, x(:merge(9, 10, me == ranks - 1), :), a, stat=stat, errmsg=message)
    call check_refused(HPF_ERR_SHAPE, 'dimension 1 of data has 9 elements')
    call check(.not. c_associated(a%handle), 'a refusal leaves no array')

    call hpf_shared_alloc(world, 120_c_size_t, memory)
    call c_f_pointer(memory, p, [10, 3])
    p = 5
    call hpf_array_wrap(map, p, a)
    call check_holds(a, spread(5, 1, 30 * ranks), 'shared memory')
    call hpf_array_destroy(a)
    call hpf_shared_free(world, memory)
  end subroutine

  ! Components are wrapped where they lie or, where the compiler cannot pass them so, refused.
  subroutine test_components()
    type :: particle
      integer :: mass, charge, spin
    end type
    type(particle), target :: cloud(4)
    type(hpf_map) :: map
    type(hpf_array) :: a
    integer, pointer :: spins(:)
    cloud = particle(1, 2, 3)
    call hpf_map_create(world, [4 * ranks], '(BLOCK)', map)
    call hpf_array_wrap(map, cloud%charge, a, stat=stat, errmsg=message)
    if (stat == HPF_SUCCESS) then
      call hpf_fill(a, 9)
      call check(all(cloud%charge == 9 .and. cloud%mass == 1), 'components')
    else
      call check_refused(HPF_ERR_ARG, 'pass a pointer to them')
    end if
    spins => cloud%spin
    call hpf_array_wrap(map, spins, a)
    call hpf_fill(a, 8)
    call check(all(cloud%spin == 8 .and. cloud%mass == 1), 'a pointer to components')
  end subroutine

  subroutine test_remapping_and_tasks()
    integer, parameter :: best(3) = [78, 42, 28]
    type(hpf_map) :: balanced
    type(hpf_map) :: block, cyclic, first
    type(hpf_array) :: a, borrowed
    type(hpf_context) :: task
    call hpf_map_create(world, [12], '(BLOCK)', block)
    call hpf_map_create(world, [12], '(CYCLIC)', cyclic)
    call hpf_map_create(world, [12], '(BLOCK) RANKS (0)', first)
    call hpf_array_create(block, HPF_INT32, a)
    call hpf_split(a, counting(12))
    call hpf_redistribute(to=cyclic, from=block)
    call check(hpf_map_equal(hpf_array_map(a), cyclic), 'redistribute')
    call hpf_map_balance(a, balanced)
    call hpf_redistribute(to=balanced, from=cyclic)
    ! The least that the heaviest block of 1, 2, ..., 12 can be.
    if (ranks <= 3) call check(sum(counting(int(hpf_last(a, 1)))) - &
        sum(counting(int(hpf_first(a, 1)) - 1)) <= best(min(ranks, 3)), 'balance')
    call hpf_realign(a, first, memory_cap=10000000_c_size_t)
    call check_holds(a, counting(12), 'realign')
    call hpf_task_create(first, task)
    call check(hpf_context_size(task) == merge(1, 0, me == 0), 'a task')
    if (me == 0) then
      call hpf_task_borrow(task, a, borrowed)
      call hpf_fill(borrowed, 4)
    end if
    call hpf_finalize(task)
    call check_holds(a, spread(4, 1, 12), 'a borrowed array')
  end subroutine

  subroutine test_scalapack()
    type(hpf_array) :: a, wrapped
    type(hpf_blacs_grid) :: grid
    integer, allocatable :: places(:, :)
    integer, pointer :: p(:, :)
    integer :: descriptor(HPF_DESCRIPTOR_LENGTH)
    a = made([3, 12], '(CYCLIC(3), CYCLIC(2)) ONTO (1, *)', counting(36))
    call hpf_scalapack_grid(hpf_array_map(a), places)
    call check(all(shape(places) == [1, ranks]), 'a BLACS grid')
    grid = hpf_blacs_grid(7, 1, ranks, 0, me)
    call hpf_scalapack_describe(a, grid, descriptor)
    call check(all(descriptor(2:4) == [7, 3, 12]), 'a descriptor')
    call hpf_array_pointer(a, p, local=.true.)
    call hpf_scalapack_wrap(world, p, descriptor, grid, wrapped, name='matrix')
    call check_holds(wrapped, counting(36), 'a wrapped matrix')
  end subroutine
end module
