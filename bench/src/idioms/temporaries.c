/* Arrays that come and go: a temporary or a view in each time step, and REDISTRIBUTE there and
 * back. */
#include "hpfrt/kernel.h"
#include "src/idioms/idiom.h"

#include <stdlib.h>
#include <string.h>

/* A square matrix on (*, BLOCK). The plain form has a column of ghosts on each side. */
typedef struct {
    const idiom *it;
    hpf_index n, columns; /* the latter on each rank */
    hpf_map *by_columns, *by_rows;
    hpf_array *u, *next;
    double *plain, *plain_next, *transposed, *sent, *received;
} square;

static const hpf_array_options ghosts = {.shadow = {{0, 0}, {1, 1}}};

static double initial(hpf_index i, hpf_index j)
{
    return (double)((i * 7 + j * 13) % 32);
}

static void initialise(const hpf_box *box)
{
    HPF_FIELDS(box, double, u);
    HPF_FOR(box, (i, j), { HPF_AT(u, i, j) = initial(i, j); });
}

static square make_square(const idiom *it, hpf_index side, const hpf_array_options *options)
{
    const hpf_index columns = it->small ? 4 : side / it->ranks, n = columns * it->ranks;
    const hpf_bounds bounds[] = {{0, n - 1}, {0, n - 1}};
    square s = {.it = it, .n = n, .columns = columns};

    hpf_map_create(it->context, 2, bounds, "(*, BLOCK)", &s.by_columns);
    hpf_map_create(it->context, 2, bounds, "(BLOCK, *)", &s.by_rows);
    hpf_array_create(s.by_columns, HPF_DOUBLE, options, &s.u);
    hpf_loop_run(&(hpf_loop){.kernel = initialise, .use = {HPF_WRITES(s.u)}});
    s.plain = calloc((size_t)(n * (columns + 2)), sizeof(double));
    bench_check(s.plain != NULL, "out of memory");
    for (hpf_index j = 0; s.plain && j < columns; j++)
        for (hpf_index i = 0; i < n; i++)
            s.plain[i + (j + 1) * n] = initial(i, it->rank * columns + j);
    return s;
}

static void check_equal(const square *s)
{
    double *all = malloc((size_t)(s->n * s->n) * sizeof *all);

    hpf_join(all, HPF_EVERY_RANK, s->u, NULL, NULL);
    bench_check(all && memcmp(all + s->it->rank * s->columns * s->n, s->plain + s->n,
                              (size_t)(s->n * s->columns) * sizeof *all) == 0,
                "the two forms differ");
    free(all);
}

static void average(const hpf_box *box)
{
    HPF_FIELDS(box, double, to, from);
    HPF_FOR(box, (i, j),
            { HPF_AT(to, i, j) = 0.5 * (HPF_AT(from, i, j - 1) + HPF_AT(from, i, j + 1)) + 1; });
}

static void step_with_temporary(void *state)
{
    const square *s = state;
    hpf_array *t = NULL;

    hpf_array_create(s->by_columns, HPF_DOUBLE, &ghosts, &t);
    hpf_loop_run(
        &(hpf_loop){.kernel = average, .use = {HPF_WRITES(t), HPF_READS_AT(s->u, "(0, -1:1)")}});
    hpf_loop_run(
        &(hpf_loop){.kernel = average, .use = {HPF_WRITES(s->u), HPF_READS_AT(t, "(0, -1:1)")}});
    hpf_array_destroy(&t);
}

/* All but `margin` columns at each end of the matrix. */
static void plain_average(const square *s, double *restrict to, double *restrict from, int margin)
{
    const hpf_index n = s->n, last = s->columns * n;
    const int me = s->it->rank;
    const int below = me > 0 ? me - 1 : MPI_PROC_NULL;
    const int above = me + 1 < s->it->ranks ? me + 1 : MPI_PROC_NULL;
    MPI_Request request[4];
    MPI_Status status[4];

    MPI_Irecv(from, (int)n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &request[0]);
    MPI_Irecv(from + last + n, (int)n, MPI_DOUBLE, above, 1, MPI_COMM_WORLD, &request[1]);
    MPI_Isend(from + last, (int)n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &request[2]);
    MPI_Isend(from + n, (int)n, MPI_DOUBLE, below, 1, MPI_COMM_WORLD, &request[3]);
    MPI_Waitall(4, request, status);
    const hpf_index begin = n + (below == MPI_PROC_NULL ? margin * n : 0);
    const hpf_index end = last + n - (above == MPI_PROC_NULL ? margin * n : 0);
    for (hpf_index at = begin; at < end; at++)
        to[at] = 0.5 * (from[at - n] + from[at + n]) + 1;
}

/* It zeroes only the ghosts, where the library must zero every element. */
static void plain_step_with_temporary(void *state)
{
    const square *s = state;
    const size_t column = (size_t)s->n * sizeof(double);
    double *t = malloc(column * (size_t)(s->columns + 2));

    if (!t)
        abort();
    memset(t, 0, column);
    memset(t + (s->columns + 1) * s->n, 0, column);
    plain_average(s, t, s->plain, 0);
    plain_average(s, s->plain, t, 0);
    free(t);
}

static void compare_temporaries(const idiom *it, hpf_index side)
{
    square s = make_square(it, side, &ghosts);

    for (int step = 0; step < 4; step++) {
        step_with_temporary(&s);
        plain_step_with_temporary(&s);
    }
    check_equal(&s);
    idiom_compare(it, step_with_temporary, plain_step_with_temporary, &s);
    free(s.plain);
}

IDIOM(temporary_each_step_128)
{
    compare_temporaries(it, 128);
}

IDIOM(temporary_each_step_1024)
{
    compare_temporaries(it, 1024);
}

static void there_and_back(void *state)
{
    const square *s = state;

    hpf_redistribute(s->by_rows, s->by_columns, NULL);
    hpf_redistribute(s->by_columns, s->by_rows, NULL);
}

/* Blocks of rows arrive in place, so only one end of each exchange is copied. */
static void plain_there_and_back(void *state)
{
    const square *s = state;
    const hpf_index n = s->n, side = s->columns;
    const int block = (int)(side * side);
    double *columns = s->plain + n;

    for (int peer = 0; peer < s->it->ranks; peer++)
        for (hpf_index j = 0; j < side; j++)
            memcpy(&s->sent[(peer * side + j) * side], &columns[j * n + peer * side],
                   (size_t)side * sizeof(double));
    MPI_Alltoall(s->sent, block, MPI_DOUBLE, s->transposed, block, MPI_DOUBLE, MPI_COMM_WORLD);
    MPI_Alltoall(s->transposed, block, MPI_DOUBLE, s->received, block, MPI_DOUBLE, MPI_COMM_WORLD);
    for (int peer = 0; peer < s->it->ranks; peer++)
        for (hpf_index j = 0; j < side; j++)
            memcpy(&columns[j * n + peer * side], &s->received[(peer * side + j) * side],
                   (size_t)side * sizeof(double));
}

static void compare_redistributions(const idiom *it, hpf_index side)
{
    square s = make_square(it, side, NULL);
    const size_t cells = (size_t)(s.n * s.columns);
    double *buffers = calloc(3 * cells, sizeof(double));

    bench_check(buffers != NULL, "out of memory");
    s.transposed = buffers;
    s.sent = buffers + cells;
    s.received = buffers + 2 * cells;
    idiom_compare(it, there_and_back, plain_there_and_back, &s);
    check_equal(&s);
    free(buffers);
    free(s.plain);
}

IDIOM(redistribute_there_and_back_256)
{
    compare_redistributions(it, 256);
}

IDIOM(redistribute_there_and_back_2048)
{
    compare_redistributions(it, 2048);
}

/* As when a routine is passed the section u(:, 1:n-2) in each step. */
static void step_on_section(void *state)
{
    const square *s = state;
    const hpf_range inner[] = {HPF_ALL, {1, s->n - 2, 1}};
    hpf_array *from = NULL, *to = NULL;

    hpf_array_section(s->u, inner, NULL, &from);
    hpf_array_section(s->next, inner, NULL, &to);
    hpf_loop_run(
        &(hpf_loop){.kernel = average, .use = {HPF_WRITES(to), HPF_READS_AT(from, "(0, -1:1)")}});
    hpf_loop_run(
        &(hpf_loop){.kernel = average, .use = {HPF_WRITES(from), HPF_READS_AT(to, "(0, -1:1)")}});
    hpf_array_destroy(&to);
    hpf_array_destroy(&from);
}

static void plain_step_on_section(void *state)
{
    const square *s = state;

    plain_average(s, s->plain_next, s->plain, 1);
    plain_average(s, s->plain, s->plain_next, 1);
}

IDIOM(views_each_step_256)
{
    square s = make_square(it, 256, &ghosts);

    hpf_array_create(s.by_columns, HPF_DOUBLE, &ghosts, &s.next);
    s.plain_next = calloc((size_t)(s.n * (s.columns + 2)), sizeof(double));
    if (!s.plain_next)
        abort();
    for (int step = 0; step < 3; step++) {
        step_on_section(&s);
        plain_step_on_section(&s);
    }
    check_equal(&s);
    idiom_compare(it, step_on_section, plain_step_on_section, &s);
    free(s.plain_next);
    free(s.plain);
}
