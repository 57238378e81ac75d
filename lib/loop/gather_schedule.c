/* The schedule that brings any boxes of an array's cells from their owners. */
#include "loop/internal.h"

#include "schedule/move.h"

typedef struct {
    hpfi_schedule *schedule;
    const hpfi_map *map;
    hpfi_place owner;
    hpfi_endpoint side;
    const hpfi_cells *box, *corner;
    hpfi_piece piece;
    hpfi_line line[HPF_MAX_DIMS];
} cutter;

static hpf_status cut(cutter *c, int d)
{
    if (d < 0)
        return hpfi_schedule_add(c->schedule, c->side, &c->piece);
    const hpfi_dim *dim = &c->map->dim[d];
    hpfi_vector stretches = {0};
    hpf_status status = HPF_SUCCESS;

    for (hpfi_span rest = c->box->span[d]; rest.count > 0;) {
        const hpf_index shift = hpfi_floor_div(rest.first - dim->lo, dim->extent) * dim->extent;
        const hpfi_span image = hpfi_span_clip(
            (hpfi_span){rest.first - shift, rest.count, rest.step}, dim->lo, hpfi_dim_hi(dim));
        rest = hpfi_span_slice(rest, image.count, rest.count - image.count);
        stretches.count = 0;
        HPFI_TRY(hpfi_dim_stretches(dim, c->owner.part[d], image, &stretches));
        for (size_t i = 0; i < stretches.count; i++) {
            const hpfi_stretch owned = ((const hpfi_stretch *)stretches.items)[i];
            c->piece.origin[HPFI_TO][d] = owned.global.first + shift - c->corner->span[d].first;
            c->piece.origin[HPFI_FROM][d] = owned.local.first;
            c->line[d] = (hpfi_line){.count = owned.global.count,
                                     .side = {[HPFI_TO] = {.dim = d, .step = owned.global.step},
                                              [HPFI_FROM] = {.dim = d, .step = owned.local.step}}};
            HPFI_TRY(cut(c, d - 1));
        }
    }
done:
    hpfi_vector_free(&stretches);
    return status;
}

static hpf_status add_pair(cutter *c, hpfi_endpoint side, int reader, int owner,
                           const hpfi_vector *wanted)
{
    c->owner = hpfi_map_place(c->map, owner);
    if (!c->owner.holds || hpfi_nearest_copy(c->map, c->owner, reader) != owner)
        return HPF_SUCCESS;
    c->side = side;
    c->piece = (hpfi_piece){
        .peer = side == HPFI_TO ? owner : reader, .lines = c->map->ndims, .line = c->line};
    HPFI_FOR_CELLS(box, wanted) {
        c->box = box;
        HPFI_PASS(cut(c, c->map->ndims - 1));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_schedule_add_wanted(hpfi_schedule *schedule, int reader, const hpfi_vector *wanted,
                                    const hpfi_cells *corner)
{
    cutter c = {.schedule = schedule, .map = schedule->side[HPFI_FROM].map, .corner = corner};

    HPFI_PASS(add_pair(&c, HPFI_FROM, reader, schedule->rank, wanted));
    for (int owner = 0; reader == schedule->rank && owner < c.map->ranks; owner++)
        HPFI_PASS(add_pair(&c, HPFI_TO, reader, owner, wanted));
    return HPF_SUCCESS;
}
