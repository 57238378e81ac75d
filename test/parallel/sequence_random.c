/* Seeded random sequences and queues against their loops, run in turn on other arrays. These
 * have what the serial model cannot: arguments that differ between ranks, kernels that skip cells,
 * and cells beyond a bound with no rule. The shadows are no deeper than the loops need. */
#include "parallel/deferring.h"
#include "parallel/scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { DIMS = 3, COMPONENTS = 2, ARRAYS = 3, MOST_LOOPS = 4, READS = 2, OFFSETS = 3, REACH = 2 };

/* What a kernel does besides hashing the cells that it reads into its own. */
typedef enum { PLAIN, MASKED, RED_BLACK, COLOURED, RECURRENCE, KINDS } kernel_kind;

typedef struct {
    kernel_kind kind;
    int component_dim; /* as in the trial */
    uint64_t salt;
    int target, source[READS], line; /* a recurrence runs along dimension `line` */
    hpf_index offset[READS][OFFSETS][DIMS];
    char text[READS + 1][256];
    hpf_range section[DIMS];
    hpf_loop loop;
} drawn_loop;

typedef struct {
    int ndims, loops;
    int component_dim; /* -1, or the arrays' extra dimension of two components */
    hpf_bounds bounds[DIMS];
    bool distributed[DIMS];
    hpf_index reach[DIMS];
    char distribution[128];
    hpf_array *array[2][ARRAYS]; /* the sequence's, and the plain loops' */
    hpf_array *line;             /* replicated, and read along the first dimension */
    hpf_map *home;
    drawn_loop loop[MOST_LOOPS];
} trial;

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0xff51afd7ed558ccd) + 1;
    return hash ^ hash >> 31;
}

static uint64_t *cell(const hpf_field *field, const hpf_index index[], const hpf_index offset[])
{
    hpf_index at = 0;

    for (int d = 0; d < field->ndims; d++)
        at += (index[d] + (offset ? offset[d] : 0)) * field->stride[d];
    return (uint64_t *)field->origin + at;
}

static int array_dim(int component_dim, int d)
{
    return d + (component_dim == 0);
}

/* The same by a loop's indices. Without components, all stand for the one value. */
static uint64_t *component(const hpf_box *box, int use, const hpf_index at[],
                           const hpf_index offset[], int which)
{
    const drawn_loop *l = box->argument;
    hpf_index index[DIMS + 1];

    for (int d = 0; d < box->ndims; d++)
        index[array_dim(l->component_dim, d)] = at[d] + (offset ? offset[d] : 0);
    if (l->component_dim >= 0)
        index[l->component_dim] = which;
    return cell(&box->field[use], index, NULL);
}

static void ranges_of(const hpf_box *box, hpf_range ranges[])
{
    for (int d = 0; d < box->ndims; d++)
        ranges[d] = (hpf_range){box->lo[d], box->hi[d], 1};
}

static uint64_t neighbours_in_place(const hpf_box *box, const drawn_loop *l, const hpf_index at[])
{
    uint64_t hash = 0;

    for (int d = 0; d < box->ndims; d++)
        for (hpf_index by = -1; by <= 1; by++) {
            hpf_index offset[DIMS] = {0};
            offset[d] = by;
            if (l->kind != RECURRENCE || (d == l->line && by <= 0))
                hash = mix(hash, *component(box, 0, at, offset, 0));
        }
    return hash;
}

static void kernel(const hpf_box *box)
{
    const drawn_loop *l = box->argument;
    hpf_range ranges[DIMS];
    hpf_index at[DIMS] = {0};

    ranges_of(box, ranges);
    FOR_EACH_INDEX(box->ndims, ranges, at) {
        const hpf_index sum = at[0] + at[1] + at[2];
        uint64_t hash = mix(l->salt, (uint64_t)(at[0] + 100 * at[1] + 10000 * at[2]));
        if ((l->kind == MASKED && sum % 5 == 0) || (l->kind == RED_BLACK && sum % 2 == 0))
            continue;
        if (l->kind >= RED_BLACK)
            hash = mix(hash, neighbours_in_place(box, l, at));
        for (int r = 0; r < READS; r++)
            for (int o = 0; o < OFFSETS; o++)
                hash = mix(hash, *component(box, 1 + r, at, l->offset[r][o], o % COMPONENTS));
        hash = mix(hash, *cell(&box->field[1 + READS], at, NULL));
        for (int c = 0; c < COMPONENTS; c++)
            *component(box, 0, at, NULL, c) = hash + (uint64_t)c;
    }
}

typedef struct {
    int dim;
    hpf_index bound, inward;
} boundary_side;

static void computed_boundary(const hpf_box *box)
{
    const boundary_side *side = box->argument;
    hpf_range ranges[DIMS + 1];
    hpf_index at[DIMS + 1] = {0}, offset[DIMS + 1] = {0};

    ranges_of(box, ranges);
    FOR_EACH_INDEX(box->ndims, ranges, at) {
        offset[side->dim] = side->bound + side->inward - at[side->dim];
        *cell(box->field, at, NULL) =
            mix(*cell(box->field, at, offset), (uint64_t)(at[0] + 3 * at[1] + 9 * at[2]));
    }
}

/* A loop on an array with such a rule never waits in the queue. */
static bool boundaries_are_computed = true;

static void draw_rules(const trial *t, int n, int d, generator *random)
{
    static const hpf_boundary_kind kinds[] = {HPF_NO_BOUNDARY, HPF_MIRROR_FACE, HPF_MIRROR_NODE,
                                              HPF_EDGE,        HPF_CONSTANT,    HPF_COMPUTED};
    static boundary_side sides[DIMS][2];
    const int dim = array_dim(t->component_dim, d);
    const bool periodic = draw(random, 0, 3) == 0;

    for (int side = 0; side < 2 - periodic; side++) {
        hpf_boundary rule = {
            .kind = periodic ? HPF_PERIODIC : kinds[draw(random, 0, 4 + boundaries_are_computed)]};
        /* The first array is the one that may be swept in place. */
        if (n == 0 && t->loop[0].kind == RED_BLACK && !periodic)
            rule.kind = draw(random, 0, 1) ? HPF_CONSTANT : HPF_NO_BOUNDARY;
        sides[d][side] =
            (boundary_side){dim, side ? t->bounds[d].hi : t->bounds[d].lo, side ? -1 : 1};
        if (rule.kind == HPF_COMPUTED)
            rule = (hpf_boundary){HPF_COMPUTED, .kernel = computed_boundary,
                                  .argument = &sides[d][side], .depth = 2};
        rule.negate = rule.kind == HPF_MIRROR_NODE && draw(random, 0, 1);
        const hpf_side which = periodic ? HPF_BOTH_SIDES : side ? HPF_UPPER_SIDE : HPF_LOWER_SIDE;
        for (int set = 0; set < 2; set++)
            ck_assert(hpf_array_set_boundary(t->array[set][n], dim, which, &rule) == HPF_SUCCESS);
    }
}

static void start_values(const hpf_box *box)
{
    hpf_range ranges[DIMS + 1];
    hpf_index at[DIMS + 1] = {0};

    ranges_of(box, ranges);
    FOR_EACH_INDEX(box->ndims, ranges, at)
        for (int n = 0; n < box->fields; n++)
            *cell(&box->field[n], at, NULL) =
                mix((uint64_t)(n + 7 * at[3]), (uint64_t)(at[0] + 100 * at[1] + 10000 * at[2]));
}

/* Parts are at least 4 wide, and the extents are even so that two colours fit a period. */
static hpf_map *draw_map(trial *t, generator *random)
{
    int parts[DIMS] = {1, 1, 1};
    char *at = t->distribution;
    hpf_map *map = NULL;

    for (int rest = job.size, factor = 2; rest > 1;)
        if (rest % factor == 0) {
            parts[draw(random, 0, t->ndims - 1)] *= factor;
            rest /= factor;
        } else {
            factor++;
        }
    for (int d = 0; d < t->ndims && d < DIMS; d++) {
        const hpf_index lo = draw(random, 0, 1);
        const hpf_index half = draw(random, 2, t->ndims == 3 ? 7 : t->ndims == 2 ? 18 : 60);
        t->bounds[d] = (hpf_bounds){lo, lo + 2 * half * parts[d] - 1};
        t->distributed[d] = parts[d] > 1;
        t->reach[d] = draw(random, 0, 5) == 0 ? 0 : draw(random, 0, 2) ? 1 : REACH;
        at += sprintf(at, "%sBLOCK", d ? "," : "(");
    }
    for (int d = 0; d < t->ndims && d < DIMS; d++)
        at += sprintf(at, "%s%d", d ? "," : ") ONTO (", parts[d]);
    sprintf(at, ")");
    ck_assert(hpf_map_create(job.context, t->ndims, t->bounds, t->distribution, &map) ==
              HPF_SUCCESS);
    return map;
}

static hpf_map *map_of_arrays(const trial *t)
{
    static const char *const indices[] = {"i", "i,j", "i,j,k"};
    const char *plain = indices[t->ndims - 1];
    hpf_bounds bounds[DIMS + 1];
    hpf_map *map = NULL;
    char text[64];

    for (int d = 0; d < t->ndims; d++)
        bounds[array_dim(t->component_dim, d)] = t->bounds[d];
    if (t->component_dim >= 0)
        bounds[t->component_dim] = (hpf_bounds){0, COMPONENTS - 1};
    sprintf(text, "(%s%s%s) WITH (%s)", t->component_dim == 0 ? "*," : "", plain,
            t->component_dim > 0 ? ",*" : "", plain);
    ck_assert(hpf_map_align(t->home, t->ndims + (t->component_dim >= 0), bounds, text, &map) ==
              HPF_SUCCESS);
    return map;
}

static void open_line(trial *t)
{
    hpf_map *map = NULL;

    ck_assert(hpf_map_create(job.context, 1, t->bounds, "(*)", &map) == HPF_SUCCESS &&
              hpf_array_create(map, HPF_INT64, NULL, &t->line) == HPF_SUCCESS &&
              hpf_loop_run(&(hpf_loop){.kernel = start_values, .use = {HPF_WRITES(t->line)}}) ==
                  HPF_SUCCESS);
    hpf_map_destroy(&map);
}

static void open_arrays(trial *t, generator *random)
{
    hpf_map *map = map_of_arrays(t);
    hpf_array_options options = {.order = (hpf_order)(draw(random, 0, 3) == 0)};

    for (int d = 0; d < t->ndims; d++)
        options.shadow[array_dim(t->component_dim, d)] = (hpf_width){REACH + 1, REACH + 1};
    for (int set = 0; set < 2; set++) {
        hpf_array **a = t->array[set];
        for (int n = 0; n < ARRAYS; n++)
            ck_assert(hpf_array_create(map, HPF_INT64, &options, &a[n]) == HPF_SUCCESS &&
                      hpf_fill_shadow(a[n], &(int64_t){n + 5}) == HPF_SUCCESS);
        ck_assert(hpf_loop_run(&(hpf_loop){.kernel = start_values,
                                           .use = {HPF_WRITES(a[0]), HPF_WRITES(a[1]),
                                                   HPF_WRITES(a[2])}}) == HPF_SUCCESS);
    }
    for (int n = 0; n < ARRAYS; n++)
        for (int d = 0; d < t->ndims; d++)
            draw_rules(t, n, d, random);
    hpf_map_destroy(&map);
    open_line(t);
}

/* As offsets, or with components as subscripts. */
static void add_term(const trial *t, char text[], const hpf_index offset[], const char *components)
{
    const bool subscripts = t->component_dim >= 0;
    char *at = text + strlen(text);

    at += sprintf(at, "%s", subscripts ? "[" : "(");
    if (t->component_dim == 0)
        at += sprintf(at, "%s,", components);
    for (int d = 0; d < t->ndims; d++)
        at += sprintf(at, "%s%.*s%+" PRId64, d ? "," : "", subscripts, &"ijk"[d], offset[d]);
    if (t->component_dim > 0)
        at += sprintf(at, ",%s", components);
    sprintf(at, "%s ", subscripts ? "]" : ")");
}

static void declare_target(const trial *t, drawn_loop *l)
{
    static const char *const colours[] = {"mod(i, 2)", "mod(i+j, 2)", "mod(i+j+k, 2)"};

    add_term(t, l->text[READS], (hpf_index[DIMS]){0}, "0:1");
    for (int d = 0; l->kind >= RED_BLACK && d < t->ndims; d++)
        for (hpf_index by = -1; by <= 1; by += 2) {
            hpf_index offset[DIMS] = {0};
            offset[d] = by;
            if (l->kind != RECURRENCE || (d == l->line && by < 0))
                add_term(t, l->text[READS], offset, "0");
        }
    l->loop.whole[l->line] = l->kind == RECURRENCE;
    l->loop.colours = l->kind == COLOURED ? colours[t->ndims - 1] : NULL;
}

static void draw_iterations(const trial *t, drawn_loop *l, generator *random)
{
    const bool expands = l->kind == PLAIN && draw(random, 0, 4) == 0;

    for (int d = 0; d < t->ndims; d++) {
        hpf_range *range = &l->section[d];
        *range = (hpf_range){t->bounds[d].lo, t->bounds[d].hi, 1};
        if (draw(random, 0, 4) == 0) {
            range->lo = draw(random, 0, 1) ? range->lo + 1 : draw(random, range->lo, range->hi);
            range->hi = draw(random, 0, 1) ? range->hi - 1 : draw(random, range->lo, range->hi);
            range->step = expands || l->kind == RECURRENCE ? 1 : draw(random, 1, 3);
        }
        if (expands)
            l->loop.expand[d] = (hpf_width){draw(random, 0, 1), draw(random, 0, 1)};
    }
}

static void draw_loop(const trial *t, drawn_loop *l, bool first, generator *random)
{
    *l = (drawn_loop){.kind =
                          draw(random, 0, 2) == 0 ? PLAIN : (kernel_kind)draw(random, 0, KINDS - 1),
                      .component_dim = t->component_dim,
                      .salt = (uint64_t)(draw(random, 0, 1000) + job.rank),
                      .target = (int)draw(random, 0, ARRAYS - 1),
                      .line = (int)draw(random, 0, t->ndims - 1)};
    if ((l->kind == RED_BLACK && !first) || (l->kind == RECURRENCE && t->distributed[l->line]))
        l->kind = PLAIN;
    if (l->kind == RED_BLACK)
        l->target = 0;
    declare_target(t, l);
    for (int r = 0; r < READS; r++) {
        l->source[r] = (l->target + (int)draw(random, 1, ARRAYS - 1)) % ARRAYS;
        for (int o = 0; o < OFFSETS; o++) {
            for (int d = 0; d < t->ndims; d++)
                l->offset[r][o][d] = draw(random, -t->reach[d], t->reach[d]);
            add_term(t, l->text[r], l->offset[r][o], o % COMPONENTS ? "1" : "0");
        }
    }
    draw_iterations(t, l, random);
}

static hpf_loop loop_on(const trial *t, drawn_loop *l, int set)
{
    hpf_array *const *array = t->array[set];
    hpf_loop loop = l->loop;

    loop.kernel = kernel;
    loop.argument = l;
    loop.section = l->section;
    loop.home = t->home;
    loop.use[0] = (hpf_use){.array = array[l->target],
                            .access = l->kind >= RED_BLACK ? HPF_UPDATE : HPF_WRITE,
                            .offsets = l->text[READS]};
    loop.use[1 + READS] = (hpf_use)HPF_READS_AT(t->line, "[i]");
    for (int r = 0; r < READS; r++)
        loop.use[1 + r] = (hpf_use)HPF_READS_AT(array[l->source[r]], l->text[r]);
    return loop;
}

static void count_differences(const hpf_box *box)
{
    hpf_range ranges[DIMS + 1];
    hpf_index at[DIMS + 1] = {0};
    int64_t count = 0;

    ranges_of(box, ranges);
    FOR_EACH_INDEX(box->ndims, ranges, at)
        count += *cell(&box->field[0], at, NULL) != *cell(&box->field[1], at, NULL);
    hpf_partial_add(box, 0, &count, 1);
}

static bool sets_agree(const trial *t)
{
    bool agree = true;

    for (int n = 0; n < ARRAYS; n++) {
        int64_t count = -1;
        hpf_loop_run(&(hpf_loop){.kernel = count_differences,
                                 .use = {HPF_READS(t->array[0][n]), HPF_READS(t->array[1][n])},
                                 .reduction = {{&count, .type = HPF_INT64, .op = HPF_SUM}}});
        agree &= count == 0;
    }
    return agree;
}

/* A plain loop between the runs shows whether the sequence left stale cells counted as fresh. */
static bool runs_agree(trial *t, hpf_sequence *sequence, generator *random)
{
    bool ran = true;

    for (int run = 0; run < 2; run++) {
        const hpf_index steps = draw(random, 1, 5);
        drawn_loop *extra = &t->loop[draw(random, 0, t->loops - 1)];
        ran &= hpf_sequence_run(sequence, steps) == HPF_SUCCESS;
        for (int n = 0; n < steps * t->loops; n++) {
            const hpf_loop loop = loop_on(t, &t->loop[n % t->loops], 1);
            ran &= hpf_loop_run(&loop) == HPF_SUCCESS;
        }
        for (int set = 0; set < 2; set++) {
            const hpf_loop loop = loop_on(t, extra, set);
            ran &= hpf_loop_run(&loop) == HPF_SUCCESS;
        }
    }
    return sets_agree(t) && ran;
}

static void open_trial(trial *t, generator *random)
{
    *t = (trial){.ndims = (int)draw(random, 1, DIMS), .loops = (int)draw(random, 1, MOST_LOOPS)};
    t->component_dim = draw(random, 0, 2) ? -1 : (int)draw(random, 0, 1) * t->ndims;
    t->home = draw_map(t, random);
    for (int n = 0; n < t->loops; n++)
        draw_loop(t, &t->loop[n], n == 0, random);
    open_arrays(t, random);
}

static void close_trial(trial *t)
{
    for (int n = 0; n < 2 * ARRAYS; n++)
        hpf_array_destroy(&t->array[n / ARRAYS][n % ARRAYS]);
    hpf_array_destroy(&t->line);
    hpf_map_destroy(&t->home);
}

START_TEST(sequences_have_the_bits_of_their_loops)
{
    generator random = {900 + (uint64_t)job.size};
    const int rounds = model_cases(24) + 2;
    static trial t;
    int tiled = 0;

    for (int round = 0; round < rounds; round++) {
        hpf_sequence_options options = {.steps_per_pass = (int)draw(&random, 0, 4)};
        hpf_sequence *sequence = NULL;
        hpf_loop loops[MOST_LOOPS];
        open_trial(&t, &random);
        for (int n = 0; n < t.loops; n++)
            loops[n] = loop_on(&t, &t.loop[n], 0);
        for (int d = 0; d < t.ndims; d++)
            options.tile[d] = draw(&random, 0, 5);
        ASSERT_OK(hpf_sequence_create(t.loops, loops, &options, &sequence));
        tiled += hpf_sequence_inquire(sequence).tiled;
        ASSERT_ALL(runs_agree(&t, sequence, &random), "round %d: %s", round, t.distribution);
        hpf_sequence_destroy(&sequence);
        close_trial(&t);
    }
    ASSERT_ALL(2 * tiled >= rounds, "only %d of %d were tiled", tiled, rounds);
}
END_TEST

/* Steps with a new argument in each loop, and now and then a loop or a drain out of turn. */
static bool run_steps(trial *t, int set, generator random)
{
    bool ran = true;

    for (int n = (int)draw(&random, 4, 9) * t->loops; n-- > 0;) {
        drawn_loop copy =
            t->loop[draw(&random, 0, 15) ? n % t->loops : draw(&random, 0, t->loops - 1)];
        const hpf_loop loop = loop_on(t, &copy, set);
        copy.salt += (uint64_t)n;
        ran &=
            (set ? hpf_loop_run(&loop) : hpf_loop_defer(&loop, sizeof copy, NULL)) == HPF_SUCCESS;
        if (draw(&random, 0, 30) == 0)
            ran &= hpf_queue_drain(job.context) == HPF_SUCCESS;
    }
    return ran;
}

START_TEST(deferred_loops_have_the_bits_of_plain_ones)
{
    const bool defers = reopen_with_queue("all");
    generator random = {1700 + (uint64_t)job.size};
    const int rounds = defers ? model_cases(10) + 2 : 1;
    static trial t;

    boundaries_are_computed = false;
    for (int round = 0; round < rounds; round++) {
        open_trial(&t, &random);
        const bool ran = run_steps(&t, 1, random) && run_steps(&t, 0, random);
        ASSERT_ALL(sets_agree(&t) && ran, "round %d: %s", round, t.distribution);
        close_trial(&t);
    }
    boundaries_are_computed = true;
    const hpf_queue_info info = hpf_queue_inquire(job.context);
    ASSERT_ALL(!defers || (info.deferred > rounds && 2 * info.tiled > info.deferred),
               "only %" PRId64 " of %" PRId64 " were tiled", info.tiled, info.deferred);
}
END_TEST

TEST_SUITE("sequence_random", sequences_have_the_bits_of_their_loops,
           deferred_loops_have_the_bits_of_plain_ones)
