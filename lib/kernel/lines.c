/* Reducing and searching many lines at once. */
#include "kernel/lines.h"

#include "base/arith.h"
#include "kernel/clones.h"
#include "kernel/combine.h"
#include "kernel/operators.h"
#include "kernel/prefetch.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

typedef void fold_fn(void *to, const hpfi_lines *lines);
typedef void search_fn(const hpfi_line_search *search, const hpfi_lines *lines);

/* Minding NaNs at each step makes the compiler branch on the data. Without that, a maximum goes
 * wrong only if it starts from a NaN, and then it ends as one. */
#undef LARGER_NUMBER
#undef SMALLER_NUMBER
#define LARGER_NUMBER LARGER
#define SMALLER_NUMBER SMALLER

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
                (T)EXPRESSION(total, READ(tag, x.from + k * x.step));                              \
            to[i] = total;                                                                         \
            if ((HPF_##op == HPF_MAX || HPF_##op == HPF_MIN) && isnan((double)total))              \
                hpfi_fold(HPF_##op, HPF_##tag, &to[i], x.from, x.step, length);                    \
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

/* The mask clears the bits of what it leaves out, so that is never an operand. */
#define DEFINE_MASKED_SUM(tag, bits_tag, BITS)                                                     \
    HPFI_CLONED static void add_masked_##tag(hpfi_any_##tag *sums, hpfi_lines x, hpfi_lines mask)  \
    {                                                                                              \
        for (hpf_index k = 0; k < x.length; k++, x.from += x.step, mask.from += mask.step) {       \
            const hpfi_any_##bits_tag *row = (const void *)x.from;                                 \
            _Pragma("omp simd") for (hpf_index i = 0; i < x.lines; i++) sums[i] +=                 \
                real_of_##tag(row[i] & -(BITS)(mask.from[i] != 0));                                \
        }                                                                                          \
    }
#define DEFINE_REAL_OF(tag, T, BITS)                                                               \
    INLINE T real_of_##tag(BITS bits)                                                              \
    {                                                                                              \
        const union {                                                                              \
            BITS bits;                                                                             \
            T real;                                                                                \
        } same = {.bits = bits};                                                                   \
        return same.real;                                                                          \
    }
DEFINE_REAL_OF(FLOAT, float, int32_t)
DEFINE_REAL_OF(DOUBLE, double, int64_t)
DEFINE_MASKED_SUM(FLOAT, INT32, int32_t)
DEFINE_MASKED_SUM(DOUBLE, INT64, int64_t)

void hpfi_add_masked_lines(hpf_type type, void *sums, const hpfi_lines *lines,
                           const hpfi_lines *mask)
{
    if (type == HPF_FLOAT)
        add_masked_FLOAT(sums, *lines, *mask);
    else
        add_masked_DOUBLE(sums, *lines, *mask);
}

/* Rows are taken this many at a time, so that the best values stay in registers between them. */
enum { ROWS = 4 };

/* `rows` rows from number `k` on. */
#define DEFINE_EXTREME_SEARCH(op, BEATS, tag, T)                                                   \
    INLINE void rows_##op##_##tag(hpfi_line_search s, hpfi_lines x, hpf_index k, int rows)         \
    {                                                                                              \
        hpfi_any_##tag *best = s.best;                                                             \
        const char *row = x.from + k * x.step;                                                     \
        const int32_t first = s.first + (int32_t)k;                                                \
        _Pragma("omp simd") for (hpf_index i = 0; i < x.lines; i++)                                \
        {                                                                                          \
            T value = best[i];                                                                     \
            int32_t where = s.where[i];                                                            \
            _Pragma("GCC unroll 4") for (int r = 0; r < rows; r++)                                 \
            {                                                                                      \
                const T next = ((const hpfi_any_##tag *)(row + r * x.step))[i];                    \
                where += (first + r - where) & -(int32_t)(next BEATS value);                       \
                value = next BEATS value ? next : value;                                           \
            }                                                                                      \
            best[i] = value;                                                                       \
            s.where[i] = where;                                                                    \
        }                                                                                          \
    }                                                                                              \
    HPFI_CLONED static void search_##op##_##tag(const hpfi_line_search *s, const hpfi_lines *x)    \
    {                                                                                              \
        hpf_index k = 0;                                                                           \
        for (; k + ROWS <= x->length; k += ROWS)                                                   \
            rows_##op##_##tag(*s, *x, k, ROWS);                                                    \
        for (; k < x->length; k++)                                                                 \
            rows_##op##_##tag(*s, *x, k, 1);                                                       \
    }
#define DEFINE_EXTREME_SEARCHES(tag, T)                                                            \
    DEFINE_EXTREME_SEARCH(MAX, >, tag, T) DEFINE_EXTREME_SEARCH(MIN, <, tag, T)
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
                if (row[i] == sought && where[i] < 0 && (!s->mask || s->mask[k * lines + i]))      \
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

enum { AHEAD = 4096, CACHE_LINE = 64, LINES_AT_ONCE = 4 };

INLINE void copy_cell(char *in_tile, char *in_array, bool to_tile, size_t bytes)
{
    memcpy(to_tile ? in_tile : in_array, to_tile ? in_array : in_tile, bytes);
}

/* `lines` lines from end to end, side by side. */
INLINE void copy_along(char *tile, ptrdiff_t row, hpfi_lines x, int lines, bool to_tile,
                       size_t size)
{
    for (hpf_index k = 0; k < x.length; k++, tile += row, x.from += x.step) {
        if ((size_t)k * size % CACHE_LINE == 0) {
#pragma GCC unroll 4
            for (int i = 0; i < lines; i++)
                hpfi_prefetch(x.from + i * x.line_step, AHEAD);
        }
#pragma GCC unroll 4
        for (int i = 0; i < lines; i++)
            copy_cell(tile + (size_t)i * size, x.from + i * x.line_step, to_tile, size);
    }
}

/* The copy runs through the array's memory in order. */
INLINE void copy_tile_of_size(char *tile, hpf_index width, hpfi_lines x, bool to_tile, size_t size)
{
    const ptrdiff_t cell = (ptrdiff_t)size, row = width * cell;

    if (width == 1 && x.step == cell) {
        copy_cell(tile, x.from, to_tile, (size_t)x.length * size);
    } else if (x.lines == 1 || hpfi_abs(x.step) < hpfi_abs(x.line_step)) {
        for (; x.lines >= LINES_AT_ONCE; x.lines -= LINES_AT_ONCE, tile += LINES_AT_ONCE * cell,
                                         x.from += LINES_AT_ONCE * x.line_step)
            copy_along(tile, row, x, LINES_AT_ONCE, to_tile, size);
        for (; x.lines > 0; x.lines--, tile += cell, x.from += x.line_step)
            copy_along(tile, row, x, 1, to_tile, size);
    } else {
        for (hpf_index k = 0; k < x.length; k++, tile += row, x.from += x.step)
            if (x.line_step == cell)
                copy_cell(tile, x.from, to_tile, (size_t)x.lines * size);
            else
                for (hpf_index i = 0; i < x.lines; i++)
                    copy_cell(tile + i * cell, x.from + i * x.line_step, to_tile, size);
    }
}

INLINE void copy_tile(size_t size, char *tile, hpf_index width, const hpfi_lines *lines,
                      bool to_tile)
{
#define COPY_TILE(tag, T)                                                                          \
    if (size == sizeof(T))                                                                         \
        copy_tile_of_size(tile, width, *lines, to_tile, sizeof(T));
    HPFI_INTEGER_TYPES(COPY_TILE)
    COPY_TILE(DOUBLE_COMPLEX, double _Complex)
}

void hpfi_lines_to_rows(size_t size, void *tile, hpf_index width, const hpfi_lines *lines)
{
    copy_tile(size, tile, width, lines, true);
}

void hpfi_lines_from_rows(size_t size, const void *tile, hpf_index width, const hpfi_lines *lines)
{
    copy_tile(size, (char *)tile, width, lines, false);
}
