/* Moving an array in slabs, whose old pages are given back as the new ones fill. */
#include "ops/move/remap_capped.h"

#include "array/layout.h"
#include "comm/collective.h"
#include "comm/shm/pages.h"
#include "plan/plan.h"
#include "schedule/move.h"

#include <inttypes.h>

/* Each costs the commit of a plan. */
enum { MOST_SLABS = 1 << 14 };

static const hpfi_dim *cut_dim(const hpfi_slabs *slabs, hpfi_endpoint side)
{
    return &slabs->array[side]->map->dim[slabs->dim];
}

static hpf_index segments(const hpfi_slabs *slabs)
{
    return slabs->cuts.count - 1;
}

/* The global index at which a slab begins in a segment. */
static hpf_index slab_start(const hpfi_slabs *slabs, hpf_index segment, hpf_index slab)
{
    const hpf_index *cut = slabs->cuts.value + segment;
    return cut_dim(slabs, HPFI_TO)->lo + cut[0] +
           (hpf_index)((hpfi_wide)(cut[1] - cut[0]) * slab / slabs->count);
}

/* The same as a local index. */
static hpf_index local_start(const hpfi_slabs *slabs, hpfi_endpoint side, hpf_index segment,
                             hpf_index slab)
{
    const hpfi_place *place = &slabs->array[side]->place;

    if (!place->holds)
        return 0;
    return hpfi_dim_below(cut_dim(slabs, side), place->part[slabs->dim],
                          slab_start(slabs, segment, slab));
}

/* Consecutive local indices lie together in memory once for each index of the slower dimensions. */
static hpf_index rows_of(const hpf_array *array, int dim)
{
    hpf_index rows = array->storage.memory != NULL;

    for (int p = array->view.ndims - 1; hpfi_array_dim_by_speed(array, p) != dim; p--)
        rows *= array->view.count[hpfi_array_dim_by_speed(array, p)];
    return rows;
}

static char *address_in_row(const hpf_array *array, int dim, hpf_index row, hpf_index local)
{
    const hpf_view *view = &array->view;
    hpf_index cells = (view->shadow[dim].lo + local) * view->stride[dim];

    for (int p = view->ndims - 1, d; (d = hpfi_array_dim_by_speed(array, p)) != dim; p--) {
        cells += (view->shadow[d].lo + row % view->count[d]) * view->stride[d];
        row /= view->count[d];
    }
    return (char *)view->base + cells * (hpf_index)array->element.size;
}

static hpf_index slab_bytes(const hpfi_slabs *slabs, hpfi_endpoint side, hpf_index slab)
{
    const hpf_array *array = slabs->array[side];
    hpf_index indices = 0;

    for (hpf_index g = 0; g < segments(slabs); g++)
        indices += local_start(slabs, side, g, slab + 1) - local_start(slabs, side, g, slab);
    return indices * rows_of(array, slabs->dim) * array->view.stride[slabs->dim] *
           (hpf_index)array->element.size;
}

/* The pages that are only partly in use: both ends of each stretch, and an inbox for each peer. */
static hpf_index slack_bytes(const hpfi_slabs *slabs)
{
    hpf_index pages = slabs->array[HPFI_TO]->group->node_size;

    for (hpfi_endpoint side = HPFI_TO; side <= HPFI_FROM; side++)
        for (hpf_index g = 0; g < segments(slabs); g++)
            if (local_start(slabs, side, g, 0) < local_start(slabs, side, g, slabs->count))
                pages += 2 * rows_of(slabs->array[side], slabs->dim);
    return pages * (hpf_index)hpfi_whole_pages(1);
}

/* The most that this rank would hold beyond the larger array. At worst, what it receives has two
 * slots in a mailbox, and what it sends a buffer for each copy of the target. */
static hpf_index extra_bytes(const hpfi_slabs *slabs)
{
    const hpf_index new_bytes = (hpf_index)slabs->array[HPFI_TO]->storage.bytes;
    const hpf_index old_bytes = (hpf_index)slabs->array[HPFI_FROM]->storage.bytes;
    hpf_index filled = 0, left = old_bytes, peak = 0;

    for (hpf_index slab = 0; slab < slabs->count; slab++) {
        const hpf_index in = slab_bytes(slabs, HPFI_TO, slab);
        const hpf_index out = slab_bytes(slabs, HPFI_FROM, slab);
        filled += in;
        peak = hpfi_max(peak, filled + left + 2 * in + out * slabs->array[HPFI_TO]->map->copies);
        left -= out;
    }
    return hpfi_max(peak, new_bytes + left) + slack_bytes(slabs) - hpfi_max(new_bytes, old_bytes);
}

static hpf_status cut(hpfi_slabs *slabs)
{
    const hpfi_dim *dims[] = {cut_dim(slabs, HPFI_TO), cut_dim(slabs, HPFI_FROM)};
    hpf_index *cuts = NULL, count = 2;

    hpfi_slabs_free(slabs);
    HPFI_PASS(HPFI_ALLOC(cuts, 2 + dims[0]->parts + dims[1]->parts));
    cuts[1] = dims[0]->extent;
    for (int side = 0; side < 2; side++)
        for (int p = 0; dims[side]->contiguous && p < dims[side]->parts; p++)
            cuts[count++] = hpfi_dim_first(dims[side], p) - dims[side]->lo;
    const hpf_status status = hpfi_renumber(cuts, count, &slabs->cuts);
    free(cuts);
    return status;
}

hpf_status hpfi_slabs_choose(hpf_array *dst, hpf_array *src, size_t cap, hpfi_slabs *slabs)
{
    hpf_index least = INT64_MAX;

    *slabs = (hpfi_slabs){.array = {dst, src}};
    for (int p = src->view.ndims - 1; p >= 0; p--) {
        slabs->dim = hpfi_array_dim_by_speed(src, p);
        HPFI_PASS(hpfi_agree(src->group, cut(slabs)));
        const hpf_index most = hpfi_min(2 * cut_dim(slabs, HPFI_TO)->extent + 1, MOST_SLABS);
        for (slabs->count = 1; slabs->count <= most; slabs->count *= 2) {
            hpf_index extra = extra_bytes(slabs);
            HPFI_PASS(hpfi_allreduce_max(src->group, &extra));
            if ((size_t)extra <= cap)
                return HPF_SUCCESS;
            least = hpfi_min(least, extra);
        }
    }
    return HPFI_FAIL(HPF_ERR_LIMIT,
                     "no slab of %s fits the memory cap of %zu bytes; it needs %" PRId64,
                     src->label, cap, least);
}

void hpfi_slabs_free(hpfi_slabs *slabs)
{
    free(slabs->cuts.value);
    slabs->cuts = (hpfi_distinct){0};
}

static hpf_status take_pages(const hpfi_slabs *slabs, hpfi_endpoint side, hpf_index slab)
{
    const hpf_array *array = slabs->array[side];

    for (hpf_index g = 0; g < segments(slabs); g++) {
        const hpf_index begin = local_start(slabs, side, g, slab);
        const hpf_index end = local_start(slabs, side, g, slab + 1);
        for (hpf_index row = 0; begin < end && row < rows_of(array, slabs->dim); row++)
            HPFI_PASS(hpfi_storage_back(array->group, &array->storage,
                                        address_in_row(array, slabs->dim, row, begin),
                                        address_in_row(array, slabs->dim, row, end)));
    }
    return HPF_SUCCESS;
}

/* Of the slabs from `first` up to `last`. */
static void give_pages(const hpfi_slabs *slabs, hpfi_endpoint side, hpf_index first, hpf_index last)
{
    const hpf_array *array = slabs->array[side];

    for (hpf_index g = 0; g < segments(slabs); g++) {
        const hpf_index begin = local_start(slabs, side, g, first);
        const hpf_index end = local_start(slabs, side, g, last);
        for (hpf_index row = 0; begin < end && row < rows_of(array, slabs->dim); row++)
            hpfi_storage_drain(&array->storage, address_in_row(array, slabs->dim, row, begin),
                               address_in_row(array, slabs->dim, row, end));
    }
}

static hpf_status add_slab(hpf_plan *plan, const hpfi_slabs *slabs, hpfi_endpoint to,
                           hpf_index slab)
{
    hpf_array *dst = slabs->array[to];
    const hpf_array *src = slabs->array[hpfi_other_endpoint(to)];
    hpfi_move move = hpfi_move_whole(dst->map, src->map);
    hpfi_schedule *schedule = NULL;
    hpf_status status;

    HPFI_TRY(hpfi_schedule_create(dst->map, src->map, dst->group->rank, &schedule));
    for (hpf_index g = 0; g < segments(slabs); g++) {
        move.span[HPFI_TO][slabs->dim] = move.span[HPFI_FROM][slabs->dim] =
            hpfi_span_between(slab_start(slabs, g, slab), slab_start(slabs, g, slab + 1) - 1);
        HPFI_TRY(hpfi_schedule_add_move(schedule, &move));
    }
    HPFI_TRY(hpfi_schedule_finish(schedule));
    status = hpfi_plan_add(plan, schedule, dst, src, HPF_COPY);
done:
    hpfi_schedule_release(&schedule);
    return status;
}

static hpf_status move_slab(const hpfi_slabs *slabs, hpfi_endpoint to, hpf_index slab)
{
    hpfi_runtime *runtime = hpfi_runtime_of(slabs->array[to]);
    hpf_plan *plan = NULL;
    hpf_status status = take_pages(slabs, to, slab);

    HPFI_TRY(hpfi_agree(&runtime->group,
                        status == HPF_SUCCESS ? hpfi_plan_create(runtime, &plan) : status));
    HPFI_TRY(hpfi_plan_commit(plan, add_slab(plan, slabs, to, slab)));
    status = hpfi_plan_run(plan);
done:
    hpfi_plan_destroy(&plan);
    return status;
}

hpf_status hpfi_slabs_advance(hpfi_slabs *slabs)
{
    HPFI_PASS(move_slab(slabs, HPFI_TO, slabs->moved));
    give_pages(slabs, HPFI_FROM, 0, ++slabs->moved);
    return HPF_SUCCESS;
}

hpf_status hpfi_slabs_undo(hpfi_slabs *slabs)
{
    while (slabs->moved > 0) {
        give_pages(slabs, HPFI_TO, slabs->moved, slabs->count);
        HPFI_PASS(move_slab(slabs, HPFI_FROM, slabs->moved - 1));
        slabs->moved--;
    }
    return HPF_SUCCESS;
}
