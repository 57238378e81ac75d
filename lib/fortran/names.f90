! Written by tools/bind-fortran from the C headers. Do not edit.

! What `use hpfrt` passes on unchanged.
module hpfrt_shared
  use hpfrt_c, only: hpf_index
  use hpfrt_c, only: HPF_ALL
  use hpfrt_c, only: HPF_VERSION_MAJOR
  use hpfrt_c, only: HPF_VERSION_MINOR
  use hpfrt_c, only: HPF_VERSION_PATCH
  use hpfrt_c, only: HPF_MAX_DIMS
  use hpfrt_c, only: HPF_FULL_SHADOW
  use hpfrt_c, only: HPF_EVERY_RANK
  use hpfrt_c, only: HPF_MAX_OFFSETS
  use hpfrt_c, only: HPF_MAX_USES
  use hpfrt_c, only: HPF_MAX_REDUCTIONS
  use hpfrt_c, only: HPF_ASCENDING
  use hpfrt_c, only: HPF_DESCENDING
  use hpfrt_c, only: HPF_DESCRIPTOR_LENGTH
  use hpfrt_c, only: HPF_SUCCESS
  use hpfrt_c, only: HPF_ERR_ARG
  use hpfrt_c, only: HPF_ERR_SHAPE
  use hpfrt_c, only: HPF_ERR_MISMATCH
  use hpfrt_c, only: HPF_ERR_STATE
  use hpfrt_c, only: HPF_ERR_LIMIT
  use hpfrt_c, only: HPF_ERR_NOMEM
  use hpfrt_c, only: HPF_ERR_IO
  use hpfrt_c, only: HPF_ERR_MPI
  use hpfrt_c, only: HPF_ERR_DEVICE
  use hpfrt_c, only: HPF_ERR_UNSUPPORTED
  use hpfrt_c, only: HPF_ERR_NUMERIC
  use hpfrt_c, only: HPF_INT8
  use hpfrt_c, only: HPF_INT16
  use hpfrt_c, only: HPF_INT32
  use hpfrt_c, only: HPF_INT64
  use hpfrt_c, only: HPF_FLOAT
  use hpfrt_c, only: HPF_DOUBLE
  use hpfrt_c, only: HPF_FLOAT_COMPLEX
  use hpfrt_c, only: HPF_DOUBLE_COMPLEX
  use hpfrt_c, only: HPF_BOOL
  use hpfrt_c, only: HPF_OPAQUE
  use hpfrt_c, only: HPF_LOGICAL
  use hpfrt_c, only: HPF_COPY
  use hpfrt_c, only: HPF_SUM
  use hpfrt_c, only: HPF_PRODUCT
  use hpfrt_c, only: HPF_MAX
  use hpfrt_c, only: HPF_MIN
  use hpfrt_c, only: HPF_BIT_AND
  use hpfrt_c, only: HPF_BIT_OR
  use hpfrt_c, only: HPF_BIT_XOR
  use hpfrt_c, only: HPF_LOGICAL_AND
  use hpfrt_c, only: HPF_LOGICAL_OR
  use hpfrt_c, only: HPF_LOGICAL_XOR
  use hpfrt_c, only: HPF_FIRST_FASTEST
  use hpfrt_c, only: HPF_LAST_FASTEST
  use hpfrt_c, only: HPF_HOST
  use hpfrt_c, only: HPF_DEVICE
  use hpfrt_c, only: HPF_NO_BOUNDARY
  use hpfrt_c, only: HPF_PERIODIC
  use hpfrt_c, only: HPF_MIRROR_FACE
  use hpfrt_c, only: HPF_MIRROR_NODE
  use hpfrt_c, only: HPF_EDGE
  use hpfrt_c, only: HPF_CONSTANT
  use hpfrt_c, only: HPF_COMPUTED
  use hpfrt_c, only: HPF_FOLD_FACE
  use hpfrt_c, only: HPF_FOLD_NODE
  use hpfrt_c, only: HPF_PRESET
  use hpfrt_c, only: HPF_BOTH_SIDES
  use hpfrt_c, only: HPF_LOWER_SIDE
  use hpfrt_c, only: HPF_UPPER_SIDE
  use hpfrt_c, only: HPF_FILE_BY_NAME
  use hpfrt_c, only: HPF_FILE_NPY
  use hpfrt_c, only: HPF_FILE_HDF5
  use hpfrt_c, only: HPF_COLLAPSED
  use hpfrt_c, only: HPF_BLOCK
  use hpfrt_c, only: HPF_BALANCED
  use hpfrt_c, only: HPF_CYCLIC
  use hpfrt_c, only: HPF_GEN_BLOCK
  use hpfrt_c, only: HPF_INDIRECT
  use hpfrt_c, only: HPF_ALIGN_DIM
  use hpfrt_c, only: HPF_ALIGN_CONSTANT
  use hpfrt_c, only: HPF_ALIGN_REPLICATED
  use hpfrt_c, only: HPF_LOCATE_NONE
  use hpfrt_c, only: HPF_LOCATE_FIRST
  use hpfrt_c, only: HPF_LOCATE_LAST
  use hpfrt_c, only: HPF_READ
  use hpfrt_c, only: HPF_WRITE
  use hpfrt_c, only: HPF_UPDATE
  use hpfrt_c, only: HPF_SCRATCH
  use hpfrt_c, only: hpf_blacs_grid
  use hpfrt_c, only: hpf_bounds
  use hpfrt_c, only: hpf_box
  use hpfrt_c, only: hpf_items
  use hpfrt_c, only: hpf_map_info
  use hpfrt_c, only: hpf_template_info
  use hpfrt_c, only: hpf_part
  use hpfrt_c, only: hpf_range
  use hpfrt_c, only: hpf_stats
  use hpfrt_c, only: hpf_stored_array
  use hpfrt_c, only: hpf_stretch
  use hpfrt_c, only: hpf_template_axis
  use hpfrt_c, only: hpf_view
  use hpfrt_c, only: hpf_width
  use hpfrt_c, only: hpf_kernel
  use hpfrt_c, only: hpf_argument_copier
  implicit none
end module

! All of hpfrt_c, with c_ for hpf_ where `use hpfrt` needs the name.
module hpfrt_raw
  use hpfrt_c, c_array_create => hpf_array_create, c_array_wrap => hpf_array_wrap, &
      c_array_rebind => hpf_array_rebind, c_array_section => hpf_array_section, &
      c_array_grow_shadow => hpf_array_grow_shadow, c_array_destroy => hpf_array_destroy, &
      c_shared_alloc => hpf_shared_alloc, c_shared_free => hpf_shared_free, &
      c_array_view => hpf_array_view, c_array_layout => hpf_array_layout, &
      c_array_at => hpf_array_at, c_array_promise_to_mark => hpf_array_promise_to_mark, &
      c_array_mark_written => hpf_array_mark_written, c_array_map => hpf_array_map, &
      c_array_type => hpf_array_type, c_array_options_of => hpf_array_options_of, &
      c_assign => hpf_assign, c_accumulate => hpf_accumulate, c_fill => hpf_fill, &
      c_get => hpf_get, c_put => hpf_put, c_split => hpf_split, c_join => hpf_join, &
      c_transpose => hpf_transpose, c_spread => hpf_spread, c_cshift => hpf_cshift, &
      c_eoshift => hpf_eoshift, c_schedule_assign => hpf_schedule_assign, &
      c_schedule_transpose => hpf_schedule_transpose, &
      c_schedule_spread => hpf_schedule_spread, c_schedule_cshift => hpf_schedule_cshift, &
      c_schedule_eoshift => hpf_schedule_eoshift, &
      c_schedule_eoshift_boundary => hpf_schedule_eoshift_boundary, &
      c_partial_init => hpf_partial_init, c_partial_type => hpf_partial_type, &
      c_partial_add => hpf_partial_add, c_partial_add_at => hpf_partial_add_at, &
      c_partial_locates => hpf_partial_locates, c_box_wait => hpf_box_wait, &
      c_box_abort => hpf_box_abort, c_field_abort => hpf_field_abort, &
      c_array_set_boundary => hpf_array_set_boundary, c_boundary_fill => hpf_boundary_fill, &
      c_finalize => hpf_finalize, c_context_rank => hpf_context_rank, &
      c_context_size => hpf_context_size, c_context_threads => hpf_context_threads, &
      c_barrier => hpf_barrier, c_last_error => hpf_last_error, c_version => hpf_version, &
      c_build_info => hpf_build_info, c_stats_get => hpf_stats_get, &
      c_device_open => hpf_device_open, c_device_set_stream => hpf_device_set_stream, &
      c_device_stream => hpf_device_stream, c_device_wait => hpf_device_wait, &
      c_file_create => hpf_file_create, c_file_update => hpf_file_update, &
      c_file_open => hpf_file_open, c_file_close => hpf_file_close, &
      c_file_discard => hpf_file_discard, c_file_write => hpf_file_write, &
      c_file_read => hpf_file_read, c_file_inquire => hpf_file_inquire, &
      c_file_list => hpf_file_list, c_file_listed => hpf_file_listed, &
      c_file_define => hpf_file_define, c_file_write_section => hpf_file_write_section, &
      c_file_write_attribute => hpf_file_write_attribute, &
      c_file_read_attribute => hpf_file_read_attribute, &
      c_file_write_text => hpf_file_write_text, c_file_read_text => hpf_file_read_text, &
      c_save => hpf_save, c_load => hpf_load, c_reflect => hpf_reflect, &
      c_reflect_stencils => hpf_reflect_stencils, c_reduce_shadow => hpf_reduce_shadow, &
      c_fill_shadow => hpf_fill_shadow, c_schedule_reflect => hpf_schedule_reflect, &
      c_schedule_stencil => hpf_schedule_stencil, c_map_create => hpf_map_create, &
      c_map_align => hpf_map_align, c_map_from_local => hpf_map_from_local, &
      c_map_from_owners => hpf_map_from_owners, c_map_create_struct => hpf_map_create_struct, &
      c_map_align_struct => hpf_map_align_struct, c_map_destroy => hpf_map_destroy, &
      c_map_context => hpf_map_context, c_map_inquire => hpf_map_inquire, &
      c_map_equal => hpf_map_equal, c_map_part => hpf_map_part, &
      c_map_rank_at => hpf_map_rank_at, c_map_owner => hpf_map_owner, &
      c_map_locate => hpf_map_locate, c_map_to_local => hpf_map_to_local, &
      c_map_to_global => hpf_map_to_global, c_map_indices => hpf_map_indices, &
      c_map_blocks => hpf_map_blocks, c_map_stretches => hpf_map_stretches, &
      c_map_inquire_template => hpf_map_inquire_template, c_map_template => hpf_map_template, &
      c_map_text => hpf_map_text, c_gather => hpf_gather, c_scatter => hpf_scatter, &
      c_schedule_gather => hpf_schedule_gather, c_schedule_scatter => hpf_schedule_scatter, &
      c_irregular_halo_create => hpf_irregular_halo_create, &
      c_irregular_halo_ghosts => hpf_irregular_halo_ghosts, &
      c_irregular_halo_destroy => hpf_irregular_halo_destroy, &
      c_schedule_irregular_halo => hpf_schedule_irregular_halo, c_migrate => hpf_migrate, &
      c_items_free => hpf_items_free, c_reduce_scalars => hpf_reduce_scalars, &
      c_broadcast => hpf_broadcast, c_reduce => hpf_reduce, c_reduce_dim => hpf_reduce_dim, &
      c_reduce_begin => hpf_reduce_begin, c_reduce_scalars_begin => hpf_reduce_scalars_begin, &
      c_reduce_test => hpf_reduce_test, c_reduce_end => hpf_reduce_end, &
      c_combine_copies => hpf_combine_copies, c_loop_run => hpf_loop_run, &
      c_array_field => hpf_array_field, c_scan => hpf_scan, c_sort => hpf_sort, &
      c_grade => hpf_grade, c_pack => hpf_pack, c_unpack => hpf_unpack, c_reshape => hpf_reshape, &
      c_matmul => hpf_matmul, c_schedule_reverse => hpf_schedule_reverse, &
      c_schedule_destroy => hpf_schedule_destroy, c_plan_create => hpf_plan_create, &
      c_plan_add => hpf_plan_add, c_plan_commit => hpf_plan_commit, &
      c_plan_begin => hpf_plan_begin, c_plan_test => hpf_plan_test, c_plan_end => hpf_plan_end, &
      c_plan_run => hpf_plan_run, c_plan_destroy => hpf_plan_destroy, &
      c_profile_begin => hpf_profile_begin, c_profile_end => hpf_profile_end, &
      c_plan_set_name => hpf_plan_set_name, c_loop_defer => hpf_loop_defer, &
      c_queue_drain => hpf_queue_drain, c_queue_inquire => hpf_queue_inquire, &
      c_redistribute => hpf_redistribute, c_realign => hpf_realign, &
      c_map_balance => hpf_map_balance, c_scalapack_wrap => hpf_scalapack_wrap, &
      c_scalapack_grid => hpf_scalapack_grid, c_scalapack_describe => hpf_scalapack_describe, &
      c_sequence_create => hpf_sequence_create, c_sequence_run => hpf_sequence_run, &
      c_sequence_inquire => hpf_sequence_inquire, c_sequence_destroy => hpf_sequence_destroy, &
      c_series_create => hpf_series_create, c_series_append => hpf_series_append, &
      c_series_axis => hpf_series_axis, c_series_field => hpf_series_field, &
      c_series_vector => hpf_series_vector, c_series_text => hpf_series_text, &
      c_series_scalar => hpf_series_scalar, c_series_write => hpf_series_write, &
      c_series_close => hpf_series_close, c_task_create => hpf_task_create, &
      c_task_borrow => hpf_task_borrow, c_init_fint => hpf_init_fint, &
      c_map_comm_fint => hpf_map_comm_fint, c_file_hints_fint => hpf_file_hints_fint, &
      c_agree => hpf_agree, c_abort => hpf_abort, c_array_options => hpf_array_options, &
      c_section_options => hpf_section_options, c_buffer_options => hpf_buffer_options, &
      c_shift => hpf_shift, c_shift_boundary => hpf_shift_boundary, c_field => hpf_field, &
      c_boundary => hpf_boundary, c_context_options => hpf_context_options, &
      c_file_options => hpf_file_options, c_read_options => hpf_read_options, &
      c_halo => hpf_halo, c_stencil => hpf_stencil, c_dim_format => hpf_dim_format, &
      c_distribution => hpf_distribution, c_subscript => hpf_subscript, &
      c_alignment => hpf_alignment, c_indices => hpf_indices, c_operation => hpf_operation, &
      c_scalars => hpf_scalars, c_reduction => hpf_reduction, c_use => hpf_use, &
      c_loop => hpf_loop, c_scan_options => hpf_scan_options, &
      c_sort_options => hpf_sort_options, c_reshape_options => hpf_reshape_options, &
      c_queue_info => hpf_queue_info, c_remap_options => hpf_remap_options, &
      c_sequence_options => hpf_sequence_options, c_sequence_info => hpf_sequence_info, &
      c_axis_options => hpf_axis_options, c_field_options => hpf_field_options
  implicit none
end module
