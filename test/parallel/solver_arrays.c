/* The arrays of solver.h, and their model. */
#include "api/handles.h"
#include "parallel/solver.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Wide elements make small loops worth many blocks and threads. */
enum { WIDE_WORDS = 129 };

uint64_t solver_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0xff51afd7ed558ccd) + 1;
    return hash ^ hash >> 31;
}

uint64_t *solver_element(const hpf_field *field, const hpf_index index[])
{
    hpf_index at = 0;

    for (int d = 0; d < field->ndims; d++)
        at += (index[d] - field->stored[d].lo) * field->stride[d];
    return (uint64_t *)(void *)((char *)field->base + at * (hpf_index)field->element_size);
}

static hpf_index wrapped(hpf_bounds bounds, hpf_index index)
{
    const hpf_index extent = bounds.hi - bounds.lo + 1;
    return bounds.lo + ((index - bounds.lo) % extent + extent) % extent;
}

static bool is_inside(const solver_array *a, const hpf_index index[])
{
    for (int d = 0; d < a->ndims; d++)
        if (index[d] < a->bounds[d].lo || index[d] > a->bounds[d].hi)
            return false;
    return true;
}

uint64_t solver_value(const solver_array *a, bool wraps, const hpf_index index[])
{
    hpf_index at[SOLVER_RANK];

    if (is_inside(a, index))
        return a->value[element_number(a->ndims, a->bounds, index)];
    for (int d = 0; d < a->ndims; d++)
        at[d] = wraps ? wrapped(a->bounds[d], index[d]) : index[d];
    const hpf_index component = a->component_dim < 0 ? 0 : at[a->component_dim] - 1;
    for (int d = a->ndims; d-- > 0;)
        while (at[d] < a->bounds[d].lo || at[d] > a->bounds[d].hi) {
            const int side = at[d] > a->bounds[d].hi;
            const hpf_index bound = side ? a->bounds[d].hi : a->bounds[d].lo;
            const hpf_boundary_kind kind = a->rule[d][side][component];
            if (kind == HPF_NO_BOUNDARY)
                break;
            if (kind == HPF_CONSTANT)
                return a->constant[d][side][component];
            if (kind == HPF_PERIODIC)
                at[d] = wrapped(a->bounds[d], at[d]);
            else
                at[d] = kind == HPF_EDGE ? bound : 2 * bound - at[d] + (side ? 1 : -1);
        }
    return is_inside(a, at) ? a->before[element_number(a->ndims, a->bounds, at)] : 0;
}

void solver_freeze(solver_array *a)
{
    memcpy(a->before, a->value, (size_t)element_count(a->ndims, a->bounds) * sizeof *a->value);
}

typedef struct {
    const solver_array *a;
    size_t last_word;
    bool storing;
    _Atomic bool differs;
} visit;

static void visit_elements(const hpf_box *box)
{
    visit *v = box->argument;
    hpf_range ranges[SOLVER_RANK];
    hpf_index index[SOLVER_RANK];

    for (int d = 0; d < box->ndims; d++)
        ranges[d] = (hpf_range){box->lo[d], box->hi[d], 1};
    FOR_EACH_INDEX(box->ndims, ranges, index) {
        uint64_t *element = solver_element(box->field, index);
        const uint64_t value = solver_value(v->a, false, index);
        if (v->storing)
            element[0] = element[v->last_word] = value;
        else if ((element[0] != value || element[v->last_word] != value) &&
                 !atomic_exchange(&v->differs, true))
            fprintf(stderr, "element %ld of %s differs\n",
                    (long)element_number(v->a->ndims, v->a->bounds, index), box->field->label);
    }
}

void solver_scribble(solver *s, int array, uint64_t salt)
{
    solver_array *a = &s->array[array];

    for (hpf_index n = 0; n < element_count(a->ndims, a->bounds); n++)
        a->value[n] = solver_mix(salt, (uint64_t)n);
    ASSERT_OK(hpf_loop_run(&(hpf_loop){.kernel = visit_elements,
                                       .argument = &(visit){a, s->words - 1, true, false},
                                       .use = {HPF_WRITES(a->array)}}));
}

bool solver_matches(const solver *s)
{
    bool matches = true;

    for (const solver_array *a = s->array; a < s->array + SOLVER_ARRAYS; a++) {
        visit v = {a, s->words - 1, false, false};
        matches &= hpf_loop_run(&(hpf_loop){.kernel = visit_elements,
                                            .argument = &v,
                                            .use = {HPF_READS(a->array)}}) == HPF_SUCCESS &&
                   !v.differs;
    }
    return matches;
}

static void set_rule(const solver *s, solver_array *a, int d, int side, int component,
                     hpf_boundary_kind kind, uint64_t constant)
{
    uint64_t value[WIDE_WORDS] = {constant};
    hpf_range section[SOLVER_RANK] = {HPF_ALL, HPF_ALL, HPF_ALL, HPF_ALL};
    const hpf_side sides[] = {HPF_LOWER_SIDE, HPF_UPPER_SIDE};

    value[s->words - 1] = constant;
    if (component >= 0)
        section[a->component_dim] = (hpf_range){component + 1, component + 1, 1};
    for (int c = 0; c < SOLVER_COMPONENTS; c++)
        if (component < 0 || c == component) {
            a->rule[d][side][c] = kind;
            a->constant[d][side][c] = constant;
        }
    ASSERT_OK(hpf_array_set_boundary(a->array, d,
                                     kind == HPF_PERIODIC ? HPF_BOTH_SIDES : sides[side],
                                     &(hpf_boundary){.kind = kind,
                                                     .value = kind == HPF_CONSTANT ? value : NULL,
                                                     .section = component < 0 ? NULL : section}));
}

/* A mirror image may fall beyond the other bound, so both sides have a rule or neither. */
static void draw_rules(const solver *s, solver_array *a, int d, generator *random)
{
    static const hpf_boundary_kind kinds[] = {HPF_MIRROR_FACE, HPF_EDGE, HPF_CONSTANT};
    const bool periodic = draw(random, 0, 3) == 0;
    const int components =
        periodic || a->component_dim < 0 ? 0 : (int)draw(random, 0, a->bounds[a->component_dim].hi);

    for (int component = -1; component < components; component++) {
        const bool none = draw(random, 0, 3) == 0;
        for (int side = 0; side < 2; side++) {
            const hpf_boundary_kind kind = none ? HPF_NO_BOUNDARY : kinds[draw(random, 0, 2)];
            set_rule(s, a, d, side, component, periodic ? HPF_PERIODIC : kind,
                     (uint64_t)draw(random, 1, 1000));
        }
    }
}

static void create(solver *s, int n, hpf_map *map, hpf_array_options options, generator *random)
{
    solver_array *a = &s->array[n];
    const size_t count = (size_t)element_count(a->ndims, a->bounds);

    options.order = s->order;
    options.element_size = s->words * sizeof(uint64_t);
    ASSERT_OK(hpf_array_create(map, HPF_OPAQUE, &options, &a->array));
    hpf_map_destroy(&map);
    a->value = calloc(count, sizeof *a->value);
    a->before = calloc(count, sizeof *a->before);
    solver_scribble(s, n, (uint64_t)draw(random, 0, 1000));
}

/* The home's dimensions, at times in another order, and perhaps components anywhere among them. */
static void open_aligned(solver *s, int n, generator *random)
{
    solver_array *a = &s->array[n];
    const bool has_components = draw(random, 0, 1);
    const int turn = draw(random, 0, 3) == 0 ? (int)draw(random, 0, s->ndims - 1) : 0;
    hpf_array_options options = {0};
    char text[64] = "(";
    hpf_map *map = NULL;

    a->ndims = s->ndims + has_components;
    a->component_dim = has_components ? (int)draw(random, 0, s->ndims) : -1;
    for (int d = 0, taken = 0; d < a->ndims; d++) {
        const int along = d == a->component_dim ? -1 : (taken++ + turn) % s->ndims;
        a->follows[d] = along;
        a->bounds[d] = along < 0 ? (hpf_bounds){1, draw(random, 2, SOLVER_COMPONENTS)}
                                 : s->layout.bounds[along];
        if (along >= 0 && s->shadowed[along] && n != SOLVER_SCRATCH)
            options.shadow[d] = (hpf_width){SOLVER_REACH, SOLVER_REACH};
        sprintf(text + strlen(text), "%c%s", along < 0 ? '*' : 'i' + along,
                d + 1 < a->ndims ? "," : ") WITH (");
    }
    sprintf(text + strlen(text), "%.*s)", 2 * s->ndims - 1, "i,j,k");
    ASSERT_OK(hpf_map_align(s->home, a->ndims, a->bounds, text, &map));
    create(s, n, map, options, random);
    for (int d = 0; d < a->ndims; d++)
        if (options.shadow[d].lo > 0)
            draw_rules(s, a, d, random);
}

static void open_free(solver *s, int n, generator *random)
{
    static random_map layout;
    solver_array *a = &s->array[n];
    hpf_map *map = NULL;

    a->ndims = (int)draw(random, 1, 3);
    a->component_dim = -1;
    random_map_draw(random, job.size,
                    &(map_wishes){.ndims = a->ndims,
                                  .most_extent = 36 / a->ndims / a->ndims,
                                  .not_empty = true},
                    &layout);
    memcpy(a->bounds, layout.bounds, sizeof a->bounds);
    ASSERT_OK(random_map_create(job.context, &layout, &map));
    create(s, n, map, (hpf_array_options){0}, random);
}

void solver_open(solver *s, generator *random)
{
    static const int most_extent[] = {40, 18, 8};

    memset(s, 0, sizeof *s);
    s->ndims = (int)draw(random, 1, 5) / 2 + 1;
    s->words = draw(random, 0, 3) ? WIDE_WORDS : 1;
    s->order = draw(random, 0, 3) ? HPF_FIRST_FASTEST : HPF_LAST_FASTEST;
    const map_wishes wishes = {.ndims = s->ndims,
                               .most_extent = most_extent[s->ndims - 1],
                               .not_empty = true,
                               .takes_shadow = draw(random, 0, 3) > 0,
                               .not_aligned = draw(random, 0, 2) > 0};
    random_map_draw(random, job.size, &wishes, &s->layout);
    ASSERT_OK(random_map_create(job.context, &s->layout, &s->home));
    for (int d = 0; d < s->ndims; d++)
        s->shadowed[d] = s->home->map->dim[d].takes_shadow;
    for (int n = 0; n < SOLVER_ARRAYS; n++)
        if (n <= SOLVER_SCRATCH)
            open_aligned(s, n, random);
        else
            open_free(s, n, random);
}

void solver_remap(solver *s, generator *random)
{
    hpf_bounds bounds[SOLVER_DIMS];
    hpf_map *next = NULL;

    if (s->layout.alignment[0])
        return;
    memcpy(bounds, s->layout.bounds, sizeof bounds);
    random_map_draw(
        random, job.size,
        &(map_wishes){
            .ndims = s->ndims, .bounds = bounds, .takes_shadow = true, .not_aligned = true},
        &s->layout);
    ASSERT_OK(random_map_create(job.context, &s->layout, &next));
    ASSERT_OK(hpf_redistribute(next, s->home, NULL));
    hpf_map_destroy(&s->home);
    s->home = next;
}

void solver_close(solver *s)
{
    for (solver_array *a = s->array; a < s->array + SOLVER_ARRAYS; a++) {
        hpf_array_destroy(&a->array);
        free(a->value);
        free(a->before);
        a->value = a->before = NULL;
    }
    hpf_map_destroy(&s->home);
}
