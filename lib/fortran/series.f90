! Fields with a record for each time: see hpfrt/series.h.
module hpfrt_series
  use hpfrt_support
  implicit none
  private
  public :: hpf_series, hpf_series_create, hpf_series_append, hpf_series_axis, hpf_series_field, &
      hpf_series_vector, hpf_series_text, hpf_series_scalar, hpf_series_write, hpf_series_close

  type :: hpf_series
    type(c_ptr) :: handle = c_null_ptr
  end type

contains

  subroutine hpf_series_create(context, path, series, stat, errmsg)
    type(hpf_context), intent(in) :: context
    character(*), intent(in) :: path
    type(hpf_series), intent(out) :: series
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_series_create(context%handle, c_text(path), series%handle), stat, errmsg)
  end subroutine

  subroutine hpf_series_append(context, path, time, series, stat, errmsg)
    type(hpf_context), intent(in) :: context
    character(*), intent(in) :: path
    real(c_double), intent(in) :: time
    type(hpf_series), intent(out) :: series
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_series_append(context%handle, c_text(path), time, series%handle), stat, errmsg)
  end subroutine

  ! C's address of an optional text, which lasts as long as `kept`.
  subroutine point_at_text(text, kept, address)
    character(*), intent(in), optional :: text
    character(:), allocatable, target, intent(out) :: kept
    type(c_ptr), intent(inout) :: address
    if (.not. present(text)) return
    kept = c_text(text)
    address = c_loc(kept)
  end subroutine

  subroutine hpf_series_axis(series, name, count, origin, spacing, faces, points, units, stat, &
      errmsg)
    type(hpf_series), intent(in) :: series
    character(*), intent(in) :: name
    integer, intent(in) :: count
    real(c_double), intent(in), optional :: origin, spacing, faces(:), points(:)
    character(*), intent(in), optional :: units
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_axis_options) :: options
    real(c_double), allocatable, target :: kept_faces(:), kept_points(:)
    character(:), allocatable, target :: kept_units
    o = outcome('hpf_series_axis')
    options = hpf_axis_options_zero
    if (present(origin)) options%origin = origin
    if (present(spacing)) options%spacing = spacing
    if (present(faces)) then
      call check_count(o, 'faces', size(faces, kind=hpf_index), count + 1_hpf_index)
      allocate (kept_faces, source=faces)
      if (size(faces) > 0) options%faces = c_loc(kept_faces)
    end if
    if (present(points)) then
      call check_count(o, 'points', size(points, kind=hpf_index), int(count, hpf_index))
      allocate (kept_points, source=points)
      if (size(points) > 0) options%points = c_loc(kept_points)
    end if
    call point_at_text(units, kept_units, options%units)
    if (ok(o)) o%status = c_series_axis(series%handle, c_text(name), int(count, hpf_index), options)
    call finish(o%status, stat, errmsg)
  end subroutine

  pure integer function count_words(list)
    character(*), intent(in) :: list
    character(*), parameter :: separators = ', '//achar(9)
    character(len(list) + 1) :: ended
    integer :: n
    ended = list
    count_words = count([(scan(ended(n:n), separators) < scan(ended(n + 1:n + 1), separators), &
        n=1, len(list))])
  end function

  subroutine hpf_series_field(series, name, dimensions, units, long_name, type, from, stat, errmsg)
    type(hpf_series), intent(in) :: series
    character(*), intent(in) :: name, dimensions
    character(*), intent(in), optional :: units, long_name
    integer, intent(in), optional :: type
    type(hpf_range), intent(in), optional :: from(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(outcome) :: o
    type(c_field_options) :: options
    type(hpf_range), allocatable, target :: kept_from(:)
    character(:), allocatable, target :: kept_units, kept_name
    o = outcome('hpf_series_field')
    options = hpf_field_options_zero
    options%type = given_or(type, 0)
    call point_at_text(units, kept_units, options%units)
    call point_at_text(long_name, kept_name, options%long_name)
    call check_section(o, 'from', from, count_words(dimensions))
    if (present(from)) then
      allocate (kept_from, source=from)
      if (size(from) > 0) options%from = c_loc(kept_from)
    end if
    if (ok(o)) o%status = c_series_field(series%handle, c_text(name), c_text(dimensions), options)
    call finish(o%status, stat, errmsg)
  end subroutine

  subroutine hpf_series_vector(series, name, components, stat, errmsg)
    type(hpf_series), intent(in) :: series
    character(*), intent(in) :: name, components
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_series_vector(series%handle, c_text(name), c_text(components)), stat, errmsg)
  end subroutine

  subroutine hpf_series_text(series, name, text, owner, stat, errmsg)
    type(hpf_series), intent(in) :: series
    character(*), intent(in) :: name, text
    character(*), intent(in), optional :: owner
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    character(:), allocatable :: kept_owner
    call keep_text(owner, kept_owner)
    call finish(c_series_text(series%handle, kept_owner, c_text(name), c_text(text)), stat, errmsg)
  end subroutine

  subroutine hpf_series_scalar(series, name, value, stat, errmsg)
    type(hpf_series), intent(in) :: series
    character(*), intent(in) :: name
    real(c_double), intent(in) :: value
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_series_scalar(series%handle, c_text(name), value), stat, errmsg)
  end subroutine

  ! `arrays` is one array, or a list.
  subroutine hpf_series_write(series, time, arrays, stat, errmsg)
    type(hpf_series), intent(in) :: series
    real(c_double), intent(in) :: time
    type(hpf_array), intent(in) :: arrays(..)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_series_write(series%handle, time, size(arrays), handles_of(arrays)), stat, errmsg)
  end subroutine

  subroutine hpf_series_close(series, stat, errmsg)
    type(hpf_series), intent(inout) :: series
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_series_close(series%handle), stat, errmsg)
  end subroutine
end module
