! Loops with orders, scratch, colours, subscripts, components and wraps, against serial Fortran.
module solvers_suite
  use checks
  implicit none
  private
  public :: test_orders, test_colours, test_subscripts, test_rules_of_components
  integer, parameter :: n = 90, m = 140, prime = 10007
contains

  ! These three take any bounds, so they also give the serial answer.
  subroutine forward(x, t, lo, hi)
    integer, pointer, intent(in) :: x(:, :), t(:, :)
    integer(hpf_index), intent(in) :: lo(:), hi(:)
    integer(hpf_index) :: i, j
    do j = lo(2), hi(2)
      do i = lo(1), hi(1)
        t(i, j) = mod(3 * t(i, j - 1) + x(i, j), prime)
      end do
    end do
  end subroutine

  subroutine backward(x, t, lo, hi)
    integer, pointer, intent(in) :: x(:, :), t(:, :)
    integer(hpf_index), intent(in) :: lo(:), hi(:)
    integer(hpf_index) :: i, j
    do j = hi(2), lo(2), -1
      do i = lo(1), hi(1)
        x(i, j) = mod(5 * x(i, j + 1) + t(i, j), prime)
      end do
    end do
  end subroutine

  subroutine relax(x, lo, hi)
    integer, pointer, intent(in) :: x(:, :)
    integer(hpf_index), intent(in) :: lo(:), hi(:)
    integer(hpf_index) :: i, j
    do j = lo(2), hi(2)
      do i = lo(1), hi(1)
        x(i, j) = mod(x(i - 1, j) + 2 * x(i + 1, j) + 3 * x(i, j - 1) + 4 * x(i, j + 1), prime)
      end do
    end do
  end subroutine

  subroutine forward_kernel(box) bind(C)
    type(hpf_box), intent(in) :: box
    integer, pointer :: x(:, :), t(:, :)
    call hpf_box_pointer(box, 1, x)
    call hpf_box_pointer(box, 2, t)
    call forward(x, t, box%lo, box%hi)
  end subroutine

  subroutine backward_kernel(box) bind(C)
    type(hpf_box), intent(in) :: box
    integer, pointer :: x(:, :), t(:, :)
    if (box%order(2) /= HPF_DESCENDING) call hpf_box_abort(box, 'the way back must descend')
    call hpf_box_pointer(box, 1, x)
    call hpf_box_pointer(box, 2, t)
    call backward(x, t, box%lo, box%hi)
  end subroutine

  subroutine relax_kernel(box) bind(C)
    type(hpf_box), intent(in) :: box
    integer, pointer :: x(:, :)
    call hpf_box_pointer(box, 1, x)
    call relax(x, box%lo, box%hi)
  end subroutine

  subroutine start(x, serial, distribution)
    type(hpf_array), intent(out) :: x
    integer, pointer, intent(out) :: serial(:, :)
    character(*), intent(in) :: distribution
    x = made([n, m], distribution, counting(n * m), shadow=[1, 1])
    allocate (serial(0:n + 1, 0:m + 1), source=0)
    serial(1:n, 1:m) = reshape(counting(n * m), [n, m])
  end subroutine

  subroutine test_orders()
    integer(hpf_index), parameter :: lo(2) = 1, hi(2) = [n, m]
    type(hpf_array) :: x, t
    integer, pointer :: serial(:, :), factors(:, :)
    call start(x, serial, '(*, BLOCK)')
    call hpf_loop_run(hpf_loop(relax_kernel, [hpf_updates(x, 'star(1)')], &
                               order=[HPF_ASCENDING, HPF_ASCENDING]))
    call relax(serial, lo, hi)
    call check_holds(x, flat(serial(1:n, 1:m)), 'Gauss-Seidel')
    t = made([n, m], '(*, BLOCK)')
    call hpf_loop_run(hpf_loop(forward_kernel, &
                               [hpf_updates(x, '(0, 0:1)'), hpf_scratch_at(t, '(0, -1:0)')], &
                               order=[0, HPF_ASCENDING], back=backward_kernel))
    allocate (factors(n, 0:m), source=0)
    call forward(serial, factors, lo, hi)
    call backward(serial, factors, lo, hi)
    call check_holds(x, flat(serial(1:n, 1:m)), 'there and back')
    call hpf_loop_run(hpf_loop(relax_kernel, [hpf_updates(x, 'star(1)')], order=[0, 1]), stat, &
                      message)
    call check(stat == HPF_ERR_ARG .and. index(message, '1st dimension an order') > 0, &
               'an order that leaves a dependence out')
    deallocate (serial, factors)
  end subroutine

  subroutine test_colours()
    type(hpf_array) :: x
    integer, pointer :: serial(:, :)
    integer(hpf_index) :: colour, i, j
    call start(x, serial, '(BLOCK, BLOCK)')
    call hpf_loop_run(hpf_loop(relax_kernel, [hpf_updates(x, 'star(1)')], colours='mod(i+j, 2)'))
    do colour = 0, 1
      do j = 1, m
        do i = 1, n
          if (mod(i + j, 2_hpf_index) == colour) call relax(serial, [i, j], [i, j])
        end do
      end do
    end do
    call check_holds(x, flat(serial(1:n, 1:m)), 'red and black')
    deallocate (serial)
  end subroutine

  subroutine combine(box) bind(C)
    type(hpf_box), intent(in) :: box
    integer, pointer :: c(:, :), t(:, :), x(:), b(:, :)
    integer(hpf_index) :: i, j
    call hpf_box_pointer(box, 1, c)
    call hpf_box_pointer(box, 2, t)
    call hpf_box_pointer(box, 3, x)
    call hpf_box_pointer(box, 4, b)
    do j = box%lo(2), box%hi(2)
      do i = box%lo(1), box%hi(1)
        c(i, j) = t(j, i) * x((j + 1) / 2) + b(i, j + 1)
      end do
    end do
  end subroutine

  subroutine test_subscripts()
    type(hpf_array) :: c, t, x, b
    c = made([6, 8], '(*, BLOCK)')
    t = made([8, 6], '(*, CYCLIC)', counting(48))
    x = made([4], '(BLOCK)', counting(4))
    b = made([6, 8], '(*, BLOCK)', counting(48))
    ! A text longer than a name may be.
    call hpf_loop_run(hpf_loop(combine, [hpf_writes(c), hpf_reads(t, repeat('[j, i] ', 100)), &
                                         hpf_reads(x, '[(j+1)/2]'), hpf_reads(b, 'wrap (0, 1)')]))
    call check_holds(c, flat(transpose(reshape(counting(48), [8, 6])) * &
                             spread([1, 1, 2, 2, 3, 3, 4, 4], 1, 6) + &
                             cshift(reshape(counting(48), [6, 8]), 1, 2)), 'subscripts and a wrap')
  end subroutine

  subroutine take_below(box) bind(C)
    type(hpf_box), intent(in) :: box
    integer, pointer :: next(:, :), v(:, :)
    call hpf_box_pointer(box, 1, next)
    call hpf_box_pointer(box, 2, v)
    next(:, box%lo(1):box%hi(1)) = v(:, box%lo(1) - 1:box%hi(1) - 1)
  end subroutine

  subroutine test_rules_of_components()
    type(hpf_array) :: next, v, line
    line = made([8], '(BLOCK)')
    next = made([3, 8], '(*, BLOCK)')
    v = made([3, 8], '(*, BLOCK)', counting(24), shadow=[0, 1])
    call hpf_array_set_boundary(v, HPF_MIRROR_FACE, dim=2)
    call hpf_array_set_boundary(v, HPF_MIRROR_FACE, dim=2, negate=.true., &
                                section=[hpf_range(2, 2), hpf_range(1, 8)])
    call hpf_array_set_boundary(v, HPF_CONSTANT, dim=2, value=77, &
                                section=[hpf_range(3, 3), hpf_range(1, 8)])
    call hpf_loop_run(hpf_loop(take_below, [hpf_writes(next, '[:, i]'), hpf_reads(v, '[:, i-1]')], &
                               home=hpf_array_map(line)))
    call check_holds(next, [1, -2, 77, counting(21)], 'a rule for each component')
  end subroutine
end module
