/* Who owns the elements in a list, and where. */
#ifndef HPFI_OPS_IRREGULAR_LOCATE_H
#define HPFI_OPS_IRREGULAR_LOCATE_H

#include "base/renumber.h"
#include "comm/group.h"
#include "map/map.h"

/* Element k has the global index `index[d][k * step]` in dimension d. */
typedef struct {
    hpf_index count, step;
    const hpf_index *index[HPF_MAX_DIMS];
} hpfi_element_list;

typedef struct {
    hpfi_groups owners; /* the list by the number of each element's part: see hpfi_part_rank() */
    hpf_index *cell;    /* of each element in its part, counted first index fastest */
} hpfi_located;

/* Refuse the first element that is outside the map, naming `owner`, and give its `position`. */
hpf_status hpfi_check_elements(const hpfi_map *map, const hpfi_element_list *list,
                               const char *owner, hpf_index *position);

/* A caller's elements, one after another, checked. `noun` says what one is, such as "item". */
hpf_status hpfi_list_elements(const hpfi_map *map, hpf_index count, const hpf_index indices[],
                              const char *noun, hpfi_element_list *list);

/* For checked elements. All ranks call it, with their status so far in `local`, but they may fail
 * apart. Free the result also after a failure. */
hpf_status hpfi_locate(hpfi_group *group, hpf_status local, const hpfi_map *map,
                       const hpfi_element_list *list, hpfi_located *located);
void hpfi_located_free(hpfi_located *located);

/* As hpf_map_locate(). */
hpf_status hpfi_map_locate(hpfi_group *group, const hpfi_map *map, hpf_index count,
                           const hpf_index indices[], int ranks[], hpf_index local[]);

/* How many cells a rank owns. */
hpf_index hpfi_part_cells(const hpfi_map *map, int rank);
/* The rank that holds one copy of a numbered part. */
int hpfi_part_rank(const hpfi_map *map, hpf_index part, int copy);
/* The holder of a numbered part that `reader` gets it from. */
int hpfi_nearest_holder(const hpfi_map *map, hpf_index part, int reader);

#endif
