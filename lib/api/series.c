/* The calls of hpfrt/series.h. */
#include "api/internal.h"

#include "io/series/series.h"

struct hpf_series {
    hpf_context *context;
    hpfi_owned owned;
    hpfi_series series;
};

static void release(hpfi_owned *owned)
{
    hpf_series *handle = HPFI_MEMBER(owned, hpf_series, owned);

    hpfi_series_close(&handle->series);
    hpfi_list_remove(&owned->link);
    free(handle);
}

static hpf_status open_handle(hpf_context *context, const char *path, hpfi_file_mode mode,
                              double time, hpf_series **series)
{
    const hpfi_opening opening = {path, mode, NULL, hpfi_file_hints_of(context)};
    hpf_series *made = NULL;
    hpfi_series opened;
    hpf_status status = series ? HPFI_ALLOC(made, 1) : HPFI_NOT_NULL(series);

    status = hpfi_series_open(&context->runtime.group, status, &opening, time, &opened);
    if (status != HPF_SUCCESS || !made) {
        free(made);
        return status;
    }
    *made = (hpf_series){.context = context, .owned.destroy = release, .series = opened};
    hpfi_list_push_front(&context->owned, &made->owned.link);
    *series = made;
    return HPF_SUCCESS;
}

hpf_status hpf_series_create(hpf_context *context, const char *path, hpf_series **series)
{
    HPFI_CLEAR(series);
    HPFI_NEED_HANDLE(context);
    HPFI_NAME(context, path);
    return HPFI_FINISH(context, open_handle(context, path, HPFI_CREATE, 0, series));
}

hpf_status hpf_series_append(hpf_context *context, const char *path, double time,
                             hpf_series **series)
{
    HPFI_CLEAR(series);
    HPFI_NEED_HANDLE(context);
    HPFI_NAME(context, path);
    return HPFI_FINISH(context, open_handle(context, path, HPFI_UPDATE, time, series));
}

hpf_status hpf_series_close(hpf_series **series)
{
    HPFI_NEED_HANDLE(series);
    if (!*series)
        return HPF_SUCCESS;
    hpf_context *context = (*series)->context;
    HPFI_NAME(context, NULL);
    release(&(*series)->owned);
    *series = NULL;
    return HPF_SUCCESS;
}

static hpf_status finish(hpf_series *series, const char *call, hpf_status status)
{
    return hpfi_file_finish(series->context, &series->series.file, call, status);
}

hpf_status hpf_series_axis(hpf_series *series, const char *name, hpf_index count,
                           const hpf_axis_options *options)
{
    HPFI_NEED_HANDLE(series);
    HPFI_NAME(series->context, name);
    hpfi_addition addition = hpfi_addition_begin(&series->series.contents);
    const hpf_status status =
        hpfi_add_axis(&addition, name, count, options ? options : &(hpf_axis_options){0});
    return finish(series, __func__, hpfi_series_agree(&series->series, status, &addition));
}

hpf_status hpf_series_field(hpf_series *series, const char *name, const char *dimensions,
                            const hpf_field_options *options)
{
    HPFI_NEED_HANDLE(series);
    HPFI_NAME(series->context, name);
    hpfi_addition addition = hpfi_addition_begin(&series->series.contents);
    const hpf_status status =
        hpfi_add_field(&addition, name, dimensions, options ? options : &(hpf_field_options){0});
    return finish(series, __func__, hpfi_series_agree(&series->series, status, &addition));
}

hpf_status hpf_series_vector(hpf_series *series, const char *name, const char *components)
{
    HPFI_NEED_HANDLE(series);
    HPFI_NAME(series->context, name);
    hpfi_addition addition = hpfi_addition_begin(&series->series.contents);
    const hpf_status status = hpfi_add_vector(&addition, name, components);
    return finish(series, __func__, hpfi_series_agree(&series->series, status, &addition));
}

hpf_status hpf_series_text(hpf_series *series, const char *owner, const char *name,
                           const char *text)
{
    HPFI_NEED_HANDLE(series);
    HPFI_NAME(series->context, name);
    hpfi_addition addition = hpfi_addition_begin(&series->series.contents);
    const hpf_status status = hpfi_add_text(&addition, owner, name, text);
    return finish(series, __func__, hpfi_series_agree(&series->series, status, &addition));
}

hpf_status hpf_series_scalar(hpf_series *series, const char *name, double value)
{
    HPFI_NEED_HANDLE(series);
    HPFI_NAME(series->context, name);
    return finish(series, __func__, hpfi_series_scalar(&series->series, name, value));
}

hpf_status hpf_series_write(hpf_series *series, double time, int count, hpf_array *const arrays[])
{
    HPFI_NEED_HANDLE(series);
    HPFI_RECORD(series->context, NULL, HPFI_TIME_COPYING);
    const hpf_status status =
        count == 0 ? HPF_SUCCESS : hpfi_check_arrays(series->context, count, arrays);
    return finish(series, __func__,
                  hpfi_series_write(&series->series, status, time, count, arrays));
}
