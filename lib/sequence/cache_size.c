/* The cache for tiles, from the processor's description.
 *
 * A third level that a few cores share, as on AMD's processors, streams whole rows nearly as fast
 * as the second, and wide tiles read fewer rows twice. One that spans a whole socket is little
 * faster than memory for one core, so there tiles aim at the second level. */
#include "sequence/cache_size.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { USUAL_SECOND_LEVEL = 1 << 20, LARGEST_NEAR_THIRD_LEVEL = 32 << 20 };

/* How many hardware threads share a cache of the first processor; 0 if Linux does not say. */
static int threads_sharing(int index)
{
    char path[80];
    int threads = 0;

    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu0/cache/index%d/shared_cpu_map", index);
    FILE *mask = fopen(path, "re");
    if (!mask)
        return 0;
    for (int digit; (digit = fgetc(mask)) != EOF;)
        if (isxdigit(digit))
            threads += __builtin_popcount(
                (unsigned)(isdigit(digit) ? digit - '0' : tolower(digit) - 'a' + 10));
    fclose(mask);
    return threads;
}

static hpfi_cache_size ask_processor(void)
{
    const long said = sysconf(_SC_LEVEL2_CACHE_SIZE), third = sysconf(_SC_LEVEL3_CACHE_SIZE);
    const double second = said > 0 ? (double)said : USUAL_SECOND_LEVEL;
    const int sharing = threads_sharing(3);
    double share = 0;

    if (third > 0 && third <= LARGEST_NEAR_THIRD_LEVEL && sharing > 0)
        share = fmin((double)third * threads_sharing(2) / sharing, 16 * second);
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
