/* What the kernels of the operations are told. Both C and CUDA read this file.
 *
 * The caller of a launcher sets the members down to the comment "By the launcher". States have the
 * host's layout, so that the host can merge those of different ranks. */
#ifndef HPFI_DEVICE_OPS_ARGS_H
#define HPFI_DEVICE_OPS_ARGS_H

#include "device/kernel_args.h"

enum {
    HPFI_WARP_SHIFT = 5,
    HPFI_WARP = 1 << HPFI_WARP_SHIFT,
    HPFI_BLOCK_SHIFT = 8, /* log2 of HPFI_BLOCK_THREADS */
    HPFI_RUN_CELLS = 8, /* a thread loads so many before it uses one, which keeps the memory busy */
    HPFI_CHOICE_CELLS = 1024,                              /* of a warp, in PACK and UNPACK */
    HPFI_WORD_CELLS = HPFI_RUN_CELLS * HPFI_BLOCK_THREADS, /* of a block, between keys and words */
    HPFI_NETWORK_CELLS = 4096, /* a block sorts so many in its shared memory */
    HPFI_PRODUCT_EDGE = 16
};

/* The second is a dot product's other factor, or a scan's segments. */
enum { HPFI_ARG_SOURCE, HPFI_ARG_SECOND, HPFI_ARG_MASK, HPFI_ARG_TARGET, HPFI_ARGS };

/* Steps are in bytes, unless a kernel puts a number in the place of an operand. */
typedef struct {
    int64_t count, step[HPFI_ARGS];
} hpfi_device_loop;

typedef struct {
    int64_t trips; /* of all loops together */
    int loops;     /* at least one; the innermost comes first */
    hpfi_device_loop loop[HPF_MAX_DIMS];
} hpfi_device_nest;

/* How elements are combined. Integers of all widths and logicals share their kernels. */
typedef struct {
    hpf_type type;
    hpf_op op;
    int size, result_size;
    bool counts; /* the elements are truths, and the result is their number */
    /* The bytes of a total before any element, and of the result that this stands for. */
    int64_t empty[2], identity[2];
} hpfi_device_operator;

typedef enum { HPFI_DEVICE_PLAIN, HPFI_DEVICE_LOCATING, HPFI_DEVICE_BINNED } hpfi_device_reduction;

/* Each line is reduced over all of `cells`. */
typedef struct {
    char *at[HPFI_ARGS]; /* NULL for those that are absent */
    /* In the target's place, `cells` steps through the elements' numbers. */
    hpfi_device_nest lines, cells;
    hpfi_device_reduction kind;
    hpfi_device_operator how; /* a search has HPF_COPY, and seeks the identity */
    bool last;                /* ties go to the higher number */
    /* Number n is located at `positions[n]`, or without that table at `first_position + n`. */
    const int64_t *positions;
    int64_t first_position;
    int64_t state_size;
    char *states; /* receives one for each line; if NULL, the target receives the results */

    /* By the launcher. */
    int64_t merged; /* unless 0, the source is so many sets of states, which replace the cells */
    int64_t pieces, row_runs, runs;
    int line_shift,
        row_shift;    /* log2 of the threads on a line, and of those side by side in a row */
    int part;         /* of a complex number */
    bool interleaved; /* neighbouring threads take neighbouring lines */
} hpfi_reduce_args;

typedef struct {
    char *at[HPFI_ARGS];
    hpfi_device_nest lines;
    hpfi_device_loop along;
    hpfi_device_operator how;
    bool exclusive;
    bool chained;                 /* each line continues the one before it */
    int64_t state_size, marks_at; /* the latter is 0 if a state is just a total */

    /* By the launcher. */
    bool of_states, interleaved;
    /* With `stores`, what precedes each piece, or NULL. Otherwise it receives the pieces' totals.
     */
    char *states;
    bool stores;
    int64_t pieces, piece_length;
    int lane_shift; /* log2 of the threads on a piece */
} hpfi_scan_args;

/* The elements that a mask selects, and their places side by side. */
typedef struct {
    char *at[HPFI_ARGS];
    hpfi_device_nest cells;
    int64_t size;
    bool packing;
    /* Those from number `first_direct` on lie at `direct`, and the others in `chosen`. */
    char *chosen, *direct;
    int64_t first_direct, direct_count;
    int64_t *before; /* how many precede each chunk */

    /* By the launcher. */
    int word;
} hpfi_choice_args;

/* Keys are those of kernel/keys.h, and words those of ops/intrinsic/sort.c. */
typedef struct {
    hpf_type type;
    int size;
    bool descending, grades;
} hpfi_device_order;

/* Beside the source, the cells step through these. */
enum { HPFI_ARG_LINE = HPFI_ARG_SECOND, HPFI_ARG_POSITION, HPFI_ARG_WORD };

typedef struct {
    char *values; /* the source of the words, or the target of what is read from them */
    hpfi_device_nest cells;
    hpfi_device_order order;
    char *words;
    int word_size, key_bits, position_bits;
    bool bare; /* a word is just a key */
    int64_t least, first_line, first_position;
    hpf_type target_type;
    /* Unless 1, a position is stored as so many adjacent indices within these extents. */
    int coordinates;
    int64_t extent[HPF_MAX_DIMS];
} hpfi_word_args;

typedef struct {
    char *at[HPFI_ARGS];
    hpfi_device_nest lines;
    hpfi_device_loop along;
    hpfi_device_order order;
    int target_size;

    /* By the launcher. */
    int line_shift; /* log2 of the cells that a line is padded to */
    bool interleaved;
} hpfi_network_args;

/* c = a b, or c += a b, of integers or logicals. Each has the step down and then that across. */
typedef struct {
    char *c, *a, *b;
    int64_t c_step[2], a_step[2], b_step[2];
    int64_t rows, columns, depth;
    int size;
    bool logical, adds;
} hpfi_product_args;

#endif
