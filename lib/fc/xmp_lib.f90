! XcalableMP's library. hpfrt-fc gives its names to each unit that mentions them, and itself lowers
! xmp_desc_of and the procedures that take mapped arrays.
module xmp_lib
  use iso_c_binding, only: c_double, c_null_char
  use hpfrt_fc_calls, only: hpff_finish, hpff_rank, hpff_ranks
  use hpfrt_fc_xmp, only: xmp_desc => hpff_descriptor, xmp_node_num => hpff_node_number, &
      xmp_num_nodes => hpff_node_count, xmp_get_mpi_comm => hpff_node_comm, &
      xmp_init => hpff_start_on, hpff_ask_mapping, hpff_ask_nodes
  implicit none
  private :: c_double, c_null_char, hpff_finish, hpff_rank, hpff_ranks, hpff_ask_mapping, &
      hpff_ask_nodes, ask, ask_key

  integer, parameter :: xmp_entire_nodes = 2000, xmp_executing_nodes = 2001, &
      xmp_equivalence_nodes = 2002
  integer, parameter :: xmp_not_distributed = 2100, xmp_block = 2101, xmp_cyclic = 2102, &
      xmp_gblock = 2103

  interface
    real(c_double) function xmp_wtime() bind(C, name='MPI_Wtime')
      import
      implicit none
    end function

    real(c_double) function xmp_wtick() bind(C, name='MPI_Wtick')
      import
      implicit none
    end function
  end interface
contains
  pure integer function xmp_all_node_num()
    xmp_all_node_num = hpff_rank() + 1
  end function

  pure integer function xmp_all_num_nodes()
    xmp_all_num_nodes = hpff_ranks()
  end function

  subroutine xmp_finalize()
    call hpff_finish()
  end subroutine

  ! MPI runs from the start of the program to its end, so these two have nothing to do.
  subroutine xmp_init_mpi()
  end subroutine

  subroutine xmp_finalize_mpi()
  end subroutine

  ! Statements complete before the next begins.
  pure logical function xmp_test_async(async_id)
    integer, intent(in) :: async_id
    xmp_test_async = async_id == async_id
  end function

  integer function ask_key(d, question, dim, answer) result(status)
    type(xmp_desc), intent(in) :: d
    character(*), intent(in) :: question
    integer, intent(in) :: dim
    integer(8), intent(inout) :: answer
    if (d%is_nodes .and. d%key /= 0) then
      status = hpff_ask_nodes(d%key, question//c_null_char, dim, answer)
    else
      status = hpff_ask_mapping(d%key, question//c_null_char, dim, answer)
    end if
  end function

  integer function ask(d, question, dim, answer, argument) result(status)
    type(xmp_desc), intent(in) :: d
    character(*), intent(in) :: question
    integer, intent(in) :: dim
    integer, intent(out) :: answer
    integer, intent(in), optional :: argument
    integer(8) :: wide
    wide = 0
    if (present(argument)) wide = argument
    status = ask_key(d, question, dim, wide)
    answer = int(wide)
  end function

  integer function xmp_nodes_ndims(d, ndims) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(out) :: ndims
    status = ask(d, 'ndims', 1, ndims)
  end function

  integer function xmp_nodes_attr(d, attr) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(out) :: attr
    status = ask(d, 'attr', 1, attr)
  end function

  integer function xmp_template_ndims(d, ndims) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(out) :: ndims
    status = ask(d, 'template_ndims', 1, ndims)
  end function

  integer function xmp_array_ndims(d, ndims) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(out) :: ndims
    status = ask(d, 'array_ndims', 1, ndims)
  end function

  integer function xmp_nodes_index(d, dim, index) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(out) :: index
    status = ask(d, 'index', dim, index)
  end function

  integer function xmp_nodes_size(d, dim, size) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(out) :: size
    status = ask(d, 'size', dim, size)
  end function

  integer function xmp_template_lbound(d, dim, lbound) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(out) :: lbound
    status = ask(d, 'template_lbound', dim, lbound)
  end function

  integer function xmp_template_ubound(d, dim, ubound) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(out) :: ubound
    status = ask(d, 'template_ubound', dim, ubound)
  end function

  integer function xmp_dist_format(d, dim, format) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(out) :: format
    status = ask(d, 'dist_format', dim, format)
  end function

  integer function xmp_dist_blocksize(d, dim, blocksize) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(out) :: blocksize
    status = ask(d, 'dist_blocksize', dim, blocksize)
  end function

  integer function xmp_dist_axis(d, dim, axis) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(out) :: axis
    status = ask(d, 'dist_axis', dim, axis)
  end function

  integer function xmp_align_axis(d, dim, axis) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(out) :: axis
    status = ask(d, 'align_axis', dim, axis)
  end function

  integer function xmp_align_offset(d, dim, offset) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(out) :: offset
    status = ask(d, 'align_offset', dim, offset)
  end function

  integer function xmp_array_lshadow(d, dim, lshadow) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(out) :: lshadow
    status = ask(d, 'array_lshadow', dim, lshadow)
  end function

  integer function xmp_array_ushadow(d, dim, ushadow) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(out) :: ushadow
    status = ask(d, 'array_ushadow', dim, ushadow)
  end function

  integer function xmp_array_lbound(d, dim, lbound) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(out) :: lbound
    status = ask(d, 'array_lbound', dim, lbound)
  end function

  integer function xmp_array_ubound(d, dim, ubound) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(out) :: ubound
    status = ask(d, 'array_ubound', dim, ubound)
  end function

  integer function xmp_array_gtol(d, dim, g_idx, l_idx) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim, g_idx
    integer, intent(out) :: l_idx
    status = ask(d, 'array_gtol', dim, l_idx, g_idx)
  end function

  integer function xmp_template_fixed(d, fixed) result(status)
    type(xmp_desc), intent(in) :: d
    logical, intent(out) :: fixed
    integer :: answer
    status = ask(d, 'template_fixed', 1, answer)
    fixed = answer /= 0
  end function

  integer function xmp_align_replicated(d, dim, replicated) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    logical, intent(out) :: replicated
    integer :: answer
    status = ask(d, 'align_replicated', dim, answer)
    replicated = answer /= 0
  end function

  integer function xmp_align_template(d, dt) result(status)
    type(xmp_desc), intent(in) :: d
    type(xmp_desc), intent(out) :: dt
    status = ask_key(d, 'align_template', 1, dt%key)
  end function

  integer function xmp_dist_nodes(d, dn) result(status)
    type(xmp_desc), intent(in) :: d
    type(xmp_desc), intent(out) :: dn
    status = ask_key(d, 'dist_nodes', 1, dn%key)
    dn%is_nodes = .true.
  end function

  integer function xmp_dist_gblockmap(d, dim, map) result(status)
    type(xmp_desc), intent(in) :: d
    integer, intent(in) :: dim
    integer, intent(inout) :: map(*)
    integer :: n, answer
    n = 0
    do while (ask(d, 'dist_gblockmap', dim, answer, n) == 0)
      n = n + 1
      map(n) = answer
    end do
    status = merge(0, -1, n > 0)
  end function

  integer function xmp_nodes_equiv(d, dn, lb, ub, st) result(status)
    type(xmp_desc), intent(in) :: d
    type(xmp_desc), intent(out) :: dn
    integer, intent(inout) :: lb(*), ub(*), st(*)
    integer :: n, answer
    status = ask_key(d, 'equiv', 1, dn%key)
    dn%is_nodes = .true.
    n = 0
    do while (ask(d, 'lb', n + 1, answer) == 0)
      n = n + 1
      lb(n) = answer
      status = ask(d, 'ub', n, ub(n))
      status = ask(d, 'st', n, st(n))
    end do
  end function
end module
