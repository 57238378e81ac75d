! The axes of a grid: see hpfrt_solve/grid.h.
module hpfrt_solve_grids
  use hpfrt_support
  use hpfrt_solve_raw
  implicit none
  private
  public :: hpf_grid_axis, take_axes

  type :: hpf_grid_axis
    integer :: lower = HPF_WRAPPED, upper = HPF_WRAPPED
    integer :: centring = HPF_CELL_CENTRED
    real(c_double) :: spacing = 0
    real(c_double), allocatable :: nodes(:)
  end type

contains

  ! The axes for C, which point into `axes`. If those are absent, all are periodic.
  subroutine take_axes(o, axes, array, taken)
    type(outcome), intent(inout) :: o
    type(hpf_grid_axis), intent(in), optional, target :: axes(:)
    type(hpf_array), intent(in) :: array
    type(c_grid_axis), intent(out) :: taken(HPF_GRID_DIMS)
    type(hpf_map_info) :: info
    integer(hpf_index) :: nodes
    integer :: d
    taken = hpf_grid_axis_zero
    if (.not. present(axes)) return
    info = c_map_inquire(c_array_map(array%handle))
    call check_list(o, 'axes', size(axes), info%ndims)
    do d = 1, min(size(axes), info%ndims, HPF_GRID_DIMS)
      taken(d)%lower = axes(d)%lower
      taken(d)%upper = axes(d)%upper
      taken(d)%centring = axes(d)%centring
      taken(d)%spacing = axes(d)%spacing
      if (.not. allocated(axes(d)%nodes)) cycle
      nodes = info%bounds(d)%hi - info%bounds(d)%lo + 2
      if (axes(d)%centring == HPF_NODE_CENTRED .and. axes(d)%lower /= HPF_WRAPPED) &
          nodes = nodes - 1 + count([axes(d)%lower, axes(d)%upper] == HPF_DIRICHLET)
      call check_count(o, 'nodes', size(axes(d)%nodes, kind=hpf_index), nodes)
      if (ok(o)) taken(d)%nodes = c_loc(axes(d)%nodes)
    end do
  end subroutine
end module
