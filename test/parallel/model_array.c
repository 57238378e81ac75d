#include "parallel/model.h"
#include "parallel/window.h"

#include <complex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GAP = 0xa5, LARGEST_ELEMENT = 64 };

static const size_t sizes[] = {
    [HPF_INT8] = 1,  [HPF_INT16] = 2,  [HPF_INT32] = 4,         [HPF_INT64] = 8,
    [HPF_FLOAT] = 4, [HPF_DOUBLE] = 8, [HPF_FLOAT_COMPLEX] = 8, [HPF_DOUBLE_COMPLEX] = 16,
    [HPF_BOOL] = 1,  [HPF_OPAQUE] = 0};

static void *zeros(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);

    if (!memory)
        abort();
    return memory;
}

static int64_t narrow(hpf_type type, int64_t value)
{
    if (type == HPF_BOOL)
        return value & 1;
    return type == HPF_INT8 ? (int8_t)value : type == HPF_INT16 ? (int16_t)value : value;
}

#define STORE(tag, T, expression)                                                                  \
    case tag:                                                                                      \
        memcpy(element, &(T){(T)(expression)}, sizeof(T));                                         \
        return

void model_encode(const model_array *array, int64_t value, void *element)
{
    switch (array->type) {
        STORE(HPF_INT8, int8_t, value);
        STORE(HPF_INT16, int16_t, value);
        STORE(HPF_INT32, int32_t, value);
        STORE(HPF_INT64, int64_t, value);
        STORE(HPF_FLOAT, float, value);
        STORE(HPF_DOUBLE, double, value);
        STORE(HPF_FLOAT_COMPLEX, float complex, (float)value + (float)(2 * value) * I);
        STORE(HPF_DOUBLE_COMPLEX, double complex, (double)value + (double)(2 * value) * I);
        STORE(HPF_BOOL, bool, value);
        STORE(HPF_LOGICAL, int32_t, value != 0);
    case HPF_OPAQUE:
        for (size_t b = 0; b < array->options.element_size; b++)
            ((unsigned char *)element)[b] = (unsigned char)(((uint64_t)value >> b % 7) + b);
    }
}

hpf_op model_op_random(generator *random, hpf_type type)
{
    static const hpf_op ops[] = {HPF_SUM, HPF_MAX, HPF_MIN, HPF_BIT_AND, HPF_BIT_OR, HPF_BIT_XOR};

    if (type == HPF_OPAQUE)
        return HPF_COPY;
    if (type == HPF_BOOL)
        return (hpf_op)draw(random, HPF_LOGICAL_AND, HPF_LOGICAL_XOR);
    if (type > HPF_DOUBLE || draw(random, 0, 1))
        return HPF_SUM;
    return ops[draw(random, 0, type <= HPF_INT64 ? 5 : 2)];
}

int64_t model_combine(hpf_type type, hpf_op op, int64_t a, int64_t b)
{
    switch (op) {
    case HPF_SUM:
        return narrow(type, a + b);
    case HPF_PRODUCT:
        return narrow(type, a * b);
    case HPF_MAX:
        return a > b ? a : b;
    case HPF_MIN:
        return a < b ? a : b;
    case HPF_BIT_AND:
    case HPF_LOGICAL_AND:
        return a & b;
    case HPF_BIT_OR:
    case HPF_LOGICAL_OR:
        return a | b;
    case HPF_BIT_XOR:
    case HPF_LOGICAL_XOR:
        return a ^ b;
    default:
        return b;
    }
}

static void make_part(const model_array *array, int rank, model_part *part)
{
    const model_map *map = array->map;
    const model_place *place = &map->place[rank];

    *part = (model_part){.owned.ndims = map->ndims, .stored.ndims = map->ndims};
    for (int d = 0; place->holds && d < map->ndims; d++)
        part->owned.count[d] = map->dim[d].count[place->part[d]];
    if (place->holds && (model_volume(&part->owned) > 0 || array->options.shadow_when_empty))
        for (int d = 0; d < map->ndims; d++) {
            const hpf_index start = map->dim[d].start[place->part[d]], count = part->owned.count[d];
            const hpf_width shadow = array->options.shadow[d];
            const hpf_index below = shadow.lo == HPF_FULL_SHADOW ? start : shadow.lo;
            const hpf_index above =
                shadow.hi == HPF_FULL_SHADOW ? map->dim[d].extent - start - count : shadow.hi;
            part->stored.lo[d] = -below;
            part->stored.count[d] = below + count + above;
        }
    const size_t cells = (size_t)model_volume(&part->stored);
    part->value = zeros(cells, sizeof *part->value);
    part->before = zeros(cells, sizeof *part->before);
    part->travelled = zeros(cells, sizeof *part->travelled);
}

static char *take_memory(const model_array *array)
{
    void *memory = NULL;

    if (array->storage != MODEL_SHARED)
        return memory_take(array->options.memory, array->bytes, GAP);
    hpf_shared_alloc(job.context, array->bytes, &memory);
    if (!memory)
        abort();
    return memset(memory, GAP, array->bytes);
}

static void return_memory(const model_array *array, char *memory)
{
    if (array->storage == MODEL_SHARED)
        ASSERT_OK(hpf_shared_free(job.context, memory));
    else
        memory_return(array->options.memory, memory);
}

static void wrap(generator *random, model_array *array)
{
    const model_box *stored = &array->part[job.rank].stored;
    generator mine = {(uint64_t)(draw(random, 0, 1 << 30) + job.rank)};
    const bool dense = !draw(random, 0, 2) || array->options.dense;
    const int turn = (int)draw(&mine, 0, stored->ndims - 1);
    hpf_index stride[HPF_MAX_DIMS], span = dense || draw(&mine, 0, 1) ? 1 : 3;
    hpf_index first = draw(&mine, 0, 3);

    for (int n = 0; n < stored->ndims; n++) {
        const int d = (n + turn) % stored->ndims;
        const hpf_index count = stored->count[d] ? stored->count[d] : 1;
        stride[d] = dense || draw(&mine, 0, 2) ? span : -span;
        first += stride[d] < 0 ? (count - 1) * span : 0;
        span = span * count + (dense ? 0 : draw(&mine, 0, 3));
    }
    array->first_cell = (size_t)first * array->options.element_size;
    array->bytes = (size_t)(span + 4) * array->options.element_size;
    array->memory = take_memory(array);
    ASSERT_OK(hpf_array_wrap(array->map->map, array->type, &array->options,
                             array->memory + array->first_cell, dense ? NULL : stride,
                             &array->array));
}

void model_array_create(generator *random, const model_map *map, hpf_type type,
                        const hpf_array_options *options, model_storage storage, model_array *array)
{
    *array = (model_array){.map = map, .type = type, .options = *options, .storage = storage};
    if (type != HPF_OPAQUE)
        array->options.element_size = sizes[type];
    if ((array->options.memory = memory_next()) == HPF_DEVICE && storage == MODEL_SHARED)
        array->storage = MODEL_WRAPPED;
    for (int r = 0; r < job.size; r++)
        make_part(array, r, &array->part[r]);
    if (storage == MODEL_CREATED)
        ASSERT_OK(hpf_array_create(map->map, type, &array->options, &array->array));
    else
        wrap(random, array);
    model_scramble(random, array);
}

static hpf_index random_width(generator *random, int ndims)
{
    static const int widest[] = {0, 9, 4, 2, 1, 1, 1, 1};

    if (ndims > 4 && draw(random, 0, 2))
        return 0;
    return draw(random, 0, 11) ? draw(random, 0, widest[ndims]) : HPF_FULL_SHADOW;
}

void model_array_random(generator *random, const model_map *map, model_array *array)
{
    const hpf_type type = (hpf_type)draw(random, HPF_INT8, HPF_OPAQUE);
    hpf_array_options options = {.name = "random"};

    options.order = (hpf_order)draw(random, 0, 1);
    options.dense = !draw(random, 0, 3);
    options.shadow_when_empty = draw(random, 0, 1);
    options.element_size = type == HPF_OPAQUE ? (size_t)draw(random, 1, 40) : 0;
    for (int d = 0; d < map->ndims; d++)
        if (map->dim[d].takes_shadow && draw(random, 0, 7)) {
            options.shadow[d].lo = random_width(random, map->ndims);
            options.shadow[d].hi =
                draw(random, 0, 1) ? options.shadow[d].lo : random_width(random, map->ndims);
        }
    const int64_t storage = draw(random, -1, MODEL_SHARED);
    model_array_create(random, map, type, &options,
                       storage < 0 ? MODEL_CREATED : (model_storage)storage, array);
}

void model_array_destroy(model_array *array)
{
    ASSERT_OK(hpf_array_destroy(&array->array));
    return_memory(array, array->memory);
    for (int r = 0; r < job.size; r++) {
        free(array->part[r].value);
        free(array->part[r].before);
        free(array->part[r].travelled);
    }
}

void model_scramble(generator *random, model_array *array)
{
    const uint64_t seed = (uint64_t)draw(random, 0, 1 << 30);

    for (int r = 0; r < job.size; r++) {
        const model_part *part = &array->part[r];
        generator values = {seed};
        for (int d = 0; d < array->map->ndims; d++)
            values.state = values.state * MODEL_RANKS + (uint64_t)array->map->place[r].part[d];
        for (hpf_index n = model_volume(&part->stored) - 1; n >= 0; n--)
            part->value[n] = narrow(array->type, draw(&values, -4000, 4000));
    }
    model_store(array);
}

static char *address(const model_array *array, const hpf_view *view, const hpf_index local[])
{
    hpf_index offset = 0;

    for (int d = 0; d < view->ndims; d++)
        offset += local[d] * view->stride[d];
    return (char *)view->data + offset * (hpf_index)array->options.element_size;
}

void model_store(const model_array *array)
{
    const model_part *part = &array->part[job.rank];
    window shown = window_open(array->array, array->memory, array->bytes);

    FOR_CELLS(cell, &part->stored)
        model_encode(array, part->value[cell.number], address(array, &shown.view, cell.at));
    window_close(&shown, true);
}

void model_rebind(model_array *array)
{
    char *old = array->memory;

    array->memory = take_memory(array);
    memory_move(array->options.memory, array->memory, old, array->bytes);
    ASSERT_OK(hpf_array_rebind(array->array, array->memory + array->first_cell));
    return_memory(array, old);
}

static void print_difference(const model_array *array, const model_cell *cell)
{
    char text[MODEL_TEXT];
    int used = 0;

    for (int d = 0; d < array->map->ndims; d++)
        used += snprintf(text + used, sizeof text - (size_t)used, " %lld (shadow %lld:%lld)",
                         (long long)cell->at[d], (long long)array->options.shadow[d].lo,
                         (long long)array->options.shadow[d].hi);
    fprintf(stderr, "rank %d: type %d, storage %d on %s: local cell%s is not %lld\n", job.rank,
            (int)array->type, (int)array->storage, array->map->text, text,
            (long long)array->part[job.rank].value[cell->number]);
}

bool model_matches(const model_array *array)
{
    const model_part *part = &array->part[job.rank];
    window shown = window_open(array->array, array->memory, array->bytes);
    const size_t size = array->options.element_size;
    char *image = memset(zeros(array->bytes, 1), GAP, array->bytes), expected[LARGEST_ELEMENT];
    bool same = true;

    FOR_CELLS(cell, &part->stored) {
        const char *found = address(array, &shown.view, cell.at);
        model_encode(array, part->value[cell.number], expected);
        if (same && memcmp(found, expected, size) != 0) {
            print_difference(array, &cell);
            same = false;
        }
        if (array->memory)
            memcpy(image + (found - shown.bytes), found, size);
    }
    if (array->memory && memcmp(image, shown.bytes, array->bytes) != 0) {
        fprintf(stderr, "rank %d: a gap between cells was written\n", job.rank);
        same = false;
    }
    window_close(&shown, false);
    free(image);
    return same;
}
