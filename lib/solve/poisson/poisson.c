/* The calls of hpfrt_solve/poisson.h. */
#include "solve/poisson/poisson.h"

#include <math.h>
#include <stdlib.h>

static void release(void *solver)
{
    hpf_poisson *poisson = solver;
    hpfs_backend *backend = poisson->frame.backend;

    hpfs_banded_destroy(poisson->banded);
    hpfs_transforms_free(&poisson->transforms, backend);
    if (backend) {
        if (poisson->batch.data != poisson->modes.data)
            backend->release(backend, poisson->batch.data);
        backend->release(backend, poisson->modes.data);
        backend->release(backend, poisson->means.data);
    }
    free(poisson->row);
    free(poisson->local);
    free(poisson->all);
    hpfs_frame_free(&poisson->frame);
}

static hpf_status check_problem(const hpfs_frame *frame, const hpf_poisson_options *options,
                                uint64_t *hash)
{
    const hpfs_layout *layout = &frame->site.layout;
    int stretched = 0;

    if (hpfs_is_complex(frame->site.type))
        return HPFS_FAIL(HPF_ERR_ARG, "the array is complex, and must be real");
    if (layout->ndims > HPF_GRID_DIMS)
        return HPFS_FAIL(HPF_ERR_SHAPE, "the array has %d dimensions, and may have %d",
                         layout->ndims, HPF_GRID_DIMS);
    if (!isfinite(options->shift))
        return HPFS_FAIL(HPF_ERR_ARG, "the shift is %g", options->shift);
    *hash = hpfs_hash(hpfs_frame_hash(frame), 1, &options->shift);
    for (int d = 0; d < layout->ndims; d++) {
        const hpf_grid_axis *axis = &options->axis[d];
        const hpf_index extent = hpfs_extent(layout->bounds[d]);
        HPFS_PASS(hpfs_axis_check(axis, d, extent));
        *hash = hpfs_hash(*hash, 4,
                          (double[]){axis->lower, axis->upper, axis->centring, axis->spacing});
        if (axis->nodes)
            *hash = hpfs_hash(*hash, hpfs_axis_cells(axis, extent) + 1, axis->nodes);
        stretched += axis->nodes != NULL;
    }
    if (stretched > 1)
        return HPFS_FAIL(HPF_ERR_ARG, "%d axes are stretched, and only one may be", stretched);
    return HPFS_CHECK_RESERVED(options, "the options");
}

hpf_status hpf_poisson_create(const hpf_array *like, const hpf_poisson_options *options,
                              hpf_poisson **poisson)
{
    const hpf_poisson_options chosen = options ? *options : (hpf_poisson_options){0};
    hpf_context *context = hpfs_context_of(like);
    void *made = NULL;
    uint64_t hash = 0;
    bool in_place = false;

    if (poisson)
        *poisson = NULL;
    HPFS_NEED_HANDLE(like);
    hpf_status status = poisson ? hpfs_frame_create(like, sizeof **poisson, release, &made)
                                : HPFS_FAIL(HPF_ERR_ARG, "poisson is NULL");
    if (status == HPF_SUCCESS)
        status = check_problem(made, &chosen, &hash);
    if (status == HPF_SUCCESS)
        status = hpfs_poisson_prepare(made, &chosen, &in_place);
    status = hpfs_agree_on(context, __func__, status, hash);
    if (status == HPF_SUCCESS)
        status = hpfs_site_map(&((hpfs_frame *)made)->site, context, in_place ? like : NULL);
    if (status == HPF_SUCCESS)
        status = hpfs_poisson_factor(made, &chosen);
    if (status == HPF_SUCCESS)
        *poisson = made;
    else
        hpfs_frame_destroy(made);
    return HPFS_FINISH(context, status);
}

hpf_status hpf_poisson_solve(hpf_poisson *poisson, hpf_array *u, const hpf_array *f,
                             hpf_poisson_result *result)
{
    double mean = 0;

    HPFS_NEED_HANDLE(poisson);
    hpf_status status = hpfs_site_check(&poisson->frame.site, u, "u");
    if (status == HPF_SUCCESS)
        status = hpfs_site_check(&poisson->frame.site, f, "f");
    if (status == HPF_SUCCESS)
        HPFS_IN_REGION(poisson->frame.context, status, hpfs_poisson_run(poisson, u, f, &mean));
    if (result)
        *result = (hpf_poisson_result){.singular = poisson->singular, .mean = mean};
    return HPFS_FINISH(poisson->frame.context, status);
}

hpf_status hpf_poisson_destroy(hpf_poisson **poisson)
{
    HPFS_NEED_HANDLE(poisson);
    hpfs_frame_destroy(*poisson);
    *poisson = NULL;
    return HPF_SUCCESS;
}
