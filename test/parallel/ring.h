/* Periodic rings of doubles, and a loop that shows which neighbours a rank sees. */
#ifndef TEST_PARALLEL_RING_H
#define TEST_PARALLEL_RING_H

#include "parallel/numbered.h"

enum { RING = 48 };

/* Indices from 0 to RING - 1, in blocks on all ranks. */
hpf_map *ring_map(void);
/* With a shadow of 1. `memory` is NULL, or has RING + 2 cells to wrap. */
hpf_array *ring_on(const hpf_map *map, double *memory);
/* Set a(i) = factor * i, by a loop. */
void ring_number(hpf_array *a, double factor);

/* The loop `to(i) = from(i - 1) + 2 from(i + 1)`. */
hpf_loop ring_step(hpf_array *to, hpf_array *from);
/* Run it, and say whether this rank's result is what the elements of `from` give. */
bool ring_step_is_right(hpf_array *to, hpf_array *from);

#endif
