/* Each operation on each type: along a line, through a list, and folded to one value. */
#include "kernel/combine.h"

#include "kernel/fold.h"
#include "kernel/operators.h"

#include <string.h>

/* A fold keeps this many partial results, so that its operations overlap. */
enum { FOLD_LANES = 8 };

typedef void fold_fn(void *total, const char *from, ptrdiff_t step, hpf_index count);

/* A complex product calls the compiler's library, so it cannot be vectorised. */
#define DEFINE_LINE(name, op, tag, T)                                                              \
    static void line_##name(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,    \
                            hpf_index count)                                                       \
    {                                                                                              \
        const bool calls = HPF_##op == HPF_PRODUCT && !hpfi_type_is_ordered(HPF_##tag);            \
        if (!calls && to_step == sizeof(T) && from_step == sizeof(T)) {                            \
            hpfi_any_##tag *target = (void *)to;                                                   \
            const hpfi_any_##tag *source = (const void *)from;                                     \
            _Pragma("omp simd") for (hpf_index i = 0; i < count; i++) target[i] =                  \
                name(target[i], source[i]);                                                        \
            return;                                                                                \
        }                                                                                          \
        for (hpf_index i = 0; i < count; i++, to += to_step, from += from_step)                    \
            AT(tag, to) = name(READ(tag, to), READ(tag, from));                                    \
    }

/* The first loop is a scatter from a packed message. */
#define DEFINE_LIST(name, tag, T)                                                                  \
    static void list_##name(char *to, const char *from, const hpfi_copy_loops_loop *list)          \
    {                                                                                              \
        const hpfi_copy_loops_loop loop = *list;                                                   \
        if (!loop.from.list && loop.to.step == sizeof(T) && loop.from.step == sizeof(T)) {         \
            hpfi_any_##tag *target = (void *)to;                                                   \
            const hpfi_any_##tag *source = (const void *)from;                                     \
            for (hpf_index i = 0; i < loop.count; i++)                                             \
                target[loop.to.list[i]] = name(target[loop.to.list[i]], source[i]);                \
            return;                                                                                \
        }                                                                                          \
        for (hpf_index i = 0; i < loop.count; i++) {                                               \
            char *target = to + hpfi_trip_offset(loop.to, i);                                      \
            AT(tag, target) =                                                                      \
                name(READ(tag, target), READ(tag, from + hpfi_trip_offset(loop.from, i)));         \
        }                                                                                          \
    }

#define DEFINE_FOLD(name, tag, T)                                                                  \
    static void fold_##name(void *total, const char *from, ptrdiff_t step, hpf_index count)        \
    {                                                                                              \
        T result = READ(tag, total), lane[FOLD_LANES];                                             \
        hpf_index i = 0;                                                                           \
        if (count >= 2 * FOLD_LANES) {                                                             \
            for (; i < FOLD_LANES; i++)                                                            \
                lane[i] = READ(tag, from + i * step);                                              \
            for (; i + FOLD_LANES <= count; i += FOLD_LANES)                                       \
                _Pragma("GCC unroll 8") for (int k = 0; k < FOLD_LANES; k++) lane[k] =             \
                    name(lane[k], READ(tag, from + (i + k) * step));                               \
            for (int k = 0; k < FOLD_LANES; k++)                                                   \
                result = name(result, lane[k]);                                                    \
        }                                                                                          \
        for (; i < count; i++)                                                                     \
            result = name(result, READ(tag, from + i * step));                                     \
        AT(tag, total) = result;                                                                   \
    }

#define OPERATION(op, tag, T, EXPRESSION, identity)                                                \
    static const T identity_##op##_##tag = identity;                                               \
    DEFINE_LINE(op##_##tag, op, tag, T)                                                            \
    DEFINE_LIST(op##_##tag, tag, T)                                                                \
    DEFINE_FOLD(op##_##tag, tag, T)
ALL_OPERATIONS
#undef OPERATION

#define OPERATION(op, tag, T, EXPRESSION, identity)                                                \
    [HPF_##op][HPF_##tag] = {line_##op##_##tag, list_##op##_##tag, fold_##op##_##tag,              \
                             &identity_##op##_##tag},
static const struct {
    hpfi_line_fn *line;
    hpfi_list_fn *list;
    fold_fn *fold;
    const void *identity;
} operations[HPFI_OP_COUNT][HPFI_TYPE_COUNT] = {ALL_OPERATIONS};

hpfi_line_fn *hpfi_line_combiner(hpf_op op, hpf_type type)
{
    return operations[op][type].line;
}

hpfi_list_fn *hpfi_list_combiner(hpf_op op, hpf_type type)
{
    return operations[op][type].list;
}

void hpfi_combine(hpf_op op, hpf_type type, void *to, ptrdiff_t to_step, const void *from,
                  ptrdiff_t from_step, hpf_index count)
{
    if (op != HPF_COPY) {
        operations[op][type].line(to, to_step, from, from_step, count);
        return;
    }
    for (hpf_index i = 0; i < count; i++)
        memcpy((char *)to + i * to_step, (const char *)from + i * from_step, hpfi_types[type].size);
}

void hpfi_fold(hpf_op op, hpf_type type, void *total, const void *from, ptrdiff_t step,
               hpf_index count)
{
    if (op != HPF_COPY && step == (ptrdiff_t)hpfi_types[type].size)
        hpfi_fold_adjacent(op, type, total, from, count);
    else if (op != HPF_COPY)
        operations[op][type].fold(total, from, step, count);
    else if (count > 0)
        memcpy(total, (const char *)from + (count - 1) * step, hpfi_types[type].size);
}

void hpfi_identity(hpf_op op, hpf_type type, void *value)
{
    memcpy(value, operations[op][type].identity, hpfi_types[type].size);
}
