/* Lists of ranks, as a triplet or a table. */
#include "map/rank_list.h"

#include <string.h>

static bool evenly_spaced(const int members[], int count)
{
    for (int i = 1; i < count; i++)
        if (members[i] == members[i - 1] || members[i] - members[i - 1] != members[1] - members[0])
            return false;
    return true;
}

static int by_member(const void *a, const void *b, void *table)
{
    const int *members = table;
    return members[*(const int *)a] - members[*(const int *)b];
}

hpf_status hpfi_rank_list_make(const int members[], int count, hpfi_rank_list *roster)
{
    *roster = hpfi_rank_list_spaced(members[0], count, count > 1 ? members[1] - members[0] : 1);
    if (evenly_spaced(members, count))
        return HPF_SUCCESS;

    HPFI_PASS(HPFI_ALLOC(roster->table, 2 * (size_t)count));
    int *order = roster->table + count;
    for (int i = 0; i < count; i++) {
        roster->table[i] = members[i];
        order[i] = i;
    }
    qsort_r(order, (size_t)count, sizeof *order, by_member, roster->table);
    for (int i = 1; i < count; i++) {
        const int member = members[order[i]];
        if (member == members[order[i - 1]]) {
            hpfi_rank_list_free(roster);
            return HPFI_FAIL(HPF_ERR_ARG, "rank %d is listed twice", member);
        }
    }
    return HPF_SUCCESS;
}

void hpfi_rank_list_free(hpfi_rank_list *roster)
{
    free(roster->table);
    *roster = (hpfi_rank_list){0};
}

int hpfi_rank_list_find(const hpfi_rank_list *roster, int member)
{
    if (member < 0)
        return -1;
    if (!roster->table) {
        const int distance = member - roster->first, position = distance / roster->step;
        const bool found =
            distance % roster->step == 0 && position >= 0 && position < roster->count;
        return found ? position : -1;
    }
    const int *order = roster->table + roster->count;
    int lo = 0, hi = roster->count - 1;
    while (lo < hi) {
        const int middle = lo + (hi - lo) / 2;
        if (roster->table[order[middle]] < member)
            lo = middle + 1;
        else
            hi = middle;
    }
    return roster->table[order[lo]] == member ? order[lo] : -1;
}

bool hpfi_rank_list_equal(const hpfi_rank_list *a, const hpfi_rank_list *b)
{
    if (a->count != b->count || a->first != b->first || a->step != b->step)
        return false;
    if (!a->table || !b->table)
        return a->table == b->table;
    return memcmp(a->table, b->table, (size_t)a->count * sizeof *a->table) == 0;
}

size_t hpfi_rank_list_bytes(const hpfi_rank_list *roster)
{
    return roster->table ? 2 * (size_t)roster->count * sizeof *roster->table : 0;
}
