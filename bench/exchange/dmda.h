/* The exchange on PETSc's DMDA, in builds configured --with-petsc. */
#ifndef BENCH_EXCHANGE_DMDA_H
#define BENCH_EXCHANGE_DMDA_H

#include "exchange/exchange.h"

/* Start and stop PETSc, while MPI is initialised. */
void dmda_start(void);
void dmda_stop(void);

/* Adds DMDA_CONTENDERS programs, and returns that number. */
enum { DMDA_CONTENDERS = 2 };
int dmda_programs(exchange_case shape, bench_program programs[]);

/* Set up a DMDA, whose scatter is its schedule, for the exchange_case at `shape`, and free it. */
void dmda_set_up(void *shape);

#endif
