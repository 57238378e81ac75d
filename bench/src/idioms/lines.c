/* Along a dimension: sums, locations, sorts and scans; and PACK and UNPACK. Each rank has some
 * columns of a matrix. */
#include "src/idioms/idiom.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const idiom *it;
    hpf_index rows, columns; /* the latter on each rank */
    int dim;
    hpf_array *a, *mask, *result;
    hpf_reduction asked;
    /* The plain forms' own copies. */
    double *values, *reals;
    bool *chosen;
    int32_t *places;
} matrix;

static const hpf_array_options dense = {.dense = true};

/* Multiples of 2^-20, so that every sum is exact. */
static double draw(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 44) / (1 << 20);
}

/* The result has a value for each line, or with `elementwise` for each element. */
static matrix make_matrix(const idiom *it, hpf_index rows, hpf_index columns, int dim,
                          hpf_type result, bool elementwise)
{
    matrix m = {.it = it,
                .rows = it->small && rows > 40 ? 40 : rows,
                .columns = it->small && columns > 40 ? 40 : columns / it->ranks,
                .dim = dim};
    const hpf_index extents[] = {m.rows, m.columns * it->ranks};
    const size_t cells = (size_t)(m.rows * m.columns);
    uint64_t state = (uint64_t)it->rank + 1;

    m.a = idiom_array(it, HPF_DOUBLE, 2, extents, "(*, BLOCK)", &dense);
    m.mask = idiom_array(it, HPF_BOOL, 2, extents, "(*, BLOCK)", &dense);
    m.result = elementwise
                   ? idiom_array(it, result, 2, extents, "(*, BLOCK)", &dense)
                   : idiom_array(it, result, 1, &extents[!dim], dim ? "(*)" : "(BLOCK)", NULL);
    m.values = bench_alloc(cells * sizeof *m.values);
    m.reals = bench_alloc(cells * sizeof *m.reals);
    m.chosen = bench_alloc(cells * sizeof *m.chosen);
    m.places = bench_alloc(cells * sizeof *m.places);
    for (size_t k = 0; k < cells; k++) {
        m.values[k] = draw(&state);
        m.chosen[k] = draw(&state) < 0.5;
    }
    memcpy(hpf_array_view(m.a).data, m.values, cells * sizeof *m.values);
    memcpy(hpf_array_view(m.mask).data, m.chosen, cells * sizeof *m.chosen);
    m.asked = (hpf_reduction){.array = m.a, .op = HPF_SUM};
    return m;
}

static void compare(matrix *m, void (*library)(void *), void (*plain)(void *))
{
    idiom_compare(m->it, library, plain, m);
    const hpf_view view = hpf_array_view(m->result);
    const size_t count = (size_t)(view.count[0] * view.count[1]);
    bench_check(hpf_array_type(m->result) == HPF_DOUBLE
                    ? memcmp(view.data, m->reals, count * sizeof *m->reals) == 0
                    : memcmp(view.data, m->places, count * sizeof *m->places) == 0,
                m->it->name);
    free(m->values);
    free(m->reals);
    free(m->chosen);
    free(m->places);
}

/* ---- Sums. The plain forms of reproducible sums are ordinary ones, which round by the order. */

static void reduce(void *state)
{
    const matrix *m = state;
    hpf_reduce_dim(m->result, NULL, &m->asked, m->dim);
}

static void sum_across(void *state)
{
    const matrix *m = state;
    double *restrict sum = m->reals;

    memset(sum, 0, (size_t)m->rows * sizeof *sum);
    for (hpf_index j = 0; j < m->columns; j++)
        for (hpf_index i = 0; i < m->rows; i++)
            sum[i] += m->values[i + j * m->rows];
    MPI_Allreduce(MPI_IN_PLACE, sum, (int)m->rows, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void masked_sum_across(void *state)
{
    const matrix *m = state;
    double *restrict sum = m->reals;

    memset(sum, 0, (size_t)m->rows * sizeof *sum);
    for (hpf_index j = 0; j < m->columns; j++) {
        const double *restrict column = m->values + j * m->rows;
        const uint8_t *restrict chosen = (const uint8_t *)m->chosen + j * m->rows;
        for (hpf_index i = 0; i < m->rows; i++)
            sum[i] += column[i] * chosen[i];
    }
    MPI_Allreduce(MPI_IN_PLACE, sum, (int)m->rows, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static void sum_down(void *state)
{
    const matrix *m = state;

    for (hpf_index j = 0; j < m->columns; j++) {
        const double *column = m->values + j * m->rows;
        double sum = 0, lane[16] = {0};
        hpf_index i = 0;
        for (; i + 16 <= m->rows; i += 16)
            for (int k = 0; k < 16; k++)
                lane[k] += column[i + k];
        for (int k = 0; k < 16; k++)
            sum += lane[k] + (i + k < m->rows ? column[i + k] : 0);
        m->reals[j] = sum;
    }
}

static void sum_four(void *state)
{
    const matrix *m = state;
    const double *restrict a = m->values;
    double *restrict sum = m->reals;

    for (hpf_index j = 0; j < m->columns; j++)
        sum[j] = a[4 * j] + a[4 * j + 1] + a[4 * j + 2] + a[4 * j + 3];
}

static void largest_of_three(void *state)
{
    const matrix *m = state;
    const double *restrict a = m->values;
    double *restrict top = m->reals;

    for (hpf_index j = 0; j < m->columns; j++) {
        const double two = a[3 * j + 1] > a[3 * j] ? a[3 * j + 1] : a[3 * j];
        top[j] = a[3 * j + 2] > two ? a[3 * j + 2] : two;
    }
}

IDIOM(dim_sum_across)
{
    matrix m = make_matrix(it, 2048, 2048, 1, HPF_DOUBLE, false);
    compare(&m, reduce, sum_across);
}

IDIOM(dim_sum_down)
{
    matrix m = make_matrix(it, 2048, 2048, 0, HPF_DOUBLE, false);
    compare(&m, reduce, sum_down);
}

IDIOM(dim_sum_masked)
{
    matrix m = make_matrix(it, 2048, 2048, 1, HPF_DOUBLE, false);
    m.asked.mask = m.mask;
    compare(&m, reduce, masked_sum_across);
}

IDIOM(dim_reproducible_across)
{
    matrix m = make_matrix(it, 2048, 2048, 1, HPF_DOUBLE, false);
    m.asked.reproducible = true;
    compare(&m, reduce, sum_across);
}

IDIOM(dim_reproducible_down)
{
    matrix m = make_matrix(it, 2048, 2048, 0, HPF_DOUBLE, false);
    m.asked.reproducible = true;
    compare(&m, reduce, sum_down);
}

IDIOM(dim_reproducible_lines_of_64)
{
    matrix m = make_matrix(it, 64, 1 << 16, 0, HPF_DOUBLE, false);
    m.asked.reproducible = true;
    compare(&m, reduce, sum_down);
}

IDIOM(dim_sum_lines_of_64)
{
    matrix m = make_matrix(it, 64, 1 << 16, 0, HPF_DOUBLE, false);
    compare(&m, reduce, sum_down);
}

IDIOM(dim_sum_4_components)
{
    matrix m = make_matrix(it, 4, 1 << 20, 0, HPF_DOUBLE, false);
    compare(&m, reduce, sum_four);
}

IDIOM(dim_max_3_components)
{
    matrix m = make_matrix(it, 3, 1 << 20, 0, HPF_DOUBLE, false);
    m.asked.op = HPF_MAX;
    compare(&m, reduce, largest_of_three);
}

/* ---- Locations. */

static void locate_across(void *state)
{
    const matrix *m = state;
    double *restrict best = m->reals;
    int32_t *restrict where = m->places;
    struct {
        double value;
        int place;
    } *pairs = (void *)(best + m->rows);

    for (hpf_index i = 0; i < m->rows; i++)
        best[i] = -INFINITY;
    for (hpf_index j = 0; j < m->columns; j++) {
        const double *restrict column = m->values + j * m->rows;
        const int32_t place = (int32_t)(m->it->rank * m->columns + j + 1);
        for (hpf_index i = 0; i < m->rows; i++) {
            where[i] = column[i] > best[i] ? place : where[i];
            best[i] = column[i] > best[i] ? column[i] : best[i];
        }
    }
    for (hpf_index i = 0; i < m->rows; i++) {
        pairs[i].value = best[i];
        pairs[i].place = where[i];
    }
    MPI_Allreduce(MPI_IN_PLACE, pairs, (int)m->rows, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
    for (hpf_index i = 0; i < m->rows; i++)
        where[i] = pairs[i].place;
}

static void locate_down(void *state)
{
    const matrix *m = state;

    for (hpf_index j = 0; j < m->columns; j++) {
        const double *column = m->values + j * m->rows;
        double best = column[0];
        int32_t where = 0;
        for (int32_t i = 1; i < m->rows; i++)
            if (column[i] > best) {
                best = column[i];
                where = i;
            }
        m->places[j] = where + 1;
    }
}

static void compare_locations(const idiom *it, hpf_index rows, hpf_index columns, int dim)
{
    matrix m = make_matrix(it, rows, columns, dim, HPF_INT32, false);

    m.asked.op = HPF_MAX;
    m.asked.locate = HPF_LOCATE_FIRST;
    compare(&m, reduce, dim ? locate_across : locate_down);
}

IDIOM(dim_maxloc_across)
{
    compare_locations(it, 2048, 2048, 1);
}

IDIOM(dim_maxloc_down)
{
    compare_locations(it, 2048, 2048, 0);
}

IDIOM(dim_maxloc_of_8)
{
    compare_locations(it, 8, 1 << 19, 0);
}

IDIOM(dim_maxloc_of_64)
{
    compare_locations(it, 64, 1 << 16, 0);
}

/* ---- Sorts. */

static void sort(void *state)
{
    const matrix *m = state;
    hpf_sort(m->result, NULL, m->a, NULL, 0, NULL);
}

static void grade(void *state)
{
    const matrix *m = state;
    hpf_grade(m->result, NULL, m->a, NULL, 0, NULL);
}

static void insert(double to[], const double from[], hpf_index count)
{
    for (hpf_index i = 0; i < count; i++) {
        const double next = from[i];
        hpf_index at = i;
        for (; at > 0 && to[at - 1] > next; at--)
            to[at] = to[at - 1];
        to[at] = next;
    }
}

/* It leaves runs of up to 16 to an insertion sort. */
static void partition(double a[], hpf_index count)
{
    while (count > 16) {
        const double pivot = a[count / 2];
        hpf_index i = 0, j = count - 1;
        while (i <= j) {
            while (a[i] < pivot)
                i++;
            while (a[j] > pivot)
                j--;
            if (i <= j) {
                const double low = a[j];
                a[j--] = a[i];
                a[i++] = low;
            }
        }
        partition(a + i, count - i);
        count = j + 1;
    }
}

static void sort_plainly(void *state)
{
    const matrix *m = state;

    for (hpf_index j = 0; j < m->columns; j++) {
        double *to = m->reals + j * m->rows;
        const double *from = m->values + j * m->rows;
        if (m->rows > 16) {
            from = memcpy(to, from, (size_t)m->rows * sizeof *to);
            partition(to, m->rows);
        }
        insert(to, from, m->rows);
    }
}

static void grade_plainly(void *state)
{
    const matrix *m = state;

    for (hpf_index j = 0; j < m->columns; j++) {
        const double *key = m->values + j * m->rows;
        int32_t *to = m->places + j * m->rows;
        for (int32_t i = 0; i < m->rows; i++) {
            int32_t at = i;
            for (; at > 0 && key[to[at - 1] - 1] > key[i]; at--)
                to[at] = to[at - 1];
            to[at] = i + 1;
        }
    }
}

static void compare_sorts(const idiom *it, hpf_index length)
{
    matrix m = make_matrix(it, length, (1 << 19) / length, 0, HPF_DOUBLE, true);
    compare(&m, sort, sort_plainly);
}

IDIOM(sort_lines_of_4)
{
    compare_sorts(it, 4);
}

IDIOM(sort_lines_of_16)
{
    compare_sorts(it, 16);
}

IDIOM(sort_lines_of_256)
{
    compare_sorts(it, 256);
}

IDIOM(sort_lines_of_4096)
{
    compare_sorts(it, 4096);
}

IDIOM(sort_grade_lines_of_16)
{
    matrix m = make_matrix(it, 16, 1 << 15, 0, HPF_INT32, true);
    compare(&m, grade, grade_plainly);
}

/* ---- Scans, PACK and UNPACK. Their plain forms have no branch on the mask. */

static void scan(void *state)
{
    const matrix *m = state;
    hpf_scan(m->result, NULL, m->a, NULL, m->dim, HPF_SUM,
             &(hpf_scan_options){.mask = m->asked.mask});
}

static void scan_run(const matrix *m, hpf_index first, hpf_index count, double sum)
{
    const uint8_t *chosen = (const uint8_t *)m->chosen;

    if (m->asked.mask)
        for (hpf_index k = first; k < first + count; k++)
            m->reals[k] = sum += m->values[k] * chosen[k];
    else
        for (hpf_index k = first; k < first + count; k++)
            m->reals[k] = sum += m->values[k];
}

/* The last rank's total is not needed. */
static void scan_all(void *state)
{
    const matrix *m = state;
    const hpf_index cells = m->rows * m->columns,
                    summed = m->it->rank < m->it->ranks - 1 ? cells : 0;
    const uint8_t *chosen = (const uint8_t *)m->chosen;
    double total = 0, before = 0;

    if (m->asked.mask) {
#pragma omp simd reduction(+ : total)
        for (hpf_index k = 0; k < summed; k++)
            total += m->values[k] * chosen[k];
    } else {
#pragma omp simd reduction(+ : total)
        for (hpf_index k = 0; k < summed; k++)
            total += m->values[k];
    }
    MPI_Exscan(&total, &before, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    scan_run(m, 0, cells, m->it->rank > 0 ? before : 0);
}

static void scan_down(void *state)
{
    const matrix *m = state;

    for (hpf_index j = 0; j < m->columns; j++)
        scan_run(m, j * m->rows, m->rows, 0);
}

static void compare_scans(const idiom *it, int dim, bool masked)
{
    matrix m = make_matrix(it, 2048, 2048, dim, HPF_DOUBLE, true);

    m.asked.mask = masked ? m.mask : NULL;
    compare(&m, scan, dim == HPF_NO_DIM ? scan_all : scan_down);
}

IDIOM(scan_whole)
{
    compare_scans(it, HPF_NO_DIM, false);
}

IDIOM(scan_masked)
{
    compare_scans(it, HPF_NO_DIM, true);
}

IDIOM(scan_masked_columns)
{
    compare_scans(it, 0, true);
}

/* The vector is another matrix, taken in element order. */
typedef struct {
    matrix m;
    double *selected;
    int *counts; /* to send, then to receive; each with its displacements */
} packing;

static void pack(void *state)
{
    const matrix *m = state;
    hpf_pack(m->result, NULL, m->a, NULL, m->mask, NULL, NULL);
}

static void unpack(void *state)
{
    const matrix *m = state;
    hpf_unpack(m->result, NULL, m->a, NULL, m->mask, NULL);
}

static void set_overlap(int *count, int *displacement, int own_first, int own_end, int first,
                        int end)
{
    const int lo = own_first > first ? own_first : first, hi = own_end < end ? own_end : end;

    *count = hi > lo ? hi - lo : 0;
    *displacement = hi > lo ? lo - own_first : 0;
}

/* Between this rank's `count` selected elements and the blocks of a vector. */
static void exchange_selected(const packing *p, int count, double vector[], bool to_vector)
{
    const int ranks = p->m.it->ranks, me = p->m.it->rank, block = (int)(p->m.rows * p->m.columns);
    int *of_selected = p->counts, *of_vector = p->counts + 2 * ranks,
        *first = p->counts + 4 * ranks;

    MPI_Allgather(&count, 1, MPI_INT, first + 1, 1, MPI_INT, MPI_COMM_WORLD);
    for (int r = 0; r < ranks; r++)
        first[r + 1] += first[r];
    for (int r = 0; r < ranks; r++) {
        set_overlap(&of_selected[r], &of_selected[ranks + r], first[me], first[me + 1], r * block,
                    (r + 1) * block);
        set_overlap(&of_vector[r], &of_vector[ranks + r], me * block, (me + 1) * block, first[r],
                    first[r + 1]);
    }
    if (to_vector)
        MPI_Alltoallv(p->selected, of_selected, of_selected + ranks, MPI_DOUBLE, vector, of_vector,
                      of_vector + ranks, MPI_DOUBLE, MPI_COMM_WORLD);
    else
        MPI_Alltoallv(vector, of_vector, of_vector + ranks, MPI_DOUBLE, p->selected, of_selected,
                      of_selected + ranks, MPI_DOUBLE, MPI_COMM_WORLD);
}

static void pack_plainly(void *state)
{
    const packing *p = state;
    const matrix *m = &p->m;
    int count = 0;

    for (hpf_index k = 0; k < m->rows * m->columns; k++) {
        p->selected[count] = m->values[k];
        count += m->chosen[k];
    }
    exchange_selected(p, count, m->reals, true);
}

static void unpack_plainly(void *state)
{
    const packing *p = state;
    const matrix *m = &p->m;
    const hpf_index cells = m->rows * m->columns;
    const uint8_t *chosen = (const uint8_t *)m->chosen;
    const double *next = p->selected;
    double *to = m->reals;
    int count = 0;

    for (hpf_index k = 0; k < cells; k++)
        count += chosen[k];
    exchange_selected(p, count, m->values, false);
    for (hpf_index k = 0; k < cells; k++) {
        const double choice[] = {to[k], *next};
        to[k] = choice[chosen[k]];
        next += chosen[k];
    }
}

static void compare_packing(const idiom *it, void (*library)(void *), void (*plain)(void *))
{
    packing p = {.m = make_matrix(it, 2048, 2048, 0, HPF_DOUBLE, true)};

    p.selected = bench_alloc((size_t)(p.m.rows * p.m.columns + 1) * sizeof *p.selected);
    p.counts = bench_alloc((size_t)(5 * it->ranks + 1) * sizeof *p.counts);
    compare(&p.m, library, plain);
    free(p.selected);
    free(p.counts);
}

IDIOM(pack_half)
{
    compare_packing(it, pack, pack_plainly);
}

IDIOM(unpack_half)
{
    compare_packing(it, unpack, unpack_plainly);
}
