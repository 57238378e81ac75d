/* Square matrices of doubles, stored by columns, and the moves that the programs make of them. */
#ifndef BENCH_REMAP_MATRIX_H
#define BENCH_REMAP_MATRIX_H

#include "common/harness.h"

#include <stdint.h>

/* Blocks of one dimension are dealt round all ranks. A block of 0 means one block for each. */
typedef struct {
    int dim, block;
} layout;

/* A transpose has its columns in blocks on both sides. */
typedef struct {
    const char *name;
    layout to, from;
    bool transposes;
} movement;

/* The cases. */
enum { MOVEMENTS = 4 };
extern const movement movements[MOVEMENTS];

/* One rank's part. */
typedef struct {
    int size, dim, block, rank, ranks;
    int count[2];
    int64_t lead; /* elements from one column to the next */
    double *data;
} matrix;

typedef struct {
    const movement *how;
    matrix to, from;
} matrix_pair;

/* The first member of every program's state. */
typedef struct baseline {
    matrix_pair pair;
    void (*close)(struct baseline *self);
} baseline;

/* On huge pages, as the library's own arrays are; for free(). Collective. */
double *matrix_memory(size_t elements);

/* With no data yet. */
matrix_pair pair_describe(const movement *how, int size);
/* With dense storage. */
matrix_pair pair_allocate(const movement *how, int size);
void pair_free(matrix_pair *pair);

/* Give every element of the source a value of its own, and clear the target. */
void pair_reset(const matrix_pair *pair);
bool pair_has_moved(const matrix_pair *pair);

int matrix_global(const matrix *self, int dim, int local);
bool matrix_is_owner(const matrix *self, int rank, int dim, int global);

#endif
