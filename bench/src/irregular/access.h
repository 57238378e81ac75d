/* One way of gathering a list from a vector in equal blocks, and of adding the list back. */
#ifndef BENCH_IRREGULAR_ACCESS_H
#define BENCH_IRREGULAR_ACCESS_H

#include "common/harness.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int rank, ranks;
    int64_t owned; /* elements of the vector on each rank */
    int64_t count, *index;
    bool only_ghosts; /* the indices ascend, and none is this rank's */
} pattern;

/* Each way keeps this as its first member. */
typedef struct {
    const char *name;
    double *vector, *list; /* this rank's parts */
    void (*gather)(void *self), (*scatter_add)(void *self), (*close)(void *self);
} accessor;

typedef enum { PATTERN_MESH, PATTERN_SHUFFLED, PATTERN_GHOSTS } pattern_kind;

/* From the mesh of examples/mesh, with a cube of nodes on each rank. Free `index`. */
pattern pattern_make(pattern_kind kind, int side);
/* The ascending indices of the list that other ranks own, each once. Free them. */
int64_t *pattern_ghosts(const pattern *p, int64_t *count);

/* Run both operations once, and end the program unless they are right. */
void access_check(const pattern *p, accessor *way);

/* Opening one inspects the pattern. */
accessor *by_hand_open(const pattern *p);
accessor *petsc_open(const pattern *p);

#endif
