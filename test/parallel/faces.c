/* Large faces that travel with the gaps between their rows must leave the cells in those gaps. */
#include "parallel/job.h"
#include "plan/exchange.h"

#include <stdlib.h>
#include <string.h>

enum { ROW = 62, ROWS = 72, PLANES = 3, WIDTH = 2 };

typedef struct {
    hpf_index row_shadow; /* in the two fast dimensions */
    bool all_sides;       /* are asked for, and not only those across the slowest dimension */
    bool wrapped, has_gaps;
} face_case;

typedef struct {
    hpf_array *array;
    hpf_index extent[3];
    hpf_width width[3];
    int round;
} field;

static double value_at(const field *f, const hpf_index index[])
{
    double value = f->round;

    for (int d = 0; d < 3; d++)
        value = 1000 * value + (double)((index[d] + f->extent[d]) % f->extent[d]);
    return value;
}

/* Number the owned cells and mark the shadow cells as this rank's, or count what is wrong. */
static int visit(const field *f, bool checks)
{
    const hpf_view view = hpf_array_view(f->array);
    hpf_index stored[3], index[3];
    int wrong = 0;

    for (int d = 0; d < 3; d++)
        stored[d] = view.shadow[d].lo + view.count[d] + view.shadow[d].hi;
    for (hpf_index n = 0; n < stored[0] * stored[1] * stored[2]; n++) {
        double *cell = view.data;
        bool owned = true, asked = true;
        for (hpf_index d = 0, rest = n; d < 3; rest /= stored[d++]) {
            const hpf_index local = rest % stored[d] - view.shadow[d].lo;
            index[d] = view.first[d] + local;
            cell += local * view.stride[d];
            owned &= local >= 0 && local < view.count[d];
            asked &= local >= -f->width[d].lo && local < view.count[d] + f->width[d].hi;
        }
        const double untouched = -(double)(n * job.size + job.rank);
        if (checks)
            wrong += *cell != (asked ? value_at(f, index) : untouched);
        else
            *cell = owned ? value_at(f, index) : untouched;
    }
    return wrong;
}

static bool keeps_gaps(const hpf_plan *plan)
{
    for (size_t p = 0; p < plan->exchange->parts[HPFI_TO]; p++)
        if (plan->exchange->part[HPFI_TO][p].keeps_gaps)
            return true;
    return false;
}

static hpf_plan *plan_of(const field *f, const hpf_halo *halo)
{
    hpf_schedule *schedule = NULL;
    hpf_plan *plan = NULL;

    ASSERT_OK(hpf_schedule_reflect(hpf_array_map(f->array), halo, &schedule));
    ASSERT_OK(hpf_plan_create(job.context, &plan));
    ASSERT_OK(hpf_plan_add(plan, schedule, f->array, f->array, HPF_COPY));
    return plan;
}

/* The program stores to a corner in a gap while the exchange is in flight. */
static int wrong_after_overlap(field *f, hpf_plan *plan, bool has_free_corner)
{
    const hpf_view view = hpf_array_view(f->array);
    double *corner = (double *)view.data - view.stride[2] - 1 + view.stride[1];
    int wrong = hpf_plan_begin(plan) != HPF_SUCCESS;

    if (has_free_corner)
        *corner += 0.5;
    wrong += hpf_plan_end(plan) != HPF_SUCCESS;
    if (has_free_corner)
        *corner -= 0.5;
    return wrong + visit(f, true);
}

/* Every cell holds 1, so a sum of the shadows adds their number to that of the owned cells. */
static bool sums_shadows(const field *f, const hpf_halo *halo)
{
    const hpf_view view = hpf_array_view(f->array);
    int64_t asked = 1;
    double sum = 0;

    for (int d = 0; d < 3; d++)
        asked *= f->width[d].lo + view.count[d] + f->width[d].hi;
    ASSERT_OK(hpf_fill(f->array, NULL, &(double){1}));
    ASSERT_OK(hpf_fill_shadow(f->array, &(double){1}));
    ASSERT_OK(hpf_reduce_shadow(1, &f->array, halo, HPF_SUM));
    ASSERT_OK(hpf_reduce(1, &(hpf_reduction){.result = &sum, .array = f->array, .op = HPF_SUM}));
    return sum == (double)job_sum(asked);
}

static void exchange_faces(const face_case *how, const char *distribution, int row_parts)
{
    const hpf_width sides = {how->row_shadow, how->row_shadow}, none = {0, 0},
                    both = {WIDTH, WIDTH};
    const hpf_array_options options = {.shadow = {sides, sides, both}};
    field f = {
        .extent = {ROW, (hpf_index)ROWS * row_parts, (hpf_index)PLANES * job.size / row_parts},
        .width = {how->all_sides ? sides : none, how->all_sides ? sides : none, both}};
    const hpf_halo halo = {.width = f.width, .periodic = {true, true, true}};
    static double memory[(ROW + 2 * WIDTH) * (ROWS + 2 * WIDTH) * (PLANES + 2 * WIDTH)];
    const char *transport = getenv("HPFRT_TRANSPORT");
    hpf_map *map = NULL;
    int wrong = 0;

    ASSERT_OK(hpf_map_create(
        job.context, 3, (hpf_bounds[]){{0, ROW - 1}, {0, f.extent[1] - 1}, {0, f.extent[2] - 1}},
        distribution, &map));
    ASSERT_OK(how->wrapped ? hpf_array_wrap(map, HPF_DOUBLE, &options, memory, NULL, &f.array)
                           : hpf_array_create(map, HPF_DOUBLE, &options, &f.array));
    hpf_plan *plan = plan_of(&f, &halo);
    for (f.round = 1; f.round <= 4; f.round++) {
        visit(&f, false);
        if (f.round == 3)
            wrong += wrong_after_overlap(&f, plan, how->row_shadow > 0 && !how->all_sides);
        else if (f.round == 2)
            wrong += hpf_reflect(1, &f.array, &halo) != HPF_SUCCESS || visit(&f, true);
        else
            wrong += hpf_plan_run(plan) != HPF_SUCCESS || visit(&f, true);
    }
    wrong += !sums_shadows(&f, &halo);
    ASSERT_ALL(wrong == 0, "%d faults on %s", wrong, distribution);
    if (transport && strcmp(transport, "mpi") == 0 && job.size > row_parts)
        ASSERT_ALL(keeps_gaps(plan) == how->has_gaps, "the face on %s is laid out otherwise",
                   distribution);
    ASSERT_OK(hpf_array_destroy(&f.array));
}

START_TEST(gaps_keep_their_cells)
{
    static const face_case cases[] = {{.row_shadow = 0, .has_gaps = true},
                                      {.row_shadow = 0, .wrapped = true},
                                      {.row_shadow = WIDTH, .has_gaps = true},
                                      {.row_shadow = WIDTH, .all_sides = true, .has_gaps = true},
                                      {.row_shadow = 1, .wrapped = true, .has_gaps = true},
                                      {1, .all_sides = true, .wrapped = true, .has_gaps = true}};

    for (size_t c = 0; c < sizeof cases / sizeof *cases; c++) {
        exchange_faces(&cases[c], "(*, *, BLOCK)", 1);
        if (job.size % 2 == 0)
            exchange_faces(&cases[c], "(*, BLOCK, BLOCK) ONTO (2, *)", 2);
    }
}
END_TEST

TEST_SUITE("faces", gaps_keep_their_cells)
