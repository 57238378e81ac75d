/* The cache for tiles, from the processor's description.
 *
 * A third level that a few cores share, as on AMD's processors, streams whole rows nearly as fast
 * as the second, and wide tiles read fewer rows twice. One that spans a whole socket is little
 * faster than memory for one core, so there tiles aim at the second level. */
#include "loop/cache_size.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { USUAL_SECOND_LEVEL = 1 << 20, LARGEST_NEAR_THIRD_LEVEL = 32 << 20 };

/* One of Linux's facts about a cache of the first processor; "" if it has none. The C library's
 * size of a third level is that of all the socket's together. */
static void read_fact(int index, const char *name, char text[], int size)
{
    char path[80];

    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/%s", index, name);
    FILE *file = fopen(path, "re");
    if (!file || !fgets(text, size, file))
        *text = '\0';
    if (file)
        fclose(file);
}

static double bytes_of(int index)
{
    char kib[32];

    read_fact(index, "size", kib, sizeof kib);
    return 1024 * (double)strtol(kib, NULL, 10);
}

static int threads_sharing(int index)
{
    char mask[1024];
    int threads = 0;

    read_fact(index, "shared_cpu_map", mask, sizeof mask);
    for (const char *digit = mask; *digit; digit++)
        threads += __builtin_popcountl(strtoul((const char[]){*digit, '\0'}, NULL, 16));
    return threads;
}

static hpfi_cache_size ask_processor(void)
{
    const double second = bytes_of(2) > 0 ? bytes_of(2) : USUAL_SECOND_LEVEL, third = bytes_of(3);
    const int sharing = threads_sharing(3);
    double share = 0;

    if (third <= LARGEST_NEAR_THIRD_LEVEL && sharing > 0)
        share = fmin(third * threads_sharing(2) / sharing, 16 * second);
    return (hpfi_cache_size){fmax(second, share / 2), fmax(4 * second, share)};
}

hpfi_cache_size hpfi_tile_cache(const hpfi_group *group)
{
    static _Thread_local hpfi_cache_size known;
    const double given = 1024.0 * group->settings.tile_cache;

    if (given > 0)
        return (hpfi_cache_size){given, 2 * given};
    if (known.aim == 0)
        known = ask_processor();
    return known;
}
