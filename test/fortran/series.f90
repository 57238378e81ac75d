! Series, and parts of files.
module series_suite
  use checks
  use mpi_f08
  implicit none

contains

  subroutine describe(series)
    type(hpf_series), intent(in) :: series
    call hpf_series_axis(series, 'x', 4, origin=1.0_real64, spacing=2.0_real64, units='m')
    call hpf_series_axis(series, 'y', 2, faces=[0.0_real64, 1.0_real64, 5.0_real64])
    call hpf_series_axis(series, 'band', 2, points=[3.0_real64, 8.0_real64])
    call hpf_series_field(series, 'u', 'x_lower, y', type=HPF_DOUBLE, long_name='speed', &
        from=[HPF_ALL, hpf_range(2, 3)])
    call hpf_series_field(series, 'v', ' x,y_face ', units='m/s')
    call hpf_series_vector(series, 'velocity', 'u, v')
    call hpf_series_text(series, 'units', 's', owner='time')
  end subroutine

  subroutine test_series(folder)
    character(*), intent(in) :: folder
    type(hpf_series) :: series
    type(hpf_file) :: file
    type(hpf_array) :: a, b, line
    character(8), allocatable :: names(:)
    character(3), allocatable :: short(:)
    character(8) :: text
    a = made([4, 3], '(*, BLOCK)', counting(12))
    call hpf_series_create(world, folder//'/run.nc', series)
    call hpf_series_axis(series, 'x', 4, faces=[0.0_real64], stat=stat, errmsg=message)
    call check_refused(HPF_ERR_SHAPE, 'faces has 1 elements, not 5')
    call describe(series)
    call hpf_series_field(series, 'w', 'x y', from=[HPF_ALL], stat=stat, errmsg=message)
    call check_refused(HPF_ERR_SHAPE, 'from has 1 elements, not 2')
    call hpf_series_scalar(series, 'step', 7.0_real64)
    call hpf_series_write(series, 1.0_real64, [a, a])
    call hpf_series_close(series)

    b = made([4, 3], '(CYCLIC, *)', -counting(12))
    call hpf_series_append(world, folder//'/run.nc', huge(1.0_real64), series)
    call describe(series)
    call hpf_series_scalar(series, 'step', 8.0_real64)
    call hpf_series_write(series, 2.0_real64, [a, b])
    call hpf_series_close(series)

    call hpf_file_open(world, folder//'/run.nc', file)
    call hpf_file_list(file, short, stat=stat, errmsg=message)
    call check_refused(HPF_ERR_LIMIT, "'x_face' needs 6 characters")
    call hpf_file_list(file, names)
    call check(size(names) == 10 .and. names(size(names)) == 'time', 'the list of a series')
    call hpf_file_read(a, file, 'v', from=[HPF_ALL, HPF_ALL, hpf_range(2, 2)])
    call check_holds(a, -counting(12), 'the second record')
    call hpf_file_read(a, file, 'v', from=[HPF_ALL, HPF_ALL], stat=stat, errmsg=message)
    call check_refused(HPF_ERR_SHAPE, 'from has 2 elements, not 3')
    line = made([2], '(BLOCK)')
    call hpf_file_read(line, file, 'u', convert=.true., &
        from=[hpf_range(1, 1), HPF_ALL, hpf_range(1, 1)])
    call check_holds(line, [5, 9], 'a section of a field')
    call hpf_file_read(line, file, 'step', convert=.true.)
    call check_holds(line, [7, 8], 'scalars')
    call hpf_file_read(line, file, 'x', convert=.true., from=[hpf_range(2, 4, 2)])
    call check_holds(line, [4, 8], 'coordinates')
    call hpf_file_read_text(file, 'long_name', text, owner='u')
    call check(text == 'speed', 'a long name')
    call hpf_file_close(file)
  end subroutine

  subroutine test_parts_of_files(folder)
    character(*), intent(in) :: folder
    type(hpf_file) :: file
    type(hpf_array) :: column, whole
    type(MPI_Info) :: info
    call MPI_Info_create(info)
    call MPI_Info_set(info, 'cb_buffer_size', '1')
    call hpf_file_hints(world, info, stat=stat, errmsg=message)
    call check_refused(HPF_ERR_ARG, 'cb_buffer_size')
    call MPI_Info_free(info)
    call hpf_file_hints(world, MPI_INFO_NULL%MPI_VAL)

    column = made([3], '(BLOCK)', counting(3))
    whole = made([3, 2], '(BLOCK, *)')
    call hpf_file_create(world, folder//'/levels.npy', file)
    call hpf_file_define(file, [3, 2], HPF_INT32)
    call hpf_file_close(file)
    call hpf_file_update(world, folder//'/levels.npy', file)
    call hpf_file_write_section(file, column, [HPF_ALL, hpf_range(2, 2)])
    call hpf_file_close(file)
    call hpf_load(whole, folder//'/levels.npy')
    call check_holds(whole, [0, 0, 0, 1, 2, 3], 'a section of a stored array')
    call hpf_file_create(world, folder//'/levels.npy', file, compression=1, stat=stat, &
        errmsg=message)
    call check_refused(HPF_ERR_UNSUPPORTED, 'no compression')
  end subroutine
end module
