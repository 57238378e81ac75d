/** @file
 * The expansions behind kernel.h, which is the header to include.
 *
 * An expansion defines two macros, each a complete statement:
 *
 * - `HPF_NEST(box, indices, body...)` runs the body for every index. The bounds of an index `i` are
 *   in the constants `HPF_FIRST(i)` and `HPF_LAST(i)`.
 * - `HPF_NEST_REDUCE(box, indices, reductions, body...)` does the same. The reduction variables
 *   exist and hold their identities; it leaves the box's results in them.
 *
 * It may also define HPF_FUNCTION and HPF_NEST_ON_DEVICE, and may use the documented macros below.
 */
#ifndef HPFRT_NEST_H
#define HPFRT_NEST_H

#include "box.h"
#include "nest_device.h"
#include "nest_state.h"

#define HPF_FIRST(index) HPFI_JOIN(hpfi_first_, index)
#define HPF_LAST(index) HPFI_JOIN(hpfi_last_, index)

/** The `for` headers of all but the fastest index, slowest first; and that of the fastest. */
#define HPF_OUTER_LOOPS(indices) HPFI_BY_RANK(HPFI_OUTER_, HPFI_FASTEST_FIRST(indices))
#define HPF_INNER_LOOP(indices) HPFI_LOOP(HPFI_FASTEST(indices))

/** The number of indices. */
#define HPF_NEST_RANK(indices) HPFI_COUNT indices

/** `macro(context, number, operation, type, variable)` for each reduction. */
#define HPF_EACH_REDUCTION(macro, context, reductions)                                             \
    HPFI_EACH(HPFI_ONE_REDUCTION, (macro, context), HPFI_OPEN reductions)

/** The reductions as clauses of an OpenMP or OpenACC directive. */
#define HPF_REDUCTION_CLAUSES(reductions) HPF_EACH_REDUCTION(HPFI_CLAUSE, ~, reductions)

/** A directive, with the macros in it expanded. */
#define HPF_PRAGMA(...) HPFI_PRAGMA(__VA_ARGS__)

/* clang-format off */
#define HPFI_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define HPFI_JOIN(a, b) HPFI_JOIN_EXPANDED(a, b)
#define HPFI_JOIN_EXPANDED(a, b) a##b
#define HPFI_OPEN(...) __VA_ARGS__
#define HPFI_HEAD(a, ...) a
#define HPFI_SECOND(a, b) b
#define HPFI_CALL(macro, ...) macro(__VA_ARGS__)
#define HPFI_BY_RANK(prefix, ...) HPFI_JOIN(prefix, HPFI_COUNT(__VA_ARGS__))(__VA_ARGS__)

#define HPFI_COUNT(...) HPFI_PICK(__VA_ARGS__, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21, 20, \
    19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define HPFI_PICK(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, \
    A, B, C, D, E, F, count, ...) count

/* m(c, position, x) for each x. */
#define HPFI_EACH(m, c, ...) HPFI_JOIN(HPFI_EACH_, HPFI_COUNT(__VA_ARGS__))(m, c, 0, __VA_ARGS__)
#define HPFI_EACH_1(m, c, n, x) m(c, n, x)
#define HPFI_EACH_2(m, c, n, x, ...) m(c, n, x) HPFI_EACH_1(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_3(m, c, n, x, ...) m(c, n, x) HPFI_EACH_2(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_4(m, c, n, x, ...) m(c, n, x) HPFI_EACH_3(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_5(m, c, n, x, ...) m(c, n, x) HPFI_EACH_4(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_6(m, c, n, x, ...) m(c, n, x) HPFI_EACH_5(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_7(m, c, n, x, ...) m(c, n, x) HPFI_EACH_6(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_8(m, c, n, x, ...) m(c, n, x) HPFI_EACH_7(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_9(m, c, n, x, ...) m(c, n, x) HPFI_EACH_8(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_10(m, c, n, x, ...) m(c, n, x) HPFI_EACH_9(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_11(m, c, n, x, ...) m(c, n, x) HPFI_EACH_10(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_12(m, c, n, x, ...) m(c, n, x) HPFI_EACH_11(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_13(m, c, n, x, ...) m(c, n, x) HPFI_EACH_12(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_14(m, c, n, x, ...) m(c, n, x) HPFI_EACH_13(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_15(m, c, n, x, ...) m(c, n, x) HPFI_EACH_14(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_16(m, c, n, x, ...) m(c, n, x) HPFI_EACH_15(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_17(m, c, n, x, ...) m(c, n, x) HPFI_EACH_16(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_18(m, c, n, x, ...) m(c, n, x) HPFI_EACH_17(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_19(m, c, n, x, ...) m(c, n, x) HPFI_EACH_18(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_20(m, c, n, x, ...) m(c, n, x) HPFI_EACH_19(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_21(m, c, n, x, ...) m(c, n, x) HPFI_EACH_20(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_22(m, c, n, x, ...) m(c, n, x) HPFI_EACH_21(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_23(m, c, n, x, ...) m(c, n, x) HPFI_EACH_22(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_24(m, c, n, x, ...) m(c, n, x) HPFI_EACH_23(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_25(m, c, n, x, ...) m(c, n, x) HPFI_EACH_24(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_26(m, c, n, x, ...) m(c, n, x) HPFI_EACH_25(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_27(m, c, n, x, ...) m(c, n, x) HPFI_EACH_26(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_28(m, c, n, x, ...) m(c, n, x) HPFI_EACH_27(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_29(m, c, n, x, ...) m(c, n, x) HPFI_EACH_28(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_30(m, c, n, x, ...) m(c, n, x) HPFI_EACH_29(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_31(m, c, n, x, ...) m(c, n, x) HPFI_EACH_30(m, c, n + 1, __VA_ARGS__)
#define HPFI_EACH_32(m, c, n, x, ...) m(c, n, x) HPFI_EACH_31(m, c, n + 1, __VA_ARGS__)

#define HPFI_LOOP(i) for (hpf_index i = HPF_FIRST(i); i <= HPF_LAST(i); i++)
#define HPFI_OUTER_1(i)
#define HPFI_OUTER_2(i, j) HPFI_LOOP(j)
#define HPFI_OUTER_3(i, j, k) HPFI_LOOP(k) HPFI_LOOP(j)
#define HPFI_OUTER_4(i, j, k, l) HPFI_LOOP(l) HPFI_LOOP(k) HPFI_LOOP(j)
#define HPFI_FASTEST(indices) HPFI_CALL(HPFI_HEAD, HPFI_FASTEST_FIRST(indices), ~)

#ifdef HPF_NEST_ANY_STRIDE
#define HPFI_ALONG_ROW(f, d, i) ((i) * (f).stride[d])
#else
#define HPFI_ALONG_ROW(f, d, i) (i)
#endif
#define HPFI_OFFSET_1(f, i) HPFI_ALONG_ROW(f, 0, i)
#ifdef HPF_NEST_LAST_FASTEST
#define HPFI_LAST_FASTEST true
#define HPFI_FASTEST_FIRST(indices) HPFI_JOIN(HPFI_REVERSE_, HPFI_COUNT indices) indices
#define HPFI_REVERSE_1(i) i
#define HPFI_REVERSE_2(i, j) j, i
#define HPFI_REVERSE_3(i, j, k) k, j, i
#define HPFI_REVERSE_4(i, j, k, l) l, k, j, i
#define HPFI_OFFSET_2(f, i, j) ((i) * (f).stride[0] + HPFI_ALONG_ROW(f, 1, j))
#define HPFI_OFFSET_3(f, i, j, k) \
    ((i) * (f).stride[0] + (j) * (f).stride[1] + HPFI_ALONG_ROW(f, 2, k))
#define HPFI_OFFSET_4(f, i, j, k, l) \
    ((i) * (f).stride[0] + (j) * (f).stride[1] + (k) * (f).stride[2] + HPFI_ALONG_ROW(f, 3, l))
#else
#define HPFI_LAST_FASTEST false
#define HPFI_FASTEST_FIRST(indices) HPFI_OPEN indices
#define HPFI_OFFSET_2(f, i, j) (HPFI_OFFSET_1(f, i) + (j) * (f).stride[1])
#define HPFI_OFFSET_3(f, i, j, k) (HPFI_OFFSET_1(f, i) + ((j) * (f).stride[1] + (k) * (f).stride[2]))
#define HPFI_OFFSET_4(f, i, j, k, l) (HPFI_OFFSET_3(f, i, j, k) + (l) * (f).stride[3])
#endif

#define HPFI_ZERO_OF(f) (f).stride[4]
#define HPFI_USE_OF(f) (f).stride[5]
#define HPFI_DECLARE_FIELD(box_and_type, use, name) \
    const HPFI_JOIN(hpf_field_, HPFI_SECOND box_and_type) name = \
        HPF_FIELD(HPFI_HEAD box_and_type, use, HPFI_SECOND box_and_type);

#define HPFI_DECLARE_BOUNDS(box, indices) \
    if ((box)->ndims != HPF_NEST_RANK(indices)) \
        hpf_box_abort(box, "the nest " #indices " does not have the rank of the loop's home"); \
    HPFI_EACH(HPFI_DECLARE_BOUND, hpfi_twin(box), HPFI_OPEN indices)
#define HPFI_DECLARE_BOUND(box, dim, i) \
    HPFI_CHECK_ORDER(box, dim) \
    const hpf_index HPF_FIRST(i) = (box)->lo[dim], HPF_LAST(i) = (box)->hi[dim];

/* Loops that follow the steps and the order of a box. */
#define HPFI_OUTER_WITH(loop, indices) \
    HPFI_CALL(HPFI_JOIN(HPFI_OUTER_WITH_, HPFI_COUNT indices), loop, HPFI_FASTEST_FIRST(indices))
#define HPFI_OUTER_WITH_1(loop, i)
#define HPFI_OUTER_WITH_2(loop, i, j) loop(j)
#define HPFI_OUTER_WITH_3(loop, i, j, k) loop(k) loop(j)
#define HPFI_OUTER_WITH_4(loop, i, j, k, l) loop(l) loop(k) loop(j)

#define HPFI_DECLARE_STEP(box, dim, i) \
    __attribute__((unused)) const hpf_index \
        hpfi_by_##i = ((box)->order[dim] < 0 ? -1 : 1) * ((box)->by[dim] > 1 ? (box)->by[dim] : 1), \
        hpfi_begin_##i = hpfi_by_##i < 0 ? HPF_LAST(i) : HPF_FIRST(i), \
        hpfi_trips_##i = 1 + ((box)->by[dim] > 1 ? (HPF_LAST(i) - HPF_FIRST(i)) / (box)->by[dim] \
                                                 : HPF_LAST(i) - HPF_FIRST(i));
#define HPFI_STEPPED_LOOP(i) HPFI_STEPPED_LOOP_OF(i, HPFI_JOIN(hpfi_left_, i))
#define HPFI_STEPPED_LOOP_OF(i, left) \
    for (hpf_index i = HPFI_JOIN(hpfi_begin_, i), left = HPFI_JOIN(hpfi_trips_, i); left > 0; \
         left--, i += HPFI_JOIN(hpfi_by_, i))
#define HPFI_STEPPED_OUTER_LOOPS(box, indices) \
    HPFI_EACH(HPFI_DECLARE_STEP, hpfi_twin(box), HPFI_OPEN indices) \
    HPFI_OUTER_WITH(HPFI_STEPPED_LOOP, indices)
#define HPFI_STEPPED_LOOPS(box, indices) \
    HPFI_STEPPED_OUTER_LOOPS(box, indices) HPFI_STEPPED_LOOP(HPFI_FASTEST(indices))

#define HPFI_ONE_REDUCTION(macro_and_context, n, entry) \
    HPFI_CALL(HPFI_HEAD macro_and_context, HPFI_SECOND macro_and_context, n, HPFI_OPEN entry)
/* The variable's address is never taken, so that it can live in a register. */
#define HPFI_DECLARE_IDENTITY(box, n, op, T, name) \
    T hpfi_partial_##name; \
    hpf_partial_init(box, n, HPF_##op, sizeof(T), &hpfi_partial_##name); \
    if (HPFI_MISFITS(T) >> hpf_partial_type(box, n) & 1) \
        hpf_box_abort(box, "the kernel's reduction '" #name "' is " #T ", but the loop declares " \
                           "another type; give both the same"); \
    const T hpfi_identity_##name = hpfi_partial_##name;
#define HPFI_DECLARE_PARTIAL(unused, n, op, T, name) T name = hpfi_identity_##name;
#define HPFI_ADD_PARTIAL(box, n, op, T, name) \
    hpfi_partial_##name = name; \
    hpf_partial_add(box, n, &hpfi_partial_##name, 1);
#define HPFI_CLAUSE(unused, n, op, T, name) HPFI_CLAUSE_##op(name)
#define HPFI_CLAUSE_SUM(name) reduction(+ : name)
#define HPFI_CLAUSE_PRODUCT(name) reduction(* : name)
#if defined(__clang__) && defined(_OPENMP) && !defined(HPF_NEST_OPENACC)
/* clang would start a real maximum at the least finite number, which then passes for a term. */
#define HPFI_ORDERED_TYPES char, signed char, short, int, long, long long, unsigned char, \
    unsigned short, unsigned, unsigned long, unsigned long long, float, double
/* NOLINTBEGIN(bugprone-narrowing-conversions): the result is one of the operands */
#pragma omp declare reduction(hpfi_greatest : HPFI_ORDERED_TYPES : \
    omp_out = omp_in > omp_out ? omp_in : omp_out) initializer(omp_priv = omp_orig)
#pragma omp declare reduction(hpfi_least : HPFI_ORDERED_TYPES : \
    omp_out = omp_out > omp_in ? omp_in : omp_out) initializer(omp_priv = omp_orig)
/* NOLINTEND(bugprone-narrowing-conversions) */
#define HPFI_CLAUSE_MAX(name) reduction(hpfi_greatest : name)
#define HPFI_CLAUSE_MIN(name) reduction(hpfi_least : name)
#else
#define HPFI_CLAUSE_MAX(name) reduction(max : name)
#define HPFI_CLAUSE_MIN(name) reduction(min : name)
#endif
/* A loop with the caller's operation always goes by terms, so its plain nest never runs. */
#define HPFI_CLAUSE_OPERATION(name)
#define HPF_OPERATION HPF_COPY
#define HPFI_BUILT_IN_SUM(yes, no) yes
#define HPFI_BUILT_IN_PRODUCT(yes, no) yes
#define HPFI_BUILT_IN_MAX(yes, no) yes
#define HPFI_BUILT_IN_MIN(yes, no) yes
#define HPFI_BUILT_IN_OPERATION(yes, no) no
#define HPFI_OR_OPERATION(unused, n, op, T, name) HPFI_BUILT_IN_##op(, || 1)
#define HPFI_HAS_OPERATION(reductions) (0 HPF_EACH_REDUCTION(HPFI_OR_OPERATION, ~, reductions))

/* Through an integer, where compilers cancel equal and opposite terms. */
static inline __attribute__((always_inline, unused)) void *hpfi_add_bytes(const void *address,
                                                                          hpf_index bytes)
{
    return (void *)((uintptr_t)address + (uintptr_t)bytes); /* NOLINT(performance-no-int-to-ptr) */
}

/* A bit for each hpf_type whose values a T would misread, even if the sizes agree. A struct or an
 * array may stand for anything, and anything for HPF_OPAQUE. */
#define HPFI_MISFITS(T) hpfi_misfits(__builtin_classify_type(*(T *)0))
static inline unsigned hpfi_misfits(int c_class)
{
    const unsigned integers = 1U << HPF_INT8 | 1U << HPF_INT16 | 1U << HPF_INT32 |
                              1U << HPF_INT64 | 1U << HPF_BOOL | 1U << HPF_LOGICAL;
    const unsigned reals = 1U << HPF_FLOAT | 1U << HPF_DOUBLE;
    const unsigned complexes = 1U << HPF_FLOAT_COMPLEX | 1U << HPF_DOUBLE_COMPLEX;
    enum { hpfi_integer_class = 1, hpfi_real_class = 8, hpfi_complex_class = 9 }; /* gcc's */

    return c_class == hpfi_integer_class ? reals | complexes
         : c_class == hpfi_real_class    ? integers | complexes
         : c_class == hpfi_complex_class ? integers | reals : 0;
}

static inline void hpfi_check_field(const hpf_box *box, const hpf_field *field, size_t size,
                                    unsigned misfits, const char *taken_as)
{
    if (field->element_size != size || misfits >> field->type & 1)
        hpf_field_abort(box, field, taken_as);
#ifndef HPF_NEST_ANY_STRIDE
    const int fastest = HPFI_LAST_FASTEST ? field->ndims - 1 : 0;
    if (field->stride[fastest] != 1 && field->stored[fastest].hi > field->stored[fastest].lo)
        hpf_box_abort(box, "an array lacks unit stride in the nest's fastest dimension; define "
                           "HPF_NEST_LAST_FASTEST for C's order, or else HPF_NEST_ANY_STRIDE");
#endif
}

#ifdef __cplusplus
#define HPFI_C_LINKAGE extern "C"
#else
#define HPFI_C_LINKAGE
#endif

/* NULL for a box that the kernel has made or copied. */
static inline struct hpf_nest *hpfi_nest_of(const hpf_box *box)
{
    return box && box->nest && box->nest->given == box ? box->nest : NULL;
}

/* The macros read this twin of the box, so that the library can tell whether the kernel reads the
 * box itself. */
static inline const hpf_box *hpfi_twin(const hpf_box *box)
{
    const struct hpf_nest *nest = hpfi_nest_of(box);
    return nest ? nest->twin : box;
}

/* Tell the library which forms a nest has, and return the one to run. */
static inline int hpfi_enter_nest(const hpf_box *box, int rank, unsigned forms)
{
    struct hpf_nest *nest = hpfi_nest_of(box);
    const hpf_box *twin = hpfi_twin(box);
    const int fastest = HPFI_LAST_FASTEST ? rank - 1 : 0;

    if (nest) {
        if (nest->fastest != fastest)
            forms &= ~(unsigned)HPFI_PACKED;
        nest->entered = true;
        nest->forms &= forms;
        forms &= nest->form;
        if (forms)
            return forms >= HPFI_LOGGED   ? HPFI_LOGGED
                   : forms >= HPFI_PACKED ? HPFI_PACKED
                                          : HPFI_IN_ORDER;
    }
    return twin->whole[fastest] || twin->order[fastest] || twin->by[fastest] > 1
               ? HPFI_IN_ORDER
               : HPFI_IN_SIMD_ROWS;
}

/* The device nests take steps. */
#define HPFI_ENTER_DEVICE_NEST(box, indices) \
    (void)hpfi_enter_nest(box, HPF_NEST_RANK(indices), HPFI_IN_ORDER);
#define HPFI_OFFLOAD_LOOP(i) \
    for (hpf_index i = HPF_FIRST(i); i <= HPF_LAST(i); i += HPFI_JOIN(hpfi_by_, i))
#define HPFI_OFFLOAD_LOOPS(indices) \
    HPFI_OUTER_WITH(HPFI_OFFLOAD_LOOP, indices) HPFI_OFFLOAD_LOOP(HPFI_FASTEST(indices))
#define HPFI_BEGIN_OFFLOAD(box, indices) \
    HPFI_ENTER_DEVICE_NEST(box, indices) \
    HPFI_EACH(HPFI_DECLARE_STEP, hpfi_twin(box), HPFI_OPEN indices) \
    hpf_box_wait(box);

#if defined(HPF_NEST_HEADER)
#define HPFI_TAKES_STEPS 0
#include HPF_NEST_HEADER

#elif defined(HPF_NEST_OPENMP_TARGET)
#include <omp.h>
#define HPF_NEST_ON_DEVICE 1
#define HPFI_ASK_WHERE(on_device) \
    HPF_PRAGMA(omp target map(from : on_device)) on_device = !omp_is_initial_device();
#define HPFI_OFFLOAD(box, indices, clauses, ...) \
    HPFI_BEGIN_OFFLOAD(box, indices) \
    HPF_PRAGMA(omp target teams distribute parallel for simd \
               collapse(HPF_NEST_RANK(indices)) clauses) \
    HPFI_OFFLOAD_LOOPS(indices) { __VA_ARGS__; }
#define HPF_NEST(box, indices, ...) HPFI_OFFLOAD(box, indices, , __VA_ARGS__)
#define HPF_NEST_REDUCE(box, indices, reductions, ...) \
    HPFI_OFFLOAD(box, indices, HPF_REDUCTION_CLAUSES(reductions), __VA_ARGS__)

#elif defined(HPF_NEST_OPENACC)
#include <openacc.h>
#define HPF_FUNCTION _Pragma("acc routine seq") static inline
#define HPF_NEST_ON_DEVICE 1
#define HPFI_ASK_WHERE(on_device) \
    HPF_PRAGMA(acc parallel num_gangs(1) copyout(on_device)) \
    on_device = acc_on_device(acc_device_not_host) != 0;
#define HPFI_OFFLOAD(box, indices, clauses, ...) \
    HPFI_BEGIN_OFFLOAD(box, indices) \
    HPF_PRAGMA(acc parallel loop gang vector collapse(HPF_NEST_RANK(indices)) clauses) \
    HPFI_OFFLOAD_LOOPS(indices) { __VA_ARGS__; }
#define HPF_NEST(box, indices, ...) HPFI_OFFLOAD(box, indices, , __VA_ARGS__)
#define HPF_NEST_REDUCE(box, indices, reductions, ...) \
    HPFI_OFFLOAD(box, indices, HPF_REDUCTION_CLAUSES(reductions), __VA_ARGS__)

#elif defined(HPF_NEST_CUDA) || (defined(__CUDACC__) && !defined(HPF_NEST_SERIAL) && \
                                 !defined(HPF_NEST_OPENMP))
#include "nest_cuda.h"

#elif defined(HPF_NEST_OPENMP) || (defined(_OPENMP) && !defined(HPF_NEST_SERIAL))
#define HPFI_SIMD_WITH(...) HPF_PRAGMA(omp simd __VA_ARGS__)
#include "nest_ordered.h"

#else
#define HPFI_SIMD_WITH(...)
#include "nest_ordered.h"
#endif

#ifndef HPF_NEST_ON_DEVICE
#define HPF_NEST_ON_DEVICE 0
#endif

#ifndef HPFI_TAKES_STEPS
#define HPFI_TAKES_STEPS 1
#endif

#ifndef HPFI_TAKES_FRONTS
#define HPFI_TAKES_FRONTS 0
#define HPFI_GOES_BY_TERMS(box) (box)->by_terms
#endif

/* The other expansions have one form. */
#ifndef HPFRT_NEST_HOST_H
#define HPFI_SIMD_WITH(...)
#define HPFI_CELL(f, count, ...) ((f).origin[HPFI_JOIN(HPFI_OFFSET_, count)(f, __VA_ARGS__)])
#define HPFI_IN_BODY
#define hpfi_watched_zero(box) 0
#define HPFI_NEST_ORDERED(box, indices, ...) HPF_NEST(box, indices, __VA_ARGS__)
#define HPFI_CHECK_ORDER(box, dim) \
    if (!HPFI_TAKES_FRONTS && ((box)->order[dim] || hpfi_front_weight(box, dim))) \
        hpf_box_abort(box, "only the host's own nests and CUDA's can run iterations in order"); \
    if (!HPFI_TAKES_STEPS && (box)->by[dim] > 1) \
        hpf_box_abort(box, "the nests of HPF_NEST_HEADER have no steps; drop takes_steps");
#else
#define HPFI_CHECK_ORDER(box, dim)
#endif

static inline const hpf_field *hpfi_use_field(const hpf_box *box, int use)
{
    if (use < 0 || use >= box->fields)
        hpf_box_abort(box, "the kernel takes more fields than the loop has uses");
    return &hpfi_twin(box)->field[use];
}

/* Directives fall back to the host when their runtime has no device or no code for it. */
static inline bool hpfi_nests_run_on_device(void)
{
#ifdef HPFI_ASK_WHERE
    static __thread int known = -1;
    if (known < 0) {
        int on_device = 0;
        HPFI_ASK_WHERE(on_device)
        known = on_device;
    }
    return known;
#else
    return HPF_NEST_ON_DEVICE;
#endif
}

/* Outside a kernel there is no box. */
static inline void hpfi_check_memory(const hpf_box *box)
{
    if (box && !box->device != !hpfi_nests_run_on_device())
        hpf_box_abort(box, box->device
            ? "the arrays are on a device, but the kernel runs on the host"
            : "the arrays are on the host, but the kernel runs on a device");
}

#if HPF_NEST_ON_DEVICE && !defined(HPFI_NEST_BY_TERMS)
#define HPFI_NEST_BY_TERMS(box, indices, reductions, ...) \
    hpf_box_abort(box, "on a device, only CUDA's nests can give a location or a reproducible sum");
#elif !HPF_NEST_ON_DEVICE
/* Each iteration starts from the identities, and its results wait in buffers. Those span rows,
 * unless a location is wanted. The variable of an OPERATION instead runs through the whole box, so
 * that the body's own code combines the terms. */
#define HPFI_TERMS 512
#define HPFI_DECLARE_TERMS(unused, n, op, T, name) \
    HPFI_BUILT_IN_##op(T hpfi_terms_##name[HPFI_TERMS];, T name = hpfi_identity_##name;)
#define HPFI_DECLARE_TERM(unused, n, op, T, name) HPFI_BUILT_IN_##op(T name = hpfi_identity_##name;, )
#define HPFI_KEEP_TERM(position, n, op, T, name) HPFI_BUILT_IN_##op(hpfi_terms_##name[position] = name;, )
#define HPFI_ADD_TERMS(box, n, op, T, name) \
    HPFI_BUILT_IN_##op(hpf_partial_add_at(box, n, hpfi_terms_##name, hpfi_kept, hpfi_from, hpfi_along);, )
#define HPFI_ADD_OWN(box, n, op, T, name) HPFI_BUILT_IN_##op(, HPFI_ADD_PARTIAL(box, n, op, T, name))
#define HPFI_OR_LOCATES(box, n, op, T, name) || hpf_partial_locates(box, n)
#define HPFI_NOTE_FIRST(unused, dim, index) hpfi_from[dim] = index;
#define HPFI_NEST_BY_TERMS(box, indices, reductions, ...) \
    (void)hpfi_enter_nest(box, HPF_NEST_RANK(indices), 0); \
    HPFI_IN_BODY \
    HPFI_ROWS_BY_TERMS(box, indices, HPFI_FASTEST(indices), reductions, __VA_ARGS__)
#define HPFI_ROWS_BY_TERMS(box, indices, i, reductions, ...) \
    HPF_EACH_REDUCTION(HPFI_DECLARE_TERMS, ~, reductions) \
    const bool hpfi_by_rows = false HPF_EACH_REDUCTION(HPFI_OR_LOCATES, box, reductions); \
    hpf_index hpfi_kept = 0, hpfi_from[HPF_NEST_RANK(indices)] = {0}; \
    hpf_index hpfi_along[HPF_NEST_RANK(indices)] = {0}; \
    hpfi_along[HPFI_LAST_FASTEST ? HPF_NEST_RANK(indices) - 1 : 0] = 1; \
    const int hpfi_fastest = HPFI_LAST_FASTEST ? HPF_NEST_RANK(indices) - 1 : 0; \
    const bool hpfi_singly = (box)->order[hpfi_fastest] < 0 || (box)->by[hpfi_fastest] > 1; \
    HPFI_STEPPED_OUTER_LOOPS(box, indices) \
    for (hpf_index hpfi_start = HPFI_JOIN(hpfi_begin_, i), hpfi_end; \
         hpfi_start >= HPF_FIRST(i) && hpfi_start <= HPF_LAST(i); \
         hpfi_start = hpfi_singly ? hpfi_start + HPFI_JOIN(hpfi_by_, i) : hpfi_end) { \
        const hpf_index hpfi_shift = hpfi_kept - hpfi_start; \
        hpfi_end = HPF_LAST(i) + hpfi_shift < HPFI_TERMS ? HPF_LAST(i) + 1 : HPFI_TERMS - hpfi_shift; \
        hpfi_end = hpfi_singly ? hpfi_start + 1 : hpfi_end; \
        HPFI_SIMD_WITH(if(simd : !(box)->whole[hpfi_fastest] && !(box)->order[hpfi_fastest] && \
                                 !HPFI_HAS_OPERATION(reductions))) \
        for (hpf_index i = hpfi_start; i < hpfi_end; i++) { \
            HPF_EACH_REDUCTION(HPFI_DECLARE_TERM, ~, reductions) \
            { __VA_ARGS__; } \
            HPF_EACH_REDUCTION(HPFI_KEEP_TERM, i + hpfi_shift, reductions) \
        } \
        if ((hpfi_kept = hpfi_end + hpfi_shift) == HPFI_TERMS || hpfi_by_rows) { \
            const hpf_index i = hpfi_start; \
            HPFI_EACH(HPFI_NOTE_FIRST, ~, HPFI_OPEN indices) \
            HPF_EACH_REDUCTION(HPFI_ADD_TERMS, box, reductions) \
            hpfi_kept = 0; \
        } \
    } \
    (void)hpfi_from, (void)hpfi_along; \
    HPF_EACH_REDUCTION(HPFI_ADD_TERMS, box, reductions) \
    HPF_EACH_REDUCTION(HPFI_ADD_OWN, box, reductions)
#endif
/* clang-format on */

#endif
