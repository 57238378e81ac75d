#include "kernel/product.h"

#include "base/arith.h"
#include "base/threads.h"
#include "kernel/clones.h"
#include "kernel/operators.h"

#include <limits.h>
#include <string.h>

#ifdef HAVE_OPENBLAS
#include <cblas.h>

/* A matrix as CBLAS takes it: by columns, or the transpose of one that is. */
typedef struct {
    enum CBLAS_TRANSPOSE stored;
    int rows, columns, leading;
} blas_form;

static bool by_columns(hpfi_matrix m, enum CBLAS_TRANSPOSE stored, blas_form *form)
{
    const hpf_index leading = m.columns == 1 ? m.rows : m.across;

    *form = (blas_form){stored, (int)m.rows, (int)m.columns, (int)leading};
    return (m.down == 1 || m.rows == 1) && leading >= m.rows && leading <= INT_MAX &&
           m.columns <= INT_MAX;
}

static bool suits_blas(hpfi_matrix m, blas_form *form)
{
    return by_columns(m, CblasNoTrans, form) ||
           by_columns(hpfi_matrix_transposed(m), CblasTrans, form);
}

/* A product with one column is a gemv, which is far faster there. */
#define CALL_BLAS(letter, T, PASS)                                                                 \
    if (c.columns == 1)                                                                            \
        cblas_##letter##gemv(CblasColMajor, fa.stored, fa.rows, fa.columns, PASS(T){1},            \
                             (void *)a.data, fa.leading, (void *)b.data,                           \
                             fb.stored == CblasTrans ? fb.leading : 1, PASS(T){adds},              \
                             (void *)c.data, 1);                                                   \
    else                                                                                           \
        cblas_##letter##gemm(CblasColMajor, fa.stored, fb.stored, fc.rows, fc.columns,             \
                             (int)a.columns, PASS(T){1}, (void *)a.data, fa.leading,               \
                             (void *)b.data, fb.leading, PASS(T){adds}, (void *)c.data,            \
                             fc.leading)

static bool product_by_blas(hpf_type type, hpfi_matrix c, hpfi_matrix a, hpfi_matrix b, bool adds)
{
    blas_form fa, fb, fc;

    if (type < HPF_FLOAT || type > HPF_DOUBLE_COMPLEX || !by_columns(c, CblasNoTrans, &fc) ||
        !suits_blas(a, &fa) || !suits_blas(b, &fb))
        return false;
    /* OpenBLAS would take every core, whatever the rank's share of them. */
    const int threads = openblas_get_num_threads();
    openblas_set_num_threads(hpfi_threads());
    if (type == HPF_FLOAT) {
        CALL_BLAS(s, float, );
    } else if (type == HPF_DOUBLE) {
        CALL_BLAS(d, double, );
    } else if (type == HPF_FLOAT_COMPLEX) {
        CALL_BLAS(c, float _Complex, &);
    } else {
        CALL_BLAS(z, double _Complex, &);
    }
    openblas_set_num_threads(threads);
    return true;
}
#endif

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
DEFINE_COLUMN(BOOL, uint8_t, LOGICAL_OR_BOOL, LOGICAL_AND_BOOL)

#define ENTRY(tag, T) [HPF_##tag] = column_##tag,
static column_fn *const columns[HPFI_TYPE_COUNT] = {HPFI_NUMERIC_TYPES(ENTRY) ENTRY(BOOL, )};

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
#ifdef HAVE_OPENBLAS
    if (a.columns > 0 && product_by_blas(element.type, c, a, b, adds))
        return;
#endif
#pragma omp parallel for num_threads(hpfi_threads())                                               \
    collapse(2) if ((hpfi_wide)c.rows * c.columns * a.columns > THREADED_TERMS)
    for (hpf_index column = 0; column < c.columns; column += BLOCK_COLUMNS)
        for (hpf_index row = 0; row < c.rows; row += BLOCK_ROWS)
            product_block(element, c, a, b, adds, row, column);
}
