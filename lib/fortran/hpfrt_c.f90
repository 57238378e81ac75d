! Written by tools/bind-fortran from the C headers. Do not edit.
!
! The C interface as it is: counting from 0, texts that end in c_null_char, and an absent
! argument for NULL. Start each struct from its constant NAME_zero. Needs only -lhpfrt.
module hpfrt_c
  use, intrinsic :: iso_c_binding
  implicit none

  integer, parameter :: hpf_index = c_int64_t
  integer(c_int), parameter :: HPF_VERSION_MAJOR = 1
  integer(c_int), parameter :: HPF_VERSION_MINOR = 1
  integer(c_int), parameter :: HPF_VERSION_PATCH = 0
  integer(c_int), parameter :: HPF_MAX_DIMS = 7
  integer(c_int), parameter :: HPF_FULL_SHADOW = -1
  integer(c_int), parameter :: HPF_EVERY_RANK = -1
  integer(c_int), parameter :: HPF_EVERY_DIM = -1
  integer(c_int), parameter :: HPF_MAX_OFFSETS = 4096
  integer(c_int), parameter :: HPF_MAX_USES = 32
  integer(c_int), parameter :: HPF_MAX_REDUCTIONS = 8
  integer(c_int), parameter :: HPF_ASCENDING = 1
  integer(c_int), parameter :: HPF_DESCENDING = -1
  integer(c_int), parameter :: HPF_NO_DIM = -1
  integer(c_int), parameter :: HPF_DESCRIPTOR_LENGTH = 9
  integer(c_int), parameter :: HPF_SUCCESS = 0
  integer(c_int), parameter :: HPF_ERR_ARG = 1
  integer(c_int), parameter :: HPF_ERR_SHAPE = 2
  integer(c_int), parameter :: HPF_ERR_MISMATCH = 3
  integer(c_int), parameter :: HPF_ERR_STATE = 4
  integer(c_int), parameter :: HPF_ERR_LIMIT = 5
  integer(c_int), parameter :: HPF_ERR_NOMEM = 6
  integer(c_int), parameter :: HPF_ERR_IO = 7
  integer(c_int), parameter :: HPF_ERR_MPI = 8
  integer(c_int), parameter :: HPF_ERR_DEVICE = 9
  integer(c_int), parameter :: HPF_ERR_UNSUPPORTED = 10
  integer(c_int), parameter :: HPF_ERR_NUMERIC = 11
  integer(c_int), parameter :: HPF_INT8 = 1
  integer(c_int), parameter :: HPF_INT16 = 2
  integer(c_int), parameter :: HPF_INT32 = 3
  integer(c_int), parameter :: HPF_INT64 = 4
  integer(c_int), parameter :: HPF_FLOAT = 5
  integer(c_int), parameter :: HPF_DOUBLE = 6
  integer(c_int), parameter :: HPF_FLOAT_COMPLEX = 7
  integer(c_int), parameter :: HPF_DOUBLE_COMPLEX = 8
  integer(c_int), parameter :: HPF_BOOL = 9
  integer(c_int), parameter :: HPF_OPAQUE = 10
  integer(c_int), parameter :: HPF_LOGICAL = 11
  integer(c_int), parameter :: HPF_COPY = 0
  integer(c_int), parameter :: HPF_SUM = 1
  integer(c_int), parameter :: HPF_PRODUCT = 2
  integer(c_int), parameter :: HPF_MAX = 3
  integer(c_int), parameter :: HPF_MIN = 4
  integer(c_int), parameter :: HPF_BIT_AND = 5
  integer(c_int), parameter :: HPF_BIT_OR = 6
  integer(c_int), parameter :: HPF_BIT_XOR = 7
  integer(c_int), parameter :: HPF_LOGICAL_AND = 8
  integer(c_int), parameter :: HPF_LOGICAL_OR = 9
  integer(c_int), parameter :: HPF_LOGICAL_XOR = 10
  integer(c_int), parameter :: HPF_FIRST_FASTEST = 0
  integer(c_int), parameter :: HPF_LAST_FASTEST = 1
  integer(c_int), parameter :: HPF_HOST = 0
  integer(c_int), parameter :: HPF_DEVICE = 1
  integer(c_int), parameter :: HPF_NO_BOUNDARY = 0
  integer(c_int), parameter :: HPF_PERIODIC = 1
  integer(c_int), parameter :: HPF_MIRROR_FACE = 2
  integer(c_int), parameter :: HPF_MIRROR_NODE = 3
  integer(c_int), parameter :: HPF_EDGE = 4
  integer(c_int), parameter :: HPF_CONSTANT = 5
  integer(c_int), parameter :: HPF_COMPUTED = 6
  integer(c_int), parameter :: HPF_FOLD_FACE = 7
  integer(c_int), parameter :: HPF_FOLD_NODE = 8
  integer(c_int), parameter :: HPF_PRESET = 9
  integer(c_int), parameter :: HPF_BOTH_SIDES = 0
  integer(c_int), parameter :: HPF_LOWER_SIDE = 1
  integer(c_int), parameter :: HPF_UPPER_SIDE = 2
  integer(c_int), parameter :: HPF_ERRORS_ABORT = 0
  integer(c_int), parameter :: HPF_ERRORS_RETURN = 1
  integer(c_int), parameter :: HPF_FILE_BY_NAME = 0
  integer(c_int), parameter :: HPF_FILE_NPY = 1
  integer(c_int), parameter :: HPF_FILE_HDF5 = 2
  integer(c_int), parameter :: HPF_COLLAPSED = 0
  integer(c_int), parameter :: HPF_BLOCK = 1
  integer(c_int), parameter :: HPF_BALANCED = 2
  integer(c_int), parameter :: HPF_CYCLIC = 3
  integer(c_int), parameter :: HPF_GEN_BLOCK = 4
  integer(c_int), parameter :: HPF_INDIRECT = 5
  integer(c_int), parameter :: HPF_ALIGN_DIM = 0
  integer(c_int), parameter :: HPF_ALIGN_CONSTANT = 1
  integer(c_int), parameter :: HPF_ALIGN_REPLICATED = 2
  integer(c_int), parameter :: HPF_LOCATE_NONE = 0
  integer(c_int), parameter :: HPF_LOCATE_FIRST = 1
  integer(c_int), parameter :: HPF_LOCATE_LAST = 2
  integer(c_int), parameter :: HPF_READ = 0
  integer(c_int), parameter :: HPF_WRITE = 1
  integer(c_int), parameter :: HPF_UPDATE = 2
  integer(c_int), parameter :: HPF_SCRATCH = 3

  type, bind(C) :: hpf_bounds
    integer(hpf_index) :: lo
    integer(hpf_index) :: hi
  end type
  type(hpf_bounds), parameter :: hpf_bounds_zero = hpf_bounds(0, 0)

  type, bind(C) :: hpf_range
    integer(hpf_index) :: lo
    integer(hpf_index) :: hi
    integer(hpf_index) :: step
  end type
  type(hpf_range), parameter :: hpf_range_zero = hpf_range(0, 0, 0)

  type, bind(C) :: hpf_width
    integer(hpf_index) :: lo
    integer(hpf_index) :: hi
  end type
  type(hpf_width), parameter :: hpf_width_zero = hpf_width(0, 0)

  type, bind(C) :: hpf_array_options
    type(c_ptr) :: name
    type(hpf_width) :: shadow(HPF_MAX_DIMS)
    integer(c_int) :: order
    integer(c_int) :: memory
    integer(c_size_t) :: element_size
    logical(c_bool) :: dense
    logical(c_bool) :: shadow_when_empty
    type(c_ptr) :: irregular_halo
    integer(c_int) :: irregular_dim
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_array_options), parameter :: hpf_array_options_zero = &
      hpf_array_options(c_null_ptr, hpf_width_zero, 0, 0, 0, .false., .false., c_null_ptr, &
      0, 0)

  type, bind(C) :: hpf_section_options
    type(c_ptr) :: name
    logical(c_bool) :: drop(HPF_MAX_DIMS)
    type(c_ptr) :: lower
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_section_options), parameter :: hpf_section_options_zero = &
      hpf_section_options(c_null_ptr, .false., c_null_ptr, 0)

  type, bind(C) :: hpf_view
    type(c_ptr) :: data
    integer(c_int) :: ndims
    integer(hpf_index) :: count(HPF_MAX_DIMS)
    integer(hpf_index) :: first(HPF_MAX_DIMS)
    integer(hpf_index) :: stride(HPF_MAX_DIMS)
    type(hpf_width) :: shadow(HPF_MAX_DIMS)
    type(c_ptr) :: base
    logical(c_bool) :: primary
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_view), parameter :: hpf_view_zero = hpf_view(c_null_ptr, 0, 0, 0, 0, &
      hpf_width_zero, c_null_ptr, .false., 0)

  type, bind(C) :: hpf_buffer_options
    integer(c_int) :: type
    integer(c_int) :: order
    integer(c_int) :: op
    logical(c_bool) :: scalar
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_buffer_options), parameter :: hpf_buffer_options_zero = hpf_buffer_options(0, &
      0, 0, .false., 0)

  type, bind(C) :: hpf_shift
    integer(c_int) :: dim
    integer(hpf_index) :: by
    type(c_ptr) :: by_line
    integer(c_int64_t) :: reserved(4)
  end type
  type(hpf_shift), parameter :: hpf_shift_zero = hpf_shift(0, 0, c_null_ptr, 0)

  type, bind(C) :: hpf_shift_boundary
    type(c_ptr) :: value
    type(c_ptr) :: by_line
    integer(c_int64_t) :: reserved(4)
  end type
  type(hpf_shift_boundary), parameter :: hpf_shift_boundary_zero = &
      hpf_shift_boundary(c_null_ptr, c_null_ptr, 0)

  type, bind(C) :: hpf_field
    type(c_ptr) :: origin
    integer(hpf_index) :: stride(HPF_MAX_DIMS)
    type(hpf_bounds) :: stored(HPF_MAX_DIMS)
    type(c_ptr) :: base
    integer(c_size_t) :: element_size
    integer(c_int) :: ndims
    type(c_ptr) :: label
    integer(c_int) :: type
    integer(c_int) :: reserved(1)
  end type
  type(hpf_field), parameter :: hpf_field_zero = hpf_field(c_null_ptr, 0, hpf_bounds_zero, &
      c_null_ptr, 0, 0, c_null_ptr, 0, 0)

  type, bind(C) :: hpf_box
    integer(hpf_index) :: lo(HPF_MAX_DIMS)
    integer(hpf_index) :: hi(HPF_MAX_DIMS)
    integer(c_int) :: ndims
    integer(c_int) :: fields
    type(c_ptr) :: field
    type(c_ptr) :: argument
    type(c_ptr) :: stream
    integer(hpf_index) :: step
    integer(c_int) :: thread
    logical(c_bool) :: by_terms
    type(c_ptr) :: partials
    type(c_ptr) :: device
    integer(c_int8_t) :: order(HPF_MAX_DIMS)
    logical(c_bool) :: whole(HPF_MAX_DIMS)
    logical(c_bool) :: permutable
    integer(c_int) :: by(HPF_MAX_DIMS)
    type(c_ptr) :: nest
    type(c_ptr) :: device_nest
  end type
  type(hpf_box), parameter :: hpf_box_zero = hpf_box(0, 0, 0, 0, c_null_ptr, c_null_ptr, &
      c_null_ptr, 0, 0, .false., c_null_ptr, c_null_ptr, 0, .false., .false., 0, &
      c_null_ptr, c_null_ptr)

  type, bind(C) :: hpf_boundary
    integer(c_int) :: kind
    logical(c_bool) :: negate
    type(c_ptr) :: value
    type(c_funptr) :: kernel
    type(c_ptr) :: argument
    integer(hpf_index) :: depth
    type(c_ptr) :: section
    integer(hpf_index) :: fold_shift
    integer(c_int) :: fold_dim
    integer(c_int64_t) :: reserved(5)
  end type
  type(hpf_boundary), parameter :: hpf_boundary_zero = hpf_boundary(0, .false., &
      c_null_ptr, c_null_funptr, c_null_ptr, 0, c_null_ptr, 0, 0, 0)

  type, bind(C) :: hpf_context_options
    integer(c_int) :: errors
    type(c_ptr) :: gpu
    logical(c_bool) :: flush_denormals
    integer(c_int64_t) :: reserved(6)
  end type
  type(hpf_context_options), parameter :: hpf_context_options_zero = &
      hpf_context_options(0, c_null_ptr, .false., 0)

  type, bind(C) :: hpf_stats
    integer(c_int64_t) :: schedules_built
    integer(c_int64_t) :: cache_hits
    integer(c_int64_t) :: messages_sent
    integer(c_int64_t) :: bytes_sent
    integer(c_int64_t) :: bytes_direct
    integer(c_int64_t) :: bytes_mailbox
    integer(c_int64_t) :: bytes_mpi
    integer(c_int64_t) :: plans_built
    integer(c_int64_t) :: bytes_to_device
    integer(c_int64_t) :: bytes_from_device
    integer(c_int64_t) :: arrays_staged
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_stats), parameter :: hpf_stats_zero = hpf_stats(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, &
      0, 0)

  type, bind(C) :: hpf_file_options
    integer(c_int) :: format
    logical(c_bool) :: no_xdmf
    real(c_double) :: origin(3)
    real(c_double) :: spacing(3)
    integer(c_int) :: compression
    integer(c_int64_t) :: reserved(7)
  end type
  type(hpf_file_options), parameter :: hpf_file_options_zero = hpf_file_options(0, &
      .false., 0, 0, 0, 0)

  type, bind(C) :: hpf_read_options
    logical(c_bool) :: convert
    type(c_ptr) :: stored_order
    type(c_ptr) :: from
    integer(c_int64_t) :: reserved(6)
  end type
  type(hpf_read_options), parameter :: hpf_read_options_zero = hpf_read_options(.false., &
      c_null_ptr, c_null_ptr, 0)

  type, bind(C) :: hpf_stored_array
    integer(c_int) :: ndims
    integer(hpf_index) :: extent(HPF_MAX_DIMS)
    integer(c_int) :: type
    integer(c_size_t) :: element_size
    integer(c_int) :: order
    integer(c_int64_t) :: needs_convert
    integer(c_int64_t) :: reserved(7)
  end type
  type(hpf_stored_array), parameter :: hpf_stored_array_zero = hpf_stored_array(0, 0, 0, &
      0, 0, 0, 0)

  type, bind(C) :: hpf_halo
    type(c_ptr) :: width
    type(c_ptr) :: offset
    logical(c_bool) :: periodic(HPF_MAX_DIMS)
    logical(c_bool) :: orthogonal
    type(c_ptr) :: section
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_halo), parameter :: hpf_halo_zero = hpf_halo(c_null_ptr, c_null_ptr, .false., &
      .false., c_null_ptr, 0)

  type, bind(C) :: hpf_stencil
    integer(c_int) :: count
    type(c_ptr) :: offsets
    logical(c_bool) :: periodic(HPF_MAX_DIMS)
    type(c_ptr) :: section
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_stencil), parameter :: hpf_stencil_zero = hpf_stencil(0, c_null_ptr, .false., &
      c_null_ptr, 0)

  type, bind(C) :: hpf_dim_format
    integer(c_int) :: format
    integer(c_int) :: parts
    integer(hpf_index) :: block
    integer(c_int) :: first
    type(c_ptr) :: sizes
    type(c_ptr) :: owners
    integer(c_int64_t) :: reserved(2)
  end type
  type(hpf_dim_format), parameter :: hpf_dim_format_zero = hpf_dim_format(0, 0, 0, 0, &
      c_null_ptr, c_null_ptr, 0)

  type, bind(C) :: hpf_distribution
    type(hpf_dim_format) :: dim(HPF_MAX_DIMS)
    type(c_ptr) :: ranks
    integer(c_int) :: rank_count
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_distribution), parameter :: hpf_distribution_zero = &
      hpf_distribution(hpf_dim_format_zero, c_null_ptr, 0, 0)

  type, bind(C) :: hpf_subscript
    integer(c_int) :: kind
    integer(c_int) :: dim
    integer(hpf_index) :: stride
    integer(hpf_index) :: offset
  end type
  type(hpf_subscript), parameter :: hpf_subscript_zero = hpf_subscript(0, 0, 0, 0)

  type, bind(C) :: hpf_alignment
    type(hpf_subscript) :: with(HPF_MAX_DIMS)
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_alignment), parameter :: hpf_alignment_zero = hpf_alignment(hpf_subscript_zero, &
      0)

  type, bind(C) :: hpf_map_info
    integer(c_int) :: ndims
    type(hpf_bounds) :: bounds(HPF_MAX_DIMS)
    integer(hpf_index) :: elements
    integer(c_int) :: copies
    logical(c_bool) :: contiguous(HPF_MAX_DIMS)
    logical(c_bool) :: aligned
    integer(c_int) :: grid_axes
    integer(c_int) :: grid_shape(HPF_MAX_DIMS)
    integer(c_int) :: grid_dim(HPF_MAX_DIMS)
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_map_info), parameter :: hpf_map_info_zero = hpf_map_info(0, hpf_bounds_zero, 0, &
      0, .false., .false., 0, 0, 0, 0)

  type, bind(C) :: hpf_part
    integer(hpf_index) :: count(HPF_MAX_DIMS)
    integer(hpf_index) :: first(HPF_MAX_DIMS)
    integer(hpf_index) :: elements
    integer(c_int) :: copy
    integer(c_int) :: coordinates(HPF_MAX_DIMS)
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_part), parameter :: hpf_part_zero = hpf_part(0, 0, 0, 0, 0, 0)

  type, bind(C) :: hpf_stretch
    type(hpf_range) :: global
    type(hpf_range) :: local
  end type
  type(hpf_stretch), parameter :: hpf_stretch_zero = hpf_stretch(hpf_range_zero, &
      hpf_range_zero)

  type, bind(C) :: hpf_template_axis
    type(hpf_bounds) :: bounds
    type(hpf_dim_format) :: format
    integer(c_int) :: kind
    integer(c_int) :: dim
    type(hpf_range) :: cells
    integer(c_int) :: copies
    integer(c_int64_t) :: reserved(2)
  end type
  type(hpf_template_axis), parameter :: hpf_template_axis_zero = &
      hpf_template_axis(hpf_bounds_zero, hpf_dim_format_zero, 0, 0, hpf_range_zero, 0, 0)

  type, bind(C) :: hpf_template_info
    integer(c_int) :: ndims
    type(hpf_template_axis) :: axis(HPF_MAX_DIMS)
    integer(c_int) :: axis_of(HPF_MAX_DIMS)
    logical(c_bool) :: identity
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_template_info), parameter :: hpf_template_info_zero = hpf_template_info(0, &
      hpf_template_axis_zero, 0, .false., 0)

  type, bind(C) :: hpf_indices
    type(c_ptr) :: index(HPF_MAX_DIMS)
    integer(hpf_index) :: constant(HPF_MAX_DIMS)
    type(c_ptr) :: mask
    type(c_ptr) :: section
    type(c_ptr) :: index_section(HPF_MAX_DIMS)
    type(c_ptr) :: mask_section
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_indices), parameter :: hpf_indices_zero = hpf_indices(c_null_ptr, 0, &
      c_null_ptr, c_null_ptr, c_null_ptr, c_null_ptr, 0)

  type, bind(C) :: hpf_items
    integer(hpf_index) :: count
    type(c_ptr) :: data
    integer(c_size_t) :: size
    type(c_ptr) :: sizes
    integer(c_int64_t) :: reserved(4)
  end type
  type(hpf_items), parameter :: hpf_items_zero = hpf_items(0, c_null_ptr, 0, c_null_ptr, &
      0)

  type, bind(C) :: hpf_operation
    type(c_funptr) :: combine
    type(c_ptr) :: argument
    type(c_ptr) :: identity
    integer(c_size_t) :: size
    integer(c_int64_t) :: reserved(4)
  end type
  type(hpf_operation), parameter :: hpf_operation_zero = hpf_operation(c_null_funptr, &
      c_null_ptr, c_null_ptr, 0, 0)

  type, bind(C) :: hpf_scalars
    type(c_ptr) :: data
    integer(hpf_index) :: count
    integer(c_int) :: type
    integer(c_int) :: op
    type(c_ptr) :: operation
    type(c_ptr) :: location
    integer(c_int) :: locate
    integer(c_int64_t) :: reserved(1)
  end type
  type(hpf_scalars), parameter :: hpf_scalars_zero = hpf_scalars(c_null_ptr, 0, 0, 0, &
      c_null_ptr, c_null_ptr, 0, 0)

  type, bind(C) :: hpf_reduction
    type(c_ptr) :: result
    type(c_ptr) :: array
    integer(c_int) :: op
    type(c_ptr) :: section
    type(c_ptr) :: mask
    type(c_ptr) :: mask_section
    type(c_ptr) :: dot
    type(c_ptr) :: dot_section
    type(c_ptr) :: operation
    type(c_ptr) :: sought
    type(c_ptr) :: location
    integer(c_int) :: locate
    logical(c_bool) :: reproducible
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_reduction), parameter :: hpf_reduction_zero = hpf_reduction(c_null_ptr, &
      c_null_ptr, 0, c_null_ptr, c_null_ptr, c_null_ptr, c_null_ptr, c_null_ptr, &
      c_null_ptr, c_null_ptr, c_null_ptr, 0, .false., 0)

  type, bind(C) :: hpf_use
    type(c_ptr) :: array
    integer(c_int) :: access
    type(c_ptr) :: offsets
    integer(c_int64_t) :: reserved(2)
  end type
  type(hpf_use), parameter :: hpf_use_zero = hpf_use(c_null_ptr, 0, c_null_ptr, 0)

  type, bind(C) :: hpf_loop
    type(c_funptr) :: kernel
    type(c_ptr) :: argument
    type(hpf_use) :: use(HPF_MAX_USES)
    type(hpf_scalars) :: reduction(HPF_MAX_REDUCTIONS)
    type(c_ptr) :: home
    type(c_ptr) :: section
    type(hpf_width) :: expand(HPF_MAX_DIMS)
    logical(c_bool) :: unbound(HPF_MAX_DIMS)
    logical(c_bool) :: margin
    logical(c_bool) :: whole(HPF_MAX_DIMS)
    logical(c_bool) :: results_unread
    logical(c_bool) :: reproducible
    type(c_ptr) :: name
    integer(c_int8_t) :: order(HPF_MAX_DIMS)
    logical(c_bool) :: takes_steps
    type(c_funptr) :: back
    type(c_ptr) :: colours
    integer(c_int64_t) :: reserved(5)
  end type
  type(hpf_loop), parameter :: hpf_loop_zero = hpf_loop(c_null_funptr, c_null_ptr, &
      hpf_use_zero, hpf_scalars_zero, c_null_ptr, c_null_ptr, hpf_width_zero, .false., &
      .false., .false., .false., .false., c_null_ptr, 0, .false., c_null_funptr, &
      c_null_ptr, 0)

  type, bind(C) :: hpf_scan_options
    logical(c_bool) :: suffix
    logical(c_bool) :: exclusive
    type(c_ptr) :: mask
    type(c_ptr) :: mask_section
    type(c_ptr) :: segment
    type(c_ptr) :: segment_section
    type(c_ptr) :: operation
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_scan_options), parameter :: hpf_scan_options_zero = hpf_scan_options(.false., &
      .false., c_null_ptr, c_null_ptr, c_null_ptr, c_null_ptr, c_null_ptr, 0)

  type, bind(C) :: hpf_sort_options
    logical(c_bool) :: descending
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_sort_options), parameter :: hpf_sort_options_zero = hpf_sort_options(.false., &
      0)

  type, bind(C) :: hpf_reshape_options
    type(c_ptr) :: pad
    type(c_ptr) :: pad_section
    type(c_ptr) :: order
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_reshape_options), parameter :: hpf_reshape_options_zero = &
      hpf_reshape_options(c_null_ptr, c_null_ptr, c_null_ptr, 0)

  type, bind(C) :: hpf_queue_info
    integer(c_int64_t) :: waiting
    integer(c_int64_t) :: deferred
    integer(c_int64_t) :: tiled
    integer(c_int64_t) :: reserved(5)
  end type
  type(hpf_queue_info), parameter :: hpf_queue_info_zero = hpf_queue_info(0, 0, 0, 0)

  type, bind(C) :: hpf_remap_options
    integer(c_size_t) :: memory_cap
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_remap_options), parameter :: hpf_remap_options_zero = hpf_remap_options(0, 0)

  type, bind(C) :: hpf_blacs_grid
    integer(c_int) :: context
    integer(c_int) :: rows
    integer(c_int) :: columns
    integer(c_int) :: row
    integer(c_int) :: column
  end type
  type(hpf_blacs_grid), parameter :: hpf_blacs_grid_zero = hpf_blacs_grid(0, 0, 0, 0, 0)

  type, bind(C) :: hpf_sequence_options
    logical(c_bool) :: untiled
    integer(c_int) :: steps_per_pass
    integer(hpf_index) :: tile(HPF_MAX_DIMS)
    logical(c_bool) :: replay
    integer(c_int64_t) :: reserved(7)
  end type
  type(hpf_sequence_options), parameter :: hpf_sequence_options_zero = &
      hpf_sequence_options(.false., 0, 0, .false., 0)

  type, bind(C) :: hpf_sequence_info
    logical(c_bool) :: tiled
    integer(c_int) :: steps_per_pass
    integer(hpf_index) :: tile(HPF_MAX_DIMS)
    type(hpf_width) :: shadow_wanted(HPF_MAX_DIMS)
    type(c_ptr) :: note
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_sequence_info), parameter :: hpf_sequence_info_zero = &
      hpf_sequence_info(.false., 0, 0, hpf_width_zero, c_null_ptr, 0)

  type, bind(C) :: hpf_axis_options
    real(c_double) :: origin
    real(c_double) :: spacing
    type(c_ptr) :: faces
    type(c_ptr) :: points
    type(c_ptr) :: units
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_axis_options), parameter :: hpf_axis_options_zero = hpf_axis_options(0, 0, &
      c_null_ptr, c_null_ptr, c_null_ptr, 0)

  type, bind(C) :: hpf_field_options
    type(c_ptr) :: units
    type(c_ptr) :: long_name
    integer(c_int) :: type
    type(c_ptr) :: from
    integer(c_int64_t) :: reserved(8)
  end type
  type(hpf_field_options), parameter :: hpf_field_options_zero = &
      hpf_field_options(c_null_ptr, c_null_ptr, 0, c_null_ptr, 0)

  type(hpf_range), parameter :: HPF_ALL = &
      hpf_range(not(huge(0_hpf_index)), huge(0_hpf_index), 1)

  abstract interface
    subroutine hpf_kernel(box) bind(C)
      import
      implicit none
      type(hpf_box), intent(in) :: box
    end subroutine

    subroutine hpf_argument_copier(copy, argument) bind(C)
      import
      implicit none
      type(c_ptr), value :: copy
      type(c_ptr), value :: argument
    end subroutine
  end interface

  interface
    function hpf_array_create(map, type, options, array) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(c_int), value :: type
      type(hpf_array_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: array
      integer(c_int) :: hpf_array_create
    end function

    function hpf_array_wrap(map, type, options, data, stride, array) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(c_int), value :: type
      type(hpf_array_options), intent(in), optional :: options
      type(c_ptr), value :: data
      integer(hpf_index), intent(in), optional :: stride(*)
      type(c_ptr), intent(inout), optional :: array
      integer(c_int) :: hpf_array_wrap
    end function

    function hpf_array_rebind(array, data) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      type(c_ptr), value :: data
      integer(c_int) :: hpf_array_rebind
    end function

    function hpf_array_section(array, section, options, view) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      type(hpf_range), intent(in), optional :: section(*)
      type(hpf_section_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: view
      integer(c_int) :: hpf_array_section
    end function

    function hpf_array_grow_shadow(array, least) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      type(hpf_width), intent(in), optional :: least(*)
      integer(c_int) :: hpf_array_grow_shadow
    end function

    function hpf_array_destroy(array) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: array
      integer(c_int) :: hpf_array_destroy
    end function

    function hpf_shared_alloc(context, bytes, memory) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_size_t), value :: bytes
      type(c_ptr), intent(inout), optional :: memory
      integer(c_int) :: hpf_shared_alloc
    end function

    function hpf_shared_free(context, memory) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      type(c_ptr), value :: memory
      integer(c_int) :: hpf_shared_free
    end function

    function hpf_array_view(array) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      type(hpf_view) :: hpf_array_view
    end function

    function hpf_array_layout(array) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      type(hpf_view) :: hpf_array_layout
    end function

    function hpf_array_at(array, index) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      integer(hpf_index), intent(in), optional :: index(*)
      type(c_ptr) :: hpf_array_at
    end function

    function hpf_array_promise_to_mark(array) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      integer(c_int) :: hpf_array_promise_to_mark
    end function

    function hpf_array_mark_written(array) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      integer(c_int) :: hpf_array_mark_written
    end function

    function hpf_array_map(array) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      type(c_ptr) :: hpf_array_map
    end function

    function hpf_array_type(array) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      integer(c_int) :: hpf_array_type
    end function

    function hpf_array_options_of(array) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      type(hpf_array_options) :: hpf_array_options_of
    end function

    function hpf_assign(dst, to, src, from) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      type(c_ptr), value :: src
      type(hpf_range), intent(in), optional :: from(*)
      integer(c_int) :: hpf_assign
    end function

    function hpf_accumulate(dst, to, src, from, op) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      type(c_ptr), value :: src
      type(hpf_range), intent(in), optional :: from(*)
      integer(c_int), value :: op
      integer(c_int) :: hpf_accumulate
    end function

    function hpf_fill(array, section, value) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      type(hpf_range), intent(in), optional :: section(*)
      type(c_ptr), value :: value
      integer(c_int) :: hpf_fill
    end function

    function hpf_get(array, index, value) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      integer(hpf_index), intent(in), optional :: index(*)
      type(c_ptr), value :: value
      integer(c_int) :: hpf_get
    end function

    function hpf_put(array, index, value) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      integer(hpf_index), intent(in), optional :: index(*)
      type(c_ptr), value :: value
      integer(c_int) :: hpf_put
    end function

    function hpf_split(dst, to, buffer, root, options) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      type(c_ptr), value :: buffer
      integer(c_int), value :: root
      type(hpf_buffer_options), intent(in), optional :: options
      integer(c_int) :: hpf_split
    end function

    function hpf_join(buffer, root, src, from, options) bind(C)
      import
      implicit none
      type(c_ptr), value :: buffer
      integer(c_int), value :: root
      type(c_ptr), value :: src
      type(hpf_range), intent(in), optional :: from(*)
      type(hpf_buffer_options), intent(in), optional :: options
      integer(c_int) :: hpf_join
    end function

    function hpf_transpose(dst, src, order) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      integer(c_int), intent(in), optional :: order(*)
      integer(c_int) :: hpf_transpose
    end function

    function hpf_spread(dst, src, dim) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      integer(c_int), value :: dim
      integer(c_int) :: hpf_spread
    end function

    function hpf_cshift(dst, src, shift) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      type(hpf_shift), intent(in), optional :: shift
      integer(c_int) :: hpf_cshift
    end function

    function hpf_eoshift(dst, src, shift, boundary) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      type(hpf_shift), intent(in), optional :: shift
      type(hpf_shift_boundary), intent(in), optional :: boundary
      integer(c_int) :: hpf_eoshift
    end function

    function hpf_schedule_assign(dst, to, src, from, schedule) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      type(c_ptr), value :: src
      type(hpf_range), intent(in), optional :: from(*)
      type(c_ptr), intent(inout), optional :: schedule
      integer(c_int) :: hpf_schedule_assign
    end function

    function hpf_schedule_transpose(dst, src, order, schedule) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      integer(c_int), intent(in), optional :: order(*)
      type(c_ptr), intent(inout), optional :: schedule
      integer(c_int) :: hpf_schedule_transpose
    end function

    function hpf_schedule_spread(dst, src, dim, schedule) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      integer(c_int), value :: dim
      type(c_ptr), intent(inout), optional :: schedule
      integer(c_int) :: hpf_schedule_spread
    end function

    function hpf_schedule_cshift(dst, src, shift, schedule) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      type(hpf_shift), intent(in), optional :: shift
      type(c_ptr), intent(inout), optional :: schedule
      integer(c_int) :: hpf_schedule_cshift
    end function

    function hpf_schedule_eoshift(dst, src, shift, schedule) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      type(hpf_shift), intent(in), optional :: shift
      type(c_ptr), intent(inout), optional :: schedule
      integer(c_int) :: hpf_schedule_eoshift
    end function

    function hpf_schedule_eoshift_boundary(dst, boundary, shift, schedule) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(c_ptr), value :: boundary
      type(hpf_shift), intent(in), optional :: shift
      type(c_ptr), intent(inout), optional :: schedule
      integer(c_int) :: hpf_schedule_eoshift_boundary
    end function

    subroutine hpf_partial_init(box, reduction, op, size, value) bind(C)
      import
      implicit none
      type(hpf_box), intent(in), optional :: box
      integer(c_int), value :: reduction
      integer(c_int), value :: op
      integer(c_size_t), value :: size
      type(c_ptr), value :: value
    end subroutine

    function hpf_partial_type(box, reduction) bind(C)
      import
      implicit none
      type(hpf_box), intent(in), optional :: box
      integer(c_int), value :: reduction
      integer(c_int) :: hpf_partial_type
    end function

    subroutine hpf_partial_add(box, reduction, values, count) bind(C)
      import
      implicit none
      type(hpf_box), intent(in), optional :: box
      integer(c_int), value :: reduction
      type(c_ptr), value :: values
      integer(hpf_index), value :: count
    end subroutine

    subroutine hpf_partial_add_at(box, reduction, values, count, first, step) bind(C)
      import
      implicit none
      type(hpf_box), intent(in), optional :: box
      integer(c_int), value :: reduction
      type(c_ptr), value :: values
      integer(hpf_index), value :: count
      integer(hpf_index), intent(in), optional :: first(*)
      integer(hpf_index), intent(in), optional :: step(*)
    end subroutine

    function hpf_partial_locates(box, reduction) bind(C)
      import
      implicit none
      type(hpf_box), intent(in), optional :: box
      integer(c_int), value :: reduction
      logical(c_bool) :: hpf_partial_locates
    end function

    subroutine hpf_box_wait(box) bind(C)
      import
      implicit none
      type(hpf_box), intent(in), optional :: box
    end subroutine

    subroutine hpf_box_abort(box, reason) bind(C)
      import
      implicit none
      type(hpf_box), intent(in), optional :: box
      character(kind=c_char), intent(in), optional :: reason(*)
    end subroutine

    subroutine hpf_field_abort(box, field, taken_as) bind(C)
      import
      implicit none
      type(hpf_box), intent(in), optional :: box
      type(hpf_field), intent(in), optional :: field
      character(kind=c_char), intent(in), optional :: taken_as(*)
    end subroutine

    function hpf_array_set_boundary(array, dim, side, rule) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      integer(c_int), value :: dim
      integer(c_int), value :: side
      type(hpf_boundary), intent(in), optional :: rule
      integer(c_int) :: hpf_array_set_boundary
    end function

    function hpf_boundary_fill(count, arrays, width) bind(C)
      import
      implicit none
      integer(c_int), value :: count
      type(c_ptr), intent(in), optional :: arrays(*)
      type(hpf_width), intent(in), optional :: width(*)
      integer(c_int) :: hpf_boundary_fill
    end function

    function hpf_finalize(context) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: context
      integer(c_int) :: hpf_finalize
    end function

    function hpf_context_rank(context) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int) :: hpf_context_rank
    end function

    function hpf_context_size(context) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int) :: hpf_context_size
    end function

    function hpf_context_threads(context) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int) :: hpf_context_threads
    end function

    function hpf_barrier(context) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int) :: hpf_barrier
    end function

    function hpf_last_error() bind(C)
      import
      implicit none
      type(c_ptr) :: hpf_last_error
    end function

    function hpf_version() bind(C)
      import
      implicit none
      type(c_ptr) :: hpf_version
    end function

    function hpf_build_info() bind(C)
      import
      implicit none
      type(c_ptr) :: hpf_build_info
    end function

    function hpf_stats_get(context, stats) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      type(hpf_stats), intent(inout), optional :: stats
      integer(c_int) :: hpf_stats_get
    end function

    function hpf_device_open(context, ordinal) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int), intent(inout), optional :: ordinal
      integer(c_int) :: hpf_device_open
    end function

    function hpf_device_set_stream(context, stream) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      type(c_ptr), value :: stream
      integer(c_int) :: hpf_device_set_stream
    end function

    function hpf_device_stream(context, stream) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      type(c_ptr), intent(inout), optional :: stream
      integer(c_int) :: hpf_device_stream
    end function

    function hpf_device_wait(context) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int) :: hpf_device_wait
    end function

    function hpf_file_create(context, path, options, file) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      character(kind=c_char), intent(in), optional :: path(*)
      type(hpf_file_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: file
      integer(c_int) :: hpf_file_create
    end function

    function hpf_file_update(context, path, options, file) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      character(kind=c_char), intent(in), optional :: path(*)
      type(hpf_file_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: file
      integer(c_int) :: hpf_file_update
    end function

    function hpf_file_open(context, path, file) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr), intent(inout), optional :: file
      integer(c_int) :: hpf_file_open
    end function

    function hpf_file_close(file) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: file
      integer(c_int) :: hpf_file_close
    end function

    function hpf_file_discard(file) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: file
      integer(c_int) :: hpf_file_discard
    end function

    function hpf_file_write(file, name, src, from) bind(C)
      import
      implicit none
      type(c_ptr), value :: file
      character(kind=c_char), intent(in), optional :: name(*)
      type(c_ptr), value :: src
      type(hpf_range), intent(in), optional :: from(*)
      integer(c_int) :: hpf_file_write
    end function

    function hpf_file_read(dst, to, file, name, options) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      type(c_ptr), value :: file
      character(kind=c_char), intent(in), optional :: name(*)
      type(hpf_read_options), intent(in), optional :: options
      integer(c_int) :: hpf_file_read
    end function

    function hpf_file_inquire(file, name, stored) bind(C)
      import
      implicit none
      type(c_ptr), value :: file
      character(kind=c_char), intent(in), optional :: name(*)
      type(hpf_stored_array), intent(inout), optional :: stored
      integer(c_int) :: hpf_file_inquire
    end function

    function hpf_file_list(file, count) bind(C)
      import
      implicit none
      type(c_ptr), value :: file
      integer(hpf_index), intent(inout), optional :: count
      integer(c_int) :: hpf_file_list
    end function

    function hpf_file_listed(file, number) bind(C)
      import
      implicit none
      type(c_ptr), value :: file
      integer(hpf_index), value :: number
      type(c_ptr) :: hpf_file_listed
    end function

    function hpf_file_define(file, name, stored) bind(C)
      import
      implicit none
      type(c_ptr), value :: file
      character(kind=c_char), intent(in), optional :: name(*)
      type(hpf_stored_array), intent(in), optional :: stored
      integer(c_int) :: hpf_file_define
    end function

    function hpf_file_write_section(file, name, to, src, from, stored_order) bind(C)
      import
      implicit none
      type(c_ptr), value :: file
      character(kind=c_char), intent(in), optional :: name(*)
      type(hpf_range), intent(in), optional :: to(*)
      type(c_ptr), value :: src
      type(hpf_range), intent(in), optional :: from(*)
      integer(c_int), intent(in), optional :: stored_order
      integer(c_int) :: hpf_file_write_section
    end function

    function hpf_file_write_attribute(file, owner, name, type, count, values) bind(C)
      import
      implicit none
      type(c_ptr), value :: file
      character(kind=c_char), intent(in), optional :: owner(*)
      character(kind=c_char), intent(in), optional :: name(*)
      integer(c_int), value :: type
      integer(hpf_index), value :: count
      type(c_ptr), value :: values
      integer(c_int) :: hpf_file_write_attribute
    end function

    function hpf_file_read_attribute(file, owner, name, type, count, values) bind(C)
      import
      implicit none
      type(c_ptr), value :: file
      character(kind=c_char), intent(in), optional :: owner(*)
      character(kind=c_char), intent(in), optional :: name(*)
      integer(c_int), value :: type
      integer(hpf_index), value :: count
      type(c_ptr), value :: values
      integer(c_int) :: hpf_file_read_attribute
    end function

    function hpf_file_write_text(file, owner, name, text) bind(C)
      import
      implicit none
      type(c_ptr), value :: file
      character(kind=c_char), intent(in), optional :: owner(*)
      character(kind=c_char), intent(in), optional :: name(*)
      character(kind=c_char), intent(in), optional :: text(*)
      integer(c_int) :: hpf_file_write_text
    end function

    function hpf_file_read_text(file, owner, name, size, text) bind(C)
      import
      implicit none
      type(c_ptr), value :: file
      character(kind=c_char), intent(in), optional :: owner(*)
      character(kind=c_char), intent(in), optional :: name(*)
      integer(c_size_t), value :: size
      character(kind=c_char), intent(inout), optional :: text(*)
      integer(c_int) :: hpf_file_read_text
    end function

    function hpf_save(path, src, from) bind(C)
      import
      implicit none
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr), value :: src
      type(hpf_range), intent(in), optional :: from(*)
      integer(c_int) :: hpf_save
    end function

    function hpf_load(dst, to, path, options) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      character(kind=c_char), intent(in), optional :: path(*)
      type(hpf_read_options), intent(in), optional :: options
      integer(c_int) :: hpf_load
    end function

    function hpf_reflect(count, arrays, halo) bind(C)
      import
      implicit none
      integer(c_int), value :: count
      type(c_ptr), intent(in), optional :: arrays(*)
      type(hpf_halo), intent(in), optional :: halo
      integer(c_int) :: hpf_reflect
    end function

    function hpf_reflect_stencils(count, arrays, stencils) bind(C)
      import
      implicit none
      integer(c_int), value :: count
      type(c_ptr), intent(in), optional :: arrays(*)
      type(hpf_stencil), intent(in), optional :: stencils(*)
      integer(c_int) :: hpf_reflect_stencils
    end function

    function hpf_reduce_shadow(count, arrays, halo, op) bind(C)
      import
      implicit none
      integer(c_int), value :: count
      type(c_ptr), intent(in), optional :: arrays(*)
      type(hpf_halo), intent(in), optional :: halo
      integer(c_int), value :: op
      integer(c_int) :: hpf_reduce_shadow
    end function

    function hpf_fill_shadow(array, value) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      type(c_ptr), value :: value
      integer(c_int) :: hpf_fill_shadow
    end function

    function hpf_schedule_reflect(map, halo, schedule) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      type(hpf_halo), intent(in), optional :: halo
      type(c_ptr), intent(inout), optional :: schedule
      integer(c_int) :: hpf_schedule_reflect
    end function

    function hpf_schedule_stencil(map, stencil, schedule) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      type(hpf_stencil), intent(in), optional :: stencil
      type(c_ptr), intent(inout), optional :: schedule
      integer(c_int) :: hpf_schedule_stencil
    end function

    function hpf_map_create(context, ndims, bounds, distribution, map) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int), value :: ndims
      type(hpf_bounds), intent(in), optional :: bounds(*)
      character(kind=c_char), intent(in), optional :: distribution(*)
      type(c_ptr), intent(inout), optional :: map
      integer(c_int) :: hpf_map_create
    end function

    function hpf_map_align(target, ndims, bounds, alignment, map) bind(C)
      import
      implicit none
      type(c_ptr), value :: target
      integer(c_int), value :: ndims
      type(hpf_bounds), intent(in), optional :: bounds(*)
      character(kind=c_char), intent(in), optional :: alignment(*)
      type(c_ptr), intent(inout), optional :: map
      integer(c_int) :: hpf_map_align
    end function

    function hpf_map_from_local(context, ndims, mine, map) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int), value :: ndims
      type(hpf_bounds), intent(in), optional :: mine(*)
      type(c_ptr), intent(inout), optional :: map
      integer(c_int) :: hpf_map_from_local
    end function

    function hpf_map_from_owners(owners, map) bind(C)
      import
      implicit none
      type(c_ptr), value :: owners
      type(c_ptr), intent(inout), optional :: map
      integer(c_int) :: hpf_map_from_owners
    end function

    function hpf_map_create_struct(context, ndims, bounds, distribution, map) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int), value :: ndims
      type(hpf_bounds), intent(in), optional :: bounds(*)
      type(hpf_distribution), intent(in), optional :: distribution
      type(c_ptr), intent(inout), optional :: map
      integer(c_int) :: hpf_map_create_struct
    end function

    function hpf_map_align_struct(target, ndims, bounds, alignment, map) bind(C)
      import
      implicit none
      type(c_ptr), value :: target
      integer(c_int), value :: ndims
      type(hpf_bounds), intent(in), optional :: bounds(*)
      type(hpf_alignment), intent(in), optional :: alignment
      type(c_ptr), intent(inout), optional :: map
      integer(c_int) :: hpf_map_align_struct
    end function

    function hpf_map_destroy(map) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: map
      integer(c_int) :: hpf_map_destroy
    end function

    function hpf_map_context(map) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      type(c_ptr) :: hpf_map_context
    end function

    function hpf_map_inquire(map) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      type(hpf_map_info) :: hpf_map_inquire
    end function

    function hpf_map_equal(a, b) bind(C)
      import
      implicit none
      type(c_ptr), value :: a
      type(c_ptr), value :: b
      logical(c_bool) :: hpf_map_equal
    end function

    function hpf_map_part(map, rank, part) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(c_int), value :: rank
      type(hpf_part), intent(inout), optional :: part
      integer(c_int) :: hpf_map_part
    end function

    function hpf_map_rank_at(map, coordinates, rank) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(c_int), intent(in), optional :: coordinates(*)
      integer(c_int), intent(inout), optional :: rank
      integer(c_int) :: hpf_map_rank_at
    end function

    function hpf_map_owner(map, index, copy, rank) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(hpf_index), intent(in), optional :: index(*)
      integer(c_int), value :: copy
      integer(c_int), intent(inout), optional :: rank
      integer(c_int) :: hpf_map_owner
    end function

    function hpf_map_locate(map, count, indices, ranks, local) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(hpf_index), value :: count
      integer(hpf_index), intent(in), optional :: indices(*)
      integer(c_int), intent(inout), optional :: ranks(*)
      integer(hpf_index), intent(inout), optional :: local(*)
      integer(c_int) :: hpf_map_locate
    end function

    function hpf_map_to_local(map, index, local) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(hpf_index), intent(in), optional :: index(*)
      integer(hpf_index), intent(inout), optional :: local(*)
      integer(c_int) :: hpf_map_to_local
    end function

    function hpf_map_to_global(map, rank, local, index) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(c_int), value :: rank
      integer(hpf_index), intent(in), optional :: local(*)
      integer(hpf_index), intent(inout), optional :: index(*)
      integer(c_int) :: hpf_map_to_global
    end function

    function hpf_map_indices(map, rank, dim, indices) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(c_int), value :: rank
      integer(c_int), value :: dim
      integer(hpf_index), intent(inout), optional :: indices(*)
      integer(c_int) :: hpf_map_indices
    end function

    function hpf_map_blocks(map, rank, dim, capacity, blocks, count) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(c_int), value :: rank
      integer(c_int), value :: dim
      integer(hpf_index), value :: capacity
      type(hpf_bounds), intent(inout), optional :: blocks(*)
      integer(hpf_index), intent(inout), optional :: count
      integer(c_int) :: hpf_map_blocks
    end function

    function hpf_map_stretches(map, rank, dim, range, capacity, stretches, count) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(c_int), value :: rank
      integer(c_int), value :: dim
      type(hpf_range), intent(in), optional :: range
      integer(hpf_index), value :: capacity
      type(hpf_stretch), intent(inout), optional :: stretches(*)
      integer(hpf_index), intent(inout), optional :: count
      integer(c_int) :: hpf_map_stretches
    end function

    function hpf_map_inquire_template(map) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      type(hpf_template_info) :: hpf_map_inquire_template
    end function

    function hpf_map_template(map, template_map) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      type(c_ptr), intent(inout), optional :: template_map
      integer(c_int) :: hpf_map_template
    end function

    function hpf_map_text(map, size, text, length) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(c_size_t), value :: size
      character(kind=c_char), intent(inout), optional :: text(*)
      integer(c_size_t), intent(inout), optional :: length
      integer(c_int) :: hpf_map_text
    end function

    function hpf_gather(dst, src, indices) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      type(hpf_indices), intent(in), optional :: indices
      integer(c_int) :: hpf_gather
    end function

    function hpf_scatter(dst, src, indices, op) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      type(hpf_indices), intent(in), optional :: indices
      integer(c_int), value :: op
      integer(c_int) :: hpf_scatter
    end function

    function hpf_schedule_gather(dst, src, indices, schedule) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      type(hpf_indices), intent(in), optional :: indices
      type(c_ptr), intent(inout), optional :: schedule
      integer(c_int) :: hpf_schedule_gather
    end function

    function hpf_schedule_scatter(dst, src, indices, schedule) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      type(hpf_indices), intent(in), optional :: indices
      type(c_ptr), intent(inout), optional :: schedule
      integer(c_int) :: hpf_schedule_scatter
    end function

    function hpf_irregular_halo_create(map, count, indices, local, halo) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(hpf_index), value :: count
      integer(hpf_index), intent(in), optional :: indices(*)
      integer(hpf_index), intent(inout), optional :: local(*)
      type(c_ptr), intent(inout), optional :: halo
      integer(c_int) :: hpf_irregular_halo_create
    end function

    function hpf_irregular_halo_ghosts(halo, count, indices) bind(C)
      import
      implicit none
      type(c_ptr), value :: halo
      integer(hpf_index), intent(inout), optional :: count
      type(c_ptr), intent(inout), optional :: indices
      integer(c_int) :: hpf_irregular_halo_ghosts
    end function

    function hpf_irregular_halo_destroy(halo) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: halo
      integer(c_int) :: hpf_irregular_halo_destroy
    end function

    function hpf_schedule_irregular_halo(array, schedule) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      type(c_ptr), intent(inout), optional :: schedule
      integer(c_int) :: hpf_schedule_irregular_halo
    end function

    function hpf_migrate(map, items, cells, arrived) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      type(hpf_items), intent(in), optional :: items
      integer(hpf_index), intent(in), optional :: cells(*)
      type(hpf_items), intent(inout), optional :: arrived
      integer(c_int) :: hpf_migrate
    end function

    function hpf_items_free(items) bind(C)
      import
      implicit none
      type(hpf_items), intent(inout), optional :: items
      integer(c_int) :: hpf_items_free
    end function

    function hpf_reduce_scalars(context, count, sets) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int), value :: count
      type(hpf_scalars), intent(in), optional :: sets(*)
      integer(c_int) :: hpf_reduce_scalars
    end function

    function hpf_broadcast(context, data, bytes, root) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      type(c_ptr), value :: data
      integer(c_size_t), value :: bytes
      integer(c_int), value :: root
      integer(c_int) :: hpf_broadcast
    end function

    function hpf_reduce(count, reductions) bind(C)
      import
      implicit none
      integer(c_int), value :: count
      type(hpf_reduction), intent(in), optional :: reductions(*)
      integer(c_int) :: hpf_reduce
    end function

    function hpf_reduce_dim(dst, to, reduction, dim) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      type(hpf_reduction), intent(in), optional :: reduction
      integer(c_int), value :: dim
      integer(c_int) :: hpf_reduce_dim
    end function

    function hpf_reduce_begin(count, reductions, pending) bind(C)
      import
      implicit none
      integer(c_int), value :: count
      type(hpf_reduction), intent(in), optional :: reductions(*)
      type(c_ptr), intent(inout), optional :: pending
      integer(c_int) :: hpf_reduce_begin
    end function

    function hpf_reduce_scalars_begin(context, count, sets, pending) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int), value :: count
      type(hpf_scalars), intent(in), optional :: sets(*)
      type(c_ptr), intent(inout), optional :: pending
      integer(c_int) :: hpf_reduce_scalars_begin
    end function

    function hpf_reduce_test(pending, done) bind(C)
      import
      implicit none
      type(c_ptr), value :: pending
      logical(c_bool), intent(inout), optional :: done
      integer(c_int) :: hpf_reduce_test
    end function

    function hpf_reduce_end(pending) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: pending
      integer(c_int) :: hpf_reduce_end
    end function

    function hpf_combine_copies(array, op) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      integer(c_int), value :: op
      integer(c_int) :: hpf_combine_copies
    end function

    function hpf_loop_run(loop) bind(C)
      import
      implicit none
      type(hpf_loop), intent(in), optional :: loop
      integer(c_int) :: hpf_loop_run
    end function

    function hpf_array_field(array) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      type(hpf_field) :: hpf_array_field
    end function

    function hpf_scan(dst, to, src, from, dim, op, options) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      type(c_ptr), value :: src
      type(hpf_range), intent(in), optional :: from(*)
      integer(c_int), value :: dim
      integer(c_int), value :: op
      type(hpf_scan_options), intent(in), optional :: options
      integer(c_int) :: hpf_scan
    end function

    function hpf_sort(dst, to, src, from, dim, options) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      type(c_ptr), value :: src
      type(hpf_range), intent(in), optional :: from(*)
      integer(c_int), value :: dim
      type(hpf_sort_options), intent(in), optional :: options
      integer(c_int) :: hpf_sort
    end function

    function hpf_grade(dst, to, src, from, dim, options) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      type(c_ptr), value :: src
      type(hpf_range), intent(in), optional :: from(*)
      integer(c_int), value :: dim
      type(hpf_sort_options), intent(in), optional :: options
      integer(c_int) :: hpf_grade
    end function

    function hpf_pack(dst, to, src, from, mask, mask_section, count) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      type(c_ptr), value :: src
      type(hpf_range), intent(in), optional :: from(*)
      type(c_ptr), value :: mask
      type(hpf_range), intent(in), optional :: mask_section(*)
      integer(hpf_index), intent(inout), optional :: count
      integer(c_int) :: hpf_pack
    end function

    function hpf_unpack(dst, to, src, from, mask, mask_section) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      type(c_ptr), value :: src
      type(hpf_range), intent(in), optional :: from(*)
      type(c_ptr), value :: mask
      type(hpf_range), intent(in), optional :: mask_section(*)
      integer(c_int) :: hpf_unpack
    end function

    function hpf_reshape(dst, to, src, from, options) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      type(c_ptr), value :: src
      type(hpf_range), intent(in), optional :: from(*)
      type(hpf_reshape_options), intent(in), optional :: options
      integer(c_int) :: hpf_reshape
    end function

    function hpf_matmul(dst, to, a, a_section, b, b_section) bind(C)
      import
      implicit none
      type(c_ptr), value :: dst
      type(hpf_range), intent(in), optional :: to(*)
      type(c_ptr), value :: a
      type(hpf_range), intent(in), optional :: a_section(*)
      type(c_ptr), value :: b
      type(hpf_range), intent(in), optional :: b_section(*)
      integer(c_int) :: hpf_matmul
    end function

    function hpf_schedule_reverse(schedule, reversed) bind(C)
      import
      implicit none
      type(c_ptr), value :: schedule
      type(c_ptr), intent(inout), optional :: reversed
      integer(c_int) :: hpf_schedule_reverse
    end function

    function hpf_schedule_destroy(schedule) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: schedule
      integer(c_int) :: hpf_schedule_destroy
    end function

    function hpf_plan_create(context, plan) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      type(c_ptr), intent(inout), optional :: plan
      integer(c_int) :: hpf_plan_create
    end function

    function hpf_plan_add(plan, schedule, dst, src, op) bind(C)
      import
      implicit none
      type(c_ptr), value :: plan
      type(c_ptr), value :: schedule
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      integer(c_int), value :: op
      integer(c_int) :: hpf_plan_add
    end function

    function hpf_plan_commit(plan) bind(C)
      import
      implicit none
      type(c_ptr), value :: plan
      integer(c_int) :: hpf_plan_commit
    end function

    function hpf_plan_begin(plan) bind(C)
      import
      implicit none
      type(c_ptr), value :: plan
      integer(c_int) :: hpf_plan_begin
    end function

    function hpf_plan_test(plan, done) bind(C)
      import
      implicit none
      type(c_ptr), value :: plan
      logical(c_bool), intent(inout), optional :: done
      integer(c_int) :: hpf_plan_test
    end function

    function hpf_plan_end(plan) bind(C)
      import
      implicit none
      type(c_ptr), value :: plan
      integer(c_int) :: hpf_plan_end
    end function

    function hpf_plan_run(plan) bind(C)
      import
      implicit none
      type(c_ptr), value :: plan
      integer(c_int) :: hpf_plan_run
    end function

    function hpf_plan_destroy(plan) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: plan
      integer(c_int) :: hpf_plan_destroy
    end function

    function hpf_profile_begin(context, name) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      character(kind=c_char), intent(in), optional :: name(*)
      integer(c_int) :: hpf_profile_begin
    end function

    function hpf_profile_end(context) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int) :: hpf_profile_end
    end function

    function hpf_plan_set_name(plan, name) bind(C)
      import
      implicit none
      type(c_ptr), value :: plan
      character(kind=c_char), intent(in), optional :: name(*)
      integer(c_int) :: hpf_plan_set_name
    end function

    function hpf_loop_defer(loop, argument_bytes, copier) bind(C)
      import
      implicit none
      type(hpf_loop), intent(in), optional :: loop
      integer(c_size_t), value :: argument_bytes
      type(c_funptr), value :: copier
      integer(c_int) :: hpf_loop_defer
    end function

    function hpf_queue_drain(context) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int) :: hpf_queue_drain
    end function

    function hpf_queue_inquire(context) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      type(hpf_queue_info) :: hpf_queue_inquire
    end function

    function hpf_redistribute(to, from, options) bind(C)
      import
      implicit none
      type(c_ptr), value :: to
      type(c_ptr), value :: from
      type(hpf_remap_options), intent(in), optional :: options
      integer(c_int) :: hpf_redistribute
    end function

    function hpf_realign(array, map, options) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      type(c_ptr), value :: map
      type(hpf_remap_options), intent(in), optional :: options
      integer(c_int) :: hpf_realign
    end function

    function hpf_map_balance(weights, map) bind(C)
      import
      implicit none
      type(c_ptr), value :: weights
      type(c_ptr), intent(inout), optional :: map
      integer(c_int) :: hpf_map_balance
    end function

    function hpf_scalapack_wrap(context, type, options, data, descriptor, grid, array) &
        bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int), value :: type
      type(hpf_array_options), intent(in), optional :: options
      type(c_ptr), value :: data
      integer(c_int), intent(in), optional :: descriptor(*)
      type(hpf_blacs_grid), intent(in), optional :: grid
      type(c_ptr), intent(inout), optional :: array
      integer(c_int) :: hpf_scalapack_wrap
    end function

    function hpf_scalapack_grid(map, rows, columns, ranks) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      integer(c_int), intent(inout), optional :: rows
      integer(c_int), intent(inout), optional :: columns
      integer(c_int), intent(inout), optional :: ranks(*)
      integer(c_int) :: hpf_scalapack_grid
    end function

    function hpf_scalapack_describe(array, grid, descriptor) bind(C)
      import
      implicit none
      type(c_ptr), value :: array
      type(hpf_blacs_grid), intent(in), optional :: grid
      integer(c_int), intent(inout), optional :: descriptor(*)
      integer(c_int) :: hpf_scalapack_describe
    end function

    function hpf_sequence_create(count, loops, options, sequence) bind(C)
      import
      implicit none
      integer(c_int), value :: count
      type(hpf_loop), intent(in), optional :: loops(*)
      type(hpf_sequence_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: sequence
      integer(c_int) :: hpf_sequence_create
    end function

    function hpf_sequence_run(sequence, steps) bind(C)
      import
      implicit none
      type(c_ptr), value :: sequence
      integer(hpf_index), value :: steps
      integer(c_int) :: hpf_sequence_run
    end function

    function hpf_sequence_inquire(sequence) bind(C)
      import
      implicit none
      type(c_ptr), value :: sequence
      type(hpf_sequence_info) :: hpf_sequence_inquire
    end function

    function hpf_sequence_destroy(sequence) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: sequence
      integer(c_int) :: hpf_sequence_destroy
    end function

    function hpf_series_create(context, path, series) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      character(kind=c_char), intent(in), optional :: path(*)
      type(c_ptr), intent(inout), optional :: series
      integer(c_int) :: hpf_series_create
    end function

    function hpf_series_append(context, path, time, series) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      character(kind=c_char), intent(in), optional :: path(*)
      real(c_double), value :: time
      type(c_ptr), intent(inout), optional :: series
      integer(c_int) :: hpf_series_append
    end function

    function hpf_series_axis(series, name, count, options) bind(C)
      import
      implicit none
      type(c_ptr), value :: series
      character(kind=c_char), intent(in), optional :: name(*)
      integer(hpf_index), value :: count
      type(hpf_axis_options), intent(in), optional :: options
      integer(c_int) :: hpf_series_axis
    end function

    function hpf_series_field(series, name, dimensions, options) bind(C)
      import
      implicit none
      type(c_ptr), value :: series
      character(kind=c_char), intent(in), optional :: name(*)
      character(kind=c_char), intent(in), optional :: dimensions(*)
      type(hpf_field_options), intent(in), optional :: options
      integer(c_int) :: hpf_series_field
    end function

    function hpf_series_vector(series, name, components) bind(C)
      import
      implicit none
      type(c_ptr), value :: series
      character(kind=c_char), intent(in), optional :: name(*)
      character(kind=c_char), intent(in), optional :: components(*)
      integer(c_int) :: hpf_series_vector
    end function

    function hpf_series_text(series, owner, name, text) bind(C)
      import
      implicit none
      type(c_ptr), value :: series
      character(kind=c_char), intent(in), optional :: owner(*)
      character(kind=c_char), intent(in), optional :: name(*)
      character(kind=c_char), intent(in), optional :: text(*)
      integer(c_int) :: hpf_series_text
    end function

    function hpf_series_scalar(series, name, value) bind(C)
      import
      implicit none
      type(c_ptr), value :: series
      character(kind=c_char), intent(in), optional :: name(*)
      real(c_double), value :: value
      integer(c_int) :: hpf_series_scalar
    end function

    function hpf_series_write(series, time, count, arrays) bind(C)
      import
      implicit none
      type(c_ptr), value :: series
      real(c_double), value :: time
      integer(c_int), value :: count
      type(c_ptr), intent(in), optional :: arrays(*)
      integer(c_int) :: hpf_series_write
    end function

    function hpf_series_close(series) bind(C)
      import
      implicit none
      type(c_ptr), intent(inout), optional :: series
      integer(c_int) :: hpf_series_close
    end function

    function hpf_task_create(home, task) bind(C)
      import
      implicit none
      type(c_ptr), value :: home
      type(c_ptr), intent(inout), optional :: task
      integer(c_int) :: hpf_task_create
    end function

    function hpf_task_borrow(task, array, borrowed) bind(C)
      import
      implicit none
      type(c_ptr), value :: task
      type(c_ptr), value :: array
      type(c_ptr), intent(inout), optional :: borrowed
      integer(c_int) :: hpf_task_borrow
    end function

    function hpf_init_fint(comm, options, context) bind(C)
      import
      implicit none
      integer(c_int), value :: comm
      type(hpf_context_options), intent(in), optional :: options
      type(c_ptr), intent(inout), optional :: context
      integer(c_int) :: hpf_init_fint
    end function

    function hpf_map_comm_fint(map, along, comm) bind(C)
      import
      implicit none
      type(c_ptr), value :: map
      logical(c_bool), intent(in), optional :: along(*)
      integer(c_int), intent(inout), optional :: comm
      integer(c_int) :: hpf_map_comm_fint
    end function

    function hpf_file_hints_fint(context, info) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int), value :: info
      integer(c_int) :: hpf_file_hints_fint
    end function

    function hpf_agree(context, status, message) bind(C)
      import
      implicit none
      type(c_ptr), value :: context
      integer(c_int), value :: status
      character(kind=c_char), intent(in), optional :: message(*)
      integer(c_int) :: hpf_agree
    end function

    subroutine hpf_abort(status) bind(C)
      import
      implicit none
      integer(c_int), value :: status
    end subroutine
  end interface
end module
