/** @file
 * Regular movement between any two maps: section assignment, split and join, and Fortran's
 * TRANSPOSE, SPREAD, CSHIFT and EOSHIFT.
 *
 * All of them read the whole source before they store, so the two sides may overlap or be one
 * array. They write every copy of a replicated target and no shadow cell, and read a replicated
 * source from the nearest copy. Storage orders may differ, and numeric types are converted. The
 * one-call forms take their schedules and plans from the cache.
 *
 * They fail with HPF_ERR_SHAPE if the shapes do not conform, and with HPF_ERR_ARG if an index is
 * out of bounds or the types do not convert.
 */
#ifndef HPFRT_ASSIGN_H
#define HPFRT_ASSIGN_H

#include "array.h"

/**
 * `dst(to) = src(from)`, where NULL is the whole array. Collective.
 *
 * Shapes conform if they are equal once the extents of 1 are dropped; a single source element is
 * broadcast. An empty section is legal whatever its bounds.
 */
HPF_API hpf_status hpf_assign(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                              const hpf_range from[]);

/** `dst(to) = dst(to) op src(from)`, in the type of @p dst; otherwise as hpf_assign(). Collective.
 */
HPF_API hpf_status hpf_accumulate(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                                  const hpf_range from[], hpf_op op);

/** Set the elements of a section (NULL: all) to the one at @p value. Shadows stay. Collective. */
HPF_API hpf_status hpf_fill(hpf_array *array, const hpf_range section[], const void *value);

/** `*value = array(index)` on every rank, for one element of the array's type. It makes no plan, so
 * the index may differ from call to call at no cost. Collective. */
HPF_API hpf_status hpf_get(const hpf_array *array, const hpf_index index[], void *value);

/** `array(index) = *value`. All ranks pass the same index; each that owns the element stores its
 * own value, so nothing is sent and none waits. Collective. */
HPF_API hpf_status hpf_put(hpf_array *array, const hpf_index index[], const void *value);

/** In place of a root: every rank has the buffer. */
#define HPF_EVERY_RANK (-1)

/** How the buffer of hpf_split() or hpf_join() is laid out, and how values are stored. */
typedef struct {
    /** The type of the buffer's elements, or 0 for the array's. */
    hpf_type type;
    /** The buffer has the section's shape in this order, whatever the array's own. */
    hpf_order order;
    /** How each value is combined with what its target holds. */
    hpf_op op;
    /** With hpf_split(): the buffer is one value, for all of the section. */
    bool scalar;
    int64_t reserved[8];
} hpf_buffer_options;

/**
 * `dst(to) = buffer`, for an ordinary dense array or scalar. Collective.
 *
 * @param root The rank whose buffer is read; the others may pass NULL. With HPF_EVERY_RANK, each
 *             takes its part from its own buffer, and nothing is sent.
 */
HPF_API hpf_status hpf_split(hpf_array *dst, const hpf_range to[], const void *buffer, int root,
                             const hpf_buffer_options *options);

/**
 * `buffer = src(from)`, for an ordinary dense array or scalar. Collective.
 *
 * @param root The rank whose buffer is written, or HPF_EVERY_RANK. The others may pass NULL.
 */
HPF_API hpf_status hpf_join(void *buffer, int root, const hpf_array *src, const hpf_range from[],
                            const hpf_buffer_options *options);

/** Dimension `d` of @p dst is dimension `order[d]` of @p src, as in NumPy; NULL reverses them.
 * Collective. */
HPF_API hpf_status hpf_transpose(hpf_array *dst, const hpf_array *src, const int order[]);

/** Copy @p src to every index of dimension @p dim of @p dst, whose other extents are those of
 * @p src. For a @p dst of one dimension, @p src has one element. Collective. */
HPF_API hpf_status hpf_spread(hpf_array *dst, const hpf_array *src, int dim);

/** A shift along one dimension: position `i` of the target gets position `i + by` of the source. */
typedef struct {
    int dim;
    /** Of either sign and any size. */
    hpf_index by;
    /** If not NULL, one shift for each line along `dim`, in place of `by`: a dense array of the
     * other extents, first index fastest, whole and the same on every rank. */
    const hpf_index *by_line;
    int64_t reserved[4];
} hpf_shift;

/** CSHIFT between arrays of one shape: what leaves one end comes in at the other. Collective. */
HPF_API hpf_status hpf_cshift(hpf_array *dst, const hpf_array *src, const hpf_shift *shift);

/** What comes in at the end in hpf_eoshift(). Set at most one member; none means zeros. */
typedef struct {
    /** One value of the target's type, the same on every rank. */
    const void *value;
    /** One value per line: an array of the other extents, mapped in any way; or of one element. */
    const hpf_array *by_line;
    int64_t reserved[4];
} hpf_shift_boundary;

/** EOSHIFT between arrays of one shape: the boundary fills the positions that are left without a
 * source. Collective. */
HPF_API hpf_status hpf_eoshift(hpf_array *dst, const hpf_array *src, const hpf_shift *shift,
                               const hpf_shift_boundary *boundary);

/** The schedule of hpf_assign(). Local. */
HPF_API hpf_status hpf_schedule_assign(const hpf_map *dst, const hpf_range to[], const hpf_map *src,
                                       const hpf_range from[], hpf_schedule **schedule);

/** The schedule of hpf_transpose(). Local. */
HPF_API hpf_status hpf_schedule_transpose(const hpf_map *dst, const hpf_map *src, const int order[],
                                          hpf_schedule **schedule);

/** The schedule of hpf_spread(). Local. */
HPF_API hpf_status hpf_schedule_spread(const hpf_map *dst, const hpf_map *src, int dim,
                                       hpf_schedule **schedule);

/** The schedule of hpf_cshift(). Local. */
HPF_API hpf_status hpf_schedule_cshift(const hpf_map *dst, const hpf_map *src,
                                       const hpf_shift *shift, hpf_schedule **schedule);

/** The schedule of hpf_eoshift() for the positions that have a source. Local. */
HPF_API hpf_status hpf_schedule_eoshift(const hpf_map *dst, const hpf_map *src,
                                        const hpf_shift *shift, hpf_schedule **schedule);

/** The schedule of hpf_eoshift() for the other positions, from the map of a boundary with one
 * value per line or just one. Local. */
HPF_API hpf_status hpf_schedule_eoshift_boundary(const hpf_map *dst, const hpf_map *boundary,
                                                 const hpf_shift *shift, hpf_schedule **schedule);

#endif
