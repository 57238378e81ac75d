/* The library as a program. */
#ifndef BENCH_REMAP_LIBRARY_H
#define BENCH_REMAP_LIBRARY_H

#include "src/remap/matrix.h"

#include <hpfrt.h>

typedef struct {
    baseline base;
    hpf_array *to, *from;
} remapping;

/* Indexed from `first`. */
hpf_map *remap_map(hpf_context *context, const matrix *part, hpf_index first);
hpf_schedule *remap_schedule(const movement *how, const hpf_map *to, const hpf_map *from);

/* One call of hpf_assign() or hpf_transpose(), whose state is a `remapping`. It wraps the pair's
 * data, or if there is none, has arrays of its own. */
bench_program remap_open(const char *name, hpf_context *context, const matrix_pair *pair);

#endif
