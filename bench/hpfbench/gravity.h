/* Softened gravity among bodies in a plane, by four patterns of communication. */
#ifndef BENCH_HPFBENCH_GRAVITY_H
#define BENCH_HPFBENCH_GRAVITY_H

#include "hpfbench/bodies.h"
#include "hpfbench/common.h"

typedef enum { BROADCAST, SPREAD, CSHIFT, SYMMETRIC, VARIANTS } variant;
extern const char *const variant_names[VARIANTS + 1];

typedef struct {
    hpf_context *context;
    int count;
    hpf_memory memory;
    hpf_map *map;
    hpf_array *body[VECTORS], *vx, *vy;
    hpf_array *visitor[VECTORS];
    hpf_plan *shift[2]; /* of the visitors: without and with their accelerations */
    hpf_array *pair[5]; /* count by count, made on first use */
} cluster;

cluster cluster_create(hpf_context *context, int count, hpf_memory memory);

/* Set AX and AY from the positions and masses. */
void cluster_accelerate(cluster *bodies, variant how);

double cluster_potential_energy(cluster *bodies);

#endif
