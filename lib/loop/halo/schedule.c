/* Pairing the stale cells of each rank with their owners. */
#include "loop/halo/schedule.h"

#include "base/key.h"
#include "loop/boundary/fold.h"
#include "plan/runtime.h"

/* One sender and one receiver, of which this rank is the one on `side`. */
typedef struct {
    hpf_array *array;
    hpfi_schedule *schedule;
    hpfi_trust trust;
    hpfi_endpoint side;
    int rank[2];
    hpfi_cells owned[2];
    hpfi_cells originals; /* the sender's */
    /* Beyond a fold, the dimension that it reverses and its pivot; elsewhere -1 and 0. */
    int reversed;
    hpf_index pivot;
    /* The sender's coordinate less the receiver's; in the reversed dimension, their sum. */
    hpf_index to_source[HPF_MAX_DIMS];
    hpfi_vector remains;
} pairing;

static hpf_status add_pieces(pairing *p, const hpfi_cells *cells)
{
    const int ndims = p->array->map->ndims;
    hpfi_line lines[HPF_MAX_DIMS];
    hpfi_piece piece = {
        .peer = p->rank[hpfi_other_endpoint(p->side)], .lines = ndims, .line = lines};

    p->remains.count = 0;
    HPFI_PASS(HPFI_PUSH(&p->remains, cells));
    HPFI_PASS(hpfi_subtract_trusted_reflects(p->array, p->trust, p->rank[HPFI_TO],
                                             p->rank[HPFI_FROM], &p->remains));
    HPFI_FOR_CELLS(box, &p->remains) {
        for (int d = 0; d < ndims; d++) {
            const hpfi_span span = box->span[d];
            const hpf_index sign = d == p->reversed ? -1 : 1;
            piece.origin[HPFI_TO][d] = span.first - p->owned[HPFI_TO].span[d].first;
            piece.origin[HPFI_FROM][d] =
                sign * span.first + p->to_source[d] - p->owned[HPFI_FROM].span[d].first;
            lines[d] = (hpfi_line){.count = span.count,
                                   .side = {[HPFI_TO] = {.dim = d, .step = span.step},
                                            [HPFI_FROM] = {.dim = d, .step = sign * span.step}}};
        }
        HPFI_PASS(hpfi_schedule_add(p->schedule, p->side, &piece));
    }
    return HPF_SUCCESS;
}

static hpf_status split(pairing *p, const hpfi_cells *box, int d);

/* Go on with those of the cells `among` whose sources, at that distance and then through any fold,
 * the sender has. */
static hpf_status take(pairing *p, hpfi_cells box, int d, hpf_bounds among, hpf_index to_source)
{
    const hpfi_span held = p->originals.span[d];
    hpf_bounds served = {held.first - to_source, hpfi_span_last(held) - to_source};

    if (d == p->reversed) {
        to_source = p->pivot - to_source;
        served = (hpf_bounds){to_source - hpfi_span_last(held), to_source - held.first};
    }
    box.span[d] =
        hpfi_span_clip(box.span[d], hpfi_max(among.lo, served.lo), hpfi_min(among.hi, served.hi));
    p->to_source[d] = to_source;
    return box.span[d].count > 0 ? split(p, &box, d - 1) : HPF_SUCCESS;
}

/* The same for one layer beyond a physical boundary. */
static hpf_status take_layer(pairing *p, const hpfi_cells *box, int d, hpf_index index)
{
    for (int component = 0; component < hpfi_component_count(p->array, d); component++) {
        hpfi_cells cells = *box;
        if (hpfi_clip_to_component(p->array, d, component, &cells))
            HPFI_PASS(take(p, cells, d, (hpf_bounds){index, index},
                           hpfi_layer_at(p->array, d, component, index).source - index));
    }
    return HPF_SUCCESS;
}

static hpf_status split(pairing *p, const hpfi_cells *box, int d)
{
    if (d < 0)
        return add_pieces(p, box);
    const hpfi_dim *dim = &p->array->map->dim[d];
    const hpf_bounds all = {box->span[d].first, hpfi_span_last(box->span[d])};

    if (!dim->contiguous)
        return take(p, *box, d, all, 0);
    if (hpfi_is_periodic(p->array, d)) {
        /* The first index whose source lies within the bounds as it is. */
        const hpf_index lo = d == p->reversed ? p->pivot - hpfi_dim_hi(dim) : dim->lo;
        for (hpf_index shift = hpfi_floor_div(all.lo - lo, dim->extent) * dim->extent;
             lo + shift <= all.hi; shift += dim->extent)
            HPFI_PASS(take(p, *box, d, all, -shift));
        return HPF_SUCCESS;
    }
    for (int side = 0; side < 2 && p->trust != HPFI_TRUST_COMPUTED; side++) {
        const hpf_index first = side ? hpfi_max(all.lo, dim->lo + dim->extent) : all.lo;
        const hpf_index last = side ? all.hi : hpfi_min(all.hi, dim->lo - 1);
        for (hpf_index beyond = first;
             hpfi_is_physical_boundary(p->array, d, side) && beyond <= last; beyond++)
            HPFI_PASS(take_layer(p, box, d, beyond));
    }
    return take(p, *box, d, all, 0);
}

/* The cells beyond each fold by themselves, and then the rest. */
static hpf_status split_at_folds(pairing *p, hpfi_cells box)
{
    const hpfi_map *map = p->array->map;

    for (int d = 0; d < map->ndims; d++)
        for (int side = 0; side < 2; side++) {
            if (!hpfi_is_fold(p->array, d, side))
                continue;
            hpfi_cells folded = box;
            folded.span[d] = hpfi_span_beyond(&map->dim[d], side, box.span[d]);
            p->reversed = p->array->rules->rule[d][side].fold_dim;
            p->pivot = hpfi_fold_pivot(p->array, d, side);
            if (folded.span[d].count > 0)
                HPFI_PASS(split(p, &folded, map->ndims - 1));
            box.span[d] = side ? hpfi_span_clip(box.span[d], -HPFI_FAR, hpfi_dim_hi(&map->dim[d]))
                               : hpfi_span_clip(box.span[d], map->dim[d].lo, HPFI_FAR);
            if (box.span[d].count == 0)
                return HPF_SUCCESS;
        }
    p->reversed = -1;
    p->pivot = 0;
    return split(p, &box, map->ndims - 1);
}

static hpf_status pair(pairing *p, hpfi_endpoint side, int peer, const hpfi_vector *stale)
{
    p->side = side;
    p->rank[side] = p->array->group->rank;
    p->rank[hpfi_other_endpoint(side)] = peer;
    for (int end = 0; end < 2; end++)
        p->owned[end] = hpfi_owned_cells(p->array->map, p->rank[end]);
    p->originals = hpfi_original_cells(p->array, p->rank[HPFI_FROM]);
    HPFI_FOR_CELLS(box, stale)
        HPFI_PASS(split_at_folds(p, *box));
    return HPF_SUCCESS;
}

typedef struct {
    hpf_array *array;
    const hpfi_halo_region *wanted;
    hpfi_trust trust;
    hpfi_vector *stale; /* for each of its ranks: what is wanted, less what loops have fetched */
} fetch;

static hpf_status build(hpfi_schedule *schedule, const void *argument)
{
    const fetch *f = argument;
    const hpfi_halo_region *wanted = f->wanted;
    pairing p = {.array = f->array, .schedule = schedule, .trust = f->trust};
    hpf_status status = HPF_SUCCESS;

    schedule->fingerprint = f->array->map->hash; /* the key differs between ranks */
    schedule->side[HPFI_TO].in_shadow = true;
    schedule->side[HPFI_FROM].repeats = true;
    for (int i = 0; i < wanted->ranks; i++) {
        HPFI_TRY(pair(&p, HPFI_FROM, wanted->rank[i], &f->stale[i]));
        for (int sender = 0; i == 0 && sender < wanted->ranks; sender++)
            HPFI_TRY(pair(&p, HPFI_TO, wanted->rank[sender], &f->stale[0]));
    }
done:
    hpfi_vector_free(&p.remains);
    return status;
}

/* All that build() depends on, and nothing that names the array or the loop: so arrays of one
 * mapping share the schedule for the same cells. It must hold whatever split() asks of a rule. */
static void add_to_key(const fetch *f, hpfi_key *key)
{
    const hpfi_fresh *fresh = hpfi_fresh_of(f->array);
    const int ndims = f->array->map->ndims;

    hpfi_key_add_text(key, "fetch");
    hpfi_key_add(key, f->trust == HPFI_TRUST_COMPUTED);
    for (int d = 0; d < ndims; d++)
        for (int side = 0; side < 2; side++) {
            hpfi_key_add(key, hpfi_rule_kind(f->array, d, side));
            if (!hpfi_is_fold(f->array, d, side))
                continue;
            hpfi_key_add(key, f->array->rules->rule[d][side].fold_dim);
            hpfi_key_add(key, hpfi_fold_pivot(f->array, d, side));
        }
    hpfi_key_add(key, (int64_t)hpfi_components_hash(f->array));
    hpfi_key_add(key, f->wanted->ranks);
    for (int i = 0; i < f->wanted->ranks; i++) {
        hpfi_key_add(key, f->wanted->rank[i]);
        hpfi_key_add(key, (int64_t)f->stale[i].count);
        HPFI_FOR_CELLS(box, &f->stale[i])
            hpfi_key_add_bytes(key, box->span, (size_t)ndims * sizeof *box->span);
    }
    for (const hpfi_fresh_record *r = fresh->record; r < fresh->record + fresh->count; r++)
        if (r->reflect && hpfi_trust_believes(f->trust, r))
            hpfi_key_add(key, (int64_t)r->fingerprint);
}

hpf_status hpfi_fetch_schedule(hpf_array *array, const hpfi_halo_region *wanted, hpfi_trust trust,
                               hpfi_schedule **schedule)
{
    hpfi_schedule_cache *cache = &hpfi_runtime_of(array)->schedules, uncounted;
    fetch f = {array, wanted, trust, NULL};
    bool any = false;
    hpf_status status;
    hpfi_key key;

    *schedule = NULL;
    hpfi_key_init(&key);
    HPFI_TRY(HPFI_ALLOC(f.stale, wanted->ranks));
    for (int i = 0; i < wanted->ranks; i++) {
        HPFI_TRY(hpfi_region_add_all(&f.stale[i], &wanted->cells[i]));
        HPFI_TRY(hpfi_subtract_valid(array, i, trust, &f.stale[i]));
        any |= f.stale[i].count > 0;
    }
    /* An empty schedule, or one that only checks, is neither kept nor counted. */
    if (!any || trust == HPFI_TRUST_COMPUTED) {
        hpfi_schedule_cache_init(&uncounted, cache->rank, 0);
        cache = &uncounted;
    }
    add_to_key(&f, &key);
    status = hpfi_schedule_cached(cache, array->map, array->map, &key, build, &f, schedule);
done:
    for (int i = 0; f.stale && i < wanted->ranks; i++)
        hpfi_vector_free(&f.stale[i]);
    free(f.stale);
    hpfi_key_free(&key);
    return status;
}
