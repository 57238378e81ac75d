! Loops whose reductions have a location or the caller's operation, maxima of NaNs, and
! cells beyond the bounds.
module extremes_suite
  use, intrinsic :: ieee_arithmetic
  use checks
  implicit none

  type, bind(C) :: limit
    integer(c_int64_t) :: step, cell
  end type

contains

  subroutine keep_least(earlier, later, argument) bind(C)
    type(limit), intent(inout) :: earlier
    type(limit), intent(in) :: later
    type(c_ptr), value :: argument
    if (c_associated(argument)) return
    if (later%step < earlier%step .or. (later%step == earlier%step .and. later%cell < &
        earlier%cell)) earlier = later
  end subroutine

  subroutine survey(box) bind(C)
    type(hpf_box), intent(in) :: box
    integer, pointer :: u(:, :)
    integer(hpf_index) :: i, j
    call hpf_box_pointer(box, 1, u)
    if (.not. hpf_partial_locates(box, 1)) call hpf_box_abort(box, 'no location')
    do j = box%lo(2), box%hi(2)
      call hpf_partial_add(box, 1, u(box%lo(1):box%hi(1), j), count=int(box%hi(1) - box%lo(1) + &
          1), at=[box%lo(1), j])
      do i = box%lo(1), box%hi(1)
        call hpf_partial_add(box, 2, u(i, j), at=[i, j])
        call hpf_partial_add(box, 3, limit(u(i, j), 100 * j + i))
      end do
    end do
  end subroutine

  subroutine find_residual(box) bind(C)
    type(hpf_box), intent(in) :: box
    real(real64), pointer :: r(:)
    real(real64) :: most
    integer(hpf_index) :: i
    call hpf_box_pointer(box, 1, r)
    call hpf_partial_init(box, 1, HPF_MAX, most)
    do i = box%lo(1), box%hi(1)
      if (abs(r(i)) > most) most = abs(r(i))
    end do
    call hpf_partial_add(box, 1, most)
  end subroutine

  subroutine test_extremes()
    type(hpf_array) :: u, r
    type(hpf_operation), target :: least
    type(limit), target :: found
    integer, target :: top, bottom
    integer(hpf_index), target :: top_at(2), bottom_at(2)
    integer :: values(9, 8), k
    real(real64), target :: residual
    values = reshape([(modulo(5 * k, 11), k=1, size(values))], shape(values))
    u = made(shape(values), '(BLOCK, BLOCK)', flat(values))
    least = hpf_operation(keep_least, limit(huge(k), 0))
    call hpf_loop_run(hpf_loop(survey, [hpf_reads(u)], [hpf_into(top, HPF_MAX, top_at), &
        hpf_into(bottom, HPF_MIN, bottom_at, HPF_LOCATE_LAST), hpf_into(found, least)]))
    call check(top == 10 .and. all(top_at == maxloc(values)), 'FIRSTMAX')
    call check(bottom == 0 .and. all(bottom_at == minloc(values, back=.true.)), 'LASTMIN')
    call check(found%step == 0 .and. found%cell == sum([1, 100] * minloc(values)), 'an operation')

    r = made([12], '(BLOCK)', type=HPF_DOUBLE)
    call hpf_fill(r, ieee_value(residual, ieee_quiet_nan))
    call hpf_reduce(r, HPF_MAX, residual)
    call check(ieee_is_nan(residual), 'MAXVAL of NaNs')
    residual = 0
    call hpf_loop_run(hpf_loop(find_residual, [hpf_reads(r)], [hpf_into(residual, HPF_MAX)]))
    call check(ieee_is_nan(residual), 'the maximum of a loop over NaNs')
  end subroutine

  ! The ones beyond the bounds survive a remap, and a mirror then takes them to the ends.
  subroutine test_cells_beyond_bounds()
    type(hpf_array) :: a, other
    a = made([6], '(BLOCK)', counting(6), shadow=[1])
    other = made([6], '(*)')
    call hpf_fill_shadow(a, 1)
    call hpf_realign(a, hpf_array_map(other))
    call hpf_array_set_boundary(a, HPF_MIRROR_FACE)
    call hpf_reduce_shadow(a, HPF_SUM)
    call check_holds(a, [2, 2, 3, 4, 5, 7], 'deposits beyond a mirror, after a remap')
  end subroutine
end module
