/* Gather and scatter through index arrays. */
#include "parallel/numbered.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ELEMENTS = 4096 };

/* All of an array, in element order. */
typedef struct {
    hpf_index count;
    int64_t value[MOST_ELEMENTS];
} elements;

static hpf_index size_of(const model_map *map)
{
    hpf_index count = 1;

    for (int d = 0; d < map->ndims; d++)
        count *= map->dim[d].extent;
    return count;
}

/* Copy between the model's owned cells, on all ranks, and the whole array. */
static void mirror(model_array *array, elements *whole, bool to_model)
{
    const model_map *map = array->map;

    whole->count = size_of(map);
    for (int r = 0; r < job.size; r++)
        FOR_CELLS(cell, &array->part[r].stored) {
            hpf_index number = 0;
            for (int d = map->ndims - 1; d >= 0 && number >= 0; d--)
                number = cell.at[d] < 0 || cell.at[d] >= array->part[r].owned.count[d]
                             ? -1
                             : number * map->dim[d].extent + model_global(map, r, d, cell.at[d]) -
                                   map->dim[d].lo;
            if (number >= 0 && to_model)
                array->part[r].value[cell.number] = whole->value[number];
            else if (number >= 0)
                whole->value[number] = array->part[r].value[cell.number];
        }
}

/* A random list of elements of one map, held in arrays on another. */
typedef struct {
    model_map list, indexed;
    model_array subscript[HPF_MAX_DIMS + 1];
    int subscripts;
    hpf_indices indices;
    elements target; /* the number of each listed element, or -1 where the mask is false */
} random_list;

static const hpf_array *add_subscript(generator *random, random_list *l, hpf_type type,
                                      elements *values)
{
    model_array *array = &l->subscript[l->subscripts++];

    model_array_create(random, &l->list, type,
                       &(hpf_array_options){.order = (hpf_order)draw(random, 0, 1)},
                       (model_storage)draw(random, MODEL_CREATED, MODEL_SHARED), array);
    mirror(array, values, true);
    model_store(array);
    return array->array;
}

static void draw_dimension(generator *random, random_list *l, int d, hpf_index weight)
{
    const model_dim *dim = &l->indexed.dim[d];
    const bool constant = dim->extent > 0 && !draw(random, 0, 5);
    const int64_t fixed = constant ? draw(random, 0, dim->extent - 1) : 0;
    const bool small = llabs(dim->lo) < 64;
    static elements values;

    for (hpf_index k = 0; k < l->target.count; k++) {
        const bool used = l->target.value[k] >= 0;
        const int64_t offset = !used ? -5 : constant ? fixed : draw(random, 0, dim->extent - 1);
        values.value[k] = dim->lo + offset;
        l->target.value[k] += used ? offset * weight : 0;
    }
    if (constant)
        l->indices.constant[d] = dim->lo + fixed;
    else
        l->indices.index[d] = add_subscript(
            random, l, small ? (hpf_type)draw(random, HPF_INT8, HPF_INT64) : HPF_INT64, &values);
}

static void draw_list(generator *random, random_list *l)
{
    static elements mask;

    l->subscripts = 0;
    l->indices = (hpf_indices){0};
    model_map_random(random, !draw(random, 0, 7), &l->list);
    model_map_random(random, !draw(random, 0, 7), &l->indexed);
    l->target.count = size_of(&l->list);
    const bool empty = size_of(&l->indexed) == 0, masked = empty || !draw(random, 0, 2);
    for (hpf_index k = 0; k < l->target.count; k++) {
        mask.value[k] = !empty && (!masked || draw(random, 0, 2));
        l->target.value[k] = mask.value[k] - 1;
    }
    if (masked)
        l->indices.mask = add_subscript(random, l, HPF_BOOL, &mask);
    for (hpf_index d = 0, weight = 1; d < l->indexed.ndims; weight *= l->indexed.dim[d++].extent)
        draw_dimension(random, l, (int)d, weight);
}

static void expect(const random_list *l, bool scatters, model_array *dst, model_array *src,
                   hpf_op op)
{
    static elements to, from;

    mirror(dst, &to, false);
    mirror(src, &from, false);
    for (hpf_index k = 0; k < l->target.count; k++) {
        const hpf_index at = l->target.value[k];
        if (at < 0)
            continue;
        int64_t *target = &to.value[scatters ? at : k];
        *target = model_combine(dst->type, op, *target, from.value[scatters ? k : at]);
    }
    mirror(dst, &to, true);
}

static bool is_replicated(const model_map *map)
{
    return hpf_map_inquire(map->map).copies > 1;
}

/* Through a plan, with the schedule itself or the reverse of the other one. */
static void run_planned(const random_list *l, bool scatters, bool reversed, hpf_array *dst,
                        const hpf_array *src, hpf_op op)
{
    hpf_schedule *inspected = NULL, *turned = NULL;
    hpf_plan *plan = NULL;

    ASSERT_OK(scatters != reversed
                  ? hpf_schedule_scatter(l->indexed.map, l->list.map, &l->indices, &inspected)
                  : hpf_schedule_gather(l->list.map, l->indexed.map, &l->indices, &inspected));
    if (reversed)
        ASSERT_OK(hpf_schedule_reverse(inspected, &turned));
    hpf_plan_create(job.context, &plan);
    hpf_plan_add(plan, reversed ? turned : inspected, dst, src, op);
    hpf_schedule_destroy(&inspected);
    hpf_schedule_destroy(&turned);
    ASSERT_OK(hpf_plan_run(plan));
    hpf_plan_destroy(&plan);
}

static void try_access(generator *random, const random_list *l, bool scatters, model_array *dst,
                       model_array *src)
{
    const hpf_op op = draw(random, 0, 1) ? model_op_random(random, dst->type) : HPF_COPY;
    const bool reversible = !is_replicated(&l->list) && !is_replicated(&l->indexed);

    if (draw(random, 0, 1) || (!scatters && op != HPF_COPY))
        run_planned(l, scatters, reversible && draw(random, 0, 1), dst->array, src->array, op);
    else
        ASSERT_OK(scatters ? hpf_scatter(dst->array, src->array, &l->indices, op)
                           : hpf_gather(dst->array, src->array, &l->indices));
    expect(l, scatters, dst, src, op);
    ASSERT_ALL(model_matches(dst) && model_matches(src), "%s with op %d; list %s; indexed %s",
               scatters ? "scatter" : "gather", (int)op, l->list.text, l->indexed.text);
}

START_TEST(random_lists_match_the_model)
{
    static random_list l;
    generator random = {31};

    for (int n = model_cases(40); n > 0; n--) {
        model_array listed, indexed;
        draw_list(&random, &l);
        model_array_random(&random, &l.indexed, &indexed);
        const bool converts = indexed.type >= HPF_INT32 && indexed.type <= HPF_DOUBLE;
        model_array_create(
            &random, &l.list, converts && draw(&random, 0, 1) ? HPF_INT64 : indexed.type,
            &(hpf_array_options){.order = (hpf_order)draw(&random, 0, 1),
                                 .element_size =
                                     indexed.type == HPF_OPAQUE ? indexed.options.element_size : 0},
            (model_storage)draw(&random, MODEL_CREATED, MODEL_SHARED), &listed);
        try_access(&random, &l, false, &listed, &indexed);
        model_scramble(&random, &listed);
        try_access(&random, &l, true, &indexed, &listed);
        model_array_destroy(&listed);
        model_array_destroy(&indexed);
        while (l.subscripts > 0)
            model_array_destroy(&l.subscript[--l.subscripts]);
    }
}
END_TEST

static hpf_array *vector(const char *name, hpf_type type, hpf_index count, const char *distribution,
                         const int values[])
{
    hpf_array *array = NULL;

    ASSERT_OK(hpf_array_create(map_on(job.size, 1, &(hpf_bounds){1, count}, distribution), type,
                               &(hpf_array_options){.name = name}, &array));
    if (values)
        ASSERT_OK(hpf_split(array, NULL, values, HPF_EVERY_RANK,
                            &(hpf_buffer_options){.type = HPF_INT32}));
    return array;
}

static bool holds(const hpf_array *array, int count, const int expected[])
{
    int found[16] = {0};

    hpf_join(found, HPF_EVERY_RANK, array, NULL, &(hpf_buffer_options){.type = HPF_INT32});
    return memcmp(found, expected, (size_t)count * sizeof *found) == 0;
}

static const int digits[] = {3, 1, 4, 1, 5, 9, 2, 6}, places[] = {2, 4, 2, 1, 4, 2, 1, 4};
static const int tens[] = {10, 20, 30, 40};

START_TEST(scatters_give_hpfs_results)
{
    static const struct {
        hpf_op op;
        int result[4];
    } cases[] = {{HPF_SUM, {13, 36, 30, 52}}, {HPF_MIN, {1, 3, 30, 1}}, {HPF_COPY, {2, 9, 30, 6}}};
    const hpf_array *v = vector("v", HPF_INT32, 8, "(CYCLIC)", digits);
    const hpf_indices at = {.index = {vector("at", HPF_INT16, 8, "(CYCLIC)", places)}};

    for (int c = 0; c < COUNT_OF(cases); c++) {
        hpf_array *base = vector("base", HPF_DOUBLE, 4, c == 0 ? "(*)" : "(BLOCK)", tens);
        ASSERT_OK(hpf_scatter(base, v, &at, cases[c].op));
        ASSERT_ALL(holds(base, 4, cases[c].result), "case %d", c);
    }
}
END_TEST

START_TEST(duplicates_travel_once_and_combine_in_the_targets_type)
{
    const hpf_index count = 100 * (hpf_index)job.size;
    hpf_array *list = vector("list", HPF_INT8, count, "(BLOCK)", NULL);
    hpf_array *total = vector("total", HPF_INT64, 1, "(BLOCK)", NULL);
    const hpf_indices first = {.constant = {1}};

    ASSERT_OK(hpf_fill(list, NULL, &(int8_t){100}));
    ASSERT_OK(hpf_scatter(total, list, &first, HPF_SUM));
    const hpf_stats before = job_stats();
    ASSERT_OK(hpf_scatter(total, list, &first, HPF_SUM));
    ASSERT_ALL(model_sent(before, (model_traffic){job.rank > 0, job.rank > 0 ? 8 : 0}), "scatter");
    ASSERT_ALL(holds(total, 1, (int[]){200 * (int)count}), "the sum wrapped");

    ASSERT_OK(hpf_gather(list, total, &first));
    const hpf_stats later = job_stats();
    const int64_t readers = job.rank == 0 ? job.size - 1 : 0;
    ASSERT_OK(hpf_gather(list, total, &first));
    ASSERT_ALL(model_sent(later, (model_traffic){readers, readers}), "gather");
}
END_TEST

START_TEST(copies_of_a_target_get_the_same_bits)
{
    hpf_array *terms = vector("terms", HPF_DOUBLE, 7 * (hpf_index)job.size, "(CYCLIC)", NULL);
    hpf_array *total = vector("total", HPF_DOUBLE, 1, "(*)", (int[]){1});
    double *term = hpf_array_view(terms).data;
    int64_t bits = 0;

    for (int i = 0; i < 7; i++)
        term[i] = i == 0 ? 1e16 : i == 6 ? -1e16 : 1.0 / (3 + i + job.rank);
    ASSERT_OK(hpf_scatter(total, terms, &(hpf_indices){.constant = {1}}, HPF_SUM));
    memcpy(&bits, hpf_array_view(total).data, sizeof bits);
    ASSERT_ALL(job_sum(job.rank == 0 ? bits : 0) == bits, "this copy differs from rank 0's");
}
END_TEST

START_TEST(an_inspection_lasts_until_the_indices_change)
{
    hpf_array *x = vector("x", HPF_INT32, 4, "(BLOCK)", tens);
    hpf_array *y = vector("y", HPF_DOUBLE, 4, "(BLOCK)", digits);
    hpf_array *out = vector("out", HPF_INT32, 8, "(CYCLIC(3))", NULL);
    hpf_array *index = vector("index", HPF_INT32, 8, "(CYCLIC(3))", places);
    const hpf_indices at = {.index = {index}};
    int *seventh = hpf_array_at(index, (hpf_index[]){7});

    ASSERT_OK(hpf_array_promise_to_mark(index));
    ASSERT_OK(hpf_gather(out, x, &at));
    ASSERT_ALL(holds(out, 8, (int[]){20, 40, 20, 10, 40, 20, 10, 40}), "first");
    if (seventh)
        *seventh = 3;
    const int64_t built = job_stats().schedules_built;
    ASSERT_OK(hpf_gather(out, y, &at));
    ASSERT_ALL(job_stats().schedules_built == built, "another array was inspected anew");
    ASSERT_ALL(holds(out, 8, (int[]){1, 1, 1, 3, 1, 1, 3, 1}), "before the change is declared");
    ASSERT_OK(hpf_array_mark_written(index));
    ASSERT_OK(hpf_gather(out, y, &at));
    ASSERT_ALL(holds(out, 8, (int[]){1, 1, 1, 3, 1, 1, 4, 1}), "after it is");
    ASSERT_OK(hpf_fill(index, NULL, &(int){3}));
    ASSERT_OK(hpf_gather(out, x, &at));
    ASSERT_ALL(holds(out, 8, (int[]){30, 30, 30, 30, 30, 30, 30, 30}), "after a fill");
}
END_TEST

START_TEST(an_array_permutes_itself)
{
    hpf_array *p = vector("p", HPF_INT32, 6, "(BLOCK)", (int[]){2, 3, 4, 5, 6, 1});
    const hpf_indices at = {.index = {p}};

    ASSERT_OK(hpf_gather(p, p, &at));
    ASSERT_ALL(holds(p, 6, (int[]){3, 4, 5, 6, 1, 2}), "its square");
    ASSERT_OK(hpf_gather(p, p, &at));
    ASSERT_ALL(holds(p, 6, (int[]){5, 6, 1, 2, 3, 4}), "its fourth power");
}
END_TEST

/* A persistent gather must move the values of each run, and not those of its set-up. */
START_TEST(a_gather_rides_with_a_reflect)
{
    const hpf_width one = {1, 1};
    hpf_map *map = map_on(job.size, 1, &(hpf_bounds){1, 6}, "(BLOCK)");
    hpf_array *a = numbered_array(map, &(hpf_array_options){.shadow = {one}});
    hpf_array *out = vector("out", HPF_INT32, 8, "(BLOCK)", NULL);
    const hpf_indices at = {.index = {vector("at", HPF_INT64, 8, "(BLOCK)", places)}};
    hpf_schedule *reflect = NULL, *gather = NULL;
    hpf_plan *plan = NULL;

    set_cells(a, -2);
    ASSERT_OK(hpf_schedule_reflect(map, &(hpf_halo){.width = &one}, &reflect));
    ASSERT_OK(hpf_schedule_gather(hpf_array_map(out), map, &at, &gather));
    ASSERT_OK(hpf_plan_create(job.context, &plan));
    ASSERT_OK(hpf_plan_add(plan, reflect, a, a, HPF_COPY));
    ASSERT_OK(hpf_plan_add(plan, gather, out, a, HPF_COPY));
    ASSERT_OK(hpf_plan_commit(plan));
    for (int f = 1; f <= 10; f *= 10) {
        const hpf_view view = hpf_array_view(a);
        const int *cell = view.data, after = (int)(view.first[0] + view.count[0]);
        const int64_t messages = job_stats().messages_sent;
        number_cells(a, f);
        ASSERT_OK(hpf_plan_begin(plan));
        ASSERT_OK(hpf_plan_end(plan));
        ASSERT_ALL(job_stats().messages_sent - messages < job.size, "more than one per peer");
        ASSERT_ALL(view.count[0] == 0 || cell[view.count[0]] == (after > 6 ? UNTOUCHED : f * after),
                   "the shadow, with a factor of %d", f);
        ASSERT_ALL(holds(out, 8, (int[]){2 * f, 4 * f, 2 * f, f, 4 * f, 2 * f, f, 4 * f}),
                   "the gather, with a factor of %d", f);
    }
}
END_TEST

START_TEST(bad_indices_are_named_and_change_nothing)
{
    hpf_array *x = vector("x", HPF_INT32, 4, "(BLOCK)", tens);
    hpf_array *v = vector("v", HPF_INT32, 8, "(BLOCK)", digits);
    hpf_array *bad = vector("bad", HPF_INT32, 8, "(BLOCK)", (int[]){1, 2, 3, 4, 4, 3, 5, 1});
    const hpf_array *real = vector("real", HPF_FLOAT, 8, "(BLOCK)", places);
    const hpf_array *good = vector("good", HPF_INT32, 8, "(BLOCK)", places);
    const char *words = "index 5 in the 1st dimension of 'x' is outside its bounds 1:4, for "
                        "element (7) of 'v'";
    hpf_schedule *schedule = NULL, *reversed = NULL;

    ASSERT_FAILS(hpf_gather(v, x, &(hpf_indices){.index = {bad}}), HPF_ERR_ARG, words);
    ASSERT_FAILS(hpf_scatter(x, v, &(hpf_indices){.index = {bad}}, HPF_SUM), HPF_ERR_ARG, words);
    ASSERT_FAILS(hpf_gather(v, x, &(hpf_indices){.constant = {INT64_MIN}}), HPF_ERR_ARG,
                 "index -9223372036854775808");
    ASSERT_FAILS(hpf_gather(v, x, &(hpf_indices){.index = {real}}), HPF_ERR_ARG, "'real'");
    ASSERT_FAILS(hpf_gather(v, x, &(hpf_indices){.index = {x}}), HPF_ERR_SHAPE, "must conform");
    ASSERT_FAILS(hpf_gather(v, x, &(hpf_indices){.index = {good, good}}), HPF_ERR_SHAPE, "2nd");
    ASSERT_FAILS(hpf_gather(v, x, &(hpf_indices){.index = {good}, .mask = bad}), HPF_ERR_ARG,
                 "the mask 'bad'");
    ASSERT_FAILS(hpf_scatter(x, v, &(hpf_indices){.index = {good}}, HPF_LOGICAL_OR), HPF_ERR_ARG,
                 "'x'");
    ASSERT_FAILS(hpf_gather(v, x, NULL), HPF_ERR_ARG, "indices is NULL");
    ASSERT_ALL(holds(x, 4, tens) && holds(v, 8, digits), "a failed call stored something");
    if (job.size == 1)
        return;
    ASSERT_FAILS(hpf_gather(v, x, &(hpf_indices){.constant = {1 + job.rank % 2}}), HPF_ERR_MISMATCH,
                 "disagree");
    ASSERT_OK(hpf_schedule_gather(hpf_array_map(v), map_on(job.size, 1, &(hpf_bounds){1, 4}, "(*)"),
                                  &(hpf_indices){.index = {good}}, &schedule));
    ASSERT_FAILS(hpf_schedule_reverse(schedule, &reversed), HPF_ERR_ARG, "replicated");
}
END_TEST

TEST_SUITE("indexed", random_lists_match_the_model, scatters_give_hpfs_results,
           duplicates_travel_once_and_combine_in_the_targets_type,
           copies_of_a_target_get_the_same_bits, an_inspection_lasts_until_the_indices_change,
           an_array_permutes_itself, a_gather_rides_with_a_reflect,
           bad_indices_are_named_and_change_nothing)
