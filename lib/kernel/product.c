/* The product of two local matrices, by the CBLAS or by blocked loops. */
#include "kernel/product.h"

#include "base/arith.h"
#include "base/threads.h"
#include "kernel/blas.h"
#include "kernel/clones.h"
#include "kernel/operators.h"

#include <string.h>

/* A task is a block of c. It takes `a` in blocks that stay in the cache for all its columns. */
enum { BLOCK_ROWS = 256, BLOCK_COLUMNS = 64, BLOCK_DEPTH = 128, THREADED_TERMS = 1 << 16 };

/* to(:) += a x(:), for a column of the block. */
typedef void column_fn(char *to, hpf_index to_step, const hpfi_matrix *a, const char *x,
                       hpf_index x_step);

#define DEFINE_COLUMN(tag, T, ADD, MULTIPLY)                                                       \
    HPFI_CLONED static void column_##tag(char *to, hpf_index to_step, const hpfi_matrix *a,        \
                                         const char *x, hpf_index x_step)                          \
    {                                                                                              \
        const hpfi_any_##tag *cell = (const void *)a->data, *factor = (const void *)x;             \
        const hpf_index rows = a->rows, depth = a->columns, down = a->down, across = a->across;    \
        hpfi_any_##tag *target = (void *)to;                                                       \
        T sum[BLOCK_ROWS];                                                                         \
        memset(sum, 0, (size_t)rows * sizeof *sum);                                                \
        if (down == 1)                                                                             \
            for (hpf_index l = 0; l < depth; l++) {                                                \
                const T weight = factor[l * x_step];                                               \
                _Pragma("omp simd") for (hpf_index i = 0; i < rows; i++) sum[i] =                  \
                    ADD(sum[i], MULTIPLY(cell[i + l * across], weight));                           \
            }                                                                                      \
        else                                                                                       \
            for (hpf_index i = 0; i < rows; i++)                                                   \
                for (hpf_index l = 0; l < depth; l++)                                              \
                    sum[i] =                                                                       \
                        ADD(sum[i], MULTIPLY(cell[i * down + l * across], factor[l * x_step]));    \
        for (hpf_index i = 0; i < rows; i++)                                                       \
            target[i * to_step] = ADD(target[i * to_step], sum[i]);                                \
    }
#define DEFINE_NUMERIC_COLUMN(tag, T) DEFINE_COLUMN(tag, T, SUM_##tag, PRODUCT_##tag)
HPFI_NUMERIC_TYPES(DEFINE_NUMERIC_COLUMN)
#define DEFINE_LOGICAL_COLUMN(tag, T) DEFINE_COLUMN(tag, T, LOGICAL_OR_##tag, LOGICAL_AND_##tag)
HPFI_LOGICAL_TYPES(DEFINE_LOGICAL_COLUMN)

#define ENTRY(tag, T) [HPF_##tag] = column_##tag,
static column_fn *const columns[HPFI_TYPE_COUNT] = {HPFI_NUMERIC_TYPES(ENTRY)
                                                        HPFI_LOGICAL_TYPES(ENTRY)};

static char *cell_at(hpfi_matrix m, size_t size, hpf_index row, hpf_index column)
{
    return m.data + (row * m.down + column * m.across) * (hpf_index)size;
}

static void product_block(hpfi_element element, hpfi_matrix c, hpfi_matrix a, hpfi_matrix b,
                          bool adds, hpf_index row, hpf_index column)
{
    const hpf_index end = hpfi_min(column + BLOCK_COLUMNS, c.columns);
    hpfi_matrix block = {
        .rows = hpfi_min(c.rows - row, BLOCK_ROWS), .down = a.down, .across = a.across};

    for (hpf_index j = column; j < end && !adds; j++)
        for (hpf_index i = row; i < row + block.rows; i++)
            memset(cell_at(c, element.size, i, j), 0, element.size);
    for (hpf_index l = 0; l < a.columns; l += BLOCK_DEPTH) {
        block.data = cell_at(a, element.size, row, l);
        block.columns = hpfi_min(a.columns - l, BLOCK_DEPTH);
        for (hpf_index j = column; j < end; j++)
            columns[element.type](cell_at(c, element.size, row, j), c.down, &block,
                                  cell_at(b, element.size, l, j), b.down);
    }
}

void hpfi_product(hpfi_element element, hpfi_matrix c, hpfi_matrix a, hpfi_matrix b, bool adds)
{
    if (c.rows == 0 || c.columns == 0)
        return;
    if (c.columns > 1 && (c.rows == 1 || hpfi_abs(c.across) < hpfi_abs(c.down))) {
        hpfi_product(element, hpfi_matrix_transposed(c), hpfi_matrix_transposed(b),
                     hpfi_matrix_transposed(a), adds);
        return;
    }
    if (a.columns > 0 && hpfi_blas_product(element.type, c, a, b, adds))
        return;
#pragma omp parallel for num_threads(hpfi_threads())                                               \
    collapse(2) if ((hpfi_wide)c.rows * c.columns * a.columns > THREADED_TERMS)
    for (hpf_index column = 0; column < c.columns; column += BLOCK_COLUMNS)
        for (hpf_index row = 0; row < c.rows; row += BLOCK_ROWS)
            product_block(element, c, a, b, adds, row, column);
}
