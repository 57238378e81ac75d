/* The backend for arrays in the host's memory: FFTW, vector loops and OpenMP. */
#ifndef HPFS_HOST_HOST_H
#define HPFS_HOST_HOST_H

#include "solve/base/backend.h"
#include "solve/base/call.h"

#define HPFS_INLINE static inline __attribute__((always_inline))

/* The files named *.inc are included once for each precision, with REAL and TYPED(name) set. */

typedef struct {
    hpfs_backend backend;
    int threads;
    bool finite;
    char *tiles; /* for each thread, HPFS_SWEEP_TILE bytes */
} hpfs_host;

enum { HPFS_SWEEP_TILE = 32 << 10 };

/* How many threads are worth waking for work on this block. */
int hpfs_host_team(const hpfs_backend *backend, const hpfs_block *block);

/* Share `part` of `parts` of `to = filter * from`, or `to += ...`. */
void hpfs_host_filter(const hpfs_block *to, const hpfs_block *from, const hpfs_filter *filter,
                      bool add, int part, int parts);

hpf_status hpfs_host_plan(hpfs_backend *backend, hpfs_transform *transform);
void hpfs_host_unplan(hpfs_backend *backend, hpfs_transform *transform);
void hpfs_host_transform(hpfs_backend *backend, hpfs_transform *transform, const hpfs_block *to,
                         const hpfs_block *between, const hpfs_block *from,
                         const hpfs_filter *filter);
void hpfs_host_sweep(hpfs_backend *backend, const hpfs_sweep *sweep);

#endif
