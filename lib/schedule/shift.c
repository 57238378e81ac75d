/* CSHIFT and EOSHIFT as moves. */
#include "schedule/shift.h"

hpf_index hpfi_line_count(const hpfi_map *map, int dim)
{
    hpf_index lines = 1;

    for (int d = 0; d < map->ndims; d++)
        lines *= d == dim ? 1 : map->dim[d].extent;
    return lines;
}

/* Keep `count` positions of a target dimension from `to` on, and of its source from `from` on. */
static void narrow(hpfi_move *move, int d, hpf_index to, hpf_index from, hpf_index count)
{
    const int source = move->source[d];

    move->span[HPFI_TO][d] = hpfi_span_slice(move->span[HPFI_TO][d], to, count);
    if (source >= 0)
        move->span[HPFI_FROM][source] = hpfi_span_slice(move->span[HPFI_FROM][source], from, count);
}

static hpf_status add_slab(hpfi_schedule *schedule, hpfi_move move, int d, hpf_index to,
                           hpf_index from, hpf_index count)
{
    narrow(&move, d, to, from, count);
    return hpfi_schedule_add_move(schedule, &move);
}

/* Shift some lines by one amount. */
static hpf_status add_lines(hpfi_schedule *schedule, const hpfi_shifting *shifting,
                            const hpfi_move *lines, hpf_index by)
{
    const int d = shifting->shift->dim;
    const hpf_index extent = lines->span[HPFI_TO][d].count;

    if (shifting->kind == HPFI_CSHIFT) {
        by = hpfi_modulo(by, extent);
        HPFI_PASS(add_slab(schedule, *lines, d, 0, by, extent - by));
        return add_slab(schedule, *lines, d, extent - by, 0, by);
    }
    by = hpfi_max(-extent, hpfi_min(by, extent));
    if (shifting->kind == HPFI_EOSHIFT_BOUNDARY)
        return add_slab(schedule, *lines, d, by > 0 ? extent - by : 0, 0, hpfi_abs(by));
    return add_slab(schedule, *lines, d, hpfi_max(-by, 0), hpfi_max(by, 0), extent - hpfi_abs(by));
}

/* Whether `count` shifts from `first` are the same. */
static bool same_shifts(const hpf_index shifts[], hpf_index count, hpf_index first)
{
    for (hpf_index i = 0; i < count; i++)
        if (shifts[i] != first)
            return false;
    return true;
}

/* Shift `count` lines that fill the dimensions up to `d`. Neighbouring slices that have one shift
 * throughout go together, and the others are taken apart in turn. */
static hpf_status add_slices(hpfi_schedule *schedule, const hpfi_shifting *shifting,
                             const hpfi_move *lines, int d, const hpf_index shifts[],
                             hpf_index count)
{
    if (same_shifts(shifts, count, shifts[0]))
        return add_lines(schedule, shifting, lines, shifts[0]);
    d -= d == shifting->shift->dim;

    const hpf_index extent = lines->span[HPFI_TO][d].count, each = count / extent;
    for (hpf_index at = 0, taken = 0; at < extent; at += taken) {
        const hpf_index *first = shifts + at * each;
        hpfi_move slices = *lines;
        for (taken = 0; at + taken < extent && same_shifts(first + taken * each, each, *first);)
            taken++;
        taken = hpfi_max(taken, 1);
        narrow(&slices, d, at, at, taken);
        HPFI_PASS(add_slices(schedule, shifting, &slices, d - 1, first, taken * each));
    }
    return HPF_SUCCESS;
}

hpf_status hpfi_build_shift(hpfi_schedule *schedule, const void *argument)
{
    const hpfi_shifting *shifting = argument;
    const hpf_shift *shift = shifting->shift;
    const hpfi_map *to = schedule->side[HPFI_TO].map;
    const hpf_index lines = hpfi_line_count(to, shift->dim);

    if (lines == 0 || to->dim[shift->dim].extent == 0)
        return HPF_SUCCESS;
    schedule->side[HPFI_FROM].repeats = shifting->kind == HPFI_EOSHIFT_BOUNDARY;
    if (!shift->by_line)
        return add_lines(schedule, shifting, &shifting->unshifted, shift->by);
    return add_slices(schedule, shifting, &shifting->unshifted, to->ndims - 1, shift->by_line,
                      lines);
}
