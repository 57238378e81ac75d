/* Folds and cells that the program sets, among the other rules, against a serial model. */
#include "parallel/job.h"
#include "support/random_map.h"

#include <hpfrt/kernel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIMS = 3, WIDEST = 2, LONGEST = 14, SIDE = LONGEST + 2 * WIDEST, UNTOUCHED = 77777 };

typedef struct {
    random_map map;
    hpf_boundary rule[DIMS][2];
    hpf_width shadow[DIMS];
    int flipped_dim; /* -1, or the one whose first component has the other sign in a fold */
    int64_t constant;
    char reach[64];
} grid;

/* What a cell holds: `sign` times an element or a preset cell, or times the constant. */
typedef struct {
    enum { NOTHING, ORIGINAL, CONSTANT } kind;
    hpf_index at[DIMS];
    int sign;
} origin;

static grid the;

static bool is_fold(hpf_boundary_kind kind)
{
    return kind == HPF_FOLD_FACE || kind == HPF_FOLD_NODE;
}

static const hpf_boundary *rule_beyond(int d, hpf_index index)
{
    const hpf_bounds bounds = the.map.bounds[d];
    return index < bounds.lo || index > bounds.hi ? &the.rule[d][index > bounds.hi] : NULL;
}

static hpf_index mirrored(int d, hpf_index index, bool at_face)
{
    const hpf_bounds bounds = the.map.bounds[d];
    return index < bounds.lo ? 2 * bounds.lo - index - at_face : 2 * bounds.hi - index + at_face;
}

static origin origin_of(const hpf_index cell[DIMS])
{
    origin found = {ORIGINAL, {cell[0], cell[1], cell[2]}, 1};
    hpf_index *at = found.at;
    const hpf_boundary *rule;

    for (int d = DIMS - 1; d >= 0; d--) {
        if (!(rule = rule_beyond(d, at[d])))
            continue;
        if (rule->kind == HPF_NO_BOUNDARY)
            found.kind = NOTHING;
        if (rule->kind == HPF_CONSTANT)
            return (origin){CONSTANT, {0}, found.sign};
        if (rule->kind == HPF_MIRROR_FACE || rule->kind == HPF_MIRROR_NODE) {
            at[d] = mirrored(d, at[d], rule->kind == HPF_MIRROR_FACE);
            found.sign *= rule->negate ? -1 : 1;
        }
    }
    for (int d = 0; d < DIMS; d++)
        if ((rule = rule_beyond(d, at[d])) && is_fold(rule->kind)) {
            const hpf_bounds along = the.map.bounds[rule->fold_dim];
            const bool flipped =
                the.flipped_dim >= 0 && at[the.flipped_dim] == the.map.bounds[the.flipped_dim].lo;
            at[d] = mirrored(d, at[d], rule->kind == HPF_FOLD_FACE);
            at[rule->fold_dim] = along.lo + along.hi - at[rule->fold_dim] + rule->fold_shift;
            found.sign *= rule->negate != flipped ? -1 : 1;
        }
    for (int d = 0; d < DIMS; d++) {
        const hpf_bounds bounds = the.map.bounds[d];
        if ((rule = rule_beyond(d, at[d])) && rule->kind == HPF_PERIODIC)
            at[d] = bounds.lo + hpfi_modulo(at[d] - bounds.lo, bounds.hi - bounds.lo + 1);
    }
    return found;
}

static int number_of(const hpf_index cell[DIMS])
{
    hpf_index number = 0;

    for (int d = 0; d < DIMS; d++)
        number = number * SIDE + cell[d] - the.map.bounds[d].lo + WIDEST;
    return (int)number;
}

static int64_t value_of(const hpf_index cell[DIMS], int version)
{
    const origin from = origin_of(cell);

    return from.sign *
           (from.kind == CONSTANT ? the.constant : 1 + number_of(from.at) * (version + 1));
}

static void draw_rules(generator *random, bool with_unruled)
{
    static const hpf_boundary_kind kinds[] = {HPF_PRESET,   HPF_MIRROR_FACE, HPF_MIRROR_NODE,
                                              HPF_CONSTANT, HPF_PRESET,      HPF_NO_BOUNDARY};
    const int folded = (int)draw(random, 0, DIMS); /* the last means none */
    const int reversed = (folded + (int)draw(random, 1, 2)) % DIMS;

    for (int d = 0; d < DIMS; d++) {
        const bool is_reversed = folded < DIMS && d == reversed;
        const bool periodic = d != folded && draw(random, 0, 2) < 1 + is_reversed;
        for (int side = 0; side < 2; side++) {
            hpf_boundary *rule = &the.rule[d][side];
            *rule = (hpf_boundary){.kind = periodic ? HPF_PERIODIC
                                                    : kinds[draw(random, 0, 4 + with_unruled)]};
            if (is_reversed && rule->kind == HPF_PRESET)
                rule->kind = HPF_MIRROR_FACE;
            rule->value = rule->kind == HPF_CONSTANT ? &the.constant : NULL;
            rule->negate = (rule->kind == HPF_MIRROR_FACE || rule->kind == HPF_MIRROR_NODE) &&
                           draw(random, 0, 1);
        }
    }
    the.flipped_dim = -1;
    if (folded == DIMS)
        return;
    for (int sides = (int)draw(random, 1, 3), side = 0; side < 2; side++)
        if (sides >> side & 1)
            the.rule[folded][side] = (hpf_boundary){
                .kind = draw(random, 0, 1) ? HPF_FOLD_FACE : HPF_FOLD_NODE,
                .negate = draw(random, 0, 1),
                .fold_dim = reversed,
                .fold_shift = the.rule[reversed][0].kind == HPF_PERIODIC ? draw(random, -9, 9) : 0};
    if (draw(random, 0, 2) == 0) {
        the.flipped_dim = DIMS - folded - reversed;
        the.shadow[the.flipped_dim] = (hpf_width){0, 0};
    }
}

static hpf_map *draw_grid(generator *random, hpf_index shortest, bool with_unruled)
{
    hpf_bounds bounds[DIMS];
    hpf_map *map = NULL;

    for (int d = 0; d < DIMS; d++) {
        bounds[d].lo = draw(random, -3, 3);
        bounds[d].hi = bounds[d].lo + draw(random, shortest, hpfi_min(shortest + 4, LONGEST)) - 1;
        the.shadow[d] = (hpf_width){draw(random, 0, WIDEST), draw(random, 0, WIDEST)};
    }
    the.constant = draw(random, 1, 9);
    draw_rules(random, with_unruled);
    const hpf_width *w = the.shadow;
    snprintf(the.reach, sizeof the.reach, "(%d:%d, %d:%d, %d:%d)", (int)-w[0].lo, (int)w[0].hi,
             (int)-w[1].lo, (int)w[1].hi, (int)-w[2].lo, (int)w[2].hi);
    random_map_draw(random, job.size, &(map_wishes){DIMS, bounds, .takes_shadow = true}, &the.map);
    ASSERT_OK(random_map_create(job.context, &the.map, &map));
    return map;
}

static hpf_array *make_array(const hpf_map *map)
{
    hpf_array_options options = {0};
    hpf_range first[DIMS] = {HPF_ALL, HPF_ALL, HPF_ALL};
    hpf_array *array = NULL;

    memcpy(options.shadow, the.shadow, sizeof the.shadow);
    ASSERT_OK(hpf_array_create(map, HPF_INT64, &options, &array));
    ASSERT_OK(hpf_array_promise_to_mark(array));
    for (int n = 0; n < 2 * DIMS; n++) {
        hpf_boundary rule = the.rule[n / 2][n % 2];
        const hpf_side side = rule.kind == HPF_PERIODIC ? HPF_BOTH_SIDES
                              : n % 2                   ? HPF_UPPER_SIDE
                                                        : HPF_LOWER_SIDE;
        ASSERT_OK(hpf_array_set_boundary(array, n / 2, side, &rule));
        if (!is_fold(rule.kind) || the.flipped_dim < 0)
            continue;
        const hpf_index lo = the.map.bounds[the.flipped_dim].lo;
        first[the.flipped_dim] = (hpf_range){lo, lo, 1};
        rule.section = first;
        rule.negate = !rule.negate;
        ASSERT_OK(hpf_array_set_boundary(array, n / 2, side, &rule));
    }
    return array;
}

/* Step through the cells that this rank stores, starting with *number = 0. NULL after the last. */
static int64_t *next_cell(const hpf_array *array, hpf_index *number, hpf_index cell[DIMS])
{
    const hpf_view view = hpf_array_layout(array);
    hpf_bounds stored[DIMS];

    for (int d = 0; d < DIMS; d++) {
        if (view.count[d] == 0)
            return NULL;
        stored[d] = (hpf_bounds){view.first[d] - view.shadow[d].lo,
                                 view.first[d] + view.count[d] - 1 + view.shadow[d].hi};
    }
    if (*number == element_count(DIMS, stored))
        return NULL;
    element_index(DIMS, stored, (*number)++, cell);
    return hpf_array_at(array, cell);
}

#define FOR_CELLS(value, array)                                                                    \
    for (hpf_index number = 0, cell[DIMS]; ((value) = next_cell(array, &number, cell));)

/* Whether the cell is this rank's to set. */
static bool is_original(const hpf_index cell[DIMS])
{
    hpf_index nearest[DIMS];

    for (int d = 0; d < DIMS; d++) {
        const hpf_boundary *rule = rule_beyond(d, cell[d]);
        if (rule && rule->kind != HPF_PRESET)
            return false;
        nearest[d] = hpfi_min(hpfi_max(cell[d], the.map.bounds[d].lo), the.map.bounds[d].hi);
    }
    return random_map_owns(&the.map, job.rank, nearest);
}

static void set_values(hpf_array *array, int version)
{
    int64_t *value;

    FOR_CELLS(value, array)
        *value = is_original(cell) ? value_of(cell, version) : UNTOUCHED;
    ASSERT_OK(hpf_array_mark_written(array));
}

/* Whether a cell is beyond a bound with a rule of this sort. */
static bool is_beyond(const hpf_index cell[DIMS], bool (*sort)(hpf_boundary_kind))
{
    for (int d = 0; d < DIMS; d++)
        if (rule_beyond(d, cell[d]) && sort(rule_beyond(d, cell[d])->kind))
            return true;
    return false;
}

static bool is_filled(hpf_boundary_kind kind)
{
    return kind > HPF_PERIODIC && kind != HPF_PRESET;
}

static bool is_mirror(hpf_boundary_kind kind)
{
    return kind == HPF_MIRROR_FACE || kind == HPF_MIRROR_NODE;
}

static void check_cells(const hpf_array *array, int version, bool filled, int n)
{
    int64_t *value;
    int wrong = 0;

    FOR_CELLS(value, array)
        if (origin_of(cell).kind == NOTHING)
            wrong += *value != UNTOUCHED && !is_beyond(cell, is_mirror);
        else
            wrong += *value !=
                     (filled || !is_beyond(cell, is_filled) ? value_of(cell, version) : UNTOUCHED);
    ASSERT_ALL(wrong == 0, "case %d, version %d: %d cells of %s", n, version, wrong,
               random_map_describe(&the.map));
}

static void reflect_by_stencil(hpf_array *array)
{
    hpf_index offsets[125][DIMS];
    hpf_bounds reach[DIMS];

    for (int d = 0; d < DIMS; d++)
        reach[d] = (hpf_bounds){-the.shadow[d].lo, the.shadow[d].hi};
    const int count = (int)element_count(DIMS, reach);
    for (int n = 0; n < count; n++)
        element_index(DIMS, reach, n, offsets[n]);
    ASSERT_OK(hpf_reflect_stencils(1, &array, &(hpf_stencil){.count = count, .offsets = *offsets}));
}

START_TEST(reflects_and_fills)
{
    generator random = {81};

    for (int n = 0; n < 30; n++) {
        hpf_array *array = make_array(draw_grid(&random, WIDEST + 1, true));
        set_values(array, 0);
        ASSERT_OK(hpf_reflect(1, &array, NULL));
        check_cells(array, 0, false, n);
        for (int again = 0; again < 2; again++) {
            ASSERT_OK(hpf_boundary_fill(1, &array, NULL));
            check_cells(array, 0, true, n);
        }
        set_values(array, 1);
        reflect_by_stencil(array);
        check_cells(array, 1, false, n);
        ASSERT_OK(hpf_array_destroy(&array));
    }
}
END_TEST

static int64_t weight_of(hpf_index a, hpf_index b, hpf_index c)
{
    return 40 + a + 5 * b + 13 * c;
}

static void gather_box(const hpf_box *box)
{
    const hpf_width x = the.shadow[0], y = the.shadow[1], z = the.shadow[2];

    HPF_FIELDS(box, int64_t, next, u);
    HPF_FOR(box, (i, j, k), {
        int64_t sum = 0;
        for (hpf_index c = -z.lo; c <= z.hi; c++)
            for (hpf_index b = -y.lo; b <= y.hi; b++)
                for (hpf_index a = -x.lo; a <= x.hi; a++)
                    sum += weight_of(a, b, c) * HPF_AT(u, i + a, j + b, k + c);
        HPF_AT(next, i, j, k) = sum % 1000003;
    });
}

static hpf_loop step(hpf_array *next, hpf_array *u)
{
    return (hpf_loop){.kernel = gather_box, .use = {HPF_WRITES(next), HPF_READS_AT(u, the.reach)}};
}

static bool is_element(const hpf_index cell[DIMS])
{
    return random_map_owns(&the.map, job.rank, cell);
}

static bool is_inside(const hpf_index cell[DIMS])
{
    return !rule_beyond(0, cell[0]) && !rule_beyond(1, cell[1]) && !rule_beyond(2, cell[2]);
}

static int64_t serial_step(const hpf_index cell[DIMS], int version)
{
    const hpf_width *w = the.shadow;
    int64_t sum = 0;

    for (hpf_index c = -w[2].lo; c <= w[2].hi; c++)
        for (hpf_index b = -w[1].lo; b <= w[1].hi; b++)
            for (hpf_index a = -w[0].lo; a <= w[0].hi; a++)
                sum += weight_of(a, b, c) *
                       value_of((hpf_index[]){cell[0] + a, cell[1] + b, cell[2] + c}, version);
    return sum % 1000003;
}

START_TEST(loops_find_the_cells)
{
    generator random = {82};

    for (int n = 0; n < 30; n++) {
        const hpf_map *map = draw_grid(&random, WIDEST + 1, false);
        hpf_array *u = make_array(map), *next = make_array(map);
        const hpf_loop loop = step(next, u);
        /* The second run finds all cells up to date, and the last finds some. */
        for (int run = 0; run < 4; run++) {
            int64_t *value;
            int wrong = 0;
            if (run != 1)
                set_values(u, run / 2);
            if (run == 3)
                ASSERT_OK(hpf_reflect(1, &u, &(hpf_halo){.orthogonal = true}));
            ASSERT_OK(hpf_loop_run(&loop));
            FOR_CELLS(value, next)
                wrong +=
                    is_inside(cell) && is_element(cell) && *value != serial_step(cell, run / 2);
            ASSERT_ALL(wrong == 0, "case %d, run %d: %s", n, run, random_map_describe(&the.map));
        }
        ASSERT_OK(hpf_array_destroy(&u));
        ASSERT_OK(hpf_array_destroy(&next));
    }
}
END_TEST

START_TEST(sequences_equal_their_loops)
{
    generator random = {83};
    int tiled = 0;

    for (int n = 0; n < 12; n++) {
        const hpf_map *map = draw_grid(&random, LONGEST - 2, false);
        const hpf_sequence_options options = {.steps_per_pass = 1 + n % 2, .tile = {5, 4, 3}};
        hpf_array *u[4];
        hpf_sequence *sequence = NULL;
        int64_t *value;
        int wrong = 0;
        for (int a = 0; a < 4; a++)
            set_values(u[a] = make_array(map), a % 2);
        ASSERT_OK(hpf_sequence_create(2, (hpf_loop[]){step(u[1], u[0]), step(u[0], u[1])}, &options,
                                      &sequence));
        tiled += hpf_sequence_inquire(sequence).tiled;
        ASSERT_OK(hpf_sequence_run(sequence, 3));
        for (int t = 0; t < 6; t++)
            ASSERT_OK(hpf_loop_run((hpf_loop[]){step(u[3 - t % 2], u[2 + t % 2])}));
        FOR_CELLS(value, u[0])
            wrong += is_inside(cell) && is_element(cell) &&
                     *value != *(int64_t *)hpf_array_at(u[2], cell);
        ASSERT_ALL(wrong == 0, "case %d: %d elements of %s", n, wrong,
                   random_map_describe(&the.map));
        ASSERT_OK(hpf_sequence_destroy(&sequence));
    }
    ASSERT_ALL(tiled > 0 || getenv("HPFRT_CHECK"), "none was tiled");
}
END_TEST

START_TEST(deposits_go_back_to_their_elements)
{
    static int64_t expected[SIDE * SIDE * SIDE];
    generator random = {84};

    for (int n = 0; n < 30; n++) {
        const hpf_map *map = draw_grid(&random, WIDEST + 1, true);
        hpf_array *array = make_array(map);
        int64_t *value;
        int wrong = 0;
        if (hpf_map_inquire(map).copies > 1)
            continue;
        memset(expected, 0, sizeof expected);
        FOR_CELLS(value, array) {
            const origin to = origin_of(cell);
            *value = 1 + (number_of(cell) * 7 + job.rank) % 101;
            if (to.kind == ORIGINAL)
                expected[number_of(to.at)] += to.sign * *value;
        }
        ASSERT_OK(hpf_array_mark_written(array));
        ASSERT_OK(hpf_reduce_scalars(
            job.context, 1,
            &(hpf_scalars){expected, COUNT_OF(expected), HPF_INT64, .op = HPF_SUM}));
        ASSERT_OK(hpf_reduce_shadow(1, &array, NULL, HPF_SUM));
        FOR_CELLS(value, array)
            wrong += is_original(cell) && *value != expected[number_of(cell)];
        ASSERT_ALL(wrong == 0, "case %d: %d cells of %s", n, wrong, random_map_describe(&the.map));
    }
}
END_TEST

static hpf_array *plate(const char *distribution, hpf_index shadow)
{
    const hpf_array_options options = {.name = "v", .shadow = {{0, 0}, {shadow, shadow}}};
    hpf_map *map = NULL;
    hpf_array *array = NULL;

    ASSERT_OK(
        hpf_map_create(job.context, 3, (hpf_bounds[]){{1, 8}, {1, 2}, {1, 2}}, distribution, &map));
    ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, &options, &array));
    return array;
}

static hpf_status fold(hpf_array *array, int dim, hpf_boundary rule)
{
    rule.kind = rule.kind ? rule.kind : HPF_FOLD_FACE;
    return hpf_array_set_boundary(array, dim, HPF_UPPER_SIDE, &rule);
}

START_TEST(what_cannot_be_folded_is_refused)
{
    const hpf_range first[] = {HPF_ALL, HPF_ALL, {1, 1, 1}};
    hpf_array *v = plate("(BLOCK, *, *)", 1);

    ASSERT_FAILS(fold(v, 0, (hpf_boundary){0}), HPF_ERR_ARG, "must name another");
    ASSERT_FAILS(fold(v, HPF_EVERY_DIM, (hpf_boundary){0}), HPF_ERR_ARG, "in one dimension");
    ASSERT_FAILS(fold(v, 1, (hpf_boundary){.fold_dim = 3}), HPF_ERR_ARG, "must name another");
    ASSERT_FAILS(fold(v, 1, (hpf_boundary){.kind = HPF_EDGE, .fold_shift = 1}), HPF_ERR_ARG,
                 "no fold");
    ASSERT_FAILS(fold(v, 1, (hpf_boundary){.section = first}), HPF_ERR_ARG, "for all components");
    ASSERT_OK(fold(v, 1, (hpf_boundary){.fold_shift = 1}));
    ASSERT_FAILS(fold(v, 1, (hpf_boundary){.kind = HPF_EDGE, .section = first}), HPF_ERR_ARG,
                 "for all components");
    ASSERT_FAILS(fold(v, 2, (hpf_boundary){0}), HPF_ERR_ARG, "in only one");
    ASSERT_FAILS(hpf_boundary_fill(1, &v, NULL), HPF_ERR_SHAPE, "needs the rule HPF_PERIODIC");
    ASSERT_FAILS(hpf_reduce_shadow(1, &v, NULL, HPF_SUM), HPF_ERR_SHAPE,
                 "needs the rule HPF_PERIODIC");

    v = plate("(BLOCK, *, *)", 3);
    ASSERT_OK(fold(v, 1, (hpf_boundary){0}));
    ASSERT_FAILS(hpf_boundary_fill(1, &v, NULL), HPF_ERR_SHAPE, "beyond the other bound");
    v = plate("(CYCLIC, *, *)", 1);
    ASSERT_OK(fold(v, 1, (hpf_boundary){0}));
    if (job.size > 1 && job.size < 8)
        ASSERT_FAILS(hpf_boundary_fill(1, &v, NULL), HPF_ERR_SHAPE, "CYCLIC or INDIRECT");
}
END_TEST

TEST_SUITE("folds", reflects_and_fills, loops_find_the_cells, sequences_equal_their_loops,
           deposits_go_back_to_their_elements, what_cannot_be_folded_is_refused)
