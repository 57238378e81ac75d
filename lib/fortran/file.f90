! Arrays in files: see hpfrt/file.h. Without `owner`, an attribute belongs to the file.
module hpfrt_files
  use hpfrt_support
  implicit none
  private
  public :: hpf_file, hpf_file_create, hpf_file_open, hpf_file_close, hpf_file_discard, &
      hpf_file_write, hpf_file_read, hpf_file_inquire, hpf_file_write_attribute, &
      hpf_file_read_attribute, hpf_file_write_text, hpf_file_read_text, hpf_save, hpf_load

  type :: hpf_file
    type(c_ptr) :: handle = c_null_ptr
  end type

contains

  subroutine hpf_file_create(context, path, file, format, no_xdmf, origin, spacing, stat, errmsg)
    type(hpf_context), intent(in) :: context
    character(*), intent(in) :: path
    type(hpf_file), intent(out) :: file
    integer, intent(in), optional :: format
    logical, intent(in), optional :: no_xdmf
    real(c_double), intent(in), optional :: origin(3), spacing(3)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(c_file_options) :: options
    options = c_file_options(given_or(format, HPF_FILE_BY_NAME), flag(no_xdmf), 0, 0, 0)
    if (present(origin)) options%origin = origin
    if (present(spacing)) options%spacing = spacing
    call finish(c_file_create(context%handle, c_text(path), options, file%handle), stat, errmsg)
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

  subroutine hpf_file_read(dst, file, name, to, convert, stat, errmsg, stored_order)
    type(hpf_array), intent(in) :: dst
    type(hpf_file), intent(in) :: file
    character(*), intent(in), optional :: name
    type(hpf_range), intent(in), optional :: to(:)
    logical, intent(in), optional :: convert
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: stored_order
    type(outcome) :: o
    type(c_read_options) :: options
    integer(c_int), target :: order
    character(:), allocatable :: kept_name
    o = outcome('hpf_file_read')
    options = c_read_options(flag(convert), c_null_ptr, 0)
    if (present(stored_order)) then
      order = stored_order
      options%stored_order = c_loc(order)
    end if
    call keep_text(name, kept_name)
    call check_section(o, 'to', to, ndims_of(dst))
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
        c_read_options(flag(convert), c_null_ptr, 0))
    call finish(o%status, stat, errmsg)
  end subroutine
end module
