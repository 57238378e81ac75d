/* Loops and boundaries on a GPU, against those on the host. */
#include "device/arrays.h"
#include "device/caller.h"

#include <stdlib.h>
#include <string.h>

void mix(const hpf_box *box), mix_device(const hpf_box *box);
void relax(const hpf_box *box), relax_device(const hpf_box *box);
void slope(const hpf_box *box), slope_device(const hpf_box *box);
void wall(const hpf_box *box), wall_device(const hpf_box *box);
void tally(const hpf_box *box), tally_device(const hpf_box *box);

/* Two steps as loops and four as a sequence. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the loops store to it. */
static hpf_array *evolve(hpf_memory memory, const hpf_map *map, hpf_boundary rule, int64_t total[2])
{
    const hpf_array_options options = {.memory = memory, .shadow = {{2, 2}, {1, 1}}};
    const hpf_kernel kernel = memory == HPF_HOST ? mix : mix_device;
    hpf_sequence *sequence = NULL;
    hpf_array *u[2] = {NULL, NULL};
    hpf_loop loops[2];

    if (rule.kind == HPF_COMPUTED)
        rule.kernel = memory == HPF_HOST ? slope : slope_device;
    for (int a = 0; a < 2; a++) {
        ASSERT_OK(hpf_array_create(map, HPF_INT64, &options, &u[a]));
        ASSERT_OK(hpf_array_set_boundary(u[a], HPF_EVERY_DIM, HPF_BOTH_SIDES, &rule));
    }
    scramble(u[0], 130 * 90, 3);
    for (int a = 0; a < 2; a++) {
        loops[a] = (hpf_loop){.kernel = kernel,
                              .use = {HPF_WRITES(u[1 - a]), HPF_READS_AT(u[a], "(-2:2,-1:1)")},
                              .reduction = {{.data = &total[a], .type = HPF_INT64, .op = HPF_SUM}}};
        ASSERT_OK(hpf_loop_run(&loops[a]));
    }
    ASSERT_OK(hpf_sequence_create(2, loops, NULL, &sequence));
    ASSERT_OK(hpf_sequence_run(sequence, 2));
    return u[0];
}

static hpf_array *relaxed(hpf_memory memory, const hpf_map *map)
{
    const hpf_array_options options = {.memory = memory, .shadow = {{1, 1}, {1, 1}}};
    hpf_array *u = NULL, *other = NULL;

    ASSERT_OK(hpf_array_create(map, HPF_INT64, &options, &u));
    ASSERT_OK(hpf_array_create(map, HPF_INT64, &options, &other));
    scramble(u, 130 * 90, 3);
    scramble(other, 130 * 90, 5);
    for (int sweep = 0; sweep < 2; sweep++)
        ASSERT_OK(hpf_loop_run(&(hpf_loop){
            .kernel = memory == HPF_HOST ? relax : relax_device,
            .colours = "mod(i + j, 2)",
            .use = {HPF_UPDATES_AT(u, "star(1)"), HPF_READS_AT(other, "wrap [j + 50, i/2 + 1]")}}));
    return u;
}

START_TEST(colours_and_private_copies_equal_the_hosts)
{
    const hpf_map *map = plane(130, 90, "(BLOCK, BLOCK)");

    assert_same(relaxed(HPF_HOST, map), relaxed(HPF_DEVICE, map), 130 * 90);
}
END_TEST

START_TEST(loops_derive_exchanges_and_boundaries)
{
    const hpf_boundary rules[] = {{.kind = HPF_PERIODIC},
                                  {.kind = HPF_MIRROR_FACE, .negate = true},
                                  {.kind = HPF_MIRROR_NODE},
                                  {.kind = HPF_EDGE},
                                  {.kind = HPF_CONSTANT, .value = &(int64_t){41}},
                                  {.kind = HPF_COMPUTED}};
    const hpf_map *map = plane(130, 90, "(BLOCK, BLOCK)");

    for (int r = 0; r < COUNT_OF(rules); r++) {
        int64_t expected[2] = {0, 0}, found[2] = {0, 0};
        assert_same(evolve(HPF_HOST, map, rules[r], expected),
                    evolve(HPF_DEVICE, map, rules[r], found), 130 * 90);
        ASSERT_ALL(expected[1] != 0 && memcmp(expected, found, sizeof found) == 0,
                   "the sums of rule %d differ", r);
    }
}
END_TEST

struct tallies {
    int64_t sum, low;
    float top;
};

static struct tallies tally_in(hpf_memory memory, const hpf_map *map)
{
    hpf_array *array = array_in(memory, map, HPF_INT8);
    struct tallies found = {0};

    ASSERT_OK(hpf_loop_run(
        &(hpf_loop){.kernel = memory == HPF_HOST ? tally : tally_device,
                    .use = {HPF_READS(array)},
                    .reduction = {{.data = &found.sum, .type = HPF_INT64, .op = HPF_SUM},
                                  {.data = &found.top, .type = HPF_FLOAT, .op = HPF_MAX},
                                  {.data = &found.low, .type = HPF_INT64, .op = HPF_MIN}}}));
    ASSERT_OK(hpf_array_destroy(&array));
    return found;
}

/* From one block to more than the final blocks take in one round, and back to few, which must not
 * see the results that the many left. */
START_TEST(reductions_of_any_size_equal_the_hosts)
{
    static const char *const formats[] = {"(BLOCK)", "(*, BLOCK)", "(*, *, BLOCK)",
                                          "(*, *, *, BLOCK)"};
    static const hpf_index shapes[][4] = {{5},           {16384},     {16385},      {3000001},
                                          {700, 900},    {130, 1, 9}, {70, 33, 41}, {3000, 3000, 1},
                                          {9, 50, 7, 5}, {3, 2}};

    for (int s = 0; s < COUNT_OF(shapes); s++) {
        hpf_bounds bounds[4];
        hpf_map *map = NULL;
        int ndims = 0;
        for (; ndims < 4 && shapes[s][ndims] > 0; ndims++)
            bounds[ndims] = (hpf_bounds){1, shapes[s][ndims]};
        ASSERT_OK(hpf_map_create(job.context, ndims, bounds, formats[ndims - 1], &map));
        const struct tallies expected = tally_in(HPF_HOST, map), found = tally_in(HPF_DEVICE, map);
        ASSERT_ALL(expected.sum > 0 && found.sum == expected.sum && found.top == expected.top &&
                       found.low == expected.low,
                   "the reductions of shape %d differ", s);
    }
}
END_TEST

/* Whether two arrays of three dimensions agree in every cell that this rank stores. */
static bool same_with_shadows(const hpf_array *on_host, const hpf_array *on_device)
{
    const hpf_view a = hpf_array_view(on_host), b = hpf_array_view(on_device);
    const size_t size = hpf_array_options_of(on_host).element_size;
    hpf_index stored[3], last = 0;
    bool same = true;

    if (!b.base)
        return !a.base;
    for (int d = 0; d < 3; d++) {
        stored[d] = b.shadow[d].lo + b.count[d] + b.shadow[d].hi;
        last += (stored[d] - 1) * b.stride[d];
    }
    char *image = malloc((size_t)(last + 1) * size);
    caller_download(image, b.base, (size_t)(last + 1) * size);
    for (hpf_index n = 0; n < stored[0] * stored[1] * stored[2]; n++) {
        const hpf_index i = n % stored[0], j = n / stored[0] % stored[1],
                        k = n / stored[0] / stored[1];
        same &= memcmp((char *)a.base + (size_t)(i + j * a.stride[1] + k * a.stride[2]) * size,
                       image + (size_t)(i + j * b.stride[1] + k * b.stride[2]) * size, size) == 0;
    }
    free(image);
    return same;
}

/* One array in each memory, with the same rules. A second call with the same `kinds` changes only
 * the constants. */
static void set_rules(hpf_array *const array[2], generator kinds, generator *values)
{
    static const hpf_boundary_kind walls[] = {HPF_MIRROR_FACE, HPF_MIRROR_NODE, HPF_EDGE,
                                              HPF_CONSTANT, HPF_COMPUTED};
    const int choices = COUNT_OF(walls) - (hpf_array_type(array[0]) != HPF_INT64);

    for (int d = 0; d < 3; d++) {
        const bool periodic = draw(&kinds, 0, 4) == 0;
        for (int upper = 0; upper < (periodic ? 1 : 2); upper++) {
            const hpf_side side = upper ? HPF_UPPER_SIDE : HPF_LOWER_SIDE;
            const int64_t kind = draw(&kinds, 0, choices - 1), value = draw(values, 1, 30000);
            hpf_boundary rule = {.kind = periodic ? HPF_PERIODIC : walls[kind]};
            rule.negate = !periodic && kind < 2 && draw(&kinds, 0, 1);
            rule.value = rule.kind == HPF_CONSTANT ? &value : NULL;
            for (hpf_memory m = HPF_HOST; m <= HPF_DEVICE; m++) {
                if (rule.kind == HPF_COMPUTED)
                    rule.kernel = m == HPF_HOST ? wall : wall_device;
                ASSERT_OK(
                    hpf_array_set_boundary(array[m], d, periodic ? HPF_BOTH_SIDES : side, &rule));
            }
        }
    }
}

/* Shadows may be wider than a rank's part, and than the array. False if the host refuses it too. */
static bool try_random_boundaries(generator *random, int round)
{
    static const hpf_type types[] = {HPF_INT64, HPF_FLOAT, HPF_INT16};
    hpf_array *array[2][COUNT_OF(types)];
    hpf_array_options options = {0};
    hpf_bounds bounds[3];
    hpf_map *map = NULL;
    hpf_index count = 1;
    hpf_status status = HPF_SUCCESS;

    for (int d = 0; d < 3; d++) {
        bounds[d] = (hpf_bounds){1, d == 0 && round % 4 == 0 ? 71 : draw(random, 1, 7)};
        options.shadow[d].lo = draw(random, 0, 3);
        options.shadow[d].hi = draw(random, 0, 3);
        count *= bounds[d].hi;
    }
    ASSERT_OK(hpf_map_create(job.context, 3, bounds,
                             round % 2 ? "(BLOCK, BLOCK, *)" : "(*, BLOCK, BLOCK)", &map));
    for (options.memory = HPF_HOST; options.memory <= HPF_DEVICE; options.memory++)
        for (int a = 0; a < COUNT_OF(types); a++) {
            ASSERT_OK(hpf_array_create(map, types[a], &options, &array[options.memory][a]));
            scramble(array[options.memory][a], count, (uint64_t)a);
            ASSERT_OK(hpf_fill_shadow(array[options.memory][a], &(int64_t){-77777}));
        }
    for (int time = 0; time < 2 && status == HPF_SUCCESS; time++) {
        for (int a = 0; a < COUNT_OF(types); a++)
            set_rules((hpf_array *[]){array[0][a], array[1][a]},
                      (generator){(uint64_t)(3 * round + a)}, random);
        status = hpf_boundary_fill(COUNT_OF(types), array[HPF_HOST], NULL);
        ASSERT_FAILS(hpf_boundary_fill(COUNT_OF(types), array[HPF_DEVICE], NULL), status, NULL);
        for (int a = 0; a < COUNT_OF(types); a++)
            ASSERT_ALL(same_with_shadows(array[HPF_HOST][a], array[HPF_DEVICE][a]),
                       "array %d of round %d", a, round);
    }
    return status == HPF_SUCCESS;
}

START_TEST(random_boundaries_equal_the_hosts)
{
    enum { ROUNDS = 24 };
    generator random = {8};
    int filled = 0;

    for (int round = 0; round < ROUNDS; round++)
        filled += try_random_boundaries(&random, round);
    ASSERT_ALL(2 * filled >= ROUNDS, "only %d were filled", filled);
}
END_TEST

enum { FIELDS = 5 };

static hpf_status reflect_all(hpf_array *const array[])
{
    return hpf_reflect(FIELDS, array, &(hpf_halo){.periodic = {true, true, true}});
}

static hpf_status fill_all(hpf_array *const array[])
{
    for (int f = 0; f < FIELDS; f++)
        ASSERT_OK(hpf_array_mark_written(array[f]));
    return hpf_boundary_fill(FIELDS, array, NULL);
}

/* A stream that is being captured also refuses any wait for it. */
START_TEST(all_faces_and_corners_take_one_launch)
{
    const hpf_array_options options = {.memory = HPF_DEVICE, .shadow = {{2, 2}, {2, 2}, {2, 2}}};
    const hpf_boundary rules[] = {{.kind = HPF_MIRROR_FACE, .negate = true},
                                  {.kind = HPF_CONSTANT, .value = &(double){7}},
                                  {.kind = HPF_EDGE}};
    hpf_status (*const calls[])(hpf_array *const[]) = {reflect_all, fill_all};
    hpf_context *alone = NULL;
    hpf_array *array[FIELDS];
    hpf_map *map = NULL;

    ASSERT_OK(hpf_init(MPI_COMM_SELF, &(hpf_context_options){.errors = HPF_ERRORS_RETURN}, &alone));
    ASSERT_OK(
        hpf_map_create(alone, 3, (hpf_bounds[]){{1, 9}, {1, 8}, {1, 7}}, "(*, *, BLOCK)", &map));
    for (int f = 0; f < FIELDS; f++) {
        ASSERT_OK(hpf_array_create(map, HPF_DOUBLE, &options, &array[f]));
        for (int d = 0; d < 3; d++)
            ASSERT_OK(hpf_array_set_boundary(array[f], d, HPF_BOTH_SIDES, &rules[(f + d) % 3]));
    }
    void *stream = caller_stream();
    ASSERT_OK(hpf_device_set_stream(alone, stream));
    for (int c = 0; c < COUNT_OF(calls); c++) {
        ASSERT_OK(calls[c](array));
        caller_capture(stream);
        ASSERT_OK(calls[c](array));
        const size_t launches = caller_count_captured(stream);
        ASSERT_ALL(launches == 1, "call %d took %zu launches", c, launches);
    }
    ASSERT_OK(hpf_finalize(&alone));
    caller_stream_destroy(stream);
}
END_TEST

TEST_SUITE("device_loops", colours_and_private_copies_equal_the_hosts,
           loops_derive_exchanges_and_boundaries, reductions_of_any_size_equal_the_hosts,
           random_boundaries_equal_the_hosts, all_faces_and_corners_take_one_launch)
