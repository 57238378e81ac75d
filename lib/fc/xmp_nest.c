/* Running a nest on this node alone, on its threads. Nothing is exchanged: the body reads whatever
 * the shadows hold, and the variables that it changes stay this node's own. */
#include "fc/nest.h"
#include "fc/storage.h"
#include "fc/xmp_part.h"

static hpf_bounds limits[HPF_MAX_DIMS];

void hpffi_nest_unlimit(void)
{
    for (int l = 0; l < HPF_MAX_DIMS; l++)
        limits[l] = (hpf_bounds){INT64_MIN, INT64_MAX};
}

void hpffi_nest_limit(hpffi_nest *nest, int l, hpf_range range)
{
    hpffi_loop *loop = &nest->loop[l];

    limits[l] = (hpf_bounds){range.lo, range.hi};
    if (loop->step != 0) {
        loop->lo = range.lo;
        loop->hi = range.hi;
    }
}

/* A loop whose body finds its own bounds stays within those of the home's dimension. */
static hpf_bounds widest_range(const hpffi_nest *nest, int l)
{
    const hpffi_use *home = &nest->use[0];
    hpf_bounds range = {0, -1};

    for (int d = 0; home->array && d < home->rank; d++) {
        const hpffi_subscript *s = &home->subscript[d];
        if (s->follows != l + 1)
            continue;
        const hpf_bounds all = home->array->bounds[d], stored = home->array->part->stored[d];
        const hpf_index lo = (hpffi_min(all.lo, stored.lo) - s->base - s->offsets.hi) / s->factor;
        const hpf_index hi = (hpffi_max(all.hi, stored.hi) - s->base - s->offsets.lo) / s->factor;
        range = (hpf_bounds){hpffi_min(lo, hi), hpffi_max(lo, hi)};
    }
    return (hpf_bounds){hpffi_max(range.lo, limits[l].lo), hpffi_min(range.hi, limits[l].hi)};
}

static hpf_box box_of(hpffi_nest *nest)
{
    hpf_box box = {.ndims = nest->loops, .fields = nest->uses, .argument = nest};

    for (int l = 0; l < nest->loops; l++) {
        hpffi_loop *loop = &nest->loop[l];
        const hpf_index last = loop->step ? loop->lo + (hpffi_trips(loop) - 1) * loop->step : 0;
        const hpf_bounds range =
            loop->step ? (hpf_bounds){hpffi_min(loop->lo, last), hpffi_max(loop->lo, last)}
                       : widest_range(nest, l);
        loop->dim = l;
        loop->factor = 1;
        loop->offset = 0;
        box.lo[l] = range.lo;
        box.hi[l] = range.hi;
    }
    return box;
}

static hpf_field field_of(const hpffi_nest *nest, const hpffi_use *use, const hpf_box *box)
{
    hpffi_array *array = use->array;
    hpf_index stride = 1;
    hpf_field field = {
        .base = hpffi_stage_part(nest->name, array, nest->on_device, use->mode & HPFF_STORES),
        .element_size = array->variable.size,
        .ndims = array->ndims};

    for (int d = 0; d < array->ndims; d++) {
        const hpffi_subscript *s = &use->subscript[d];
        const hpf_index ends[2] = {s->follows > 0 ? s->factor * box->lo[s->follows - 1] : 0,
                                   s->follows > 0 ? s->factor * box->hi[s->follows - 1] : 0};
        hpffi_require(nest->name, array, d,
                      s->follows == HPFF_ANY_INDEX
                          ? array->bounds[d]
                          : (hpf_bounds){hpffi_min(ends[0], ends[1]) + s->base + s->offsets.lo,
                                         hpffi_max(ends[0], ends[1]) + s->base + s->offsets.hi});
        field.stored[d] = array->part->stored[d];
        field.stride[d] = stride;
        stride *= hpffi_max(hpffi_extent(field.stored[d]), 1);
    }
    return field;
}

/* Threads share the outermost loop. */
static void run_share(const hpffi_nest *nest, hpf_box box, int thread)
{
    const hpffi_loop *outer = &nest->loop[0];

    box.thread = thread;
    if (nest->node_threads > 1) {
        const hpf_index trips = hpffi_trips(outer);
        const hpf_index first = outer->lo + trips * thread / nest->node_threads * outer->step;
        const hpf_index last =
            outer->lo + (trips * (thread + 1) / nest->node_threads - 1) * outer->step;
        box.lo[0] = hpffi_min(first, last);
        box.hi[0] = hpffi_max(first, last);
    }
    hpffi_nest_kernel(&box);
}

void hpffi_nest_run_on_node(hpffi_nest *nest)
{
    hpf_field fields[HPFF_MOST_USES];
    hpf_box box = box_of(nest);

    for (int l = 0; l < nest->loops; l++)
        if (box.hi[l] < box.lo[l])
            return;
    hpffi_check(hpf_profile_begin(hpffi_context(), nest->name));
    for (int u = 0; u < nest->uses; u++) {
        nest->use[u].field = u;
        if (nest->use[u].array)
            fields[u] = field_of(nest, &nest->use[u], &box);
    }
    box.field = fields;
    if (nest->on_device && hpffi_storage_has_gpu())
        hpffi_check(hpf_device_wait(hpffi_context()));
    else if (!nest->one_thread && nest->loop[0].step != 0)
        nest->node_threads =
            (int)hpffi_min(hpf_context_threads(hpffi_context()), hpffi_trips(&nest->loop[0]));
    hpffi_results_begin(nest);
#pragma omp parallel for num_threads(nest->node_threads) if (nest->node_threads > 1)
    for (int thread = 0; thread < nest->node_threads; thread++)
        run_share(nest, box, thread);
    hpffi_results_end(nest);
    /* Other names may reach memory that a part has borrowed, so that keeps the values. */
    for (const hpffi_use *use = nest->use; use < nest->use + nest->uses; use++)
        if (use->array && !use->array->part->owns_memory)
            hpffi_stage_part(nest->name, use->array, false, true);
    hpffi_check(hpf_profile_end(hpffi_context()));
}
