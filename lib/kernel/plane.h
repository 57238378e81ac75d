/* The kernels behind a copy. Each runs the two innermost loops of a nest, which make a plane. */
#ifndef HPFI_KERNEL_PLANE_H
#define HPFI_KERNEL_PLANE_H

#include "kernel/copy_loops.h"
#include "kernel/line.h"

/* What a copy does to its elements, and how it stores them. */
typedef struct {
    hpfi_line_fn *convert, *combine; /* NULL where there is none to do */
    hpfi_list_fn *combine_list;
    bool streams; /* whole lines of the target may bypass the caches */
} hpfi_action;

/* Run `inner` for `rows` evenly spaced trips of the nest's loop 1. It is loop 0, or part of it. */
typedef void hpfi_plane_fn(const hpfi_action *action, const hpfi_copy_loops *nest,
                           const hpfi_copy_loops_loop *inner, char *to, const char *from,
                           hpf_index rows);

/* The kernels that are compiled once for each vector width. */
typedef struct {
    hpfi_plane_fn *move[3];    /* by the kind of loop 0 */
    hpfi_plane_fn *stream[3];  /* the same for large copies */
    hpfi_plane_fn *move_ahead; /* evenly spaced cells, prefetched */
    hpfi_plane_fn *fill;       /* adjacent cells of 1, 2, 4, 8 or 16 bytes, from one */
    hpfi_plane_fn *transpose;  /* cells of 4, 8 or 16 bytes, adjacent on both sides */
    /* A whole nest of the two ends of rows, which are too short to pay for a call per plane. */
    void (*move_pairs)(const hpfi_copy_loops *nest, char *to, const char *from);
    hpfi_plane_fn *add_floats, *add_doubles; /* evenly spaced, with no conversion */
} hpfi_kernels;

extern const hpfi_kernels hpfi_kernels_16, hpfi_kernels_32, hpfi_kernels_64;

/* The widest that this processor runs, of at most `vector_bytes`; never less than 16. */
const hpfi_kernels *hpfi_kernels_up_to(int vector_bytes);

/* For any loop 0 of a copy that converts or combines. */
hpfi_plane_fn hpfi_apply_plane;

/* The choices that hpfi_copy_create() makes from the processor. */
typedef struct {
    const hpfi_kernels *kernels;
    hpf_index stream_bytes; /* the smallest target that is stored past the caches */
    hpf_index thread_bytes; /* the least work that is worth a thread */
} hpfi_copy_tuning;

hpf_status hpfi_copy_create_tuned(const hpfi_copy_shape *shape, const hpfi_copy_tuning *tuning,
                                  hpfi_copy **copy);

#endif
