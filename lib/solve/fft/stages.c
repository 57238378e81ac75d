/* Planning the stages. */
#include "solve/fft/stages.h"

/* Past this many peers, chunks grow so that messages do not shrink. */
enum { MANY_PEERS = 64, MOST_CHUNKS = 256 };

hpf_index hpfs_chunk_bytes = 8 << 20;

static unsigned transformed_dims(const hpf_fft *fft)
{
    unsigned dims = 0;

    for (int d = 0; d < fft->frame.site.layout.ndims; d++)
        dims |= (unsigned)(fft->options.kind[d] != HPF_NO_TRANSFORM) << d;
    return dims;
}

/* The fastest of the set of bits `dims`, or of those in it that are whole; or -1. */
static int fastest_of(const hpf_fft *fft, unsigned dims, const hpfs_layout *whole_in)
{
    for (int i = 0; i < fft->frame.site.layout.ndims; i++) {
        const int d = fft->frame.by_speed[i];
        if (dims >> d & 1 && (!whole_in || whole_in->parts[d] == 1))
            return d;
    }
    return -1;
}

/* The caller's own layout will do if a first transform can be made on it. */
static bool choose_first_layout(hpf_fft *fft)
{
    hpfs_frame *frame = &fft->frame;
    hpfs_layout *layout = &frame->site.layout;
    const unsigned first = fft->halved >= 0 ? 1U << fft->halved : transformed_dims(fft);
    unsigned others = (1U << layout->ndims) - 1;

    if (frame->regular && (!first || fastest_of(fft, first, layout) >= 0))
        return true;
    if (first)
        others &= ~(1U << fastest_of(fft, first, NULL));
    hpfs_layout_reset(layout);
    hpfs_layout_spread(layout, others, frame->by_speed, hpf_context_size(frame->context),
                       hpf_context_rank(frame->context));
    return false;
}

/* Add the passes along the pending dimensions that are whole. */
static hpf_status plan_passes(hpf_fft *fft, hpfs_stage *stage, unsigned *pending)
{
    for (;;) {
        const bool halves = fft->halved >= 0 && *pending >> fft->halved & 1;
        const int d = halves ? fft->halved : fastest_of(fft, *pending, &stage->site.layout);
        if (d < 0)
            break;
        *pending &= ~(1U << d);
        HPFS_PASS(hpfs_transforms_add(&stage->transforms, d, fft->options.kind[d],
                                      hpfs_extent(fft->frame.site.layout.bounds[d]), halves));
    }
    return hpfs_transforms_plan(&stage->transforms, fft->frame.backend, stage->site.type,
                                transformed_dims(fft), fft->options.estimate);
}

/* The count must divide the blocks of the dimension, so that a chunk's own blocks are even. */
static hpf_index count_chunks(const hpf_fft *fft, const hpfs_stage *stage, int peers)
{
    const hpfs_layout *layout = &stage->site.layout;
    const int dim = stage->chunk_dim;
    const hpf_index block = hpfs_divide_up(hpfs_extent(layout->bounds[dim]), layout->parts[dim]);
    hpf_index bytes = hpfs_size(stage->site.type);

    if (stage->site.memory == HPF_DEVICE || dim == fft->frame.by_speed[0])
        return 1;
    for (int d = 0; d < layout->ndims; d++)
        bytes *= hpfs_divide_up(hpfs_extent(layout->bounds[d]), layout->parts[d]);
    const hpf_index aim = hpfs_chunk_bytes * hpfs_divide_up(peers, MANY_PEERS);
    const hpf_index wanted = hpfs_least(hpfs_most(bytes / aim, 1), MOST_CHUNKS);
    for (hpf_index chunks = hpfs_least(wanted, block); chunks <= MOST_CHUNKS; chunks++)
        if (block % chunks == 0 && chunks <= 16 * wanted)
            return chunks;
    return 1;
}

/* Make one more dimension whole, by dividing those that are done with among its ranks. */
static void plan_exchange(hpf_fft *fft, hpfs_stage *stage, unsigned pending)
{
    hpfs_layout *layout = &stage->site.layout;
    const int d = fastest_of(fft, pending, NULL), parts = layout->parts[d],
              place = layout->place[d];

    layout->parts[d] = 1;
    layout->place[d] = 0;
    layout->mine[d] = layout->bounds[d];
    stage->chunk_dim = hpfs_layout_spread(layout, ~pending & ((1U << layout->ndims) - 1),
                                          fft->frame.by_speed, parts, place);
    stage->chunks = count_chunks(fft, stage, parts);
}

static void plan_buffer(hpfs_stage *stage)
{
    const int dim = stage->chunk_dim;
    hpfs_layout *layout = &stage->buffer.layout;

    stage->buffer = stage->site;
    const int parts = layout->parts[dim], place = layout->place[dim];
    const hpf_index block = hpfs_divide_up(hpfs_extent(layout->bounds[dim]), parts);
    layout->bounds[dim].hi = layout->bounds[dim].lo + block / stage->chunks * parts - 1;
    layout->parts[dim] = 1;
    layout->place[dim] = 0;
    hpfs_layout_divide(layout, dim, parts, place, false);
}

hpf_status hpfs_stages_plan(hpf_fft *fft, bool *in_place)
{
    unsigned pending = transformed_dims(fft), fourier = 0;
    hpfs_stage *stage = fft->stage;

    for (int d = 0; d < fft->frame.site.layout.ndims; d++)
        fourier |= (unsigned)(fft->options.kind[d] == HPF_FOURIER) << d;
    fft->halved = hpfs_is_complex(fft->frame.site.type) ? -1 : fastest_of(fft, fourier, NULL);
    *in_place = choose_first_layout(fft);
    *stage = (hpfs_stage){.site = fft->frame.site, .chunks = 1};
    stage->site.padded = true;
    if (fft->halved >= 0) {
        hpf_bounds *modes = &stage->site.layout.bounds[fft->halved];
        modes->hi = modes->lo + hpfs_extent(*modes) / 2;
        stage->site.layout.mine[fft->halved] = *modes;
        stage->site.type = hpfs_complex_of(stage->site.type);
    }
    fft->stages = 1;
    HPFS_PASS(plan_passes(fft, stage, &pending));
    while (pending) {
        stage = &fft->stage[fft->stages++];
        stage->site = stage[-1].site;
        plan_exchange(fft, stage, pending);
        HPFS_PASS(plan_passes(fft, stage, &pending));
    }
    if (fft->stages > 1)
        plan_buffer(stage);
    return HPF_SUCCESS;
}

hpf_status hpfs_stages_map(hpf_fft *fft, const hpf_array *like, bool in_place)
{
    hpf_context *context = fft->frame.context;

    fft->home = fft->frame.site;
    HPFS_PASS(hpfs_site_map(&fft->frame.site, context, in_place ? like : NULL));
    for (int s = 0; s < fft->stages; s++)
        HPFS_PASS(hpfs_site_map(&fft->stage[s].site, context,
                                s == 0 && in_place && fft->halved < 0 ? like : NULL));
    if (fft->stages > 1)
        HPFS_PASS(hpfs_site_map(&fft->stage[fft->stages - 1].buffer, context, NULL));
    if (!fft->options.transposed && fft->halved < 0)
        HPFS_PASS(hpfs_site_map(&fft->home, context, like));
    return HPF_SUCCESS;
}

void hpfs_stages_free(hpf_fft *fft)
{
    for (int s = 0; s < fft->stages; s++) {
        hpfs_transforms_free(&fft->stage[s].transforms, fft->frame.backend);
        hpfs_site_free(&fft->stage[s].site);
        hpfs_site_free(&fft->stage[s].buffer);
    }
    hpfs_site_free(&fft->home);
}
