/* Redistribution and transposition in plain MPI. */
#include "src/remap/baselines.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { TILE = 32, BLOCK = 8, SHORTEST_MEMCPY = 16 };

/* The local indices along one dimension that go to a peer, or come from it. */
typedef struct {
    int count, runs;
    int *index, *start, *length;
} selection;

typedef struct {
    selection rows, columns;
    int64_t offset; /* in the buffer */
} portion;

typedef struct {
    baseline base;
    portion *sent, *received; /* by peer */
    double *outbox, *inbox;
    int *ones, *zeros;
    MPI_Datatype *send_types, *receive_types;
    MPI_Request *requests;
} by_hand;

static selection select_shared(const matrix *mine, int dim, const matrix *other, int peer,
                               bool transposes)
{
    const size_t most = (size_t)mine->count[dim];
    int *room = bench_alloc(3 * most * sizeof *room);
    selection made = {0, 0, room, room + most, room + 2 * most};

    for (int i = 0; i < mine->count[dim]; i++) {
        if (!matrix_is_owner(other, peer, transposes ? 1 - dim : dim, matrix_global(mine, dim, i)))
            continue;
        if (made.count == 0 || made.index[made.count - 1] != i - 1)
            made.start[made.runs++] = i;
        made.length[made.runs - 1]++;
        made.index[made.count++] = i;
    }
    return made;
}

static int64_t elements(const portion *part)
{
    return (int64_t)part->rows.count * part->columns.count;
}

static portion *apportion(const matrix *mine, const matrix *other, bool transposes)
{
    portion *parts = bench_alloc((size_t)mine->ranks * sizeof *parts);
    int64_t offset = 0;

    for (int peer = 0; peer < mine->ranks; offset += elements(&parts[peer++]))
        parts[peer] = (portion){select_shared(mine, 0, other, peer, transposes),
                                select_shared(mine, 1, other, peer, transposes), offset};
    return parts;
}

static double *buffer_like(const matrix *part)
{
    return matrix_memory((size_t)part->count[0] * (size_t)part->count[1]);
}

static void close_by_hand(baseline *base)
{
    by_hand *self = (by_hand *)base;

    for (int peer = 0; peer < base->pair.to.ranks; peer++) {
        free(self->sent[peer].rows.index);
        free(self->sent[peer].columns.index);
        free(self->received[peer].rows.index);
        free(self->received[peer].columns.index);
        if (self->send_types) {
            MPI_Type_free(&self->send_types[peer]);
            MPI_Type_free(&self->receive_types[peer]);
        }
    }
    void *const held[] = {self->sent,       self->received,      self->outbox,
                          self->inbox,      self->ones,          self->zeros,
                          self->send_types, self->receive_types, self->requests};
    for (size_t i = 0; i < sizeof held / sizeof *held; i++)
        free(held[i]);
}

static by_hand *open_by_hand(const matrix_pair *pair)
{
    by_hand *self = bench_alloc(sizeof *self);

    self->base = (baseline){*pair, close_by_hand};
    self->sent = apportion(&pair->from, &pair->to, pair->how->transposes);
    self->received = apportion(&pair->to, &pair->from, pair->how->transposes);
    return self;
}

/* to(i, j) = from(j, i), in tiles for the cache and blocks that the compiler vectorises. */
static void transpose(double *restrict to, int64_t to_lead, const double *restrict from,
                      int64_t from_lead, int rows, int columns)
{
    const int whole_rows = rows / TILE * TILE, whole_columns = columns / BLOCK * BLOCK;

    for (int top = 0; top < whole_rows; top += TILE)
        for (int left = 0; left < whole_columns; left += BLOCK) {
            double tile[TILE][BLOCK];
            for (int i = 0; i < TILE; i++)
                memcpy(tile[i], from + left + (top + i) * from_lead, sizeof tile[i]);
            for (int j = 0; j < BLOCK; j++)
                for (int i = 0; i < TILE; i++)
                    to[top + i + (left + j) * to_lead] = tile[i][j];
        }
    for (int j = 0; j < columns; j++)
        for (int i = j < whole_columns ? whole_rows : 0; i < rows; i++)
            to[i + j * to_lead] = from[j + i * from_lead];
}

static double *corner(const matrix *whole, const portion *part)
{
    return whole->data + (elements(part) > 0 ? part->rows.index[0] : 0);
}

static void run_alltoallw(void *state)
{
    const by_hand *self = state;
    const matrix *to = &self->base.pair.to;

    MPI_Alltoallw(self->base.pair.from.data, self->ones, self->zeros, self->send_types,
                  self->inbox ? self->inbox : to->data, self->ones, self->zeros,
                  self->receive_types, MPI_COMM_WORLD);
    if (self->inbox)
        transpose(to->data, to->lead, self->inbox, to->count[1], to->count[0], to->count[1]);
}

static MPI_Datatype runs_type(const matrix *whole, const portion *part)
{
    MPI_Datatype rows, column, type;

    MPI_Type_indexed(part->rows.runs, part->rows.length, part->rows.start, MPI_DOUBLE, &rows);
    MPI_Type_create_resized(rows, 0, whole->lead * (MPI_Aint)sizeof(double), &column);
    MPI_Type_indexed(part->columns.runs, part->columns.length, part->columns.start, column, &type);
    MPI_Type_free(&rows);
    MPI_Type_free(&column);
    return type;
}

/* The part's rows are one run, and it has all columns. */
static MPI_Datatype subarray_type(const matrix *whole, const portion *part, int order)
{
    MPI_Datatype type;

    if (elements(part) == 0)
        MPI_Type_contiguous(0, MPI_DOUBLE, &type);
    else
        MPI_Type_create_subarray(2, whole->count, (int[]){part->rows.count, part->columns.count},
                                 (int[]){part->rows.index[0], 0}, order, MPI_DOUBLE, &type);
    return type;
}

bench_program alltoallw_open(const matrix_pair *pair)
{
    by_hand *self = open_by_hand(pair);
    const size_t ranks = (size_t)pair->to.ranks;

    self->ones = bench_alloc(ranks * sizeof(int));
    self->zeros = bench_alloc(ranks * sizeof(int));
    self->send_types = bench_alloc(ranks * sizeof(MPI_Datatype));
    self->receive_types = bench_alloc(ranks * sizeof(MPI_Datatype));
    self->inbox = pair->how->transposes ? buffer_like(&pair->to) : NULL;
    for (size_t peer = 0; peer < ranks; peer++) {
        const portion *sent = &self->sent[peer], *received = &self->received[peer];
        self->ones[peer] = 1;
        if (pair->how->transposes) {
            self->send_types[peer] = subarray_type(&pair->from, sent, MPI_ORDER_FORTRAN);
            self->receive_types[peer] = subarray_type(&pair->to, received, MPI_ORDER_C);
        } else {
            self->send_types[peer] = runs_type(&pair->from, sent);
            self->receive_types[peer] = runs_type(&pair->to, received);
        }
        MPI_Type_commit(&self->send_types[peer]);
        MPI_Type_commit(&self->receive_types[peer]);
    }
    return (bench_program){.name = "alltoallw", .run = run_alltoallw, .state = self};
}

static bool has_long_runs(const selection *rows)
{
    return rows->count >= SHORTEST_MEMCPY * rows->runs;
}

static void pack_column(double *restrict to, const double *restrict from, const selection *rows)
{
    if (has_long_runs(rows))
        for (int r = 0; r < rows->runs; to += rows->length[r++])
            memcpy(to, from + rows->start[r], (size_t)rows->length[r] * sizeof *to);
    else
        for (int i = 0; i < rows->count; i++)
            to[i] = from[rows->index[i]];
}

static void unpack_column(double *restrict to, const selection *rows, const double *restrict from)
{
    if (has_long_runs(rows))
        for (int r = 0; r < rows->runs; from += rows->length[r++])
            memcpy(to + rows->start[r], from, (size_t)rows->length[r] * sizeof *to);
    else
        for (int i = 0; i < rows->count; i++)
            to[rows->index[i]] = from[i];
}

static double *column_of(const matrix *whole, const portion *part, int j)
{
    return whole->data + part->columns.index[j] * whole->lead;
}

/* A part of whole columns, one after another, needs no unpacking. */
static bool arrives_in_place(const matrix *to, const portion *part)
{
    return part->rows.count == to->lead && part->columns.runs == 1;
}

static void send_part(const by_hand *self, int peer, MPI_Request *request)
{
    const matrix *from = &self->base.pair.from;
    const portion *part = &self->sent[peer];
    double *packed = self->outbox + part->offset;

    for (int j = 0; j < part->columns.count; j++)
        pack_column(packed + (int64_t)j * part->rows.count, column_of(from, part, j), &part->rows);
    MPI_Isend(packed, (int)elements(part), MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, request);
}

static void copy_own_part(const by_hand *self)
{
    const matrix *to = &self->base.pair.to, *from = &self->base.pair.from;
    const portion *sent = &self->sent[to->rank], *received = &self->received[to->rank];

    if (self->base.pair.how->transposes) {
        transpose(corner(to, received), to->lead, corner(from, sent), from->lead,
                  received->rows.count, received->columns.count);
        return;
    }
    for (int j = 0; j < sent->columns.count; j++) {
        double *target = column_of(to, received, j);
        const double *source = column_of(from, sent, j);
        if (received->rows.runs == 1)
            pack_column(target + received->rows.start[0], source, &sent->rows);
        else
            for (int i = 0; i < sent->rows.count; i++)
                target[received->rows.index[i]] = source[sent->rows.index[i]];
    }
}

static void unpack_part(const by_hand *self, int peer)
{
    const matrix *to = &self->base.pair.to;
    const portion *part = &self->received[peer];
    const double *packed = self->inbox + part->offset;

    if (self->base.pair.how->transposes)
        transpose(corner(to, part), to->lead, packed, part->columns.count, part->rows.count,
                  part->columns.count);
    else if (!arrives_in_place(to, part))
        for (int j = 0; j < part->columns.count; j++)
            unpack_column(column_of(to, part, j), &part->rows,
                          packed + (int64_t)j * part->rows.count);
}

static void run_packed(void *state)
{
    const by_hand *self = state;
    const matrix *to = &self->base.pair.to;
    const int others = to->ranks - 1;

    for (int k = 0; k < others; k++) {
        const int peer = (to->rank + others - k) % to->ranks;
        const portion *part = &self->received[peer];
        const bool in_place = !self->base.pair.how->transposes && arrives_in_place(to, part);
        MPI_Irecv(in_place ? column_of(to, part, 0) : self->inbox + part->offset,
                  (int)elements(part), MPI_DOUBLE, peer, 0, MPI_COMM_WORLD, &self->requests[k]);
    }
    for (int k = 0; k < others; k++)
        send_part(self, (to->rank + 1 + k) % to->ranks, &self->requests[others + k]);
    copy_own_part(self);
    for (int k = 0; k < 2 * others; k++) {
        int done = 0;
        MPI_Waitany(2 * others, self->requests, &done, MPI_STATUS_IGNORE);
        if (done < others)
            unpack_part(self, (to->rank + others - done) % to->ranks);
    }
}

bench_program packed_open(const matrix_pair *pair)
{
    by_hand *self = open_by_hand(pair);

    self->outbox = buffer_like(&pair->from);
    self->inbox = buffer_like(&pair->to);
    self->requests = bench_alloc(2 * (size_t)pair->to.ranks * sizeof(MPI_Request));
    return (bench_program){.name = "packed", .run = run_packed, .state = self};
}
