/** @file
 * HPF's library and Fortran's transformational intrinsics: scans, sorts, packing, reshaping and
 * matrix products. For SUM_SCATTER and its kin see hpf_scatter().
 *
 * All are collective. Each operand is an array on any map with a section (NULL: all). Shapes
 * must agree, and a result is converted to its target's type, as in hpf_assign(). Sources are read
 * before the target is stored to, so they may overlap it. Element order is that of the section,
 * first index fastest, whatever the storage order.
 */
#ifndef HPFRT_OPERATIONS_H
#define HPFRT_OPERATIONS_H

#include "reduce.h"

/** In place of a dimension: the whole section is one sequence, in element order. */
#define HPF_NO_DIM (-1)

/** Options of hpf_scan(). */
typedef struct {
    /** Combine from the end backwards. */
    bool suffix;
    /** Leave each element out of its own result. Not with HPF_COPY. */
    bool exclusive;
    /** Boolean. Only elements where it is true contribute; all get a result. Not with HPF_COPY. */
    const hpf_array *mask;
    const hpf_range *mask_section;
    /** Boolean. The scan starts afresh wherever its value changes. */
    const hpf_array *segment;
    const hpf_range *segment_section;
    /** Instead of `op`. It need not be commutative: `earlier` is what the scan met first. */
    const hpf_operation *operation;
    int64_t reserved[8];
} hpf_scan_options;

/** The running sum, maximum or other combination along dimension @p dim: HPF's SUM_PREFIX and its
 * kin. HPF_SUM of booleans counts them; HPF_COPY gives each element the first of its segment. */
HPF_API hpf_status hpf_scan(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                            const hpf_range from[], int dim, hpf_op op,
                            const hpf_scan_options *options);

/** Options of hpf_sort() and hpf_grade(). */
typedef struct {
    /** Largest first. Either way equal keys stay in element order, and NaNs come last. To a
     * grade the two zeros are equal; a sort takes -0 for the lesser. */
    bool descending;
    int64_t reserved[8];
} hpf_sort_options;

/** SORT_UP and SORT_DOWN of integers or reals: sort each line of dimension @p dim. */
HPF_API hpf_status hpf_sort(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                            const hpf_range from[], int dim, const hpf_sort_options *options);

/**
 * GRADE_UP and GRADE_DOWN: the positions in the section, from 1, of each line's elements in sorted
 * order. With HPF_NO_DIM the result has the shape (dimensions, elements), a column per element.
 *
 * @retval HPF_ERR_ARG @p dst is not of an integer type that holds every position.
 */
HPF_API hpf_status hpf_grade(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                             const hpf_range from[], int dim, const hpf_sort_options *options);

/**
 * PACK: store the elements where the boolean @p mask is true in the first elements of `dst(to)`.
 * The rest keep their values. @p count, which may be NULL, receives how many.
 *
 * @retval HPF_ERR_SHAPE They do not fit.
 */
HPF_API hpf_status hpf_pack(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                            const hpf_range from[], const hpf_array *mask,
                            const hpf_range mask_section[], hpf_index *count);

/**
 * UNPACK: store the first elements of `src(from)` where the boolean @p mask, which conforms with
 * `dst(to)`, is true. The other elements keep their values.
 *
 * @retval HPF_ERR_SHAPE There are too few.
 */
HPF_API hpf_status hpf_unpack(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                              const hpf_range from[], const hpf_array *mask,
                              const hpf_range mask_section[]);

/** Options of hpf_reshape(). */
typedef struct {
    /** Follows the source, as often as needed. */
    const hpf_array *pad;
    const hpf_range *pad_section;
    /** The target's dimensions, from 0, the fastest filled first. NULL: element order. */
    const int *order;
    int64_t reserved[8];
} hpf_reshape_options;

/**
 * RESHAPE: fill `dst(to)`, of any shape, with the first elements of `src(from)`.
 * @retval HPF_ERR_SHAPE There are too few, and nothing to pad them with.
 */
HPF_API hpf_status hpf_reshape(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                               const hpf_range from[], const hpf_reshape_options *options);

/**
 * MATMUL of two matrices, a matrix and a vector, or a vector and a matrix. Nothing is conjugated.
 *
 * The factors are converted to the type of @p dst, which is numeric or boolean. A factor with more
 * than two dimensions loses those where its section has one index, the last first, until two are
 * left.
 */
HPF_API hpf_status hpf_matmul(hpf_array *dst, const hpf_range to[], const hpf_array *a,
                              const hpf_range a_section[], const hpf_array *b,
                              const hpf_range b_section[]);

#endif
