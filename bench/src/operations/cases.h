/* The comparisons of bench/operations. Each checks its results, and prints its figures. */
#ifndef BENCH_OPERATIONS_CASES_H
#define BENCH_OPERATIONS_CASES_H

#include "common/harness.h"
#include "hpfrt.h"

typedef struct {
    hpf_context *context;
    int elements; /* on each rank, of a large vector */
    int keys;     /* in all */
    int side;     /* of a matrix */
    double seconds;
} settings;

/* A vector in even blocks, with `each` elements on each rank. */
hpf_array *vector_create(const settings *chosen, hpf_type type, hpf_index each);

/* Evenly spread bits that depend on the number alone. */
static inline uint64_t scramble(uint64_t number)
{
    for (int round = 0; round < 2; round++) {
        number = (number + 1) * UINT64_C(0x9e3779b97f4a7c15);
        number ^= number >> 32;
    }
    return number;
}

void compare_sums(const settings *chosen);
void compare_dots(const settings *chosen);
void compare_scans(const settings *chosen);
void compare_sorts(const settings *chosen);
void compare_products(const settings *chosen);

#endif
