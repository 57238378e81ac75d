/* Loops that name another element or section each time. */
#include "hpfrt/kernel.h"
#include "src/idioms/idiom.h"

#include <stdlib.h>
#include <string.h>

enum { ACCESSES = 256 };

/* Two vectors in blocks, on the library and by hand. */
typedef struct {
    const idiom *it;
    hpf_index each; /* elements on a rank */
    hpf_array *x, *y;
    double *plain_x, *plain_y;
    uint64_t drawn[2]; /* by the library's form, and by the plain one */
    double sum[2];
} vectors;

static hpf_index next_index(vectors *v, int form)
{
    v->drawn[form] = v->drawn[form] * UINT64_C(6364136223846793005) + 1;
    return (hpf_index)(v->drawn[form] >> 33) % (v->each * v->it->ranks);
}

static void compare_on_vectors(const idiom *it, void (*library)(void *), void (*plain)(void *))
{
    vectors v = {.it = it, .each = it->small ? 50 : 1 << 16};
    const hpf_index length = v.each * it->ranks;

    v.x = idiom_array(it, HPF_DOUBLE, 1, &length, "(BLOCK)", NULL);
    v.y = idiom_array(it, HPF_DOUBLE, 1, &length, "(BLOCK)", NULL);
    v.plain_x = bench_alloc((size_t)v.each * sizeof(double));
    v.plain_y = bench_alloc((size_t)v.each * sizeof(double));
    double *x = hpf_array_view(v.x).data;
    for (hpf_index i = 0; i < v.each; i++)
        x[i] = v.plain_x[i] = (double)(it->rank * v.each + i + 1);
    library(&v);
    plain(&v);
    bench_check(v.sum[0] == v.sum[1] &&
                    !memcmp(hpf_array_view(v.y).data, v.plain_y, (size_t)v.each * sizeof(double)),
                it->name);
    idiom_compare(it, library, plain, &v);
    free(v.plain_x);
    free(v.plain_y);
}

static void get(void *state)
{
    vectors *v = state;
    double value = 0;

    for (int n = 0; n < ACCESSES; n++) {
        hpf_get(v->x, &(hpf_index){next_index(v, 0)}, &value);
        v->sum[0] += value;
    }
}

static void join_one(void *state)
{
    vectors *v = state;
    double value = 0;

    for (int n = 0; n < ACCESSES; n++) {
        const hpf_index i = next_index(v, 0);
        hpf_join(&value, HPF_EVERY_RANK, v->x, &(hpf_range){i, i, 1}, NULL);
        v->sum[0] += value;
    }
}

static void plain_get(void *state)
{
    vectors *v = state;

    for (int n = 0; n < ACCESSES; n++) {
        const hpf_index i = next_index(v, 1);
        double value = v->plain_x[i % v->each];
        MPI_Bcast(&value, 1, MPI_DOUBLE, (int)(i / v->each), MPI_COMM_WORLD);
        v->sum[1] += value;
    }
}

IDIOM(element_get)
{
    compare_on_vectors(it, get, plain_get);
}

IDIOM(element_join)
{
    compare_on_vectors(it, join_one, plain_get);
}

static void assign_one(void *state)
{
    vectors *v = state;

    for (int n = 0; n < ACCESSES; n++) {
        const hpf_index i = next_index(v, 0), j = next_index(v, 0);
        hpf_assign(v->y, &(hpf_range){i, i, 1}, v->x, &(hpf_range){j, j, 1});
    }
}

static void get_and_put(void *state)
{
    vectors *v = state;
    double value = 0;

    for (int n = 0; n < ACCESSES; n++) {
        const hpf_index i = next_index(v, 0), j = next_index(v, 0);
        hpf_get(v->x, &j, &value);
        hpf_put(v->y, &i, &value);
    }
}

static void plain_assign_one(void *state)
{
    vectors *v = state;

    for (int n = 0; n < ACCESSES; n++) {
        const hpf_index i = next_index(v, 1), j = next_index(v, 1);
        const int to = (int)(i / v->each), from = (int)(j / v->each), me = v->it->rank;
        double *y = &v->plain_y[i % v->each], *x = &v->plain_x[j % v->each];
        if (to == me && from == me)
            *y = *x;
        else if (from == me)
            MPI_Send(x, 1, MPI_DOUBLE, to, 0, MPI_COMM_WORLD);
        else if (to == me)
            MPI_Recv(y, 1, MPI_DOUBLE, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

IDIOM(element_assign)
{
    compare_on_vectors(it, assign_one, plain_assign_one);
}

IDIOM(element_get_and_put)
{
    compare_on_vectors(it, get_and_put, plain_assign_one);
}

/* Gaussian elimination on (*, CYCLIC), with a new matrix in each run. */
typedef struct {
    const idiom *it;
    hpf_index n, k;
    double *column;
    double trace[2]; /* of the factors' part on this rank */
} elimination;

static inline double coefficient(hpf_index i, hpf_index j, hpf_index n)
{
    return (double)(int)((i * 7 + j * 13) & 15) + (i == j ? 16.0 * (double)n : 0);
}

static void set_matrix(const hpf_box *box)
{
    const hpf_index n = ((const elimination *)box->argument)->n;
    HPF_FIELDS(box, double, a);
    HPF_FOR(box, (i, j), { HPF_AT(a, i, j) = coefficient(i, j, n); });
}

static void update_matrix(const hpf_box *box)
{
    const elimination *e = box->argument;
    const double *column = e->column;
    const hpf_index k = e->k;
    HPF_FIELDS(box, double, a);
    HPF_FOR(box, (i, j), { HPF_AT(a, i, j) -= column[i] * HPF_AT(a, k, j); });
}

static void divide_by_pivot(const elimination *e, hpf_index k)
{
    const double inverse = 1 / e->column[k];

    for (hpf_index i = k + 1; i < e->n; i++)
        e->column[i] *= inverse;
}

static void eliminate(void *state)
{
    elimination *e = state;
    const hpf_index n = e->n;
    hpf_array *a = idiom_array(e->it, HPF_DOUBLE, 2, (hpf_index[]){n, n}, "(*, CYCLIC)", NULL);

    hpf_loop_run(&(hpf_loop){.kernel = set_matrix, .argument = e, .use = {HPF_WRITES(a)}});
    for (hpf_index k = 0; k < n - 1; k++) {
        e->k = k;
        hpf_join(e->column + k, HPF_EVERY_RANK, a, (hpf_range[]){{k, n - 1, 1}, {k, k, 1}}, NULL);
        divide_by_pivot(e, k);
        hpf_loop_run(&(hpf_loop){.kernel = update_matrix,
                                 .argument = e,
                                 .use = {HPF_UPDATES(a), HPF_READS_AT(a, "*")},
                                 .section = (hpf_range[]){{k + 1, n - 1, 1}, {k + 1, n - 1, 1}}});
    }
    e->trace[0] = 0;
    for (hpf_index j = e->it->rank; j < n; j += e->it->ranks)
        e->trace[0] += *(const double *)hpf_array_at(a, (hpf_index[]){j, j});
    hpf_array_destroy(&a);
}

static void plain_eliminate(void *state)
{
    elimination *e = state;
    const hpf_index n = e->n, me = e->it->rank, ranks = e->it->ranks;
    const hpf_index columns = (n - me + ranks - 1) / ranks;
    double *a = malloc((size_t)(n * columns) * sizeof *a);
    double *restrict column = e->column;

    for (hpf_index c = 0; c < columns; c++)
        for (hpf_index i = 0; i < n; i++)
            a[c * n + i] = coefficient(i, c * ranks + me, n);
    for (hpf_index k = 0; k < n - 1; k++) {
        if (k % ranks == me)
            memcpy(column + k, &a[k / ranks * n + k], (size_t)(n - k) * sizeof *a);
        MPI_Bcast(column + k, (int)(n - k), MPI_DOUBLE, (int)(k % ranks), MPI_COMM_WORLD);
        divide_by_pivot(e, k);
        for (hpf_index c = (k - me + ranks) / ranks; c < columns; c++) {
            const double above = a[c * n + k];
#pragma omp simd
            for (hpf_index i = k + 1; i < n; i++)
                a[c * n + i] -= column[i] * above;
        }
    }
    e->trace[1] = 0;
    for (hpf_index c = 0; c < columns; c++)
        e->trace[1] += a[c * n + c * ranks + me];
    free(a);
}

IDIOM(eliminate_by_columns)
{
    elimination e = {.it = it, .n = it->small ? 37 : 512};

    e.column = bench_alloc((size_t)e.n * sizeof *e.column);
    idiom_compare(it, eliminate, plain_eliminate, &e);
    bench_check(e.trace[0] == e.trace[1] && e.trace[0] > 0, it->name);
    free(e.column);
}
