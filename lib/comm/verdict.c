/* The message that all ranks get when one has failed, or when their calls differ. */
#include "comm/verdict.h"

#include "comm/call_list.h"
#include "comm/team.h"

#include <stdio.h>
#include <string.h>

/* What a range of ranks is doing. The first three members are those of its first rank. */
typedef struct {
    uint64_t before, name;
    int64_t calls;
    bool differed_before, names_differ;
    hpfi_call_list list;
} survey;

static void merge_surveys(void *earlier, const void *later, const void *argument)
{
    survey *a = earlier;
    const survey *b = later;

    (void)argument;
    a->differed_before |= b->differed_before || a->before != b->before;
    a->names_differ |= b->names_differ || a->name != b->name;
    hpfi_call_list_merge(&a->list, &b->list);
}

static hpf_status explain_difference(hpfi_group *group, int dissenter, const char *what)
{
    hpfi_history *history = &group->history;
    const hpfi_team everyone = hpfi_team_of_all(group);
    const char *name = history->call.name;
    char text[HPFI_CALL_TEXT_SIZE];
    survey all, spare;

    memset(&all, 0, sizeof all); /* the padding travels too */
    all.before = name ? history->before : 0;
    all.name = hpfi_hash_bytes(0, name, name ? strlen(name) : 0);
    all.calls = history->calls;
    hpfi_history_describe(history, text);
    hpfi_call_list_add(&all.list, group->rank, text);
    hpfi_history_restart(history);
    HPFI_PASS(hpfi_team_allreduce(&everyone, &all, &spare, sizeof all, merge_surveys, NULL));
    history->calls = all.calls;

    if (all.names_differ)
        what = "collective calls";
    else if (all.differed_before)
        what = "earlier collective calls or arguments";
    hpfi_message_set("ranks 0 and %d disagree: their %s differ", dissenter, what);
    hpfi_call_list_explain(&all.list);
    if (all.differed_before && !group->settings.check)
        hpfi_message_set("%s. HPFRT_CHECK=1 stops at the first call that differs", hpfi_message());
    return HPF_ERR_MISMATCH;
}

static hpf_status explain_failure(hpfi_group *group, const hpfi_verdict *verdict)
{
    const hpfi_team everyone = hpfi_team_of_all(group);
    char message[HPFI_MESSAGE_SIZE] = "";

    snprintf(message, sizeof message, "%s", hpfi_message());
    /* A rank that failed may have left out steps that the others took. */
    hpfi_history_restart(&group->history);
    HPFI_PASS(hpfi_team_broadcast(&everyone, message, sizeof message, verdict->failed));
    if (verdict->failures < group->size)
        return HPFI_FAIL((hpf_status)verdict->status, "%s (on rank %d)", message, verdict->failed);
    return HPFI_FAIL((hpf_status)verdict->status, "%s", message);
}

hpf_status hpfi_verdict_explain(hpfi_group *group, const hpfi_verdict *verdict, const char *what)
{
    if (verdict->failures > 0)
        return explain_failure(group, verdict);
    return explain_difference(group, verdict->dissenter, what);
}
