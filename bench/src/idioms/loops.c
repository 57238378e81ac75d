/* Loops whose iterations are not long runs of consecutive indices, and stencils. */
#include "src/idioms/idiom.h"

#include <hpfrt/kernel.h>
#include <stdlib.h>
#include <string.h>

/* Two arrays, and the same cells in the program's own memory. Shadows are part of the extents. */
typedef struct pair {
    const idiom *it;
    hpf_array *y, *x;
    hpf_view view;
    hpf_index n[3], cells;
    size_t size;
    void *plain_y, *plain_x;
    hpf_loop loop[4];
    int loops;
    double sum, plain_sum;
    hpf_index block; /* of the plain form */
} pair;

static hpf_index size_of(const idiom *it, hpf_index usual, hpf_index small)
{
    return it->small ? small : usual;
}

static char *cell_of(const pair *p, const hpf_view *view, hpf_index at)
{
    const hpf_index i = at % p->n[0], j = at / p->n[0] % p->n[1], k = at / p->n[0] / p->n[1];
    const hpf_index offset = i + (j ? j * view->stride[1] : 0) + (k ? k * view->stride[2] : 0);

    return (char *)view->base + offset * (hpf_index)p->size;
}

static bool is_owned(const pair *p, hpf_index at)
{
    for (int d = 0; d < p->view.ndims; at /= p->n[d++])
        if (at % p->n[d] < p->view.shadow[d].lo || at % p->n[d] >= p->n[d] - p->view.shadow[d].hi)
            return false;
    return true;
}

static void *fill_both(const pair *p, hpf_array *array, hpf_index salt)
{
    const hpf_view view = hpf_array_view(array);
    char *plain = bench_alloc((size_t)(p->cells + 1) * p->size);

    for (hpf_index at = 0; at < p->cells; at++) {
        const double wide = is_owned(p, at) ? (double)((at * salt + p->it->rank) % 17) : 0;
        const float narrow = (float)wide;
        const void *value = p->size == sizeof wide ? (const void *)&wide : &narrow;
        memcpy(plain + (size_t)at * p->size, value, p->size);
        memcpy(cell_of(p, &view, at), value, p->size);
    }
    hpf_array_promise_to_mark(array);
    hpf_array_mark_written(array);
    return plain;
}

static pair open_pair(const idiom *it, hpf_type type, int ndims, const hpf_index extents[],
                      const char *distribution, hpf_index shadow)
{
    pair p = {.it = it, .n = {1, 1, 1}, .cells = 1, .loops = 1};
    hpf_array_options options = {0};

    for (int d = 0; d < ndims; d++)
        options.shadow[d] = (hpf_width){shadow, shadow};
    p.size = type == HPF_FLOAT ? sizeof(float) : sizeof(double);
    p.y = idiom_array(it, type, ndims, extents, distribution, &options);
    p.x = idiom_array(it, type, ndims, extents, distribution, &options);
    p.view = hpf_array_view(p.y);
    for (int d = 0; d < ndims; d++)
        p.cells *= p.n[d] = p.view.count[d] + 2 * shadow;
    p.plain_y = fill_both(&p, p.y, 3);
    p.plain_x = fill_both(&p, p.x, 5);
    p.loop[0].use[0] = (hpf_use)HPF_UPDATES(p.y);
    p.loop[0].use[1] = (hpf_use)HPF_READS(p.x);
    return p;
}

static void run_loops(void *state)
{
    const pair *p = state;

    for (int l = 0; l < p->loops; l++)
        hpf_loop_run(&p->loop[l]);
}

/* All values are exact, so two runs of each form must agree bit for bit. */
static void compare(pair *p, void (*plain)(void *state))
{
    const hpf_view view = hpf_array_view(p->y);
    bool equal = true;

    for (int run = 0; run < 2; run++) {
        run_loops(p);
        plain(p);
    }
    for (hpf_index at = 0; at < p->cells; at++)
        equal &=
            !is_owned(p, at) ||
            memcmp(cell_of(p, &view, at), (char *)p->plain_y + (size_t)at * p->size, p->size) == 0;
    bench_check(equal && p->sum == p->plain_sum, p->it->name);
    idiom_compare(p->it, run_loops, plain, p);
    free(p->plain_y);
    free(p->plain_x);
}

/* ---- y += 2x. The plain form is one loop over the rank's elements, whatever the distribution. */

static void update_1(const hpf_box *box)
{
    HPF_FIELDS(box, double, y, x);
    HPF_FOR(box, (i), HPF_AT(y, i) += 2 * HPF_AT(x, i));
}

static void update_2(const hpf_box *box)
{
    HPF_FIELDS(box, double, y, x);
    HPF_FOR(box, (i, j), HPF_AT(y, i, j) += 2 * HPF_AT(x, i, j));
}

static void update_3(const hpf_box *box)
{
    HPF_FIELDS(box, double, y, x);
    HPF_FOR(box, (i, j, k), HPF_AT(y, i, j, k) += 2 * HPF_AT(x, i, j, k));
}

static void plain_update(void *state)
{
    const pair *p = state;
    double *restrict y = p->plain_y;
    const double *restrict x = p->plain_x;

    for (hpf_index at = 0, cells = p->cells; at < cells; at++)
        y[at] += 2 * x[at];
}

static void update(const idiom *it, int ndims, const hpf_index extents[], const char *distribution)
{
    static const hpf_kernel kernels[] = {update_1, update_2, update_3};
    pair p = open_pair(it, HPF_DOUBLE, ndims, extents, distribution, 0);

    p.loop[0].kernel = kernels[ndims - 1];
    compare(&p, plain_update);
}

static void update_line(const idiom *it, hpf_index length, const char *distribution)
{
    update(it, 1, (hpf_index[]){size_of(it, length, 301)}, distribution);
}

static void update_plane(const idiom *it, hpf_index rows, hpf_index columns,
                         const char *distribution)
{
    update(it, 2, (hpf_index[]){size_of(it, rows, rows % 61 + 3), size_of(it, columns, 70)},
           distribution);
}

IDIOM(loop_block)
{
    update_line(it, 1 << 19, "(BLOCK)");
}

IDIOM(loop_cyclic)
{
    update_line(it, 1 << 19, "(CYCLIC)");
}

IDIOM(loop_cyclic_in_cache)
{
    update_line(it, 1 << 15, "(CYCLIC)");
}

IDIOM(loop_cyclic_8)
{
    update_line(it, 1 << 19, "(CYCLIC(8))");
}

IDIOM(loop_cyclic_rows)
{
    update_plane(it, 720, 720, "(CYCLIC, *)");
}

IDIOM(loop_cyclic_columns)
{
    update_plane(it, 720, 720, "(*, CYCLIC)");
}

IDIOM(loop_cyclic_short_columns)
{
    update_plane(it, 48, 8192, "(*, CYCLIC)");
}

IDIOM(loop_cyclic_32_by_32)
{
    update_plane(it, 720, 720, "(CYCLIC(32), CYCLIC(32))");
}

IDIOM(loop_3_components)
{
    update(it, 3, (hpf_index[]){3, size_of(it, 400, 20), size_of(it, 400, 9)}, "(*, *, BLOCK)");
}

IDIOM(loop_3_coordinates)
{
    update(it, 2, (hpf_index[]){3, size_of(it, 160000, 99)}, "(*, BLOCK)");
}

/* ---- CYCLIC with the index as a value, and with a sum. */

static void add_index(const hpf_box *box)
{
    HPF_FIELDS(box, double, y, x);
    HPF_FOR(box, (i), HPF_AT(y, i) += (double)(int)i * HPF_AT(x, i));
}

static void plain_add_index(void *state)
{
    const pair *p = state;
    const int cells = (int)p->cells, ranks = p->it->ranks, rank = p->it->rank;
    double *restrict y = p->plain_y;
    const double *restrict x = p->plain_x;

    for (int at = 0; at < cells; at++)
        y[at] += (double)(rank + at * ranks) * x[at];
}

IDIOM(loop_cyclic_with_index)
{
    pair p = open_pair(it, HPF_DOUBLE, 1, (hpf_index[]){size_of(it, 1 << 19, 301)}, "(CYCLIC)", 0);

    p.loop[0].kernel = add_index;
    compare(&p, plain_add_index);
}

static void dot(const hpf_box *box)
{
    HPF_FIELDS(box, double, y, x);
    HPF_FOR_REDUCE(box, (i), ((SUM, double, sum)), sum += HPF_AT(y, i) * HPF_AT(x, i));
}

static void plain_dot(void *state)
{
    pair *p = state;
    const double *y = p->plain_y, *x = p->plain_x;
    double sum = 0;

#pragma omp simd reduction(+ : sum)
    for (hpf_index at = 0; at < p->cells; at++)
        sum += y[at] * x[at];
    MPI_Allreduce(&sum, &p->plain_sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

IDIOM(loop_cyclic_dot)
{
    pair p =
        open_pair(it, HPF_DOUBLE, 1, (hpf_index[]){size_of(it, 1 << 19, 301)}, "(CYCLIC(4))", 0);

    p.loop[0] = (hpf_loop){.kernel = dot,
                           .use = {HPF_READS(p.y), HPF_READS(p.x)},
                           .reduction = {{.data = &p.sum, .type = HPF_DOUBLE, .op = HPF_SUM}}};
    compare(&p, plain_dot);
}

/* ---- Steps. */

static void plain_every_third(void *state)
{
    const pair *p = state;
    double *restrict y = p->plain_y;
    const double *restrict x = p->plain_x;

    for (hpf_index at = (3 - p->view.first[0] % 3) % 3, cells = p->cells; at < cells; at += 3)
        y[at] += 2 * x[at];
}

IDIOM(loop_step_3)
{
    const hpf_index length = size_of(it, 1 << 19, 301);
    pair p = open_pair(it, HPF_DOUBLE, 1, &length, "(BLOCK)", 0);

    p.loop[0].kernel = update_1;
    p.loop[0].section = (hpf_range[]){{0, length - 1, 3}};
    compare(&p, plain_every_third);
}

/* The layers of the slowest dimension, which is the distributed one. */
static void plain_exchange(const pair *p, void *cells)
{
    const int slowest = p->view.ndims - 1, rank = p->it->rank;
    const hpf_index width = p->view.shadow[slowest].lo, layers = p->n[slowest];
    const hpf_index layer = p->cells / layers * (hpf_index)p->size;
    const int below = rank > 0 ? rank - 1 : MPI_PROC_NULL, bytes = (int)(width * layer);
    const int above = rank + 1 < p->it->ranks ? rank + 1 : MPI_PROC_NULL;
    char *first = cells;
    MPI_Request request[4];
    MPI_Status status[4];

    MPI_Irecv(first, bytes, MPI_BYTE, below, 0, MPI_COMM_WORLD, &request[0]);
    MPI_Irecv(first + (layers - width) * layer, bytes, MPI_BYTE, above, 1, MPI_COMM_WORLD,
              &request[1]);
    MPI_Isend(first + bytes, bytes, MPI_BYTE, below, 1, MPI_COMM_WORLD, &request[2]);
    MPI_Isend(first + (layers - 2 * width) * layer, bytes, MPI_BYTE, above, 0, MPI_COMM_WORLD,
              &request[3]);
    MPI_Waitall(4, request, status);
}

static void relax(const hpf_box *box)
{
    HPF_FIELDS(box, double, u, f);
    HPF_FOR(box, (i, j), {
        HPF_AT(u, i, j) = 0.25 * (HPF_AT(u, i - 1, j) + HPF_AT(u, i + 1, j) + HPF_AT(u, i, j - 1) +
                                  HPF_AT(u, i, j + 1) + HPF_AT(f, i, j));
    });
}

static inline void plain_relax_row(const pair *p, hpf_index j, hpf_index first)
{
    const hpf_index row = p->n[0];
    double *u = (double *)p->plain_y + j * row;
    const double *f = (const double *)p->plain_x + j * row;

    for (hpf_index i = 1 + first; i < row - 1; i += 2)
        u[i] = 0.25 * (u[i - 1] + u[i + 1] + u[i - row] + u[i + row] + f[i]);
}

/* A colour is two sections, as in HPF: its points in the even rows, and those in the odd ones. */
static void plain_by_sections(void *state)
{
    const pair *p = state;

    for (int colour = 0; colour < 2; colour++) {
        plain_exchange(p, p->plain_y);
        for (hpf_index odd = 0; odd < 2; odd++)
            for (hpf_index j = 1 + (odd + p->view.first[1]) % 2; j < p->n[1] - 1; j += 2)
                plain_relax_row(p, j, (colour + odd) % 2);
    }
}

static void plain_by_colours(void *state)
{
    const pair *p = state;

    for (int colour = 0; colour < 2; colour++) {
        plain_exchange(p, p->plain_y);
        for (hpf_index j = 1; j < p->n[1] - 1; j++)
            plain_relax_row(p, j, (colour + p->view.first[1] + j - 1) % 2);
    }
}

static pair open_red_black(const idiom *it, hpf_index *side)
{
    *side = size_of(it, 720, 12 * it->ranks);
    pair p = open_pair(it, HPF_DOUBLE, 2, (hpf_index[]){*side, *side}, "(*, BLOCK)", 1);

    p.loop[0] =
        (hpf_loop){.kernel = relax, .use = {HPF_UPDATES_AT(p.y, "star(1)"), HPF_READS(p.x)}};
    return p;
}

IDIOM(loop_red_black_sections)
{
    hpf_index side;
    pair p = open_red_black(it, &side);
    hpf_range sections[4][2];

    p.loops = 4;
    for (int l = 0; l < p.loops; l++) {
        sections[l][0] = (hpf_range){(l / 2 + l) % 2, side - 1, 2};
        sections[l][1] = (hpf_range){l % 2, side - 1, 2};
        p.loop[l] = p.loop[0];
        p.loop[l].section = sections[l];
    }
    compare(&p, plain_by_sections);
}

IDIOM(loop_red_black_colours)
{
    hpf_index side;
    pair p = open_red_black(it, &side);

    p.loop[0].colours = "mod(i+j, 2)";
    compare(&p, plain_by_colours);
}

/* ---- Stencils. The plain forms go in blocks of rows, of the size that they time as best. */

#define ARM(U, n)                                                                                  \
    (U(-(n), 0, 0) + U(n, 0, 0) + U(0, -(n), 0) + U(0, n, 0) + U(0, 0, -(n)) + U(0, 0, n))
#define STAR_7(U) (ARM(U, 1) - 6 * U(0, 0, 0))
#define STAR_25(U) (8 * ARM(U, 1) - 4 * ARM(U, 2) + 2 * ARM(U, 3) - ARM(U, 4) - 30 * U(0, 0, 0))
#define OF_FIELD(a, b, c) HPF_AT(x, i + (a), j + (b), k + (c))
#define OF_ROW(a, b, c) x[i + (a) + (b)*row + (c)*plane]

#define STENCIL(name, T, STAR, reach)                                                              \
    static void name(const hpf_box *box)                                                           \
    {                                                                                              \
        HPF_FIELDS(box, T, y, x);                                                                  \
        HPF_FOR(box, (i, j, k), HPF_AT(y, i, j, k) = STAR(OF_FIELD));                              \
    }                                                                                              \
    static void plain_##name(void *state)                                                          \
    {                                                                                              \
        const pair *p = state;                                                                     \
        const hpf_index row = p->n[0], plane = row * p->n[1], end = p->n[1] - (reach);             \
        plain_exchange(p, p->plain_x);                                                             \
        for (hpf_index first = reach; first < end; first += p->block)                              \
            for (hpf_index k = reach; k < p->n[2] - (reach); k++)                                  \
                for (hpf_index j = first; j < first + p->block && j < end; j++) {                  \
                    const T *x = (const T *)p->plain_x + j * row + k * plane;                      \
                    __typeof__(T) *y = (T *)p->plain_y + j * row + k * plane;                      \
                    _Pragma("omp simd") for (hpf_index i = reach; i < row - (reach); i++) y[i] =   \
                        STAR(OF_ROW);                                                              \
                }                                                                                  \
    }

STENCIL(star_7, double, STAR_7, 1)
STENCIL(star_25, float, STAR_25, 4)

static void choose_block(pair *p, void (*plain)(void *state))
{
    hpf_index best = 0;
    double least = 0;

    for (p->block = 8; p->block < 2 * p->n[1]; p->block *= 2) {
        double seconds = -MPI_Wtime();
        plain(p);
        seconds += MPI_Wtime();
        MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        if (best == 0 || seconds < least) {
            best = p->block;
            least = seconds;
        }
    }
    p->block = best;
}

static void stencil(const idiom *it, hpf_type type, hpf_index usual, hpf_index reach,
                    hpf_kernel kernel, void (*plain)(void *state))
{
    const hpf_index side = size_of(it, usual, 4 * it->ranks);
    pair p = open_pair(it, type, 3, (hpf_index[]){side, side, side}, "(*, *, BLOCK)", reach);

    p.loop[0] =
        (hpf_loop){.kernel = kernel,
                   .use = {HPF_WRITES(p.y), HPF_READS_AT(p.x, reach == 1 ? "star(1)" : "star(4)")}};
    p.block = 1;
    choose_block(&p, plain);
    compare(&p, plain);
}

IDIOM(loop_7_points)
{
    stencil(it, HPF_DOUBLE, 256, 1, star_7, plain_star_7);
}

IDIOM(loop_25_points)
{
    stencil(it, HPF_FLOAT, 384, 4, star_25, plain_star_25);
}
