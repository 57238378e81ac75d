! Folds, and cells that the program sets beyond a bound.
module boundaries_suite
  use checks
  implicit none
  private
  public :: test_folds, test_preset_cells

  integer, parameter :: m = 8, n = 4

contains

  subroutine test_folds()
    type(hpf_array) :: v
    integer, pointer :: p(:, :)
    integer :: values(m, n), i, first, last
    values = reshape(counting(m * n), shape(values))
    v = made([m, n], '(BLOCK, *)', flat(values), shadow=[1, 1])
    call hpf_array_set_boundary(v, HPF_PERIODIC, dim=1)
    call hpf_array_set_boundary(v, HPF_FOLD_FACE, dim=2, side=HPF_UPPER_SIDE, negate=.true.)
    call hpf_array_set_boundary(v, HPF_FOLD_NODE, dim=2, side=HPF_LOWER_SIDE, fold_dim=1, &
                                fold_shift=1)
    call hpf_boundary_fill(v)
    call hpf_array_pointer(v, p)
    first = lbound(p, 1)
    last = ubound(p, 1)
    call check(all(p(:, n + 1) == [(-values(modulo(m - i, m) + 1, n), i=first, last)]), 'a fold')
    call check(all(p(:, 0) == [(values(modulo(m + 1 - i, m) + 1, 2), i=first, last)]), &
               'a shifted fold')
    call hpf_array_set_boundary(v, HPF_FOLD_FACE, dim=2, fold_dim=2, stat=stat, errmsg=message)
    call check_refused(HPF_ERR_ARG, 'must name another')
  end subroutine

  subroutine test_preset_cells()
    type(hpf_array) :: a
    integer, pointer :: p(:, :)
    integer :: i, j
    a = made([n, m], '(*, BLOCK)', shadow=[1, 1])
    call hpf_array_set_boundary(a, HPF_PRESET, dim=1)
    call hpf_array_pointer(a, p)
    do j = int(hpf_first(a, 2)), int(hpf_last(a, 2))
      p(:, j) = [(100 + 10 * i + j, i=0, n + 1)]
    end do
    call hpf_reflect(a)
    call check(all([((p(i, j) == 100 + 10 * i + j, i=0, n + 1), &
                     j=max(lbound(p, 2), 1), min(ubound(p, 2), m))]), 'preset cells in the corners')
  end subroutine
end module
