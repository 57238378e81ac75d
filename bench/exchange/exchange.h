/* The halo exchange that bench/halo and bench/schedule time, and the ways of doing it. Each rank
 * owns a cube of every field, with a shadow all round. The cubes form a ring along one axis, and
 * the two faces across that axis are exchanged. */
#ifndef BENCH_EXCHANGE_EXCHANGE_H
#define BENCH_EXCHANGE_EXCHANGE_H

#include "common/harness.h"

enum { FIELDS = 5, WIDTH = 2, LONGEST_EDGE = 512 };

typedef struct {
    int edge, axis; /* axis 0 is the fastest in memory */
} exchange_case;

/* The start of every program's state. */
typedef struct exchange {
    exchange_case shape;
    double *field[FIELDS]; /* the first owned cell of each */
    ptrdiff_t stride[3];
    void (*close)(struct exchange *self); /* frees all but the state itself */
    long step;
    bool wrong;
} exchange;

/* The rank before (side 0) or after (side 1) this one in the ring. */
int exchange_neighbour(int side);

/* Lay the fields out densely in a block of so many cells. */
size_t exchange_cells(exchange_case shape);
void exchange_lay_out(exchange *state, double *block);
/* The same in ordinary memory. Returns the block, for free(). */
double *exchange_allocate(exchange *state);

/* What a time step does between exchanges: read the shadows, which checks them, and rewrite the
 * faces. So no program finds its data in a cache where a real program would not have left it. */
void exchange_step(void *state);

static inline bench_program exchange_program(const char *name, void (*run)(void *), void *state)
{
    return (bench_program){.name = name, .run = run, .state = state, .prepare = exchange_step};
}

/* End the program if any exchange was wrong, and free the states. */
void exchange_finish(int count, const bench_program programs[]);

/* Hand-written MPI: adds up to BY_HAND programs, and returns how many. */
enum { BY_HAND = 4 };
int by_hand_programs(exchange_case shape, bench_program programs[]);

/* A shared window: adds WINDOWS programs and returns that number, or none between nodes. The
 * first WINDOWS_BY_MESSAGE synchronise through MPI, and the others through atomic counters. */
enum { WINDOWS = 4, WINDOWS_BY_MESSAGE = 2 };
int window_programs(exchange_case shape, bench_program programs[]);

#endif
