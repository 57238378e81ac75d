! Contexts: see hpfrt/context.h, hpfrt/device.h, hpfrt/profile.h and hpfrt/task.h.
module hpfrt_contexts
  use mpi_f08, only: MPI_Comm
  use hpfrt_support
  implicit none
  private
  public :: hpf_init, hpf_finalize, hpf_context_rank, hpf_context_size, hpf_context_threads, &
      hpf_barrier, hpf_last_error, hpf_version, hpf_stats_get, hpf_task_create, hpf_task_borrow, &
      hpf_device_open, hpf_device_set_stream, hpf_device_stream, hpf_device_wait, &
      hpf_profile_begin, hpf_profile_end, hpf_build_info

  interface hpf_init
    module procedure init_mpi, init_mpi_f08
  end interface

contains

  subroutine init_mpi(comm, context, stat, errmsg, gpu, flush_denormals)
    integer, intent(in) :: comm
    type(hpf_context), intent(out) :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: gpu
    logical, intent(in), optional :: flush_denormals
    type(c_context_options) :: options
    integer(c_int), target :: named_gpu
    ! Each call decides for itself whether to abort, by its `stat`.
    options = hpf_context_options_zero
    options%errors = HPF_ERRORS_RETURN
    options%flush_denormals = flag(flush_denormals)
    if (present(gpu)) then
      named_gpu = gpu
      options%gpu = c_loc(named_gpu)
    end if
    call finish(c_init_fint(comm, options, context%handle), stat, errmsg)
  end subroutine

  subroutine init_mpi_f08(comm, context, stat, errmsg, gpu, flush_denormals)
    type(MPI_Comm), intent(in) :: comm
    type(hpf_context), intent(out) :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer, intent(in), optional :: gpu
    logical, intent(in), optional :: flush_denormals
    call init_mpi(comm%MPI_VAL, context, stat, errmsg, gpu, flush_denormals)
  end subroutine

  subroutine hpf_finalize(context, stat, errmsg)
    type(hpf_context), intent(inout) :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_finalize(context%handle), stat, errmsg)
  end subroutine

  integer function hpf_context_rank(context)
    type(hpf_context), intent(in) :: context
    hpf_context_rank = c_context_rank(context%handle)
  end function

  integer function hpf_context_size(context)
    type(hpf_context), intent(in) :: context
    hpf_context_size = c_context_size(context%handle)
  end function

  integer function hpf_context_threads(context)
    type(hpf_context), intent(in) :: context
    hpf_context_threads = c_context_threads(context%handle)
  end function

  subroutine hpf_barrier(context, stat, errmsg)
    type(hpf_context), intent(in) :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_barrier(context%handle), stat, errmsg)
  end subroutine

  subroutine hpf_device_open(context, ordinal, stat, errmsg)
    type(hpf_context), intent(in) :: context
    integer, intent(out), optional :: ordinal, stat
    character(*), intent(inout), optional :: errmsg
    integer(c_int) :: chosen
    chosen = -1
    call finish(c_device_open(context%handle, chosen), stat, errmsg)
    if (present(ordinal)) ordinal = chosen
  end subroutine

  subroutine hpf_device_set_stream(context, stream, stat, errmsg)
    type(hpf_context), intent(in) :: context
    type(c_ptr), intent(in) :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_device_set_stream(context%handle, stream), stat, errmsg)
  end subroutine

  subroutine hpf_device_stream(context, stream, stat, errmsg)
    type(hpf_context), intent(in) :: context
    type(c_ptr), intent(out) :: stream
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    stream = c_null_ptr
    call finish(c_device_stream(context%handle, stream), stat, errmsg)
  end subroutine

  subroutine hpf_device_wait(context, stat, errmsg)
    type(hpf_context), intent(in) :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_device_wait(context%handle), stat, errmsg)
  end subroutine

  subroutine hpf_profile_begin(context, name, stat, errmsg)
    type(hpf_context), intent(in) :: context
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_profile_begin(context%handle, c_text(name)), stat, errmsg)
  end subroutine

  subroutine hpf_profile_end(context, stat, errmsg)
    type(hpf_context), intent(in) :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_profile_end(context%handle), stat, errmsg)
  end subroutine

  function hpf_last_error() result(message)
    character(:), allocatable :: message
    message = text_at(c_last_error())
  end function

  function hpf_version() result(version)
    character(:), allocatable :: version
    version = text_at(c_version())
  end function

  function hpf_build_info() result(lines)
    character(:), allocatable :: lines
    lines = text_at(c_build_info())
  end function

  subroutine hpf_stats_get(context, stats, stat, errmsg)
    type(hpf_context), intent(in) :: context
    type(hpf_stats), intent(out) :: stats
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_stats_get(context%handle, stats), stat, errmsg)
  end subroutine

  ! Outside the grid of `home`, the task's size is 0.
  subroutine hpf_task_create(home, task, stat, errmsg)
    type(hpf_map), intent(in) :: home
    type(hpf_context), intent(out) :: task
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_task_create(home%handle, task%handle), stat, errmsg)
  end subroutine

  subroutine hpf_task_borrow(task, array, borrowed, stat, errmsg)
    type(hpf_context), intent(in) :: task
    type(hpf_array), intent(in) :: array
    type(hpf_array), intent(out) :: borrowed
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call finish(c_task_borrow(task%handle, array%handle, borrowed%handle), stat, errmsg)
  end subroutine
end module
