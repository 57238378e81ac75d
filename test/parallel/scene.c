#include "parallel/scene.h"

#include "api/handles.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool first_index(int ndims, const hpf_range box[], hpf_index index[])
{
    for (int d = 0; d < ndims; d++)
        if ((index[d] = box[d].lo) > box[d].hi)
            return false;
    return true;
}

bool next_index(int ndims, const hpf_range box[], hpf_index index[])
{
    for (int d = 0; d < ndims; d++) {
        if ((index[d] += box[d].step) <= box[d].hi)
            return true;
        index[d] = box[d].lo;
    }
    return false;
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0xff51afd7ed558ccd) + 1;
    return hash ^ hash >> 31;
}

static uint64_t mix_index(uint64_t hash, int ndims, const hpf_index index[], hpf_index step)
{
    for (int d = 0; d < ndims; d++)
        hash = mix(hash, (uint64_t)index[d]);
    return mix(hash, (uint64_t)step);
}

static uint64_t *cell(const hpf_field *field, const hpf_index index[], const hpf_index offset[])
{
    hpf_index at = 0;

    for (int d = 0; d < field->ndims; d++)
        at += (index[d] + (offset ? offset[d] : 0)) * field->stride[d];
    return (uint64_t *)field->origin + at;
}

static void ranges_of(int ndims, const hpf_bounds bounds[], hpf_range box[])
{
    for (int d = 0; d < ndims; d++)
        box[d] = (hpf_range){bounds[d].lo, bounds[d].hi, 1};
}

static void ranges_of_box(const hpf_box *box, hpf_range ranges[])
{
    for (int d = 0; d < box->ndims; d++)
        ranges[d] = (hpf_range){box->lo[d], box->hi[d], 1};
}

typedef struct {
    int dim;
    hpf_index bound;
} wall;

/* A ghost depends on its index, the step and the nearest element. */
static void computed_wall(const hpf_box *box)
{
    const wall *w = box->argument;
    hpf_range ranges[SCENE_DIMS];
    hpf_index index[SCENE_DIMS] = {0}, inward[SCENE_DIMS] = {0};

    ranges_of_box(box, ranges);
    FOR_EACH_INDEX(box->ndims, ranges, index) {
        inward[w->dim] = w->bound - index[w->dim];
        *cell(box->field, index, NULL) =
            mix_index(*cell(box->field, index, inward), box->ndims, index, box->step);
    }
}

static uint64_t value_within(const scene *s, const scene_array *a, const hpf_index at[],
                             hpf_index step)
{
    hpf_index index[SCENE_DIMS];
    int d = s->ndims - 1;

    memcpy(index, at, (size_t)s->ndims * sizeof *at);
    while (d >= 0 && index[d] >= a->bounds[d].lo && index[d] <= a->bounds[d].hi)
        d--;
    if (d < 0)
        return a->model[element_number(s->ndims, a->bounds, index)];

    const int side = index[d] > a->bounds[d].hi;
    const hpf_index bound = side ? a->bounds[d].hi : a->bounds[d].lo, inward = side ? -1 : 1;
    const hpf_index distance = (bound - index[d]) * inward;
    const hpf_boundary *rule = &a->rule[d][side];
    if (rule->kind == HPF_CONSTANT)
        return a->constant[d][side];
    index[d] = bound;
    if (rule->kind == HPF_MIRROR_FACE)
        index[d] += inward * (distance - 1);
    if (rule->kind == HPF_MIRROR_NODE && a->bounds[d].hi > a->bounds[d].lo)
        index[d] += inward * distance;
    const uint64_t source = value_within(s, a, index, step);
    if (rule->kind == HPF_COMPUTED)
        return mix_index(source, s->ndims, at, step);
    return rule->negate ? -source : source;
}

uint64_t scene_value(const scene *s, int array, const hpf_index index[], hpf_index step)
{
    const scene_array *a = &s->array[array];
    hpf_index wrapped[SCENE_DIMS];

    for (int d = 0; d < s->ndims; d++) {
        const hpf_index lo = a->bounds[d].lo, extent = a->bounds[d].hi - lo + 1;
        wrapped[d] = a->rule[d][0].kind != HPF_PERIODIC
                         ? index[d]
                         : lo + ((index[d] - lo) % extent + extent) % extent;
    }
    return value_within(s, a, wrapped, step);
}

static void set_rules(scene *s, int n, int d, bool periodic, int deepest, generator *random)
{
    static wall walls[SCENE_ARRAYS][SCENE_DIMS][2];
    scene_array *a = &s->array[n];
    /* A mirror image must not land among computed cells. */
    const bool may_compute = a->bounds[d].hi - a->bounds[d].lo > deepest;

    for (int side = 0; side < 2; side++) {
        hpf_boundary *rule = &a->rule[d][side];
        const int64_t kind =
            draw(random, HPF_MIRROR_FACE, may_compute ? HPF_COMPUTED : HPF_CONSTANT);
        *rule = (hpf_boundary){.kind = periodic ? HPF_PERIODIC : (hpf_boundary_kind)kind};
        a->constant[d][side] = (uint64_t)draw(random, 1, 1000);
        walls[n][d][side] = (wall){d, side ? a->bounds[d].hi : a->bounds[d].lo};
        if (rule->kind == HPF_MIRROR_FACE || rule->kind == HPF_MIRROR_NODE)
            rule->negate = draw(random, 0, 1);
        if (rule->kind == HPF_CONSTANT)
            rule->value = &a->constant[d][side];
        if (rule->kind == HPF_COMPUTED)
            *rule = (hpf_boundary){.kind = HPF_COMPUTED,
                                   .kernel = computed_wall,
                                   .argument = &walls[n][d][side],
                                   .depth = 1};
        const hpf_side which = periodic ? HPF_BOTH_SIDES : side ? HPF_UPPER_SIDE : HPF_LOWER_SIDE;
        if (!periodic || side == 0)
            ck_assert(hpf_array_set_boundary(a->array, d, which, rule) == HPF_SUCCESS);
    }
}

static void open_array(scene *s, int n, const hpf_map *map, const bool periodic[],
                       const scene_wishes *wishes, generator *random)
{
    static const char *const identity[] = {"(i) WITH (i)", "(i,j) WITH (i,j)",
                                           "(i,j,k) WITH (i,j,k)"};
    scene_array *a = &s->array[n];
    hpf_array_options options = {.order = (hpf_order)(draw(random, 0, 3) == 0),
                                 .shadow_when_empty = s->staggered};
    hpf_map *own = NULL;

    for (int d = 0; d < s->ndims; d++) {
        /* Room for the offsets, an expansion by 1 and the stagger. */
        const hpf_index width = s->reach + 1 + s->staggered + wishes->extra_shadow;
        a->bounds[d] = s->layout.bounds[d];
        if (s->staggered && s->shadowed[d] && !periodic[d] && a->bounds[d].hi > a->bounds[d].lo)
            a->bounds[d].hi -= draw(random, 0, 1);
        if (s->shadowed[d])
            options.shadow[d] = (hpf_width){width + draw(random, 0, 3) / 3 * 2, width};
    }
    ck_assert(hpf_map_align(map, s->ndims, a->bounds, identity[s->ndims - 1], &own) == HPF_SUCCESS);
    ck_assert(hpf_array_create(own, HPF_INT64, &options, &a->array) == HPF_SUCCESS);
    ck_assert(hpf_array_promise_to_mark(a->array) == HPF_SUCCESS);
    hpf_map_destroy(&own);
    for (int d = 0; d < s->ndims; d++)
        set_rules(s, n, d, periodic[d], s->reach + (wishes->extra_shadow ? 2 : 4), random);
    scene_scribble(s, n, (uint64_t)draw(random, 0, 1000));
}

void scene_open(scene *s, generator *random, const scene_wishes *wishes)
{
    bool periodic[SCENE_DIMS] = {false};
    hpf_map *map = NULL;
    int extent = 1;

    s->ndims = (int)draw(random, 1, SCENE_DIMS);
    s->reach = wishes->reach;
    while (extent < RANDOM_MAP_MOST_EXTENT &&
           (extent + 1) * (s->ndims > 1 ? extent + 1 : 8) * (s->ndims > 2 ? extent + 1 : 1) <=
               wishes->most_cells)
        extent++;
    const map_wishes wanted = {.ndims = s->ndims,
                               .most_extent = extent,
                               .not_empty = true,
                               .takes_shadow = !wishes->any_format || draw(random, 0, 1)};
    random_map_draw(random, job.size, &wanted, &s->layout);
    ASSERT_OK(random_map_create(job.context, &s->layout, &map));
    s->staggered = !wishes->all_periodic && draw(random, 0, 2) == 0;
    for (int d = 0; d < s->ndims; d++) {
        s->shadowed[d] = map && map->map->dim[d].takes_shadow;
        periodic[d] = wishes->all_periodic || draw(random, 0, 3) == 0;
    }
    for (int n = 0; n < SCENE_ARRAYS; n++)
        open_array(s, n, map, periodic, wishes, random);
    hpf_map_destroy(&map);
}

void scene_close(scene *s)
{
    for (int n = 0; n < SCENE_ARRAYS; n++)
        hpf_array_destroy(&s->array[n].array);
}

void scene_scribble(scene *s, int array, uint64_t salt)
{
    scene_array *a = &s->array[array];
    hpf_range all[SCENE_DIMS];
    hpf_index index[SCENE_DIMS] = {0};

    ranges_of(s->ndims, a->bounds, all);
    FOR_EACH_INDEX(s->ndims, all, index) {
        const uint64_t value = mix_index(salt, s->ndims, index, array);
        a->model[element_number(s->ndims, a->bounds, index)] = value;
        if (random_map_owns(&s->layout, job.rank, index))
            *(uint64_t *)hpf_array_at(a->array, index) = value;
    }
    hpf_array_mark_written(a->array);
}

bool scene_matches(const scene *s)
{
    hpf_range all[SCENE_DIMS];
    hpf_index index[SCENE_DIMS] = {0};

    for (const scene_array *a = s->array; a < s->array + SCENE_ARRAYS; a++) {
        ranges_of(s->ndims, a->bounds, all);
        FOR_EACH_INDEX(s->ndims, all, index)
            if (random_map_owns(&s->layout, job.rank, index) &&
                *(uint64_t *)hpf_array_at(a->array, index) !=
                    a->model[element_number(s->ndims, a->bounds, index)])
                return false;
    }
    return true;
}

static void scene_kernel(const hpf_box *box)
{
    const scene_loop *l = box->argument;
    hpf_range ranges[SCENE_DIMS];
    hpf_index index[SCENE_DIMS] = {0};

    ranges_of_box(box, ranges);
    FOR_EACH_INDEX(box->ndims, ranges, index) {
        uint64_t *target = cell(&box->field[0], index, NULL);
        uint64_t hash =
            mix_index(l->salt + (l->updates ? *target : 0), box->ndims, index, box->step);
        for (int r = 0; r < l->reads; r++)
            for (int o = 0; o < l->read[r].count; o++)
                hash = mix(hash, *cell(&box->field[1 + r], index, l->read[r].offset[o]));
        *target = hash;
        if (l->op != HPF_COPY)
            hpf_partial_add(box, 0, &hash, 1);
    }
}

void scene_loop_model(scene_loop *l, scene *s, hpf_index step)
{
    scene_array *target = &s->array[l->target];
    hpf_index index[SCENE_DIMS] = {0}, at[SCENE_DIMS];

    l->model_result = l->op == HPF_MAX ? INT64_MIN : 0;
    FOR_EACH_INDEX(s->ndims, l->section, index) {
        uint64_t *value = &target->model[element_number(s->ndims, target->bounds, index)];
        uint64_t hash = mix_index(l->salt + (l->updates ? *value : 0), s->ndims, index, step);
        for (int r = 0; r < l->reads; r++)
            for (int o = 0; o < l->read[r].count; o++) {
                for (int d = 0; d < s->ndims; d++)
                    at[d] = index[d] + l->read[r].offset[o][d];
                hash = mix(hash, scene_value(s, l->read[r].array, at, step));
            }
        *value = hash;
        if (l->op == HPF_SUM)
            l->model_result = (int64_t)((uint64_t)l->model_result + hash);
        if (l->op == HPF_MAX && (int64_t)hash > l->model_result)
            l->model_result = (int64_t)hash;
    }
}

static void draw_read(scene_read *read, const scene *s, generator *random)
{
    char *at = read->text;

    read->count = (int)draw(random, 1, SCENE_OFFSETS);
    for (int o = 0; o < read->count; o++)
        for (int d = 0; d < s->ndims; d++) {
            read->offset[o][d] = s->shadowed[d] ? draw(random, -s->reach, s->reach) : 0;
            at += sprintf(at, "%s%" PRId64 "%s", d == 0 ? "(" : ",", read->offset[o][d],
                          d == s->ndims - 1 ? ") " : "");
        }
}

void scene_loop_draw(scene_loop *l, const scene *s, generator *random, bool with_steps)
{
    static const hpf_op ops[] = {HPF_SUM, HPF_MAX, HPF_COPY, HPF_COPY, HPF_COPY, HPF_COPY};

    *l = (scene_loop){.scene = s};
    l->target = (int)draw(random, 0, SCENE_ARRAYS - 1);
    l->reads = (int)draw(random, 1, SCENE_READS);
    l->updates = draw(random, 0, 2) == 0;
    l->salt = (uint64_t)draw(random, 0, 1000);
    l->op = ops[draw(random, 0, COUNT_OF(ops) - 1)];
    const scene_array *target = &s->array[l->target];
    const bool expands = l->op != HPF_SUM && draw(random, 0, 3) == 0;

    l->loop = (hpf_loop){.kernel = scene_kernel, .argument = l, .section = l->section};
    l->loop.use[0] =
        (hpf_use){.array = target->array, .access = l->updates ? HPF_UPDATE : HPF_WRITE};
    if (l->op != HPF_COPY)
        l->loop.reduction[0] = (hpf_scalars){.data = &l->result, .type = HPF_INT64, .op = l->op};
    for (int r = 0; r < l->reads; r++) {
        l->read[r].array = (l->target + (int)draw(random, 1, SCENE_ARRAYS - 1)) % SCENE_ARRAYS;
        draw_read(&l->read[r], s, random);
        l->loop.use[1 + r] =
            (hpf_use)HPF_READS_AT(s->array[l->read[r].array].array, l->read[r].text);
    }
    ranges_of(s->ndims, target->bounds, l->section);
    for (int d = 0; d < s->ndims; d++) {
        hpf_range *range = &l->section[d];
        if (draw(random, 0, 3) == 0) {
            range->lo = draw(random, range->lo, (range->lo + range->hi) / 2 + 1);
            range->hi -= draw(random, 0, 2);
            range->step = with_steps && !expands ? draw(random, 1, 3) : 1;
        }
        if (expands && s->shadowed[d])
            l->loop.expand[d] = (hpf_width){draw(random, 0, 1), draw(random, 0, 1)};
    }
}
