/* Running the stages. */
#include "solve/fft/stages.h"

typedef struct {
    hpf_index number;
    hpf_range section[HPF_MAX_DIMS], in_buffer[HPF_MAX_DIMS];
    hpf_index count; /* of this rank's indices in it */
} chunk;

static chunk chunk_of(const hpfs_stage *stage, hpf_index number)
{
    const int dim = stage->chunk_dim;
    const hpfs_layout *layout = &stage->site.layout;
    const hpf_bounds all = layout->bounds[dim];
    chunk c = {.number = number};

    for (int d = 0; d < layout->ndims; d++)
        c.section[d] = c.in_buffer[d] = (hpf_range)HPF_ALL;
    c.section[dim] = (hpf_range){all.lo + number, all.hi, stage->chunks};
    c.in_buffer[dim] = (hpf_range){
        all.lo, all.lo + hpfs_divide_up(hpfs_extent(all) - number, stage->chunks) - 1, 1};
    c.count = hpfs_divide_up(hpfs_extent(layout->mine[dim]) - number, stage->chunks);
    return c;
}

/* This rank's share of a chunk, in the buffer or in an array on the stage's map. */
static hpfs_block share_of(const hpfs_stage *stage, const chunk *c, const hpf_array *array)
{
    const bool is_buffer = array == stage->buffer.work;
    hpfs_block block = hpfs_block_slice(hpfs_block_of(array), stage->chunk_dim,
                                        is_buffer ? 0 : c->number, c->count);

    block.stride[stage->chunk_dim] *= is_buffer ? 1 : stage->chunks;
    return block;
}

static const hpf_range *section_of(const hpfs_stage *stage, const chunk *c, const hpf_array *array)
{
    return array == stage->buffer.work ? c->in_buffer : c->section;
}

static hpf_status move(const hpfs_stage *stage, const chunk *c, hpf_array *to,
                       const hpf_array *from)
{
    return hpf_assign(to, section_of(stage, c, to), from, section_of(stage, c, from));
}

/* A NaN or an infinity reaches the first mode of every transform that it enters. */
static void inspect(const hpf_fft *fft, hpfs_block block)
{
    for (int d = 0; d < block.ndims; d++)
        if (fft->options.kind[d] != HPF_NO_TRANSFORM)
            block = hpfs_block_slice(block, d, 0, 1);
    fft->frame.backend->inspect(fft->frame.backend, &block);
}

/* Choose an array on each stage's map for the values between the field's and the spectrum's, or the
 * buffer for the last. The `spare` ones may be overwritten, and may be NULL. */
static hpf_status choose_arrays(hpf_fft *fft, hpf_array *const spare[2], hpf_array *array[])
{
    const int last = fft->stages - 1;

    for (int s = 0; s <= last; s++) {
        hpfs_site *site = s > 0 && s == last ? &fft->stage[s].buffer : &fft->stage[s].site;
        array[s] = NULL;
        if ((s == 0 || s == last) && hpfs_site_holds(&fft->stage[s].site, spare[0]))
            array[s] = spare[0];
        else if (s == 0 && hpfs_site_holds(site, spare[1]))
            array[s] = spare[1];
        /* Chunks are disjoint, but a stage between these two would still be reading. */
        if (s > 0 && array[s] == array[0])
            array[s] = NULL;
        if (!array[s]) {
            HPFS_PASS(hpfs_site_need_work(site));
            array[s] = site->work;
        }
    }
    return HPF_SUCCESS;
}

static hpf_status run_forward(hpf_fft *fft, hpf_array *spectrum, const hpf_array *field,
                              hpf_array *const array[])
{
    hpfs_backend *backend = fft->frame.backend;
    const int last = fft->stages - 1;
    const hpfs_block from = hpfs_block_of(field), first = hpfs_block_of(array[0]);

    backend->transform(backend, &fft->stage[0].transforms.forward, &first, &first, &from, NULL);
    if (last == 0)
        inspect(fft, first);
    HPFS_PASS(hpfs_deliver(last == 0 ? spectrum : array[0], array[0]));
    for (int s = 1; s <= last; s++) {
        hpfs_stage *stage = &fft->stage[s];
        for (hpf_index number = 0; number < stage->chunks; number++) {
            const chunk c = chunk_of(stage, number);
            HPFS_PASS(move(stage, &c, array[s], array[s - 1]));
            const hpfs_block block = share_of(stage, &c, array[s]);
            backend->transform(backend, &stage->transforms.forward, &block, &block, &block, NULL);
            hpf_array_stored(array[s]);
            if (s == last)
                inspect(fft, block);
            if (s == last && array[s] != spectrum)
                HPFS_PASS(move(stage, &c, spectrum, array[s]));
        }
    }
    return hpfs_frame_verdict(&fft->frame, "hpf_fft_forward",
                              "the field has a value that is not finite, or its sum overflows");
}

hpf_status hpfs_stages_forward(hpf_fft *fft, hpf_array *spectrum, hpf_array *field)
{
    hpf_array *from = NULL, *array[HPF_MAX_DIMS] = {NULL};

    HPFS_PASS(hpfs_site_take(&fft->frame.site, field, true, spectrum, &from));
    hpf_array *const spare[] = {spectrum, from != field || fft->options.overwrite ? from : NULL};
    HPFS_PASS(choose_arrays(fft, spare, array));
    return hpfs_irreversible(run_forward(fft, spectrum, from, array));
}

/* The factors of this rank's share of a chunk of the last stage. */
static hpfs_filter filter_of(const hpfs_stage *stage, hpf_index number, const hpf_fft_filter *given)
{
    const hpfs_layout *layout = &stage->site.layout;
    hpfs_filter filter = {.scale = given->scale == 0 ? 1 : given->scale};

    for (int d = 0; d < layout->ndims; d++) {
        const hpf_index first =
            layout->mine[d].lo - layout->bounds[d].lo + (d == stage->chunk_dim ? number : 0);
        filter.step[d] = d == stage->chunk_dim ? stage->chunks : 1;
        if (given->factor[d] && first < hpfs_extent(layout->bounds[d]))
            filter.factor[d] = given->factor[d] + first;
    }
    return filter;
}

static hpf_status run_backward(hpf_fft *fft, hpf_array *field, hpf_array *target,
                               const hpf_array *spectrum, const hpf_fft_filter *given,
                               hpf_array *const array[])
{
    hpfs_backend *backend = fft->frame.backend;
    const int last = fft->stages - 1;
    const bool at_home = hpfs_site_holds(&fft->stage[last].site, spectrum);

    for (int s = last; s >= 0; s--) {
        hpfs_stage *stage = &fft->stage[s];
        for (hpf_index number = 0; number < stage->chunks; number++) {
            const chunk c = chunk_of(stage, number);
            const hpfs_filter filter =
                filter_of(stage, number, given ? given : &(hpf_fft_filter){0});
            if (s == last && !at_home)
                HPFS_PASS(move(stage, &c, array[s], spectrum));
            const hpfs_block between = share_of(stage, &c, array[s]);
            const hpfs_block from = s == last && at_home ? share_of(stage, &c, spectrum) : between;
            const hpfs_block to = s == 0 ? hpfs_block_of(target) : between;
            backend->transform(backend, &stage->transforms.backward, &to, &between, &from,
                               s == last && given ? &filter : NULL);
            hpf_array_stored(array[s]);
            if (s > 0)
                HPFS_PASS(move(stage, &c, array[s - 1], array[s]));
        }
    }
    inspect(fft, hpfs_block_of(target));
    HPFS_PASS(hpfs_deliver(field, target));
    return hpfs_frame_verdict(&fft->frame, "hpf_fft_backward",
                              "a mode or its factor is not finite, or their sum overflows");
}

hpf_status hpfs_stages_backward(hpf_fft *fft, hpf_array *field, const hpf_array *spectrum,
                                const hpf_fft_filter *filter)
{
    hpf_array *target = NULL, *array[HPF_MAX_DIMS] = {NULL};

    HPFS_PASS(hpfs_site_take(&fft->frame.site, field, false, spectrum, &target));
    HPFS_PASS(choose_arrays(fft, (hpf_array *const[]){NULL, target}, array));
    return hpfs_irreversible(run_backward(fft, field, target, spectrum, filter, array));
}
