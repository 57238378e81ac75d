/* The calls of hpfrt/file.h. */
#include "api/internal.h"

#include "api/handles.h"
#include "comm/collective.h"
#include "io/file.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

struct hpf_file {
    hpf_context *context;
    hpfi_owned owned;
    hpfi_file file;
    bool has_contents, lacks_contents; /* some write succeeded; some write failed */
};

static hpf_status release(hpf_file *handle, bool keep)
{
    const hpf_status status = hpfi_file_close(&handle->file, keep);

    hpfi_list_remove(&handle->owned.link);
    free(handle);
    return status;
}

static void abandon(hpfi_owned *owned)
{
    release(HPFI_MEMBER(owned, hpf_file, owned), false);
}

/* An empty or incomplete file must not take the place of a good one unasked. */
static bool is_worth_keeping(const hpf_file *file)
{
    return file->has_contents && !file->lacks_contents;
}

static void note_first(hpf_status status, hpf_status *first, char message[HPFI_MESSAGE_SIZE])
{
    if (*first != HPF_SUCCESS || status == HPF_SUCCESS)
        return;
    *first = status;
    snprintf(message, HPFI_MESSAGE_SIZE, "%s", hpfi_message());
}

hpf_status hpfi_files_complete(hpf_context *context)
{
    char message[HPFI_MESSAGE_SIZE] = "";
    hpf_status first = HPF_SUCCESS;

    for (hpfi_link *link = context->tasks.next; link != &context->tasks; link = link->next)
        note_first(hpfi_files_complete(HPFI_MEMBER(link, hpf_context, link)), &first, message);
    for (hpfi_link *link = context->owned.previous; link != &context->owned;) {
        hpfi_owned *owned = HPFI_MEMBER(link, hpfi_owned, link);
        link = link->previous;
        if (owned->destroy == abandon && is_worth_keeping(HPFI_MEMBER(owned, hpf_file, owned)))
            note_first(release(HPFI_MEMBER(owned, hpf_file, owned), true), &first, message);
    }
    if (first != HPF_SUCCESS)
        hpfi_message_set("%s", message);
    return hpfi_agree(&context->runtime.group, first);
}

typedef struct {
    hpfi_owned owned;
    MPI_Info info;
} hints;

static void forget_hints(hpfi_owned *owned)
{
    hints *kept = HPFI_MEMBER(owned, hints, owned);

    if (kept->info != MPI_INFO_NULL)
        MPI_Info_free(&kept->info);
    hpfi_list_remove(&owned->link);
    free(kept);
}

static hints *own_hints(const hpf_context *context)
{
    for (hpfi_link *link = context->owned.next; link != &context->owned; link = link->next)
        if (HPFI_MEMBER(link, hpfi_owned, link)->destroy == forget_hints)
            return HPFI_MEMBER(link, hints, owned.link);
    return NULL;
}

MPI_Info hpfi_file_hints_of(const hpf_context *context)
{
    for (; context; context = context->parent) {
        const hints *found = own_hints(context);
        if (found)
            return found->info;
    }
    return MPI_INFO_NULL;
}

hpf_status hpf_file_hints(hpf_context *context, MPI_Info info)
{
    hints *made = NULL;
    hpf_index piece = 0;

    HPFI_NEED_HANDLE(context);
    HPFI_NAME(context, NULL);
    hpf_status status = hpfi_piece_of_hints(info, &piece);
    if (status == HPF_SUCCESS)
        status = HPFI_ALLOC(made, 1);
    status = hpfi_agree_on(&context->runtime.group, status, (uint64_t)piece, "hints");
    if (status != HPF_SUCCESS || !made) {
        free(made);
        return HPFI_FINISH(context, status);
    }
    hints *old = own_hints(context);
    if (old)
        forget_hints(&old->owned);
    *made = (hints){.owned.destroy = forget_hints, .info = MPI_INFO_NULL};
    if (info != MPI_INFO_NULL)
        MPI_Info_dup(info, &made->info);
    hpfi_list_push_front(&context->owned, &made->owned.link);
    return HPF_SUCCESS;
}

static hpf_status open_handle(hpf_context *context, const char *path, hpfi_file_mode mode,
                              const hpf_file_options *options, hpf_file **file)
{
    const hpfi_opening opening = {path, mode, options, hpfi_file_hints_of(context)};
    hpf_file *made = NULL;
    hpfi_file opened;
    hpf_status status = file ? HPFI_ALLOC(made, 1) : HPFI_NOT_NULL(file);

    status = hpfi_file_open(&context->runtime.group, status, &opening, &opened);
    if (status != HPF_SUCCESS || !made) {
        free(made);
        return status;
    }
    *made = (hpf_file){.context = context, .owned.destroy = abandon, .file = opened};
    hpfi_list_push_front(&context->owned, &made->owned.link);
    *file = made;
    return HPF_SUCCESS;
}

hpf_status hpf_file_create(hpf_context *context, const char *path, const hpf_file_options *options,
                           hpf_file **file)
{
    HPFI_CLEAR(file);
    HPFI_NEED_HANDLE(context);
    HPFI_NAME(context, path);
    return HPFI_FINISH(context, open_handle(context, path, HPFI_CREATE, options, file));
}

hpf_status hpf_file_update(hpf_context *context, const char *path, const hpf_file_options *options,
                           hpf_file **file)
{
    HPFI_CLEAR(file);
    HPFI_NEED_HANDLE(context);
    HPFI_NAME(context, path);
    return HPFI_FINISH(context, open_handle(context, path, HPFI_UPDATE, options, file));
}

hpf_status hpf_file_open(hpf_context *context, const char *path, hpf_file **file)
{
    HPFI_CLEAR(file);
    HPFI_NEED_HANDLE(context);
    HPFI_NAME(context, path);
    return HPFI_FINISH(context, open_handle(context, path, HPFI_READ, NULL, file));
}

hpf_status hpf_file_close(hpf_file **file)
{
    HPFI_NEED_HANDLE(file);
    hpf_file *closing = *file;
    if (!closing)
        return HPF_SUCCESS;
    const hpf_context *context = closing->context;
    HPFI_RECORD(context, NULL, HPFI_TIME_COPYING);
    *file = NULL;
    return HPFI_FINISH(context, release(closing, true));
}

hpf_status hpf_file_discard(hpf_file **file)
{
    HPFI_NEED_HANDLE(file);
    if (!*file)
        return HPF_SUCCESS;
    hpf_context *context = (*file)->context;
    HPFI_NAME(context, NULL);
    release(*file, false);
    *file = NULL;
    return HPF_SUCCESS;
}

hpf_status hpfi_file_finish(const hpf_context *context, hpfi_file *file, const char *call,
                            hpf_status status)
{
    if (status != HPF_SUCCESS && context->errors == HPF_ERRORS_ABORT)
        hpfi_replace_abandon(&file->replacement);
    return hpfi_finish(context, call, status);
}

static hpf_status finish(hpf_file *file, const char *call, hpf_status status)
{
    return hpfi_file_finish(file->context, &file->file, call, status);
}

static hpf_status finish_write(hpf_file *file, const char *call, hpf_status status)
{
    file->has_contents |= status == HPF_SUCCESS;
    file->lacks_contents |= status != HPF_SUCCESS;
    return finish(file, call, status);
}

hpf_status hpf_file_write(hpf_file *file, const char *name, const hpf_array *src,
                          const hpf_range from[])
{
    HPFI_NEED_HANDLE(file);
    HPFI_RECORD(file->context, src, HPFI_TIME_COPYING);
    const hpf_status status = hpfi_check_array(file->context, src, "src");
    return finish_write(file, __func__, hpfi_file_write(&file->file, status, name, src, from));
}

hpf_status hpf_file_define(hpf_file *file, const char *name, const hpf_stored_array *stored)
{
    HPFI_NEED_HANDLE(file);
    HPFI_NAME(file->context, name);
    return finish_write(file, __func__,
                        hpfi_file_define(&file->file, HPFI_NOT_NULL(stored), name, stored));
}

hpf_status hpf_file_write_section(hpf_file *file, const char *name, const hpf_range to[],
                                  const hpf_array *src, const hpf_range from[],
                                  const hpf_order *stored_order)
{
    const hpf_read_options options = {.stored_order = stored_order, .from = to};

    HPFI_NEED_HANDLE(file);
    HPFI_RECORD(file->context, src, HPFI_TIME_COPYING);
    const hpf_status status = hpfi_check_array(file->context, src, "src");
    return finish_write(file, __func__,
                        hpfi_file_write_section(&file->file, status, name, src, from, &options));
}

hpf_status hpf_file_list(hpf_file *file, hpf_index *count)
{
    HPFI_NEED_HANDLE(file);
    HPFI_NAME(file->context, NULL);
    const hpf_status status = hpfi_file_list(&file->file, HPFI_NOT_NULL(count));
    if (count)
        *count = status == HPF_SUCCESS ? (hpf_index)file->file.names.count : 0;
    return finish(file, __func__, status);
}

const char *hpf_file_listed(const hpf_file *file, hpf_index number)
{
    if (!file || number < 0 || number >= (hpf_index)file->file.names.count)
        return NULL;
    return ((char **)file->file.names.items)[number];
}

hpf_status hpf_file_read(hpf_array *dst, const hpf_range to[], hpf_file *file, const char *name,
                         const hpf_read_options *options)
{
    HPFI_NEED_HANDLE(file);
    HPFI_RECORD(file->context, dst, HPFI_TIME_COPYING);
    const hpf_status status = hpfi_check_array(file->context, dst, "dst");
    return finish(file, __func__, hpfi_file_read(&file->file, status, name, dst, to, options));
}

hpf_status hpf_file_inquire(hpf_file *file, const char *name, hpf_stored_array *stored)
{
    HPFI_NEED_HANDLE(file);
    HPFI_NAME(file->context, name);
    const hpf_status status = hpfi_file_inquire(&file->file, HPFI_NOT_NULL(stored), name);
    if (stored)
        *stored = status == HPF_SUCCESS ? file->file.stored : (hpf_stored_array){0};
    return finish(file, __func__, status);
}

hpf_status hpf_file_write_attribute(hpf_file *file, const char *owner, const char *name,
                                    hpf_type type, hpf_index count, const void *values)
{
    const hpfi_attribute attribute = {owner, name, false, type, count, (void *)values};

    HPFI_NEED_HANDLE(file);
    HPFI_NAME(file->context, name);
    return finish_write(file, __func__, hpfi_file_attribute(&file->file, true, &attribute));
}

hpf_status hpf_file_read_attribute(hpf_file *file, const char *owner, const char *name,
                                   hpf_type type, hpf_index count, void *values)
{
    const hpfi_attribute attribute = {owner, name, false, type, count, values};

    HPFI_NEED_HANDLE(file);
    HPFI_NAME(file->context, name);
    return finish(file, __func__, hpfi_file_attribute(&file->file, false, &attribute));
}

hpf_status hpf_file_write_text(hpf_file *file, const char *owner, const char *name,
                               const char *text)
{
    const hpfi_attribute attribute = {
        owner, name, true, 0, text ? (hpf_index)strlen(text) + 1 : 0, (void *)text};

    HPFI_NEED_HANDLE(file);
    HPFI_NAME(file->context, name);
    return finish_write(file, __func__, hpfi_file_attribute(&file->file, true, &attribute));
}

hpf_status hpf_file_read_text(hpf_file *file, const char *owner, const char *name, size_t size,
                              char text[])
{
    hpfi_attribute attribute = {owner, name, true, 0, (hpf_index)(size & INT64_MAX), NULL};

    HPFI_NEED_HANDLE(file);
    HPFI_NAME(file->context, name);
    attribute.values = text;
    return finish(file, __func__, hpfi_file_attribute(&file->file, false, &attribute));
}

static hpf_status save(const char *path, const hpf_array *src, const hpf_range from[])
{
    const char *suffix = path ? strrchr(path, '.') : NULL;
    const hpf_status named =
        suffix && (strcasecmp(suffix, ".h5") == 0 || strcasecmp(suffix, ".hdf5") == 0)
            ? HPFI_FAIL(HPF_ERR_ARG, "'%s' would be a NumPy file; hpf_file_create makes HDF5", path)
            : HPF_SUCCESS;
    const hpf_file_options options = {.format = HPF_FILE_NPY};
    const hpfi_opening opening = {path, HPFI_CREATE, &options, hpfi_file_hints_of(src->context)};
    hpfi_file file;

    HPFI_PASS(hpfi_file_open(src->group, named, &opening, &file));
    const hpf_status status = hpfi_file_write(&file, HPF_SUCCESS, NULL, src, from);
    const hpf_status closed = hpfi_file_close(&file, status == HPF_SUCCESS);
    return status == HPF_SUCCESS ? closed : status;
}

hpf_status hpf_save(const char *path, const hpf_array *src, const hpf_range from[])
{
    HPFI_NEED_HANDLE(src);
    HPFI_RECORD(src->context, src, HPFI_TIME_COPYING);
    return HPFI_FINISH(src->context, save(path, src, from));
}

static hpf_status load(hpf_array *dst, const hpf_range to[], const char *path,
                       const hpf_read_options *options)
{
    const hpfi_opening opening = {path, HPFI_READ, NULL, hpfi_file_hints_of(dst->context)};
    hpfi_file file;

    HPFI_PASS(hpfi_file_open(dst->group, HPF_SUCCESS, &opening, &file));
    const hpf_status status = hpfi_file_read(&file, HPF_SUCCESS, NULL, dst, to, options);
    hpfi_file_close(&file, false);
    return status;
}

hpf_status hpf_load(hpf_array *dst, const hpf_range to[], const char *path,
                    const hpf_read_options *options)
{
    HPFI_NEED_HANDLE(dst);
    HPFI_RECORD(dst->context, dst, HPFI_TIME_COPYING);
    return HPFI_FINISH(dst->context, load(dst, to, path, options));
}
