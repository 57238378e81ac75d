/* Each kind of transform as a pass of the backends. The sine and cosine kinds go through a complex
 * DFT, since cuFFT has no others and FFTW's own use no vector instructions. */
#ifndef HPFS_FFT_PASSES_H
#define HPFS_FFT_PASSES_H

#include "solve/base/backend.h"
#include "solve/base/call.h"

/* For lines of `n` points: the factor of a round trip, and mode `k` in radians per point. */
double hpfs_kind_gain(hpf_fft_kind kind, hpf_index n);
double hpfs_kind_wavenumber(hpf_fft_kind kind, hpf_index n, hpf_index k);

/* A transform and its inverse. */
typedef struct {
    hpfs_transform forward, backward;
} hpfs_transforms;

/* Append a pass to the first, and put its inverse at the front of the second. One that `halves` a
 * real line comes first. */
hpf_status hpfs_transforms_add(hpfs_transforms *both, int dim, hpf_fft_kind kind, hpf_index n,
                               bool halves);
/* `may_pair` is a set of bits. */
hpf_status hpfs_transforms_plan(hpfs_transforms *both, hpfs_backend *backend, hpf_type type,
                                unsigned may_pair, bool estimate);
void hpfs_transforms_free(hpfs_transforms *both, hpfs_backend *backend);

#endif
