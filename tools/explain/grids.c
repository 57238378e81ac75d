/* Every grid that a distribution allows, ranked by what its exchange costs. */
#include "grids.h"

#include "tables.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_GRIDS = 4096, MOST_SCHEDULES = 1 << 19 };

typedef struct {
    int parts[HPF_MAX_DIMS]; /* by axis */
} shape;

typedef struct {
    size_t order; /* in which it was listed: the most parts in later dimensions first */
    char name[GRID_TEXT];
    int idle;
    double imbalance;
    figures most, total;
} grid;

/* Append the ways to share `ranks` between the axes that `so_far` leaves open. */
static hpf_status list_shapes(int ranks, int axis, int axes, shape so_far, hpfi_vector *shapes)
{
    if (axis == axes - 1) {
        so_far.parts[axis] = ranks;
        if (shapes->count == MOST_GRIDS)
            return HPFI_FAIL(HPF_ERR_LIMIT, "there are more grids than the limit of %d",
                             MOST_GRIDS);
        return HPFI_PUSH(shapes, &so_far);
    }
    for (int parts = 1; parts <= ranks; parts++) {
        so_far.parts[axis] = parts;
        if (ranks % parts == 0)
            HPFI_PASS(list_shapes(ranks / parts, axis + 1, axes, so_far, shapes));
    }
    return HPF_SUCCESS;
}

/* The question's map on another grid. Its text is known to be good, and to have no ONTO. */
static hpf_status map_onto(const question *asked, const shape *onto, hpfi_map **map)
{
    const char *text = asked->distribution, *ranks = strcasestr(text, "RANKS");
    const int before = (int)(ranks ? (size_t)(ranks - text) : strlen(text));
    char parts[GRID_TEXT], *whole = NULL;

    for (int a = 0, used = 0; a < asked->map->axes; a++)
        used += snprintf(parts + used, (size_t)(GRID_TEXT - used), "%s%d", a > 0 ? "," : "",
                         onto->parts[a]);
    if (asprintf(&whole, "%.*s ONTO (%s) %s", before, text, parts, text + before) < 0)
        return HPFI_FAIL(HPF_ERR_NOMEM, "out of memory");
    const hpf_status status = question_map(asked, whole, map);
    free(whole);
    return status;
}

/* Append the grid, unless the formats refuse it. */
static hpf_status try_shape(const question *asked, const hpfi_vector *shapes, size_t s,
                            hpfi_vector *grids)
{
    question variant = *asked;
    survey *job = NULL;

    variant.map = NULL;
    hpf_status status = map_onto(asked, (const shape *)shapes->items + s, &variant.map);
    if (status != HPF_SUCCESS)
        return status == HPF_ERR_ARG ? HPF_SUCCESS : status;
    status = survey_create(&variant, (int)shapes->count, &job);
    if (status == HPF_SUCCESS) {
        grid found = {s, "", job->idle, survey_imbalance(job, asked->ranks), job->most, job->total};
        grid_text(variant.map, found.name);
        status = HPFI_PUSH(grids, &found);
    }
    survey_destroy(&job);
    hpfi_map_release(&variant.map);
    return status;
}

static int better_first(const void *left, const void *right)
{
    const grid *a = left, *b = right;
    const hpf_index differences[] = {
        a->most.of[OWNED] - b->most.of[OWNED], a->most.of[RECEIVED] - b->most.of[RECEIVED],
        a->total.of[SENT] - b->total.of[SENT], a->total.of[SENDS] - b->total.of[SENDS]};

    for (size_t i = 0; i < sizeof differences / sizeof *differences; i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void print_ranking(const question *asked, grid grids[], size_t count)
{
    char chosen[GRID_TEXT];

    qsort(grids, count, sizeof *grids, better_first);
    grid_text(asked->map, chosen);
    printf("grids = %zu\nbest_grid = %s\ndefault_grid = %s\n", count, grids[0].name, chosen);
    printf("\n%-14s %5s %9s %11s %12s %12s %9s\n", "grid", "idle", "imbalance", "owned_max",
           "received_max", "bytes_total", "messages");
    for (const grid *each = grids; each < grids + count; each++)
        printf("%-14s %5d %9.3f %11" PRId64 " %12" PRId64 " %12" PRId64 " %9" PRId64 "%s\n",
               each->name, each->idle, each->imbalance, each->most.of[OWNED],
               each->most.of[RECEIVED], each->total.of[SENT], each->total.of[SENDS],
               strcmp(each->name, chosen) == 0 ? "  default" : "");
}

hpf_status print_grids(const question *asked)
{
    hpfi_vector shapes = {0}, grids = {0};
    hpf_status status;

    if (strcasestr(asked->distribution, "ONTO"))
        return HPFI_FAIL(HPF_ERR_ARG, "--grids tries every ONTO; leave it out of --map");
    HPFI_TRY(
        list_shapes(asked->map->root->members.count, 0, asked->map->axes, (shape){{0}}, &shapes));
    if (shapes.count * (size_t)asked->ranks > MOST_SCHEDULES)
        HPFI_TRY(HPFI_FAIL(HPF_ERR_LIMIT,
                           "%zu grids of %d ranks are past the limit of 2^19 schedules",
                           shapes.count, asked->ranks));
    for (size_t s = 0; s < shapes.count; s++)
        HPFI_TRY(try_shape(asked, &shapes, s, &grids));
    if (grids.count == 0)
        HPFI_TRY(HPFI_FAIL(HPF_ERR_ARG, "no dimension is distributed, so there is no grid"));
    print_ranking(asked, grids.items, grids.count);
done:
    hpfi_vector_free(&shapes);
    hpfi_vector_free(&grids);
    return status;
}
