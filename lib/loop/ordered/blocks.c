/* Numbers the blocks of a rank's share. */
#include "loop/ordered/blocks.h"

hpfi_blocks hpfi_blocks_of(const hpfi_blocking *blocking, const hpfi_cells *share)
{
    hpfi_blocks blocks = {.share = *share, .count = 1};

    for (int d = 0; d < blocking->ndims; d++) {
        hpf_index count = share->span[d].count;
        if (blocking->skew && d == blocking->skewed)
            count += blocking->skew * (share->span[blocking->skewed_by].count - 1);
        blocks.along[d] = hpfi_ceil_div(count, blocking->extent[d]);
        blocks.count *= blocks.along[d];
    }
    return blocks;
}

static bool descends(const hpfi_blocking *blocking, hpfi_direction direction, int d)
{
    return blocking->order[d] == (direction == HPFI_FORWARD ? HPF_DESCENDING : HPF_ASCENDING);
}

/* How many of a share's indices run before one. */
static hpf_index position_of(const hpfi_blocking *blocking, const hpfi_blocks *blocks,
                             hpfi_direction direction, int d, hpf_index index)
{
    const hpfi_span all = blocks->share.span[d];
    return descends(blocking, direction, d) ? hpfi_span_last(all) - index : index - all.first;
}

/* A skewed block's indices in its layers from one position to another along `skewed_by`. */
static hpfi_span skewed_span(const hpfi_block *block, hpf_index first_layer, hpf_index last_layer)
{
    const hpfi_blocking *blocking = block->blocking;
    const hpfi_span all = block->among->share.span[blocking->skewed];
    const hpf_index extent = blocking->extent[blocking->skewed];
    const hpf_index from = block->number * extent - blocking->skew * last_layer;
    const hpf_index to = (block->number + 1) * extent - 1 - blocking->skew * first_layer;

    return descends(blocking, block->direction, blocking->skewed)
               ? hpfi_span_clip(all, hpfi_span_last(all) - to, hpfi_span_last(all) - from)
               : hpfi_span_clip(all, all.first + from, all.first + to);
}

static hpfi_cells cells_at(const hpfi_blocking *blocking, const hpfi_blocks *blocks,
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

hpfi_block hpfi_block_at(const hpfi_blocking *blocking, const hpfi_blocks *blocks,
                         hpfi_direction direction, hpf_index number)
{
    hpfi_block block = {blocking, blocks, direction, number, blocks->share};

    if (blocking->skew)
        block.cells.span[blocking->skewed] =
            skewed_span(&block, 0, blocks->share.span[blocking->skewed_by].count - 1);
    else
        block.cells = cells_at(blocking, blocks, direction, number);
    return block;
}

static hpf_index last_position(const hpfi_blocking *blocking, const hpfi_blocks *blocks,
                               hpfi_direction direction, const hpfi_cells *box, int d)
{
    return hpfi_max(position_of(blocking, blocks, direction, d, box->span[d].first),
                    position_of(blocking, blocks, direction, d, hpfi_span_last(box->span[d])));
}

hpf_index hpfi_last_block_in(const hpfi_blocking *blocking, const hpfi_blocks *blocks,
                             hpfi_direction direction, const hpfi_cells *box)
{
    hpfi_cells common = blocks->share;
    hpf_index number = 0;

    if (!hpfi_cells_clip(&common, blocking->ndims, box))
        return -1;
    if (blocking->skew)
        return (last_position(blocking, blocks, direction, &common, blocking->skewed) +
                last_position(blocking, blocks, direction, &common, blocking->skewed_by) *
                    blocking->skew) /
               blocking->extent[blocking->skewed];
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

hpfi_cells hpfi_block_share(const hpfi_block *block, int thread, int threads)
{
    const hpfi_blocking *blocking = block->blocking;
    const int d = blocking->thread_dim;
    const int part = descends(blocking, block->direction, d) ? threads - 1 - thread : thread;
    const hpfi_span all = block->cells.span[d];
    const hpf_index full = hpfi_min(blocking->extent[d], block->among->share.span[d].count);
    const hpf_index start = hpfi_min(hpfi_share_start(full, part, threads), all.count);
    const hpf_index end = hpfi_min(hpfi_share_start(full, part + 1, threads), all.count);
    hpfi_cells share = block->cells;

    share.span[d] = hpfi_span_slice(all, start, end - start);
    return share;
}

static int dimension_along(const int follows[], int dim)
{
    int d = follows ? 0 : dim;

    while (follows && follows[d] != dim)
        d++;
    return d;
}

hpf_index hpfi_slice_count(const hpfi_block *block, const hpfi_cells *box, const int follows[])
{
    const hpfi_blocking *blocking = block->blocking;
    return blocking->skew ? box->span[dimension_along(follows, blocking->skewed_by)].count : 1;
}

hpfi_cells hpfi_block_slice(const hpfi_block *block, const hpfi_cells *box, const int follows[],
                            hpf_index slice)
{
    const hpfi_blocking *blocking = block->blocking;
    hpfi_cells cells = *box;

    if (!blocking->skew)
        return cells;
    hpfi_span *layers = &cells.span[dimension_along(follows, blocking->skewed_by)];
    hpfi_span *skewed = &cells.span[dimension_along(follows, blocking->skewed)];
    const bool down = descends(blocking, block->direction, blocking->skewed_by);

    *layers = hpfi_span_slice(*layers, down ? layers->count - 1 - slice : slice, 1);
    const hpf_index layer =
        position_of(blocking, block->among, block->direction, blocking->skewed_by, layers->first);
    *skewed = hpfi_span_intersect(*skewed, skewed_span(block, layer, layer));
    return cells;
}
