/* Free memory, from /proc/meminfo and the memory controller of cgroups, version 1 or 2. */
#include "base/room.h"

#include "base/arith.h"

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    TEXT_SIZE = 8192,
    /* Left for MPI, stacks and page tables. */
    RESERVE = 16 << 20,
    /* A reading takes about as long as touching a megabyte, so one serves for this much. */
    MOST_ALLOWANCE = 32 << 20
};

#define UNLIMITED HPFI_INDEX_LIMIT

/* The names of a controller's files, and of the page cache in its memory.stat. */
typedef struct {
    const char *mount, *limit, *usage, *swap_limit, *swap_usage, *cache[2];
    bool swap_includes_memory;
} controller;

static const controller version_1 = {.mount = "/sys/fs/cgroup/memory",
                                     .limit = "memory.limit_in_bytes",
                                     .usage = "memory.usage_in_bytes",
                                     .swap_limit = "memory.memsw.limit_in_bytes",
                                     .swap_usage = "memory.memsw.usage_in_bytes",
                                     .cache = {"total_inactive_file ", "total_active_file "},
                                     .swap_includes_memory = true};
static const controller version_2 = {.mount = "/sys/fs/cgroup",
                                     .limit = "memory.max",
                                     .usage = "memory.current",
                                     .swap_limit = "memory.swap.max",
                                     .swap_usage = "memory.swap.current",
                                     .cache = {"inactive_file ", "active_file "}};

static atomic_int sharers = 1;
/* What may still be claimed without a new reading. */
static _Atomic int64_t allowance;

/* A missing file reads as empty. Nothing here allocates, since memory may have run out. */
static void read_text(const char *folder, const char *name, char text[TEXT_SIZE])
{
    char path[PATH_MAX];
    ssize_t length = 0;

    if (snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path) {
        const int file = open(path, O_RDONLY | O_CLOEXEC);
        if (file >= 0) {
            length = read(file, text, TEXT_SIZE - 1);
            close(file);
        }
    }
    text[length > 0 ? length : 0] = '\0';
}

/* The number after `key` at the start of a line. A word such as "max" counts as absent. */
static int64_t value_of(const char *text, const char *key, int64_t unit, int64_t absent)
{
    const size_t length = strlen(key);
    char *end = NULL;

    while (strncmp(text, key, length) != 0) {
        text = strchr(text, '\n');
        if (!text++)
            return absent;
    }
    const long long value = strtoll(text + length, &end, 10);
    return end == text + length || value < 0 ? absent : hpfi_min(value, UNLIMITED / unit) * unit;
}

static int64_t read_number(const char *folder, const char *name, int64_t absent)
{
    char text[TEXT_SIZE];

    read_text(folder, name, text);
    return value_of(text, "", 1, absent);
}

static void heed_cgroup(const controller *files, const char *folder, hpfi_room swap,
                        hpfi_room *room)
{
    const int64_t limit = read_number(folder, files->limit, UNLIMITED);
    char statistics[TEXT_SIZE];

    if (limit == UNLIMITED)
        return;
    const int64_t usage = read_number(folder, files->usage, 0);
    int64_t swap_limit = read_number(folder, files->swap_limit, UNLIMITED);
    int64_t swap_left = swap_limit - read_number(folder, files->swap_usage, 0);
    if (files->swap_includes_memory) {
        swap_limit -= limit;
        swap_left -= limit - usage;
    }
    /* The page cache counts as used, but gives way. */
    read_text(folder, "memory.stat", statistics);
    const int64_t left = limit - usage + value_of(statistics, files->cache[0], 1, 0) +
                         value_of(statistics, files->cache[1], 1, 0) +
                         hpfi_min(swap_left, swap.free);
    room->total = hpfi_min(room->total, limit + hpfi_min(swap_limit, swap.total));
    if (left < room->free) {
        room->free = hpfi_max(left, 0);
        room->set_by_cgroup = true;
    }
}

/* A batch system limits the job, above the process's own cgroup. A container sees only the
 * innermost one, at the top of the mount. */
static void heed_ancestors(const char *root, const controller *files, const char *cgroup,
                           hpfi_room swap, hpfi_room *room)
{
    char folder[PATH_MAX];
    const size_t top = strlen(root) + strlen(files->mount);

    if (snprintf(folder, sizeof folder, "%s%s%s", root, files->mount,
                 strcmp(cgroup, "/") == 0 ? "" : cgroup) >= (int)sizeof folder)
        return;
    for (;;) {
        heed_cgroup(files, folder, swap, room);
        char *last = strrchr(folder + top, '/');
        if (!last)
            return;
        *last = '\0';
    }
}

hpfi_room hpfi_room_read(const char *root)
{
    char text[TEXT_SIZE], *rest = NULL;

    read_text(root, "proc/meminfo", text);
    const hpfi_room swap = {.total = value_of(text, "SwapTotal:", 1024, 0),
                            .free = value_of(text, "SwapFree:", 1024, 0)};
    hpfi_room room = {.total = value_of(text, "MemTotal:", 1024, UNLIMITED) + swap.total,
                      .free = value_of(text, "MemAvailable:", 1024, UNLIMITED) + swap.free};

    /* Each line is NUMBER:CONTROLLERS:PATH, and version 2 names no controllers. */
    read_text(root, "proc/self/cgroup", text);
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const char *controllers = strchr(line, ':');
        char *path = controllers ? strchr(controllers + 1, ':') : NULL;
        if (!path)
            continue;
        *path++ = '\0';
        if (strcmp(controllers, ":") == 0)
            heed_ancestors(root, &version_2, path, swap, &room);
        else if (strstr(controllers, "memory"))
            heed_ancestors(root, &version_1, path, swap, &room);
    }
    return room;
}

void hpfi_room_set_sharers(int processes)
{
    sharers = processes;
}

static int64_t usable_now(void)
{
    return hpfi_max(hpfi_room_read("").free - RESERVE, 0);
}

bool hpfi_room_suffices(size_t bytes)
{
    if (bytes <= (size_t)hpfi_max(allowance, 0))
        return true;
    const int64_t usable = usable_now();
    allowance = hpfi_min(usable / 2 / sharers, MOST_ALLOWANCE);
    return bytes <= (size_t)usable;
}

bool hpfi_room_claim(size_t bytes)
{
    if (!hpfi_room_suffices(bytes))
        return false;
    allowance -= (int64_t)bytes;
    return true;
}

bool hpfi_room_suffices_for_all(size_t bytes)
{
    return bytes <= (size_t)(usable_now() / sharers);
}

hpf_status hpfi_room_failure(size_t bytes)
{
    const hpfi_room room = hpfi_room_read("");

    return HPFI_FAIL(
        HPF_ERR_NOMEM, "out of memory for %zu bytes: %s has %lld MiB free of %lld, for %d rank%s",
        bytes, room.set_by_cgroup ? "the job's cgroup" : "the node", (long long)(room.free >> 20),
        (long long)(room.total >> 20), sharers, sharers == 1 ? "" : "s");
}
