/* The public calls for sequences of loops. */
#include "sequence/sequence.h"

#include "api/internal.h"
#include "base/fatal.h"
#include "comm/collective.h"
#include "sequence/profile.h"

struct hpf_sequence {
    hpf_context *context;
    hpfi_owned owned;
    hpfi_sequence sequence;
};

static void destroy(hpfi_owned *owned)
{
    hpf_sequence *gone = HPFI_MEMBER(owned, hpf_sequence, owned);

    hpfi_list_remove(&owned->link);
    hpfi_sequence_free(&gone->sequence);
    free(gone);
}

static hpf_status create(hpf_context *context, hpf_status status, int count, const hpf_loop loops[],
                         const hpf_sequence_options *options, hpf_sequence *made)
{
    const hpfi_map **homes = NULL;

    if (status == HPF_SUCCESS)
        status = HPFI_ALLOC(homes, count);
    for (int l = 0; status == HPF_SUCCESS && l < count; l++)
        status = hpfi_loop_blame(loops[l].name, loops[l].kernel,
                                 hpfi_loop_unwrap(context, &loops[l], &homes[l]));
    status = hpfi_sequence_init(&made->sequence, &context->runtime.group, status, count, loops,
                                homes, options);
    free(homes);
    made->context = context;
    made->owned.destroy = destroy;
    hpfi_list_push_front(&context->owned, &made->owned.link);
    return status;
}

hpf_status hpf_sequence_create(int count, const hpf_loop loops[],
                               const hpf_sequence_options *options, hpf_sequence **sequence)
{
    hpf_sequence *made = NULL;

    HPFI_CLEAR(sequence);
    HPFI_NEED_HANDLE(loops);
    if (count < 1)
        return HPFI_FINISH(NULL,
                           HPFI_FAIL(HPF_ERR_ARG, "a sequence needs a loop, and has %d", count));
    hpf_context *context = NULL;
    for (int l = 0; !context && l < count; l++)
        context = hpfi_loop_context(&loops[l]);
    if (!context)
        return HPFI_FINISH(NULL, HPFI_FAIL(HPF_ERR_ARG, "no loop has a home or an array"));
    HPFI_RECORD(context, NULL, HPFI_TIME_BUILDING);
    if (HPFI_ALLOC(made, 1) != HPF_SUCCESS)
        return HPFI_FINISH(context, hpfi_agree(&context->runtime.group, HPF_ERR_NOMEM));

    const hpf_status status = create(context, HPFI_NOT_NULL(sequence), count, loops, options, made);
    if (status == HPF_SUCCESS && sequence)
        *sequence = made;
    else
        destroy(&made->owned);
    return HPFI_FINISH(context, status);
}

hpf_status hpf_sequence_run(hpf_sequence *sequence, hpf_index steps)
{
    HPFI_NEED_HANDLE(sequence);
    HPFI_NAME(sequence->context, NULL);
    HPFI_SCOPE(HPFI_RECORDS(sequence->sequence.group), hpfi_sequence_scope(&sequence->sequence));
    sequence->sequence.group->loop_calls++;
    const hpf_status status = hpfi_sequence_run(&sequence->sequence, steps);
    if (scope.row)
        hpfi_sequence_note_limits(&sequence->sequence, scope.row);
    return HPFI_FINISH(sequence->context, hpfi_fatal_if_no_memory(status));
}

hpf_sequence_info hpf_sequence_inquire(const hpf_sequence *sequence)
{
    return sequence ? sequence->sequence.info : (hpf_sequence_info){.note = ""};
}

hpf_status hpf_sequence_destroy(hpf_sequence **sequence)
{
    HPFI_NEED_HANDLE(sequence);
    if (*sequence)
        destroy(&(*sequence)->owned);
    *sequence = NULL;
    return HPF_SUCCESS;
}
