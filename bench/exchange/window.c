/* The exchange through an MPI-3 shared window. A rank either copies its neighbours' faces straight
 * from their fields, between two synchronisations, or packs its own into their buffers, of which
 * there are two so that one synchronisation is enough. Neighbours synchronise by empty messages, as
 * the standard describes, or by atomic counters in the window. */
#include "exchange/exchange.h"

#include <mpi.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* At the start of each rank's part of the window. */
typedef struct {
    atomic_long arrived;
    char apart[128 - sizeof(atomic_long)];
    double cells[];
} shared;

typedef struct {
    exchange base;
    MPI_Win window;
    bool counters;
    long meetings;
    int peer[2];
    shared *mine, *theirs[2];
    ptrdiff_t face, sent[2], shadow[2];
    double *block; /* NULL if the fields are in the window */
} by_window;

static void meet_neighbours(by_window *self)
{
    MPI_Request requests[4];
    MPI_Status statuses[4];
    const int sides = self->peer[0] == self->peer[1] ? 1 : 2;

    self->meetings++;
    if (self->counters) {
        atomic_store_explicit(&self->mine->arrived, self->meetings, memory_order_release);
        for (int side = 0; side < sides; side++)
            while (atomic_load_explicit(&self->theirs[side]->arrived, memory_order_acquire) <
                   self->meetings)
                continue;
        return;
    }
    MPI_Win_sync(self->window);
    for (int side = 0; side < sides; side++) {
        MPI_Irecv(NULL, 0, MPI_BYTE, self->peer[side], 0, MPI_COMM_WORLD, &requests[side]);
        MPI_Isend(NULL, 0, MPI_BYTE, self->peer[side], 0, MPI_COMM_WORLD, &requests[sides + side]);
    }
    MPI_Waitall(2 * sides, requests, statuses);
    MPI_Win_sync(self->window);
}

/* One end of a copy of both faces of a field: in the field, or packed. */
typedef struct {
    double *side[2];
    bool packed;
} faces;

/* Across the fastest axis, the end of one row and the start of the next share cache lines, so both
 * faces are moved in one pass. */
static inline void move_faces(const by_window *self, faces to, faces from)
{
    const int axis = self->base.shape.axis;
    const ptrdiff_t edge = self->base.shape.edge, *stride = self->base.stride;
    const ptrdiff_t length = axis == 0 ? WIDTH : edge, rows = axis == 1 ? WIDTH : edge;
    const ptrdiff_t planes = axis == 2 ? WIDTH : edge;
    const ptrdiff_t to_row = to.packed ? length : stride[1],
                    from_row = from.packed ? length : stride[1];
    const ptrdiff_t to_plane = to.packed ? length * rows : stride[2];
    const ptrdiff_t from_plane = from.packed ? length * rows : stride[2];

    for (ptrdiff_t k = 0; axis == 0 && k < planes; k++)
        for (ptrdiff_t j = 0; j < rows; j++)
            for (int side = 0; side < 2; side++)
                memcpy(to.side[side] + j * to_row + k * to_plane,
                       from.side[side] + j * from_row + k * from_plane, WIDTH * sizeof(double));
    for (int side = 0; axis != 0 && side < 2; side++)
        for (ptrdiff_t k = 0; k < planes; k++)
            for (ptrdiff_t j = 0; j < rows; j++)
                memcpy(to.side[side] + j * to_row + k * to_plane,
                       from.side[side] + j * from_row + k * from_plane,
                       (size_t)length * sizeof(double));
}

static faces shadows_of(const by_window *self, int f)
{
    return (faces){{self->base.field[f] + self->shadow[0], self->base.field[f] + self->shadow[1]},
                   false};
}

static void run_direct(void *state)
{
    by_window *self = state;

    meet_neighbours(self);
    for (int f = 0; f < FIELDS; f++) {
        const ptrdiff_t field = self->base.field[f] - self->mine->cells;
        move_faces(self, shadows_of(self, f),
                   (faces){{self->theirs[0]->cells + field + self->sent[1],
                            self->theirs[1]->cells + field + self->sent[0]},
                           false});
    }
    meet_neighbours(self);
}

/* Where a rank receives the shadow of one side. */
static double *slot(const by_window *self, shared *owner, long turn, int f, int side)
{
    return owner->cells + ((turn % 2 * FIELDS + f) * 2 + side) * self->face;
}

static void run_packed(void *state)
{
    by_window *self = state;
    const long turn = self->meetings;

    for (int f = 0; f < FIELDS; f++)
        move_faces(
            self,
            (faces){
                {slot(self, self->theirs[0], turn, f, 1), slot(self, self->theirs[1], turn, f, 0)},
                true},
            (faces){{self->base.field[f] + self->sent[0], self->base.field[f] + self->sent[1]},
                    false});
    meet_neighbours(self);
    for (int f = 0; f < FIELDS; f++)
        move_faces(self, shadows_of(self, f),
                   (faces){{slot(self, self->mine, turn, f, 0), slot(self, self->mine, turn, f, 1)},
                           true});
}

static void close_window(exchange *state)
{
    by_window *self = (by_window *)state;

    MPI_Win_unlock_all(self->window);
    MPI_Win_free(&self->window);
    free(self->block);
}

static by_window *open_window(exchange_case shape, bool packed, bool counters)
{
    by_window *self = bench_alloc(sizeof *self);
    MPI_Info apart;

    self->base = (exchange){.shape = shape, .close = close_window};
    self->counters = counters;
    self->face = (ptrdiff_t)WIDTH * shape.edge * shape.edge;
    const size_t cells = packed ? (size_t)self->face * 4 * FIELDS : exchange_cells(shape);
    const size_t bytes = sizeof(shared) + cells * sizeof(double);
    MPI_Info_create(&apart);
    MPI_Info_set(apart, "alloc_shared_noncontig", "true");
    MPI_Win_allocate_shared((MPI_Aint)bytes, 1, apart, MPI_COMM_WORLD, (void *)&self->mine,
                            &self->window);
    MPI_Info_free(&apart);
    MPI_Win_lock_all(MPI_MODE_NOCHECK, self->window);
    memset(self->mine, 0, bytes);
    if (packed)
        self->block = exchange_allocate(&self->base);
    else
        exchange_lay_out(&self->base, self->mine->cells);
    const ptrdiff_t stride = self->base.stride[shape.axis];
    for (int side = 0; side < 2; side++) {
        self->peer[side] = exchange_neighbour(side);
        MPI_Win_shared_query(self->window, self->peer[side], &(MPI_Aint){0}, &(int){0},
                             (void *)&self->theirs[side]);
        self->sent[side] = side ? (shape.edge - WIDTH) * stride : 0;
        self->shadow[side] = (side ? shape.edge : -WIDTH) * stride;
    }
    MPI_Win_sync(self->window);
    MPI_Barrier(MPI_COMM_WORLD);
    return self;
}

static bool on_one_node(void)
{
    MPI_Comm node;
    int here = 0, all = 0;

    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &here);
    MPI_Comm_size(MPI_COMM_WORLD, &all);
    MPI_Comm_free(&node);
    return here == all;
}

int window_programs(exchange_case shape, bench_program programs[])
{
    if (!on_one_node())
        return 0;
    programs[0] = exchange_program("window", run_direct, open_window(shape, false, false));
    programs[1] = exchange_program("window_packed", run_packed, open_window(shape, true, false));
    programs[2] = exchange_program("atomic", run_direct, open_window(shape, false, true));
    programs[3] = exchange_program("atomic_packed", run_packed, open_window(shape, true, true));
    return WINDOWS;
}
