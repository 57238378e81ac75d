/* Halo regions, and taking from them what the records say is up to date. */
#include "loop/halo/valid.h"

#include "array/view.h"
#include "base/key.h"
#include "loop/boundary/fill.h"
#include "loop/boundary/fold.h"

/* Whether two parts are within a shadow of one another, directly or around the bounds. The source
 * of a boundary cell is no farther from its holder than that cell is. */
static bool are_near(const hpf_array *array, int d, int a, int b)
{
    const hpfi_dim *dim = &array->map->dim[d];
    const hpf_width shadow = array->options.shadow[d];
    const int low = a < b ? a : b, high = a < b ? b : a;

    if (a == b || shadow.lo == HPF_FULL_SHADOW || shadow.hi == HPF_FULL_SHADOW)
        return true;
    if (shadow.lo == 0 && shadow.hi == 0)
        return false;
    const hpf_index between = hpfi_dim_first(dim, high) - hpfi_dim_first(dim, low + 1);
    const hpf_index around = dim->extent - hpfi_dim_first(dim, high + 1) + hpfi_dim_first(dim, low);
    return hpfi_min(between, around) <= hpfi_max(shadow.lo, shadow.hi);
}

/* How many parts in a row are near this rank's, going round in one direction; at most `most`. */
static int count_near(const hpf_array *array, int d, int direction, int most)
{
    const hpf_index parts = array->map->dim[d].parts;
    const int own = array->place.part[d];
    int count = 0;

    while (count < most &&
           are_near(array, d, (int)((parts + own + direction * (count + 1)) % parts), own))
        count++;
    return count;
}

/* The near parts form an arc of the ring of parts. Where it wraps, its end is listed first. */
static hpf_status add_neighbours(const hpf_array *array, hpfi_place place, int d,
                                 hpfi_vector *ranks)
{
    if (d < 0) {
        const int rank = hpfi_map_rank(array->map, &place);
        return rank == array->group->rank ? HPF_SUCCESS : HPFI_PUSH(ranks, &rank);
    }
    const int parts = array->map->dim[d].parts, own = array->place.part[d];
    const int above = count_near(array, d, 1, parts - 1);
    const int below = count_near(array, d, -1, parts - 1 - above);
    const int count = below + 1 + above, first = own - below + (own < below ? parts : 0);
    const int wrapped = (int)hpfi_max(count - (parts - first), 0);
    for (int i = 0; i < count; i++) {
        place.part[d] = i < wrapped ? i : first + i - wrapped;
        HPFI_PASS(add_neighbours(array, place, d - 1, ranks));
    }
    return HPF_SUCCESS;
}

static hpf_status list_ranks(const hpf_array *array, hpfi_halo_region *halo)
{
    hpfi_vector ranks = {0};
    hpf_status status = HPFI_PUSH(&ranks, &array->group->rank);

    if (status == HPF_SUCCESS && array->place.holds)
        status = add_neighbours(array, array->place, array->map->ndims - 1, &ranks);
    if (status == HPF_SUCCESS && array->place.holds)
        status = hpfi_fold_add_partners(array, &ranks);
    halo->rank = ranks.items;
    halo->ranks = (int)ranks.count;
    return status;
}

static void keep_stored(const hpf_array *array, int rank, hpfi_vector *region)
{
    const hpfi_cells stored = hpfi_stored_cells(array, rank);
    hpfi_cells *box = region->items;
    size_t kept = 0;

    for (size_t i = 0; i < region->count; i++)
        if (hpfi_cells_clip(&box[i], array->map->ndims, &stored))
            box[kept++] = box[i];
    region->count = kept;
}

hpf_status hpfi_halo_region_create(const hpf_array *array, uint64_t fingerprint,
                                   hpfi_cell_source *source, void *argument,
                                   hpfi_halo_region **halo)
{
    const hpf_array *owner = hpfi_storage_owner(array);
    hpfi_halo_region *made = NULL;
    hpf_status status;

    if (array->parent)
        fingerprint = hpfi_hash_word(fingerprint, array->section->fingerprint);
    HPFI_TRY(HPFI_ALLOC(made, 1));
    *made = (hpfi_halo_region){.references = 1, .fingerprint = fingerprint};
    HPFI_TRY(list_ranks(owner, made));
    HPFI_TRY(HPFI_ALLOC(made->cells, made->ranks));
    for (int i = 0; i < made->ranks; i++) {
        HPFI_TRY(source(array, made->rank[i], argument, &made->cells[i]));
        keep_stored(array, made->rank[i], &made->cells[i]);
        hpfi_cells *box = made->cells[i].items;
        for (size_t b = 0; array->parent && b < made->cells[i].count; b++)
            box[b] = hpfi_view_cells_in_parent(array, made->rank[i], &box[b]);
    }
done:
    if (status != HPF_SUCCESS)
        hpfi_halo_region_release(&made);
    *halo = made;
    return status;
}

/* The cells of a rank that stay valid until the array is stored to. */
static hpfi_cells lasting_cells(const hpf_array *array, int rank)
{
    hpfi_cells cells = hpfi_stored_cells(array, rank);

    if (!hpfi_boundary_is_volatile(array, &cells))
        return cells;
    for (int d = 0; d < array->map->ndims; d++) {
        const hpfi_dim *dim = &array->map->dim[d];
        cells.span[d] = hpfi_span_clip(
            cells.span[d], hpfi_is_physical_boundary(array, d, 0) ? dim->lo : -HPFI_FAR,
            hpfi_is_physical_boundary(array, d, 1) ? hpfi_dim_hi(dim) : HPFI_FAR);
    }
    return cells;
}

bool hpfi_trust_believes(hpfi_trust trust, const hpfi_fresh_record *record)
{
    if (trust == HPFI_TRUST_ALL)
        return true;
    if (trust == HPFI_TRUST_NOTHING || record->doubted)
        return false;
    return trust == HPFI_TRUST_CERTAIN || (record->halo && record->halo->computed);
}

hpf_status hpfi_subtract_valid(hpf_array *array, int position, hpfi_trust trust,
                               hpfi_vector *region)
{
    const hpfi_fresh *fresh = hpfi_fresh_of(array);

    /* Only a check asks about a view. It cannot use the parent's records, so it passes all. */
    if (array->parent)
        region->count = 0;
    for (int r = 0; r < fresh->count && region->count > 0; r++) {
        const hpfi_halo_region *halo = fresh->record[r].halo;
        if (!halo || !hpfi_trust_believes(trust, &fresh->record[r]))
            continue;
        const hpfi_cells lasting = lasting_cells(array, halo->rank[position]);
        HPFI_FOR_CELLS(box, &halo->cells[position]) {
            hpfi_cells hole = *box;
            if (hpfi_cells_clip(&hole, array->map->ndims, &lasting))
                HPFI_PASS(hpfi_cells_subtract(region, array->map->ndims, &hole));
        }
    }
    return HPF_SUCCESS;
}

/* A reflect's piece has one evenly spaced line per dimension. */
static hpfi_cells cells_of(const hpfi_piece *piece, const hpfi_cells *owned)
{
    hpfi_cells cells = {0};

    for (int l = 0; l < piece->lines; l++) {
        const hpfi_line_side *along = &piece->line[l].side[HPFI_TO];
        cells.span[along->dim] =
            (hpfi_span){owned->span[along->dim].first + piece->origin[HPFI_TO][along->dim],
                        piece->line[l].count, along->step};
    }
    return cells;
}

hpf_status hpfi_subtract_reflected(hpf_array *array, int receiver, int sender, hpfi_vector *region)
{
    return hpfi_subtract_trusted_reflects(array, HPFI_TRUST_ALL, receiver, sender, region);
}

hpf_status hpfi_subtract_trusted_reflects(hpf_array *array, hpfi_trust trust, int receiver,
                                          int sender, hpfi_vector *region)
{
    const hpfi_fresh *fresh = hpfi_fresh_of(array);
    const bool receiving = receiver == array->group->rank;

    for (int r = 0; r < fresh->count && !array->parent; r++) {
        const hpfi_schedule *reflect = fresh->record[r].reflect;
        if (!reflect || !hpfi_trust_believes(trust, &fresh->record[r]))
            continue;
        const hpf_array *view = fresh->record[r].view;
        const hpfi_cells owned = hpfi_owned_cells(reflect->side[HPFI_TO].map, receiver);
        const hpfi_vector *pieces = &reflect->side[receiving ? HPFI_TO : HPFI_FROM].pieces;
        for (size_t i = 0; i < pieces->count && region->count > 0; i++) {
            const hpfi_piece *piece = (const hpfi_piece *)pieces->items + i;
            if (piece->peer != (receiving ? sender : receiver))
                continue;
            hpfi_cells hole = cells_of(piece, &owned);
            if (view && piece->shadow_of_empty && !view->options.shadow_when_empty)
                continue;
            if (view)
                hole = hpfi_view_cells_in_parent(view, receiver, &hole);
            HPFI_PASS(hpfi_cells_subtract(region, array->map->ndims, &hole));
        }
    }
    return HPF_SUCCESS;
}
