/* How an ordered loop cuts each rank's share into blocks, and in which order it takes them.
 *
 * Blocks are numbered as a nest would visit them: the independent dimensions outermost, then the
 * ordered ones, each group with its slowest first. Taken over all ranks, that order respects every
 * dependence, so ranks that keep to it and never wait to send cannot deadlock. Nor can they
 * with skewed blocks, where cells pass between ranks in one direction only. */
#ifndef HPFI_LOOP_ORDERED_BLOCKS_H
#define HPFI_LOOP_ORDERED_BLOCKS_H

#include "loop/ordered/dependences.h"

/* How threads divide a block. */
typedef enum {
    HPFI_THREADS_NONE,
    HPFI_THREADS_APART,     /* along a dimension that no dependence crosses */
    HPFI_THREADS_IN_STEP,   /* along one that is crossed only from block to block */
    HPFI_THREADS_PIPELINED, /* along an ordered one, each a block behind the one before */
} hpfi_threading;

typedef struct {
    int ndims;
    int nest[HPF_MAX_DIMS]; /* outermost first */
    int8_t order[HPF_MAX_DIMS];
    hpf_index extent[HPF_MAX_DIMS]; /* in iterations; HPFI_FAR where a share is not cut */
    /* Unless `skew` is 0, only `skewed` is cut, and so much further back at each step along
     * `skewed_by`. Both have steps of 1. */
    hpf_index skew;
    int skewed, skewed_by;
    hpfi_threading threading;
    int thread_dim;
    /* Blocks are independent of those on the same rank, so each may come back before the next. */
    bool interleaved;
} hpfi_blocking;

/* The same on all ranks, if `threads` is. */
hpfi_blocking hpfi_blocking_choose(const hpfi_declaration *declaration,
                                   const hpfi_dependences *dependences, int threads);

/* The blocks of one rank. */
typedef struct {
    hpfi_cells share;
    hpf_index along[HPF_MAX_DIMS], count;
} hpfi_blocks;

hpfi_blocks hpfi_blocks_of(const hpfi_blocking *blocking, const hpfi_cells *share);

/* One of them. */
typedef struct {
    const hpfi_blocking *blocking;
    const hpfi_blocks *among;
    hpfi_direction direction;
    hpf_index number;
    hpfi_cells cells; /* of a skewed one: the box around them */
} hpfi_block;

hpfi_block hpfi_block_at(const hpfi_blocking *blocking, const hpfi_blocks *blocks,
                         hpfi_direction direction, hpf_index number);
/* The number of the last block with an iteration in a solid box, or -1. */
hpf_index hpfi_last_block_in(const hpfi_blocking *blocking, const hpfi_blocks *blocks,
                             hpfi_direction direction, const hpfi_cells *box);

/* A thread's part of a block's cells, which may be empty. It lies at the same place in every block.
 */
hpfi_cells hpfi_block_share(const hpfi_block *block, int thread, int threads);

/* The part of a block that lies in a box is one slice, or if it is skewed one for each index along
 * `skewed_by`. They are numbered in the order in which they run, and may be empty. The box has the
 * loop's dimensions, or those of an array with this `follows`. */
hpf_index hpfi_slice_count(const hpfi_block *block, const hpfi_cells *box, const int follows[]);
hpfi_cells hpfi_block_slice(const hpfi_block *block, const hpfi_cells *box, const int follows[],
                            hpf_index slice);

#endif
