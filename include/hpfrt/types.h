/** @file
 * Indices, handles, status codes, element types and operations. */
#ifndef HPFRT_TYPES_H
#define HPFRT_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define HPF_API extern "C" __attribute__((visibility("default")))
#else
#define HPF_API __attribute__((visibility("default")))
#endif

#define HPF_VERSION_MAJOR 1
#define HPF_VERSION_MINOR 1
#define HPF_VERSION_PATCH 0

/** The highest rank of a map. */
#define HPF_MAX_DIMS 7

/** An index, extent or count of elements. */
typedef int64_t hpf_index;

/** Inclusive bounds; empty if `hi < lo`. */
typedef struct {
    hpf_index lo, hi;
} hpf_bounds;

/** A Fortran triplet `lo:hi:step`; a step of 0 means 1. A section is one range per dimension. */
typedef struct {
    hpf_index lo, hi, step;
} hpf_range;

/** Numbers of cells below and above the owned part of a dimension. */
typedef struct {
    hpf_index lo, hi;
} hpf_width;

/* clang-format off */
/** The range ":". Either end alone also stands for the bound on its side. */
#define HPF_ALL {INT64_MIN, INT64_MAX, 1}
/* clang-format on */

/** A width that reaches the array's bound. */
#define HPF_FULL_SHADOW (-1)

/** A group of processes, with its node topology and caches. */
typedef struct hpf_context hpf_context;
/** Who owns which index. With no array on it, a map is HPF's template. */
typedef struct hpf_map hpf_map;
/** A map with an element type, shadows and storage. */
typedef struct hpf_array hpf_array;
/** Who sends which indices to whom. It knows no array and no type. */
typedef struct hpf_schedule hpf_schedule;
/** Schedules bound to arrays, run as one exchange. */
typedef struct hpf_plan hpf_plan;
/** The remote indices that each process keeps copies of. */
typedef struct hpf_irregular_halo hpf_irregular_halo;

/** The outcome of a call. */
typedef enum {
    HPF_SUCCESS,
    HPF_ERR_ARG,         /**< An argument breaks a rule. */
    HPF_ERR_SHAPE,       /**< Shapes or maps do not conform. */
    HPF_ERR_MISMATCH,    /**< Ranks passed different arguments to a collective call. */
    HPF_ERR_STATE,       /**< The object cannot do this now, such as end without begin. */
    HPF_ERR_LIMIT,       /**< A size is past a stated limit. */
    HPF_ERR_NOMEM,       /**< Some rank ran out of memory. */
    HPF_ERR_IO,          /**< A file could not be read or written. */
    HPF_ERR_MPI,         /**< MPI reported an error. */
    HPF_ERR_DEVICE,      /**< A device is missing or failed. */
    HPF_ERR_UNSUPPORTED, /**< This build of the library, or this kind of map, cannot do it. */
    HPF_ERR_NUMERIC      /**< A solver met a zero pivot or a NaN, or did not converge. */
} hpf_status;

/** Element types. */
typedef enum {
    HPF_INT8 = 1,
    HPF_INT16,
    HPF_INT32,
    HPF_INT64,
    HPF_FLOAT,
    HPF_DOUBLE,
    HPF_FLOAT_COMPLEX,
    HPF_DOUBLE_COMPLEX,
    HPF_BOOL,   /**< C's one-byte `bool`. */
    HPF_OPAQUE, /**< Bytes of a given size, which are moved and never interpreted. */
    /** Fortran's default `LOGICAL`: an `int32_t` that is 0 or 1. It serves wherever HPF_BOOL does,
     * and the two convert to each other. */
    HPF_LOGICAL
} hpf_type;

/** Ways to combine a value with one that is already there. Integers wrap around. */
typedef enum {
    HPF_COPY,        /**< Replace it. Any type. */
    HPF_SUM,         /**< Integer, real or complex. */
    HPF_PRODUCT,     /**< Integer, real or complex. */
    HPF_MAX,         /**< Integer or real. A NaN loses to any number. */
    HPF_MIN,         /**< Integer or real. A NaN loses to any number. */
    HPF_BIT_AND,     /**< Integer: HPF's IALL. */
    HPF_BIT_OR,      /**< Integer: HPF's IANY. */
    HPF_BIT_XOR,     /**< Integer: HPF's IPARITY. */
    HPF_LOGICAL_AND, /**< Boolean: HPF's ALL. */
    HPF_LOGICAL_OR,  /**< Boolean: HPF's ANY. */
    HPF_LOGICAL_XOR  /**< Boolean: HPF's PARITY. */
} hpf_op;

#endif
