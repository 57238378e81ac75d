! Multigrid and the Krylov methods through `use hpfrt_solve`, on a mode of a grid with walls.
module iterative_operators
  use, intrinsic :: iso_fortran_env, only: real64
  use hpfrt
  implicit none
  integer :: preconditioned = 0
contains
  subroutine difference(box) bind(C)
    type(hpf_box), intent(in) :: box
    real(real64), pointer :: image(:, :), u(:, :)
    integer(hpf_index) :: i, j
    call hpf_box_pointer(box, 1, image)
    call hpf_box_pointer(box, 2, u)
    do j = box%lo(2), box%hi(2)
      do i = box%lo(1), box%hi(1)
        image(i, j) = u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j)
      end do
    end do
  end subroutine

  subroutine laplacian(out, in)
    type(hpf_array), intent(in) :: out, in
    call hpf_loop_run(hpf_loop(difference, [hpf_writes(out), hpf_reads(in, at='star(1)')]))
  end subroutine

  subroutine copy(out, in)
    type(hpf_array), intent(in) :: out, in
    preconditioned = preconditioned + 1
    call hpf_assign(out, in)
  end subroutine
end module

program iterative
  use mpi_f08
  use hpfrt_solve
  use iterative_operators
  implicit none
  integer, parameter :: n = 12
  real(real64), parameter :: pi = acos(-1.0_real64)
  real(real64), parameter :: eigenvalue = 2 * cos(pi / n) + 2 * cos(2 * pi / n) - 4
  type(hpf_context) :: context
  type(hpf_map) :: map
  type(hpf_array) :: u, f, beta
  type(hpf_multigrid) :: multigrid
  type(hpf_krylov) :: krylov
  type(hpf_iteration_result) :: result
  type(hpf_multigrid_info) :: level
  real(real64) :: mode(n, n)
  character(200) :: message
  integer :: i, j, stat

  call MPI_Init()
  call hpf_init(MPI_COMM_WORLD, context)
  call hpf_map_create(context, [n, n], '(*, BLOCK)', map)
  call hpf_array_create(map, HPF_DOUBLE, u, shadow=[1, 1])
  call hpf_array_create(map, HPF_DOUBLE, f)
  call hpf_array_create(map, HPF_DOUBLE, beta)
  call hpf_array_set_boundary(u, HPF_MIRROR_FACE, dim=1)
  call hpf_array_set_boundary(u, HPF_PERIODIC, dim=2)
  mode = reshape([((cos(pi * (i - 0.5_real64) / n) * sin(2 * pi * j / n), i=1, n), j=1, n)], [n, n])
  call hpf_split(f, mode + 3)
  call hpf_fill(beta, 2.0_real64)

  call hpf_multigrid_create(u, multigrid, beta=beta, least_points=8, &
      axes=[hpf_grid_axis(HPF_NEUMANN, HPF_NEUMANN), hpf_grid_axis()])
  level = hpf_multigrid_inquire(multigrid, 2)
  call require(level%levels == 5 .and. all(level%extent(:2) == n / 2), 'the levels')
  call hpf_multigrid_solve(multigrid, u, f, result=result)
  call require(result%singular .and. abs(result%mean - 3) < 1e-13, 'the mean')
  call expect(mode / (2 * eigenvalue), 'multigrid')
  call hpf_multigrid_update(multigrid, beta_on_faces=[beta, beta], shift=1.0_real64, shifts=beta)
  call hpf_multigrid_solve(multigrid, u, f, tolerance=1e-12_real64)
  call expect(mode / (2 * eigenvalue - 3) - 1, 'multigrid with a shift')
  call hpf_multigrid_solve(multigrid, u, f, most_iterations=1, from_zero=.true., stat=stat, &
      errmsg=message)
  call require(stat == HPF_ERR_NUMERIC .and. index(message, 'no convergence') > 0, 'the error')

  call hpf_multigrid_update(multigrid)
  call hpf_krylov_create(u, laplacian, krylov, multigrid=multigrid)
  call hpf_krylov_solve(krylov, u, f, result=result)
  call require(result%singular .and. result%iterations <= 9, 'the result of CG')
  call expect(mode / eigenvalue, 'CG')
  call hpf_krylov_destroy(krylov)
  call hpf_multigrid_destroy(multigrid)

  call hpf_krylov_create(u, laplacian, krylov, method=7, stat=stat)
  call require(stat == HPF_ERR_ARG, 'an unknown method')
  call hpf_krylov_create(u, laplacian, krylov, method=HPF_BICGSTAB, precondition=copy)
  call hpf_krylov_solve(krylov, u, f, absolute_tolerance=1e-9_real64, from_zero=.true.)
  call require(preconditioned > 0, 'the preconditioner')
  call expect(mode / eigenvalue, 'BiCGStab')
  call hpf_finalize(context)
  call MPI_Finalize()

contains

  subroutine require(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) error stop 'wrong: '//what
  end subroutine

  subroutine expect(values, what)
    real(real64), intent(in) :: values(n, n)
    character(*), intent(in) :: what
    real(real64) :: found(n, n)
    call hpf_join(found, u)
    call require(all(abs(found - values) < 1e-8), what)
  end subroutine
end program
