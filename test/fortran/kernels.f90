! Fortran kernels that are not what their loops declare, steps in boxes, and denormals.
module kernels_suite
  use checks
  use mpi_f08, only: MPI_COMM_WORLD
  implicit none
  integer, parameter :: side = 36
contains

  subroutine add_next(box) bind(C)
    type(hpf_box), intent(in) :: box
    real(real64), pointer :: a(:, :), b(:, :)
    integer, pointer :: far
    call hpf_box_pointer(box, 1, a)
    call hpf_box_pointer(box, 2, b)
    call c_f_pointer(box%argument, far)
    associate (i => box%lo(1), m => box%hi(1), j => box%lo(2), n => box%hi(2))
      a(i:m, j:n) = b(i:m, j:n) + b(i:m, j + far:n + far)
    end associate
  end subroutine

  subroutine running_sum(box) bind(C)
    type(hpf_box), intent(in) :: box
    real(real64), pointer :: a(:, :)
    integer(hpf_index) :: j
    call hpf_box_pointer(box, 1, a)
    do j = box%lo(2), box%hi(2)
      a(box%lo(1):box%hi(1), j) = a(box%lo(1):box%hi(1), j) + a(box%lo(1):box%hi(1), j - 1)
    end do
  end subroutine

  subroutine halve_in_steps(box) bind(C)
    type(hpf_box), intent(in) :: box
    real(real64), pointer :: a(:, :)
    call hpf_box_pointer(box, 1, a)
    associate (cells => a(box%lo(1):box%hi(1):box%by(1), box%lo(2):box%hi(2):box%by(2)))
      cells = cells / 2
    end associate
    call hpf_partial_add(box, 1, 1)
  end subroutine

  type(hpf_array) function plate(type)
    integer, intent(in) :: type
    plate = made([side, side], '(*, BLOCK)', counting(side**2), type=type, shadow=[1, 2])
    call hpf_array_set_boundary(plate, HPF_CONSTANT)
  end function

  subroutine test_kernel_checks()
    type(hpf_array) :: a, b
    integer, target :: far
    a = plate(HPF_DOUBLE)
    b = plate(HPF_DOUBLE)
    do far = 1, 2
      call hpf_loop_run(hpf_loop(add_next, [hpf_writes(a), hpf_reads(b, 'star(1)')], &
                                 argument=c_loc(far), section=[HPF_ALL, hpf_range(far, side)]), &
                        stat, message)
      if (far == 1) call check(stat == HPF_SUCCESS, 'a declared offset')
    end do
    call check_refused(HPF_ERR_STATE, 'reads an undeclared cell')
    far = 0
    call hpf_loop_run(hpf_loop(add_next, [hpf_reads(a), hpf_writes(b)], argument=c_loc(far)), &
                      stat, message)
    call check_refused(HPF_ERR_STATE, 'may only read')
    call hpf_loop_run(hpf_loop(add_next, [hpf_writes(b), hpf_reads(b, 'star(1)')]), stat, message)
    call check_refused(HPF_ERR_ARG, 'also reads it at its neighbours')
    if (ranks == 1) return
    call hpf_loop_run(hpf_loop(running_sum, [hpf_updates(plate(HPF_DOUBLE), '(0, -1:0)')]), &
                      stat, message)
    call check_refused(HPF_ERR_STATE, 'that another stores to')
  end subroutine

  subroutine test_steps_and_denormals()
    type(hpf_context) :: usual
    type(hpf_array) :: a
    real(real64) :: found(side, side)
    integer, target :: boxes
    integer :: run
    usual = world
    call hpf_init(MPI_COMM_WORLD, world, flush_denormals=.true.)
    a = plate(HPF_DOUBLE)
    call hpf_fill(a, 2 * tiny(found))
    do run = 1, 2
      call hpf_loop_run(hpf_loop(halve_in_steps, [hpf_updates(a)], [hpf_into(boxes, HPF_SUM)], &
                                 section=[hpf_range(1, side, 2), hpf_range(2, side, 3)], &
                                 takes_steps=.true.))
    end do
    call hpf_join(found, a)
    call hpf_finalize(world)
    world = usual
    call check(boxes == ranks, 'one box with steps on each rank')
    call check(all(found(1::2, 2::3) == 0) .and. count(found == 0) == side**2 / 6, 'flushed cells')
  end subroutine

  ! These two abort.
  subroutine take_integers_as_reals()
    call hpf_loop_run(hpf_loop(running_sum, [hpf_updates(plate(HPF_INT64))]))
  end subroutine

  subroutine add_an_integer_to_a_real()
    real, target :: total
    call hpf_loop_run(hpf_loop(halve_in_steps, [hpf_updates(plate(HPF_DOUBLE))], &
                               [hpf_into(total, HPF_SUM)]))
  end subroutine
end module
