#include "exchange/exchange.h"

#include <mpi.h>
#include <stdlib.h>

int exchange_neighbour(int side)
{
    int rank = 0, size = 0;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return (rank + (side ? 1 : size - 1)) % size;
}

size_t exchange_cells(exchange_case shape)
{
    const size_t side = (size_t)shape.edge + 2 * WIDTH;
    return FIELDS * side * side * side;
}

void exchange_lay_out(exchange *state, double *block)
{
    const ptrdiff_t side = state->shape.edge + 2 * WIDTH, cells = side * side * side;

    state->stride[0] = 1;
    state->stride[1] = side;
    state->stride[2] = side * side;
    for (int f = 0; f < FIELDS; f++)
        state->field[f] = block + f * cells + WIDTH * (1 + side + side * side);
}

double *exchange_allocate(exchange *state)
{
    double *block = bench_alloc(exchange_cells(state->shape) * sizeof *block);

    exchange_lay_out(state, block);
    return block;
}

/* Write or compare the WIDTH layers that start at local index `at`. They hold the layers from
 * index `from` of `owner`, whose values differ by cell, field, rank and step. */
static void visit_layers(exchange *state, int at, int owner, int from, bool write)
{
    const int edge = state->shape.edge, axis = state->shape.axis;
    const ptrdiff_t *stride = state->stride;
    const double weight[3] = {1, LONGEST_EDGE, LONGEST_EDGE * LONGEST_EDGE};
    const double cube = weight[2] * LONGEST_EDGE;
    int count[3] = {edge, edge, edge}, wrong = 0;

    count[axis] = WIDTH;
    for (int f = 0; f < FIELDS; f++) {
        const long block = (owner * FIELDS + f) * 251L + state->step % 251;
        const double first = cube * (double)block + from * weight[axis];
        for (int k = 0; k < count[2]; k++)
            for (int j = 0; j < count[1]; j++) {
                double *row = state->field[f] + at * stride[axis] + j * stride[1] + k * stride[2];
                const double start = first + j * weight[1] + k * weight[2];
                if (write)
                    for (int i = 0; i < count[0]; i++)
                        row[i * stride[0]] = start + i;
                else
                    for (int i = 0; i < count[0]; i++)
                        wrong |= row[i * stride[0]] != start + i;
            }
    }
    state->wrong |= wrong;
}

void exchange_step(void *state)
{
    exchange *self = state;
    const int edge = self->shape.edge;
    int rank = 0;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (self->step > 0) {
        visit_layers(self, -WIDTH, exchange_neighbour(0), edge - WIDTH, false);
        visit_layers(self, edge, exchange_neighbour(1), 0, false);
    }
    self->step++;
    visit_layers(self, 0, rank, 0, true);
    visit_layers(self, edge - WIDTH, rank, edge - WIDTH, true);
}

void exchange_finish(int count, const bench_program programs[])
{
    for (int c = 0; c < count; c++) {
        exchange *state = programs[c].state;
        exchange_step(state);
        bench_check(!state->wrong && state->step > 1, programs[c].name);
        state->close(state);
        free(state);
    }
}
