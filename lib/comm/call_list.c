/* Grouping ranks by the call that they are in, and writing the groups as a sentence. */
#include "comm/call_list.h"

#include <stdio.h>
#include <string.h>

static int by_rank(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static int listed_ranks(const hpfi_listed_call *call)
{
    return call->ranks < HPFI_RANKS_LISTED ? call->ranks : HPFI_RANKS_LISTED;
}

static int by_first_rank(const void *left, const void *right)
{
    return by_rank(((const hpfi_listed_call *)left)->rank, ((const hpfi_listed_call *)right)->rank);
}

static void add_ranks(hpfi_call_list *list, const hpfi_listed_call *more)
{
    hpfi_listed_call *call = list->call;

    while (call < list->call + list->calls && strcmp(call->text, more->text) != 0)
        call++;
    if (call == list->call + HPFI_CALLS_LISTED) {
        list->other_ranks += more->ranks;
    } else if (call == list->call + list->calls) {
        list->call[list->calls++] = *more;
    } else {
        for (int r = 0; r < more->ranks && call->ranks + r < HPFI_RANKS_LISTED; r++)
            call->rank[call->ranks + r] = more->rank[r];
        call->ranks += more->ranks;
        qsort(call->rank, (size_t)listed_ranks(call), sizeof *call->rank, by_rank);
    }
    qsort(list->call, (size_t)list->calls, sizeof *list->call, by_first_rank);
}

void hpfi_call_list_add(hpfi_call_list *list, int rank, const char *text)
{
    hpfi_listed_call one = {.ranks = 1, .rank = {rank}};

    snprintf(one.text, sizeof one.text, "%s", text);
    add_ranks(list, &one);
}

void hpfi_call_list_merge(hpfi_call_list *list, const hpfi_call_list *more)
{
    for (int c = 0; c < more->calls; c++)
        add_ranks(list, &more->call[c]);
    list->other_ranks += more->other_ranks;
}

void hpfi_call_list_explain(const hpfi_call_list *list)
{
    for (const hpfi_listed_call *call = list->call; call < list->call + list->calls; call++) {
        hpfi_message_set("%s; rank%s %d", hpfi_message(), call->ranks > 1 ? "s" : "",
                         call->rank[0]);
        for (int r = 1; r < listed_ranks(call); r++)
            hpfi_message_set("%s, %d", hpfi_message(), call->rank[r]);
        if (call->ranks > HPFI_RANKS_LISTED)
            hpfi_message_set("%s and %d more", hpfi_message(), call->ranks - HPFI_RANKS_LISTED);
        hpfi_message_set("%s %s in %s", hpfi_message(), call->ranks > 1 ? "are" : "is", call->text);
    }
    if (list->other_ranks > 0)
        hpfi_message_set("%s; %d more in other calls", hpfi_message(), list->other_ranks);
}
