/* The loops of well-known solvers, in real numbers and SIMD: their bits against the same kernel run
 * serially, and the bytes that they send. */
#include "hpfrt/kernel.h"
#include "parallel/numbered.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An array of doubles beside a whole copy with one layer of zeros all round. */
typedef struct {
    hpf_array *array;
    int ndims;
    hpf_bounds bounds[4];
    double *cells;
    hpf_field serial;
} twin;

static twin twins[3];

static void free_twins(void)
{
    for (int n = 0; n < COUNT_OF(twins); n++) {
        free(twins[n].cells);
        twins[n].cells = NULL;
    }
}

static double *serial_cell(const twin *t, const hpf_index index[])
{
    hpf_index at = 0;

    for (int d = 0; d < t->ndims; d++)
        at += (index[d] - t->serial.stored[d].lo) * t->serial.stride[d];
    return t->cells + at;
}

static twin *twin_on(int n, const hpf_map *map, int ndims, const hpf_bounds bounds[],
                     hpf_array_options options)
{
    const hpf_index count = element_count(ndims, bounds);
    double *values = malloc((size_t)count * sizeof *values);
    twin *t = &twins[n];
    hpf_index index[4], size = 1, origin = 0;

    job.clean_up = free_twins;
    free(t->cells);
    *t = (twin){.ndims = ndims,
                .serial = {.element_size = sizeof(double), .ndims = ndims, .type = HPF_DOUBLE}};
    for (int d = 0; d < ndims; d++) {
        t->bounds[d] = bounds[d];
        t->serial.stored[d] = (hpf_bounds){bounds[d].lo - 1, bounds[d].hi + 1};
        t->serial.stride[d] = size;
        origin -= size * (bounds[d].lo - 1);
        size *= bounds[d].hi - bounds[d].lo + 3;
    }
    t->serial.base = t->cells = calloc((size_t)size, sizeof *t->cells);
    t->serial.origin = t->cells + origin;
    for (hpf_index e = 0; e < count; e++) {
        element_index(ndims, bounds, e, index);
        values[e] = *serial_cell(t, index) = 1 + 1 / (double)(3 + (e * 7919 + n) % 101);
    }
    const hpf_status made = hpf_array_create(map, HPF_DOUBLE, &options, &t->array);
    const hpf_status status = made ? made : hpf_split(t->array, NULL, values, HPF_EVERY_RANK, NULL);
    free(values);
    ASSERT_OK(status);
    return t;
}

static void assert_same_bits(const twin *t)
{
    const hpf_index count = element_count(t->ndims, t->bounds);
    double *values = malloc((size_t)count * sizeof *values);
    const hpf_status status = hpf_join(values, HPF_EVERY_RANK, t->array, NULL, NULL);
    hpf_index index[4], wrong = 0;

    for (hpf_index e = 0; status == HPF_SUCCESS && e < count; e++) {
        element_index(t->ndims, t->bounds, e, index);
        wrong += values[e] != *serial_cell(t, index);
    }
    free(values);
    ASSERT_OK(status);
    ASSERT_ALL(wrong == 0, "%ld of %ld elements differ", (long)wrong, (long)count);
}

/* Returns what this rank sent. */
static model_traffic run(const hpf_loop *loop)
{
    const hpf_stats before = job_stats();

    ASSERT_OK(hpf_loop_run(loop));
    const hpf_stats after = job_stats();
    return (model_traffic){after.messages_sent - before.messages_sent,
                           after.bytes_sent - before.bytes_sent};
}

/* One iteration on the serial copies of some twins, given by their digits. */
static void iterate(hpf_kernel kernel, const char *uses, int ndims, hpf_index i, hpf_index j,
                    hpf_index k)
{
    hpf_field field[4];
    const hpf_box box = {.lo = {i, j, k},
                         .hi = {i, j, k},
                         .ndims = ndims,
                         .fields = (int)strlen(uses),
                         .field = field};

    for (int u = 0; u < box.fields; u++)
        field[u] = twins[uses[u] - '0'].serial;
    kernel(&box);
}

static hpf_map *aligned(const hpf_map *with, int ndims, const hpf_bounds bounds[], const char *text)
{
    hpf_map *map = NULL;

    ASSERT_OK(hpf_map_align(with, ndims, bounds, text, &map));
    return map;
}

/* ---- Orders. */

static void sweep(const hpf_box *box)
{
    HPF_FIELDS(box, double, a);
    HPF_FOR_ORDERED(box, (i, j), {
        HPF_AT(a, i, j) = (HPF_AT(a, i - 1, j) + HPF_AT(a, i, j - 1) + HPF_AT(a, i + 1, j) +
                           HPF_AT(a, i, j + 1) + HPF_AT(a, i, j)) /
                          5;
    });
}

START_TEST(gauss_seidel_is_pipelined)
{
    enum { N = 150, M = 333 };
    const hpf_bounds bounds[] = {{1, N}, {1, M}};
    const hpf_map *map = map_on(job.size, 2, bounds, "(BALANCED, *)");
    const twin *a = twin_on(0, map, 2, bounds, (hpf_array_options){.shadow = {{1, 1}, {1, 1}}});

    for (int8_t order = 1; order >= -1; order -= 2) {
        const model_traffic sent = run(&(hpf_loop){.kernel = sweep,
                                                   .use = {HPF_UPDATES_AT(a->array, "star(1)")},
                                                   .order = {order, order}});
        for (hpf_index j = 1; j <= M; j++)
            for (hpf_index i = 1; i <= N; i++)
                iterate(sweep, "0", 2, order > 0 ? i : N + 1 - i, order > 0 ? j : M + 1 - j, 0);
        assert_same_bits(a);
        /* Old values go to the rank before in one message, and new ones to the next in several. */
        const int before = order > 0 ? job.rank > 0 : job.rank < job.size - 1;
        const int next = order > 0 ? job.rank < job.size - 1 : job.rank > 0;
        ASSERT_ALL(sent.bytes == (before + next) * M * (int64_t)sizeof(double) &&
                       (next ? sent.messages > before + 2 : sent.messages == before),
                   "%ld bytes in %ld messages", (long)sent.bytes, (long)sent.messages);
    }
}
END_TEST

static void sweep_nine_points(const hpf_box *box)
{
    HPF_FIELDS(box, double, a);
    HPF_FOR(box, (i, j), {
        HPF_AT(a, i, j) = (HPF_AT(a, i + 1, j - 1) + HPF_AT(a, i - 1, j) + HPF_AT(a, i - 1, j + 1) +
                           HPF_AT(a, i - 1, j - 1) + HPF_AT(a, i + 1, j + 1)) /
                          5;
    });
}

START_TEST(oblique_offsets_are_pipelined_in_skewed_blocks)
{
    enum { N = 900, M = 160 };
    const hpf_bounds bounds[] = {{1, N}, {1, M}};
    const hpf_map *map = map_on(job.size, 2, bounds, "(*, BALANCED)");
    const twin *a = twin_on(0, map, 2, bounds, (hpf_array_options){.shadow = {{1, 1}, {1, 1}}});
    const model_traffic sent = run(&(hpf_loop){.kernel = sweep_nine_points,
                                               .use = {HPF_UPDATES_AT(a->array, "box(1)")},
                                               .order = {HPF_DESCENDING, HPF_ASCENDING}});

    for (hpf_index j = 1; j <= M; j++)
        for (hpf_index i = N; i >= 1; i--)
            iterate(sweep_nine_points, "0", 2, i, j, 0);
    assert_same_bits(a);
    ASSERT_ALL(job.rank == job.size - 1 || sent.messages > 3, "%ld messages", (long)sent.messages);
}
END_TEST

static void eliminate(const hpf_box *box)
{
    HPF_FIELDS(box, double, x, factor, diagonal);
    HPF_FOR_ORDERED(box, (i, j), {
        const double pivot = 1 / (2 * HPF_AT(diagonal, i, j) - HPF_AT(factor, i - 1, j));
        HPF_AT(factor, i, j) = pivot;
        HPF_AT(x, i, j) = (HPF_AT(x, i, j) + HPF_AT(x, i - 1, j)) * pivot;
    });
}

static void substitute(const hpf_box *box)
{
    HPF_FIELDS(box, double, x, factor);
    HPF_FOR(box, (i, j), { HPF_AT(x, i, j) += HPF_AT(x, i + 1, j) / (1 + HPF_AT(factor, i, j)); });
}

START_TEST(thomas_goes_there_and_back_without_its_scratch_array)
{
    enum { N = 64, M = 700 };
    const hpf_bounds bounds[] = {{1, N}, {1, M}};
    const hpf_map *map = map_on(job.size, 2, bounds, "(BALANCED, *)");
    const twin *x = twin_on(0, map, 2, bounds, (hpf_array_options){.shadow = {{1, 1}}});
    const twin *factor = twin_on(1, map, 2, bounds, (hpf_array_options){0});
    const twin *diagonal = twin_on(2, map, 2, bounds, (hpf_array_options){0});

    run(&(hpf_loop){.kernel = eliminate,
                    .back = substitute,
                    .order = {HPF_ASCENDING},
                    .use = {HPF_UPDATES_AT(x->array, "(-1:1, 0)"),
                            HPF_SCRATCH_AT(factor->array, "(-1:0, 0)"),
                            HPF_READS(diagonal->array)}});
    assert_same_bits(factor);
    for (hpf_index j = 1; j <= M; j++) {
        for (hpf_index i = 1; i <= N; i++)
            iterate(eliminate, "012", 2, i, j, 0);
        for (hpf_index i = N; i >= 1; i--)
            iterate(substitute, "012", 2, i, j, 0);
    }
    assert_same_bits(x);
}
END_TEST

/* ---- Colours. */

static void relax(const hpf_box *box)
{
    HPF_FIELDS(box, double, a);
    HPF_FOR(box, (i, j), {
        HPF_AT(a, i, j) = (HPF_AT(a, i - 1, j) + HPF_AT(a, i + 1, j) + HPF_AT(a, i, j - 1) +
                           HPF_AT(a, i, j + 1)) /
                          4;
    });
}

START_TEST(red_and_black_take_turns)
{
    enum { N = 211, M = 97 };
    const hpf_bounds bounds[] = {{1, N}, {1, M}};
    const hpf_map *map = map_on(job.size, 2, bounds, "(BLOCK, BLOCK)");
    const twin *a = twin_on(0, map, 2, bounds, (hpf_array_options){.shadow = {{1, 1}, {1, 1}}});

    for (int step = 0; step < 2; step++) {
        run(&(hpf_loop){.kernel = relax,
                        .use = {HPF_UPDATES_AT(a->array, "star(1)")},
                        .colours = "mod(i + j + 1, 2)"});
        for (hpf_index colour = 0; colour < 2; colour++)
            for (hpf_index j = 1; j <= M; j++)
                for (hpf_index i = 1 + (j + colour) % 2; i <= N; i += 2)
                    iterate(relax, "0", 2, i, j, 0);
    }
    assert_same_bits(a);
}
END_TEST

/* ---- Subscripts. */

static void add_product(const hpf_box *box)
{
    HPF_FIELDS(box, double, y, a, x);
    HPF_FOR(box, (i, j), { HPF_AT(y, i) += HPF_AT(a, i, j) / HPF_AT(x, j); });
}

START_TEST(a_vector_is_gathered_beside_a_matrix)
{
    const hpf_bounds bounds[] = {{1, 70}, {1, 8 * job.size}};
    const hpf_map *map = map_on(job.size, 2, bounds, "(CYCLIC(4), *)");
    const hpf_array_options plain = {0};
    const twin *y = twin_on(0, aligned(map, 1, bounds, "(i) WITH (i, *)"), 1, bounds, plain);
    const twin *a = twin_on(1, map, 2, bounds, plain);
    const twin *x = twin_on(2, map_on(job.size, 1, &bounds[1], "(BLOCK)"), 1, &bounds[1], plain);
    const model_traffic sent =
        run(&(hpf_loop){.kernel = add_product,
                        .use = {HPF_UPDATES_AT(y->array, "[i]"), HPF_READS(a->array),
                                HPF_READS_AT(x->array, "[j]")},
                        .home = map,
                        .order = {[1] = HPF_DESCENDING}});

    for (hpf_index j = bounds[1].hi; j >= 1; j--)
        for (hpf_index i = 1; i <= 70; i++)
            iterate(add_product, "012", 2, i, j, 0);
    assert_same_bits(y);
    ASSERT_ALL(sent.bytes == (job.size - 1) * 8 * (int64_t)sizeof(double), "%ld bytes",
               (long)sent.bytes);
}
END_TEST

static hpf_index pivot;

static void subtract_row(const hpf_box *box)
{
    const hpf_index k = pivot;
    HPF_FIELDS(box, double, a, column, row);
    HPF_FOR(box, (i, j), { HPF_AT(a, i, j) -= HPF_AT(column, i, k) / (9 + HPF_AT(row, k, j)); });
}

START_TEST(elimination_reads_a_fixed_row_and_column)
{
    enum { N = 9 };
    const hpf_bounds bounds[] = {{1, N}, {1, N}};
    const twin *a =
        twin_on(0, map_on(job.size, 2, bounds, "(*, CYCLIC)"), 2, bounds, (hpf_array_options){0});

    for (pivot = 1; pivot < N; pivot++) {
        const char digit = (char)('0' + pivot);
        const hpf_range rest = {pivot + 1, N, 1};
        run(&(hpf_loop){.kernel = subtract_row,
                        .use = {HPF_UPDATES(a->array),
                                HPF_READS_AT(a->array, ((char[]){'[', 'i', ',', digit, ']', 0})),
                                HPF_READS_AT(a->array, ((char[]){'[', digit, ',', 'j', ']', 0}))},
                        .section = (hpf_range[]){rest, rest}});
        for (hpf_index j = rest.lo; j <= N; j++)
            for (hpf_index i = rest.lo; i <= N; i++)
                iterate(subtract_row, "000", 2, i, j, 0);
    }
    assert_same_bits(a);
}
END_TEST

static void restrict_to_coarse(const hpf_box *box)
{
    HPF_FIELDS(box, double, coarse, fine);
    HPF_FOR(box, (i, j), {
        HPF_AT(coarse, i, j) = HPF_AT(fine, 2 * i - 1, 2 * j - 1) + HPF_AT(fine, 2 * i, 2 * j + 1);
    });
}

static void add_to_fine(const hpf_box *box)
{
    HPF_FIELDS(box, double, fine, coarse);
    HPF_FOR(box, (i, j), {
        HPF_AT(fine, 2 * i - 1, 2 * j) += HPF_AT(coarse, i, j);
        HPF_AT(fine, 2 * i, 2 * j - 1) -= HPF_AT(coarse, i, j - 1);
    });
}

START_TEST(two_grids_exchange_only_faces)
{
    enum { N = 10 };
    const hpf_bounds small[] = {{1, N}, {1, 3 * job.size}},
                     large[] = {{1, 2 * N}, {1, 6 * job.size}};
    const hpf_array_options options = {.shadow = {[1] = {1, 1}}};
    const hpf_map *map = map_on(job.size, 2, large, "(*, BLOCK)");
    const hpf_map *home = aligned(map, 2, small, "(i, j) WITH (2*i, 2*j)");
    const twin *fine = twin_on(0, map, 2, large, options);
    const twin *coarse = twin_on(1, home, 2, small, options);
    const model_traffic down =
        run(&(hpf_loop){.kernel = restrict_to_coarse,
                        .use = {HPF_WRITES(coarse->array),
                                HPF_READS_AT(fine->array, "[2*i-1, 2*j-1], [2*i, 2*j+1]")}});
    const model_traffic up =
        run(&(hpf_loop){.kernel = add_to_fine,
                        .use = {HPF_UPDATES_AT(fine->array, "[2*i-1:2*i, 2*j-1:2*j]"),
                                HPF_READS_AT(coarse->array, "(0, -1:0)")},
                        .home = home});

    for (int pass = 0; pass < 2; pass++)
        for (hpf_index j = 1; j <= small[1].hi; j++)
            for (hpf_index i = 1; i <= N; i++)
                iterate(pass ? add_to_fine : restrict_to_coarse, pass ? "01" : "10", 2, i, j, 0);
    assert_same_bits(coarse);
    assert_same_bits(fine);
    ASSERT_ALL(down.bytes == (job.rank > 0) * N * (int64_t)sizeof(double) &&
                   up.bytes == (job.rank < job.size - 1) * N * (int64_t)sizeof(double),
               "%ld and %ld bytes", (long)down.bytes, (long)up.bytes);
}
END_TEST

/* ---- Components. */

enum { POPULATIONS = 19, SIDE = 6 };

static const hpf_index velocity[POPULATIONS][3] = {
    {0, 0, 0},  {1, 0, 0},   {-1, 0, 0},  {0, 1, 0},  {0, -1, 0}, {0, 0, 1},   {0, 0, -1},
    {1, 1, 0},  {-1, -1, 0}, {1, -1, 0},  {-1, 1, 0}, {1, 0, 1},  {-1, 0, -1}, {1, 0, -1},
    {-1, 0, 1}, {0, 1, 1},   {0, -1, -1}, {0, 1, -1}, {0, -1, 1}};

static void stream(const hpf_box *box)
{
    const bool first = *(const bool *)box->argument;
    HPF_FIELDS(box, double, next, f);
    HPF_FOR(box, (i, j, k), {
        for (int q = 0; q < POPULATIONS; q++) {
            const hpf_index *c = velocity[q];
            if (first)
                HPF_AT(next, q, i, j, k) = HPF_AT(f, q, i - c[0], j - c[1], k - c[2]);
            else
                HPF_AT(next, i, j, k, q) = HPF_AT(f, i - c[0], j - c[1], k - c[2], q);
        }
    });
}

static void stream_serially(const twin *next, const twin *f, int first_space, hpf_index depth)
{
    const hpf_index extent[] = {SIDE, SIDE, depth};
    hpf_index to[4], from[4];

    for (hpf_index e = 0; e < element_count(4, f->bounds); e++) {
        element_index(4, f->bounds, e, to);
        memcpy(from, to, sizeof from);
        for (int d = 0; d < 3; d++)
            from[first_space + d] =
                (to[first_space + d] - velocity[to[first_space ? 0 : 3]][d] + extent[d]) %
                extent[d];
        *serial_cell(next, to) = *serial_cell(f, from);
    }
}

START_TEST(five_of_nineteen_populations_cross_a_face)
{
    const hpf_index depth = 3 * job.size;
    const hpf_bounds all[] = {
        {0, POPULATIONS - 1}, {0, SIDE - 1}, {0, SIDE - 1}, {0, depth - 1}, {0, POPULATIONS - 1}};
    const hpf_map *cells = map_on(job.size, 3, &all[1], "(*, *, BLOCK)");

    for (int first = 0; first < 2; first++) {
        const hpf_bounds *bounds = &all[!first];
        const hpf_map *map =
            aligned(cells, 4, bounds, first ? "(*,i,j,k) WITH (i,j,k)" : "(i,j,k,*) WITH (i,j,k)");
        hpf_array_options options = {0};
        char text[512], *end = text;
        for (int d = 0; d < 3; d++)
            options.shadow[first + d] = (hpf_width){1, 1};
        const twin *next = twin_on(0, map, 4, bounds, options);
        const twin *f = twin_on(1, map, 4, bounds, options);
        for (int q = 0; q < POPULATIONS; q++) {
            const int i = (int)-velocity[q][0], j = (int)-velocity[q][1], k = (int)-velocity[q][2];
            end += first ? sprintf(end, "[%d, i%+d, j%+d, k%+d]", q, i, j, k)
                         : sprintf(end, "[i%+d, j%+d, k%+d, %d]", i, j, k, q);
        }
        ASSERT_OK(hpf_array_set_boundary(f->array, HPF_EVERY_DIM, HPF_BOTH_SIDES,
                                         &(hpf_boundary){.kind = HPF_PERIODIC}));
        const model_traffic sent = run(
            &(hpf_loop){.kernel = stream,
                        .argument = &(bool){first},
                        .home = cells,
                        .use = {HPF_WRITES_AT(next->array, first ? "[:, i, j, k]" : "[i, j, k, :]"),
                                HPF_READS_AT(f->array, text)}});
        stream_serially(next, f, first, depth);
        assert_same_bits(next);
        ASSERT_ALL(sent.bytes == (job.size > 1) * 2 * 5 * SIDE * SIDE * (int64_t)sizeof(double),
                   "%ld bytes", (long)sent.bytes);
    }
}
END_TEST

/* ---- Wraps. */

static void shift(const hpf_box *box)
{
    HPF_FIELDS(box, int32_t, to, from);
    HPF_FOR(box, (i), { HPF_AT(to, i) = HPF_AT(from, i + 1); });
}

START_TEST(a_wrap_leaves_the_cells_beyond_the_bounds)
{
    const hpf_index n = 5 * job.size;
    const hpf_map *map = map_on(job.size, 1, &(hpf_bounds){1, n}, "(BLOCK)");
    hpf_array *to = numbered_array(map, NULL);
    hpf_array *from = numbered_array(map, &(hpf_array_options){.shadow = {{0, 1}}});
    int32_t last = 0;

    for (int wraps = 1; wraps >= 0; wraps--) {
        const model_traffic sent = run(
            &(hpf_loop){.kernel = shift,
                        .use = {HPF_WRITES(to), HPF_READS_AT(from, wraps ? "wrap (1)" : "(1)")}});
        ASSERT_OK(hpf_get(to, &n, &last));
        ASSERT_ALL(last == (wraps ? 1 : UNTOUCHED) && sent.bytes <= (int64_t)sizeof last,
                   "%d, after %ld bytes", last, (long)sent.bytes);
    }
}
END_TEST

TEST_SUITE("solver_cases", gauss_seidel_is_pipelined,
           oblique_offsets_are_pipelined_in_skewed_blocks,
           thomas_goes_there_and_back_without_its_scratch_array, red_and_black_take_turns,
           a_vector_is_gathered_beside_a_matrix, elimination_reads_a_fixed_row_and_column,
           two_grids_exchange_only_faces, five_of_nineteen_populations_cross_a_face,
           a_wrap_leaves_the_cells_beyond_the_bounds)
