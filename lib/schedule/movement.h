/* The regular movements of hpfrt/assign.h: their arguments checked, and their cached schedules. */
#ifndef HPFI_SCHEDULE_MOVEMENT_H
#define HPFI_SCHEDULE_MOVEMENT_H

#include "hpfrt/assign.h"
#include "schedule/move.h"

typedef enum {
    HPFI_ASSIGN,
    HPFI_TRANSPOSE,
    HPFI_SPREAD,
    HPFI_CSHIFT,
    HPFI_EOSHIFT,
    HPFI_EOSHIFT_BOUNDARY
} hpfi_movement_kind;

/* A caller's arguments, unchecked. Those of other kinds are zero. */
typedef struct {
    hpfi_movement_kind kind;
    const hpf_range *section[2]; /* by hpfi_endpoint */
    const int *order;
    int dim; /* of a spread */
    const hpf_shift *shift;
} hpfi_movement;

/* The two ends of a movement, with names for messages, such as "'rho'" or "the target". */
typedef struct {
    const hpfi_map *map[2];
    const char *name[2];
} hpfi_ends;

static inline bool hpfi_movement_shifts(const hpfi_movement *movement)
{
    return movement->kind != HPFI_ASSIGN && movement->kind != HPFI_TRANSPOSE &&
           movement->kind != HPFI_SPREAD;
}

/* Check the arguments, and pair the two ends; for a shift, as if its amount were 0. */
hpf_status hpfi_movement_as_move(const hpfi_ends *ends, const hpfi_movement *movement,
                                 hpfi_move *move);

/* Local. Not for a movement that hpfi_needs_inspection(). */
hpf_status hpfi_schedule_movement(hpfi_schedule_cache *cache, const hpfi_ends *ends,
                                  const hpfi_movement *movement, hpfi_schedule **schedule);

/* All that the schedule depends on but the maps. The arguments may be bad ones. */
void hpfi_movement_add_to_key(const hpfi_movement *movement, const hpfi_map *to,
                              const hpfi_map *from, hpfi_key *key);

#endif
