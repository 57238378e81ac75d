/* Random views of a random array, whose shadow may grow, against a serial copy of the array. */
#include "parallel/numbered.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DIMS = 3, LONGEST = 11, CELLS = LONGEST * LONGEST * LONGEST, VIEWS = 4, STEPS = 24 };

/* The array itself, or a view: dimension d of the array has `first + n * step` at its n-th index.
 */
typedef struct {
    hpf_array *array;
    int ndims, dim[DIMS]; /* for each of its own dimensions, the array's */
    hpf_index lo[DIMS], count[DIMS];
    hpf_index first[DIMS], step[DIMS]; /* by the array's dimensions */
} window;

typedef struct {
    generator random;
    int ndims;
    hpf_index extent[DIMS]; /* from 0 */
    bool cyclic[DIMS], grows, promised;
    char distribution[64];
    hpf_boundary rule[DIMS];
    int64_t value[CELLS];
    window window[VIEWS];
    int windows;
} world;

static hpf_index elements_of(const window *w)
{
    hpf_index elements = 1;

    for (int d = 0; d < w->ndims; d++)
        elements *= w->count[d];
    return elements;
}

/* The array's index of a window's n-th element, moved by an offset in the window. */
static void locate(const window *w, hpf_index n, const hpf_index offset[], hpf_index index[])
{
    memcpy(index, w->first, sizeof w->first);
    for (int d = 0; d < w->ndims; n /= w->count[d++])
        index[w->dim[d]] += (n % w->count[d] + (offset ? offset[d] : 0)) * w->step[w->dim[d]];
}

static int64_t *element(world *m, const window *w, hpf_index n)
{
    hpf_index index[DIMS];

    locate(w, n, NULL, index);
    return &m->value[index[0] + LONGEST * (index[1] + LONGEST * index[2])];
}

static int64_t cell(const world *m, const window *w, hpf_index n, const hpf_index offset[])
{
    hpf_index index[DIMS];
    int64_t sign = 1;

    locate(w, n, offset, index);
    for (int d = 0; d < m->ndims; d++)
        for (const hpf_index extent = m->extent[d]; index[d] < 0 || index[d] >= extent;) {
            if (m->rule[d].kind == HPF_NO_BOUNDARY)
                return 0;
            if (m->rule[d].kind == HPF_PERIODIC)
                index[d] += index[d] < 0 ? extent : -extent;
            else
                index[d] = index[d] < 0 ? -1 - index[d] : 2 * extent - 1 - index[d];
            sign = m->rule[d].negate ? -sign : sign;
        }
    return sign * m->value[index[0] + LONGEST * (index[1] + LONGEST * index[2])];
}

static void draw_rule(world *m, int d)
{
    static const hpf_boundary_kind kinds[] = {HPF_PERIODIC, HPF_MIRROR_FACE, HPF_MIRROR_FACE};
    const hpf_boundary_kind kind = kinds[draw(&m->random, 0, 2)];

    m->rule[d] = (hpf_boundary){.kind = kind};
    m->rule[d].negate = kind == HPF_MIRROR_FACE && draw(&m->random, 0, 1);
    ASSERT_OK(hpf_array_set_boundary(m->window[0].array, d, HPF_BOTH_SIDES, &m->rule[d]));
}

static void make_array(world *m)
{
    static const char *const formats[] = {"BLOCK", "BLOCK", "BLOCK", "*", "CYCLIC", "CYCLIC(2)"};
    hpf_array_options options = {.order = (hpf_order)draw(&m->random, 0, 1),
                                 .shadow_when_empty = draw(&m->random, 0, 1)};
    window *whole = &m->window[m->windows++];
    hpf_bounds bounds[DIMS];
    char *text = m->distribution;

    whole->ndims = m->ndims = (int)draw(&m->random, 1, DIMS);
    m->grows = draw(&m->random, 0, 2) == 0;
    for (int d = 0; d < m->ndims; d++) {
        const int format = (int)draw(&m->random, 0, COUNT_OF(formats) - 1);
        m->cyclic[d] = format > 3;
        whole->count[d] = m->extent[d] = draw(&m->random, 1, LONGEST);
        whole->dim[d] = d;
        whole->step[d] = 1;
        bounds[d] = (hpf_bounds){0, m->extent[d] - 1};
        if (!m->cyclic[d] && !m->grows)
            options.shadow[d] = (hpf_width){draw(&m->random, 0, 4), draw(&m->random, 0, 4)};
        snprintf(text + strlen(text), sizeof m->distribution - strlen(text), "%c%s%s",
                 d ? ',' : '(', formats[format], d == m->ndims - 1 ? ")" : "");
    }
    ASSERT_OK(hpf_array_create(map_on(job.size, m->ndims, bounds, text), HPF_INT64, &options,
                               &whole->array));
    if (m->grows)
        ASSERT_OK(hpf_array_grow_shadow(whole->array, NULL));
    if ((m->promised = draw(&m->random, 0, 1)))
        ASSERT_OK(hpf_array_promise_to_mark(whole->array));
    for (int d = 0; d < m->ndims; d++)
        if (draw(&m->random, 0, 3) > 0)
            draw_rule(m, d);
}

static void make_view(world *m, const window *of)
{
    window made = *of;
    hpf_range section[DIMS];
    hpf_section_options options = {.lower = made.lo};
    bool stepped_cyclic = false;

    made.ndims = 0;
    for (int d = 0; d < of->ndims; d++) {
        const int along = of->dim[d];
        const bool all = draw(&m->random, 0, 2) == 0;
        const hpf_index a = all ? 0 : draw(&m->random, 0, of->count[d] - 1);
        const hpf_index b = all ? of->count[d] - 1 : draw(&m->random, 0, of->count[d] - 1);
        const hpf_index step = (a <= b ? 1 : -1) * (all ? 1 : 1 + draw(&m->random, 0, 4) / 2);
        options.drop[d] = draw(&m->random, 0, 4) == 0 && (made.ndims > 0 || d < of->ndims - 1);
        section[d] = (hpf_range){of->lo[d] + a, of->lo[d] + (options.drop[d] ? a : b), step};
        made.first[along] += a * of->step[along];
        if (options.drop[d])
            continue;
        made.dim[made.ndims] = along;
        made.lo[made.ndims] = draw(&m->random, -3, 3);
        made.count[made.ndims] = (b - a) / step + 1;
        made.step[along] = made.count[made.ndims++] > 1 ? step * of->step[along] : 1;
        stepped_cyclic |= m->cyclic[along] && llabs(made.step[along]) > 1;
    }
    const hpf_status status = hpf_array_section(of->array, section, &options, &made.array);
    ASSERT_ALL(status == HPF_SUCCESS || (stepped_cyclic && status == HPF_ERR_UNSUPPORTED), "%s",
               hpf_last_error());
    if (status == HPF_SUCCESS)
        m->window[m->windows++] = made;
}

static void store_all(world *m, const window *w)
{
    int64_t values[CELLS];

    for (hpf_index n = 0; n < elements_of(w); n++)
        *element(m, w, n) = values[n] = draw(&m->random, 1, 999);
    ASSERT_OK(hpf_split(w->array, NULL, values, HPF_EVERY_RANK, NULL));
}

static void store_by_address(world *m, const window *w)
{
    const hpf_index n = draw(&m->random, 0, elements_of(w) - 1);
    const hpf_view layout = hpf_array_layout(w->array);
    hpf_index index[DIMS], rest = n;
    bool in_shadow = false;

    *element(m, w, n) = draw(&m->random, 1, 999);
    for (int d = 0; d < w->ndims; rest /= w->count[d++]) {
        index[d] = w->lo[d] + rest % w->count[d];
        in_shadow |= !m->cyclic[w->dim[d]] &&
                     (index[d] < layout.first[d] || index[d] >= layout.first[d] + layout.count[d]);
    }
    int64_t *address = in_shadow ? NULL : hpf_array_at(w->array, index);
    if (address)
        *address = *element(m, w, n);
    if (m->promised)
        ASSERT_OK(hpf_array_mark_written(w->array));
    if (m->grows)
        ASSERT_OK(hpf_array_grow_shadow(m->window[0].array, NULL));
}

/* The first field gets the second at one offset, and three times the third at another. */
static void combine(const hpf_box *box)
{
    const hpf_index(*offset)[DIMS] = box->argument;
    hpf_index lo[DIMS] = {0}, hi[DIMS] = {0}, i[DIMS] = {0};

    memcpy(lo, box->lo, (size_t)box->ndims * sizeof *lo);
    memcpy(hi, box->hi, (size_t)box->ndims * sizeof *hi);
    for (i[2] = lo[2]; i[2] <= hi[2]; i[2]++)
        for (i[1] = lo[1]; i[1] <= hi[1]; i[1]++)
            for (i[0] = lo[0]; i[0] <= hi[0]; i[0]++) {
                int64_t *at[3];
                for (int f = 0; f < 3; f++) {
                    hpf_index cells = 0;
                    for (int d = 0; d < box->ndims && d < DIMS; d++)
                        cells += (i[d] + (f ? offset[f - 1][d] : 0)) * box->field[f].stride[d];
                    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the origin may be far outside. */
                    at[f] = (int64_t *)((uintptr_t)box->field[f].origin + (uintptr_t)cells * 8);
                }
                *at[0] = *at[1] + 3 * *at[2];
            }
}

static void draw_offset(world *m, const window *w, hpf_index offset[], char text[], size_t size)
{
    const hpf_array_options options = hpf_array_options_of(w->array);

    text[0] = '\0';
    for (int d = 0; d < w->ndims; d++) {
        const bool grows = m->grows && !m->cyclic[w->dim[d]];
        const hpf_width width = grows ? (hpf_width){2, 2} : options.shadow[d];
        offset[d] = draw(&m->random, -width.lo, width.hi);
        snprintf(text + strlen(text), size - strlen(text), "%c%ld%s", d ? ',' : '(',
                 (long)offset[d], d == w->ndims - 1 ? ")" : "");
    }
}

/* The window's element at an offset that wraps round the window's own bounds. */
static int64_t wrapped_cell(world *m, const window *w, hpf_index n, const hpf_index offset[])
{
    hpf_index moved = 0, stride = 1;

    for (int d = 0; d < w->ndims; stride *= w->count[d], n /= w->count[d++])
        moved += (n + offset[d] + 8 * w->count[d]) % w->count[d] * stride;
    return *element(m, w, moved);
}

/* w(i) = w(i - 1) + 3 w(i) along one dimension, from its second index on. */
static void run_recurrence(world *m, const window *w)
{
    const int along = (int)draw(&m->random, 0, w->ndims - 1);
    hpf_index offset[2][DIMS] = {{0}}, stride = 1;
    hpf_range section[DIMS];
    char text[48] = "";

    if (m->cyclic[w->dim[along]] ||
        (!m->grows && hpf_array_options_of(w->array).shadow[along].lo == 0))
        return;
    offset[0][along] = -1;
    for (int d = 0; d < w->ndims; d++) {
        section[d] = (hpf_range){w->lo[d] + (d == along), w->lo[d] + w->count[d] - 1, 1};
        stride *= d < along ? w->count[d] : 1;
        snprintf(text + strlen(text), sizeof text - strlen(text), "%c%d%s", d ? ',' : '(',
                 -(d == along), d == w->ndims - 1 ? ")" : "");
    }
    hpf_loop loop = {
        .kernel = combine,
        .argument = offset,
        .section = section,
        .use = {HPF_UPDATES(w->array), HPF_READS_AT(w->array, text), HPF_READS(w->array)}};
    loop.order[along] = HPF_ASCENDING;
    ASSERT_OK(hpf_loop_run(&loop));
    for (hpf_index n = 0; n < elements_of(w); n++)
        if (n / stride % w->count[along] > 0)
            *element(m, w, n) = *element(m, w, n - stride) + 3 * *element(m, w, n);
}

/* The second array read is another view of the same elements, so the two requests overlap. */
static void read_in_loop(world *m, const window *w, bool in_sequence)
{
    hpf_index offset[2][DIMS] = {{0}};
    hpf_array *out = NULL, *again = NULL;
    hpf_sequence *sequence = NULL;
    int64_t found[CELLS];
    char text[2][48], wrapping[64];
    const bool wraps = draw(&m->random, 0, 4) == 0;
    bool right = true;

    for (int u = 0; u < 2; u++)
        draw_offset(m, w, offset[u], text[u], sizeof text[u]);
    snprintf(wrapping, sizeof wrapping, "%s%s", wraps ? "wrap " : "", text[0]);
    ASSERT_OK(hpf_array_create(hpf_array_map(w->array), HPF_INT64, NULL, &out));
    if (draw(&m->random, 0, 1))
        ASSERT_OK(hpf_array_section(w->array, NULL, NULL, &again));
    const hpf_loop loop = {.kernel = combine,
                           .argument = offset,
                           .use = {HPF_WRITES(out), HPF_READS_AT(w->array, wrapping),
                                   HPF_READS_AT(again ? again : w->array, text[1])}};
    if (in_sequence)
        ASSERT_OK(hpf_sequence_create(1, &loop, NULL, &sequence));
    ASSERT_OK(in_sequence ? hpf_sequence_run(sequence, 2) : hpf_loop_run(&loop));
    ASSERT_OK(hpf_join(found, HPF_EVERY_RANK, out, NULL, NULL));
    for (hpf_index n = 0; n < elements_of(w); n++)
        right &= found[n] == (wraps ? wrapped_cell(m, w, n, offset[0]) : cell(m, w, n, offset[0])) +
                                 3 * cell(m, w, n, offset[1]);
    ASSERT_ALL(right, "a loop at %s and %s", wrapping, text[1]);
    /* The result is assigned back, so that the window is also a target. */
    if (draw(&m->random, 0, 3) == 0) {
        ASSERT_OK(hpf_assign(w->array, NULL, out, NULL));
        for (hpf_index n = 0; n < elements_of(w); n++)
            *element(m, w, n) = found[n];
    }
    ASSERT_OK(hpf_sequence_destroy(&sequence));
    ASSERT_OK(hpf_array_destroy(&again));
    ASSERT_OK(hpf_array_destroy(&out));
}

static void check_elements(world *m, const window *w)
{
    int64_t found[CELLS], sum = 0, expected = 0;
    bool right = true;

    ASSERT_OK(hpf_join(found, HPF_EVERY_RANK, w->array, NULL, NULL));
    ASSERT_OK(hpf_reduce(1, &(hpf_reduction){.result = &sum, .array = w->array, .op = HPF_SUM}));
    for (hpf_index n = 0; n < elements_of(w); n++) {
        right &= found[n] == *element(m, w, n);
        expected += *element(m, w, n);
    }
    ASSERT_ALL(right && sum == expected, "the elements differ");
}

/* To another number of ranks. The views must go first. */
static void remap(world *m)
{
    hpf_bounds bounds[DIMS];

    while (m->windows > 1)
        ASSERT_OK(hpf_array_destroy(&m->window[--m->windows].array));
    for (int d = 0; d < m->ndims; d++)
        bounds[d] = (hpf_bounds){0, m->extent[d] - 1};
    const int ranks = (int)draw(&m->random, 1, job.size);
    ASSERT_OK(
        hpf_realign(m->window[0].array, map_on(ranks, m->ndims, bounds, m->distribution), NULL));
    make_view(m, &m->window[0]);
}

static void act(world *m)
{
    const int chosen = (int)draw(&m->random, 0, m->windows - 1);
    const window *w = &m->window[chosen];
    const int64_t action = draw(&m->random, 0, 17);

    if (action < 3 && m->windows < VIEWS) {
        make_view(m, w);
    } else if (action < 3 && chosen > 0) {
        ASSERT_OK(hpf_array_destroy(&m->window[chosen].array));
        m->window[chosen] = m->window[--m->windows];
    } else if (action == 3) {
        store_all(m, w);
    } else if (action == 4) {
        store_by_address(m, w);
    } else if (action == 5) {
        draw_rule(m, (int)draw(&m->random, 0, m->ndims - 1));
    } else if (action == 6) {
        check_elements(m, w);
    } else if (action == 17) {
        remap(m);
    } else if (action == 16) {
        run_recurrence(m, w);
    } else if (action < 9) {
        ASSERT_OK(hpf_reflect(1, &w->array, NULL));
    } else {
        read_in_loop(m, w, action == 9);
    }
}

START_TEST(random_views_match_the_model)
{
    static world m;
    const long seeds = model_cases(job.size <= 2 ? 30 : 16);

    for (long seed = 0; seed < seeds; seed++) {
        m = (world){.random = {(uint64_t)(seed * 64 + job.size)}};
        make_array(&m);
        store_all(&m, &m.window[0]);
        make_view(&m, &m.window[0]);
        for (int step = 0; step < STEPS; step++)
            act(&m);
        check_elements(&m, &m.window[0]);
        while (m.windows > 0)
            ASSERT_OK(hpf_array_destroy(&m.window[--m.windows].array));
    }
}
END_TEST

TEST_SUITE("view_random", random_views_match_the_model)
