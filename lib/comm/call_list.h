/* Which ranks are in which call, for the message that says that they disagree. Its size is fixed,
 * so it can be merged over any number of ranks without allocating. */
#ifndef HPFI_COMM_CALL_LIST_H
#define HPFI_COMM_CALL_LIST_H

#include "comm/history.h"

enum { HPFI_CALLS_LISTED = 4, HPFI_RANKS_LISTED = 4 };

typedef struct {
    int ranks, rank[HPFI_RANKS_LISTED]; /* how many, and the first few */
    char text[HPFI_CALL_TEXT_SIZE];
} hpfi_listed_call;

typedef struct {
    int calls, other_ranks; /* the latter are in calls for which there was no room */
    hpfi_listed_call call[HPFI_CALLS_LISTED];
} hpfi_call_list;

void hpfi_call_list_add(hpfi_call_list *list, int rank, const char *text);
void hpfi_call_list_merge(hpfi_call_list *list, const hpfi_call_list *more);
/* Append the list to this thread's message. */
void hpfi_call_list_explain(const hpfi_call_list *list);

#endif
