/* The exchange in plain MPI, in the forms that a careful programmer would try. Receives are posted
 * first, a face leaves as soon as it is packed, and buffers and datatypes are made once. */
#include "exchange/exchange.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    exchange base;
    int peer[2];
    int face;            /* cells of one face of one field */
    int together;        /* fields in one message */
    int count;           /* items of `type` in a message that is not packed */
    MPI_Datatype type;   /* MPI_DOUBLE, or a face */
    ptrdiff_t sent[2];   /* where each side's face starts, from the first owned cell */
    ptrdiff_t shadow[2]; /* and its shadow */
    double *block, *outbox, *inbox;
} by_hand;

static double *slot(const by_hand *self, double *box, int side, int field)
{
    return box + (ptrdiff_t)(side * FIELDS + field) * self->face;
}

static inline void move(double *cells, double *packed, size_t count, bool pack)
{
    if (pack)
        memcpy(packed, cells, count * sizeof *cells);
    else
        memcpy(cells, packed, count * sizeof *cells);
}

/* Across the fastest axis, the end of one row and the start of the next share cache lines, so both
 * faces are moved in one pass. */
static inline void move_row_ends(const by_hand *self, int field, bool pack)
{
    const ptrdiff_t edge = self->base.shape.edge, *at = pack ? self->sent : self->shadow;
    const ptrdiff_t row = self->base.stride[1], plane = self->base.stride[2];
    double *box = pack ? self->outbox : self->inbox;
    double *low = slot(self, box, 0, field), *high = slot(self, box, 1, field);
    double *first = self->base.field[field] + at[0], *last = self->base.field[field] + at[1];

    for (ptrdiff_t k = 0; k < edge; k++)
        for (ptrdiff_t j = 0; j < edge; j++, low += WIDTH, high += WIDTH) {
            move(first + j * row + k * plane, low, WIDTH, pack);
            move(last + j * row + k * plane, high, WIDTH, pack);
        }
}

static inline void move_rows(const by_hand *self, int field, int side, bool pack)
{
    const ptrdiff_t edge = self->base.shape.edge;
    const ptrdiff_t row = self->base.stride[1], plane = self->base.stride[2];
    const ptrdiff_t rows = self->base.shape.axis == 1 ? WIDTH : edge, planes = WIDTH * edge / rows;
    double *cells = self->base.field[field] + (pack ? self->sent : self->shadow)[side];
    double *packed = slot(self, pack ? self->outbox : self->inbox, side, field);

    for (ptrdiff_t k = 0; k < planes; k++)
        for (ptrdiff_t j = 0; j < rows; j++, packed += edge)
            move(cells + j * row + k * plane, packed, (size_t)edge, pack);
}

/* Pack or unpack the fields of one message. Across the fastest axis, side 0 packs both sides and
 * side 1 unpacks both. */
static inline void move_message(const by_hand *self, int first, int side, bool pack)
{
    for (int f = first; f < first + self->together; f++)
        if (self->base.shape.axis != 0)
            move_rows(self, f, side, pack);
        else if (side == (pack ? 0 : 1))
            move_row_ends(self, f, pack);
}

/* A message is tagged with its field and the side that it leaves from. */
static int tag(int field, int side)
{
    return 2 * field + side;
}

static void run_packed(void *state)
{
    const by_hand *self = state;
    const int count = self->together * self->face;
    MPI_Request receives[2 * FIELDS], sends[2 * FIELDS];
    MPI_Status statuses[2 * FIELDS];
    int messages = 0;

    for (int f = 0; f < FIELDS; f += self->together)
        for (int side = 0; side < 2; side++)
            MPI_Irecv(slot(self, self->inbox, side, f), count, MPI_DOUBLE, self->peer[side],
                      tag(f, !side), MPI_COMM_WORLD, &receives[messages++]);
    /* The upper face goes first, since the lower shadow is the first to be unpacked. */
    for (int f = 0, m = 0; f < FIELDS; f += self->together)
        for (int turn = 0; turn < 2; turn++) {
            const int side = self->base.shape.axis == 0 ? turn : !turn;
            move_message(self, f, side, true);
            MPI_Isend(slot(self, self->outbox, side, f), count, MPI_DOUBLE, self->peer[side],
                      tag(f, side), MPI_COMM_WORLD, &sends[m++]);
        }
    for (int m = 0; m < messages; m++) {
        MPI_Wait(&receives[m], MPI_STATUS_IGNORE);
        move_message(self, m / 2 * self->together, m % 2, false);
    }
    MPI_Waitall(messages, sends, statuses);
}

static void run_unpacked(void *state)
{
    const by_hand *self = state;
    MPI_Request requests[4 * FIELDS];
    MPI_Status statuses[4 * FIELDS];
    int posted = 0;

    for (int f = 0; f < FIELDS; f++)
        for (int side = 0; side < 2; side++)
            MPI_Irecv(self->base.field[f] + self->shadow[side], self->count, self->type,
                      self->peer[side], tag(f, !side), MPI_COMM_WORLD, &requests[posted++]);
    for (int f = 0; f < FIELDS; f++)
        for (int side = 1; side >= 0; side--)
            MPI_Isend(self->base.field[f] + self->sent[side], self->count, self->type,
                      self->peer[side], tag(f, side), MPI_COMM_WORLD, &requests[posted++]);
    MPI_Waitall(posted, requests, statuses);
}

static void close_by_hand(exchange *state)
{
    by_hand *self = (by_hand *)state;

    if (self->type != MPI_DOUBLE)
        MPI_Type_free(&self->type);
    free(self->block);
    free(self->outbox);
    free(self->inbox);
}

static by_hand *open_by_hand(exchange_case shape)
{
    by_hand *self = bench_alloc(sizeof *self);

    self->base = (exchange){.shape = shape, .close = close_by_hand};
    self->block = exchange_allocate(&self->base);
    self->face = WIDTH * shape.edge * shape.edge;
    self->type = MPI_DOUBLE;
    const ptrdiff_t stride = self->base.stride[shape.axis];
    for (int side = 0; side < 2; side++) {
        self->peer[side] = exchange_neighbour(side);
        self->sent[side] = side ? (shape.edge - WIDTH) * stride : 0;
        self->shadow[side] = (side ? shape.edge : -WIDTH) * stride;
    }
    return self;
}

static by_hand *open_packed(exchange_case shape, int together)
{
    by_hand *self = open_by_hand(shape);
    const size_t bytes = 2 * (size_t)(FIELDS * self->face) * sizeof(double);

    self->together = together;
    self->outbox = bench_alloc(bytes);
    self->inbox = bench_alloc(bytes);
    return self;
}

static by_hand *open_subarray(exchange_case shape)
{
    by_hand *self = open_by_hand(shape);
    const int side = shape.edge + 2 * WIDTH;
    int face[3] = {shape.edge, shape.edge, shape.edge};

    face[shape.axis] = WIDTH;
    MPI_Type_create_subarray(3, (int[]){side, side, side}, face, (int[]){0, 0, 0},
                             MPI_ORDER_FORTRAN, MPI_DOUBLE, &self->type);
    MPI_Type_commit(&self->type);
    self->count = 1;
    return self;
}

/* Across the slowest axis a face is contiguous, if the shadow cells between its rows go along. */
static by_hand *open_in_place(exchange_case shape)
{
    by_hand *self = open_by_hand(shape);
    const ptrdiff_t *stride = self->base.stride;

    self->count = (int)((WIDTH - 1) * stride[2] + (shape.edge - 1) * stride[1] + shape.edge);
    return self;
}

int by_hand_programs(exchange_case shape, bench_program programs[])
{
    int count = 0;

    programs[count++] = exchange_program("per_field", run_packed, open_packed(shape, 1));
    programs[count++] = exchange_program("aggregated", run_packed, open_packed(shape, FIELDS));
    programs[count++] = exchange_program("subarray", run_unpacked, open_subarray(shape));
    if (shape.axis == 2)
        programs[count++] = exchange_program("in_place", run_unpacked, open_in_place(shape));
    return count;
}
