/* Stencil problems on a cube or a square, each as the two loops of a sequence's step. */
#ifndef BENCH_TILING_PROBLEMS_H
#define BENCH_TILING_PROBLEMS_H

#include <hpfrt.h>

typedef enum { HEAT, WAVE, WAVE_BY_ROWS, PLATE } problem_kind;

typedef struct {
    problem_kind kind;
    double cells;
    hpf_array *u[2];
    hpf_array *courant2; /* of the wave: the square of speed * dt / dx */
    hpf_loop step[2];
} problem;

/* The shadows are as wide as the stencil. Cells beyond the bounds are zeros, unless periodic. */
void problem_open(problem *p, hpf_context *context, problem_kind kind, int size,
                  const char *distribution, bool periodic);
void problem_close(problem *p);
/* Store the first values. */
void problem_start(problem *p);

typedef struct {
    int64_t checksum; /* of every element's bits and position */
    double sum_of_squares;
} problem_summary;

problem_summary problem_summarise(const problem *p);

#endif
