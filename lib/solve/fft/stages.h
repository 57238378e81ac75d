/* A distributed FFT is a chain of stages. Each has a map on which some more dimensions are whole,
 * and transforms along those. The storage order never changes, so exchanges copy whole rows. */
#ifndef HPFS_FFT_STAGES_H
#define HPFS_FFT_STAGES_H

#include "solve/base/frame.h"
#include "solve/fft/passes.h"

/* The exchange with the stage before goes in chunks, each transformed while it is in the cache.
 * Chunk `c` is every `chunks`-th index of `chunk_dim` from `c`, so that all ranks have a share. */
typedef struct {
    hpfs_site site;
    hpfs_transforms transforms;
    int chunk_dim;
    hpf_index chunks;
    hpfs_site buffer; /* of the last stage: room for a chunk, on the ranks that own it */
} hpfs_stage;

/* What a rank's share of a chunk aims at. The tests lower it. */
extern hpf_index hpfs_chunk_bytes;

struct hpf_fft {
    hpfs_frame frame; /* its site is the field's, on the first stage's ranks */
    hpf_fft_options options;
    int halved; /* or -1 */
    int stages;
    hpfs_stage stage[HPF_MAX_DIMS];
    hpfs_site home; /* of the spectra that hpf_fft_create_spectrum() makes, if no stage's */
};

/* Choose the layouts and plan the transforms. Local; says whether the first is that of `like`. */
hpf_status hpfs_stages_plan(hpf_fft *fft, bool *in_place);
/* Make the maps. Collective. */
hpf_status hpfs_stages_map(hpf_fft *fft, const hpf_array *like, bool in_place);
void hpfs_stages_free(hpf_fft *fft);

/* Collective. The arrays have been checked. */
hpf_status hpfs_stages_forward(hpf_fft *fft, hpf_array *spectrum, hpf_array *field);
hpf_status hpfs_stages_backward(hpf_fft *fft, hpf_array *field, const hpf_array *spectrum,
                                const hpf_fft_filter *filter);

#endif
