/* Gathers the cells of copied and wrapping uses before a loop, in one exchange. */
#include "loop/gather.h"

#include "comm/collective.h"
#include "loop/call_kernel.h"
#include "loop/halo/update.h"
#include "loop/internal.h"
#include "loop/pack.h"
#include "loop/subscripts.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    hpf_array *source;
    uint32_t uses;     /* a bit for each use that it serves */
    hpf_array *copy;   /* NULL if the cells go to the source's shadow */
    hpfi_cells hull;   /* of this rank's copy */
    hpfi_vector cells; /* this rank's, disjoint */
    char *saved;       /* what the shadow held there */
} gather;

struct hpfi_gathers {
    hpf_plan *plan;
    size_t bytes;
    int count;
    gather gather[HPF_MAX_USES];
};

static hpfi_cells bounds_of(const hpfi_map *map)
{
    hpfi_cells bounds = {0};

    for (int d = 0; d < map->ndims; d++)
        bounds.span[d] = (hpfi_span){map->dim[d].lo, map->dim[d].extent, 1};
    return bounds;
}

static hpfi_cells hull_of(const hpfi_vector *region, int ndims)
{
    hpfi_cells hull = {0};

    HPFI_FOR_CELLS(box, region)
        hpfi_cells_enclose(&hull, ndims, box);
    return hull;
}

/* Whether a use of this rank touches cells beyond the bounds. Without memory it is taken to. */
static bool leaves_bounds(const hpfi_declaration *declaration, int u)
{
    const hpf_array *array = declaration->array[u];
    const hpfi_cells bounds = bounds_of(array->map);
    hpfi_vector cells = {0};
    const bool leaves =
        declaration->use[u].anywhere ||
        hpfi_use_cells_of_rank(declaration, u, array->group->rank, &cells) != HPF_SUCCESS ||
        hpfi_cells_subtract(&cells, array->map->ndims, &bounds) != HPF_SUCCESS || cells.count > 0;

    hpfi_vector_free(&cells);
    return leaves;
}

static bool can_borrow_shadow(const hpfi_declaration *declaration, int u)
{
    const hpf_array *array = declaration->array[u];

    /* Beyond a view's bounds lie its parent's cells. */
    for (int v = 0; v < declaration->uses; v++)
        if (declaration->array[v]->parent == hpfi_storage_owner(array))
            return false;
    for (int v = 0; v < declaration->uses; v++)
        if (declaration->array[v] == array && !declaration->use[v].wraps &&
            leaves_bounds(declaration, v))
            return false;
    for (int d = 0; d < array->map->ndims; d++)
        if (!array->map->dim[d].contiguous)
            return false;
    return !hpfi_array_on_device(array);
}

static hpf_status settle_copies(hpfi_declaration *declaration, hpfi_group *group)
{
    bool copied[HPF_MAX_USES];

    for (int u = 0; u < declaration->uses; u++) {
        const hpfi_declared_use *use = &declaration->use[u];
        /* The check compares the shadow with the array's rules, so a wrap keeps out of it. */
        copied[u] = use->copied || (use->wraps && ((group->settings.check && use->may_copy) ||
                                                   !can_borrow_shadow(declaration, u)));
    }
    HPFI_PASS(hpfi_any_rank(group, copied, (size_t)declaration->uses));
    for (int u = 0; u < declaration->uses; u++) {
        if (copied[u] && !declaration->use[u].may_copy)
            return HPFI_FAIL(HPF_ERR_UNSUPPORTED,
                             "the loop stores to %s, so cannot also wrap it here; give it the "
                             "rule HPF_PERIODIC instead",
                             declaration->array[u]->label);
        declaration->use[u].copied = copied[u];
    }
    return HPF_SUCCESS;
}

static hpf_status check_sources(const hpfi_declaration *declaration, int u, const hpfi_cells *hull)
{
    const hpf_array *array = declaration->array[u];
    const hpfi_cells bounds = bounds_of(array->map);

    for (int d = 0; d < array->map->ndims && !hpfi_cells_are_empty(hull, array->map->ndims); d++) {
        const hpfi_span span = hull->span[d];
        const bool wraps = declaration->use[u].wraps || hpfi_is_periodic(array, d);
        if (!hpfi_span_inside(span, bounds.span[d]) && (!wraps || bounds.span[d].count == 0))
            return HPFI_FAIL(HPF_ERR_SHAPE,
                             "the loop reads %" PRId64 ":%" PRId64 " in the %s dimension of %s, "
                             "beyond its bounds %" PRId64 ":%" PRId64 "; narrow the section, or "
                             "align the array with the home and give it a shadow that holds them",
                             span.first, hpfi_span_last(span), hpfi_ordinal(d), array->label,
                             bounds.span[d].first, hpfi_span_last(bounds.span[d]));
    }
    return HPF_SUCCESS;
}

static hpf_status find_wanted(const hpfi_declaration *declaration, const gather *g, int rank,
                              hpfi_vector *cells)
{
    const hpfi_cells bounds = bounds_of(g->source->map);
    const int ndims = g->source->map->ndims;
    bool copied = false;

    cells->count = 0;
    for (int u = 0; u < declaration->uses; u++) {
        if (!(g->uses >> u & 1))
            continue;
        HPFI_PASS(hpfi_use_cells_of_rank(declaration, u, rank, cells));
        const hpfi_cells hull = hull_of(cells, ndims);
        HPFI_PASS(check_sources(declaration, u, &hull));
        copied = declaration->use[u].copied;
    }
    if (!copied)
        HPFI_PASS(hpfi_cells_subtract(cells, ndims, &bounds));
    return hpfi_cells_make_disjoint(cells, ndims);
}

/* A map on which every rank has room for the largest hull. */
static hpf_status make_room(const hpfi_declaration *declaration, gather *g, size_t *bytes,
                            hpfi_map **map)
{
    const int ndims = g->source->map->ndims, ranks = g->source->group->size;
    hpf_bounds bounds[HPF_MAX_DIMS];
    hpf_distribution distribution = {0};
    double volume = (double)g->source->element.size;

    for (int d = 0; d < ndims; d++)
        bounds[d] = (hpf_bounds){1, 1};
    for (int rank = 0; rank < ranks; rank++) {
        HPFI_PASS(find_wanted(declaration, g, rank, &g->cells));
        const hpfi_cells hull = hull_of(&g->cells, ndims);
        for (int d = 0; d < ndims; d++)
            bounds[d].hi = hpfi_max(bounds[d].hi, hull.span[d].count);
    }
    for (int d = 0; d < ndims; d++)
        volume *= (double)bounds[d].hi;
    if (volume * ranks > (double)HPFI_INDEX_LIMIT)
        return HPFI_FAIL(HPF_ERR_LIMIT,
                         "a copy of the cells that are read of %s exceeds 2^60 bytes",
                         g->source->label);
    *bytes += (size_t)volume;
    bounds[ndims - 1].hi *= ranks;
    distribution.dim[ndims - 1].format = HPF_BLOCK;
    return hpfi_map_create_struct(ranks, ndims, bounds, &distribution, map);
}

static hpf_status make_copy(const hpfi_declaration *declaration, gather *g, size_t *bytes)
{
    const hpf_array *source = g->source;
    const hpf_array_options options = {
        .name = "a loop's copy",
        .order = source->options.order,
        .memory = source->options.memory,
        .element_size = source->element.type == HPF_OPAQUE ? source->element.size : 0};
    hpfi_map *map = NULL;
    hpf_status status = make_room(declaration, g, bytes, &map);

    status = hpfi_array_create(source->group, status, map, source->element.type, &options, NULL,
                               &g->copy);
    hpfi_map_release(&map);
    return status;
}

typedef struct {
    const hpfi_declaration *declaration;
    const gather *gather;
} gather_of_loop;

static hpf_status build_schedule(hpfi_schedule *schedule, const void *argument)
{
    const gather_of_loop *asked = argument;
    const gather *g = asked->gather;
    const hpfi_map *map = g->source->map;
    hpfi_vector wanted = {0};
    hpf_status status = HPF_SUCCESS;

    schedule->side[HPFI_TO].in_shadow = !g->copy;
    schedule->side[HPFI_FROM].repeats = true;
    for (int reader = 0; reader < map->ranks; reader++) {
        HPFI_TRY(find_wanted(asked->declaration, g, reader, &wanted));
        const hpfi_cells corner =
            g->copy ? hull_of(&wanted, map->ndims) : hpfi_owned_cells(map, reader);
        HPFI_TRY(hpfi_schedule_add_wanted(schedule, reader, &wanted, &corner));
    }
done:
    hpfi_vector_free(&wanted);
    return status;
}

static hpf_status add_transfer(const hpfi_declaration *declaration, gather *g, hpf_plan *plan)
{
    hpf_array *source = g->source, *target = g->copy ? g->copy : source;
    const int ndims = source->map->ndims;
    hpfi_schedule *schedule = NULL;
    double volume = 0;
    hpf_status status;
    hpfi_key key;

    hpfi_key_init(&key);
    hpfi_key_add_text(&key, g->copy ? "copy for a loop" : "wrap");
    for (int u = 0; u < declaration->uses; u++)
        if (g->uses >> u & 1)
            hpfi_key_add(&key, (int64_t)hpfi_declaration_fingerprint(declaration, u));
    HPFI_TRY(hpfi_map_check_whole_table(source->map, "reading it through subscripts or a wrap"));
    HPFI_TRY(find_wanted(declaration, g, source->group->rank, &g->cells));
    HPFI_TRY(hpfi_schedule_cached(&plan->runtime->schedules, target->map, source->map, &key,
                                  build_schedule, &(gather_of_loop){declaration, g}, &schedule));
    HPFI_TRY(hpfi_plan_add(plan, schedule, target, source, HPF_COPY));
    g->hull = hull_of(&g->cells, ndims);
    HPFI_FOR_CELLS(box, &g->cells)
        volume += hpfi_cells_volume(box, ndims);
    if (!g->copy)
        HPFI_TRY(HPFI_ALLOC(g->saved, (size_t)volume * source->element.size));
done:
    hpfi_schedule_release(&schedule);
    hpfi_key_free(&key);
    return status;
}

/* The wraps of one array share its shadow, and so one gather. */
static void list_gathers(const hpfi_declaration *declaration, hpfi_gathers *all)
{
    for (int u = 0; u < declaration->uses; u++) {
        const hpfi_declared_use *use = &declaration->use[u];
        int i = use->copied ? all->count : 0;
        if (!use->copied && !use->wraps)
            continue;
        while (i < all->count && (all->gather[i].source != declaration->array[u] ||
                                  declaration->use[__builtin_ctz(all->gather[i].uses)].copied))
            i++;
        all->count += i == all->count;
        all->gather[i].source = declaration->array[u];
        all->gather[i].uses |= UINT32_C(1) << u;
    }
}

static hpf_status build(const hpfi_declaration *declaration, hpfi_group *group, hpfi_gathers *all)
{
    hpf_status status;

    list_gathers(declaration, all);
    for (gather *g = all->gather; g < all->gather + all->count; g++)
        if (declaration->use[__builtin_ctz(g->uses)].copied)
            HPFI_PASS(make_copy(declaration, g, &all->bytes));
    status = hpfi_plan_create(hpfi_runtime_of(all->gather[0].source), &all->plan);
    for (int i = 0; status == HPF_SUCCESS && i < all->count; i++)
        status = add_transfer(declaration, &all->gather[i], all->plan);
    HPFI_PASS(hpfi_agree(group, status));
    return hpfi_plan_commit(all->plan, HPF_SUCCESS);
}

hpf_status hpfi_gathers_create(hpfi_declaration *declaration, hpfi_group *group,
                               hpfi_gathers **gathers)
{
    bool may = false, must = false;
    hpf_status status;

    *gathers = NULL;
    for (int u = 0; u < declaration->uses; u++)
        may |= declaration->use[u].may_copy || declaration->use[u].wraps;
    if (!may)
        return HPF_SUCCESS;
    HPFI_PASS(settle_copies(declaration, group));
    for (int u = 0; u < declaration->uses; u++)
        must |= declaration->use[u].copied || declaration->use[u].wraps;
    if (!must)
        return HPF_SUCCESS;
    HPFI_TRY(hpfi_agree(group, HPFI_ALLOC(*gathers, 1)));
    HPFI_TRY(build(declaration, group, *gathers));
done:
    if (status != HPF_SUCCESS)
        hpfi_gathers_destroy(gathers);
    return status;
}

void hpfi_gathers_destroy(hpfi_gathers **gathers)
{
    hpfi_gathers *gone = *gathers;

    if (!gone)
        return;
    hpfi_plan_destroy(&gone->plan);
    for (gather *g = gone->gather; g < gone->gather + gone->count; g++) {
        hpfi_array_destroy(&g->copy);
        hpfi_vector_free(&g->cells);
        free(g->saved);
    }
    free(gone);
    *gathers = NULL;
}

size_t hpfi_gathers_bytes(const hpfi_gathers *gathers)
{
    return gathers ? sizeof *gathers + gathers->bytes : 0;
}

void hpfi_gathers_set_fields(const hpfi_gathers *gathers, hpf_field field[])
{
    for (int i = 0; gathers && i < gathers->count; i++) {
        const gather *g = &gathers->gather[i];
        if (g->copy)
            hpfi_field_place(&field[__builtin_ctz(g->uses)], g->copy->view.data,
                             g->copy->view.stride, &g->hull);
    }
}

static void keep_shadows(const hpfi_gathers *gathers, bool saving)
{
    for (const gather *g = gathers->gather; g < gathers->gather + gathers->count; g++) {
        char *saved = g->saved;
        hpf_field field;
        if (g->copy)
            continue;
        hpfi_field_of(g->source, &field);
        HPFI_FOR_CELLS(box, &g->cells)
            saved = saving ? hpfi_pack_cells(&field, g->source->options.order, box, saved)
                           : hpfi_unpack_cells(&field, g->source->options.order, box, saved);
    }
}

hpf_status hpfi_gathers_fetch(hpfi_gathers *gathers)
{
    if (!gathers)
        return HPF_SUCCESS;
    keep_shadows(gathers, true);
    return hpfi_plan_run(gathers->plan);
}

void hpfi_gathers_restore(const hpfi_gathers *gathers)
{
    if (gathers)
        keep_shadows(gathers, false);
}
