/* The calls of hpfrt/extension.h. */
#include "hpfrt/extension.h"

#include "api/internal.h"
#include "comm/collective.h"

hpf_status hpf_agree_on(hpf_context *context, const char *call, hpf_status status,
                        const void *arguments, size_t bytes)
{
    uint64_t fingerprint = 0;

    HPFI_NEED_HANDLE(context);
    HPFI_NAME_AS(context, call, NULL);
    for (size_t i = 0; i < bytes; i++)
        fingerprint = hpfi_hash_word(fingerprint, ((const unsigned char *)arguments)[i]);
    return hpfi_agree_on(&context->runtime.group, status, fingerprint, "arguments");
}

hpf_status hpf_conclude(const hpf_context *context, const char *call, hpf_status status)
{
    return hpfi_finish(context, call, status);
}

hpf_view hpf_array_access(const hpf_array *array)
{
    if (!array)
        return (hpf_view){0};
    hpfi_finish_loops_on(array);
    return array->view;
}

void hpf_array_stored(hpf_array *array)
{
    if (!array)
        return;
    hpfi_finish_loops_on(array);
    hpfi_array_written(array);
}

struct hpf_cleanup {
    hpfi_owned owned;
    void (*release)(void *object);
    void *object;
};

static void run_cleanup(hpfi_owned *owned)
{
    hpf_cleanup *cleanup = HPFI_MEMBER(owned, hpf_cleanup, owned);

    hpfi_list_remove(&owned->link);
    cleanup->release(cleanup->object);
    free(cleanup);
}

hpf_status hpf_cleanup_create(hpf_context *context, void (*release)(void *object), void *object,
                              hpf_cleanup **cleanup)
{
    HPFI_CLEAR(cleanup);
    HPFI_NEED_HANDLE(context);
    HPFI_PASS(HPFI_NOT_NULL(release));
    HPFI_PASS(HPFI_NOT_NULL(cleanup));
    if (!(*cleanup = malloc(sizeof **cleanup)))
        return HPFI_FAIL(HPF_ERR_NOMEM, "out of memory");
    **cleanup = (hpf_cleanup){.owned.destroy = run_cleanup, .release = release, .object = object};
    hpfi_list_push_front(&context->owned, &(*cleanup)->owned.link);
    return HPF_SUCCESS;
}

void hpf_cleanup_run(hpf_cleanup *cleanup)
{
    if (cleanup)
        run_cleanup(&cleanup->owned);
}

static hpfi_owned *newest_cleanup(const hpf_context *context)
{
    for (hpfi_link *link = context->owned.next; link != &context->owned; link = link->next)
        if (HPFI_MEMBER(link, hpfi_owned, link)->destroy == run_cleanup)
            return HPFI_MEMBER(link, hpfi_owned, link);
    return NULL;
}

/* A cleanup may take any other member off the list, so each search starts again. */
void hpfi_run_cleanups(hpf_context *context)
{
    for (hpfi_owned *owned = newest_cleanup(context); owned; owned = newest_cleanup(context))
        owned->destroy(owned);
}
