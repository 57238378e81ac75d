! Arrays in files: see hpfrt/file.h. Without `owner`, an attribute belongs to the file.
! A section of a stored array counts from 1.
module hpfrt_files
  use hpfrt_support
  use mpi_f08, only: MPI_Info
  implicit none
  private
  public :: hpf_file, hpf_file_create, hpf_file_open, hpf_file_close, hpf_file_discard, &
      hpf_file_write, hpf_file_read, hpf_file_inquire, hpf_file_write_attribute, &
      hpf_file_read_attribute, hpf_file_write_text, hpf_file_read_text, hpf_save, hpf_load, &
      hpf_file_hints, hpf_file_update, hpf_file_define, hpf_file_write_section, hpf_file_list

  type :: hpf_file
    type(c_ptr) :: handle = c_null_ptr
  end type

  interface hpf_file_hints
    module procedure hints_mpi, hints_mpi_f08
  end interface

contains

  subroutine hints_mpi(context, info, stat, errmsg)
    type(hpf_context), intent(in) :: context
    integer, intent(in) :: info
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_file_hints_fint(context%handle, info), stat, errmsg)
  end subroutine

  subroutine hints_mpi_f08(context, info, stat, errmsg)
    type(hpf_context), intent(in) :: context
    type(MPI_Info), intent(in) :: info
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call hints_mpi(context, info%MPI_VAL, stat, errmsg)
  end subroutine

  function file_options(format, no_xdmf, origin, spacing, compression) result(options)
    integer, intent(in), optional :: format, compression
    logical, intent(in), optional :: no_xdmf
    real(c_double), intent(in), optional :: origin(3), spacing(3)
    type(c_file_options) :: options
    options = hpf_file_options_zero
    options%format = given_or(format, HPF_FILE_BY_NAME)
    options%no_xdmf = flag(no_xdmf)
    options%compression = given_or(compression, 0)
    if (present(origin)) options%origin = origin
    if (present(spacing)) options%spacing = spacing
  end function

  subroutine hpf_file_create(context, path, file, format, no_xdmf, origin, spacing, stat, errmsg, &
      compression)
    type(hpf_context), intent(in) :: context
    character(*), intent(in) :: path
    type(hpf_file), intent(out) :: file
    integer, intent(in), optional :: format, compression
    logical, intent(in), optional :: no_xdmf
    real(c_double), intent(in), optional :: origin(3), spacing(3)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_file_create(context%handle, c_text(path), &
        file_options(format, no_xdmf, origin, spacing, compression), file%handle), stat, errmsg)
  end subroutine

  subroutine hpf_file_update(context, path, file, format, no_xdmf, origin, spacing, stat, errmsg, &
      compression)
    type(hpf_context), intent(in) :: context
    character(*), intent(in) :: path
    type(hpf_file), intent(out) :: file
    integer, intent(in), optional :: format, compression
    logical, intent(in), optional :: no_xdmf
    real(c_double), intent(in), optional :: origin(3), spacing(3)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_file_update(context%handle, c_text(path), &
        file_options(format, no_xdmf, origin, spacing, compression), file%handle), stat, errmsg)
  end subroutine

  subroutine hpf_file_open(context, path, file, stat, errmsg)
    type(hpf_context), intent(in) :: context
    character(*), intent(in) :: path
    type(hpf_file), intent(out) :: file
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_file_open(context%handle, c_text(path), file%handle), stat, errmsg)
  end subroutine

  subroutine hpf_file_close(file, stat, errmsg)
    type(hpf_file), intent(inout) :: file
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_file_close(file%handle), stat, errmsg)
  end subroutine

  subroutine hpf_file_discard(file, stat, errmsg)
    type(hpf_file), intent(inout) :: file
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_file_discard(file%handle), stat, errmsg)
  end subroutine

  subroutine hpf_file_write(file, src, name, from, stat, errmsg)
    type(hpf_file), intent(in) :: file
    type(hpf_array), intent(in) :: src
    character(*), intent(in), optional :: name
    type(hpf_range), intent(in), optional :: from(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    character(:), allocatable :: kept_name
    o = outcome('hpf_file_write')
    call keep_text(name, kept_name)
    call check_section(o, 'from', from, ndims_of(src))
    if (ok(o)) o%status = c_file_write(file%handle, kept_name, src%handle, from)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_file_define(file, extent, type, name, order, element_size, stat, errmsg)
    type(hpf_file), intent(in) :: file
    integer, intent(in) :: extent(:), type
    character(*), intent(in), optional :: name
    integer, intent(in), optional :: order, element_size
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(hpf_stored_array) :: stored
    character(:), allocatable :: kept_name
    stored = hpf_stored_array_zero
    stored%ndims = size(extent)
    if (size(extent) <= HPF_MAX_DIMS) stored%extent(:size(extent)) = extent
    stored%type = type
    stored%order = given_or(order, HPF_FIRST_FASTEST)
    stored%element_size = given_or(element_size, 0)
    call keep_text(name, kept_name)
    call finish(c_file_define(file%handle, kept_name, stored), stat, errmsg)
  end subroutine

  ! Check its length, which C cannot, and count its indices from 0.
  subroutine take_stored_section(o, what, section, file, name, kept)
    type(outcome), intent(inout) :: o
    character(*), intent(in) :: what
    type(hpf_range), intent(in) :: section(:)
    type(hpf_file), intent(in) :: file
    character(*), intent(in), optional :: name
    type(hpf_range), intent(out) :: kept(HPF_MAX_DIMS)
    type(hpf_stored_array) :: stored
    kept = HPF_ALL
    if (ok(o)) o%status = c_file_inquire(file%handle, name, stored)
    if (ok(o)) call check_count(o, what, size(section, kind=hpf_index), int(stored%ndims, hpf_index))
    if (.not. ok(o)) return
    kept(:size(section)) = section
    where (kept%lo /= HPF_ALL%lo .and. kept%lo /= HPF_ALL%hi) kept%lo = kept%lo - 1
    where (kept%hi /= HPF_ALL%lo .and. kept%hi /= HPF_ALL%hi) kept%hi = kept%hi - 1
  end subroutine

  subroutine hpf_file_write_section(file, src, to, name, from, stored_order, stat, errmsg)
    type(hpf_file), intent(in) :: file
    type(hpf_array), intent(in) :: src
    type(hpf_range), intent(in) :: to(:)
    character(*), intent(in), optional :: name
    type(hpf_range), intent(in), optional :: from(:)
    integer, intent(in), optional :: stored_order
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(hpf_range) :: kept_to(HPF_MAX_DIMS)
    character(:), allocatable :: kept_name
    o = outcome('hpf_file_write_section')
    call keep_text(name, kept_name)
    call check_section(o, 'from', from, ndims_of(src))
    call take_stored_section(o, 'to', to, file, kept_name, kept_to)
    if (ok(o)) o%status = c_file_write_section(file%handle, kept_name, kept_to, src%handle, from, &
        stored_order)
    call finish(o%status, stat, errmsg)
  end subroutine

  ! A .npy file's array has a blank name. Names that are too short are HPF_ERR_LIMIT.
  subroutine hpf_file_list(file, names, stat, errmsg)
    type(hpf_file), intent(in) :: file
    character(*), allocatable, intent(out) :: names(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    integer(hpf_index) :: count, n
    o = outcome('hpf_file_list')
    count = 0
    o%status = c_file_list(file%handle, count)
    allocate (names(count))
    do n = 1, count
      call take_name(text_at(c_file_listed(file%handle, n - 1)))
    end do
    call finish(o%status, stat, errmsg)
  contains
    subroutine take_name(name)
      character(*), intent(in) :: name
      names(n) = name
      if (len(name) > len(names)) call refuse(o, HPF_ERR_LIMIT, &
          "'"//name//"' needs "//decimal(len(name, hpf_index))//' characters')
    end subroutine
  end subroutine

  subroutine hpf_file_read(dst, file, name, to, convert, stat, errmsg, stored_order, from)
    type(hpf_array), intent(in) :: dst
    type(hpf_file), intent(in) :: file
    character(*), intent(in), optional :: name
    type(hpf_range), intent(in), optional :: to(:), from(:)
    logical, intent(in), optional :: convert
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: stored_order
    type(outcome) :: o
    type(c_read_options) :: options
    integer(c_int), target :: order
    type(hpf_range), target :: kept_from(HPF_MAX_DIMS)
    character(:), allocatable :: kept_name
    o = outcome('hpf_file_read')
    options = hpf_read_options_zero
    options%convert = flag(convert)
    if (present(stored_order)) then
      order = stored_order
      options%stored_order = c_loc(order)
    end if
    call keep_text(name, kept_name)
    call check_section(o, 'to', to, ndims_of(dst))
    if (present(from)) then
      call take_stored_section(o, 'from', from, file, kept_name, kept_from)
      options%from = c_loc(kept_from)
    end if
    if (ok(o)) o%status = c_file_read(dst%handle, to, file%handle, kept_name, options)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_file_inquire(file, stored, name, stat, errmsg)
    type(hpf_file), intent(in) :: file
    type(hpf_stored_array), intent(out) :: stored
    character(*), intent(in), optional :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: kept_name
    call keep_text(name, kept_name)
    call finish(c_file_inquire(file%handle, kept_name, stored), stat, errmsg)
  end subroutine

  subroutine hpf_file_write_attribute(file, name, values, owner, stat, errmsg)
    type(hpf_file), intent(in) :: file
    character(*), intent(in) :: name
    type(*), intent(in), target :: values(..)
    character(*), intent(in), optional :: owner
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: kept_owner
    type(dense_buffer), target :: dense
    call keep_text(owner, kept_owner)
    call open_buffer(values, dense)
    call finish(c_file_write_attribute(file%handle, kept_owner, c_text(name), dense%of%type, &
        dense%of%count, dense%address), stat, errmsg)
  end subroutine

  subroutine hpf_file_read_attribute(file, name, values, owner, stat, errmsg)
    type(hpf_file), intent(in) :: file
    character(*), intent(in) :: name
    type(*), intent(inout), target :: values(..)
    character(*), intent(in), optional :: owner
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: kept_owner
    type(dense_buffer), target :: dense
    call keep_text(owner, kept_owner)
    call open_buffer(values, dense)
    call finish(c_file_read_attribute(file%handle, kept_owner, c_text(name), dense%of%type, &
        dense%of%count, dense%address), stat, errmsg)
    call close_buffer(dense)
  end subroutine

  subroutine hpf_file_write_text(file, name, text, owner, stat, errmsg)
    type(hpf_file), intent(in) :: file
    character(*), intent(in) :: name, text
    character(*), intent(in), optional :: owner
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: kept_owner
    call keep_text(owner, kept_owner)
    call finish(c_file_write_text(file%handle, kept_owner, c_text(name), c_text(text)), stat, &
        errmsg)
  end subroutine

  ! `text` is padded with blanks. One that is too short is HPF_ERR_LIMIT.
  subroutine hpf_file_read_text(file, name, text, owner, stat, errmsg)
    type(hpf_file), intent(in) :: file
    character(*), intent(in) :: name
    character(*), intent(out) :: text
    character(*), intent(in), optional :: owner
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: kept_owner, ended
    call keep_text(owner, kept_owner)
    ended = repeat(c_null_char, len(text) + 1)
    call finish(c_file_read_text(file%handle, kept_owner, c_text(name), len(ended, c_size_t), &
        ended), stat, errmsg)
    text = ended(:index(ended, c_null_char) - 1)
  end subroutine

  subroutine hpf_save(path, src, from, stat, errmsg)
    character(*), intent(in) :: path
    type(hpf_array), intent(in) :: src
    type(hpf_range), intent(in), optional :: from(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    o = outcome('hpf_save')
    call check_section(o, 'from', from, ndims_of(src))
    if (ok(o)) o%status = c_save(c_text(path), src%handle, from)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_load(dst, path, to, convert, stat, errmsg)
    type(hpf_array), intent(in) :: dst
    character(*), intent(in) :: path
    type(hpf_range), intent(in), optional :: to(:)
    logical, intent(in), optional :: convert
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    o = outcome('hpf_load')
    call check_section(o, 'to', to, ndims_of(dst))
    if (ok(o)) o%status = c_load(dst%handle, to, c_text(path), &
        c_read_options(flag(convert), c_null_ptr, c_null_ptr, 0))
    call finish(o%status, stat, errmsg)
  end subroutine
end module
