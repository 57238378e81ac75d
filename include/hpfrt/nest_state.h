/** @file
 * What the library and the nests of nest_host.h tell each other. Nothing here is for programs to
 * use, but they are compiled with it: the layout is part of the binary interface. */
#ifndef HPFRT_NEST_STATE_H
#define HPFRT_NEST_STATE_H

#include "box.h"

/* The forms of a nest, as bits. */
enum { HPFI_IN_SIMD_ROWS = 1, HPFI_IN_ORDER = 2, HPFI_PACKED = 4, HPFI_LOGGED = 8 };

enum { HPFI_NEST_DIMS = 4, HPFI_LOG_SIZE = 256 };

/* One dimension of a packed nest. The fields are addressed by the positions `first` to `last`, and
 * the n-th of those has the global index `base + index[n]`. In the fastest dimension, `carry[n]` is
 * added to the index of the next, so that one row can stand for many short ones. */
struct hpf_nest_axis {
    hpf_index first, last, base;
    const int32_t *index, *carry;
};

struct hpf_nest_access {
    uintptr_t address;
    hpf_index use; /* from 1; 0 for a field that is not the loop's */
};

struct hpf_nest {
    const hpf_box *given, *twin; /* the kernel's argument, and the same for the macros */
    const hpf_index *zero;       /* is watched along with the given box */
    unsigned form;               /* those to run in, the highest first; or 0 */

    int fastest;     /* the dimension along which a packed nest must run */
    bool plain_rows; /* of a packed box: along the fastest dimension, a position is its index */

    /* From the nests: whether any ran, and the forms that all of them have. */
    bool entered;
    unsigned forms;

    struct hpf_nest_axis axis[HPFI_NEST_DIMS];

    /* A logged nest notes an iteration's indices and its latest accesses, and then calls this. */
    void (*check_iteration)(struct hpf_nest *nest);
    hpf_index index[HPFI_NEST_DIMS];
    unsigned accesses;
    struct hpf_nest_access *access; /* HPFI_LOG_SIZE of them */
};

#endif
