/* Regular movements, in one call and as schedules. */
#include "api/handles.h"
#include "ops/irregular/inspector.h"
#include "ops/move/assign_once.h"
#include "ops/move/element.h"
#include "ops/move/split_join.h"

/* Either array can tell the context. */
static hpf_context *context_of(const hpf_array *dst, const hpf_array *src)
{
    return dst ? dst->context : src ? src->context : NULL;
}

static hpf_status check_ends(const hpf_array *dst, const hpf_array *src)
{
    HPFI_PASS(hpfi_check_array(context_of(dst, src), dst, "dst"));
    return hpfi_check_array(context_of(dst, src), src, "src");
}

/* `call` names the public function. */
static hpf_status run(const char *call, const hpfi_assignment *assignment)
{
    hpf_context *context = context_of(assignment->dst, assignment->src);
    HPFI_RECORD_AS(context, call, assignment->dst, HPFI_TIME_COPYING);
    const hpf_status status = check_ends(assignment->dst, assignment->src);

    return hpfi_finish(context, call,
                       status == HPF_SUCCESS ? hpfi_assign_once(assignment)
                                             : hpfi_refuse(context, status));
}

hpf_status hpf_assign(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                      const hpf_range from[])
{
    return run(__func__, &(hpfi_assignment){dst, src, HPF_COPY, {.section = {to, from}}});
}

hpf_status hpf_accumulate(hpf_array *dst, const hpf_range to[], const hpf_array *src,
                          const hpf_range from[], hpf_op op)
{
    return run(__func__, &(hpfi_assignment){dst, src, op, {.section = {to, from}}});
}

hpf_status hpf_transpose(hpf_array *dst, const hpf_array *src, const int order[])
{
    return run(__func__,
               &(hpfi_assignment){dst, src, HPF_COPY, {.kind = HPFI_TRANSPOSE, .order = order}});
}

hpf_status hpf_spread(hpf_array *dst, const hpf_array *src, int dim)
{
    return run(__func__, &(hpfi_assignment){dst, src, HPF_COPY, {.kind = HPFI_SPREAD, .dim = dim}});
}

hpf_status hpf_cshift(hpf_array *dst, const hpf_array *src, const hpf_shift *shift)
{
    return run(__func__,
               &(hpfi_assignment){dst, src, HPF_COPY, {.kind = HPFI_CSHIFT, .shift = shift}});
}

static hpf_status check_boundary(const hpf_context *context, const hpf_shift_boundary *boundary)
{
    HPFI_PASS(HPFI_CHECK_RESERVED(boundary, "the boundary"));
    if (boundary->value && boundary->by_line)
        return HPFI_FAIL(HPF_ERR_ARG, "the boundary sets both value and by_line");
    return boundary->by_line ? hpfi_check_array(context, boundary->by_line, "the boundary")
                             : HPF_SUCCESS;
}

hpf_status hpf_eoshift(hpf_array *dst, const hpf_array *src, const hpf_shift *shift,
                       const hpf_shift_boundary *boundary)
{
    hpf_context *context = context_of(dst, src);
    HPFI_RECORD(context, dst, HPFI_TIME_COPYING);
    hpf_status status = check_ends(dst, src);

    if (status == HPF_SUCCESS && boundary)
        status = check_boundary(context, boundary);
    return HPFI_FINISH(context, status == HPF_SUCCESS ? hpfi_eoshift(dst, src, shift, boundary)
                                                      : hpfi_refuse(context, status));
}

hpf_status hpf_split(hpf_array *dst, const hpf_range to[], const void *buffer, int root,
                     const hpf_buffer_options *options)
{
    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, dst, HPFI_TIME_COPYING);
    return HPFI_FINISH(dst->context, hpfi_split(dst, to, buffer, root, options));
}

hpf_status hpf_join(void *buffer, int root, const hpf_array *src, const hpf_range from[],
                    const hpf_buffer_options *options)
{
    HPFI_NEED_HANDLE(src);
    HPFI_RECORD(src->context, src, HPFI_TIME_COPYING);
    return HPFI_FINISH(src->context, hpfi_join(buffer, root, src, from, options));
}

hpf_status hpf_get(const hpf_array *array, const hpf_index index[], void *value)
{
    HPFI_NEED_HANDLE(array);
    HPFI_RECORD(array->context, array, HPFI_TIME_COPYING);
    return HPFI_FINISH(array->context, hpfi_get(array, index, value));
}

hpf_status hpf_put(hpf_array *array, const hpf_index index[], const void *value)
{
    HPFI_NEED_HANDLE(array);
    HPFI_RECORD(array->context, array, HPFI_TIME_COPYING);
    return HPFI_FINISH(array->context, hpfi_put(array, index, value));
}

static hpf_status build(const char *call, const hpf_map *dst, const hpf_map *src,
                        const hpfi_movement *movement, hpf_schedule **schedule)
{
    hpf_context *context = dst ? dst->context : src ? src->context : NULL;
    HPFI_RECORD_LOCAL(context, call, NULL, HPFI_TIME_BUILDING);
    hpfi_schedule *made = NULL;
    hpf_status status;

    HPFI_TRY(HPFI_NOT_NULL(dst));
    HPFI_TRY(HPFI_NOT_NULL(src));
    const hpfi_ends ends = {{dst->map, src->map}, {"the target", "the source"}};
    if (src->context != context)
        HPFI_TRY(HPFI_FAIL(HPF_ERR_ARG, "the two maps belong to different contexts"));
    if (hpfi_needs_inspection(&ends, movement)) {
        status = hpfi_inspect_movement(&context->runtime, &ends, movement, &made);
        return hpfi_finish(context, call,
                           hpfi_inspected_schedule_handle(context, status, made, schedule));
    }
    status = hpfi_schedule_movement(&context->runtime.schedules, &ends, movement, &made);
done:
    return hpfi_finish(context, call, hpfi_schedule_handle(context, status, made, schedule));
}

hpf_status hpf_schedule_assign(const hpf_map *dst, const hpf_range to[], const hpf_map *src,
                               const hpf_range from[], hpf_schedule **schedule)
{
    return build(__func__, dst, src, &(hpfi_movement){.section = {to, from}}, schedule);
}

hpf_status hpf_schedule_transpose(const hpf_map *dst, const hpf_map *src, const int order[],
                                  hpf_schedule **schedule)
{
    return build(__func__, dst, src, &(hpfi_movement){.kind = HPFI_TRANSPOSE, .order = order},
                 schedule);
}

hpf_status hpf_schedule_spread(const hpf_map *dst, const hpf_map *src, int dim,
                               hpf_schedule **schedule)
{
    return build(__func__, dst, src, &(hpfi_movement){.kind = HPFI_SPREAD, .dim = dim}, schedule);
}

hpf_status hpf_schedule_cshift(const hpf_map *dst, const hpf_map *src, const hpf_shift *shift,
                               hpf_schedule **schedule)
{
    return build(__func__, dst, src, &(hpfi_movement){.kind = HPFI_CSHIFT, .shift = shift},
                 schedule);
}

hpf_status hpf_schedule_eoshift(const hpf_map *dst, const hpf_map *src, const hpf_shift *shift,
                                hpf_schedule **schedule)
{
    return build(__func__, dst, src, &(hpfi_movement){.kind = HPFI_EOSHIFT, .shift = shift},
                 schedule);
}

hpf_status hpf_schedule_eoshift_boundary(const hpf_map *dst, const hpf_map *boundary,
                                         const hpf_shift *shift, hpf_schedule **schedule)
{
    return build(__func__, dst, boundary,
                 &(hpfi_movement){.kind = HPFI_EOSHIFT_BOUNDARY, .shift = shift}, schedule);
}
