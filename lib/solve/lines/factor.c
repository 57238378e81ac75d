#include "solve/lines/factor.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Lines go together so that they fill whole cache lines of the tables. */
enum { TOGETHER = 16, KEPT = HPFS_WIDEST + 1 };

typedef enum { SOUND, NEEDS_PIVOTING, SINGULAR, NOT_FINITE } verdict;

/* A row after elimination, divided by its pivot. `reach[j]` is its weight in the part's unknown
 * `j`, once the rows are solved upwards. */
typedef struct {
    double upper[HPFS_WIDEST], left[HPFS_WIDEST], reach[HPFS_WIDEST];
} finished_row;

typedef struct {
    hpf_index line;
    finished_row past[KEPT];
    /* The left separator's coefficients of this part's first unknowns. */
    double coupling[HPFS_WIDEST][HPFS_WIDEST];
    double dense[2][HPFS_WIDEST][2 * HPFS_WIDEST + 2];
} line_state;

typedef struct {
    const hpfs_factors *factors;
    const hpfs_matrix *matrix;
    bool single;
    double smallest_pivot, most_growth, negligible;
} factoring;

void hpfs_row_measure(hpfs_row *row, int width)
{
    row->summed = fabs(row->band[width]);
    row->largest = 0;
    for (int j = 0; j <= 2 * width; j++)
        row->largest = fabs(row->band[j]) > row->largest ? fabs(row->band[j]) : row->largest;
}

static void put(const factoring *f, hpf_index line, hpf_index k, int table, double value)
{
    const hpf_index at = (k * f->factors->tables + table) * f->factors->lines + line;

    if (f->single)
        ((float *)f->factors->entries)[at] = (float)value;
    else
        ((double *)f->factors->entries)[at] = value;
}

/* The fill decays along the line, and would end in denormal numbers, which are slow. */
static double unless_negligible(const factoring *f, double value)
{
    return fabs(value) < f->negligible ? 0 : value;
}

static void start_line(const factoring *f, line_state *s, hpf_index line)
{
    const int w = f->factors->width;

    memset(s, 0, sizeof *s);
    s->line = line;
    for (int q = 0; f->factors->has_left && q < w; q++) {
        hpfs_row row = {0};
        f->matrix->row(f->matrix->source, line, q - w, &row);
        for (int j = 0; j <= q; j++)
            s->coupling[q][j] = row.band[2 * w - q + j];
    }
}

/* Subtract the earlier rows. What multiplies them stays in the lower bands. */
static void eliminate(const hpfs_factors *factors, const line_state *s, hpf_index k, hpfs_row *row,
                      finished_row *now)
{
    const int w = factors->width;

    for (int back = w; back >= 1; back--) {
        const double by = row->band[w - back];
        if (k < back)
            now->left[w + k - back] += by;
        if (k < back || k - back >= factors->interior)
            continue;
        const finished_row *earlier = &s->past[(k - back) % KEPT];
        row->summed += fabs(by * earlier->upper[back - 1]);
        for (int j = 0; j < w; j++) {
            row->band[w - back + j + 1] -= by * earlier->upper[j];
            now->left[j] -= by * earlier->left[j];
            now->reach[j] -= earlier->upper[back - 1] * earlier->reach[j];
        }
    }
    if (k < w)
        now->reach[k] += 1;
}

static double left_row_weight(const line_state *s, const finished_row *now, int w, int q)
{
    double weight = 0;

    for (int j = 0; j < w; j++)
        weight += s->coupling[q][j] * now->reach[j];
    return weight;
}

static void keep_separator_row(const factoring *f, line_state *s, int q, const hpfs_row *row,
                               const finished_row *now)
{
    const int w = f->factors->width;
    double *dense = s->dense[1][q];

    for (int j = 0; j < w; j++) {
        dense[j] = now->left[j];
        dense[w + j] = row->band[w + j - q];
        s->dense[0][j][w + q] = left_row_weight(s, now, w, j);
    }
    dense += 2 * (ptrdiff_t)w;
    dense[0] = row->summed;
    dense[1] = row->largest;
}

static void keep_interior_row(const factoring *f, line_state *s, hpf_index k, const hpfs_row *row,
                              double inverse, finished_row *now)
{
    const int w = f->factors->width, summed = 2 * w;

    for (int j = 0; j < w; j++) {
        now->upper[j] = row->band[w + j + 1] * inverse;
        now->left[j] = unless_negligible(f, now->left[j] * inverse);
        now->reach[j] = unless_negligible(f, now->reach[j]);
        put(f, s->line, k, hpfs_table_number(w, HPFS_UPPER, j), now->upper[j]);
    }
    for (int q = 0; f->factors->has_left && q < w; q++) {
        const double weight = left_row_weight(s, now, w, q);
        put(f, s->line, k, hpfs_table_number(w, HPFS_LEFT_COLUMN, q), now->left[q]);
        put(f, s->line, k, hpfs_table_number(w, HPFS_LEFT_ROW, q), weight);
        for (int j = 0; j < w; j++)
            s->dense[0][q][j] -= weight * now->left[j];
        s->dense[0][q][summed] += fabs(weight * now->left[q]);
    }
    s->past[k % KEPT] = *now;
}

static verdict factor_row(const factoring *f, line_state *s, hpf_index k)
{
    const int w = f->factors->width;
    const bool is_interior = k < f->factors->interior;
    hpfs_row row = {0};
    finished_row now = {0};

    f->matrix->row(f->matrix->source, s->line, k, &row);
    for (int j = 0; j <= 2 * w; j++)
        if (!isfinite(row.band[j]))
            return NOT_FINITE;
    eliminate(f->factors, s, k, &row, &now);
    if (is_interior && !(fabs(row.band[w]) > f->smallest_pivot * row.summed))
        return SINGULAR;
    if (row.summed > f->most_growth * row.largest)
        return NEEDS_PIVOTING;
    const double inverse = is_interior ? 1 / row.band[w] : 1;
    put(f, s->line, k, 0, inverse);
    for (int j = 0; j < w; j++) {
        const bool is_eliminated = k > j && k - j - 1 < f->factors->interior;
        put(f, s->line, k, hpfs_table_number(w, HPFS_LOWER, j),
            is_eliminated ? row.band[w - j - 1] * inverse : 0);
    }
    if (is_interior)
        keep_interior_row(f, s, k, &row, inverse, &now);
    else
        keep_separator_row(f, s, (int)(k - f->factors->interior), &row, &now);
    return SOUND;
}

static verdict factor_lines(const factoring *f, hpf_index first, int count, const hpfs_block *dense)
{
    const int w = f->factors->width;
    line_state states[TOGETHER];

    for (int i = 0; i < count; i++)
        start_line(f, &states[i], first + i);
    for (hpf_index k = 0; k < f->factors->rows; k++)
        for (int i = 0; i < count; i++) {
            const verdict found = factor_row(f, &states[i], k);
            if (found != SOUND)
                return found;
        }
    for (int i = 0; f->factors->interior < f->factors->rows && i < count; i++)
        for (int row = 0; row < 2 * w; row++)
            for (int column = 0; column < hpfs_dense_columns(w); column++)
                *hpfs_dense_at(dense, w, first + i, row % w, row / w, column) =
                    states[i].dense[row / w][row % w][column];
    return SOUND;
}

hpf_status hpfs_factor(const hpfs_factors *factors, bool single, const hpfs_matrix *matrix,
                       const hpfs_block *dense, int threads)
{
    static const char *const reasons[] = {
        [NEEDS_PIVOTING] = "a pivot is so small that the system needs rows exchanged",
        [SINGULAR] = "a pivot is zero: the system is singular, or needs rows exchanged",
        [NOT_FINITE] = "a coefficient is not finite"};
    const double epsilon = single ? FLT_EPSILON : DBL_EPSILON;
    const factoring f = {factors,
                         matrix,
                         single,
                         fmax(4 * DBL_EPSILON * (double)matrix->length, 2 * epsilon),
                         1 / sqrt(epsilon),
                         single ? 1e-24 : 1e-150};
    int worst = SOUND;

#pragma omp parallel for num_threads(threads) reduction(max : worst) if (factors->lines > TOGETHER)
    for (hpf_index first = 0; first < factors->lines; first += TOGETHER) {
        const int found =
            (int)factor_lines(&f, first, (int)hpfs_least(TOGETHER, factors->lines - first), dense);
        worst = found > worst ? found : worst;
    }
    return worst == SOUND ? HPF_SUCCESS : HPFS_FAIL(HPF_ERR_NUMERIC, "%s", reasons[worst]);
}
