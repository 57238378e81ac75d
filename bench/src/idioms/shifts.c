/* CSHIFT of a square matrix on (*, BLOCK): by one amount or one for each line, along either
 * dimension, into another array or in place. */
#include "src/idioms/idiom.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const idiom *it;
    hpf_index n, columns; /* the latter on each rank */
    int dim;
    bool in_place;
    hpf_array *a, *b;
    double *plain_a, *plain_b, *sent, *received;
    hpf_index *amounts, calls[2];
} matrices;

/* Other amounts in each call. */
static void draw_amounts(matrices *m, int form)
{
    const hpf_index call = m->calls[form]++;

    for (hpf_index line = 0; line < m->n; line++)
        m->amounts[line] = (line * 37 + call * 11) % m->n;
}

static void shift_by_one(void *state)
{
    const matrices *m = state;

    hpf_cshift(m->in_place ? m->a : m->b, m->a, &(hpf_shift){.dim = m->dim, .by = 1});
}

static void shift_by_line(void *state)
{
    matrices *m = state;

    draw_amounts(m, 0);
    hpf_cshift(m->b, m->a, &(hpf_shift){.dim = m->dim, .by_line = m->amounts});
}

static void plain_shift_by_one(void *state)
{
    const matrices *m = state;
    const hpf_index n = m->n;
    const int me = m->it->rank, ranks = m->it->ranks;
    double *to = m->in_place ? m->plain_a : m->plain_b;

    for (hpf_index j = 0; m->dim == 0 && j < m->columns; j++) {
        const double first = m->plain_a[j * n];
        memmove(&to[j * n], &m->plain_a[j * n + 1], (size_t)(n - 1) * sizeof *to);
        to[j * n + n - 1] = first;
    }
    if (m->dim == 0)
        return;
    MPI_Sendrecv(m->plain_a, (int)n, MPI_DOUBLE, (me + ranks - 1) % ranks, 0, m->received, (int)n,
                 MPI_DOUBLE, (me + 1) % ranks, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    memmove(to, m->plain_a + n, (size_t)(n * (m->columns - 1)) * sizeof *to);
    memcpy(&to[n * (m->columns - 1)], m->received, (size_t)n * sizeof *to);
}

static void plain_shift_columns(void *state)
{
    matrices *m = state;
    const hpf_index n = m->n;

    draw_amounts(m, 1);
    for (hpf_index j = 0; j < m->columns; j++) {
        const hpf_index by = m->amounts[m->it->rank * m->columns + j];
        memcpy(&m->plain_b[j * n], &m->plain_a[j * n + by], (size_t)(n - by) * sizeof(double));
        memcpy(&m->plain_b[j * n + n - by], &m->plain_a[j * n], (size_t)by * sizeof(double));
    }
}

/* Move the cells of this rank's rows that go to, or come from, a rank `distance` further on. A row
 * has at most two runs of them, or on one rank two in all. */
static int move_rows(const matrices *m, int distance, bool packs)
{
    const hpf_index n = m->n, width = m->columns, ranks = m->it->ranks;
    double *packed = packs ? m->sent : m->received;
    int count = 0;

    for (hpf_index i = 0; i < n; i++) {
        const hpf_index blocks = m->amounts[i] / width, rest = m->amounts[i] % width;
        for (hpf_index run = 0; run < 2; run++) {
            if ((blocks + run) % ranks != distance)
                continue;
            const hpf_index length = run ? rest : width - rest;
            double *to = &m->plain_b[(run ? width - rest : 0) * n + i];
            const double *from = &m->plain_a[(run ? 0 : rest) * n + i];
            if (distance == 0)
                for (hpf_index j = 0; j < length; j++)
                    to[j * n] = from[j * n];
            else if (packs)
                for (hpf_index j = 0; j < length; j++)
                    packed[count++] = from[j * n];
            else
                for (hpf_index j = 0; j < length; j++)
                    to[j * n] = packed[count++];
        }
    }
    return count;
}

static void plain_shift_rows(void *state)
{
    matrices *m = state;
    const int me = m->it->rank, ranks = m->it->ranks;

    draw_amounts(m, 1);
    move_rows(m, 0, false);
    for (int distance = 1; distance < ranks; distance++) {
        const int count = move_rows(m, distance, true);
        MPI_Sendrecv(m->sent, count, MPI_DOUBLE, (me + ranks - distance) % ranks, 0, m->received,
                     count, MPI_DOUBLE, (me + distance) % ranks, 0, MPI_COMM_WORLD,
                     MPI_STATUS_IGNORE);
        move_rows(m, distance, false);
    }
}

static void compare_shifts(const idiom *it, int dim, bool in_place, void (*library)(void *),
                           void (*plain)(void *))
{
    /* Not a power of two, which would slow the plain form's unpadded rows. */
    const hpf_index columns = (it->small ? 200 : 1000) / it->ranks, n = columns * it->ranks;
    const size_t bytes = (size_t)(n * columns) * sizeof(double);
    matrices m = {.it = it, .n = n, .columns = columns, .dim = dim, .in_place = in_place};
    double **vectors[] = {&m.plain_a, &m.plain_b, &m.sent, &m.received};
    bool equal = true;

    for (size_t v = 0; v < sizeof vectors / sizeof *vectors; v++)
        *vectors[v] = bench_alloc(bytes);
    m.amounts = bench_alloc((size_t)n * sizeof *m.amounts);
    m.a = idiom_array(it, HPF_DOUBLE, 2, (hpf_index[]){n, n}, "(*, BLOCK)", NULL);
    m.b = idiom_array(it, HPF_DOUBLE, 2, (hpf_index[]){n, n}, "(*, BLOCK)", NULL);
    const hpf_view a = hpf_array_view(m.a), result = hpf_array_view(in_place ? m.a : m.b);
    for (hpf_index j = 0; j < columns; j++)
        for (hpf_index i = 0; i < n; i++)
            ((double *)a.data)[j * a.stride[1] + i] = m.plain_a[j * n + i] =
                (double)((a.first[1] + j) * n + i);
    library(&m);
    plain(&m);
    for (hpf_index j = 0; j < columns; j++)
        equal &= !memcmp((const double *)result.data + j * result.stride[1],
                         (in_place ? m.plain_a : m.plain_b) + j * n, (size_t)n * sizeof(double));
    bench_check(equal, it->name);
    idiom_compare(it, library, plain, &m);
    for (size_t v = 0; v < sizeof vectors / sizeof *vectors; v++)
        free(*vectors[v]);
    free(m.amounts);
}

IDIOM(shift_within_ranks)
{
    compare_shifts(it, 0, false, shift_by_one, plain_shift_by_one);
}

IDIOM(shift_across_ranks)
{
    compare_shifts(it, 1, false, shift_by_one, plain_shift_by_one);
}

IDIOM(shift_in_place_within_ranks)
{
    compare_shifts(it, 0, true, shift_by_one, plain_shift_by_one);
}

IDIOM(shift_in_place_across_ranks)
{
    compare_shifts(it, 1, true, shift_by_one, plain_shift_by_one);
}

IDIOM(shift_by_line_within_ranks)
{
    compare_shifts(it, 0, false, shift_by_line, plain_shift_columns);
}

IDIOM(shift_by_line_across_ranks)
{
    compare_shifts(it, 1, false, shift_by_line, plain_shift_rows);
}
