/* The calls of hpfrt_solve/krylov.h: checks, scaling, and what trial vectors tell of an operator.
 */
#include "solve/iterative/methods.h"
#include "solve/iterative/multigrid.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { MOST_ITERATIONS = 10000 };

struct hpf_krylov {
    hpf_context *context;
    hpf_krylov_options options;
    hpfs_vectors vectors;
    /* The largest element of the operator's image of a rough vector; 0 before the first solve. */
    double gain;
    bool is_running;
    hpf_cleanup *cleanup;
};

static void release(void *object)
{
    hpf_krylov *krylov = object;

    if (krylov->options.multigrid)
        hpfs_multigrid_count_user(krylov->options.multigrid, -1);
    hpfs_vectors_free(&krylov->vectors);
    free(krylov);
}

static bool is_real(const hpf_array *array)
{
    return hpf_array_type(array) == HPF_FLOAT || hpf_array_type(array) == HPF_DOUBLE;
}

static hpf_status check_options(const hpf_array *like, const hpf_krylov_options *options)
{
    HPFS_PASS(HPFS_CHECK_RESERVED(options, "the options"));
    if (!is_real(like))
        return HPFS_FAIL(HPF_ERR_ARG, "like is not real");
    if (hpf_map_inquire(hpf_array_map(like)).elements == 0)
        return HPFS_FAIL(HPF_ERR_SHAPE, "like has no elements");
    if ((unsigned)options->method > HPF_BICGSTAB)
        return HPFS_FAIL(HPF_ERR_ARG, "the method %d is unknown", (int)options->method);
    if (!options->apply)
        return HPFS_FAIL(HPF_ERR_ARG, "there is no operator to apply");
    if (options->precondition && options->multigrid)
        return HPFS_FAIL(HPF_ERR_ARG, "give precondition or multigrid, not both");
    return options->multigrid ? hpfs_multigrid_check(options->multigrid, like) : HPF_SUCCESS;
}

hpf_status hpf_krylov_create(const hpf_array *like, const hpf_krylov_options *options,
                             hpf_krylov **krylov)
{
    if (krylov)
        *krylov = NULL;
    HPFS_NEED_HANDLE(like);
    hpf_context *context = hpfs_context_of(like);
    const hpf_krylov_options given = options ? *options : (hpf_krylov_options){0};
    const int same[] = {(int)given.method, given.precondition != NULL, given.multigrid != NULL};
    hpf_status status =
        krylov ? check_options(like, &given) : HPFS_FAIL(HPF_ERR_ARG, "krylov is NULL");
    hpf_krylov *made = hpfs_allocate(1, sizeof *made, &status);

    if (status == HPF_SUCCESS)
        status = hpf_cleanup_create(context, release, made, &made->cleanup);
    const hpf_status agreed = hpf_agree_on(context, __func__, status, same, sizeof same);
    status = agreed == HPF_SUCCESS ? status : agreed;
    if (status == HPF_SUCCESS)
        status = hpfs_vectors_create(&made->vectors, like, hpfs_vectors_needed(&given));
    if (status == HPF_SUCCESS && krylov) {
        made->context = context;
        made->options = given;
        if (given.multigrid)
            hpfs_multigrid_count_user(given.multigrid, 1);
        *krylov = made;
    } else if (made && made->cleanup) {
        hpf_cleanup_run(made->cleanup);
    } else {
        free(made);
    }
    return HPFS_FINISH(context, status);
}

static hpf_status check_arrays(const hpf_krylov *krylov, const hpf_array *x, const hpf_array *b)
{
    const hpf_array *like = krylov->vectors.array[HPFS_X];

    if (krylov->is_running)
        return HPFS_FAIL(HPF_ERR_STATE, "the solver is called from its own operator");
    if (!x || !b)
        return HPFS_FAIL(HPF_ERR_ARG, "%s is NULL", x ? "b" : "x");
    if (hpfs_context_of(x) != krylov->context || hpfs_context_of(b) != krylov->context)
        return HPFS_FAIL(HPF_ERR_ARG, "x or b belongs to another context");
    if (!hpf_map_equal(hpf_array_map(x), hpf_array_map(like)))
        return HPFS_FAIL(HPF_ERR_SHAPE, "x is not on the map that the solver was planned for");
    if (hpf_array_type(x) != hpf_array_type(like) ||
        hpf_array_options_of(x).memory != hpf_array_options_of(like).memory)
        return HPFS_FAIL(HPF_ERR_ARG,
                         "x has another type or memory than the solver was planned for");
    /* hpf_assign() checks the shape, but would broadcast a single element. */
    const hpf_index elements = hpf_map_inquire(hpf_array_map(b)).elements;
    if ((double)elements != krylov->vectors.elements)
        return HPFS_FAIL(HPF_ERR_SHAPE, "b has %lld elements, and x %.0f", (long long)elements,
                         krylov->vectors.elements);
    return is_real(b) ? HPF_SUCCESS : HPFS_FAIL(HPF_ERR_ARG, "b is not real");
}

/* The operator's image of P. */
static hpf_status try_operator(const hpfs_system *system, hpfs_summary *image)
{
    HPFS_PASS(hpfs_apply(system, HPFS_W, HPFS_P));
    HPFS_PASS(hpfs_survey(system->vectors, HPFS_W, 1, image));
    return isfinite(image->mean)
               ? HPF_SUCCESS
               : HPFS_FAIL(HPF_ERR_NUMERIC, "the operator gave a value that is not finite");
}

static hpf_status try_constant(const hpfs_system *system, double value, hpfs_summary *image)
{
    HPFS_PASS(hpfs_combine(system->vectors, HPFS_P, 0, HPFS_P, 0, HPFS_P, value));
    return try_operator(system, image);
}

/* Whether constants solve the homogeneous problem, and whether every image has a mean of zero. Each
 * is judged against the rounding in the image of a rough vector. */
static hpf_status examine_operator(hpf_krylov *krylov, hpfs_system *system, bool *conserves)
{
    const hpfs_vectors *vectors = system->vectors;
    const double rounding = 2 * system->epsilon;
    hpfs_summary of_zeros = {0}, of_ones = {0}, of_rough = {0};

    HPFS_PASS(try_constant(system, 0, &of_zeros));
    if (of_zeros.largest > 0)
        return HPFS_FAIL(HPF_ERR_ARG,
                         "the operator is not linear: it takes zeros to values of up "
                         "to %g. Move boundary values into b",
                         of_zeros.largest);
    HPFS_PASS(try_constant(system, 1, &of_ones));
    /* The operator may have changed since its gain was measured. */
    if (krylov->gain > 0 && of_ones.largest > 1e4 * rounding * krylov->gain)
        return HPF_SUCCESS;
    HPFS_PASS(hpfs_vectors_run(vectors, vectors->kernels->scramble, 1, (hpfs_vector[]){HPFS_P}, 1,
                               vectors->seed + 1, 0));
    HPFS_PASS(try_operator(system, &of_rough));
    krylov->gain = of_rough.largest;
    system->progress.result.singular = of_ones.largest <= rounding * of_rough.largest;
    *conserves = system->progress.result.singular &&
                 (system->options->method == HPF_CG ||
                  fabs(of_rough.mean) * sqrt(vectors->elements) <= 8 * rounding * of_rough.largest);
    return HPF_SUCCESS;
}

/* Scale B to about 1, and take its mean away if `conserves`. The second pass takes what rounding
 * left of it. */
static hpf_status prepare_source(hpfs_system *system, bool conserves, double *scale)
{
    const hpfs_vectors *vectors = system->vectors;
    hpfs_summary source = {0};

    HPFS_PASS(hpfs_survey(vectors, HPFS_B, 0, &source));
    if (!isfinite(source.mean))
        return HPFS_FAIL(HPF_ERR_NUMERIC, "some element of b is not finite, or their sum is not");
    const double mean = system->progress.result.mean = conserves ? source.mean : 0;
    *scale = hpfs_normaliser(source.largest);
    HPFS_PASS(hpfs_combine(vectors, HPFS_B, *scale, HPFS_B, 0, HPFS_B, -mean * *scale));
    HPFS_PASS(hpfs_survey(vectors, HPFS_B, 1, &source));
    if (conserves) {
        HPFS_PASS(hpfs_combine(vectors, HPFS_B, 1, HPFS_B, 0, HPFS_B, -source.mean));
        HPFS_PASS(hpfs_survey(vectors, HPFS_B, 1, &source));
    }
    hpfs_progress_aim(&system->progress, source.norm, 1 / *scale,
                      system->epsilon * fabs(mean) * *scale * sqrt(vectors->elements));
    return HPF_SUCCESS;
}

static hpf_status find_solution(hpf_krylov *krylov, hpfs_system *system, bool has_guess)
{
    const hpfs_vectors *vectors = system->vectors;
    const hpfs_progress *progress = &system->progress;
    const double most = hpf_array_type(system->operand) == HPF_FLOAT ? FLT_MAX : DBL_MAX;
    hpfs_summary solution = {0};
    bool conserves = false;
    double scale = 1;

    HPFS_PASS(examine_operator(krylov, system, &conserves));
    HPFS_PASS(prepare_source(system, conserves, &scale));
    HPFS_PASS(hpfs_combine(vectors, HPFS_X, has_guess && !progress->done ? scale : 0, HPFS_GIVEN, 0,
                           HPFS_GIVEN, 0));
    if (!progress->done)
        HPFS_PASS(hpfs_iterate(system));
    HPFS_PASS(hpfs_survey(vectors, HPFS_X, 0, &solution));
    if (!(solution.largest / scale <= most / 2))
        return HPFS_FAIL(HPF_ERR_NUMERIC, "the solution is beyond the range of its type");
    HPFS_PASS(hpfs_combine(vectors, HPFS_X, 1 / scale, HPFS_X, 0, HPFS_X,
                           progress->result.singular ? -solution.mean / scale : 0));
    return hpf_assign(system->operand, NULL, vectors->array[HPFS_X], NULL);
}

static hpf_status solve(hpf_krylov *krylov, hpfs_system *system, const hpf_array *b)
{
    hpf_array *x = system->operand, *given = system->vectors->array[HPFS_GIVEN];

    HPFS_PASS(hpfs_vectors_fit(&krylov->vectors, hpf_array_map(x), "hpf_krylov_solve"));
    HPFS_PASS(hpf_assign(system->vectors->array[HPFS_B], NULL, b, NULL));
    HPFS_PASS(hpf_assign(given, NULL, x, NULL));
    /* With its plan made, the way back needs no memory. */
    HPFS_PASS(hpf_assign(x, NULL, given, NULL));
    krylov->is_running = true;
    const hpf_status status =
        find_solution(krylov, system, !system->progress.options.from_zero && x != b);
    krylov->is_running = false;
    if (status != HPF_SUCCESS)
        HPFS_PASS(hpf_assign(x, NULL, given, NULL));
    return status;
}

hpf_status hpf_krylov_solve(hpf_krylov *krylov, hpf_array *x, const hpf_array *b,
                            const hpf_iteration_options *options, hpf_iteration_result *result)
{
    HPFS_NEED_HANDLE(krylov);
    const hpf_type type = hpf_array_type(krylov->vectors.array[HPFS_X]);
    hpfs_system system = {.options = &krylov->options,
                          .vectors = &krylov->vectors,
                          .operand = x,
                          .epsilon = type == HPF_FLOAT ? FLT_EPSILON : DBL_EPSILON};
    hpf_status status =
        hpfs_progress_start(&system.progress, krylov->context, __func__, check_arrays(krylov, x, b),
                            options, type, MOST_ITERATIONS);

    if (status == HPF_SUCCESS)
        HPFS_IN_REGION(krylov->context, status, solve(krylov, &system, b));
    if (result)
        *result = system.progress.result;
    return HPFS_FINISH(krylov->context, status);
}

hpf_status hpf_krylov_destroy(hpf_krylov **krylov)
{
    HPFS_NEED_HANDLE(krylov);
    if (!*krylov)
        return HPF_SUCCESS;
    if ((*krylov)->is_running)
        return HPFS_FINISH((*krylov)->context,
                           HPFS_FAIL(HPF_ERR_STATE, "the solver is freed from its own operator"));
    hpf_cleanup_run((*krylov)->cleanup);
    *krylov = NULL;
    return HPF_SUCCESS;
}
