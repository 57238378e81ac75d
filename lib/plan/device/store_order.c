/* Sorting the stores of an exchange into waves, by the boxes that they may touch. */
#include "plan/device/store_order.h"

#include "plan/device/device.h"

/* Bounds on the local indices that a part stores to. */
typedef struct {
    hpf_bounds along[HPF_MAX_DIMS];
} target_hull;

static target_hull hull_of(const hpfi_piece *piece)
{
    const hpf_bounds anywhere = {-2 * HPFI_INDEX_LIMIT, 2 * HPFI_INDEX_LIMIT};
    target_hull hull;

    for (int d = 0; d < HPF_MAX_DIMS; d++) {
        const hpf_index origin = piece->origin[HPFI_TO][d];
        hull.along[d] = hpfi_piece_has_points(piece) ? anywhere : (hpf_bounds){origin, origin};
    }
    for (int l = 0; l < piece->lines; l++) {
        const hpfi_line_side *side = &piece->line[l].side[HPFI_TO];
        if (side->starts) {
            hull.along[side->dim] = anywhere;
        } else if (side->step != 0) {
            hpf_bounds *along = &hull.along[side->dim];
            const hpf_index reach = (piece->line[l].count - 1) * side->step;
            along->lo += hpfi_min(reach, 0);
            along->hi += hpfi_max(reach, 0);
        }
    }
    return hull;
}

static bool hulls_meet(const target_hull *a, const target_hull *b, int ndims)
{
    for (int d = 0; d < ndims; d++)
        if (a->along[d].hi < b->along[d].lo || b->along[d].hi < a->along[d].lo)
            return false;
    return true;
}

hpf_status hpfi_exchange_order_stores(hpfi_exchange *exchange)
{
    hpfi_message_part *const *store = exchange->store_order;
    target_hull *hull = NULL;

    HPFI_PASS(HPFI_ALLOC(hull, exchange->parts[HPFI_TO]));
    for (size_t s = 0; s < exchange->parts[HPFI_TO]; s++) {
        const hpf_array *target = store[s]->entry->array[HPFI_TO];
        hull[s] = hull_of(store[s]->piece);
        int *wave = &hpfi_device_part_of(exchange, store[s], HPFI_TO)->wave;
        *wave = 0;
        for (size_t e = s; exchange->hazards.ordered && e-- > 0;) {
            const hpf_array *other = store[e]->entry->array[HPFI_TO];
            const int earlier = hpfi_device_part_of(exchange, store[e], HPFI_TO)->wave;
            if (earlier >= *wave &&
                (other == target ? hulls_meet(&hull[e], &hull[s], target->map->ndims)
                                 : hpfi_arrays_overlap(other, target)))
                *wave = earlier + 1;
        }
    }
    free(hull);
    return HPF_SUCCESS;
}
