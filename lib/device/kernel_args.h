/* What the kernels that copy are told. Both C and CUDA read this file. Pairs are the target's, then
 * the source's; steps and offsets are in bytes. */
#ifndef HPFI_DEVICE_KERNEL_ARGS_H
#define HPFI_DEVICE_KERNEL_ARGS_H

#include "hpfrt/types.h"

enum {
    HPFI_BLOCK_THREADS = 256,
    HPFI_TILE_EDGE = 32,
    HPFI_CHUNK_CELLS = 1024, /* a block copies this many consecutive words at a time */
    HPFI_COPY_ARGS_LOOPS = 2 * HPF_MAX_DIMS,
    HPFI_WIDEST_WORD = 16,
    HPFI_LANE_BYTES = 4,           /* a quarter of that */
    HPFI_SMALL_UPLOAD_BYTES = 4000 /* a kernel's arguments may take 4 KiB */
};

/* A transpose goes in tiles of HPFI_TILE_EDGE words along the target, and so many along the source.
 * Fewer bytes in flight would leave the memory idle. */
#define HPFI_TILE_LENGTH(word) (4 * HPFI_TILE_EDGE / ((word) <= 4 ? 1 : (word) / 4))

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
    int loops; /* at least one */
    hpfi_copy_args_loop loop[HPFI_COPY_ARGS_LOOPS];
} hpfi_copy_args;

/* Bytes of the host, and where on the device they go. */
typedef struct {
    char *to;
    int length;
    char bytes[HPFI_SMALL_UPLOAD_BYTES];
} hpfi_small_upload;

#endif
