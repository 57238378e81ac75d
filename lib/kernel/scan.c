/* The loops of scans, along one line and across many. */
#include "kernel/scan.h"

#include "kernel/extreme.h"
#include "kernel/operators.h"

typedef void scan_fn(void *total, const hpfi_scan_run *run);

/* Element `i` if the mask selects it, and otherwise `filler`. A mask may be as good as random, so
 * this picks by an index and not by a branch. */
static inline const char *element_or(const hpfi_scan_run *run, hpf_index i, const void *filler)
{
    const char *const choice[] = {filler, run->from + i * run->from_step};
    return choice[run->mask[i * run->mask_step] != 0];
}

/* One step of a real maximum or minimum whose total is still unset. */
static void step_unset(void *total, const hpfi_scan_run *run, hpf_index i, const void *identity,
                       size_t size)
{
    const bool counts = !run->mask || run->mask[i * run->mask_step];

    if (counts)
        memcpy(total, run->from + i * run->from_step, size);
    memcpy(run->to + i * run->to_step, counts && !run->exclusive ? total : identity, size);
}

/* Elements of `from_tag` give totals of `tag`. In an `extreme`, what the mask leaves out repeats
 * the total, since the identity would beat a NaN. */
#define DEFINE_SCANS(name, COMBINE, tag, T, from_tag, identity, extreme)                           \
    static const T identity_##name = identity;                                                     \
    static inline T step_##name(T total, const hpfi_scan_run *run, hpf_index i,                    \
                                const void *filler)                                                \
    {                                                                                              \
        const char *from = filler ? element_or(run, i, filler) : run->from + i * run->from_step;   \
        const T next = COMBINE(total, READ(from_tag, from));                                       \
        AT(tag, run->to + i * run->to_step) = run->exclusive ? total : next;                       \
        return next;                                                                               \
    }                                                                                              \
    static void along_##name(void *total, const hpfi_scan_run *given)                              \
    {                                                                                              \
        const hpfi_scan_run run = *given;                                                          \
        hpf_index i = 0;                                                                           \
        for (; (extreme) && i < run.count && hpfi_is_unset(total, sizeof(T)); i++)                 \
            step_unset(total, given, i, &identity_##name, sizeof(T));                              \
        const T filler = (extreme) ? READ(tag, total) : identity_##name;                           \
        T sum = READ(tag, total);                                                                  \
        if (run.mask)                                                                              \
            for (; i < run.count; i++)                                                             \
                sum = step_##name(sum, &run, i, &filler);                                          \
        else                                                                                       \
            for (; i < run.count; i++)                                                             \
                sum = step_##name(sum, &run, i, NULL);                                             \
        AT(tag, total) = sum;                                                                      \
    }                                                                                              \
    static void across_##name(void *totals, const hpfi_scan_run *given)                            \
    {                                                                                              \
        const hpfi_scan_run run = *given;                                                          \
        const hpfi_any_##from_tag *from = (const void *)run.from;                                  \
        hpfi_any_##tag *sum = totals, *to = (void *)run.to;                                        \
        if (!run.mask && !run.exclusive && run.to_step == sizeof *to &&                            \
            run.from_step == sizeof *from && !((extreme) && hpfi_is_unset(totals, sizeof(T)))) {   \
            _Pragma("omp simd") for (hpf_index i = 0; i < run.count; i++) to[i] = sum[i] =         \
                COMBINE(sum[i], from[i]);                                                          \
            return;                                                                                \
        }                                                                                          \
        for (hpf_index i = 0; i < run.count; i++) {                                                \
            const void *filler = (extreme) ? (const void *)&sum[i] : &identity_##name;             \
            if ((extreme) && hpfi_is_unset(&sum[i], sizeof(T)))                                    \
                step_unset(&sum[i], given, i, &identity_##name, sizeof(T));                        \
            else                                                                                   \
                sum[i] = step_##name(sum[i], &run, i, run.mask ? filler : NULL);                   \
        }                                                                                          \
    }

#define IS_EXTREME(op, type)                                                                       \
    (((op) == HPF_MAX || (op) == HPF_MIN) && ((type) == HPF_FLOAT || (type) == HPF_DOUBLE))
#define OPERATION(op, tag, T, EXPRESSION, identity)                                                \
    DEFINE_SCANS(op##_##tag, op##_##tag, tag, T, tag, (T)(identity),                               \
                 IS_EXTREME(HPF_##op, HPF_##tag))
ALL_OPERATIONS
#undef OPERATION
DEFINE_SCANS(SUM_BOOL, SUM_INT64, INT64, int64_t, BOOL, 0, false)

#define OPERATION(op, tag, T, EXPRESSION, identity)                                                \
    [HPF_##op][HPF_##tag] = {along_##op##_##tag, across_##op##_##tag},
static const struct {
    scan_fn *along, *across;
} scans[HPFI_OP_COUNT][HPFI_TYPE_COUNT] = {ALL_OPERATIONS OPERATION(SUM, BOOL, , , )};

void hpfi_scan_along(hpf_op op, hpf_type type, void *total, const hpfi_scan_run *run)
{
    scans[op][type].along(total, run);
}

void hpfi_scan_across(hpf_op op, hpf_type type, void *totals, const hpfi_scan_run *run)
{
    scans[op][type].across(totals, run);
}
