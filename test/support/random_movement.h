/* Random regular movements between random maps, and a serial model of what each pairs. */
#ifndef TEST_SUPPORT_RANDOM_MOVEMENT_H
#define TEST_SUPPORT_RANDOM_MOVEMENT_H

#include "schedule/movement.h"
#include "support/random_map.h"

enum { RANDOM_MOVEMENT_MOST_LINES = 4096 };

/* `call` points into the struct, so do not copy one. */
typedef struct {
    random_map map[2]; /* by hpfi_endpoint */
    hpfi_movement call;
    hpf_range section[2][HPF_MAX_DIMS];
    int order[HPF_MAX_DIMS];
    hpf_shift shift;
    hpf_index by_line[RANDOM_MOVEMENT_MOST_LINES];
} random_movement;

/* The target has `ndims` dimensions, with extents up to `most_extent`. */
void random_movement_draw(generator *random, int ranks, hpfi_movement_kind kind, int ndims,
                          int most_extent, random_movement *model);

/* The number, in element order, of the source element for a target element; or -1 if it has none.
 */
hpf_index random_movement_source(const random_movement *model, hpf_index target);

/* For a failure's message. */
const char *random_movement_describe(const random_movement *model);

#endif
