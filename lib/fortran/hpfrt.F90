! `use hpfrt`: see docs/fortran.md. This one file compiles all of its parts, in order, after
! hpfrt_c.f90. Link it with descriptors.c.
#include "names.f90"
#include "support.f90"
#include "context.f90"
#include "map.f90"
#include "inquiry.f90"
#include "array.f90"
#include "halo.f90"
#include "plan.f90"
#include "assign.f90"
#include "reduce.f90"
#include "operations.f90"
#include "irregular.f90"
#include "scalapack.f90"
#include "file.f90"
#include "series.f90"
#include "loop.f90"

module hpfrt_int8
#define ELEMENT integer(c_int8_t)
#define ELEMENT_TYPE HPF_INT8
#define POINT hpfi_fortran_point_int8
#include "typed.inc"
end module

module hpfrt_int16
#define ELEMENT integer(c_int16_t)
#define ELEMENT_TYPE HPF_INT16
#define POINT hpfi_fortran_point_int16
#include "typed.inc"
end module

module hpfrt_int32
#define ELEMENT integer(c_int32_t)
#define ELEMENT_TYPE HPF_INT32
#define POINT hpfi_fortran_point_int32
#include "typed.inc"
end module

module hpfrt_int64
#define ELEMENT integer(c_int64_t)
#define ELEMENT_TYPE HPF_INT64
#define POINT hpfi_fortran_point_int64
#include "typed.inc"
end module

module hpfrt_float
#define ELEMENT real(c_float)
#define ELEMENT_TYPE HPF_FLOAT
#define POINT hpfi_fortran_point_float
#include "typed.inc"
end module

module hpfrt_double
#define ELEMENT real(c_double)
#define ELEMENT_TYPE HPF_DOUBLE
#define POINT hpfi_fortran_point_double
#include "typed.inc"
end module

module hpfrt_float_complex
#define ELEMENT complex(c_float_complex)
#define ELEMENT_TYPE HPF_FLOAT_COMPLEX
#define POINT hpfi_fortran_point_float_complex
#include "typed.inc"
end module

module hpfrt_double_complex
#define ELEMENT complex(c_double_complex)
#define ELEMENT_TYPE HPF_DOUBLE_COMPLEX
#define POINT hpfi_fortran_point_double_complex
#include "typed.inc"
end module

module hpfrt_bool
#define ELEMENT logical(c_bool)
#define ELEMENT_TYPE HPF_BOOL
#define POINT hpfi_fortran_point_c_bool
#include "typed.inc"
end module

module hpfrt_logical
#define ELEMENT logical
#define ELEMENT_TYPE HPF_LOGICAL
#define POINT point_logical
#define NOT_INTEROPERABLE
#include "typed.inc"
end module

module hpfrt
  use hpfrt_shared
  use hpfrt_support, only: hpf_context, hpf_map, hpf_array, hpf_schedule, hpf_irregular_halo
  use hpfrt_contexts
  use hpfrt_maps
  use hpfrt_inquiry
  use hpfrt_arrays
  use hpfrt_halos
  use hpfrt_plans
  use hpfrt_movement
  use hpfrt_reductions
  use hpfrt_operations
  use hpfrt_irregular
  use hpfrt_scalapack
  use hpfrt_files
  use hpfrt_series
  use hpfrt_loops
  use hpfrt_int8
  use hpfrt_int16
  use hpfrt_int32
  use hpfrt_int64
  use hpfrt_float
  use hpfrt_double
  use hpfrt_float_complex
  use hpfrt_double_complex
  use hpfrt_bool
  use hpfrt_logical
  implicit none
  private :: wrap_layout, rebind_layout, stored_bounds, operation_address, take_location, &
      wrap_matrix, field_of
end module
