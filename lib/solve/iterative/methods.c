/* A method runs until its own residual, which drifts from the true one, meets the target, or until
 * it cannot go on. The true residual then decides, and is the start of another run if need be. */
#include "solve/iterative/methods.h"

#include "solve/iterative/multigrid.h"

#include <math.h>

static bool is_preconditioned(const hpf_krylov_options *options)
{
    return options->precondition || options->multigrid;
}

unsigned hpfs_vectors_needed(const hpf_krylov_options *options)
{
    return ((1U << HPFS_Z) - 1) | (is_preconditioned(options) ? 1U << HPFS_Z : 0) |
           (options->method == HPF_BICGSTAB ? 1U << HPFS_SHADOW_RESIDUAL : 0);
}

static hpf_status call_back(hpf_linear_operator function, const char *what, hpf_array *out,
                            hpf_array *in, void *argument)
{
    const hpf_status status = function(out, in, argument);
    return status == HPF_SUCCESS
               ? status
               : HPFS_FAIL(status, "the %s failed; the last error was: %s", what, hpf_last_error());
}

hpf_status hpfs_apply(const hpfs_system *system, hpfs_vector out, hpfs_vector in)
{
    hpf_array *const *array = system->vectors->array;

    HPFS_PASS(hpf_assign(system->operand, NULL, array[in], NULL));
    return call_back(system->options->apply, "operator", array[out], system->operand,
                     system->options->argument);
}

/* Apply the preconditioner, if there is one, and then the operator. `*vector`, whose norm is
 * roughly `size`, becomes the one between the two. */
static hpf_status apply_both(const hpfs_system *system, hpfs_vector out, hpfs_vector *vector,
                             double size)
{
    const hpf_krylov_options *options = system->options;
    hpf_array *in = system->vectors->array[*vector], *z = system->vectors->array[HPFS_Z];

    if (options->multigrid)
        HPFS_PASS(hpfs_multigrid_precondition(options->multigrid, z, in, size,
                                              options->method == HPF_CG));
    else if (options->precondition)
        HPFS_PASS(call_back(options->precondition, "preconditioner", z, in, options->argument));
    if (is_preconditioned(options))
        *vector = HPFS_Z;
    return hpfs_apply(system, out, *vector);
}

static hpf_status norm_of_residual(const hpfs_system *system, double *norm)
{
    hpfs_summary residual = {0};

    HPFS_PASS(hpfs_survey(system->vectors, HPFS_R, 1, &residual));
    *norm = residual.norm;
    return HPF_SUCCESS;
}

/* Whether a run that began at the norm `first` should go on. Past what rounding can follow, its
 * residual says nothing of the true one. */
static bool goes_on(const hpfs_system *system, double norm, double first)
{
    const hpfs_progress *progress = &system->progress;
    return norm > progress->target && norm > system->epsilon * first &&
           progress->result.iterations < progress->options.most_iterations;
}

static hpf_status check_finite(int count, const double products[])
{
    for (int n = 0; n < count; n++)
        if (!isfinite(products[n]))
            return HPFS_FAIL(HPF_ERR_NUMERIC,
                             "the operator or the preconditioner gave a value that "
                             "is not finite, or the method diverged");
    return HPF_SUCCESS;
}

/* The operator is applied to z and not to the direction, whose image follows by a recurrence. So
 * all products are known at once. The norm among them is that before the step. */
static hpf_status run_cg(hpfs_system *system, double first, bool *broke_down)
{
    const hpfs_vectors *vectors = system->vectors;
    hpfs_direction direction = {0};
    double norm = first, expected = first;

    HPFS_PASS(hpfs_combine(vectors, HPFS_P, 0, HPFS_P, 0, HPFS_P, 0));
    HPFS_PASS(hpfs_combine(vectors, HPFS_Q, 0, HPFS_Q, 0, HPFS_Q, 0));
    while (goes_on(system, expected, first)) {
        hpfs_vector z = HPFS_R;
        double dot[4];
        HPFS_PASS(apply_both(system, HPFS_W, &z, norm));
        HPFS_PASS(hpfs_dot(vectors, 4,
                           (hpfs_vector[]){z, HPFS_R, z, HPFS_W, z, HPFS_Q, HPFS_R, HPFS_R}, dot));
        HPFS_PASS(check_finite(4, dot));
        const double rate = sqrt(dot[3]) / norm;
        norm = sqrt(dot[3]);
        *broke_down = goes_on(system, norm, first) &&
                      !hpfs_conjugate(&direction, (hpfs_products){dot[0], 0, dot[1], dot[2]});
        if (*broke_down || !goes_on(system, norm, first))
            break;
        HPFS_PASS(hpfs_vectors_run(vectors, vectors->kernels->conjugate_step, 6,
                                   (hpfs_vector[]){HPFS_X, HPFS_R, HPFS_P, HPFS_Q, z, HPFS_W}, 0xf,
                                   direction.step, direction.old_share));
        system->progress.result.iterations++;
        /* Near the end, a second reduction may save a whole iteration. */
        if (is_preconditioned(system->options) && rate < 0.5 &&
            !goes_on(system, norm * rate / 2, first))
            HPFS_PASS(norm_of_residual(system, &expected));
    }
    return HPF_SUCCESS;
}

/* The second reduction also gives the next residual's norm, and its product with the shadow. */
static hpf_status run_bicgstab(hpfs_system *system, double first, bool *broke_down)
{
    const hpfs_vectors *vectors = system->vectors;
    const hpfs_vector shadow = HPFS_SHADOW_RESIDUAL;
    double norm = first;

    HPFS_PASS(hpfs_combine(vectors, HPFS_P, 1, HPFS_R, 0, HPFS_R, 0));
    /* After a breakdown, the same shadow might well lead to the same. */
    HPFS_PASS(*broke_down ? hpfs_vectors_run(vectors, vectors->kernels->scramble, 1, &shadow, 1,
                                             vectors->seed + system->progress.result.iterations, 0)
                          : hpfs_combine(vectors, shadow, 1, HPFS_R, 0, HPFS_R, 0));
    for (*broke_down = false; !*broke_down && goes_on(system, norm, first);) {
        hpfs_vector z = HPFS_P;
        double lead[3], dot[5];
        HPFS_PASS(apply_both(system, HPFS_Q, &z, norm));
        HPFS_PASS(hpfs_dot(vectors, 3,
                           (hpfs_vector[]){shadow, HPFS_R, shadow, HPFS_Q, HPFS_Q, HPFS_Q}, lead));
        HPFS_PASS(check_finite(3, lead));
        const double alpha = lead[0] / lead[1];
        /* So long a step would bury the residual in rounding. */
        *broke_down = !(fabs(alpha) * sqrt(lead[2] * system->epsilon) < 10 * first) || alpha == 0;
        if (*broke_down)
            break;
        HPFS_PASS(hpfs_vectors_run(vectors, vectors->kernels->half_step, 4,
                                   (hpfs_vector[]){HPFS_X, HPFS_R, z, HPFS_Q}, 0x3, alpha, 0));
        system->progress.result.iterations++;
        z = HPFS_R;
        HPFS_PASS(apply_both(system, HPFS_W, &z, norm));
        HPFS_PASS(hpfs_dot(vectors, 5,
                           (hpfs_vector[]){HPFS_W, HPFS_R, HPFS_W, HPFS_W, HPFS_R, HPFS_R, shadow,
                                           HPFS_R, shadow, HPFS_W},
                           dot));
        HPFS_PASS(check_finite(5, dot));
        const double wr = dot[0], ww = dot[1], rr = dot[2];
        if (sqrt(rr) <= system->progress.target || (*broke_down = ww == 0))
            break;
        /* The step that minimises the residual is too short to keep the coefficients accurate if w
         * is nearly orthogonal to r, as with strong advection (Sleijpen and van der Vorst, 1995).
         */
        const double omega = copysign(fmax(fabs(wr) / ww, 0.7 * sqrt(rr / ww)), wr);
        const double beta = (dot[3] - omega * dot[4]) / (lead[1] * omega);
        HPFS_PASS(hpfs_vectors_run(vectors, vectors->kernels->stabilised_step, 6,
                                   (hpfs_vector[]){HPFS_X, HPFS_R, z, HPFS_W, HPFS_P, HPFS_Q}, 0x13,
                                   omega, beta));
        norm = sqrt(fmax(rr - omega * (2 * wr - omega * ww), system->epsilon * rr));
    }
    return HPF_SUCCESS;
}

static hpf_status true_residual(const hpfs_system *system, double *norm)
{
    HPFS_PASS(hpfs_apply(system, HPFS_W, HPFS_X));
    HPFS_PASS(hpfs_combine(system->vectors, HPFS_R, 1, HPFS_B, -1, HPFS_W, 0));
    return norm_of_residual(system, norm);
}

hpf_status hpfs_iterate(hpfs_system *system)
{
    const bool is_cg = system->options->method == HPF_CG;
    hpfs_progress *progress = &system->progress;
    bool broke_down = false;
    int setbacks = 0; /* runs in a row that did not halve the residual */
    double norm = 0;

    HPFS_PASS(true_residual(system, &norm));
    HPFS_PASS(hpfs_progress_judge(progress, norm, false));
    while (!progress->done) {
        const double first = norm;
        HPFS_PASS(is_cg ? run_cg(system, first, &broke_down)
                        : run_bicgstab(system, first, &broke_down));
        HPFS_PASS(true_residual(system, &norm));
        setbacks = norm > first / 2 ? setbacks + 1 : 0;
        const bool has_time = progress->result.iterations < progress->options.most_iterations;
        HPFS_PASS(hpfs_progress_judge(progress, norm, has_time && !broke_down && setbacks > 1));
        if (!progress->done && broke_down && setbacks > (is_cg ? 0 : 3))
            return HPFS_FAIL(HPF_ERR_NUMERIC,
                             "breakdown after %d iterations, at a relative "
                             "residual of %.3g: %s",
                             progress->result.iterations, progress->result.residual,
                             is_cg ? "CG needs a symmetric, definite operator; try HPF_BICGSTAB"
                                   : "the operator or the preconditioner may be singular");
    }
    return HPF_SUCCESS;
}
