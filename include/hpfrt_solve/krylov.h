/** @file
 * Conjugate gradients and BiCGStab for `A x = b`, where a function of the caller's applies `A`. */
#ifndef HPFRT_SOLVE_KRYLOV_H
#define HPFRT_SOLVE_KRYLOV_H

#include "multigrid.h"

/** A method with its operator and its work arrays. */
typedef struct hpf_krylov hpf_krylov;

/** Store a linear function of @p in to all elements of @p out, and leave those of @p in as they
 * are. All ranks call it, so it may make collective calls. A failure, which must be on all ranks,
 * ends the solve with that status. */
typedef hpf_status (*hpf_linear_operator)(hpf_array *out, hpf_array *in, void *argument);

/** The methods. */
typedef enum {
    /** For a symmetric operator that is definite, of either sign, but for constants. One reduction
     * an iteration. The preconditioner may vary. */
    HPF_CG,
    /** For any operator. An iteration applies it twice, and has two reductions. */
    HPF_BICGSTAB
} hpf_krylov_method;

/** Options of hpf_krylov_create(). */
typedef struct {
    hpf_krylov_method method;
    /** Applies `A`. Its `in` is always the `x` of hpf_krylov_solve(), with that array's shadow and
     * boundary rules. Its `out` has the same map and storage order, and no shadow. */
    hpf_linear_operator apply;
    /** NULL, or applies something like the inverse of `A`, to arrays such as `apply` stores to. */
    hpf_linear_operator precondition;
    /** For both. */
    void *argument;
    /** Instead of `precondition`: one cycle of this solver, whose operator resembles a multiple of
     * `A`. With HPF_CG the rows of `A` are times their points' volumes, which makes it symmetric.
     */
    hpf_multigrid *multigrid;
    int64_t reserved[8];
} hpf_krylov_options;

/** Plan for real arrays with the map, type, storage order and memory of @p like, of any number of
 * dimensions. No element of it is touched. Collective. */
HPF_API hpf_status hpf_krylov_create(const hpf_array *like, const hpf_krylov_options *options,
                                     hpf_krylov **krylov);

/**
 * Solve for @p x, which may be @p b. That may have any map. A failure leaves the elements of @p x
 * as they were. Collective.
 *
 * The operator is also applied to a few trial vectors. If it takes constants to zero, the problem
 * is singular; the mean of @p b is then removed if the columns of `A` sum to zero too.
 *
 * @param options, result May be NULL.
 * @retval HPF_ERR_ARG     The operator does not take zero to zero, as with a boundary value.
 * @retval HPF_ERR_NUMERIC A value is not finite, the method broke down, or it did not converge.
 */
HPF_API hpf_status hpf_krylov_solve(hpf_krylov *krylov, hpf_array *x, const hpf_array *b,
                                    const hpf_iteration_options *options,
                                    hpf_iteration_result *result);

/** Free a solver. Collective. */
HPF_API hpf_status hpf_krylov_destroy(hpf_krylov **krylov);

#endif
