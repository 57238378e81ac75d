/* The numbers that hpfrt-fc writes into its calls of this library. */
#ifndef HPFF_CODES_H
#define HPFF_CODES_H

/* Changes with any call or code. A program checks it as it starts. */
enum { HPFF_INTERFACE = 1 };

typedef enum { HPFF_INTEGER = 1, HPFF_REAL, HPFF_COMPLEX, HPFF_LOGICAL } hpff_class;

/* What a statement or a nest does with an array. These add up. */
enum {
    HPFF_READS = 0,
    HPFF_STORES = 1,
    HPFF_PINS = 2,     /* keep the whole copy until hpff_unpin(), as the statement makes calls */
    HPFF_SNAPSHOT = 4, /* read the values from before the nest, which stores to them */
    HPFF_WRAPS = 8,    /* subscripts beyond the bounds wrap round */
    HPFF_SEQUENCE = 16 /* elements are passed as the start of an array, so need their neighbours */
};

/* A subscript of a nest follows a loop, counted from 1, or else is one of these. */
enum { HPFF_INVARIANT = 0, HPFF_ANY_INDEX = -1 };

/* A subscript after WITH follows a dimension, counted from 1, or else is one of these. */
enum { HPFF_CONSTANT = 0, HPFF_REPLICATED = -1 };

/* Which iteration's values some variables keep. */
typedef enum {
    HPFF_LAST_ITERATION, /* every iteration assigns them */
    HPFF_LAST_ASSIGNMENT,
    HPFF_FIRST_MAX, /* of the first variable */
    HPFF_LAST_MAX,
    HPFF_FIRST_MIN,
    HPFF_LAST_MIN
} hpff_selection;

/* The operations of hpff_operate(). Operands are the result first, then as listed. */
typedef enum {
    HPFF_ASSIGN,     /* source */
    HPFF_REDUCE_DIM, /* array, mask; dim, op */
    HPFF_LOCATE_DIM, /* array, mask; dim, op, back */
    HPFF_CSHIFT,     /* array, shifts; dim, shift */
    HPFF_EOSHIFT,    /* array, shifts, boundary; dim, shift */
    HPFF_TRANSPOSE,  /* array */
    HPFF_MATMUL,     /* a, b */
    HPFF_PACK,       /* array, mask */
    HPFF_UNPACK,     /* vector, mask */
    HPFF_RESHAPE,    /* source, pad; the order, or none */
    HPFF_SCAN,       /* array, mask, segment; dim, op, suffix, exclusive */
    HPFF_SORT,       /* array; dim, descending */
    HPFF_GRADE,      /* array; dim, descending */
    HPFF_GATHER,     /* source, mask, an index array for each of its dimensions; constants */
    HPFF_SCATTER     /* values, mask, an index array for each of the result's; constants, op */
} hpff_operation;

enum {
    HPFF_NARROW_DIMS = 3, /* whose strides a nest for a GPU takes as 32-bit integers */
    HPFF_MOST_USES = 32,
    HPFF_MOST_REDUCTIONS = 8,
    HPFF_MOST_TERMS = 64,
    HPFF_MOST_ARGUMENTS = 256,
    HPFF_MOST_LOOPS = 16 /* around a recorded assignment */
};

#endif
