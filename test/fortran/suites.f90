! suites FOLDER: every suite, with its files in FOLDER. The options make calls that must abort.
program suites
  use storage_suite
  use moves_suite
  use sums_suite
  use loops_suite
  use kernels_suite
  use extremes_suite
  use logicals_suite
  use boundaries_suite
  use solvers_suite
  use series_suite
  implicit none
  character(1000) :: argument
  type(hpf_context) :: alone
  integer, target :: matrix(2, 2)
  integer :: threading

  call MPI_Init_thread(MPI_THREAD_FUNNELED, threading)
  call hpf_init(MPI_COMM_WORLD, world)
  me = hpf_context_rank(world)
  ranks = hpf_context_size(world)
  call get_command_argument(1, argument)
  select case (argument)
  case ('--without-stat')
    call hpf_fill(made([4], '(BLOCK)', type=HPF_DOUBLE), 1.0)
  case ('--into-a-row')
    call hpf_reduce_scalars(world, [hpf_into(matrix(2, :), HPF_SUM)])
  case ('--wrong-field')
    call take_integers_as_reals()
  case ('--wrong-partial')
    call add_an_integer_to_a_real()
  case default
    call run_all()
  end select
  call hpf_reduce_scalars(world, failed, HPF_SUM)
  if (me == 0) print '(a, i0)', 'ranks = ', ranks, 'passed = ', passed, 'failed = ', failed
  call hpf_finalize(world)
  call MPI_Finalize()
  if (failed > 0) stop 1

contains

  subroutine run_all()
    character(20) :: version
    call hpf_init(MPI_COMM_SELF%MPI_VAL, alone)
    call hpf_barrier(alone)
    call check(hpf_context_size(alone) == 1, 'an integer communicator')
    call hpf_finalize(alone)
    write (version, '(i0, 2(".", i0))') HPF_VERSION_MAJOR, HPF_VERSION_MINOR, HPF_VERSION_PATCH
    call check(hpf_version() == version, 'the version')
    call check(index(hpf_build_info(), 'version = ' // trim(version) // new_line('')) == 1, 'the build')
    call test_maps()
    call test_inquiry()
    call test_pointers()
    call test_types()
    call test_wrapping()
    call test_components()
    call test_remapping_and_tasks()
    call test_scalapack()
    call test_buffers()
    call test_elements()
    call test_intrinsics()
    call test_halos()
    call test_irregular()
    call test_files(trim(argument))
    call test_series(trim(argument))
    call test_parts_of_files(trim(argument))
    call test_reductions()
    call test_scalars_and_pending()
    call test_operations()
    call test_loops()
    call test_kernel_checks()
    call test_steps_and_denormals()
    call test_extremes()
    call test_cells_beyond_bounds()
    call test_logicals(trim(argument))
    call test_orders()
    call test_colours()
    call test_subscripts()
    call test_rules_of_components()
    call test_folds()
    call test_preset_cells()
    call test_stores_through_pointers()
    call test_views_and_growth()
    call test_sequences()
    call test_tiles()
    call test_deferred_loops()
  end subroutine
end program
