/* A serial stand-in for the few calls of libhpfrt that the ports make: plain arrays, plain copies,
 * and one call of a kernel for each loop. A port's own object code is linked with it in place of
 * the library, which gives the time of the same kernels with no library at all. It trusts its
 * caller. */
#ifndef BENCH_NAS_SERIAL_RUNTIME_H
#define BENCH_NAS_SERIAL_RUNTIME_H

#include <hpfrt.h>

enum { DIMS = 4 };

/* Dimensions past `ndims` have the one index 0. */
struct hpf_map {
    int ndims;
    hpf_bounds bounds[DIMS];
    struct hpf_map *older;
};

struct hpf_array {
    const hpf_map *map;
    hpf_field field;
    void *memory;
    bool periodic[DIMS], wrapped;
    /* As scratch space: one slice, by the dimension that it lacks. */
    hpf_array *slice[DIMS];
    hpf_array *older;
};

/* Fill the periodic shadows, unless nothing was stored since they were last filled. */
void serial_wrap(hpf_array *array);

#endif
