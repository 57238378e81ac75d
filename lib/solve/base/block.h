/* A box of elements in one rank's memory, or its GPU's. */
#ifndef HPFS_BASE_BLOCK_H
#define HPFS_BASE_BLOCK_H

#include "hpfrt/types.h"

typedef struct {
    char *data;
    hpf_type type; /* real or complex */
    int ndims;
    hpf_index count[HPF_MAX_DIMS];
    ptrdiff_t stride[HPF_MAX_DIMS]; /* in bytes */
} hpfs_block;

static inline bool hpfs_is_complex(hpf_type type)
{
    return type == HPF_FLOAT_COMPLEX || type == HPF_DOUBLE_COMPLEX;
}

static inline bool hpfs_is_single(hpf_type type)
{
    return type == HPF_FLOAT || type == HPF_FLOAT_COMPLEX;
}

static inline hpf_type hpfs_complex_of(hpf_type type)
{
    return hpfs_is_single(type) ? HPF_FLOAT_COMPLEX : HPF_DOUBLE_COMPLEX;
}

static inline ptrdiff_t hpfs_real_size(hpf_type type)
{
    return hpfs_is_single(type) ? 4 : 8;
}

static inline ptrdiff_t hpfs_size(hpf_type type)
{
    return hpfs_real_size(type) * (hpfs_is_complex(type) ? 2 : 1);
}

static inline hpf_index hpfs_least(hpf_index a, hpf_index b)
{
    return a < b ? a : b;
}

static inline hpf_index hpfs_most(hpf_index a, hpf_index b)
{
    return a > b ? a : b;
}

static inline hpf_index hpfs_divide_up(hpf_index a, hpf_index b)
{
    return (a + b - 1) / b;
}

static inline hpf_index hpfs_block_elements(const hpfs_block *block)
{
    hpf_index elements = 1;

    for (int d = 0; d < block->ndims; d++)
        elements *= block->count[d];
    return elements;
}

/* At most `count` indices of one dimension, from `first`. */
static inline hpfs_block hpfs_block_slice(hpfs_block block, int dim, hpf_index first,
                                          hpf_index count)
{
    block.count[dim] = hpfs_most(hpfs_least(count, block.count[dim] - first), 0);
    if (hpfs_block_elements(&block) > 0)
        block.data += first * block.stride[dim];
    return block;
}

/* The dimension with the least stride, of those with several indices that are not in the set of
 * bits `except`; or -1. */
static inline int hpfs_block_fastest(const hpfs_block *block, unsigned except)
{
    int best = -1;

    for (int d = 0; d < block->ndims; d++)
        if (!(except >> d & 1) && block->count[d] > 1 &&
            (best < 0 || __builtin_labs(block->stride[d]) < __builtin_labs(block->stride[best])))
            best = d;
    return best;
}

/* The offset of place `number` among the dimensions that are not in `except`, the first fastest. */
static inline ptrdiff_t hpfs_block_offset(const hpfs_block *block, unsigned except,
                                          hpf_index number)
{
    ptrdiff_t offset = 0;

    for (int d = 0; d < block->ndims && number > 0; d++)
        if (!(except >> d & 1) && block->count[d] > 1) {
            offset += number % block->count[d] * block->stride[d];
            number /= block->count[d];
        }
    return offset;
}

/* Dimension `d` of the result is `order[d]` of the block, or a new one of one index for -1. */
static inline hpfs_block hpfs_block_permute(const hpfs_block *block, int ndims, const int order[])
{
    hpfs_block permuted = *block;

    permuted.ndims = ndims;
    for (int d = 0; d < ndims; d++) {
        permuted.count[d] = order[d] < 0 ? 1 : block->count[order[d]];
        permuted.stride[d] = order[d] < 0 ? 0 : block->stride[order[d]];
    }
    return permuted;
}

#endif
