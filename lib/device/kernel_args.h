/* What the kernels are told. Both C and CUDA read this file. Pairs are the target's, then the
 * source's; steps and offsets are in bytes. */
#ifndef HPFI_DEVICE_KERNEL_ARGS_H
#define HPFI_DEVICE_KERNEL_ARGS_H

#include "hpfrt/types.h"

enum {
    HPFI_BLOCK_THREADS = 256,
    HPFI_TILE_EDGE = 32,
    /* A block copies this many words at a time: a tile, or consecutive trips. */
    HPFI_CHUNK_CELLS = HPFI_TILE_EDGE * HPFI_TILE_EDGE,
    HPFI_COPY_ARGS_LOOPS = 2 * HPF_MAX_DIMS,
    HPFI_WIDEST_WORD = 16,
    HPFI_LANE_BYTES = 4,           /* a quarter of that */
    HPFI_SMALL_UPLOAD_BYTES = 4000 /* a kernel's arguments may take 4 KiB */
};

/* Trip n of a side is at `table[n]`, or without a table at `n * step`. */
typedef struct {
    int64_t count, step[2];
    const int64_t *table[2];
} hpfi_copy_args_loop;

typedef struct {
    char *at[2];
    int64_t when_odd[2]; /* added in every other run, for a mailbox's second slot */
    int64_t cells, chunks;
    int64_t cell_bytes;
    /* NULL, or the one loop's trip n takes the sources from `group[n]` to before `group[n + 1]`
     * of its table, in order. */
    const int64_t *group;
    uint32_t first_block, blocks;
    hpf_type type[2];
    hpf_op op;
    int word;     /* the bytes that a plain copy moves at once; 0 if it converts or combines */
    bool negates; /* the source */
    bool crossed; /* the target runs along loop 0 and the source along loop 1 */
    /* A bit for each lane of a row's first and last widest word that is outside the row. */
    uint8_t skipped[2];
    int loops; /* at least one, as in a fold */
    hpfi_copy_args_loop loop[HPFI_COPY_ARGS_LOOPS];
} hpfi_copy_args;

/* Bytes of the host, and where on the device they go. */
typedef struct {
    char *to;
    int length;
    char bytes[HPFI_SMALL_UPLOAD_BYTES];
} hpfi_small_upload;

enum { HPFI_FOLD_TERM, HPFI_FOLD_FACTOR, HPFI_FOLD_MASK, HPFI_FOLD_OPERANDS };

/* Combine conj(term) * factor, or just the term, wherever the mask is true. HPF_SUM of HPF_BOOL
 * counts, in 64 bits. */
typedef struct {
    const char *at[HPFI_FOLD_OPERANDS]; /* NULL for those that are absent */
    int64_t identity[2];                /* the bytes of a result */
    int64_t cells;
    hpf_type type;
    hpf_op op;
    int loops;
    struct {
        int64_t count, step[HPFI_FOLD_OPERANDS];
    } loop[HPF_MAX_DIMS];
} hpfi_fold_args;

#endif
