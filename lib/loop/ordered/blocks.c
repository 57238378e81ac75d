/* Numbers the blocks of a rank's share. */
#include "loop/ordered/blocks.h"

hpfi_blocks hpfi_blocks_of(const hpfi_blocking *blocking, const hpfi_cells *share)
{
    hpfi_blocks blocks = {.share = *share, .count = 1};

    for (int d = 0; d < blocking->ndims; d++) {
        blocks.along[d] = hpfi_ceil_div(share->span[d].count, blocking->extent[d]);
        blocks.count *= blocks.along[d];
    }
    return blocks;
}

static bool descends(const hpfi_blocking *blocking, hpfi_direction direction, int d)
{
    return blocking->order[d] == (direction == HPFI_FORWARD ? HPF_DESCENDING : HPF_ASCENDING);
}

hpfi_cells hpfi_block_at(const hpfi_blocking *blocking, const hpfi_blocks *blocks,
                         hpfi_direction direction, hpf_index number)
{
    hpfi_cells block = blocks->share;

    for (int level = blocking->ndims; level-- > 0;) {
        const int d = blocking->nest[level];
        const hpf_index along = blocks->along[d], extent = blocking->extent[d];
        if (along == 1)
            continue;
        const hpf_index at =
            descends(blocking, direction, d) ? along - 1 - number % along : number % along;
        block.span[d] = hpfi_span_slice(block.span[d], at * extent,
                                        hpfi_min(extent, block.span[d].count - at * extent));
        number /= along;
    }
    return block;
}

hpf_index hpfi_last_block_in(const hpfi_blocking *blocking, const hpfi_blocks *blocks,
                             hpfi_direction direction, const hpfi_cells *box)
{
    hpfi_cells common = blocks->share;
    hpf_index number = 0;

    if (!hpfi_cells_clip(&common, blocking->ndims, box))
        return -1;
    for (int level = 0; level < blocking->ndims; level++) {
        const int d = blocking->nest[level];
        const hpfi_span all = blocks->share.span[d];
        const hpf_index along = blocks->along[d];
        if (along == 1)
            continue;
        const bool down = descends(blocking, direction, d);
        const hpf_index last = down ? common.span[d].first : hpfi_span_last(common.span[d]);
        const hpf_index at = (last - all.first) / all.step / blocking->extent[d];
        number = number * along + (down ? along - 1 - at : at);
    }
    return number;
}

hpfi_cells hpfi_block_share(const hpfi_blocking *blocking, const hpfi_blocks *blocks,
                            hpfi_direction direction, const hpfi_cells *block, int thread,
                            int threads)
{
    const int d = blocking->thread_dim;
    const int part = descends(blocking, direction, d) ? threads - 1 - thread : thread;
    const hpfi_span all = block->span[d];
    const hpf_index full = hpfi_min(blocking->extent[d], blocks->share.span[d].count);
    const hpf_index start = hpfi_min(hpfi_share_start(full, part, threads), all.count);
    const hpf_index end = hpfi_min(hpfi_share_start(full, part + 1, threads), all.count);
    hpfi_cells share = *block;

    share.span[d] = hpfi_span_slice(all, start, end - start);
    return share;
}
