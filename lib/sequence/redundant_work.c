/* From the last loop back to the first: a loop must also run the iterations that store to shadow
 * cells which later loops require, and then requires whatever all its iterations read. */
#include "sequence/redundant_work.h"

typedef struct {
    const hpfi_chain *chain;
    int rank;
    hpfi_redundant_work *rim;
    hpfi_cells unlimited;
    hpfi_vector cells, fills; /* scratch */
} analysis;

/* Draw a span's ends in to the nearest indices that stand for the section's. */
static hpfi_span clip_to_images(hpfi_span span, hpfi_span section, hpf_index period)
{
    const hpf_index last = hpfi_span_last(span);
    const hpf_index into = hpfi_modulo(span.first - section.first, period);
    const hpf_index past = hpfi_modulo(last - section.first, period) - (section.count - 1);

    return hpfi_span_between(into < section.count ? span.first : span.first + period - into,
                             last - hpfi_max(past, 0));
}

/* The iterations that some rank runs, along one dimension. */
static hpfi_span domain_of(const hpfi_declaration *shape, int d)
{
    const hpf_width beyond = shape->unbound[d] ? shape->expand[d] : (hpf_width){0, 0};

    return hpfi_span_between(shape->section[d].first - beyond.lo,
                             hpfi_span_last(shape->section[d]) + beyond.hi);
}

static void add_producers(const analysis *a, const hpfi_declaration *shape, int u, hpfi_cells *box)
{
    const hpfi_span *reach = shape->use[u].reach.span;

    HPFI_FOR_CELLS(cells, &a->rim->required[hpfi_chain_find(a->chain, shape->array[u])]) {
        hpfi_cells producers = {0};
        for (int d = 0; d < shape->ndims && shape->section[d].count > 0; d++) {
            const hpfi_span domain = domain_of(shape, d);
            const hpfi_span span =
                hpfi_span_between(cells->span[d].first - hpfi_span_last(reach[d]),
                                  hpfi_span_last(cells->span[d]) - reach[d].first);
            if (a->chain->periodic >> d & 1)
                producers.span[d] = clip_to_images(span, domain, shape->home->dim[d].extent);
            else
                producers.span[d] = hpfi_span_clip(domain, span.first, hpfi_span_last(span));
            if (shape->whole[d] && producers.span[d].count > 0)
                producers.span[d] = domain;
        }
        hpfi_cells_enclose(box, shape->ndims, &producers);
    }
}

/* Whether every index of the box is an iteration, with no gaps between periodic images. */
static bool has_no_gaps(const analysis *a, const hpfi_declaration *shape, const hpfi_cells *box)
{
    for (int d = 0; d < shape->ndims; d++) {
        const hpfi_span section = shape->section[d], span = box->span[d];
        const hpf_index period = shape->home->dim[d].extent;
        if (a->chain->periodic >> d & 1 && section.count < period &&
            hpfi_modulo(span.first - section.first, period) + span.count > section.count)
            return false;
    }
    return true;
}

static hpf_status touch(analysis *a, const hpfi_declaration *shape, int u, const hpfi_cells *box)
{
    a->cells.count = 0;
    HPFI_FOR_CELLS(offsets, &shape->use[u].offsets)
        HPFI_PASS(hpfi_region_add_moved(&a->cells, shape->ndims, box, offsets));
    HPFI_FOR_CELLS(cells, &a->cells)
        hpfi_cells_enclose(&a->rim->touched[hpfi_chain_find(a->chain, shape->array[u])],
                           shape->ndims, cells);
    return HPF_SUCCESS;
}

/* Ghosts that change during the pass are filled in the tiles; others once, at its start. */
static hpf_status require(analysis *a, const hpfi_declaration *shape, int u,
                          hpfi_loop_instance *leg)
{
    hpf_array *array = shape->array[u];
    const int position = hpfi_chain_find(a->chain, array);
    const bool changes = a->chain->array[position].written || hpfi_has_computed_rule(array);
    const hpfi_cells owned = hpfi_owned_cells(array->map, a->rank);
    hpfi_vector *required = &a->rim->required[position];

    a->fills.count = 0;
    HPFI_PASS(touch(a, shape, u, &leg->box));
    HPFI_PASS(hpfi_fills_resolve(array, &a->unlimited, &a->cells, &a->fills));
    HPFI_FOR_CELLS(cells, &a->cells)
        hpfi_cells_enclose(&a->rim->touched[position], shape->ndims, cells);
    for (size_t i = 0; i < a->fills.count; i++) {
        const hpfi_tile_fill fill = {((const hpfi_fill *)a->fills.items)[i], &shape->use[u].reach};
        hpfi_cells_enclose(&a->rim->touched[position], shape->ndims, &fill.fill.cells);
        HPFI_PASS(changes && fill.fill.layer.kind != HPF_CONSTANT
                      ? HPFI_PUSH(&leg->fills, &fill)
                      : HPFI_PUSH(required, &fill.fill.cells));
    }
    HPFI_PASS(hpfi_cells_subtract(&a->cells, shape->ndims, &owned));
    HPFI_PASS(hpfi_region_add_all(required, &a->cells));
    return hpfi_cells_make_disjoint(required, shape->ndims);
}

static hpf_status work_back(analysis *a, const hpfi_declaration *shape, hpfi_loop_instance *leg)
{
    hpfi_cells plain;

    hpfi_declaration_share(shape, a->rank, &plain, &leg->box);
    for (int u = 0; u < shape->uses; u++)
        if (shape->use[u].access != HPF_READ)
            add_producers(a, shape, u, &leg->box);
    if (hpfi_cells_are_empty(&leg->box, shape->ndims))
        return HPF_SUCCESS;
    for (int u = 0; u < shape->uses; u++) {
        if (shape->use[u].access != HPF_WRITE)
            continue;
        HPFI_PASS(touch(a, shape, u, &leg->box));
        if (has_no_gaps(a, shape, &leg->box))
            HPFI_PASS(
                hpfi_region_subtract(&a->rim->required[hpfi_chain_find(a->chain, shape->array[u])],
                                     shape->ndims, &a->cells));
    }
    for (int u = 0; u < shape->uses; u++)
        if (shape->use[u].access != HPF_WRITE && !shape->use[u].anywhere)
            HPFI_PASS(require(a, shape, u, leg));
    return HPF_SUCCESS;
}

hpf_status hpfi_redundant_work_init(hpfi_redundant_work *rim, const hpfi_chain *chain, int steps,
                                    int rank)
{
    analysis a = {.chain = chain, .rank = rank, .rim = rim};
    hpf_status status;

    for (int d = 0; d < HPF_MAX_DIMS; d++)
        a.unlimited.span[d] = hpfi_span_everything();
    *rim = (hpfi_redundant_work){.legs = steps * chain->loops, .arrays = chain->arrays};
    HPFI_TRY(HPFI_ALLOC(rim->leg, rim->legs));
    HPFI_TRY(HPFI_ALLOC(rim->required, rim->arrays));
    HPFI_TRY(HPFI_ALLOC(rim->touched, rim->arrays));
    for (int n = rim->legs; n-- > 0;)
        HPFI_TRY(work_back(&a, hpfi_chain_shape(chain, n), &rim->leg[n]));
done:
    hpfi_vector_free(&a.cells);
    hpfi_vector_free(&a.fills);
    return status;
}

void hpfi_redundant_work_free(hpfi_redundant_work *rim)
{
    for (int n = 0; rim->leg && n < rim->legs; n++)
        hpfi_vector_free(&rim->leg[n].fills);
    for (int a = 0; rim->required && a < rim->arrays; a++)
        hpfi_vector_free(&rim->required[a]);
    free(rim->leg);
    free(rim->required);
    free(rim->touched);
    *rim = (hpfi_redundant_work){0};
}

/* Cells beyond a bound with no rule are the caller's, who may have set only those that each rank's
 * own iterations read. This leaves any others in `required`. */
static hpf_status keep_unruled(const hpfi_chain *chain, const hpf_array *array,
                               hpfi_vector *required)
{
    hpfi_vector harmless = {0};
    hpfi_cells ruled;
    hpf_status status;

    for (int d = 0; d < chain->ndims; d++)
        ruled.span[d] = hpfi_span_between(
            hpfi_rule_kind(array, d, 0) ? -HPFI_FAR : array->map->dim[d].lo,
            hpfi_rule_kind(array, d, 1) ? HPFI_FAR : hpfi_dim_hi(&array->map->dim[d]));
    HPFI_TRY(HPFI_PUSH(&harmless, &ruled));
    for (int l = 0; l < chain->loops; l++) {
        const hpfi_declaration *shape = hpfi_chain_shape(chain, l);
        for (int u = 0; u < shape->uses; u++)
            if (shape->array[u] == array && !shape->use[u].anywhere)
                HPFI_TRY(hpfi_declaration_touched(shape, u, array->group->rank, &harmless));
    }
    HPFI_TRY(hpfi_region_subtract(required, chain->ndims, &harmless));
done:
    hpfi_vector_free(&harmless);
    return status;
}

static bool has_room(const hpf_array *array, const hpfi_cells *touched, hpf_width wanted[])
{
    const hpfi_cells owned = hpfi_owned_cells(array->map, array->group->rank);
    const hpfi_cells stored = hpfi_stored_cells(array, array->group->rank);
    bool room = true;

    for (int d = 0; d < array->map->ndims; d++) {
        const hpfi_span span = touched->span[d];
        wanted[d].lo = hpfi_max(wanted[d].lo, owned.span[d].first - span.first);
        wanted[d].hi = hpfi_max(wanted[d].hi, hpfi_span_last(span) - hpfi_span_last(owned.span[d]));
        room &= hpfi_span_inside(span, stored.span[d]);
    }
    return room;
}

hpf_status hpfi_redundant_work_shortfall(const hpfi_chain *chain, int steps,
                                         hpfi_shortfall *shortfall)
{
    hpfi_redundant_work rim;
    hpf_status status;

    *shortfall = (hpfi_shortfall){0};
    HPFI_TRY(hpfi_redundant_work_init(&rim, chain, steps, chain->loop->loop->group->rank));
    for (int a = 0; a < chain->arrays; a++) {
        const hpf_array *array = chain->array[a].array;
        if (hpfi_cells_are_empty(&rim.touched[a], chain->ndims))
            continue;
        if (!has_room(array, &rim.touched[a], shortfall->wanted))
            shortfall->shallow = a + 1;
        HPFI_TRY(keep_unruled(chain, array, &rim.required[a]));
        if (rim.required[a].count > 0)
            shortfall->unruled = a + 1;
    }
done:
    hpfi_redundant_work_free(&rim);
    return status;
}
