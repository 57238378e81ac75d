/* A sequence of distinct ranks or coordinates, with look-up both ways. Evenly spaced ones need no
 * table. */
#ifndef HPFI_MAP_RANK_LIST_H
#define HPFI_MAP_RANK_LIST_H

#include "base/memory.h"

typedef struct {
    int count, first, step;
    /* NULL if evenly spaced. Otherwise the members, then their positions by ascending member. */
    int *table;
} hpfi_rank_list;

static inline hpfi_rank_list hpfi_rank_list_spaced(int first, int count, int step)
{
    return (hpfi_rank_list){count, first, count < 2 ? 1 : step, NULL};
}

static inline int hpfi_rank_list_at(const hpfi_rank_list *roster, int position)
{
    return roster->table ? roster->table[position] : roster->first + position * roster->step;
}

/* From one or more members, none negative. One that comes twice is refused, as a rank. */
hpf_status hpfi_rank_list_make(const int members[], int count, hpfi_rank_list *roster);
void hpfi_rank_list_free(hpfi_rank_list *roster);

/* The position of `member`, or -1. */
int hpfi_rank_list_find(const hpfi_rank_list *roster, int member);
bool hpfi_rank_list_equal(const hpfi_rank_list *a, const hpfi_rank_list *b);
size_t hpfi_rank_list_bytes(const hpfi_rank_list *roster);

#endif
