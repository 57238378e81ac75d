/** @file
 * The kernel macros: loop nests that are written once, for the host or a GPU, with no directive.
 * Include it beside hpfrt.h, or alone; it needs no MPI, and is C11 or C++17.
 *
 *     HPF_KERNEL(smooth)
 *     {
 *         const double weight = *(const double *)box->argument;
 *         HPF_FIELDS(box, double, next, u);
 *         HPF_FOR_REDUCE(box, (i, j), ((SUM, double, change)), {
 *             const double delta = weight * (HPF_AT(u, i - 1, j) - HPF_AT(u, i, j));
 *             HPF_AT(next, i, j) = HPF_AT(u, i, j) + delta;
 *             change += delta * delta;
 *         });
 *     }
 *
 * A body may use fields, HPF_FUNCTIONs and copies of scalars and structs, but no pointer to host
 * memory, and so not `box`. It must not leave by `continue`, `break` or `return`. It is
 * compiled more than once, so it cannot hold a label or a `static` variable.
 *
 * | build flag                     | the nest becomes                                        |
 * |--------------------------------|---------------------------------------------------------|
 * | `-DHPF_NEST_SERIAL`            | plain loops; the default without OpenMP                 |
 * | `-DHPF_NEST_OPENMP`            | SIMD rows, on the library's threads; the default        |
 * | `-DHPF_NEST_OPENMP_TARGET`     | an OpenMP target region                                 |
 * | `-DHPF_NEST_OPENACC`           | an OpenACC parallel loop                                |
 * | `-DHPF_NEST_CUDA`              | a launch on the box's stream; the default under nvcc    |
 * | `-DHPF_NEST_HEADER='"mine.h"'` | that header's HPF_NEST and HPF_NEST_REDUCE: see nest.h  |
 *
 * `HPF_NEST_ON_DEVICE` is 1 where nests run on a device, and otherwise 0. A kernel aborts the job
 * if it takes a field whose array is not in the memory where its nests run.
 * The first index is the fastest, unless `HPF_NEST_LAST_FASTEST` is defined, and its cells are
 * adjacent, unless `HPF_NEST_ANY_STRIDE` is. Nests and fields have one to four dimensions.
 */
#ifndef HPFRT_KERNEL_H
#define HPFRT_KERNEL_H

#include "nest.h"

/** @p name with the build flag `HPF_NEST_SUFFIX` appended, if there is one. Compile a source once
 * without it and once with `-DHPF_NEST_SUFFIX=_device`, and one program can hold both. */
#ifdef HPF_NEST_SUFFIX
#define HPF_VARIANT(name) HPFI_JOIN(name, HPF_NEST_SUFFIX)
#else
#define HPF_VARIANT(name) name
#endif

/** Begin the definition of an hpf_kernel with C linkage, named HPF_VARIANT(name). Its parameter
 * is `box`. */
#define HPF_KERNEL(name)                                                                           \
    HPFI_C_LINKAGE void HPF_VARIANT(name)(const hpf_box *box);                                     \
    HPFI_C_LINKAGE void HPF_VARIANT(name)(const hpf_box *box)

/** Begin the definition of a function that bodies call. */
#ifndef HPF_FUNCTION
#define HPF_FUNCTION static inline __attribute__((always_inline, unused))
#endif

/** Define `hpf_field_T`, a field of elements whose type is the single word @p T. Fields are small
 * values: pass them to functions, choose between them, keep them in arrays. */
#define HPF_FIELD_TYPE(T)                                                                          \
    typedef struct {                                                                               \
        T *origin;                                                                                 \
        hpf_index stride[6]; /* four, then HPFI_ZERO_OF and HPFI_USE_OF */                         \
    } hpf_field_##T;                                                                               \
    static inline __attribute__((always_inline, unused))                                           \
    hpf_field_##T hpfi_typed_##T(const hpf_box *box, const hpf_field *field, hpf_index use)        \
    {                                                                                              \
        const hpf_index zero = hpfi_watched_zero(box), *stride = field->stride;                    \
        hpfi_check_memory(box);                                                                    \
        hpfi_check_field(box, field, sizeof(T), HPFI_MISFITS(T), #T);                              \
        const hpf_field_##T typed = {(T *)hpfi_add_bytes(field->origin, zero),                     \
                                     {stride[0], stride[1], stride[2], stride[3], zero, use}};     \
        return typed;                                                                              \
    }                                                                                              \
    static inline __attribute__((unused)) hpf_field_##T hpfi_whole_##T(hpf_field field)            \
    {                                                                                              \
        if (field.ndims == 0)                                                                      \
            hpf_box_abort(NULL, "HPF_FIELD_OF needs an array whose indices are consecutive");      \
        return hpfi_typed_##T(NULL, &field, 0);                                                    \
    }

HPF_FIELD_TYPE(double)
HPF_FIELD_TYPE(float)
HPF_FIELD_TYPE(int8_t)
HPF_FIELD_TYPE(int16_t)
HPF_FIELD_TYPE(int32_t)
HPF_FIELD_TYPE(int64_t)

/** The field of the loop's use number @p use, as an `hpf_field_T`. */
#define HPF_FIELD(box, use, T) HPFI_JOIN(hpfi_typed_, T)(box, hpfi_use_field(box, use), (use) + 1)

/** The same outside a kernel, with hpfrt.h: an array's owned and shadow cells on this rank. */
#define HPF_FIELD_OF(array, T) HPFI_JOIN(hpfi_whole_, T)(hpf_array_field(array))

/** Declare the names as the fields of the loop's first uses, in order, all with elements @p T. */
#define HPF_FIELDS(box, T, ...) HPFI_EACH(HPFI_DECLARE_FIELD, (box, T), __VA_ARGS__)(void) 0

/** The cell of a field at these global indices, as an lvalue. */
#define HPF_AT(field, ...) HPFI_CELL(field, HPFI_COUNT(__VA_ARGS__), __VA_ARGS__)

/** Run the body, the last argument, for each iteration of the box. @p indices names the global
 * indices, as in `(i, j, k)`; they are hpf_index. */
#define HPF_FOR(box, indices, ...)                                                                 \
    do {                                                                                           \
        HPFI_DECLARE_BOUNDS(box, indices)                                                          \
        HPF_NEST(box, indices, __VA_ARGS__)                                                        \
    } while (0)

/** HPF_FOR for a loop whose fastest index has an order, where HPF_FOR cannot use SIMD. This runs
 * independent lines side by side, or else the iterations of a diagonal. On a GPU both do. */
#define HPF_FOR_ORDERED(box, indices, ...)                                                         \
    do {                                                                                           \
        HPFI_DECLARE_BOUNDS(box, indices)                                                          \
        HPFI_NEST_ORDERED(box, indices, __VA_ARGS__)                                               \
    } while (0)

/**
 * HPF_FOR with the loop's reductions, in their order: `((SUM, double, mass), (MAX, float, top))`.
 * The operations are SUM, PRODUCT, MAX and MIN. Each entry declares a variable, which the body
 * combines with its terms: `mass += m` or `top = t > top ? t : top`. The kernel stays the same if
 * the loop asks where a MAX or MIN is. For an hpf_operation write `(OPERATION, T, name)`, and
 * combine in the body as that function does.
 */
#define HPF_FOR_REDUCE(box, indices, reductions, ...)                                              \
    do {                                                                                           \
        HPFI_DECLARE_BOUNDS(box, indices)                                                          \
        HPF_EACH_REDUCTION(HPFI_DECLARE_IDENTITY, box, reductions)                                 \
        if (HPFI_HAS_OPERATION(reductions) || HPFI_GOES_BY_TERMS(box)) {                           \
            HPFI_NEST_BY_TERMS(box, indices, reductions, __VA_ARGS__)                              \
        } else {                                                                                   \
            HPF_EACH_REDUCTION(HPFI_DECLARE_PARTIAL, ~, reductions)                                \
            HPF_NEST_REDUCE(box, indices, reductions, __VA_ARGS__)                                 \
            HPF_EACH_REDUCTION(HPFI_ADD_PARTIAL, box, reductions)                                  \
        }                                                                                          \
    } while (0)

#endif
