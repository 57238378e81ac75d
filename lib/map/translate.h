/* A map for a job that consists of some of another job's ranks. */
#ifndef HPFI_MAP_TRANSLATE_H
#define HPFI_MAP_TRANSLATE_H

#include "map/map.h"

/* The map that gives rank r what `map` gives the member of `ranks` at position r. Refuses a map
 * with any other rank in its grid, naming `owner`. */
hpf_status hpfi_map_translate(const hpfi_map *map, const hpfi_rank_list *ranks, const char *owner,
                              hpfi_map **translated);

#endif
