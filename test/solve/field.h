/* Arrays for the direct solvers' tests, and their values as plain complex numbers on every rank,
 * the first index fastest. With TEST_MEMORY=device, the arrays are on the GPU. */
#ifndef TEST_SOLVE_FIELD_H
#define TEST_SOLVE_FIELD_H

#include "hpfrt_solve.h"
#include "parallel/job.h"

#include <complex.h>

typedef struct {
    int ndims;
    hpf_bounds bounds[HPF_MAX_DIMS];
    hpf_index extent[HPF_MAX_DIMS], stride[HPF_MAX_DIMS], elements;
} shape;

shape shape_of(int ndims, const hpf_index extent[], hpf_index lo);
/* Up to `most` in one dimension, and fewer in the others. */
shape random_shape(generator *random, int ndims, hpf_index most);

static inline hpf_index index_along(const shape *s, int dim, hpf_index element)
{
    return element / s->stride[dim] % s->extent[dim];
}

/* How many random cases to run: fewer on more ranks, and more with TEST_EFFORT. */
int cases(int on_one_rank);

hpf_array *field_on(const shape *s, hpf_type type, const char *distribution);
/* On any map, and more often on blocks; in either order, and with a shadow if it can have one. */
hpf_array *random_field(generator *random, const shape *s, hpf_type type);
/* What the latest of those was, for messages. */
const char *latest_field(void);

/* From -1 to 1. */
double uniform(generator *random);
/* These two are for free(). */
double complex *random_values(generator *random, const shape *s, hpf_type type);
double complex *values_of(const hpf_array *array);
void set_values(hpf_array *array, const double complex values[]);

/* The largest difference, as a share of the largest expected value or of `least`; or a NaN. */
double relative_error(const hpf_array *array, const double complex expected[], double least);
bool is_complex(hpf_type type);
/* That many roundings of the type. */
double tolerance(hpf_type type, double roundings);

#endif
