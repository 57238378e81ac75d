/* The serial stand-in's loops: a kernel gets all the iterations as one box. */
#include "nas/serial/runtime.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reductions go straight to their results. The ports have sums, and maxima of numbers that are not
 * negative, so all of them start at zero. */
struct hpf_partials {
    const hpf_scalars *reduction;
};

static hpf_index elements_of(const hpf_scalars *reduction)
{
    return reduction->count ? reduction->count : 1;
}

void hpf_partial_init(const hpf_box *box, int reduction, hpf_op op, size_t size, void *value)
{
    if (box->partials->reduction[reduction].op != op)
        hpf_box_abort(box, "the loop declares another reduction");
    memset(value, 0, size);
}

hpf_type hpf_partial_type(const hpf_box *box, int reduction)
{
    return box->partials->reduction[reduction].type;
}

#define COMBINE(T)                                                                                 \
    for (hpf_index v = 0; v < count; v++)                                                          \
        for (hpf_index e = 0; e < elements; e++) {                                                 \
            const T old = ((T *)into->data)[e], term = ((const T *)values)[v * elements + e];      \
            ((T *)into->data)[e] = into->op == HPF_SUM ? old + term : term > old ? term : old;     \
        }

void hpf_partial_add(const hpf_box *box, int reduction, const void *values, hpf_index count)
{
    const hpf_scalars *into = &box->partials->reduction[reduction];
    const hpf_index elements = elements_of(into);

    if (into->type == HPF_INT32) {
        COMBINE(int32_t)
    } else if (into->type == HPF_INT64) {
        COMBINE(int64_t)
    } else {
        COMBINE(double)
    }
}

bool hpf_partial_locates(const hpf_box *box, int reduction)
{
    (void)box, (void)reduction;
    return false;
}

void hpf_partial_add_at(const hpf_box *box, int reduction, const void *values, hpf_index count,
                        const hpf_index first[], const hpf_index step[])
{
    (void)first, (void)step;
    hpf_partial_add(box, reduction, values, count);
}

void hpf_box_abort(const hpf_box *box, const char *reason)
{
    (void)box;
    fprintf(stderr, "a kernel cannot go on: %s\n", reason);
    abort();
}

void hpf_field_abort(const hpf_box *box, const hpf_field *field, const char *taken_as)
{
    (void)field;
    fprintf(stderr, "a field is not of type %s\n", taken_as);
    hpf_box_abort(box, "it has another type than its array");
}

/* One slice of a scratch array, which stands for every index of the loop's dimension `dim`. It has
 * zeros around it. */
static hpf_field slice_of(const hpf_use *use, int dim)
{
    hpf_array *array = use->array;
    int lacking = dim;

    if (use->offsets[0] == '[') {
        lacking = 0;
        for (const char *c = use->offsets; *c != 'i' + dim; c++)
            lacking += *c == ',';
    }
    if (!array->slice[lacking]) {
        hpf_array_options options = {.element_size = array->field.element_size};
        hpf_map *map;

        hpf_map_create(NULL, array->map->ndims, array->map->bounds, NULL, &map);
        map->bounds[lacking] = (hpf_bounds){0, 0};
        options.shadow[map->ndims - 1] = (hpf_width){2, 2};
        hpf_array_create(map, array->field.type, &options, &array->slice[lacking]);
        array->slice[lacking]->field.stride[lacking] = 0;
        array->slice[lacking]->field.stored[lacking] = array->map->bounds[lacking];
    }
    return array->slice[lacking]->field;
}

/* As a serial solver would, take one plane of lines there and back while it is in the cache. */
static void run_there_and_back(const hpf_loop *loop, hpf_box box, hpf_field field[])
{
    int dim = box.ndims - 1;

    while (loop->order[dim])
        dim--;
    for (int u = 0; u < box.fields; u++)
        if (loop->use[u].access == HPF_SCRATCH)
            field[u] = slice_of(&loop->use[u], dim);
    for (const hpf_index last = box.hi[dim]; box.lo[dim] <= last; box.lo[dim]++) {
        box.hi[dim] = box.lo[dim];
        hpf_box back = box;

        for (int d = 0; d < box.ndims; d++)
            back.order[d] = (int8_t)-box.order[d];
        loop->kernel(&box);
        loop->back(&back);
    }
}

hpf_status hpf_loop_run(const hpf_loop *loop)
{
    const hpf_map *home = loop->home ? loop->home : loop->use[0].array->map;
    hpf_field field[HPF_MAX_USES];
    hpf_box box = {.ndims = home->ndims,
                   .field = field,
                   .permutable = true,
                   .argument = loop->argument,
                   .partials = &(struct hpf_partials){loop->reduction}};

    for (int d = 0; d < home->ndims; d++) {
        const bool all = !loop->section || loop->section[d].lo == INT64_MIN;

        box.lo[d] = all ? home->bounds[d].lo : loop->section[d].lo;
        box.hi[d] = all ? home->bounds[d].hi : loop->section[d].hi;
        box.by[d] = 1;
        box.whole[d] = loop->whole[d];
        box.order[d] = loop->order[d];
    }
    for (const hpf_use *use = loop->use; use->array; use++) {
        if (use->offsets)
            serial_wrap(use->array);
        use->array->wrapped &= use->access == HPF_READ;
        field[box.fields++] = use->array->field;
    }
    for (const hpf_scalars *r = loop->reduction; r->data; r++)
        memset(r->data, 0, (size_t)elements_of(r) * (r->type == HPF_INT32 ? 4 : 8));
    if (loop->back)
        run_there_and_back(loop, box, field);
    else
        loop->kernel(&box);
    return HPF_SUCCESS;
}
