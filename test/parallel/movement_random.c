/* Random movements between random arrays, against the serial model. */
#include "array/array.h"
#include "parallel/model.h"
#include "support/random_movement.h"

#include <stdlib.h>

static random_movement model;
static model_map maps[2];

/* Visit the model's owned cells on every rank. */
typedef void owned_visitor(int64_t *value, hpf_index element, void *argument);

static void visit_owned(const model_array *array, const random_map *drawn, owned_visitor *visit,
                        void *argument)
{
    for (int rank = 0; rank < job.size; rank++) {
        const model_part *part = &array->part[rank];
        FOR_CELLS(cell, &part->owned) {
            hpf_index index[HPF_MAX_DIMS], stored = 0;
            for (int d = drawn->ndims - 1; d >= 0; d--) {
                index[d] = model_global(array->map, rank, d, cell.at[d]);
                stored = stored * part->stored.count[d] + cell.at[d] - part->stored.lo[d];
            }
            visit(&part->value[stored], element_number(drawn->ndims, drawn->bounds, index),
                  argument);
        }
    }
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is an owned_visitor */
static void note_value(int64_t *value, hpf_index element, void *values)
{
    ((int64_t *)values)[element] = *value;
}

/* In element order. Free them. */
static int64_t *values_of(const model_array *array, const random_map *drawn)
{
    int64_t *values =
        calloc((size_t)element_count(drawn->ndims, drawn->bounds) + 1, sizeof *values);

    visit_owned(array, drawn, note_value, values);
    return values;
}

typedef struct {
    hpf_type type;
    hpf_op op;
    const int64_t *source, *otherwise; /* the latter may be NULL */
} storing;

static void store_value(int64_t *value, hpf_index element, void *argument)
{
    const storing *how = argument;
    const hpf_index source = random_movement_source(&model, element);

    if (source >= 0)
        *value = model_combine(how->type, how->op, *value, how->source[source]);
    else if (how->otherwise)
        *value = *how->otherwise;
}

static void move_in_model(model_array *dst, const model_array *src, hpf_op op,
                          const int64_t *otherwise)
{
    int64_t *source = values_of(src, &model.map[HPFI_FROM]);

    visit_owned(dst, &model.map[HPFI_TO], store_value,
                &(storing){dst->type, op, source, otherwise});
    free(source);
}

static hpf_status make_schedule(const hpf_map *dst, const hpf_map *src, hpf_schedule **schedule)
{
    const hpfi_movement *call = &model.call;

    switch (call->kind) {
    case HPFI_ASSIGN:
        return hpf_schedule_assign(dst, call->section[HPFI_TO], src, call->section[HPFI_FROM],
                                   schedule);
    case HPFI_TRANSPOSE:
        return hpf_schedule_transpose(dst, src, call->order, schedule);
    case HPFI_SPREAD:
        return hpf_schedule_spread(dst, src, call->dim, schedule);
    case HPFI_CSHIFT:
        return hpf_schedule_cshift(dst, src, call->shift, schedule);
    case HPFI_EOSHIFT:
        return hpf_schedule_eoshift(dst, src, call->shift, schedule);
    default:
        return hpf_schedule_eoshift_boundary(dst, src, call->shift, schedule);
    }
}

/* In one plan with a reflect of the source, which sees the values from before. */
static void move_with_reflect(generator *random, model_array *dst, model_array *src, hpf_op op)
{
    hpf_schedule *schedule = NULL;
    model_transfer halo;

    model_halo_random(random, src, true, &halo);
    hpf_plan *plan = model_plan(1, &halo);
    ASSERT_OK(make_schedule(dst->map->map, src->map->map, &schedule));
    ASSERT_OK(hpf_plan_add(plan, schedule, dst->array, src->array, op));
    const int64_t sent = job_stats().messages_sent;
    ASSERT_OK(hpf_plan_run(plan));
    ASSERT_ALL(job_stats().messages_sent - sent < job.size, "more than one message per peer");
    model_exchange(1, &halo);
    move_in_model(dst, src, op, NULL);
    hpf_plan_destroy(&plan);
    hpf_schedule_destroy(&schedule);
}

static void move_in_one_call(model_array *dst, const model_array *src, hpf_op op)
{
    const hpfi_movement *call = &model.call;
    const int64_t boundary = 1;
    double value[8];

    model_encode(dst, boundary, value);
    if (call->kind == HPFI_ASSIGN)
        ASSERT_OK(hpf_accumulate(dst->array, call->section[HPFI_TO], src->array,
                                 call->section[HPFI_FROM], op));
    else if (call->kind == HPFI_TRANSPOSE)
        ASSERT_OK(hpf_transpose(dst->array, src->array, call->order));
    else if (call->kind == HPFI_SPREAD)
        ASSERT_OK(hpf_spread(dst->array, src->array, call->dim));
    else if (call->kind == HPFI_CSHIFT)
        ASSERT_OK(hpf_cshift(dst->array, src->array, call->shift));
    else
        ASSERT_OK(hpf_eoshift(dst->array, src->array, call->shift,
                              &(hpf_shift_boundary){.value = value}));
    move_in_model(dst, src, call->kind == HPFI_ASSIGN ? op : HPF_COPY,
                  call->kind == HPFI_EOSHIFT ? &boundary : NULL);
}

/* As if the array had been asked for many sections already, so that a new one goes without a plan.
 */
static void perhaps_shun_plans(generator *random, const model_array *array)
{
    if (draw(random, 0, 1))
        array->array->recent_sections.planned_at_once = UINT8_MAX;
}

static void move_and_compare(generator *random, model_array *dst, model_array *src)
{
    const hpf_op op = draw(random, 0, 1) ? HPF_COPY : model_op_random(random, dst->type);

    if (model.call.kind == HPFI_EOSHIFT_BOUNDARY || draw(random, 0, 2) == 0) {
        move_with_reflect(random, dst, src, op);
    } else {
        perhaps_shun_plans(random, src);
        move_in_one_call(dst, src, op);
        move_in_one_call(dst, src, op);
    }
    ASSERT_ALL(model_matches(dst) && model_matches(src), "%s", random_movement_describe(&model));
}

static void draw_movement(generator *random, hpfi_movement_kind kind)
{
    static const int most_extent[] = {60, 14, 6, 4};
    const int ndims = (int)draw(random, 1, draw(random, 0, 3) ? 2 : 4);

    random_movement_draw(random, job.size, kind, ndims, most_extent[ndims - 1], &model);
    model_map_from(&model.map[HPFI_TO], &maps[HPFI_TO]);
}

/* Of the target's type, or of one whose values it holds exactly. */
static void draw_source(generator *random, const model_array *dst, model_array *src)
{
    hpf_array_options options = {.order = (hpf_order)draw(random, 0, 1)};
    hpf_type type = dst->type;

    if (type == HPF_OPAQUE)
        options.element_size = dst->options.element_size;
    else if (type <= HPF_DOUBLE && draw(random, 0, 1))
        type = type == HPF_INT8 ? type : (hpf_type)draw(random, HPF_INT8, HPF_DOUBLE);
    else if (type == HPF_DOUBLE_COMPLEX && draw(random, 0, 1))
        type = HPF_FLOAT_COMPLEX;
    model_map_from(&model.map[HPFI_FROM], &maps[HPFI_FROM]);
    for (int d = 0; d < maps[HPFI_FROM].ndims; d++)
        if (maps[HPFI_FROM].dim[d].takes_shadow)
            options.shadow[d] = (hpf_width){draw(random, 0, 2), draw(random, 0, 1)};
    const model_storage storage = (model_storage)(draw(random, 0, 1) * draw(random, 1, 2));
    model_array_create(random, &maps[HPFI_FROM], type, &options, storage, src);
}

START_TEST(between_two_arrays)
{
    generator random = {21};

    for (int trial = 0; trial < model_cases(200); trial++) {
        model_array dst, src;
        draw_movement(&random, trial % 2 ? HPFI_ASSIGN : (hpfi_movement_kind)(1 + trial / 2 % 5));
        model_array_random(&random, &maps[HPFI_TO], &dst);
        draw_source(&random, &dst, &src);
        move_and_compare(&random, &dst, &src);
        model_array_destroy(&dst);
        model_array_destroy(&src);
    }
}
END_TEST

START_TEST(within_one_array)
{
    static const hpfi_movement_kind kinds[] = {HPFI_ASSIGN, HPFI_CSHIFT, HPFI_ASSIGN, HPFI_EOSHIFT};
    generator random = {22};

    for (int trial = 0; trial < model_cases(80); trial++) {
        model_array array;
        draw_movement(&random, kinds[trial % COUNT_OF(kinds)]);
        model.map[HPFI_FROM] = model.map[HPFI_TO];
        for (int d = 0; d < maps[HPFI_TO].ndims && model.call.kind == HPFI_ASSIGN; d++) {
            const hpf_range to = model.section[HPFI_TO][d];
            model.section[HPFI_FROM][d] =
                random_range(&random, model.map[HPFI_TO].bounds[d],
                             hpfi_max((to.hi - to.lo + to.step) / to.step, 0));
        }
        model_array_random(&random, &maps[HPFI_TO], &array);
        move_and_compare(&random, &array, &array);
        model_array_destroy(&array);
    }
}
END_TEST

/* Make the model's source a buffer with the shape of the target's section. Returns its size. */
static hpf_index source_is_buffer(void)
{
    random_map *buffer = &model.map[HPFI_FROM];

    buffer->ndims = model.map[HPFI_TO].ndims;
    for (int d = 0; d < buffer->ndims; d++) {
        const hpf_range to = model.section[HPFI_TO][d];
        buffer->bounds[d] = (hpf_bounds){1, (to.hi - to.lo + to.step) / to.step};
        model.section[HPFI_FROM][d] = (hpf_range){1, buffer->bounds[d].hi, 1};
    }
    return element_count(buffer->ndims, buffer->bounds);
}

/* Where the buffer keeps its element of a given number in element order. */
static hpf_index place_in_buffer(hpf_index number, hpf_order order)
{
    const random_map *buffer = &model.map[HPFI_FROM];
    hpf_index index[HPF_MAX_DIMS], place = 0;

    element_index(buffer->ndims, buffer->bounds, number, index);
    for (int d = 0; d < buffer->ndims; d++)
        place = place * buffer->bounds[d].hi + index[d] - 1;
    return order == HPF_FIRST_FASTEST ? number : place;
}

/* Add a buffer of doubles to a section, and read the sums back. */
static void split_and_join(generator *random, model_array *array, hpf_index count)
{
    const hpf_range *section = model.section[HPFI_TO];
    const int root = (int)draw(random, HPF_EVERY_RANK, job.size - 1);
    const bool here = root == HPF_EVERY_RANK || root == job.rank;
    hpf_buffer_options options = {HPF_DOUBLE, (hpf_order)draw(random, 0, 1), HPF_SUM, false, {0}};
    double *buffer = calloc(2 * (size_t)count + 1, sizeof *buffer), *back = buffer + count;
    int64_t *added = calloc((size_t)count + 1, sizeof *added);
    bool right = true;

    for (hpf_index n = 0; n < count; n++)
        buffer[place_in_buffer(n, options.order)] = (double)(added[n] = draw(random, -99, 99));
    ASSERT_OK(hpf_split(array->array, section, here ? buffer : NULL, root, &options));
    visit_owned(array, &model.map[HPFI_TO], store_value,
                &(storing){array->type, HPF_SUM, added, NULL});
    options.op = HPF_COPY;
    ASSERT_OK(hpf_join(here ? back : NULL, root, array->array, section, &options));

    int64_t *values = values_of(array, &model.map[HPFI_TO]);
    for (hpf_index e = 0; e < element_count(maps[HPFI_TO].ndims, model.map[HPFI_TO].bounds); e++) {
        const hpf_index n = random_movement_source(&model, e);
        right &= !here || n < 0 || back[place_in_buffer(n, options.order)] == (double)values[e];
    }
    free(values);
    free(added);
    free(buffer);
    ASSERT_ALL(right && model_matches(array), "root %d, %s", root, maps[HPFI_TO].text);
}

START_TEST(through_ordinary_buffers)
{
    generator random = {23};

    for (int trial = 0; trial < model_cases(50); trial++) {
        model_array array;
        draw_movement(&random, HPFI_ASSIGN);
        const hpf_type type = (hpf_type)draw(&random, HPF_INT32, HPF_DOUBLE);
        model_array_create(&random, &maps[HPFI_TO], type, &(hpf_array_options){.order = trial % 2},
                           (model_storage)(trial % 3), &array);
        const hpf_index count = source_is_buffer();
        perhaps_shun_plans(&random, &array);
        split_and_join(&random, &array, count);
        split_and_join(&random, &array, count);
        model_array_destroy(&array);
    }
}
END_TEST

TEST_SUITE("movement_random", between_two_arrays, within_one_array, through_ordinary_buffers)
