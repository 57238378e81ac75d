/** @file
 * Arrays: storage on a map, and views of this process's part. */
#ifndef HPFRT_ARRAY_H
#define HPFRT_ARRAY_H

#include "types.h"

/** Which index varies fastest in memory. */
typedef enum {
    HPF_FIRST_FASTEST, /**< As in Fortran. */
    HPF_LAST_FASTEST   /**< As in C. */
} hpf_order;

/** Where the elements are stored. The addresses of an HPF_DEVICE array are the GPU's: see device.h.
 */
typedef enum { HPF_HOST, HPF_DEVICE } hpf_memory;

/** Options of hpf_array_create() and hpf_array_wrap(). */
typedef struct {
    /** For messages and reports; copied. */
    const char *name;
    /** Cells kept around the owned part, or HPF_FULL_SHADOW. A shadow may span many owners. A
     * dimension written as CYCLIC or INDIRECT cannot have one. */
    hpf_width shadow[HPF_MAX_DIMS];
    hpf_order order;
    hpf_memory memory;
    /** Bytes per element, with HPF_OPAQUE. */
    size_t element_size;
    /** No padding, as FFTs and Fortran's explicit-shape dummies need. */
    bool dense;
    /** A rank of the grid that owns nothing keeps a shadow where its part would be. Multigrid's
     * coarse levels and staggered fields read it. */
    bool shadow_when_empty;
    /** Instead of a shadow: room for this halo's ghosts after the owned indices of dimension
     * `irregular_dim`, which must be distributed as the halo's map is. The view counts them as
     * that dimension's upper shadow. */
    const hpf_irregular_halo *irregular_halo;
    int irregular_dim;
    int64_t reserved[8];
} hpf_array_options;

/**
 * Make an array of zeros. Collective.
 *
 * The first owned element is aligned to 64 bytes. Unless `dense` is set, so is that of every row
 * of 64 bytes or more, where the element size divides 64. On one rank, equal maps, types and
 * options give equal strides.
 *
 * @retval HPF_ERR_LIMIT The size in bytes of a rank's part overflows.
 */
HPF_API hpf_status hpf_array_create(const hpf_map *map, hpf_type type,
                                    const hpf_array_options *options, hpf_array **array);

/**
 * Make an array on the caller's memory, which must outlive it. Collective.
 *
 * @param data   The first stored cell, shadows included. NULL only where nothing is stored.
 * @param stride Per dimension, in elements, or NULL for dense storage in the options' order.
 *               Strides may differ between ranks and be negative; no two cells may coincide.
 */
HPF_API hpf_status hpf_array_wrap(const hpf_map *map, hpf_type type,
                                  const hpf_array_options *options, void *data,
                                  const hpf_index stride[], hpf_array **array);

/**
 * Point a wrapped array at other memory of the same layout. Its plans stay valid.
 *
 * Local, unless the array was wrapped around the library's own memory (hpf_shared_alloc() or a
 * view), which neighbours address directly. Then it is collective, and each plan of the array
 * connects again when it next begins.
 */
HPF_API hpf_status hpf_array_rebind(hpf_array *array, void *data);

/** Options of hpf_array_section(). */
typedef struct {
    /** For messages and reports; copied. */
    const char *name;
    /** Leave out these dimensions of the array, in each of which the section has one index. */
    bool drop[HPF_MAX_DIMS];
    /** The view's lower bounds, one for each dimension that is left. NULL: the section's first
     * indices, so that with steps of 1 the elements keep their indices. */
    const hpf_index *lower;
    int64_t reserved[8];
} hpf_section_options;

/**
 * Make a view: an array that is a section of another, its parent, on the same storage. Collective.
 *
 * A store to either is a store to both, and shadow cells that were fetched for one serve the other.
 * A loop that reads past a view's bounds finds the parent's elements there, or the parent's
 * boundary cells. Free the view with hpf_array_destroy() before the parent is freed or remapped.
 *
 * @param section One range per dimension of @p array, with any steps. NULL: all.
 * @retval HPF_ERR_UNSUPPORTED With a step in a CYCLIC or INDIRECT dimension, some rank's elements
 *                             are not evenly spaced in its memory.
 */
HPF_API hpf_status hpf_array_section(hpf_array *array, const hpf_range section[],
                                     const hpf_section_options *options, hpf_array **view);

/**
 * From now on, widen the array's shadow whenever a loop's offsets need more. Collective.
 *
 * Widening moves the array in memory. Its values, plans, sequences and views stay valid, but its
 * addresses do not, so this call gives up those taken before it. If one is taken afterwards, a loop
 * that needs a wider shadow fails with HPF_ERR_STATE until this is called again.
 *
 * @param least NULL, or one width per dimension, which the shadow gets at once if it is narrower.
 * @retval HPF_ERR_STATE It is wrapped, borrowed or a view, or has an irregular halo.
 */
HPF_API hpf_status hpf_array_grow_shadow(hpf_array *array, const hpf_width least[]);

/**
 * Free an array. Collective. Plans that use it answer HPF_ERR_STATE from then on.
 * @retval HPF_ERR_STATE It is part of a plan in flight, or has a view.
 */
HPF_API hpf_status hpf_array_destroy(hpf_array **array);

/**
 * Get zeroed, page-aligned memory that the other ranks of this node can address. Local.
 *
 * Arrays wrapped around it are exchanged with one copy, like the library's own. Where memory
 * cannot be shared, it is ordinary memory.
 */
HPF_API hpf_status hpf_shared_alloc(hpf_context *context, size_t bytes, void **memory);

/** Free memory from hpf_shared_alloc(), once no array uses it. Local. NULL is accepted. */
HPF_API hpf_status hpf_shared_free(hpf_context *context, void *memory);

/** This process's part of an array. Local element `l` lies at `data + sum(l[d] * stride[d])`. */
typedef struct {
    /** The first owned element. Shadows lie at negative offsets and beyond `count`. */
    void *data;
    int ndims;
    /** Owned elements, stored by ascending global index. */
    hpf_index count[HPF_MAX_DIMS];
    /** The global index of the first. The rest follow it only in a block. */
    hpf_index first[HPF_MAX_DIMS];
    /** In elements. */
    hpf_index stride[HPF_MAX_DIMS];
    /** The shadow cells that this process stores; never HPF_FULL_SHADOW. */
    hpf_width shadow[HPF_MAX_DIMS];
    /** The first stored cell. */
    void *base;
    /** True on exactly one holder of a replicated part. */
    bool primary;
    int64_t reserved[8];
} hpf_view;

/** View this process's part. Local. Dimensions past `ndims` have a count of 1. The program may
 * store through the addresses at any time; see hpf_array_promise_to_mark() for what that costs. */
HPF_API hpf_view hpf_array_view(const hpf_array *array);

/** The same without the addresses, for code that needs only the counts and indices. Local. */
HPF_API hpf_view hpf_array_layout(const hpf_array *array);

/** The address of an owned or shadow cell by its global index, which is never wrapped around a
 * periodic bound; NULL if this process stores no such cell. Local. */
HPF_API void *hpf_array_at(const hpf_array *array, const hpf_index index[]);

/**
 * Promise to call hpf_array_mark_written() after every store through an address in the array,
 * including those by code that the program hands it to. Collective. It only saves time, and a
 * broken promise gives wrong results.
 *
 * Without it, once any rank has taken an address in the array or wrapped it, every loop exchanges
 * the array's shadow anew, and every gather compares it with a copy if it holds indices. Until
 * then, a call that could reuse such work first asks all ranks whether one has taken an address.
 */
HPF_API hpf_status hpf_array_promise_to_mark(hpf_array *array);

/** Say that the program has stored to the array through an address. After
 * hpf_array_promise_to_mark() all ranks must call it, even if only one stored; none waits. Without
 * the promise it is local, and never needed. */
HPF_API hpf_status hpf_array_mark_written(hpf_array *array);

/** The array's map, which the array owns. Local. */
HPF_API const hpf_map *hpf_array_map(const hpf_array *array);

/** The array's element type. Local. */
HPF_API hpf_type hpf_array_type(const hpf_array *array);

/** The options the array was made with, with `element_size` filled in. The name lasts as long as
 * the array. Local. */
HPF_API hpf_array_options hpf_array_options_of(const hpf_array *array);

#endif
