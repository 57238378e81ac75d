/* Hand-written CUDA, which uses no part of the library. Each call aborts the process if CUDA
 * fails, and only those that say so wait for the GPU. */
#ifndef BENCH_DEVICE_PARTS_HAND_H
#define BENCH_DEVICE_PARTS_HAND_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A rank's slab of a periodic cube, with one layer of shadow. The first index has stride 1. */
typedef struct {
    double *data; /* the first owned cell */
    long count[3], stride[3];
    long first_plane;
} hand_field;

void *hand_pinned(size_t bytes);
void hand_pinned_free(void *memory);
/* Between any two kinds of memory. */
void hand_copy(void *to, const void *from, size_t bytes);

/* One launch for each of the two faces of a dimension that this rank holds whole. */
void hand_wrap_faces(hand_field field, int dim);

/* Number the owned cells, and spoil the shadow. */
void hand_number(hand_field field);
/* The owned and face cells that lack their number; `swapped` exchanges the first two indices.
 * Waits. */
long hand_count_wrong(hand_field field, long planes, int swapped);

#ifdef __cplusplus
}
#endif

#endif
