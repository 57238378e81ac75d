/* Cells beyond an array's bounds: deposits that come back inside, and fixed values in a remap. */
#include "parallel/numbered.h"

enum { MOST = 7 };

#define FOR_STORED(view, i, j)                                                                     \
    for (hpf_index j = (view).first[1] - (view).shadow[1].lo;                                      \
         (view).base && j < (view).first[1] + (view).count[1] + (view).shadow[1].hi; j++)          \
        for (hpf_index i = (view).first[0] - (view).shadow[0].lo;                                  \
             i < (view).first[0] + (view).count[0] + (view).shadow[0].hi; i++)

static int32_t *cell_of(const hpf_view *view, hpf_index i, hpf_index j)
{
    return (int32_t *)view->data + (i - view->first[0]) * view->stride[0] +
           (j - view->first[1]) * view->stride[1];
}

typedef struct {
    hpf_bounds bounds[2];
    hpf_boundary rule[2][2];
    hpf_halo halo;
    hpf_width width[2];
    hpf_range section[2];
} deposit_case;

/* Follow the rules from an index to its element. Returns the sign, or 0 if there is none. */
static int follow(const deposit_case *c, int d, hpf_index *index)
{
    const hpf_index lo = c->bounds[d].lo, hi = c->bounds[d].hi;
    int sign = 1;

    while (*index < lo || *index > hi) {
        const hpf_boundary *rule = &c->rule[d][*index > hi];
        const hpf_index bound = *index > hi ? hi : lo, outward = *index > hi ? 1 : -1;
        if (c->halo.periodic[d] || rule->kind == HPF_PERIODIC) {
            *index -= outward * (hi - lo + 1);
            continue;
        }
        if (rule->kind == HPF_NO_BOUNDARY || rule->kind == HPF_CONSTANT)
            return 0;
        *index = rule->kind == HPF_EDGE
                     ? bound
                     : 2 * bound - *index + (rule->kind == HPF_MIRROR_FACE ? outward : 0);
        sign *= rule->negate ? -1 : 1;
    }
    return (*index - c->section[d].lo) % c->section[d].step == 0 && *index >= c->section[d].lo
               ? sign
               : 0;
}

static hpf_array *draw_deposit(generator *random, deposit_case *c)
{
    static const char *const distributions[] = {"(BLOCK, *)", "(*, BLOCK)", "(BLOCK, BLOCK)"};
    hpf_array_options options = {0};
    hpf_array *array = NULL;

    *c = (deposit_case){.halo = {.width = c->width, .section = c->section}};
    c->halo.orthogonal = !draw(random, 0, 3);
    for (int d = 0; d < 2; d++) {
        c->bounds[d] = (hpf_bounds){1, draw(random, 2, MOST)};
        options.shadow[d] = (hpf_width){draw(random, 1, 3), draw(random, 1, 3)};
        c->width[d] = (hpf_width){options.shadow[d].lo - !draw(random, 0, 3), options.shadow[d].hi};
        c->section[d] =
            (hpf_range){1 + !draw(random, 0, 4), c->bounds[d].hi, 1 + !draw(random, 0, 4)};
        c->halo.periodic[d] = !draw(random, 0, 7);
    }
    ASSERT_OK(hpf_array_create(map_on(job.size, 2, c->bounds, distributions[draw(random, 0, 2)]),
                               HPF_INT32, &options, &array));
    for (int d = 0; d < 2; d++) {
        const bool periodic = !draw(random, 0, 4);
        for (int side = 0; side < 2; side++) {
            hpf_boundary *rule = &c->rule[d][side];
            rule->kind = (hpf_boundary_kind)draw(random, HPF_PERIODIC, HPF_CONSTANT);
            rule->kind = periodic                     ? HPF_PERIODIC
                         : rule->kind == HPF_PERIODIC ? HPF_NO_BOUNDARY
                                                      : rule->kind;
            rule->negate = (rule->kind == HPF_MIRROR_FACE || rule->kind == HPF_MIRROR_NODE) &&
                           draw(random, 0, 1);
            ASSERT_OK(hpf_array_set_boundary(
                array, d, periodic ? HPF_BOTH_SIDES : (hpf_side)(HPF_LOWER_SIDE + side), rule));
        }
    }
    return array;
}

static int32_t deposit_at(hpf_index i, hpf_index j)
{
    return (int32_t)(1000 * (job.rank + 1) + 31 * i + j);
}

/* Add up what this rank's cells should give to each element. */
static void deposit(const deposit_case *c, const hpf_view *view, int32_t expected[MOST][MOST])
{
    FOR_STORED(*view, i, j)
    {
        hpf_index at[] = {i, j};
        int outside = 0, sign = 1;
        *cell_of(view, i, j) = deposit_at(i, j);
        for (int d = 0; d < 2; d++) {
            outside += at[d] < view->first[d] || at[d] >= view->first[d] + view->count[d];
            sign *= at[d] >= view->first[d] - c->width[d].lo;
            sign *= follow(c, d, &at[d]);
        }
        if (outside == 0)
            expected[j - 1][i - 1] += deposit_at(i, j);
        else if (sign != 0 && (outside == 1 || !c->halo.orthogonal))
            expected[at[1] - 1][at[0] - 1] += sign * deposit_at(i, j);
    }
}

START_TEST(deposits_come_back_through_the_rules)
{
    generator random = {1253};

    for (int n = model_cases(40); n > 0; n--) {
        int32_t expected[MOST][MOST] = {{0}};
        deposit_case c;
        hpf_array *array = draw_deposit(&random, &c);
        const hpf_view view = hpf_array_view(array);
        bool right = true;
        deposit(&c, &view, expected);
        ASSERT_OK(hpf_reduce_scalars(
            job.context, 1,
            &(hpf_scalars){
                .data = expected, .count = MOST * MOST, .type = HPF_INT32, .op = HPF_SUM}));
        ASSERT_OK(hpf_reduce_shadow(1, &array, &c.halo, HPF_SUM));
        FOR_STORED(view, i, j)
        {
            const bool owned = i >= view.first[0] && i < view.first[0] + view.count[0] &&
                               j >= view.first[1] && j < view.first[1] + view.count[1];
            right &= *cell_of(&view, i, j) == (owned ? expected[j - 1][i - 1] : deposit_at(i, j));
        }
        ASSERT_ALL(right, "case %d", n);
        hpf_array_destroy(&array);
    }
}
END_TEST

START_TEST(a_new_rule_changes_where_deposits_go)
{
    hpf_array *array = NULL;
    int32_t found[8];

    ASSERT_OK(hpf_array_create(map_on(job.size, 1, &(hpf_bounds){1, 8}, "(BLOCK)"), HPF_INT32,
                               &(hpf_array_options){.shadow = {{1, 0}}}, &array));
    for (int kind = HPF_MIRROR_FACE; kind <= HPF_MIRROR_NODE; kind++) {
        set_cells(array, 0);
        if (job.rank == 0)
            *(int32_t *)hpf_array_at(array, &(hpf_index){0}) = 5;
        ASSERT_OK(hpf_array_set_boundary(array, 0, HPF_BOTH_SIDES,
                                         &(hpf_boundary){.kind = (hpf_boundary_kind)kind}));
        ASSERT_OK(hpf_reduce_shadow(1, &array, NULL, HPF_SUM));
        ASSERT_OK(hpf_join(found, HPF_EVERY_RANK, array, NULL, NULL));
        ASSERT_ALL(found[kind == HPF_MIRROR_NODE] == 5 && found[0] + found[1] == 5, "rule %d",
                   kind);
    }
}
END_TEST

/* ---- Remaps. The first dimension has a shadow, and the second may have one. */

/* Store to every cell, or check them all. Within the bounds, a shadow cell must be zero. */
static bool visit_cells(hpf_array *array, int factor, bool stores)
{
    const hpf_map *map = hpf_array_map(array);
    const hpf_map_info info = hpf_map_inquire(map);
    const hpf_bounds rows = info.bounds[0], columns = info.bounds[1];
    const hpf_view view = hpf_array_view(array);
    hpf_index column[MOST];
    bool right = true;

    hpf_map_indices(map, job.rank, 1, column);
    FOR_STORED(view, i, place)
    {
        const hpf_index local = place - view.first[1];
        const bool owned_column = local >= 0 && local < view.count[1];
        const hpf_index j = owned_column ? column[local] : place;
        const bool beyond = i < rows.lo || i > rows.hi || j < columns.lo || j > columns.hi;
        const bool owned = owned_column && i >= view.first[0] && i < view.first[0] + view.count[0];
        const int32_t value = beyond || owned ? (int32_t)(factor * (500 + 20 * i + j)) : 0;
        if (stores)
            *cell_of(&view, i, place) = value;
        right &= *cell_of(&view, i, place) == value;
    }
    return right;
}

static hpf_map *distributed_columns(const hpf_bounds bounds[2])
{
    hpf_array *owners = NULL;
    hpf_map *columns = NULL, *map = NULL;
    int32_t owner[MOST];

    for (int k = 0; k < MOST; k++)
        owner[k] = (k * k + 1) % job.size;
    ASSERT_OK(
        hpf_array_create(map_on(job.size, 1, &bounds[1], "(BLOCK)"), HPF_INT32, NULL, &owners));
    ASSERT_OK(hpf_split(owners, NULL, owner, HPF_EVERY_RANK, NULL));
    ASSERT_OK(hpf_map_from_owners(owners, &columns));
    ASSERT_OK(hpf_map_align(columns, 2, bounds, "(*, j) WITH (j)", &map));
    return map;
}

START_TEST(a_remap_keeps_fixed_values)
{
    static const char *const distributions[] = {"(BLOCK, *)", "(*, BLOCK)",  "(BLOCK, BLOCK)",
                                                "(*, *)",     "(*, CYCLIC)", "(BLOCK, CYCLIC(2))"};
    const hpf_bounds bounds[] = {{-1, 3}, {1, MOST}};
    generator random = {1254};

    for (int corners = 0; corners < 2; corners++) {
        const hpf_array_options options = {.shadow = {{3, 1}, {corners, 2 * corners}},
                                           .shadow_when_empty = corners};
        hpf_array *array = NULL;
        ASSERT_OK(hpf_array_create(map_on(job.size, 2, bounds, "(BLOCK, *)"), HPF_INT32, &options,
                                   &array));
        for (int n = 0; n < (job.size > 3 ? 4 : 12); n++) {
            const bool distributed = !corners && (n == 1 || n == 2), capped = n % 4 == 0;
            const hpf_remap_options cap = {.memory_cap = capped ? 1 << 24 : 0};
            const int factor = (int)draw(&random, 0, 3);
            visit_cells(array, factor, true);
            ASSERT_OK(hpf_realign(
                array,
                distributed
                    ? distributed_columns(bounds)
                    : map_on(job.size, 2, bounds, distributions[draw(&random, 0, corners ? 3 : 5)]),
                &cap));
            ASSERT_ALL(visit_cells(array, factor, false), "corners %d, step %d", corners, n);
        }
    }
}
END_TEST

TEST_SUITE("beyond_bounds", deposits_come_back_through_the_rules,
           a_new_rule_changes_where_deposits_go, a_remap_keeps_fixed_values)
