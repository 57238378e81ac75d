/* Reducing and searching many lines at once. */
#include "kernel/lines.h"

#include "kernel/clones.h"
#include "kernel/operators.h"

#define INLINE static inline __attribute__((always_inline))

typedef void fold_fn(void *to, const hpfi_lines *lines);
typedef void search_fn(const hpfi_line_search *search, const hpfi_lines *lines);

/* The usual numbers of components get loops of their own, with the inner one unrolled. A sum
 * starts from +0, as the sums of long lines do. */
#define OPERATION(op, tag, T, EXPRESSION, identity)                                                \
    INLINE void fold_of_length_##op##_##tag(hpfi_any_##tag *to, hpfi_lines x, hpf_index length)    \
    {                                                                                              \
        for (hpf_index i = 0; i < x.lines; i++, x.from += x.line_step) {                           \
            T total = READ(tag, x.from);                                                           \
            if (HPF_##op == HPF_SUM || HPF_##op >= HPF_LOGICAL_AND)                                \
                total = op##_##tag((T)(identity), total);                                          \
            _Pragma("GCC unroll 3") for (hpf_index k = 1; k < length; k++) total =                 \
                op##_##tag(total, READ(tag, x.from + k * x.step));                                 \
            to[i] = total;                                                                         \
        }                                                                                          \
    }                                                                                              \
    static void fold_##op##_##tag(void *to, const hpfi_lines *lines)                               \
    {                                                                                              \
        if (lines->length == 2)                                                                    \
            fold_of_length_##op##_##tag(to, *lines, 2);                                            \
        else if (lines->length == 3)                                                               \
            fold_of_length_##op##_##tag(to, *lines, 3);                                            \
        else if (lines->length == 4)                                                               \
            fold_of_length_##op##_##tag(to, *lines, 4);                                            \
        else                                                                                       \
            fold_of_length_##op##_##tag(to, *lines, lines->length);                                \
    }
ALL_OPERATIONS
#undef OPERATION

/* Rows are taken this many at a time, so that the best values stay in registers between them. */
enum { ROWS = 4 };

#define BEATS_MAX(x, best) (((x) > (best)) | (((best) != (best)) & ((x) == (x))))
#define BEATS_MIN(x, best) (((x) < (best)) | (((best) != (best)) & ((x) == (x))))

/* `rows` rows from number `k` on. A row with a mask, or the first, may start a line's search. */
#define DEFINE_EXTREME_SEARCH(op, tag, T)                                                          \
    INLINE void rows_##op##_##tag(hpfi_line_search s, hpfi_lines x, hpf_index k, int rows,         \
                                  bool starts, bool masked)                                        \
    {                                                                                              \
        hpfi_any_##tag *best = s.best;                                                             \
        const char *row = x.from + k * x.step, *mask = masked ? s.mask + k * s.mask_step : NULL;   \
        const int32_t first = s.first + (int32_t)k;                                                \
        _Pragma("omp simd") for (hpf_index i = 0; i < x.lines; i++)                                \
        {                                                                                          \
            T value = best[i];                                                                     \
            int32_t where = s.where[i];                                                            \
            _Pragma("GCC unroll 4") for (int r = 0; r < rows; r++)                                 \
            {                                                                                      \
                const T next = ((const hpfi_any_##tag *)(row + r * x.step))[i];                    \
                const bool takes = (BEATS_##op(next, value) | (starts & (where < 0))) &            \
                                   (!masked || mask[i] != 0);                                      \
                value = takes ? next : value;                                                      \
                where = takes ? first + r : where;                                                 \
            }                                                                                      \
            best[i] = value;                                                                       \
            s.where[i] = where;                                                                    \
        }                                                                                          \
    }                                                                                              \
    HPFI_CLONED static void search_##op##_##tag(const hpfi_line_search *s, const hpfi_lines *x)    \
    {                                                                                              \
        hpf_index k = 0;                                                                           \
        for (; s->mask && k < x->length; k++)                                                      \
            rows_##op##_##tag(*s, *x, k, 1, true, true);                                           \
        for (; k < x->length && (k == 0 || (x->length - k) % ROWS != 0); k++)                      \
            rows_##op##_##tag(*s, *x, k, 1, true, false);                                          \
        for (; k < x->length; k += ROWS)                                                           \
            rows_##op##_##tag(*s, *x, k, ROWS, false, false);                                      \
    }
#define DEFINE_EXTREME_SEARCHES(tag, T)                                                            \
    DEFINE_EXTREME_SEARCH(MAX, tag, T) DEFINE_EXTREME_SEARCH(MIN, tag, T)
HPFI_ORDERED_TYPES(DEFINE_EXTREME_SEARCHES)

/* Matches are rare, so a row is sifted by vector comparisons before it is searched. */
#define DEFINE_EQUAL_SEARCH(tag, T)                                                                \
    HPFI_CLONED static void search_COPY_##tag(const hpfi_line_search *s, const hpfi_lines *x)      \
    {                                                                                              \
        const T sought = READ(tag, s->best);                                                       \
        const hpf_index lines = x->lines;                                                          \
        int32_t *where = s->where;                                                                 \
        for (hpf_index k = 0; k < x->length; k++) {                                                \
            const hpfi_any_##tag *row = (const void *)(x->from + k * x->step);                     \
            int hits = 0;                                                                          \
            _Pragma("omp simd reduction(| : hits)") for (hpf_index i = 0; i < lines; i++) hits |=  \
                (row[i] == sought) & (where[i] < 0);                                               \
            for (hpf_index i = 0; hits && i < lines; i++)                                          \
                if (row[i] == sought && where[i] < 0 &&                                            \
                    (!s->mask || s->mask[k * s->mask_step + i]))                                   \
                    where[i] = s->first + (int32_t)k;                                              \
        }                                                                                          \
    }
#define COMPARABLE_TYPES(X) HPFI_NUMERIC_TYPES(X) HPFI_LOGICAL_TYPES(X)
COMPARABLE_TYPES(DEFINE_EQUAL_SEARCH)

#define OPERATION(op, tag, T, EXPRESSION, identity) [HPF_##op][HPF_##tag] = fold_##op##_##tag,
#define EXTREME_ENTRIES(tag, T)                                                                    \
    [HPF_MAX][HPF_##tag] = search_MAX_##tag, [HPF_MIN][HPF_##tag] = search_MIN_##tag,
#define EQUAL_ENTRY(tag, T) [HPF_COPY][HPF_##tag] = search_COPY_##tag,
static fold_fn *const folds[HPFI_OP_COUNT][HPFI_TYPE_COUNT] = {ALL_OPERATIONS};
static search_fn *const searches[HPFI_OP_COUNT][HPFI_TYPE_COUNT] = {
    HPFI_ORDERED_TYPES(EXTREME_ENTRIES) COMPARABLE_TYPES(EQUAL_ENTRY)};

void hpfi_fold_lines(hpf_op op, hpf_type type, void *to, const hpfi_lines *lines)
{
    folds[op][type](to, lines);
}

void hpfi_search_lines(hpf_op op, hpf_type type, const hpfi_line_search *search,
                       const hpfi_lines *lines)
{
    searches[op][type](search, lines);
}
