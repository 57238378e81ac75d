/* A sequence of distinct ranks or coordinates, with look-up both ways. Evenly spaced ones need no
 * table. */
#ifndef HPFI_MAP_RANK_LIST_H
#define HPFI_MAP_RANK_LIST_H

#include "base/memory.h"

typedef struct {
    int count, first, step;
    /* NULL if evenly spaced. Otherwise the members, then their positions by ascending member. */
    int *table;
} hpfi_roster;

static inline hpfi_roster hpfi_roster_spaced(int first, int count, int step)
{
    return (hpfi_roster){count, first, count < 2 ? 1 : step, NULL};
}

static inline int hpfi_roster_at(const hpfi_roster *roster, int position)
{
    return roster->table ? roster->table[position] : roster->first + position * roster->step;
}

/* From one or more members, none negative. One that comes twice is refused, as a rank. */
hpf_status hpfi_roster_make(const int members[], int count, hpfi_roster *roster);
void hpfi_roster_free(hpfi_roster *roster);

/* The position of `member`, or -1. */
int hpfi_roster_find(const hpfi_roster *roster, int member);
bool hpfi_roster_equal(const hpfi_roster *a, const hpfi_roster *b);
size_t hpfi_roster_bytes(const hpfi_roster *roster);

#endif
