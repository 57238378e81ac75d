/* The calls of hpfrt_solve/fft.h. */
#include "solve/fft/stages.h"

#include <math.h>

static void release(void *solver)
{
    hpf_fft *fft = solver;

    hpfs_stages_free(fft);
    hpfs_frame_free(&fft->frame);
}

static hpf_status take_options(hpf_fft *fft, const hpf_fft_options *options, uint64_t *hash)
{
    const hpfs_layout *layout = &fft->frame.site.layout;

    fft->options = *options;
    *hash = hpfs_hash(hpfs_frame_hash(&fft->frame), 2,
                      (double[]){options->transposed, options->overwrite});
    for (int d = 0; d < layout->ndims; d++) {
        const hpf_fft_kind kind = options->kind[d];
        *hash = hpfs_hash(*hash, 1, &(double){kind});
        if ((unsigned)kind > HPF_HARTLEY)
            return HPFS_FAIL(HPF_ERR_ARG, "the %s dimension has the unknown kind %d",
                             hpfs_ordinal(d), (int)kind);
        if (kind == HPF_COSINE_1 && hpfs_extent(layout->bounds[d]) < 2)
            return HPFS_FAIL(HPF_ERR_SHAPE, "HPF_COSINE_1 needs two points in the %s dimension",
                             hpfs_ordinal(d));
    }
    return HPFS_CHECK_RESERVED(options, "the options");
}

hpf_status hpf_fft_create(const hpf_array *like, const hpf_fft_options *options, hpf_fft **fft)
{
    hpf_context *context = hpfs_context_of(like);
    void *made = NULL;
    uint64_t hash = 0;
    bool in_place = false;

    if (fft)
        *fft = NULL;
    HPFS_NEED_HANDLE(like);
    hpf_status status = fft ? hpfs_frame_create(like, sizeof **fft, release, &made)
                            : HPFS_FAIL(HPF_ERR_ARG, "fft is NULL");
    if (status == HPF_SUCCESS)
        status = take_options(made, options ? options : &(hpf_fft_options){0}, &hash);
    if (status == HPF_SUCCESS)
        status = hpfs_stages_plan(made, &in_place);
    status = hpfs_agree_on(context, __func__, status, hash);
    if (status == HPF_SUCCESS)
        status = hpfs_stages_map(made, like, in_place);
    if (status == HPF_SUCCESS)
        *fft = made;
    else
        hpfs_frame_destroy(made);
    return HPFS_FINISH(context, status);
}

hpf_status hpf_fft_create_spectrum(hpf_fft *fft, const char *name, hpf_array **spectrum)
{
    if (spectrum)
        *spectrum = NULL;
    HPFS_NEED_HANDLE(fft);
    const hpfs_site *stage = &fft->stage[fft->options.transposed ? fft->stages - 1 : 0].site;
    return HPFS_FINISH(fft->frame.context,
                       hpfs_site_create_array(fft->home.map ? &fft->home : stage, name, spectrum));
}

static hpf_status check_arrays(const hpf_fft *fft, const hpf_array *field,
                               const hpf_array *spectrum)
{
    HPFS_PASS(hpfs_site_check(&fft->frame.site, field, "the field"));
    return hpfs_site_check(&fft->stage[0].site, spectrum, "the spectrum");
}

hpf_status hpf_fft_forward(hpf_fft *fft, hpf_array *spectrum, hpf_array *field)
{
    HPFS_NEED_HANDLE(fft);
    hpf_status status = check_arrays(fft, field, spectrum);
    if (status == HPF_SUCCESS)
        HPFS_IN_REGION(fft->frame.context, status, hpfs_stages_forward(fft, spectrum, field));
    return HPFS_FINISH(fft->frame.context, status);
}

hpf_status hpf_fft_backward(hpf_fft *fft, hpf_array *field, const hpf_array *spectrum,
                            const hpf_fft_filter *filter)
{
    HPFS_NEED_HANDLE(fft);
    hpf_status status = check_arrays(fft, field, spectrum);
    if (status == HPF_SUCCESS && filter)
        status = HPFS_CHECK_RESERVED(filter, "the filter");
    if (status == HPF_SUCCESS)
        HPFS_IN_REGION(fft->frame.context, status,
                       hpfs_stages_backward(fft, field, spectrum, filter));
    return HPFS_FINISH(fft->frame.context, status);
}

double hpf_fft_gain(const hpf_fft *fft)
{
    double gain = fft != NULL;

    for (int d = 0; fft && d < fft->frame.site.layout.ndims; d++)
        gain *= hpfs_kind_gain(fft->options.kind[d], hpfs_extent(fft->frame.site.layout.bounds[d]));
    return gain;
}

hpf_index hpf_fft_modes(const hpf_fft *fft, int dim)
{
    if (!fft || dim < 0 || dim >= fft->frame.site.layout.ndims)
        return 0;
    return hpfs_extent(fft->stage[0].site.layout.bounds[dim]);
}

static hpf_status list_wavenumbers(const hpf_fft *fft, int dim, double spacing,
                                   double wavenumbers[])
{
    const hpf_index modes = hpf_fft_modes(fft, dim);

    if (modes == 0)
        return HPFS_FAIL(HPF_ERR_ARG, "the field has no dimension %d", dim);
    if (!isfinite(spacing) || spacing <= 0)
        return HPFS_FAIL(HPF_ERR_ARG, "the spacing is %g, and must be positive", spacing);
    if (!wavenumbers)
        return HPFS_FAIL(HPF_ERR_ARG, "wavenumbers is NULL");
    const hpf_index points = hpfs_extent(fft->frame.site.layout.bounds[dim]);
    for (hpf_index k = 0; k < modes; k++)
        wavenumbers[k] = hpfs_kind_wavenumber(fft->options.kind[dim], points, k) / spacing;
    return HPF_SUCCESS;
}

hpf_status hpf_fft_wavenumbers(const hpf_fft *fft, int dim, double spacing, double wavenumbers[])
{
    HPFS_NEED_HANDLE(fft);
    return HPFS_FINISH(fft->frame.context, list_wavenumbers(fft, dim, spacing, wavenumbers));
}

hpf_status hpf_fft_destroy(hpf_fft **fft)
{
    HPFS_NEED_HANDLE(fft);
    hpfs_frame_destroy(*fft);
    *fft = NULL;
    return HPF_SUCCESS;
}
