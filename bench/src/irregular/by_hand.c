/* The exchange as a careful mesh code writes it. Each remote element has one ghost after the owned
 * ones, which MPI reads and writes in place through persistent requests, and the list goes through
 * 32-bit local indices in a single pass. */
#include "src/irregular/access.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { GATHER, SCATTER };
/* A few pieces below the eager limit arrive sooner than one message above it. */
enum { EAGER_VALUES = 1000, MOST_PIECES = 4 };

typedef struct {
    accessor base;
    const pattern *p;
    int64_t ghosts, shared;
    int32_t *local, *wanted; /* of the list's elements, and of those that other ranks have listed */
    double *packed;
    int requests;
    MPI_Request *request[2];
} by_hand;

static void exchange(by_hand *self, int direction)
{
    MPI_Startall(self->requests, self->request[direction]);
    for (int r = 0; r < self->requests; r++)
        MPI_Wait(&self->request[direction][r], MPI_STATUS_IGNORE);
}

static void pick(int64_t count, double *restrict to, const double *from, const int32_t *at)
{
#pragma GCC unroll 4
    for (int64_t k = 0; k < count; k++)
        to[k] = from[at[k]];
}

static void add(int64_t count, double *restrict to, const int32_t *at, const double *from)
{
#pragma GCC unroll 4
    for (int64_t k = 0; k < count; k++)
        to[at[k]] += from[k];
}

static void gather(void *state)
{
    by_hand *self = state;

    pick(self->shared, self->packed, self->base.vector, self->wanted);
    exchange(self, GATHER);
    if (!self->p->only_ghosts)
        pick(self->p->count, self->base.list, self->base.vector, self->local);
}

static void scatter_add(void *state)
{
    by_hand *self = state;

    if (!self->p->only_ghosts) {
        memset(self->base.vector + self->p->owned, 0, (size_t)self->ghosts * sizeof(double));
        add(self->p->count, self->base.vector, self->local, self->base.list);
    }
    exchange(self, SCATTER);
    add(self->shared, self->base.vector, self->wanted, self->packed);
}

static void close_by_hand(void *state)
{
    by_hand *self = state;

    for (int direction = GATHER; direction <= SCATTER; direction++) {
        for (int r = 0; r < self->requests; r++)
            MPI_Request_free(&self->request[direction][r]);
        free(self->request[direction]);
    }
    if (!self->p->only_ghosts)
        free(self->base.list);
    free(self->base.vector);
    free(self->local);
    free(self->wanted);
    free(self->packed);
    free(self);
}

/* A gather receives into `ghosts` and sends from the others; a scatter does the opposite. */
static void connect_to(by_hand *self, int peer, double *values, int count, bool ghosts)
{
    const int piece = count <= MOST_PIECES * EAGER_VALUES ? EAGER_VALUES : count;

    for (int at = 0; at < count; at += piece) {
        const int length = count - at < piece ? count - at : piece;
        MPI_Recv_init(values + at, length, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD,
                      &self->request[ghosts ? GATHER : SCATTER][self->requests]);
        MPI_Send_init(values + at, length, MPI_DOUBLE, peer, 0, MPI_COMM_WORLD,
                      &self->request[ghosts ? SCATTER : GATHER][self->requests++]);
    }
}

static void tell_owners(by_hand *self, const int64_t ghost[])
{
    const pattern *p = self->p;
    const size_t ranks = (size_t)p->ranks;
    int *asked = bench_alloc(4 * ranks * sizeof *asked), *asked_at = asked + ranks;
    int *told = asked_at + ranks, *told_at = told + ranks;
    int32_t *theirs = bench_alloc((size_t)self->ghosts * sizeof *theirs);

    for (int64_t g = 0; g < self->ghosts; g++) {
        asked[ghost[g] / p->owned]++;
        theirs[g] = (int32_t)(ghost[g] % p->owned);
    }
    MPI_Alltoall(asked, 1, MPI_INT, told, 1, MPI_INT, MPI_COMM_WORLD);
    for (int r = 1; r < p->ranks; r++) {
        asked_at[r] = asked_at[r - 1] + asked[r - 1];
        told_at[r] = told_at[r - 1] + told[r - 1];
    }
    self->shared = told_at[ranks - 1] + told[ranks - 1];
    self->wanted = bench_alloc((size_t)self->shared * sizeof *self->wanted);
    self->packed = bench_alloc((size_t)self->shared * sizeof *self->packed);
    MPI_Alltoallv(theirs, asked, asked_at, MPI_INT32_T, self->wanted, told, told_at, MPI_INT32_T,
                  MPI_COMM_WORLD);
    for (int direction = GATHER; direction <= SCATTER; direction++)
        self->request[direction] = bench_alloc(2 * ranks * MOST_PIECES * sizeof(MPI_Request));
    for (int r = 0; r < p->ranks; r++) {
        connect_to(self, r, self->base.vector + p->owned + asked_at[r], asked[r], true);
        connect_to(self, r, self->packed + told_at[r], told[r], false);
    }
    free(asked);
    free(theirs);
}

accessor *by_hand_open(const pattern *p)
{
    by_hand *self = bench_alloc(sizeof *self);
    int32_t *local_of = bench_alloc((size_t)(p->owned * p->ranks) * sizeof *local_of);
    int64_t *ghost = pattern_ghosts(p, &self->ghosts);
    double *vector = bench_alloc((size_t)(p->owned + self->ghosts) * sizeof *vector);
    double *list =
        p->only_ghosts ? vector + p->owned : bench_alloc((size_t)p->count * sizeof *list);

    self->base = (accessor){"by_hand", vector, list, gather, scatter_add, close_by_hand};
    self->p = p;
    for (int64_t i = 0; i < p->owned; i++)
        local_of[p->rank * p->owned + i] = (int32_t)i;
    for (int64_t g = 0; g < self->ghosts; g++)
        local_of[ghost[g]] = (int32_t)(p->owned + g);
    self->local = bench_alloc((size_t)p->count * sizeof *self->local);
    for (int64_t k = 0; k < p->count; k++)
        self->local[k] = local_of[p->index[k]];
    tell_owners(self, ghost);
    free(local_of);
    free(ghost);
    return &self->base;
}
