#include "src/remap/matrix.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

const movement movements[MOVEMENTS] = {
    {"cyclic32", .to = {0, 32}, .from = {1, 0}},
    {"transpose", .to = {1, 0}, .from = {1, 0}, .transposes = true},
    {"cyclic1", .to = {0, 1}, .from = {1, 0}},
    {"cyclic7to11", .to = {0, 11}, .from = {0, 7}}};

enum { HUGE_PAGE = 2 << 20 };

int matrix_global(const matrix *self, int dim, int local)
{
    if (dim != self->dim)
        return local;
    return (local / self->block * self->ranks + self->rank) * self->block + local % self->block;
}

bool matrix_is_owner(const matrix *self, int rank, int dim, int global)
{
    return dim != self->dim || global / self->block % self->ranks == rank;
}

static matrix describe(layout dealt, int size)
{
    matrix self = {.size = size, .dim = dealt.dim};

    MPI_Comm_rank(MPI_COMM_WORLD, &self.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &self.ranks);
    self.block = dealt.block ? dealt.block : (size + self.ranks - 1) / self.ranks;
    for (int dim = 0; dim < 2; dim++)
        for (int global = 0; global < size; global++)
            self.count[dim] += matrix_is_owner(&self, self.rank, dim, global);
    self.lead = self.count[0] > 0 ? self.count[0] : 1;
    return self;
}

matrix_pair pair_describe(const movement *how, int size)
{
    return (matrix_pair){how, describe(how->to, size), describe(how->from, size)};
}

double *matrix_memory(size_t elements)
{
    const size_t bytes = (elements * sizeof(double) / HUGE_PAGE + 1) * HUGE_PAGE;
    double *memory = aligned_alloc(HUGE_PAGE, bytes);

    bench_check(memory != NULL, "allocating a matrix");
    if (elements * sizeof(double) >= HUGE_PAGE)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

/* At least a full share on every rank, which FFTW may use as scratch. */
static double *allocate(const matrix *self)
{
    const int share = self->size / self->ranks + 1, own = self->count[self->dim];
    return matrix_memory((size_t)(own > share ? own : share) * (size_t)self->size);
}

matrix_pair pair_allocate(const movement *how, int size)
{
    matrix_pair pair = pair_describe(how, size);

    pair.to.data = allocate(&pair.to);
    pair.from.data = allocate(&pair.from);
    return pair;
}

void pair_free(matrix_pair *pair)
{
    free(pair->to.data);
    free(pair->from.data);
}

/* The source's element (i, j) is i + size * j + 1. Returns what each local row adds to that. */
static double *row_terms(const matrix *self, bool transposed)
{
    double *terms = bench_alloc((size_t)self->count[0] * sizeof *terms);

    for (int i = 0; i < self->count[0]; i++)
        terms[i] = (transposed ? self->size : 1.0) * matrix_global(self, 0, i) + 1;
    return terms;
}

static double column_term(const matrix *self, bool transposed, int column)
{
    return (transposed ? 1.0 : self->size) * matrix_global(self, 1, column);
}

void pair_reset(const matrix_pair *pair)
{
    const matrix *from = &pair->from, *to = &pair->to;
    double *rows = row_terms(from, false);

    for (int j = 0; j < from->count[1]; j++) {
        const double column = column_term(from, false, j);
        for (int i = 0; i < from->count[0]; i++)
            from->data[i + j * from->lead] = rows[i] + column;
    }
    for (int j = 0; j < to->count[1] && to->count[0] > 0; j++)
        memset(to->data + j * to->lead, 0, (size_t)to->count[0] * sizeof(double));
    free(rows);
}

bool pair_has_moved(const matrix_pair *pair)
{
    const matrix *to = &pair->to;
    double *rows = row_terms(to, pair->how->transposes);
    int64_t wrong = 0;

    for (int j = 0; j < to->count[1]; j++) {
        const double column = column_term(to, pair->how->transposes, j);
        for (int i = 0; i < to->count[0]; i++)
            wrong += to->data[i + j * to->lead] != rows[i] + column;
    }
    free(rows);
    return wrong == 0;
}
