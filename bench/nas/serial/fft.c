/* The serial stand-in's FFT, of a complex cube: FFTW in place, on one plane at a time while that is
 * in the cache. Planes along z are first copied to a slab, whose strides suit the cache. */
#include "nas/common.h"
#include "nas/serial/runtime.h"

#include <complex.h>
#include <fftw3.h>
#include <hpfrt_solve.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FORWARD, BACKWARD, WAYS };
enum { AHEAD = 2, SLAB_PLANES = 4 };

struct hpf_fft {
    const hpf_map *map;
    hpf_index size[3];
    hpf_array *slab;
    fftw_plan along[3][WAYS];
};

/* The port has one size, so planning again allocates nothing. */
static hpf_array *slab_of_all;

static fftw_complex *row_at(const hpf_array *array, hpf_index j, hpf_index k)
{
    return (fftw_complex *)array->field.origin + j * array->field.stride[1] +
           k * array->field.stride[2];
}

hpf_status hpf_fft_create(const hpf_array *like, const hpf_fft_options *options, hpf_fft **made)
{
    const hpf_bounds *bounds = like->map->bounds;
    const fftw_iodim64 row = {bounds[0].hi + 1, 1, 1};
    hpf_fft *fft = *made = nas_allocate(1, sizeof *fft);
    hpf_map *map;

    (void)options;
    fft->map = like->map;
    if (!slab_of_all) {
        hpf_map_create(NULL, 3, (hpf_bounds[]){bounds[0], {0, SLAB_PLANES - 1}, bounds[2]}, NULL,
                       &map);
        hpf_array_create(map, HPF_DOUBLE_COMPLEX, NULL, &slab_of_all);
    }
    fft->slab = slab_of_all;
    for (int dim = 0; dim < 3; dim++) {
        const hpf_array *array = dim < 2 ? like : fft->slab;
        const fftw_iodim64 line = {bounds[dim].hi + 1, array->field.stride[dim],
                                   array->field.stride[dim]};
        fft->size[dim] = line.n;
        for (int way = 0; way < WAYS; way++)
            fft->along[dim][way] = fftw_plan_guru64_dft(
                1, &line, dim > 0, &row, row_at(array, 0, 0), row_at(array, 0, 0),
                way == FORWARD ? FFTW_FORWARD : FFTW_BACKWARD, FFTW_MEASURE);
    }
    return HPF_SUCCESS;
}

hpf_status hpf_fft_create_spectrum(hpf_fft *fft, const char *name, hpf_array **spectrum)
{
    (void)name;
    return hpf_array_create(fft->map, HPF_DOUBLE_COMPLEX, NULL, spectrum);
}

static void transform_planes(const hpf_fft *fft, int way, const hpf_array *field)
{
    for (hpf_index k = 0; k < fft->size[2]; k++) {
        for (hpf_index j = 0; j < fft->size[1]; j++) {
            if (j + AHEAD < fft->size[1])
                nas_prefetch(row_at(field, j + AHEAD, k),
                             (size_t)fft->size[0] * sizeof(fftw_complex));
            fftw_execute_dft(fft->along[0][way], row_at(field, j, k), row_at(field, j, k));
        }
        fftw_execute_dft(fft->along[1][way], row_at(field, 0, k), row_at(field, 0, k));
    }
}

static void transform_along_z(const hpf_fft *fft, int way, const hpf_array *to,
                              const hpf_array *from, const hpf_fft_filter *filter)
{
    const size_t bytes = (size_t)fft->size[0] * sizeof(fftw_complex);

    for (hpf_index j = 0; j < fft->size[1]; j++) {
        for (hpf_index k = 0; k < fft->size[2]; k++) {
            const double *restrict row = (const double *)row_at(from, j, k);
            double *restrict slab = (double *)row_at(fft->slab, j % SLAB_PLANES, k);
            if (k + AHEAD < fft->size[2])
                nas_prefetch(row_at(from, j, k + AHEAD), bytes);
            if (!filter) {
                memcpy(slab, row, bytes);
                continue;
            }
            const double across = filter->factor[1][j] * filter->factor[2][k];
#pragma omp simd
            for (hpf_index i = 0; i < fft->size[0]; i++) {
                slab[2 * i] = row[2 * i] * (across * filter->factor[0][i]);
                slab[2 * i + 1] = row[2 * i + 1] * (across * filter->factor[0][i]);
            }
        }
        fftw_complex *plane = row_at(fft->slab, j % SLAB_PLANES, 0);
        fftw_execute_dft(fft->along[2][way], plane, plane);
        for (hpf_index k = 0; j % SLAB_PLANES == SLAB_PLANES - 1 && k < fft->size[2]; k++)
            for (hpf_index p = 0; p < SLAB_PLANES; p++)
                memcpy(row_at(to, j - (SLAB_PLANES - 1) + p, k), row_at(fft->slab, p, k), bytes);
    }
}

hpf_status hpf_fft_forward(hpf_fft *fft, hpf_array *spectrum, hpf_array *field)
{
    transform_planes(fft, FORWARD, field);
    transform_along_z(fft, FORWARD, spectrum, field, NULL);
    return HPF_SUCCESS;
}

hpf_status hpf_fft_backward(hpf_fft *fft, hpf_array *field, const hpf_array *spectrum,
                            const hpf_fft_filter *filter)
{
    transform_along_z(fft, BACKWARD, field, spectrum, filter);
    transform_planes(fft, BACKWARD, field);
    return HPF_SUCCESS;
}

hpf_status hpf_fft_wavenumbers(const hpf_fft *fft, int dim, double spacing, double wavenumbers[])
{
    for (hpf_index n = fft->size[dim], k = 0; k < n; k++)
        wavenumbers[k] = 2 * M_PI * (double)(2 * k > n ? k - n : k) / ((double)n * spacing);
    return HPF_SUCCESS;
}

hpf_status hpf_fft_destroy(hpf_fft **fft)
{
    for (int dim = 0; dim < 3; dim++)
        for (int way = 0; way < WAYS; way++)
            fftw_destroy_plan((*fft)->along[dim][way]);
    free(*fft);
    *fft = NULL;
    return HPF_SUCCESS;
}
