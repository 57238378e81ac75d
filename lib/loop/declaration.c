/* Checks a loop's declaration, and works out the iterations and cells of any rank. */
#include "loop/declaration.h"

#include "loop/colours.h"
#include "loop/ordered/dependences.h"
#include "loop/reduction.h"
#include "loop/subscripts.h"

#include <inttypes.h>
#include <string.h>

static int count_uses(const hpf_loop *loop)
{
    int uses = 0;

    while (uses < HPF_MAX_USES && loop->use[uses].array)
        uses++;
    return uses;
}

const hpfi_map *hpfi_default_home(const hpf_loop *loop)
{
    for (int u = 0; u < HPF_MAX_USES && loop->use[u].array; u++)
        if (loop->use[u].access != HPF_READ)
            return loop->use[u].array->map;
    return loop->use[0].array ? loop->use[0].array->map : NULL;
}

static int64_t any_of(const int64_t words[], size_t bytes)
{
    int64_t any = 0;

    for (size_t i = 0; i < bytes / sizeof *words; i++)
        any |= words[i];
    return any;
}

void hpfi_loop_add_to_key(const hpf_loop *loop, const hpfi_map *home, hpfi_key *key)
{
    int64_t reserved = any_of(loop->reserved, sizeof loop->reserved);
    int64_t flags = loop->margin | !loop->section << 1 | loop->reproducible << 2 |
                    !loop->back << 3 | loop->takes_steps << 4;
    int64_t order = 0;

    hpfi_key_add(key, (int64_t)home->hash);
    for (int d = 0; d < home->ndims; d++) {
        flags =
            flags << 3 | loop->unbound[d] << 2 | loop->whole[d] << 1 | home->dim[d].takes_shadow;
        order = order << 8 | (uint8_t)loop->order[d];
        hpfi_key_add(key, loop->expand[d].lo);
        hpfi_key_add(key, loop->expand[d].hi);
    }
    hpfi_key_add(key, flags);
    hpfi_key_add(key, order << 1 | !loop->colours);
    if (loop->colours)
        hpfi_key_add_bytes(key, loop->colours, strnlen(loop->colours, HPFI_LONGEST_OFFSETS + 1));
    if (loop->section)
        hpfi_key_add_bytes(key, loop->section, (size_t)home->ndims * sizeof *loop->section);
    for (const hpf_use *use = loop->use; use < loop->use + HPF_MAX_USES; use++) {
        /* An array after the end of the list is an error, which the key must not hide. */
        if (!use->array)
            continue;
        hpfi_key_add(key, use->array->serial);
        hpfi_key_add(key, use->array->generation);
        hpfi_key_add(key, (int64_t)use->access << 8 | (use - loop->use) << 1 | !use->offsets);
        if (use->offsets)
            hpfi_key_add_bytes(key, use->offsets, strnlen(use->offsets, HPFI_LONGEST_OFFSETS + 1));
        reserved |= any_of(use->reserved, sizeof use->reserved);
    }
    reserved |= hpfi_totals_add_to_key(loop->reduction, key);
    hpfi_key_add(key, reserved);
}

static hpf_status take_dimension(hpfi_declaration *declaration, const hpf_loop *loop, int d)
{
    const hpf_width expand = loop->expand[d];

    declaration->by_speed[d] = d;
    declaration->section[d] = hpfi_span_ascending(declaration->section[d]);
    declaration->expand[d] = expand;
    declaration->unbound[d] = loop->unbound[d];
    declaration->whole[d] = loop->whole[d];
    declaration->order[d] = loop->order[d];
    declaration->ordered |= loop->order[d] != 0;
    if (loop->order[d] < HPF_DESCENDING || loop->order[d] > HPF_ASCENDING)
        return HPFI_FAIL(HPF_ERR_ARG, "the order of the %s dimension is %d, and not 1, -1 or 0",
                         hpfi_ordinal(d), loop->order[d]);
    if (expand.lo == 0 && expand.hi == 0)
        return HPF_SUCCESS;
    if (!hpfi_within_limit(expand.lo) || !hpfi_within_limit(expand.hi))
        return HPFI_FAIL(HPF_ERR_LIMIT, "the expansion in the %s dimension exceeds 2^60",
                         hpfi_ordinal(d));
    if (!declaration->home->dim[d].takes_shadow)
        return HPFI_FAIL(HPF_ERR_ARG, "the %s dimension is CYCLIC or INDIRECT, so cannot expand",
                         hpfi_ordinal(d));
    if (declaration->section[d].step != 1)
        return HPFI_FAIL(HPF_ERR_ARG,
                         "the section has step %" PRId64 " in the %s dimension, so cannot expand",
                         declaration->section[d].step, hpfi_ordinal(d));
    return HPF_SUCCESS;
}

/* The nest follows the storage order of the first array that shows one. */
static void find_nest_order(hpfi_declaration *declaration)
{
    for (int u = 0; u < declaration->uses; u++) {
        const hpf_array *array = declaration->array[u];
        if (array->map->ndims < hpfi_min(declaration->ndims, 2) ||
            (declaration->use[u].anywhere && array->map->ndims != declaration->ndims))
            continue;
        for (int d = 0; array->options.order != HPF_FIRST_FASTEST && d < declaration->ndims; d++)
            declaration->by_speed[d] = declaration->ndims - 1 - d;
        return;
    }
}

hpf_status hpfi_declaration_init(hpfi_declaration *declaration, const hpf_loop *loop,
                                 const hpfi_map *home)
{
    const int uses = count_uses(loop);

    *declaration = (hpfi_declaration){.home = hpfi_map_retain(home),
                                      .ndims = home->ndims,
                                      .margin = loop->margin,
                                      .takes_steps = loop->takes_steps,
                                      .returns = loop->back};
    HPFI_PASS(HPFI_CHECK_RESERVED(loop, "the loop"));
    HPFI_PASS(hpfi_map_section(home, loop->section, "the home", declaration->section));
    for (int d = 0; d < declaration->ndims; d++)
        HPFI_PASS(take_dimension(declaration, loop, d));
    for (int u = uses; u < HPF_MAX_USES; u++)
        if (loop->use[u].array)
            return HPFI_FAIL(HPF_ERR_ARG, "use %d has no array, though a later one has", uses);
    for (int u = 0; u < uses; u++) {
        declaration->array[declaration->uses++] = loop->use[u].array;
        HPFI_PASS(hpfi_use_init(&declaration->use[u], &loop->use[u], declaration->ndims));
        if (declaration->use[u].scratch && !declaration->ordered)
            return HPFI_FAIL(HPF_ERR_ARG, "%s is scratch, which needs a loop with an order",
                             declaration->array[u]->label);
    }
    find_nest_order(declaration);
    if (declaration->returns && !declaration->ordered)
        return HPFI_FAIL(HPF_ERR_ARG, "the loop has a kernel for the way back, but no order");
    HPFI_PASS(hpfi_subscripts_check(declaration));
    if (!loop->colours)
        return HPF_SUCCESS;
    HPFI_PASS(hpfi_colours_parse(loop->colours, declaration->ndims, &declaration->colouring));
    return hpfi_colours_check(declaration);
}

void hpfi_declaration_free(hpfi_declaration *declaration)
{
    for (int u = 0; u < declaration->uses; u++)
        hpfi_use_free(&declaration->use[u]);
    hpfi_map_release(&declaration->home);
}

bool hpfi_declaration_expands(const hpfi_declaration *declaration)
{
    for (int d = 0; d < declaration->ndims; d++)
        if (declaration->expand[d].lo > 0 || declaration->expand[d].hi > 0)
            return true;
    return false;
}

bool hpfi_use_is_pointwise(const hpfi_declaration *declaration, int use)
{
    for (int d = 0; d < declaration->ndims; d++)
        if (declaration->use[use].reach.span[d].first != 0 ||
            declaration->use[use].reach.span[d].count != 1)
            return false;
    return true;
}

bool hpfi_use_is_first(const hpfi_declaration *declaration, int use)
{
    for (int u = 0; u < use; u++)
        if (declaration->array[u] == declaration->array[use])
            return false;
    return true;
}

/* The coordinates from the first to the last of a part's indices between a section's ends. */
static hpfi_span scattered_share(const hpfi_dim *dim, int part, hpfi_span section)
{
    const hpf_index first = hpfi_dim_first(dim, part);

    if (section.count == 0 || hpfi_dim_count_in(dim, part, section) == 0)
        return (hpfi_span){first, 0, 1};
    return hpfi_span_between(first + hpfi_dim_below(dim, part, section.first),
                             first + hpfi_dim_below(dim, part, hpfi_span_last(section) + 1) - 1);
}

void hpfi_declaration_share(const hpfi_declaration *declaration, int rank, hpfi_cells *plain,
                            hpfi_cells *expanded)
{
    const hpfi_place place = hpfi_map_place(declaration->home, rank);

    *plain = hpfi_owned_cells(declaration->home, rank);
    for (int d = 0; d < declaration->ndims && place.holds; d++) {
        const hpfi_dim *dim = &declaration->home->dim[d];
        const hpfi_span owned = plain->span[d];
        plain->span[d] =
            dim->contiguous
                ? hpfi_span_clip(declaration->section[d], owned.first, hpfi_span_last(owned))
                : scattered_share(dim, place.part[d], declaration->section[d]);
    }
    *expanded = *plain;
    for (int d = 0; d < declaration->ndims && !hpfi_cells_are_empty(plain, declaration->ndims); d++)
        if (declaration->expand[d].lo != 0 || declaration->expand[d].hi != 0)
            expanded->span[d] = hpfi_span_clip(
                declaration->unbound[d] ? hpfi_span_everything() : declaration->section[d],
                plain->span[d].first - declaration->expand[d].lo,
                hpfi_span_last(plain->span[d]) + declaration->expand[d].hi);
}

hpf_status hpfi_declaration_iterations(const hpfi_declaration *declaration, int rank,
                                       hpfi_vector *region)
{
    hpfi_cells share[2];
    hpfi_vector frame = {0};
    hpf_status status;

    hpfi_declaration_share(declaration, rank, &share[0], &share[1]);
    if (!declaration->margin)
        return hpfi_region_add(region, declaration->ndims, &share[1]);
    for (int i = 0; i < 2; i++) {
        frame.count = 0;
        HPFI_TRY(hpfi_region_add(&frame, declaration->ndims, &share[i]));
        HPFI_TRY(hpfi_cells_subtract(&frame, declaration->ndims, &share[1 - i]));
        HPFI_TRY(hpfi_region_add_all(region, &frame));
    }
done:
    hpfi_vector_free(&frame);
    return status;
}

static hpf_status touched_at_offsets(const hpfi_declaration *declaration, int use, int rank,
                                     hpfi_vector *region)
{
    const hpfi_map *map = declaration->array[use]->map;
    const hpfi_place place = hpfi_map_place(declaration->home, rank);
    const hpfi_cells owned = hpfi_owned_cells(map, rank);
    hpfi_vector iterations = {0};
    hpf_status status;

    HPFI_TRY(hpfi_declaration_iterations(declaration, rank, &iterations));
    HPFI_FOR_CELLS(box, &iterations) {
        hpfi_cells cells = *box;
        for (int d = 0; d < declaration->ndims; d++) {
            const hpfi_dim *home = &declaration->home->dim[d];
            const hpf_index local = box->span[d].first - hpfi_dim_first(home, place.part[d]);
            if (!map->dim[d].contiguous)
                cells.span[d] = owned.span[d];
            else if (!home->contiguous)
                cells.span[d] = hpfi_span_between(
                    hpfi_dim_global(home, place.part[d], local),
                    hpfi_dim_global(home, place.part[d], local + box->span[d].count - 1));
        }
        if (hpfi_cells_are_empty(&cells, declaration->ndims))
            continue;
        HPFI_FOR_CELLS(offsets, &declaration->use[use].offsets)
            HPFI_TRY(hpfi_region_add_moved(region, declaration->ndims, &cells, offsets));
    }
done:
    hpfi_vector_free(&iterations);
    return status;
}

hpf_status hpfi_declaration_touched(const hpfi_declaration *declaration, int use, int rank,
                                    hpfi_vector *region)
{
    const hpfi_map *map = declaration->array[use]->map;
    const size_t before = region->count;

    if (hpfi_use_is_private(&declaration->use[use]))
        return HPF_SUCCESS;
    if (!declaration->use[use].subscripted)
        return touched_at_offsets(declaration, use, rank, region);
    HPFI_PASS(hpfi_use_cells_of_rank(declaration, use, rank, region));

    const hpfi_cells owned = hpfi_owned_cells(map, rank);
    for (int d = 0; d < map->ndims; d++) {
        if (map->dim[d].contiguous)
            continue;
        if (owned.span[d].count == 0)
            region->count = before;
        for (size_t i = before; i < region->count; i++)
            ((hpfi_cells *)region->items)[i].span[d] = owned.span[d];
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_declaration_requested(const hpfi_declaration *declaration, int use, int rank,
                                      hpfi_vector *region)
{
    const hpfi_map *map = declaration->array[use]->map;
    size_t kept = region->count;
    hpfi_cells bounds;

    if (hpfi_use_has_flows(declaration, use))
        HPFI_PASS(hpfi_use_old_cells(declaration, use, rank, region));
    else
        HPFI_PASS(hpfi_declaration_touched(declaration, use, rank, region));
    if (!declaration->use[use].wraps)
        return HPF_SUCCESS;
    for (int d = 0; d < map->ndims; d++)
        bounds.span[d] = (hpfi_span){map->dim[d].lo, map->dim[d].extent, 1};
    hpfi_cells *box = region->items;
    for (size_t i = kept; i < region->count; i++)
        if (hpfi_cells_clip(&box[i], map->ndims, &bounds))
            box[kept++] = box[i];
    region->count = kept;
    return HPF_SUCCESS;
}

bool hpfi_declaration_is_plain(const hpfi_declaration *declaration)
{
    for (int u = 0; u < declaration->uses; u++)
        if (declaration->use[u].subscripted || declaration->use[u].wraps ||
            declaration->use[u].copied)
            return false;
    return !declaration->ordered && declaration->colouring.count == 0;
}

uint64_t hpfi_declaration_fingerprint(const hpfi_declaration *declaration, int use)
{
    const size_t ndims = (size_t)declaration->ndims;
    uint64_t hash = hpfi_hash_word(declaration->home->fingerprint, declaration->margin);

    hash = hpfi_hash_bytes(hash, declaration->section, ndims * sizeof *declaration->section);
    hash = hpfi_hash_bytes(hash, declaration->expand, ndims * sizeof *declaration->expand);
    hash = hpfi_hash_bytes(hash, declaration->unbound, ndims * sizeof *declaration->unbound);
    if (hpfi_use_has_flows(declaration, use))
        hash = hpfi_hash_bytes(hpfi_hash_word(hash, (uint64_t)declaration->by_speed[0]),
                               declaration->order, ndims);
    return hpfi_use_hash(&declaration->use[use], declaration->ndims, hash);
}
