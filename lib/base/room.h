/* How much more memory this process may touch. Linux grants more than it has, and then kills the
 * process that touches it, so a successful allocation says nothing. */
#ifndef HPFI_BASE_ROOM_H
#define HPFI_BASE_ROOM_H

#include "base/status.h"

/* The least of what the machine and each enclosing cgroup allow, with swap. */
typedef struct {
    int64_t total, free;
    bool set_by_cgroup; /* `free` is */
} hpfi_room;

/* `root` comes before /proc and /sys, and is "" for the running system. */
hpfi_room hpfi_room_read(const char *root);

/* This many processes draw on the same memory, perhaps at the same moment. */
void hpfi_room_set_sharers(int processes);

/* Any thread may call these, and they set no message. */
bool hpfi_room_suffices(size_t bytes);
/* The same for bytes that are about to be touched. Claiming a large block piece by piece notices
 * other processes that are doing likewise. */
bool hpfi_room_claim(size_t bytes);
/* Whether there is room even if all the sharers want as much. */
bool hpfi_room_suffices_for_all(size_t bytes);

/* HPF_ERR_NOMEM, with a message that says how much is free. */
hpf_status hpfi_room_failure(size_t bytes);

#endif
