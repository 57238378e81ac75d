/* INDIRECT maps whose tables are spread over the ranks, against those with whole tables. */
#include "api/handles.h"
#include "parallel/spelled.h"

#include <string.h>

enum { MOST = 40 };

typedef struct {
    hpf_bounds bounds;
    hpf_index extent;
    int owner[MOST];
    hpf_map *spread, *whole;
} table;

static hpf_map *spread_map(const table *t, const char *given_as)
{
    hpf_array *owners = NULL;
    hpf_map *map = NULL;

    ASSERT_OK(
        hpf_array_create(map_on(job.size, 1, &t->bounds, given_as), HPF_INT32, NULL, &owners));
    ASSERT_OK(hpf_split(owners, NULL, t->owner, HPF_EVERY_RANK, NULL));
    ASSERT_OK(hpf_map_from_owners(owners, &map));
    hpf_array_destroy(&owners);
    return map;
}

static void draw_table(generator *random, hpf_index least, table *t)
{
    const int64_t unused = draw(random, 0, job.size);

    t->extent = draw(random, least, MOST);
    t->bounds.lo = draw(random, -5, 5);
    t->bounds.hi = t->bounds.lo + t->extent - 1;
    for (int k = 0; k < t->extent; k++) {
        t->owner[k] =
            k > 0 && draw(random, 0, 1) ? t->owner[k - 1] : (int)draw(random, 0, job.size - 1);
        t->owner[k] = t->owner[k] == unused ? 0 : t->owner[k];
    }
    t->spread = spread_map(t, draw(random, 0, 1) ? "(CYCLIC(3))" : "(BLOCK)");
    ASSERT_OK(hpf_map_create_struct(
        job.context, 1, &t->bounds,
        &(hpf_distribution){.dim = {{HPF_INDIRECT, job.size, .owners = t->owner}}}, &t->whole));
}

static bool answers_alike(const table *t)
{
    hpf_index index[MOST], local[MOST], mine[2][MOST] = {{0}};
    int rank[MOST];

    for (hpf_index k = 0; k < t->extent; k++)
        index[k] = t->bounds.lo + (k * 7 + job.rank) % t->extent;
    bool alike = hpf_map_locate(t->spread, t->extent, index, rank, local) == HPF_SUCCESS;
    for (hpf_index k = 0; k < t->extent; k++) {
        hpf_index expected = -1, found = -1;
        hpf_map_to_local(t->whole, &index[k], &expected);
        const hpf_status status = hpf_map_to_local(t->spread, &index[k], &found);
        alike &= rank[k] == t->owner[index[k] - t->bounds.lo] && local[k] == expected;
        alike &= rank[k] == job.rank ? status == HPF_SUCCESS && found == expected
                                     : status == HPF_ERR_UNSUPPORTED;
    }
    for (int r = 0; r < job.size; r++) {
        hpf_part a, b;
        alike &= !hpf_map_part(t->spread, r, &a) && !hpf_map_part(t->whole, r, &b) &&
                 a.count[0] == b.count[0] && (a.count[0] == 0 || a.first[0] == b.first[0]);
    }
    return alike && !hpf_map_indices(t->spread, job.rank, 0, mine[0]) &&
           !hpf_map_indices(t->whole, job.rank, 0, mine[1]) &&
           memcmp(mine[0], mine[1], sizeof mine[0]) == 0;
}

/* Every local inquiry about another rank's indices is refused, and leaves no trace. */
static bool refuses_foreign_parts(const table *t)
{
    bool right = true;

    for (int r = 0; r < job.size; r++) {
        hpf_index indices[MOST], count = 0;
        hpf_part part;
        hpf_map_part(t->spread, r, &part);
        const hpf_status expected =
            r == job.rank || part.count[0] == 0 ? HPF_SUCCESS : HPF_ERR_UNSUPPORTED;
        right &= hpf_map_indices(t->spread, r, 0, indices) == expected &&
                 hpf_map_blocks(t->spread, r, 0, 0, NULL, &count) == expected &&
                 hpf_map_stretches(t->spread, r, 0, NULL, 0, NULL, &count) == expected;
        if (part.count[0] > 0)
            right &= hpf_map_to_global(t->spread, r, &(hpf_index){0}, indices) == expected;
    }
    return hpf_barrier(job.context) == HPF_SUCCESS && right;
}

START_TEST(inquiries_match_a_whole_table)
{
    generator random = {35};
    table t = {0};

    for (int n = model_cases(8); n > 0; n--) {
        draw_table(&random, 0, &t);
        ASSERT_ALL(answers_alike(&t), "case %d: %s", n, hpf_last_error());
        ASSERT_ALL(refuses_foreign_parts(&t), "case %d", n);
    }
    ASSERT_ALL(hpf_map_equal(t.spread, spread_map(&t, "(*)")), "equal owners give unequal maps");
}
END_TEST

static bool same_values(const double a[MOST], const double b[MOST])
{
    bool same = true;

    for (int k = 0; k < MOST; k++)
        same &= a[k] == b[k];
    return same;
}

static void check_assignments(generator *random, const table *t, hpf_array *a)
{
    static random_map other;
    const hpf_index count = draw(random, 0, t->extent);
    const hpf_range to = random_range(random, t->bounds, count);
    const hpf_range from = random_range(random, t->bounds, count);
    double found[MOST] = {0}, expected[MOST] = {0}, sum = 0;
    hpf_map *map = NULL;

    random_map_draw(random, job.size, &(map_wishes){.ndims = 1, .bounds = &t->bounds}, &other);
    ASSERT_OK(random_map_create(job.context, &other, &map));
    hpf_array *b = spelled_array(map, NULL), *same = spelled_array(t->whole, NULL);
    spell(a, 2);
    ASSERT_OK(hpf_assign(b, NULL, a, NULL));
    ASSERT_ALL(is_spelled(b, 2), "to %s", random_map_describe(&other));
    spell(a, 1);
    for (hpf_array *const *x = (hpf_array *[]){a, same, NULL}; *x; x++) {
        ASSERT_OK(hpf_accumulate(*x, &to, b, &from, HPF_SUM));
        ASSERT_OK(hpf_assign(*x, &from, *x, &to));
        ASSERT_OK(hpf_join(*x == a ? found : expected, HPF_EVERY_RANK, *x, NULL, NULL));
    }
    ASSERT_OK(hpf_reduce(1, &(hpf_reduction){.result = &sum, .array = a, .op = HPF_SUM}));
    for (hpf_index k = 0; k < t->extent; k++)
        sum -= expected[k];
    ASSERT_ALL(same_values(found, expected) && sum == 0, "sections of %s",
               random_map_describe(&other));
}

/* The list is on the spread map too, and names its elements backwards. */
static void check_gather_and_scatter(const table *t, hpf_array *a)
{
    hpf_array *index = NULL, *b = spelled_array(t->spread, NULL);
    const hpf_range backwards = {t->bounds.hi, t->bounds.lo, -1};

    spell(a, 1);
    ASSERT_OK(hpf_array_create(t->spread, HPF_INT64, NULL, &index));
    ASSERT_OK(hpf_assign(index, NULL, a, &backwards));
    ASSERT_OK(hpf_gather(b, a, &(hpf_indices){.index = {index}}));
    ASSERT_OK(hpf_scatter(a, b, &(hpf_indices){.index = {index}}, HPF_SUM));
    ASSERT_ALL(is_spelled(a, 2), "gathered and added back");
}

static void check_halo(const table *t)
{
    hpf_index all[MOST], local[MOST];
    hpf_irregular_halo *halo = NULL;
    hpf_map *pairs = NULL;
    bool right = true;

    for (hpf_index k = 0; k < t->extent; k++)
        all[k] = t->bounds.lo + k;
    ASSERT_OK(hpf_irregular_halo_create(t->spread, t->extent, all, local, &halo));
    ASSERT_OK(
        hpf_map_align(t->spread, 2, (hpf_bounds[]){{1, 2}, t->bounds}, "(*, i) WITH (i)", &pairs));
    hpf_array *a =
        spelled_array(pairs, &(hpf_array_options){.irregular_halo = halo, .irregular_dim = 1});
    ASSERT_OK(hpf_reflect(1, &a, NULL));
    const hpf_view view = hpf_array_view(a);
    for (hpf_index k = 0; k < t->extent; k++)
        right &= ((double *)view.data)[1 + local[k] * view.stride[1]] == 2000.0 + (double)all[k];
    ASSERT_ALL(right, "the ghosts");
}

START_TEST(elements_move_as_on_a_whole_table)
{
    generator random = {36};
    table t = {0};

    for (int n = model_cases(4); n > 0; n--) {
        draw_table(&random, 1, &t);
        hpf_array *a = spelled_array(t.spread, NULL);
        check_assignments(&random, &t, a);
        check_gather_and_scatter(&t, a);
        check_halo(&t);
        ASSERT_OK(hpf_realign(a, t.whole, NULL));
        ASSERT_OK(hpf_realign(a, t.spread, NULL));
        ASSERT_ALL(is_spelled(a, 2), "realigned there and back");
    }
}
END_TEST

/* Edge e takes the first node of its rank, as a kernel on local indices would. */
static void take_first_node(const hpf_box *box)
{
    for (hpf_index e = box->lo[0]; e <= box->hi[0]; e++)
        ((double *)box->field[0].origin)[e] = (double)e + *(double *)box->field[1].base;
}

START_TEST(an_edge_loop_reads_nodes_anywhere)
{
    table edges = {.bounds = {1, MOST}, .extent = MOST}, nodes = {.bounds = {1, 24}, .extent = 24};
    double found[MOST];

    for (int k = 0; k < MOST; k++) {
        edges.owner[k] = k / 2 % job.size;
        nodes.owner[k] = k % job.size;
    }
    hpf_array *flux = spelled_array(spread_map(&edges, "(BLOCK)"), NULL);
    hpf_array *u = spelled_array(spread_map(&nodes, "(BLOCK)"), NULL);
    ASSERT_OK(hpf_loop_run(
        &(hpf_loop){.kernel = take_first_node, .use = {HPF_WRITES(flux), HPF_READS_AT(u, "*")}}));
    ASSERT_OK(hpf_join(found, HPF_EVERY_RANK, flux, NULL, NULL));
    bool right = true;
    for (int k = 0; k < MOST; k++)
        right &= found[k] == (k + 1) + (edges.owner[k] + 1);
    ASSERT_ALL(right, "the fluxes");

    hpf_array *everywhere = spelled_array(map_on(job.size, 1, &edges.bounds, "(BLOCK)"),
                                          &(hpf_array_options){.shadow = {{MOST, MOST}}});
    if (job.size > 1)
        ASSERT_FAILS(hpf_loop_run(&(hpf_loop){.kernel = take_first_node,
                                              .use = {HPF_WRITES(flux), HPF_READS(everywhere)}}),
                     HPF_ERR_UNSUPPORTED, "other ranks' indices");
}
END_TEST

enum { SCAN, SORT, GRADE, RESHAPE, PACK, UNPACK, EOSHIFT, OPERATIONS };

static hpf_status operate(int operation, const hpf_map *map, double result[])
{
    hpf_array *src = spelled_array(map, NULL), *dst = NULL, *mask = NULL;
    const hpf_range odd = {INT64_MIN, INT64_MAX, 2};

    ASSERT_OK(hpf_array_create(map, operation == GRADE ? HPF_INT64 : HPF_DOUBLE, NULL, &dst));
    ASSERT_OK(hpf_array_create(map, HPF_BOOL, NULL, &mask));
    ASSERT_OK(hpf_fill(mask, &odd, &(bool){true}));
    const hpf_status status =
        operation == SCAN ? hpf_scan(dst, NULL, src, NULL, 0, HPF_SUM, NULL)
        : operation == SORT
            ? hpf_sort(dst, NULL, src, NULL, 0, &(hpf_sort_options){.descending = true})
        : operation == GRADE
            ? hpf_grade(dst, NULL, src, NULL, 0, &(hpf_sort_options){.descending = true})
        : operation == RESHAPE ? hpf_reshape(dst, NULL, src, NULL, NULL)
        : operation == PACK    ? hpf_pack(dst, NULL, src, NULL, mask, NULL, &(hpf_index){0})
        : operation == UNPACK  ? hpf_unpack(dst, NULL, src, NULL, mask, NULL)
                               : hpf_eoshift(dst, src, &(hpf_shift){.by = 2}, NULL);
    ASSERT_OK(
        hpf_join(result, HPF_EVERY_RANK, dst, NULL, &(hpf_buffer_options){.type = HPF_DOUBLE}));
    return status;
}

START_TEST(other_operations_are_right_or_refused)
{
    generator random = {41};
    table t = {0};

    if (job.size > 3) /* more ranks than that make its many inspections slow */
        return;
    draw_table(&random, MOST / 2, &t);
    for (int operation = 0; operation < OPERATIONS; operation++) {
        double found[MOST] = {0}, expected[MOST] = {0};
        const hpf_status status = operate(operation, t.spread, found);
        if (status == HPF_SUCCESS)
            ASSERT_OK(operate(operation, t.whole, expected));
        ASSERT_ALL((status == HPF_SUCCESS || status == HPF_ERR_UNSUPPORTED) &&
                       job_sum(status) == job.size * (int64_t)status &&
                       same_values(found, expected),
                   "operation %d gave status %d: %s", operation, (int)status, hpf_last_error());
    }
}
END_TEST

START_TEST(no_rank_holds_the_whole_table)
{
    const hpf_index extent = 20000, share = (extent + job.size - 1) / job.size;
    hpf_array *owners = NULL;
    hpf_map *map = NULL;

    ASSERT_OK(hpf_array_create(map_on(job.size, 1, &(hpf_bounds){1, extent}, "(CYCLIC)"), HPF_INT8,
                               NULL, &owners));
    memset(hpf_array_view(owners).data, job.rank, (size_t)hpf_array_view(owners).count[0]);
    ASSERT_OK(hpf_map_from_owners(owners, &map));
    const hpfi_directory *directory = hpfi_map_directory(map->map);
    ASSERT_ALL(directory->block == share && hpfi_directory_count(directory, job.rank) <= share &&
                   !map->map->dim[0].owners && !map->map->root->dim[0].owners,
               "%zu bytes", map->map->bytes);
}
END_TEST

START_TEST(what_cannot_work_says_so)
{
    table t = {.bounds = {1, 16}, .extent = 16};
    hpf_array *owners = NULL;
    hpf_map *map = NULL;
    int rank = 0;

    for (int k = 0; k < t.extent; k++)
        t.owner[k] = k % job.size;
    const hpf_map *spread = spread_map(&t, "(BLOCK)");
    hpf_array *a = spelled_array(spread, NULL), *b = spelled_array(spread, NULL);
    ASSERT_FAILS(hpf_map_align(spread, 1, &(hpf_bounds){1, 8}, "(i) WITH (2*i)", &map),
                 HPF_ERR_UNSUPPORTED, "all of its indices");
    ASSERT_FAILS(hpf_map_text(spread, 0, NULL, NULL), HPF_ERR_UNSUPPORTED, "no text");
    ASSERT_FAILS(hpf_map_locate(spread, job.rank == 0, (hpf_index[]){17}, &rank, NULL), HPF_ERR_ARG,
                 "index 17");
    ASSERT_FAILS(hpf_map_from_owners(a, &map), HPF_ERR_ARG, "integers");
    ASSERT_OK(hpf_array_create(spread, HPF_INT32, &(hpf_array_options){.name = "parts"}, &owners));
    ASSERT_OK(hpf_fill(owners, &(hpf_range){9, 9, 1}, &job.size));
    ASSERT_FAILS(hpf_map_from_owners(owners, &map), HPF_ERR_ARG, "'parts' gives index 9 the owner");
    if (job.size == 1)
        return;
    const char *words = "other ranks' indices";
    ASSERT_FAILS(hpf_map_owner(spread, (hpf_index[]){job.rank + 2}, 0, &rank), HPF_ERR_UNSUPPORTED,
                 words);
    ASSERT_FAILS(hpf_cshift(b, a, &(hpf_shift){.by = 1}), HPF_ERR_UNSUPPORTED, words);
    ASSERT_FAILS(hpf_cshift(b, a, &(hpf_shift){.by = 1}), HPF_ERR_UNSUPPORTED, words);
    ASSERT_FAILS(hpf_realign(a, map_on(job.size, 1, &t.bounds, "(BLOCK)"),
                             &(hpf_remap_options){.memory_cap = 1 << 20}),
                 HPF_ERR_UNSUPPORTED, words);
    ASSERT_OK(hpf_barrier(job.context));
    ASSERT_ALL(is_spelled(a, 1) && is_spelled(b, 1), "a refused call stored something");
}
END_TEST

TEST_SUITE("owners", inquiries_match_a_whole_table, elements_move_as_on_a_whole_table,
           an_edge_loop_reads_nodes_anywhere, other_operations_are_right_or_refused,
           no_rank_holds_the_whole_table, what_cannot_work_says_so)
