/* Collective steps among some ranks of a group, by messages alone, so with no communicator. */
#ifndef HPFI_COMM_TEAM_H
#define HPFI_COMM_TEAM_H

#include "comm/p2p.h"

/* earlier = earlier op later, where `earlier` comes from the lower ranks. Must be associative. */
typedef void hpfi_merge(void *earlier, const void *later, const void *argument);

typedef struct {
    hpfi_group *group;
    int size, position;
    const int *ranks; /* by position; NULL if each rank is at its own */
    bool reversed;    /* positions count from the other end of `ranks` */
} hpfi_team;

static inline hpfi_team hpfi_team_of_all(hpfi_group *group)
{
    return (hpfi_team){group, group->size, group->rank, NULL, false};
}

static inline hpfi_team hpfi_team_reversed(hpfi_team team)
{
    team.position = team.size - 1 - team.position;
    team.reversed = !team.reversed;
    return team;
}

/* Combine `bytes` at `data` in the team's order; all get the same bits. `spare` is as large. */
hpf_status hpfi_team_allreduce(const hpfi_team *team, void *data, void *spare, size_t bytes,
                               hpfi_merge *merge, const void *argument);
/* The same among all ranks, whatever call each is in and however many bytes it brings. Both buffers
 * hold `room`, and `merge` must find out from the data whether they belong together. */
hpf_status hpfi_allreduce_unsigned(hpfi_group *group, void *data, void *spare, size_t bytes,
                                   size_t room, hpfi_merge *merge, const void *argument);
/* Merge `count` values that lie `stride` bytes apart into the first, grouped as those two group
 * them. A sum therefore has the same bits whichever way it travels. */
void hpfi_merge_gathered(void *all, int count, size_t stride, hpfi_merge *merge,
                         const void *argument);

/* `before` receives the combination of the earlier members' `data`, which is destroyed. On the
 * first member it stays as it is. */
hpf_status hpfi_team_exclusive_scan(const hpfi_team *team, void *data, void *before, size_t bytes,
                                    hpfi_merge *merge, const void *argument);

/* By a binomial tree, which suits few bytes. */
hpf_status hpfi_team_broadcast(const hpfi_team *team, void *data, size_t bytes, int root);

/* What goes to one rank, or comes from it. */
typedef struct {
    char *data;
    size_t bytes;
    hpfi_request request;
} hpfi_alltoall_message;

/* Collective. Move one message, which may be empty, to and from each rank; sizes match. */
hpf_status hpfi_alltoall(hpfi_group *group, hpfi_alltoall_message sent[],
                         hpfi_alltoall_message received[]);

#endif
