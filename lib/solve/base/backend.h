/* The work that a direct solver does on one rank's elements, on the host or on its GPU. */
#ifndef HPFS_BASE_BACKEND_H
#define HPFS_BASE_BACKEND_H

#include "solve/base/block.h"

/* ---- Transforms of lines. Each is a DFT, with a sparse product before and after it. */

/* `by[0] * x[from[0]] + by[1] * x[from[1]]`, where each `by` is complex. */
typedef struct {
    hpf_index from[2];
    double by[2][2];
} hpfs_term;

typedef enum {
    HPFS_AS_IS,    /* there are no terms */
    HPFS_PERMUTED, /* only `by[0][0]` is not zero */
    HPFS_MIXED
} hpfs_form;

typedef struct {
    hpfs_form form;
    hpf_index count; /* of results */
    hpfs_term *term;
} hpfs_product;

typedef enum { HPFS_FORWARD, HPFS_BACKWARD, HPFS_REAL_TO_COMPLEX, HPFS_COMPLEX_TO_REAL } hpfs_dft;

/* A complex DFT of real lines takes two of them as the parts of one. */
typedef struct {
    int dim;
    hpfs_dft dft;
    hpf_index length;
    hpfs_product before, after;
} hpfs_pass;

typedef struct {
    bool single, estimate;
    int passes;
    hpfs_pass pass[HPF_MAX_DIMS];
    /* A pair of lines share their rounding errors, so they must be mixed by the solver anyway. */
    bool may_pair[HPF_MAX_DIMS];
    void *state; /* the backend's */
} hpfs_transform;

/* Element `i` is multiplied by `scale` and each `factor[d][i[d] * step[d]]` that is there. */
typedef struct {
    double scale;
    const double *factor[HPF_MAX_DIMS]; /* in the host's memory */
    hpf_index step[HPF_MAX_DIMS];
} hpfs_filter;

/* ---- Sweeps over factored lines: see lines/factor.h. */

enum { HPFS_WIDEST = 3 };

/* The tables are the pivot's inverse, then `width` of each of these. */
typedef enum { HPFS_LOWER, HPFS_UPPER, HPFS_LEFT_COLUMN, HPFS_LEFT_ROW } hpfs_table;

typedef struct {
    int width;
    hpf_index rows, interior; /* the others are the separator */
    bool has_left;            /* without it, the last two kinds of table are left out */
    bool shared;              /* one line's tables serve all */
    int tables;
    hpf_index lines; /* of the tables */
    void *entries;   /* reals, by line, then table, then row */
} hpfs_factors;

static inline int hpfs_table_number(int width, hpfs_table kind, int j)
{
    return 1 + (int)kind * width + j;
}

/* Rows `first` to `end - 1` of all lines. The blocks' last dimension is the rows, and lines are
 * numbered over the others, the first fastest. */
typedef struct {
    const hpfs_factors *factors;
    bool down, up;
    hpf_index first, end;
    hpfs_block x, b;
    hpfs_block ends; /* by line, row and side: the left separator, then this one */
} hpfs_sweep;

/* ---- One rank's processor. After a failure its calls do nothing, and `finish` reports it. */

typedef struct hpfs_backend hpfs_backend;
struct hpfs_backend {
    hpf_context *context;
    bool is_host;
    void (*close)(hpfs_backend *backend);

    /* As hpfs_allocate(). `release` accepts NULL. */
    void *(*allocate)(hpfs_backend *backend, hpf_index count, size_t size, hpf_status *status);
    void (*release)(hpfs_backend *backend, void *memory);
    /* The host's side is the caller's again when these return. */
    void (*upload)(hpfs_backend *backend, void *to, const void *from, size_t bytes);
    void (*download)(hpfs_backend *backend, void *to, const void *from, size_t bytes);

    /* `to = from`, or `to += from`. */
    void (*copy)(hpfs_backend *backend, const hpfs_block *to, const hpfs_block *from, bool add);
    /* Note whether any element is not finite. `finish` waits, tells and forgets. */
    void (*inspect)(hpfs_backend *backend, const hpfs_block *block);
    hpf_status (*finish)(hpfs_backend *backend, bool *finite);

    hpf_status (*plan)(hpfs_backend *backend, hpfs_transform *transform);
    void (*unplan)(hpfs_backend *backend, hpfs_transform *transform);
    /* The source is filtered, unless that is NULL, and all but the last pass store to `between`.
     * Two blocks are the same or apart, and `from` stays unless it is one of the others. */
    void (*transform)(hpfs_backend *backend, hpfs_transform *transform, const hpfs_block *to,
                      const hpfs_block *between, const hpfs_block *from, const hpfs_filter *filter);

    void (*sweep)(hpfs_backend *backend, const hpfs_sweep *sweep);
};

#ifdef __cplusplus
extern "C" {
#endif
/* Local. */
hpf_status hpfs_host_open(hpf_context *context, hpfs_backend **backend);
hpf_status hpfs_device_open(hpf_context *context, hpfs_backend **backend);
#ifdef __cplusplus
}
#endif

#endif
