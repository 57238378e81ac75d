/* Choosing between a cached plan and the two ways of moving data without one. */
#include "ops/move/assign_once.h"

#include "comm/collective.h"
#include "ops/move/internal.h"
#include "ops/move/small_section.h"
#include "ops/move/split_join.h"
#include "plan/runtime.h"
#include "schedule/shift.h"

#include <string.h>

/* Where this fails, the plan that is then tried reports why on all ranks. */
static bool is_valid(const hpfi_assignment *one, hpfi_move *move)
{
    const hpfi_ends ends = hpfi_assignment_ends(one);

    return hpfi_movement_as_move(&ends, &one->movement, move) == HPF_SUCCESS &&
           hpfi_conversion_check(one->dst->element, one->src->element) == HPF_SUCCESS;
}

static hpf_status assign_sections(const hpfi_assignment *one)
{
    hpfi_small_end to = {.array = one->dst, .element = one->dst->element};
    hpfi_small_end from = {.array = one->src, .element = one->src->element};
    const int64_t words[] = {one->dst->serial, one->src->serial, one->op};
    hpfi_move move;

    if (!is_valid(one, &move))
        return hpfi_assign(1, one);
    memcpy(to.span, move.span[HPFI_TO], sizeof to.span);
    memcpy(from.span, move.span[HPFI_FROM], sizeof from.span);
    uint64_t fingerprint = hpfi_hash_bytes(0, words, sizeof words);
    fingerprint =
        hpfi_hash_bytes(fingerprint, to.span, (size_t)one->dst->map->ndims * sizeof *to.span);
    fingerprint =
        hpfi_hash_bytes(fingerprint, from.span, (size_t)one->src->map->ndims * sizeof *to.span);
    if (!hpfi_small_section_suits(&to, &from, one->op, fingerprint))
        return hpfi_assign(1, one);
    return hpfi_small_section_move(&to, &from, one->op, fingerprint, "arrays or sections");
}

static bool shifts_by_lines(const hpfi_assignment *one)
{
    const hpf_shift *shift = one->movement.shift;

    return shift && (shift->by_line || one->dst == one->src) && is_valid(one, &(hpfi_move){0}) &&
           hpfi_shift_lines_suits(one->dst, one->src, shift);
}

/* A source that is laid out otherwise, or may share the target's memory, is assigned first. */
static hpf_status shift_lines(hpfi_line_shift *job)
{
    const hpf_array *dst = job->dst, *src = job->src;

    if (dst != src && (dst->wrapped || src->wrapped || dst->element.type != src->element.type ||
                       !hpfi_map_equal(dst->map, src->map))) {
        HPFI_PASS(hpfi_assign(1, &(hpfi_assignment){.dst = job->dst, .src = src}));
        job->src = dst;
    }
    return hpfi_shift_lines(job);
}

hpf_status hpfi_assign_once(const hpfi_assignment *one)
{
    const hpfi_movement *movement = &one->movement;

    if (movement->section[HPFI_TO] || movement->section[HPFI_FROM])
        return assign_sections(one);
    if (movement->kind == HPFI_CSHIFT && shifts_by_lines(one))
        return shift_lines(&(hpfi_line_shift){one->dst, one->src, movement->shift, true, NULL, 0});
    return hpfi_assign(1, one);
}

/* Every rank gets all the boundary's values, as it has all the amounts. */
static hpf_status eoshift_lines(hpfi_line_shift *job, const hpf_array *boundary)
{
    const hpfi_element element = job->dst->element;
    const hpf_index values = hpfi_line_count(boundary->map, -1);
    char *fill = hpfi_buffer_alloc((size_t)values * element.size);
    hpf_status status;

    HPFI_TRY(hpfi_agree(job->dst->group, fill ? HPF_SUCCESS : HPF_ERR_NOMEM));
    HPFI_TRY(hpfi_join(fill, HPF_EVERY_RANK, boundary, NULL,
                       &(hpf_buffer_options){.type = element.type}));
    job->fill = fill;
    job->fill_step = values > 1 ? (ptrdiff_t)element.size : 0;
    HPFI_TRY(shift_lines(job));
done:
    free(fill);
    return status;
}

hpf_status hpfi_eoshift(hpf_array *dst, const hpf_array *src, const hpf_shift *shift,
                        const hpf_shift_boundary *boundary)
{
    const hpf_shift_boundary fill = boundary ? *boundary : (hpf_shift_boundary){0};
    hpfi_assignment both[] = {
        {dst, src, HPF_COPY, {.kind = HPFI_EOSHIFT, .shift = shift}},
        {dst, fill.by_line, HPF_COPY, {.kind = HPFI_EOSHIFT_BOUNDARY, .shift = shift}}};

    if (shifts_by_lines(&both[0])) {
        hpfi_line_shift job = {dst, src, shift, false, fill.value, 0};
        if (!fill.by_line)
            return shift_lines(&job);
        if (is_valid(&both[1], &(hpfi_move){0}))
            return eoshift_lines(&job, fill.by_line);
    }
    if (!fill.by_line)
        HPFI_PASS(hpfi_scalar_array(hpfi_runtime_of(dst), dst->element, HPF_EVERY_RANK, fill.value,
                                    &both[1].src));
    return hpfi_assign(2, both);
}
