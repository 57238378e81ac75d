/* MG's stencils. Fields between the stages of a kernel are never stored whole. A kernel takes a
 * band of rows through all its planes, and keeps the band's latest three planes of each stage in
 * the cache. */
#include "nas/mg_kernels.h"

#include "nas/common.h"

#include <hpfrt/kernel.h>
#include <math.h>
#include <omp.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { BAND = 32, AHEAD = 2, LINE = 8, PAD = 8, ROW = MG_MOST_POINTS + PAD };

static const mg_weights minus_laplacian = {8. / 3, 0, -1. / 6, -1. / 12};
static const mg_weights restriction = {1. / 2, 1. / 4, 1. / 8, 1. / 16};
static const _Alignas(64) double zeros[MG_MOST_POINTS];

typedef double window[3][BAND + 4][ROW];

struct mg_scratch {
    _Alignas(64) window y, residual;
};

/* Three planes around a row: where the row lies in each, and how far apart a plane's rows are. */
typedef struct {
    const double *plane[3];
    hpf_index stride;
} neighbours;

struct mg_scratch *mg_scratch_create(void)
{
    return nas_allocate((size_t)omp_get_max_threads(), sizeof(struct mg_scratch));
}

/* Planes start at -2. */
static inline double *window_row(window planes, hpf_index row, hpf_index k)
{
    return planes[(k + 3) % 3][row];
}

static inline neighbours in_window(window planes, hpf_index row, hpf_index k)
{
    return (neighbours){{window_row(planes, row, k - 1), window_row(planes, row, k),
                         window_row(planes, row, k + 1)},
                        ROW};
}

static inline neighbours in_field(hpf_field_double f, hpf_index j, hpf_index k)
{
    return (neighbours){{&HPF_AT(f, 0, j, k - 1), &HPF_AT(f, 0, j, k), &HPF_AT(f, 0, j, k + 1)},
                        f.stride[1]};
}

/* The row that a pass over rows `lo` to `hi` of each plane reaches shortly after (j, k). */
static inline const double *ahead(hpf_field_double f, hpf_index j, hpf_index k, hpf_index lo,
                                  hpf_index hi)
{
    const bool turns = j + AHEAD > hi;

    return &HPF_AT(f, 0, turns ? j + AHEAD - (hi - lo + 1) : j + AHEAD, k + turns);
}

/* Sum across y and z first: (w * f)(i) = own(i) + side(i - 1) + side(i + 1). */
HPF_FUNCTION void sum_across_points(hpf_index first, hpf_index count, mg_weights w, neighbours f,
                                    double *restrict own, double *restrict side)
{
    const double *below = f.plane[0], *level = f.plane[1], *above = f.plane[2];
    const hpf_index s = f.stride;

#pragma omp simd
    for (hpf_index i = first; i < first + count; i++) {
        const double straight = (level[i - s] + level[i + s]) + (below[i] + above[i]);
        const double diagonal = (below[i - s] + below[i + s]) + (above[i - s] + above[i + s]);
        own[i] = w.centre * level[i] + w.face * straight + w.edge * diagonal;
        side[i] = w.face * level[i] + w.edge * straight + w.corner * diagonal;
    }
}

/* Two rows that are wanted soon are fetched meanwhile. Asked for a line at a time, they arrive
 * behind the arithmetic; asked for all at once, they would stall it. */
HPF_FUNCTION void sum_across(hpf_index n, mg_weights w, neighbours f, double *restrict own,
                             double *restrict side, const double *soon, const double *also_soon)
{
    hpf_index i = 0;

    if (n < 2)
        __builtin_unreachable();
    for (; i + LINE <= n; i += LINE) {
        if (soon)
            nas_prefetch(soon + i, 1);
        if (also_soon)
            nas_prefetch(also_soon + i, 1);
        sum_across_points(i, LINE, w, f, own, side);
    }
    sum_across_points(i, n - i, w, f, own, side);
    side[-1] = side[n - 1];
    side[n] = side[0];
}

/* out = base + w * f */
HPF_FUNCTION void add_stencil(hpf_index n, double *restrict out, const double *base, mg_weights w,
                              neighbours f, const double *soon, const double *also_soon)
{
    _Alignas(64) double own[ROW], padded[PAD + ROW];
    double *side = padded + PAD;

    sum_across(n, w, f, own, side, soon, also_soon);
#pragma omp simd
    for (hpf_index i = 0; i < n; i++)
        out[i] = (base[i] + own[i]) + (side[i - 1] + side[i + 1]);
}

/* A coarse row of n points. */
static void restrict_row(hpf_index n, double *restrict out, neighbours fine)
{
    _Alignas(64) double own[ROW], padded[PAD + ROW];
    double *side = padded + PAD;

    sum_across(2 * n, restriction, fine, own, side, NULL, NULL);
#pragma omp simd
    for (hpf_index i = 0; i < n; i++)
        out[i] = own[2 * i + 1] + side[2 * i] + side[2 * i + 2];
}

/* A field of the longest rows is too large for the cache, and storing past it saves reading the
 * lines that are replaced. */
static void store_row(hpf_index n, double *restrict to, const double *from)
{
#ifdef __SSE2__
    if (n == MG_MOST_POINTS) {
        for (hpf_index i = 0; i < n; i += 2)
            _mm_stream_pd(to + i, _mm_load_pd(from + i));
        return;
    }
#endif
    memcpy(to, from, (size_t)n * sizeof *to);
}

/* out = base + row (j, k) of P coarse. An odd index lies on a coarse one, which then counts as both
 * of its neighbours. */
static void add_prolonged(hpf_index n, double *restrict out, const double *base,
                          hpf_field_double coarse, hpf_index j, hpf_index k)
{
    const hpf_index j0 = (j - 1) >> 1, j1 = j >> 1, k0 = (k - 1) >> 1, k1 = k >> 1;
    const double *a = &HPF_AT(coarse, 0, j0, k0), *b = &HPF_AT(coarse, 0, j1, k0);
    const double *c = &HPF_AT(coarse, 0, j0, k1), *d = &HPF_AT(coarse, 0, j1, k1);
    _Alignas(64) double padded[PAD + ROW / 2];
    double *line = padded + PAD;

#pragma omp simd
    for (hpf_index i = 0; i < n / 2; i++)
        line[i] = 0.25 * ((a[i] + b[i]) + (c[i] + d[i]));
    line[-1] = line[n / 2 - 1];
#pragma omp simd
    for (hpf_index i = 0; i < n / 2; i++) {
        out[2 * i] = base[2 * i] + 0.5 * (line[i - 1] + line[i]);
        out[2 * i + 1] = base[2 * i + 1] + line[i];
    }
}

static void add_to_norms(const hpf_box *box, hpf_index n, const double *r)
{
    double squares = 0, largest = 0;

#pragma omp simd reduction(+ : squares) reduction(max : largest)
    for (hpf_index i = 0; i < n; i++) {
        squares += r[i] * r[i];
        largest = fabs(r[i]) > largest ? fabs(r[i]) : largest;
    }
    hpf_partial_add(box, 0, &squares, 1);
    hpf_partial_add(box, 1, &largest, 1);
}

void mg_restrict(const hpf_box *box)
{
    HPF_FIELDS(box, double, coarse, fine);

    for (hpf_index k = box->lo[2]; k <= box->hi[2]; k++)
        for (hpf_index j = box->lo[1]; j <= box->hi[1]; j++)
            restrict_row(box->hi[0] + 1, &HPF_AT(coarse, 0, j, k),
                         in_field(fine, 2 * j + 1, 2 * k + 1));
}

void mg_smooth(const hpf_box *box)
{
    const mg_work *work = box->argument;
    HPF_FIELDS(box, double, z, r);

    for (hpf_index k = box->lo[2]; k <= box->hi[2]; k++)
        for (hpf_index j = box->lo[1]; j <= box->hi[1]; j++)
            add_stencil(box->hi[0] + 1, &HPF_AT(z, 0, j, k), zeros, work->smoother,
                        in_field(r, j, k), NULL, NULL);
}

/* The fine rows from `lo` to `hi` serve the coarse rows between them. The last row and the last
 * plane count in the norms of the next band or box. */
static void restrict_residual_band(const hpf_box *box, hpf_index lo, hpf_index hi)
{
    const mg_work *work = box->argument;
    struct mg_scratch *scratch = &work->scratch[box->thread];
    const hpf_index n = 2 * (box->hi[0] + 1), first = 2 * box->lo[2], last = 2 * box->hi[2] + 2;
    HPF_FIELDS(box, double, coarse, v, u);

    for (hpf_index k = first; k <= last; k++)
        for (hpf_index j = lo; j <= hi; j++) {
            double *r = window_row(scratch->residual, j - lo, k);

            if (j == lo) /* A plane of u has two rows more than the band. */
                for (hpf_index row = lo - 1; row <= lo; row++)
                    nas_prefetch(ahead(u, row, k + 1, lo - 1, hi + 1), (size_t)n * sizeof *r);
            add_stencil(n, r, &HPF_AT(v, 0, j, k), minus_laplacian, in_field(u, j, k),
                        ahead(u, j + 1, k + 1, lo - 1, hi + 1), ahead(v, j, k, lo, hi));
            if (work->norms && j < hi && k < last)
                add_to_norms(box, n, r);
            if (j > lo && k > first && j % 2 == 0 && k % 2 == 0)
                restrict_row(n / 2, &HPF_AT(coarse, 0, j / 2 - 1, k / 2 - 1),
                             in_window(scratch->residual, j - 1 - lo, k - 1));
        }
}

void mg_restrict_residual(const hpf_box *box)
{
    const hpf_index last = 2 * box->hi[1] + 2;

    for (hpf_index lo = 2 * box->lo[1]; lo < last; lo += BAND)
        restrict_residual_band(box, lo, lo + BAND < last ? lo + BAND : last);
}

/* The residual trails y by a row and a plane, and z trails the residual likewise. */
static void correct_band(const hpf_box *box, hpf_index lo, hpf_index hi)
{
    const mg_work *work = box->argument;
    struct mg_scratch *scratch = &work->scratch[box->thread];
    const hpf_index n = box->hi[0] + 1, first = box->lo[2];
    const bool has_u = box->fields > 3;
    const hpf_field_double u = HPF_FIELD(box, has_u ? 3 : 0, double);
    const mg_weights smoother = work->smoother;
    _Alignas(64) double result[ROW];
    HPF_FIELDS(box, double, z, r, coarse);

    for (hpf_index k = first - 2; k <= box->hi[2] + 2; k++)
        for (hpf_index j = lo - 2, row = 0; j <= hi + 2; j++, row++) {
            const double *next_u = has_u ? ahead(u, j, k, lo - 2, hi + 2) : zeros;

            add_prolonged(n, window_row(scratch->y, row, k), has_u ? &HPF_AT(u, 0, j, k) : zeros,
                          coarse, j, k);
            if (j >= lo && k >= first)
                add_stencil(n, window_row(scratch->residual, row - 1, k - 1),
                            &HPF_AT(r, 0, j - 1, k - 1), minus_laplacian,
                            in_window(scratch->y, row - 1, k - 1),
                            ahead(r, j - 1, k - 1, lo - 1, hi + 1), NULL);
            if (j < lo + 2 || k < first + 2) {
                nas_prefetch(next_u, (size_t)n * sizeof *next_u);
                continue;
            }
            add_stencil(n, result, window_row(scratch->y, row - 2, k - 2), smoother,
                        in_window(scratch->residual, row - 2, k - 2), next_u, NULL);
            store_row(n, &HPF_AT(z, 0, j - 2, k - 2), result);
        }
}

void mg_correct(const hpf_box *box)
{
    for (hpf_index lo = box->lo[1]; lo <= box->hi[1]; lo += BAND)
        correct_band(box, lo, lo + BAND <= box->hi[1] ? lo + BAND - 1 : box->hi[1]);
#ifdef __SSE2__
    _mm_sfence(); /* Nothing else orders store_row() before the neighbours' reads. */
#endif
}
