#include "solve/iterative/progress.h"

#include <float.h>
#include <math.h>

static hpf_status check_options(const hpf_iteration_options *options)
{
    HPFS_PASS(HPFS_CHECK_RESERVED(options, "the options"));
    if (!isfinite(options->tolerance) || options->tolerance < 0)
        return HPFS_FAIL(HPF_ERR_ARG, "the tolerance is %g", options->tolerance);
    if (!isfinite(options->absolute_tolerance) || options->absolute_tolerance < 0)
        return HPFS_FAIL(HPF_ERR_ARG, "the absolute tolerance is %g", options->absolute_tolerance);
    if (options->most_iterations < 0)
        return HPFS_FAIL(HPF_ERR_ARG, "most_iterations is %d", options->most_iterations);
    return HPF_SUCCESS;
}

hpf_status hpfs_progress_start(hpfs_progress *progress, hpf_context *context, const char *call,
                               hpf_status status, const hpf_iteration_options *options,
                               hpf_type type, int most_iterations)
{
    hpf_iteration_options *mine = &progress->options;

    *progress = (hpfs_progress){.result.residual = NAN};
    if (options)
        *mine = *options;
    if (status == HPF_SUCCESS)
        status = check_options(mine);
    if (mine->tolerance == 0) {
        mine->tolerance = type == HPF_FLOAT ? 1e-5 : 1e-10;
        progress->loosest = type == HPF_FLOAT ? 1e-2 : 1e-5;
    }
    if (mine->most_iterations == 0)
        mine->most_iterations = most_iterations;
    const double same[] = {mine->tolerance, progress->loosest, mine->absolute_tolerance,
                           mine->most_iterations, mine->from_zero};
    const hpf_status agreed = hpf_agree_on(context, call, status, same, sizeof same);
    return agreed == HPF_SUCCESS ? status : agreed;
}

void hpfs_progress_aim(hpfs_progress *progress, double source_norm, double unit, double noise)
{
    progress->source_norm = source_norm;
    progress->target = fmax(progress->options.tolerance * source_norm,
                            progress->options.absolute_tolerance / unit);
    progress->done = source_norm <= noise;
    if (progress->done)
        progress->result.residual = 0;
}

hpf_status hpfs_progress_judge(hpfs_progress *progress, double norm, bool stalled)
{
    const int iterations = progress->result.iterations;
    const double residual = progress->result.residual = norm / progress->source_norm;

    if (!isfinite(norm))
        return HPFS_FAIL(HPF_ERR_NUMERIC, "the residual %s is not finite",
                         iterations ? "of an iteration" : "of the first guess");
    progress->done = norm <= progress->target || (stalled && residual <= progress->loosest);
    if (!progress->done && stalled)
        return HPFS_FAIL(HPF_ERR_NUMERIC,
                         "no convergence: after %d iterations the relative residual has stopped "
                         "falling at %.3g, and the tolerance is %.3g",
                         iterations, residual, progress->options.tolerance);
    if (!progress->done && iterations >= progress->options.most_iterations)
        return HPFS_FAIL(HPF_ERR_NUMERIC,
                         "no convergence in %d iterations: the relative residual is %.3g, and the "
                         "tolerance is %.3g",
                         iterations, residual, progress->options.tolerance);
    return HPF_SUCCESS;
}

double hpfs_normaliser(double magnitude)
{
    return magnitude > 0 ? ldexp(1, -ilogb(fmin(fmax(magnitude, DBL_MIN), DBL_MAX / 4))) : 1;
}

bool hpfs_conjugate(hpfs_direction *direction, hpfs_products products)
{
    const double before = direction->curvature;

    if (before == 0)
        products.pr = products.paz = 0;
    direction->old_share = before == 0 ? 0 : -products.paz / before;
    direction->curvature = products.zaz + direction->old_share * products.paz;
    direction->step = (products.zr + direction->old_share * products.pr) / direction->curvature;
    return isfinite(direction->step) && (before == 0 || (before > 0) == (direction->curvature > 0));
}
