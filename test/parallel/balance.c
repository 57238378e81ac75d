/* hpf_map_balance(), against a search of all cuts. */
#include "map/partition.h"
#include "parallel/job.h"
#include "support/random_map.h"

#include <math.h>
#include <string.h>

enum { MOST_CELLS = 12 * 12 * 12, MOST_RANKS = 64, MOST_ITEMS = 9, MOST_STRIPS = 3 };

/* The least that the heaviest of `parts` can be, for the items from `begin` on. */
static int64_t best_of_all(const hpfi_strips *strips, hpf_index begin, int parts)
{
    int64_t best = INT64_MAX;

    for (hpf_index end = parts == 1 ? strips->items : begin; end <= strips->items; end++) {
        int64_t most = parts == 1 ? 0 : best_of_all(strips, end, parts - 1);
        for (hpf_index s = 0; s < strips->strips; s++)
            most = hpfi_max(most, strips->before[end * strips->strips + s] -
                                      strips->before[begin * strips->strips + s]);
        best = hpfi_min(best, most);
    }
    return best;
}

START_TEST(partitions_are_the_best_there_are)
{
    generator random = {71};
    int wrong = 0;

    for (int n = 0; n < 400; n++) {
        int64_t before[(MOST_ITEMS + 1) * MOST_STRIPS] = {0};
        const hpfi_strips strips = {draw(&random, 0, MOST_ITEMS), draw(&random, 1, MOST_STRIPS),
                                    before};
        const int parts = (int)draw(&random, 1, 5);
        hpf_index cut[6];
        for (hpf_index i = strips.strips; i < (strips.items + 1) * strips.strips; i++)
            before[i] = before[i - strips.strips] + draw(&random, 0, 1) * draw(&random, 0, 30);
        const int64_t bound = hpfi_partition(&strips, parts, cut);
        wrong +=
            bound != best_of_all(&strips, 0, parts) || cut[0] != 0 || cut[parts] != strips.items;
        for (int p = 0; p < parts; p++) {
            wrong += cut[p + 1] - cut[p] < (p < strips.items);
            for (hpf_index s = 0; s < strips.strips; s++)
                wrong +=
                    before[cut[p + 1] * strips.strips + s] - before[cut[p] * strips.strips + s] >
                    bound;
        }
    }
    ASSERT_ALL(wrong == 0, "%d faults", wrong);
}
END_TEST

static hpf_array *holding(const hpf_map *map, hpf_type type, const int64_t values[])
{
    hpf_array *array = NULL;

    ASSERT_OK(hpf_array_create(map, type, NULL, &array));
    ASSERT_OK(
        hpf_split(array, NULL, values, HPF_EVERY_RANK, &(hpf_buffer_options){.type = HPF_INT64}));
    return array;
}

static hpf_map *map_of(int ndims, const hpf_bounds bounds[], const char *distribution)
{
    hpf_map *map = NULL;

    ASSERT_OK(hpf_map_create(job.context, ndims, bounds, distribution, &map));
    return map;
}

/* Move the weights' template to a balanced one, and return that. */
static hpf_map *rebalance(hpf_array *weights)
{
    hpf_map *from = NULL, *to = NULL;

    ASSERT_OK(hpf_map_template(hpf_array_map(weights), &from));
    ASSERT_OK(hpf_map_balance(weights, &to));
    ASSERT_OK(hpf_redistribute(to, from, NULL));
    return to;
}

static int64_t heaviest_rank(const hpf_map *map, int ndims, const hpf_bounds bounds[],
                             const int64_t values[])
{
    int64_t load[MOST_RANKS] = {0}, most = 0;

    for (hpf_index n = 0; n < element_count(ndims, bounds); n++) {
        hpf_index index[HPF_MAX_DIMS];
        int rank = 0;
        element_index(ndims, bounds, n, index);
        hpf_map_owner(map, index, 0, &rank);
        most = hpfi_max(most, load[rank] += values[n]);
    }
    return most;
}

/* The best cuts of one dimension of the weights, with the others' held. */
static int64_t best_along(const hpf_map *map, const random_map *model, const model_axis *axis,
                          const int64_t values[])
{
    static int64_t before[13 * MOST_RANKS];
    const hpf_bounds along = model->bounds[axis->dim];
    const hpfi_strips strips = {hpfi_max(along.hi - along.lo + 1, 0), job.size, before};

    memset(before, 0, sizeof before);
    for (hpf_index n = 0; n < element_count(model->ndims, model->bounds); n++) {
        hpf_index index[HPF_MAX_DIMS];
        int strip = 0;
        element_index(model->ndims, model->bounds, n, index);
        const hpf_index item = index[axis->dim] - along.lo;
        index[axis->dim] = along.lo;
        hpf_map_owner(map, index, 0, &strip);
        for (hpf_index later = item + 1; later <= strips.items; later++)
            before[later * job.size + strip] += values[n];
    }
    return best_of_all(&strips, 0, axis->parts);
}

START_TEST(no_dimension_can_be_cut_better)
{
    static const hpf_type types[] = {HPF_INT8, HPF_INT64, HPF_FLOAT, HPF_DOUBLE};
    static random_map model;
    generator random = {72};

    for (int n = 0; n < 40; n++) {
        int64_t values[MOST_CELLS];
        hpf_map *map = NULL;
        random_map_draw(&random, job.size, &(map_wishes){.most_extent = 8}, &model);
        ASSERT_OK(random_map_create(job.context, &model, &map));
        for (int i = 0; i < MOST_CELLS; i++)
            values[i] = draw(&random, 0, 3) ? draw(&random, 0, n % 3) : draw(&random, 0, 100);
        hpf_array *weights = holding(map, types[n % COUNT_OF(types)], values);
        const hpf_map *first = rebalance(weights);
        const int64_t heaviest =
            heaviest_rank(hpf_array_map(weights), model.ndims, model.bounds, values);
        for (const model_axis *axis = model.axis; axis < model.axis + model.template_ndims; axis++)
            if (axis->dim >= 0 && axis->parts > 1)
                ASSERT_ALL(heaviest == best_along(hpf_array_map(weights), &model, axis, values),
                           "case %d: %s", n, random_map_describe(&model));
        ASSERT_ALL(hpf_map_equal(rebalance(weights), first), "case %d depends on the old cuts", n);
    }
}
END_TEST

START_TEST(no_weight_gives_even_blocks_and_a_mask_counts)
{
    const hpf_bounds line = {1, 10 * job.size + 1};
    hpf_map *blocks = map_of(1, &line, "(CYCLIC)"), *balanced = NULL;
    hpf_array *mask = NULL;

    ASSERT_OK(hpf_array_create(blocks, HPF_LOGICAL, NULL, &mask));
    ASSERT_OK(hpf_map_balance(mask, &balanced));
    ASSERT_ALL(hpf_map_equal(balanced, map_of(1, &line, "(BALANCED)")), "the blocks are uneven");
    ASSERT_OK(hpf_fill(mask, &(hpf_range){1, 2 * job.size, 1}, &(int32_t){1}));
    rebalance(mask);
    const hpf_index first_count = hpf_array_layout(mask).count[0];
    ASSERT_ALL(job.rank == job.size - 1 || first_count == 2, "%d indices", (int)first_count);
}
END_TEST

START_TEST(a_long_dimension_is_cut_in_steps)
{
    const hpf_index length = (hpf_index)1 << 40;
    hpf_map *sparse = NULL, *balanced = NULL;
    hpf_array *weights = NULL;
    int owner = -1;

    ASSERT_OK(hpf_map_align_struct(
        map_of(1, &(hpf_bounds){0, length}, "(BLOCK)"), 1, &(hpf_bounds){0, job.size - 1},
        &(hpf_alignment){.with = {{HPF_ALIGN_DIM, 0, (hpf_index)1 << 30, 0}}}, &sparse));
    ASSERT_OK(hpf_array_create(sparse, HPF_DOUBLE, NULL, &weights));
    ASSERT_OK(hpf_fill(weights, NULL, &(double){1e300}));
    ASSERT_OK(hpf_map_balance(weights, &balanced));
    ASSERT_OK(hpf_map_owner(balanced, &(hpf_index){(hpf_index)job.rank << 30}, 0, &owner));
    ASSERT_ALL(owner == job.rank, "rank %d has this one's weight", owner);
}
END_TEST

START_TEST(bad_weights_are_refused)
{
    const hpf_map *line = map_of(1, &(hpf_bounds){1, 9}, "(BLOCK)");
    const double bad[] = {-1, NAN, INFINITY};
    hpf_array *weights = NULL;
    hpf_map *balanced = NULL;

    ASSERT_OK(hpf_array_create(line, HPF_DOUBLE, &(hpf_array_options){.name = "cost"}, &weights));
    ASSERT_FAILS(hpf_map_balance(weights, NULL), HPF_ERR_ARG, "NULL");
    for (int b = 0; b < COUNT_OF(bad); b++) {
        ASSERT_OK(hpf_put(weights, &(hpf_index){9}, &bad[b]));
        ASSERT_FAILS(hpf_map_balance(weights, &balanced), HPF_ERR_ARG, "'cost' holds the weight");
    }
    ASSERT_OK(hpf_array_create(line, HPF_DOUBLE_COMPLEX, NULL, &weights));
    ASSERT_FAILS(hpf_map_balance(weights, &balanced), HPF_ERR_ARG, "integer, real or logical");
}
END_TEST

TEST_SUITE("balance", partitions_are_the_best_there_are, no_dimension_can_be_cut_better,
           no_weight_gives_even_blocks_and_a_mask_counts, a_long_dimension_is_cut_in_steps,
           bad_weights_are_refused)
