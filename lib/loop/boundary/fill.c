/* Turning wanted boundary cells into local steps that fill them, and running those. */
#include "loop/boundary/fill.h"

#include "base/threads.h"
#include "comm/profile/record.h"
#include "device/device.h"
#include "loop/boundary/fold.h"
#include "loop/check/boundary.h"

#include <inttypes.h>
#include <omp.h>
#include <string.h>

enum { CELLS_WORTH_THREADS = 8192 };

typedef struct {
    hpf_array *array;
    const hpfi_cells *stored;
    int dim, component;
    hpfi_vector sources; /* what takes the place of this dimension's boundary cells */
    hpfi_vector *fills;
} resolver;

static bool is_stored(const hpfi_cells *stored, int dim, hpf_index index)
{
    return hpfi_span_inside(hpfi_span_between(index, index), stored->span[dim]);
}

static hpf_status resolve_computed(resolver *r, hpfi_cells outside, int side)
{
    const hpfi_dim *dim = &r->array->map->dim[r->dim];
    const hpf_index depth =
        hpfi_min(hpfi_rule_of(r->array, r->dim, side, r->component)->depth, dim->extent);
    const hpfi_fill fill = {r->array,
                            outside,
                            r->dim,
                            {.kind = HPFI_LAYER_COMPUTED, .side = side, .component = r->component}};

    outside.span[r->dim] = (hpfi_span){side ? dim->lo + dim->extent - depth : dim->lo, depth, 1};
    if (depth > 0 && !hpfi_span_inside(outside.span[r->dim], r->stored->span[r->dim]))
        return HPFI_FAIL(HPF_ERR_SHAPE,
                         "the boundary kernel in the %s dimension of %s reads %" PRId64
                         " elements deep, past the shadow of a rank that needs its cells",
                         hpfi_ordinal(r->dim), r->array->label, depth);
    HPFI_PASS(hpfi_region_add(&r->sources, r->array->map->ndims, &outside));
    return HPFI_PUSH(r->fills, &fill);
}

static hpf_status resolve_layer(resolver *r, hpfi_cells outside, hpf_index index)
{
    outside.span[r->dim] = hpfi_span_between(index, index);
    hpfi_fill fill = {r->array, outside, r->dim,
                      hpfi_layer_at(r->array, r->dim, r->component, index)};

    if (fill.layer.kind != HPFI_LAYER_COPIED && fill.layer.kind != HPFI_LAYER_CONSTANT)
        return HPFI_FAIL(HPF_ERR_SHAPE,
                         "the mirror image of index %" PRId64 " in the %s dimension of %s lies "
                         "beyond the other bound, whose rule is not a mirror, edge or constant",
                         index, hpfi_ordinal(r->dim), r->array->label);
    if (fill.layer.kind == HPFI_LAYER_COPIED) {
        if (!is_stored(r->stored, r->dim, fill.layer.source))
            fill.layer.source = index;
        outside.span[r->dim].first = fill.layer.source;
        HPFI_PASS(HPFI_PUSH(&r->sources, &outside));
    }
    return HPFI_PUSH(r->fills, &fill);
}

static hpf_status resolve_side(resolver *r, int side, hpfi_vector *region)
{
    const hpfi_dim *dim = &r->array->map->dim[r->dim];
    const hpf_boundary_kind kind = hpfi_rule_of(r->array, r->dim, side, r->component)->kind;
    hpfi_cells slab;

    for (int d = 0; d < HPF_MAX_DIMS; d++)
        slab.span[d] = hpfi_span_everything();
    if (kind == HPF_NO_BOUNDARY || !hpfi_clip_to_component(r->array, r->dim, r->component, &slab))
        return HPF_SUCCESS;
    HPFI_FOR_CELLS(box, region) {
        const hpfi_span span = hpfi_span_beyond(dim, side, box->span[r->dim]);
        hpfi_cells outside = *box;
        outside.span[r->dim] = span;
        if (!hpfi_clip_to_component(r->array, r->dim, r->component, &outside))
            continue;
        if (span.count > 0 && kind == HPF_COMPUTED)
            HPFI_PASS(resolve_computed(r, outside, side));
        else
            for (hpf_index n = 0; n < span.count; n++)
                HPFI_PASS(resolve_layer(r, outside, span.first + n * span.step));
    }
    slab.span[r->dim] = hpfi_span_beyond(dim, side, slab.span[r->dim]);
    return hpfi_cells_subtract(region, r->array->map->ndims, &slab);
}

hpf_status hpfi_fills_resolve(hpf_array *array, const hpfi_cells *stored, hpfi_vector *region,
                              hpfi_vector *fills)
{
    const int ndims = array->map->ndims;
    hpfi_vector backwards = {0};
    resolver r = {array, stored, ndims, 0, {0}, &backwards};
    hpf_status status;

    HPFI_TRY(hpfi_cells_make_disjoint(region, ndims));
    while (r.dim-- > 0) {
        if (!(array->physical_boundaries >> r.dim & 1))
            continue;
        r.sources.count = 0;
        for (r.component = 0; r.component < hpfi_component_count(array, r.dim); r.component++)
            for (int side = 0; side < 2; side++)
                if (hpfi_is_physical_boundary(array, r.dim, side) &&
                    !hpfi_is_fold(array, r.dim, side))
                    HPFI_TRY(resolve_side(&r, side, region));
        HPFI_TRY(hpfi_region_add_all(region, &r.sources));
        HPFI_TRY(hpfi_cells_make_disjoint(region, ndims));
    }
    HPFI_TRY(hpfi_fold_resolve(array, region, &backwards));
    for (size_t i = backwards.count; i-- > 0;)
        HPFI_TRY(HPFI_PUSH(fills, (const hpfi_fill *)backwards.items + i));
done:
    hpfi_vector_free(&backwards);
    hpfi_vector_free(&r.sources);
    return status;
}

bool hpfi_boundary_is_volatile(const hpf_array *array, const hpfi_cells *stored)
{
    for (int d = 0; d < array->map->ndims; d++)
        for (int side = 0; side < 2; side++) {
            const hpfi_span outside = hpfi_span_beyond(&array->map->dim[d], side, stored->span[d]);
            const int components = hpfi_component_count(array, d);
            for (hpf_index n = 0;
                 hpfi_is_physical_boundary(array, d, side) && n < outside.count * components; n++) {
                const hpfi_layer layer =
                    hpfi_layer_at(array, d, (int)(n % components), outside.first + n / components);
                if (layer.kind == HPFI_LAYER_COMPUTED ||
                    (layer.kind == HPFI_LAYER_COPIED && !layer.folds &&
                     !is_stored(stored, d, layer.source)))
                    return true;
            }
        }
    return false;
}

typedef struct {
    hpfi_element element;
    const char *value; /* of a constant */
    ptrdiff_t to_source;
    bool negate;
} row_filler;

static inline void copy_cells(char *to, ptrdiff_t step, const char *from, ptrdiff_t from_step,
                              hpf_index count, size_t size)
{
    for (hpf_index i = 0; i < count; i++)
        memcpy(to + i * step, from + i * from_step, size);
}

/* Each copy doubles what is there. */
static void repeat_value(char *row, const char *value, size_t size, size_t bytes)
{
    memcpy(row, value, size);
    for (size_t done = size; done < bytes; done *= 2)
        memcpy(row + done, row, done < bytes - done ? done : bytes - done);
}

static void negate_cells(hpf_type type, char *row, ptrdiff_t step, hpf_index count)
{
#define NEGATE(tag, T, negated)                                                                    \
    case HPF_##tag:                                                                                \
        for (hpf_index i = 0; i < count; i++) {                                                    \
            T *cell = (T *)(void *)(row + i * step);                                               \
            *cell = negated;                                                                       \
        }                                                                                          \
        break;
#define NEGATE_INTEGER(tag, T) NEGATE(tag, T, (T)(0 - (uint64_t)*cell))
#define NEGATE_FLOATING(tag, T) NEGATE(tag, T, -*cell)
    switch (type) {
        HPFI_INTEGER_TYPES(NEGATE_INTEGER)
        HPFI_REAL_TYPES(NEGATE_FLOATING)
        HPFI_COMPLEX_TYPES(NEGATE_FLOATING)
    default:
        break;
    }
}

static void fill_row(char *row, ptrdiff_t step, hpf_index count, void *argument)
{
    const row_filler *filler = argument;
    const char *from = filler->value ? filler->value : row + filler->to_source;
    const ptrdiff_t from_step = filler->value ? 0 : step;
    const size_t size = filler->element.size;

    if (from != row) {
        if (from_step == (ptrdiff_t)size)
            memcpy(row, from, (size_t)count * size);
        else if (step == (ptrdiff_t)size)
            repeat_value(row, from, size, (size_t)count * size);
        else if (size == sizeof(double))
            copy_cells(row, step, from, from_step, count, sizeof(double));
        else if (size == sizeof(float))
            copy_cells(row, step, from, from_step, count, sizeof(float));
        else
            copy_cells(row, step, from, from_step, count, size);
    }
    if (filler->negate)
        negate_cells(filler->element.type, row, step, count);
}

static void run_kernel(const hpfi_fill *fill, const hpfi_cells *cells, hpf_index step, int thread)
{
    const hpfi_map *map = fill->array->map;
    const hpf_boundary *rule = hpfi_fill_rule(fill);
    hpfi_span bounds[HPF_MAX_DIMS];
    hpf_field field = {0};
    hpfi_kernel_caller caller = {.kernel = rule->kernel,
                                 .box = {.ndims = map->ndims,
                                         .fields = 1,
                                         .field = &field,
                                         .argument = rule->argument,
                                         .step = step},
                                 .home = map,
                                 .place = &fill->array->place,
                                 .section = bounds,
                                 .array = &fill->array,
                                 .group = fill->array->group};

    hpfi_field_of(fill->array, &field);
    if (hpfi_array_on_device(fill->array)) {
        caller.box.device = fill->array->group->device;
        caller.box.stream = hpfi_device_stream(caller.box.device);
    }
    for (int d = 0; d < map->ndims; d++) {
        bounds[d] = (hpfi_span){map->dim[d].lo, map->dim[d].extent, 1};
        caller.wraps |= (unsigned)hpfi_is_periodic(fill->array, d) << d;
    }
    hpfi_call_boundary_kernel(&caller, cells, fill->dim, rule->depth, thread);
}

void hpfi_fill_run(const hpfi_fill *fill, const hpfi_cells *cells, hpf_index step, int thread)
{
    const hpf_array *array = fill->array;
    row_filler filler = {.element = array->element, .negate = fill->layer.negate};

    if (fill->layer.kind == HPFI_LAYER_COMPUTED) {
        run_kernel(fill, cells, step, thread);
        return;
    }
    if (fill->layer.kind == HPFI_LAYER_CONSTANT)
        filler.value = hpfi_fill_rule(fill)->value;
    else
        filler.to_source = (fill->layer.source - cells->span[fill->dim].first) *
                           array->view.stride[fill->dim] * (ptrdiff_t)array->element.size;
    hpfi_for_each_row(array, cells, fill_row, &filler);
}

static void run_share(const hpfi_fill *fill, hpf_index step, int thread, int threads)
{
    int dim = 0;

    for (int position = 0; position < fill->array->map->ndims; position++)
        if (fill->cells.span[hpfi_array_dim_by_speed(fill->array, position)].count > 1)
            dim = hpfi_array_dim_by_speed(fill->array, position);
    const hpfi_cells share = hpfi_cells_share(&fill->cells, dim, thread, threads);
    if (share.span[dim].count > 0)
        hpfi_fill_run(fill, &share, step, thread);
}

void hpfi_fills_run(const hpfi_vector *fills, hpf_index step)
{
    const hpfi_fill *fill = fills->items;
    const bool threads = hpfi_threads() > 1;
    double cells = 0;

    if (fills->count == 0)
        return;
    HPFI_SPEND(fill->array->group, HPFI_TIME_COPYING);
    for (size_t i = 0; threads && i < fills->count; i++)
        cells += hpfi_cells_volume(&fill[i].cells, fill[i].array->map->ndims);
    if (cells < CELLS_WORTH_THREADS) {
        for (size_t i = 0; i < fills->count; i++)
            hpfi_fill_run(&fill[i], &fill[i].cells, step, 0);
        return;
    }
#pragma omp parallel num_threads(hpfi_threads())
    for (size_t i = 0; i < fills->count; i++) {
        /* An array's fills are listed together, and read no boundary cells but those of its earlier
         * dimensions. */
        if (i > 0 && fill[i].array == fill[i - 1].array && fill[i].dim != fill[i - 1].dim) {
#pragma omp barrier
        }
        run_share(&fill[i], step, omp_get_thread_num(), omp_get_num_threads());
    }
}
