/* Finding the interior of each loop instance of a pass.
 *
 * The interiors of all instances run before any wedge or exchange. That changes no result if an
 * interior stores to no cell that an exchange or an earlier wedge reads or stores to, and reads no
 * cell that they store to. All that deferred work lies in slabs at the sides of the rank's part, so
 * it is enough to know how deep each array's slabs are. Depths are indices that grow inward: on an
 * upper side they are negated. */
#include "sequence/interior.h"

/* The deepest cells of an array that deferred work reads, and stores to, on one side. */
typedef struct {
    hpf_index read, stored;
} front;

typedef struct {
    front side[HPF_MAX_DIMS][2];
} array_fronts;

static const hpf_index NONE = -HPFI_FAR;

static hpf_bounds inward(int side, hpfi_span span)
{
    return side ? (hpf_bounds){-hpfi_span_last(span), -span.first}
                : (hpf_bounds){span.first, hpfi_span_last(span)};
}

/* Whether exchanges bring cells to this side of a part, or take them from it. */
static bool exchanges_at(const hpfi_chain *chain, const hpfi_chain_array *entry,
                         const hpfi_place *place, int d, int side)
{
    const hpf_array *array = entry->array;
    const int dim = entry->dim[d], part = place->part[dim];

    if (side ? part < array->map->dim[dim].parts - 1 : part > 0)
        return true;
    if (hpfi_is_periodic(array, dim))
        return !(chain->wrapped >> d & 1);
    return !hpfi_rule_keeps_to_line(array, dim, side);
}

/* The deepest element from which the cells beyond a physical boundary are made. */
static hpf_index deepest_source(const hpfi_chain_array *entry, int d, int side)
{
    const hpf_array *array = entry->array;
    const hpfi_dim *dim = &array->map->dim[entry->dim[d]];

    if (entry->halo[d] == 0 || !hpfi_is_physical_boundary(array, entry->dim[d], side))
        return NONE;
    return inward(side, (hpfi_span){dim->lo, dim->extent, 1}).lo +
           hpfi_max(entry->halo[d], array->rules->rule[entry->dim[d]][side].depth);
}

/* Exchanges store to the shadow, and read the elements that other ranks' shadows stand for. */
static array_fronts fronts_of_exchanges(const hpfi_chain *chain, const hpfi_chain_array *entry,
                                        int rank)
{
    const hpfi_map *map = entry->array->map;
    const hpfi_place place = hpfi_map_place(map, rank);
    const hpfi_cells owned = hpfi_owned_cells(map, rank);
    array_fronts fronts;

    for (int d = 0; d < chain->ndims; d++)
        for (int side = 0; side < 2; side++) {
            fronts.side[d][side] = (front){NONE, NONE};
            if (!entry->shifted || !exchanges_at(chain, entry, &place, d, side))
                continue;
            const hpf_index shadow = inward(side, owned.span[entry->dim[d]]).lo - 1;
            fronts.side[d][side] =
                (front){hpfi_max(shadow + entry->halo[d], deepest_source(entry, d, side)), shadow};
        }
    return fronts;
}

/* The first iteration from a side that is clear of all deferred work, or NONE. */
static hpf_index first_clear(const hpfi_chain *chain, const hpfi_declaration *loop,
                             const array_fronts fronts[], int d, int side)
{
    hpf_index first = NONE;

    for (int u = 0; u < loop->uses; u++) {
        const front f = fronts[hpfi_chain_find(chain, loop->array[u])].side[d][side];
        const hpf_index taken =
            loop->use[u].access == HPF_READ ? f.stored : hpfi_max(f.read, f.stored);
        if (taken != NONE && loop->use[u].shifts)
            first = hpfi_max(first, taken + 1 - inward(side, loop->use[u].reach.span[d]).lo);
    }
    /* A wedge at a physical boundary fills its cells, from sources that must be unchanged. */
    for (int u = 0; first != NONE && u < loop->uses; u++) {
        const hpf_index source =
            deepest_source(&chain->array[hpfi_chain_find(chain, loop->array[u])], d, side);
        if (source != NONE && loop->use[u].access != HPF_READ)
            first = hpfi_max(first, source + 1 - inward(side, loop->use[u].reach.span[d]).lo);
    }
    return first;
}

/* Tiles fill the cells beyond a physical boundary, so the wedge from the opposite side must stay
 * clear of their sources. And a whole dimension cannot be cut into an interior and a wedge. */
static bool is_usable(const hpfi_chain *chain, const hpfi_declaration *loop,
                      const hpfi_interior *interior, int d)
{
    const hpfi_span limit = interior->limit.span[d];

    if (limit.count == 0 || (loop->whole[d] && !hpfi_span_inside(interior->share.span[d], limit)))
        return false;
    for (int u = 0; u < loop->uses; u++) {
        const hpfi_chain_array *entry = &chain->array[hpfi_chain_find(chain, loop->array[u])];
        for (int side = 0; side < 2 && loop->use[u].shifts; side++) {
            const hpf_index source = deepest_source(entry, d, side);
            if (source != NONE && inward(side, limit).hi < source + hpfi_chain_reach(chain, d))
                return false;
        }
    }
    return true;
}

/* Record the iterations from a side up to `last` as deferred. */
static void defer(const hpfi_chain *chain, const hpfi_declaration *loop, array_fronts fronts[],
                  int d, int side, hpf_index last)
{
    for (int u = 0; u < loop->uses; u++) {
        if (!loop->use[u].shifts)
            continue;
        const int a = hpfi_chain_find(chain, loop->array[u]);
        const hpf_index deepest = last + inward(side, loop->use[u].reach.span[d]).hi;
        front *f = &fronts[a].side[d][side];
        if (loop->use[u].access != HPF_WRITE)
            f->read =
                hpfi_max(f->read, hpfi_max(deepest, deepest_source(&chain->array[a], d, side)));
        if (loop->use[u].access != HPF_READ)
            f->stored = hpfi_max(f->stored, deepest);
    }
}

/* Once an instance has no `usable` interior, no later one has. Returns whether this one has. */
static bool find_interior(const hpfi_chain *chain, const hpfi_declaration *loop, int rank,
                          bool usable, array_fronts fronts[], hpfi_interior *interior)
{
    const hpfi_cells owned = hpfi_owned_cells(loop->home, rank);
    hpfi_cells plain;

    hpfi_declaration_share(loop, rank, &plain, &interior->share);
    interior->box = interior->limit = interior->share;
    if (hpfi_cells_are_empty(&interior->share, chain->ndims))
        return usable;
    for (int d = 0; d < chain->ndims; d++) {
        const hpf_index unit = hpfi_cut_unit(chain, d), start = owned.span[d].first;
        hpf_index lo = first_clear(chain, loop, fronts, d, 0);
        hpf_index hi = -first_clear(chain, loop, fronts, d, 1);
        lo += lo == NONE ? 0 : hpfi_modulo(start - lo, unit);
        hi -= hi == -NONE ? 0 : hpfi_modulo(hi + 1 - start, unit);
        interior->limit.span[d] = hpfi_span_between(lo, hi);
        usable = usable && is_usable(chain, loop, interior, d);
    }
    if (!usable || !hpfi_cells_clip(&interior->box, chain->ndims, &interior->limit))
        interior->box.span[0].count = 0;
    for (int d = 0; usable && d < chain->ndims; d++)
        for (int side = 0; side < 2; side++) {
            const hpf_bounds share = inward(side, interior->share.span[d]);
            const hpf_index first = inward(side, interior->limit.span[d]).lo;
            if (share.lo < first)
                defer(chain, loop, fronts, d, side, hpfi_min(first - 1, share.hi));
        }
    return usable;
}

hpf_status hpfi_find_interiors(const hpfi_chain *chain, int steps, int rank,
                               hpfi_interior **interiors)
{
    array_fronts *fronts = NULL;
    bool usable = true;
    hpf_status status;

    HPFI_TRY(HPFI_ALLOC(*interiors, steps * chain->loops));
    HPFI_TRY(HPFI_ALLOC(fronts, chain->arrays));
    for (int a = 0; a < chain->arrays; a++)
        fronts[a] = fronts_of_exchanges(chain, &chain->array[a], rank);
    for (int n = 0; n < steps * chain->loops; n++)
        usable = find_interior(chain, hpfi_chain_declaration(chain, n), rank, usable, fronts,
                               &(*interiors)[n]);
done:
    free(fronts);
    return status;
}

int hpfi_wedge_boxes(const hpfi_chain *chain, const hpfi_interior *interior,
                     hpfi_cells boxes[HPFI_WEDGE_BOXES])
{
    hpfi_cells rest = interior->share;
    int count = 0;

    if (hpfi_cells_are_empty(&interior->box, chain->ndims)) {
        boxes[0] = rest;
        return !hpfi_cells_are_empty(&rest, chain->ndims);
    }
    for (int position = chain->ndims; position-- > 0;) {
        const int d = chain->by_speed[position];
        const hpfi_span inner = interior->box.span[d];
        const hpfi_span end[2] = {
            hpfi_span_clip(rest.span[d], rest.span[d].first, inner.first - 1),
            hpfi_span_clip(rest.span[d], hpfi_span_last(inner) + 1, hpfi_span_last(rest.span[d]))};
        for (int side = 0; side < 2; side++) {
            rest.span[d] = end[side];
            if (end[side].count > 0)
                boxes[count++] = rest;
        }
        rest.span[d] = inner;
    }
    return count;
}
