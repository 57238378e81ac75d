/** @file
 * Fourier, sine and cosine transforms along any of an array's dimensions.
 *
 * The definitions and signs are FFTW's. The spectrum has the field's dimensions, in the same order
 * and from the same lower bounds. If the field is real, the Fourier dimension that is fastest in
 * storage keeps only its first `n/2 + 1` modes, and the spectrum is complex. */
#ifndef HPFRT_SOLVE_FFT_H
#define HPFRT_SOLVE_FFT_H

#include "hpfrt/types.h"

/** A planned transform and its inverse. */
typedef struct hpf_fft hpf_fft;

/** The forward transform along one dimension. */
typedef enum {
    HPF_FOURIER,
    HPF_NO_TRANSFORM,
    HPF_COSINE_1, /**< DCT-I, FFTW's REDFT00. It needs two points or more. */
    HPF_COSINE_2, /**< DCT-II, REDFT10. */
    HPF_COSINE_3, /**< DCT-III, REDFT01. */
    HPF_COSINE_4, /**< DCT-IV, REDFT11. */
    HPF_SINE_1,   /**< DST-I, RODFT00. */
    HPF_SINE_2,   /**< DST-II, RODFT10. */
    HPF_SINE_3,   /**< DST-III, RODFT01. */
    HPF_SINE_4,   /**< DST-IV, RODFT11. */
    HPF_HARTLEY   /**< DHT: periodic, and real for a real field. */
} hpf_fft_kind;

/** Options of hpf_fft_create(). */
typedef struct {
    /** One for each dimension. */
    hpf_fft_kind kind[HPF_MAX_DIMS];
    /** Leave the spectrum distributed as the last transform needs it, which saves an exchange each
     * way. Only its map differs: the order of its dimensions stays. */
    bool transposed;
    /** hpf_fft_forward() may destroy the field. That saves an array if both are of one type. */
    bool overwrite;
    /** Let FFTW guess its algorithms instead of timing them. Planning is then quick, and the last
     * bits are the same in every run of a job. */
    bool estimate;
    int64_t reserved[8];
} hpf_fft_options;

/** Plan for fields with the bounds, type and memory of @p like, which is real or complex. They are
 * fastest with its map and storage order too. No element of it is touched. Collective. */
HPF_API hpf_status hpf_fft_create(const hpf_array *like, const hpf_fft_options *options,
                                  hpf_fft **fft);

/** Make an array of zeros to hold a spectrum, on the map that the options asked for. Any other of
 * its bounds, type and memory serves too. Free it with hpf_array_destroy(). Collective. */
HPF_API hpf_status hpf_fft_create_spectrum(hpf_fft *fft, const char *name, hpf_array **spectrum);

/**
 * Transform a field. The two arrays may be one, or overlap. Collective.
 * @retval HPF_ERR_NUMERIC Some element of the field is not finite.
 */
HPF_API hpf_status hpf_fft_forward(hpf_fft *fft, hpf_array *spectrum, hpf_array *field);

/** Factors for the modes, which are applied on the way and cost no pass over memory. */
typedef struct {
    /** For all modes; 0 means 1. */
    double scale;
    /** NULL, or one for each index of the spectrum's dimension, from its lower bound. */
    const double *factor[HPF_MAX_DIMS];
    int64_t reserved[4];
} hpf_fft_filter;

/**
 * Transform back. The spectrum stays, but for what is also the field. A round trip multiplies by
 * hpf_fft_gain(). Collective.
 *
 * @param filter May be NULL.
 * @retval HPF_ERR_NUMERIC Some mode or factor is not finite.
 */
HPF_API hpf_status hpf_fft_backward(hpf_fft *fft, hpf_array *field, const hpf_array *spectrum,
                                    const hpf_fft_filter *filter);

/** The factor by which a forward and a backward transform multiply a field. Local. */
HPF_API double hpf_fft_gain(const hpf_fft *fft);

/** The number of modes along a dimension, which is the spectrum's extent; 0 if it has no such
 * dimension. Local. */
HPF_API hpf_index hpf_fft_modes(const hpf_fft *fft, int dim);

/** List the wavenumbers of all modes along a dimension, in radians per unit of length, for points
 * that are @p spacing apart. Periodic modes past `n/2` have negative ones, and a dimension without
 * a transform has zeros. Local. */
HPF_API hpf_status hpf_fft_wavenumbers(const hpf_fft *fft, int dim, double spacing,
                                       double wavenumbers[]);

/** Free a transform. Its spectra stay. Collective. */
HPF_API hpf_status hpf_fft_destroy(hpf_fft **fft);

#endif
